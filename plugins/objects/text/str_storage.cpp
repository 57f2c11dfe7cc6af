// Making, joining and comparing strs.
#include <krait/utf8.h>
#include <support/address_table.h>

#include "text/str.h"

namespace krait {
namespace {

// These are made at their first use, and never freed.
Value empty_str;
Value single_characters[256];

// The UTF-8 of those strs that are not ASCII and were asked for it. It is never destroyed, since
// strs may die during exit.
AddressTable<Bytes>& utf8_copies() {
  static auto* const table = new AddressTable<Bytes>;
  return *table;
}

KR_ALWAYS_INLINE void set_length(Str& str, size_t length) {
  str.length = length;
  store_character(str.data(), str.width, length, 0);
}

[[gnu::cold]] RefTo<Str> allocate_long(Thread& thread, size_t length, size_t payload) {
  return length <= kLongestText ? allocate_plain<Str>(thread, payload) : no_memory(thread);
}

KR_ALWAYS_INLINE RefTo<Str> allocate_with_room(Thread& thread, size_t length, size_t room,
                                               uint32_t bits) {
  const uint8_t width = width_for(bits);
  const size_t payload = (room + 1) * width;
  RefTo<Str> str = KR_TRY(length < kLargePlainSize ? allocate<Str>(thread, payload)
                                                   : allocate_long(thread, length, payload));
  str->width = width;
  str->is_ascii = bits < 0x80;
  set_length(*str, length);
  return str;
}

[[gnu::cold]] Ref make_shared_str(Thread& thread, Value& slot, size_t length, uint32_t character) {
  RefTo<Str> str = KR_TRY(allocate_str(thread, length, character));
  store_character(str->data(), 1, 0, character);
  slot = KR_TRY(intern_str(thread, str)).leak();
  return slot;
}

Ref copy_of(Thread& thread, TextView text, uint32_t bits) {
  if (text.length == 1) {
    return str_from_character(thread, text[0]);
  }
  if (text.empty()) {
    return empty_str ? Ref(empty_str) : make_shared_str(thread, empty_str, 0, 0);
  }
  RefTo<Str> str = KR_TRY(allocate_with_room(thread, text.length, text.length, bits));
  text.copy_to(str->data(), str->width);
  return str;
}

KR_ALWAYS_INLINE char* write_str(char* out, uint8_t width, const Str& str) {
  if (str.width == width && str.length * width == 1) {
    *out = *static_cast<const char*>(str.data());
  } else {
    TextView(str).copy_to(out, width);
  }
  return out + str.length * width;
}

// How many characters fit in the block that holds `str`.
size_t capacity_of(Str& str) {
  const size_t size = str.size_class != 0 ? str.size_class * kSizeClassStep : usable_size(&str);
  return (size - sizeof(Str)) / str.width - 1;
}

}  // namespace

Str::~Str() {
  if (is_interned) {
    forget_interned(*this);
  }
  if (has_utf8) {
    kr_release(Value(*utf8_copies()[this]));
    utf8_copies().erase(this);
  }
}

RefTo<Str> allocate_str(Thread& thread, size_t length, uint32_t bits) {
  return allocate_with_room(thread, length, length, bits);
}

Ref str_from_character(Thread& thread, uint32_t character) {
  if (character < std::size(single_characters)) [[likely]] {
    Value& shared = single_characters[character];
    return shared ? Ref(shared) : make_shared_str(thread, shared, 1, character);
  }
  RefTo<Str> str = KR_TRY(allocate_str(thread, 1, character));
  store_character(str->data(), str->width, 0, character);
  return str;
}

Ref str_from_view(Thread& thread, TextView text) {
  return copy_of(thread, text, text.combined_bits());
}

Ref str_from_characters(Thread& thread, KrCharacters characters) {
  return str_from_view(thread, TextView(characters.data, characters.length, characters.width));
}

Ref make_str(Thread& thread, std::string_view text) {
  if (ascii_prefix_length(text) == text.size()) [[likely]] {
    return copy_of(thread, TextView(text), 0);
  }
  // Surrogates pass, because the compiler hands over literals such as "\ud800" in this form.
  StrBuilder builder;
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text[0]);
    Utf8Sequence sequence = lead < 0x80 ? Utf8Sequence{lead, 1, nullptr} : read_utf8(text, true);
    if (sequence.problem != nullptr) {
      sequence = {0xDC00U + lead, 1, nullptr};
    }
    builder.append_character(sequence.character);
    text.remove_prefix(sequence.size);
  }
  return builder.finish(thread);
}

Ref substring(Thread& thread, const Str& str, size_t start, size_t stop) {
  if (stop - start == str.length && str.kind == KR_KIND_STR) {
    return str;
  }
  const TextView text = TextView(str).slice(start, stop);
  return copy_of(thread, text, str.is_ascii ? 0 : text.combined_bits());
}

Ref str_as_subclass(Thread& thread, Value type, const Str& str) {
  RefTo<Str> copy = KR_TRY(allocate_as<Str>(thread, type, str.payload_size()));
  copy->length = str.length;
  copy->width = str.width;
  copy->is_ascii = str.is_ascii;
  std::memcpy(copy->data(), str.data(), str.payload_size());
  return copy;
}

Ref join_strs(Thread& thread, const Str* separator, Items strs) {
  if (strs.size() <= 1) {
    return strs.empty() ? copy_of(thread, {}, 0) : exact_str(thread, strs[0].as<Str>());
  }
  const size_t gap = separator != nullptr ? separator->length : 0;
  uint32_t bits = gap != 0 ? bits_of(*separator) : 0;
  size_t length = 0;
  for (const Value item : strs) {
    length += item.as<Str>().length + gap;
    bits |= bits_of(item.as<Str>());
    if (length > kLongestText) [[unlikely]] {
      return no_memory(thread);
    }
  }
  RefTo<Str> result = KR_TRY(allocate_str(thread, length - gap, bits));
  const uint8_t width = result->width;
  char* out = write_str(static_cast<char*>(result->data()), width, strs[0].as<Str>());
  for (const Value item : strs.from(1)) {
    if (gap != 0) {
      out = write_str(out, width, *separator);
    }
    out = write_str(out, width, item.as<Str>());
  }
  return result;
}

Ref concatenate_strs(Thread& thread, Items strs) {
  if (strs.size() == 2 && (strs[0].as<Str>().length == 0 || strs[1].as<Str>().length == 0)) {
    return exact_str(thread, strs[strs[0].as<Str>().length == 0 ? 1 : 0].as<Str>());
  }
  return join_strs(thread, nullptr, strs);
}

Ref extend_str(Thread& thread, Str& head, const Str& tail) {
  if (head.length == 0 || tail.length == 0) {
    return head.length == 0 ? tail : head;
  }
  const size_t length = head.length + tail.length;
  const bool may_change = !head.is_interned && !head.has_utf8;
  if (may_change && tail.width <= head.width && length <= capacity_of(head)) {
    write_str(static_cast<char*>(head.data()) + head.length * head.width, head.width, tail);
    head.hash = Str::kNoHash;
    head.is_ascii = head.is_ascii && tail.is_ascii;
    set_length(head, length);
    return head;
  }
  RefTo<Str> result = KR_TRY(
      allocate_with_room(thread, length, length + length / 4, bits_of(head) | bits_of(tail)));
  char* out = write_str(static_cast<char*>(result->data()), result->width, head);
  write_str(out, result->width, tail);
  return result;
}

int order_of_strs(const Str& left, const Str& right) {
  if (left.width == 1 && right.width == 1) [[likely]] {
    return TextView(left).bytes().compare(TextView(right).bytes());
  }
  const size_t common = std::min(left.length, right.length);
  for (size_t i = 0; i < common; ++i) {
    if (left.at(i) != right.at(i)) {
      return left.at(i) < right.at(i) ? -1 : 1;
    }
  }
  return static_cast<int>(left.length > common) - static_cast<int>(right.length > common);
}

KrCharacters str_characters(Value str) {
  const Str& self = str.as<Str>();
  return {self.data(), self.length, self.width};
}

Result<std::string_view> str_text(Thread& thread, Value str) {
  Str& self = str.as<Str>();
  if (self.is_ascii) [[likely]] {
    return TextView(self).bytes();
  }
  if (!self.has_utf8) {
    Ref encoded = KR_TRY(encode_str(thread, str, "utf-8", "strict"));
    utf8_copies()[&self] = &encoded.as<Bytes>();
    encoded.leak();
    self.has_utf8 = true;
  }
  return utf8_copies()[&self]->view();
}

Ref format_pieces(Thread& thread, const char* pattern, const KrPiece* pieces) {
  StrBuilder text;
  std::string_view rest = pattern;
  while (true) {
    const size_t brace = rest.find_first_of("{}");
    text.append(rest.substr(0, brace));
    if (brace == std::string_view::npos) {
      return text.finish(thread);
    }
    rest.remove_prefix(brace);
    const bool is_converted = rest.starts_with("{!r}") || rest.starts_with("{!t}");
    if (!is_converted && !rest.starts_with("{}")) {
      text.append_character(rest[0]);
      rest.remove_prefix(rest.starts_with("{{") || rest.starts_with("}}") ? 2 : 1);
      continue;
    }
    const KrPiece& piece = *pieces++;
    if (piece.kind == KrPiece::KR_PIECE_TEXT) {
      text.append(std::string_view(piece.text.data, piece.text.size));
    } else if (piece.kind == KrPiece::KR_PIECE_INTEGER) {
      text.append_integer(piece.integer);
    } else if (!is_converted) {
      KR_TRY(text.append_str(thread, piece.value));
    } else if (rest[2] == 'r') {
      KR_TRY(text.append_repr(thread, piece.value));
    } else {
      text.append(type_name(class_of(piece.value)));
    }
    rest.remove_prefix(is_converted ? 4 : 2);
  }
}

}  // namespace krait
