// Writes JSON into one UTF-8 buffer. This file also defines the module `_json`.
#include <krait/byte_buffer.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common.h"

namespace krait::json {
namespace {

// ---- Strings ----

// A str as UTF-8 in which a lone surrogate is encoded too, as `make_str` accepts. If that needs a
// copy, `copy` owns it.
Result<std::string_view> lenient_text(Thread& thread, Value text, Ref& copy) {
  Result<std::string_view> strict = str_text(thread, text);
  if (!catch_exception(thread, UnicodeEncodeError)) {
    return strict;
  }
  const Ref plain = KR_TRY(str_from_characters(thread, str_characters(text)));
  copy = KR_TRY(call_method(thread, "encode"_name, {plain, "utf-8"_name, "surrogatepass"_name}));
  return bytes_data(copy);
}

void append_escape(ByteBuffer& out, uint32_t code) {
  if (code > 0xffff) {
    append_escape(out, 0xd800 | (code - 0x10000) >> 10);
    append_escape(out, 0xdc00 | (code & 0x3ff));
    return;
  }
  out += '\\';
  if (const size_t index = kEscaped.find(static_cast<char>(code));
      code < 0x80 && index != std::string_view::npos) {
    out += kEscapeLetters[index];
    return;
  }
  out += 'u';
  for (int shift = 12; shift >= 0; shift -= 4) {
    out += "0123456789abcdef"[code >> shift & 0xf];
  }
}

template <class Unit>
void append_quoted(ByteBuffer& out, const void* data, size_t length, uint32_t highest_plain) {
  out += '"';
  const auto* next = static_cast<const Unit*>(data);
  for (const Unit* end = next + length; next < end;) {
    const Unit* stop = skip_plain(next, end, highest_plain);
    std::copy(next, stop, out.extend(stop - next));
    next = stop;
    if (next < end) {
      append_escape(out, *next++);
    }
  }
  out += '"';
}

Status append_string(Thread& thread, ByteBuffer& out, Value text, bool is_ascii_only) {
  if (!is_ascii_only) {
    Ref copy;
    const std::string_view bytes = KR_TRY(lenient_text(thread, text, copy));
    append_quoted<uint8_t>(out, bytes.data(), bytes.size(), 0xff);
  } else if (const KrCharacters characters = str_characters(text); characters.width == 1) {
    append_quoted<uint8_t>(out, characters.data, characters.length, '~');
  } else if (characters.width == 2) {
    append_quoted<uint16_t>(out, characters.data, characters.length, '~');
  } else {
    append_quoted<uint32_t>(out, characters.data, characters.length, '~');
  }
  return Ok;
}

template <bool kIsAsciiOnly>
Ref quote(Thread& thread, Value text) {
  if (!text.is_str()) {
    return raise(thread, TypeError, "first argument must be a string, not {!t}", text);
  }
  ByteBuffer out;
  KR_TRY(append_string(thread, out, text, kIsAsciiOnly));
  return make_str(thread, out.view());
}

// The module's two `quote` functions. An encoder that is given one of them skips the call.
Value ascii_quoter;
Value unicode_quoter;

// ---- Values ----

// The options of a `JSONEncoder`.
struct Encoder : Object {
  Ref markers;  // None, or a dict of the containers being written, by address
  Ref fallback;
  Ref quoter;
  Ref indent;
  Ref key_separator;
  Ref item_separator;
  bool sorts_keys = false;
  bool skips_keys = false;
  bool allows_nan = false;

  void traverse(Visitor& visit) {
    visit(markers, fallback, quoter, indent, key_separator, item_separator);
  }
};

class Writer {
 public:
  Writer(Thread& thread, const Encoder& options, int64_t depth)
      : thread_(thread), options_(options), depth_(std::max<int64_t>(depth, 0)) {}

  Ref encode(Value value) {
    key_separator_ = KR_TRY(str_text(thread_, options_.key_separator));
    item_separator_ = KR_TRY(str_text(thread_, options_.item_separator));
    KR_TRY(write(value));
    return make_str(thread_, out_.view());
  }

 private:
  // So many of the containers being written are kept in an array, and the rest in `markers`.
  static constexpr size_t kOutermost = 16;

  Status write(Value value) {
    if (value.is_str()) {
      return write_string(value);
    }
    if (value.is_small_int()) {
      char digits[20];
      out_ += {digits, std::to_chars(digits, std::end(digits), value.small_int()).ptr};
      return Ok;
    }
    if (is_scalar(value)) {
      return write_text(KR_TRY(spell_scalar(value)));
    }
    KR_TRY(check_stack(thread_, " while encoding a JSON object"));
    const Ref marker = KR_TRY(mark(value));
    ++nesting_;
    if (value.is_list() || value.is_tuple()) {
      KR_TRY(write_array(value));
    } else if (value.is_dict()) {
      KR_TRY(write_object(value));
    } else if (!write(KR_TRY(call(thread_, options_.fallback, {value}))).ok()) {
      return add_note("when serializing {!t} object", value, None);
    }
    --nesting_;
    return Status(marker.is_none() || dict_pop(thread_, options_.markers, marker));
  }

  static bool is_scalar(Value value) {
    return value.is_none() || value.is_int() || value.is_float();
  }

  // Returns its key in `markers`, or None.
  Ref mark(Value container) {
    if (options_.markers.is_none()) {
      return None;
    }
    Ref marker = KR_TRY(make_unsigned(thread_, container.bits));
    if (std::count(outermost_, outermost_ + std::min(nesting_, kOutermost), container) != 0 ||
        !KR_TRY(dict_get(thread_, options_.markers, marker)).is_absent()) {
      return raise(thread_, ValueError, "Circular reference detected");
    }
    if (nesting_ < kOutermost) {
      outermost_[nesting_] = container;
      return None;
    }
    KR_TRY(dict_set(thread_, options_.markers, marker, container));
    return marker;
  }

  Error add_note(const char* pattern, Value container, Value place) {
    Ref exception = take_exception(thread_);
    const Ref note = KR_TRY(format(thread_, pattern, container, place));
    KR_TRY(call_method(thread_, "add_note"_name, {exception, note}));
    return restore_exception(thread_, std::move(exception));
  }

  // A subclass's own `__repr__` is ignored, so that an enum's member shows as its number.
  Ref spell_scalar(Value value) {
    if (value.is_none()) {
      return "null"_name;
    }
    if (value.is_bool()) {
      return value == True ? "true"_name : "false"_name;
    }
    const double number = value.is_float() ? KR_TRY(to_double(thread_, value)) : 0;
    if (std::isfinite(number)) {
      return repr_of(thread_, KR_TRY(value.is_float() ? make_float(thread_, number)
                                                      : to_index(thread_, value)));
    }
    if (!options_.allows_nan) {
      return raise(thread_, ValueError, "Out of range float values are not JSON compliant: {!r}",
                   value);
    }
    if (std::isnan(number)) {
      return "NaN"_name;
    }
    return number > 0 ? "Infinity"_name : "-Infinity"_name;
  }

  Status write_text(Value text) {
    Ref copy;
    out_ += KR_TRY(lenient_text(thread_, text, copy));
    return Ok;
  }

  Status write_string(Value text) {
    if (options_.quoter == ascii_quoter || options_.quoter == unicode_quoter) {
      return append_string(thread_, out_, text, options_.quoter == ascii_quoter);
    }
    const Ref quoted = KR_TRY(call(thread_, options_.quoter, {text}));
    if (!quoted.is_str()) {
      return raise(thread_, TypeError, "encoder() must return a string, not {!t}", quoted);
    }
    return write_text(quoted);
  }

  Status break_line() {
    if (!options_.indent.is_none()) {
      out_ += '\n';
      for (uint64_t level = 0; level < depth_; ++level) {
        KR_TRY(write_text(options_.indent));
      }
    }
    return Ok;
  }

  Status start_member(bool is_first) {
    if (is_first) {
      ++depth_;
    } else {
      out_ += item_separator_;
    }
    return break_line();
  }

  Status close(char closer, bool is_empty) {
    if (!is_empty) {
      --depth_;
      KR_TRY(break_line());
    }
    out_ += closer;
    return Ok;
  }

  Status write_array(Value array) {
    int64_t count = 0;
    out_ += '[';
    KR_TRY(for_each(thread_, array, [&](Value item) -> Status {
      KR_TRY(start_member(count == 0));
      if (!write(item).ok()) {
        return add_note("when serializing {!t} item {}", array, Value::from_small_int(count));
      }
      ++count;
      return Ok;
    }));
    return close(']', count == 0);
  }

  // Calls `body(key, value)` for each entry, in the order to write them.
  template <class Body>
  Status for_each_entry(Value object, Body body) {
    if (object.has_exact_kind(KR_KIND_DICT) && !options_.sorts_keys) {
      size_t cursor = 0;
      for (Value key, value; dict_next(object, &cursor, &key, &value);) {
        KR_TRY(body(Ref(key), Ref(value)));
      }
      return Ok;
    }
    const Ref pairs = KR_TRY(make_list(thread_, {}));
    KR_TRY(list_extend(thread_, pairs, KR_TRY(call_method(thread_, "items"_name, {object}))));
    if (options_.sorts_keys) {
      KR_TRY(call_method(thread_, "sort"_name, {pairs}));
    }
    return for_each(thread_, pairs, [&](Value pair) -> Status {
      if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
        return raise(thread_, ValueError, "items must return 2-tuples");
      }
      return body(tuple_items(pair)[0], tuple_items(pair)[1]);
    });
  }

  Status write_object(Value object) {
    bool is_empty = true;
    out_ += '{';
    KR_TRY(for_each_entry(object, [&](Value key, Value value) -> Status {
      if (!key.is_str() && !is_scalar(key)) {
        return options_.skips_keys
                   ? Ok
                   : raise(thread_, TypeError,
                           "keys must be str, int, float, bool or None, not {!t}", key);
      }
      KR_TRY(start_member(std::exchange(is_empty, false)));
      KR_TRY(write_string(key.is_str() ? Ref(key) : KR_TRY(spell_scalar(key))));
      out_ += key_separator_;
      return write(value).ok() ? Ok : add_note("when serializing {!t} item {!r}", object, key);
    }));
    return close('}', is_empty);
  }

  Thread& thread_;
  const Encoder& options_;
  std::string_view key_separator_;
  std::string_view item_separator_;
  uint64_t depth_;  // of the indentation
  size_t nesting_ = 0;
  Value outermost_[kOutermost];
  ByteBuffer out_;
};

Ref new_encoder(Thread& thread, Value cls, Value markers, Value fallback, Value quoter,
                Value indent, std::string_view key_separator, std::string_view item_separator,
                bool sorts_keys, bool skips_keys, bool allows_nan) {
  if (!markers.is_none() && !markers.is_dict()) {
    return raise(thread, TypeError, "make_encoder() argument 1 must be dict or None, not {!t}",
                 markers);
  }
  if (!indent.is_none() && !indent.is_str()) {
    return raise(thread, TypeError, "make_encoder() argument 4 must be str or None, not {!t}",
                 indent);
  }
  RefTo<Encoder> self = KR_TRY(create<Encoder>(thread, cls));
  self->markers = markers;
  self->fallback = fallback;
  self->quoter = quoter;
  self->indent = indent;
  self->key_separator = KR_TRY(make_str(thread, key_separator));
  self->item_separator = KR_TRY(make_str(thread, item_separator));
  self->sorts_keys = sorts_keys;
  self->skips_keys = skips_keys;
  self->allows_nan = allows_nan;
  return self;
}

Ref encode(Thread& thread, Encoder& self, Value value, int64_t depth) {
  return make_tuple(thread, {KR_TRY(Writer(thread, self, depth).encode(value))});
}

void define_encoder(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  const TypeBuilder type =
      define_native_type<Encoder>(thread, "_json.Encoder", "Returns a value's JSON, in a tuple.");
  type.constructor(
      "__new__(cls, /, markers, default, encoder, indent, key_separator, item_separator, "
      "sort_keys, skipkeys, allow_nan)",
      named<new_encoder>);
  type.special("__call__(self, /, obj, _current_indent_level)", named<encode>);
  type.property("markers", nullptr, [](Encoder& self) { return self.markers; });
  type.property("default", nullptr, [](Encoder& self) { return self.fallback; });
  type.property("encoder", nullptr, [](Encoder& self) { return self.quoter; });
  type.property("indent", nullptr, [](Encoder& self) { return self.indent; });
  type.property("key_separator", nullptr, [](Encoder& self) { return self.key_separator; });
  type.property("item_separator", nullptr, [](Encoder& self) { return self.item_separator; });
  type.property("sort_keys", nullptr, [](Encoder& self) { return self.sorts_keys; });
  type.property("skipkeys", nullptr, [](Encoder& self) { return self.skips_keys; });
  module.attribute("make_encoder", type.owner());
  module.function("encode_basestring(string, /)", "Return a str as a JSON string.",
                  named<quote<false>>);
  module.function("encode_basestring_ascii(string, /)", "Return a str as a JSON string in ASCII.",
                  named<quote<true>>);
  if (!is_raising(thread)) {
    replace(unicode_quoter, get_attribute(thread, module.owner(), "encode_basestring"_name));
    replace(ascii_quoter, get_attribute(thread, module.owner(), "encode_basestring_ascii"_name));
  }
}

}  // namespace
}  // namespace krait::json

KRAIT_MODULE(_json, module) {
  module.attribute("__doc__", "The native part of `json`.");
  krait::json::define_decoder(module);
  krait::json::define_encoder(module);
}
