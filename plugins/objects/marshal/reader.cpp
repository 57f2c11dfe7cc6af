// Bytes to values. The bytes may be damaged, so no size or type in them is trusted.
#include <span>

#include "marshal/format.h"

namespace krait::marshal {
namespace {

class Reader {
 public:
  Reader(Thread& thread, std::string_view data, Value file, CodePolicy policy)
      : thread_(thread), data_(data), file_(file), policy_(policy) {
    referable_.reserve(std::min(data.size() / kTypicalBytesPerReferable, kMostReserved));
  }

  KR_ALWAYS_INLINE Ref read(const char* container) {
    Ref value = read_or_end();
    if (value.is_absent()) [[unlikely]] {
      return missing(container);
    }
    return value;
  }

 private:
  static constexpr size_t kTypicalBytesPerReferable = 48;
  static constexpr size_t kMostReserved = 4096;
  static constexpr size_t kNoIndex = SIZE_MAX;

  [[gnu::cold]] Error bad(const char* reason) const {
    return raise(thread_, ValueError, "bad marshal data ({})", reason);
  }

  [[gnu::cold]] Error missing(const char* container) const {
    return raise(thread_, TypeError, "NULL object in marshal data for {}", container);
  }

  // ---- Bytes and numbers ----

  // The data has run short. A file gives just the next `size` bytes, so that none are read ahead.
  [[gnu::noinline]] Status refill(size_t size, const char* if_short) {
    if (file_) {
      const Ref room =
          KR_TRY(call(thread_, builtin_type(KR_KIND_BYTEARRAY), {Value::from_small_int(size)}));
      chunk_ = KR_TRY(Buffer::of(thread_, room));
      const Ref count = KR_TRY(call_method(thread_, "readinto"_name, {file_, room}));
      const auto filled = static_cast<size_t>(KR_TRY(to_int64(thread_, count)));
      if (filled > size) {
        return raise(thread_, ValueError, "read() returned too much data");
      }
      data_ = chunk_.bytes().substr(0, filled);
    }
    return data_.size() < size ? raise(thread_, EOFError, "{}", if_short) : Ok;
  }

  // The view lasts until the next call.
  KR_ALWAYS_INLINE Result<std::string_view> take(size_t size,
                                                 const char* if_short = "marshal data too short") {
    if (data_.size() < size) [[unlikely]] {
      KR_TRY(refill(size, if_short));
    }
    const std::string_view taken(data_.data(), size);
    data_.remove_prefix(size);
    return taken;
  }

  template <class Number>
  KR_ALWAYS_INLINE Result<Number> get() {
    Number number{};
    std::memcpy(&number, KR_TRY(take(sizeof number)).data(), sizeof number);
    return number;
  }

  // Each item takes a byte at least, so a size beyond the data is known to be wrong.
  KR_ALWAYS_INLINE Result<size_t> get_size(bool is_short = false) {
    const int64_t size = is_short ? int32_t{KR_TRY(get<uint8_t>())} : KR_TRY(get<int32_t>());
    if (size < 0) [[unlikely]] {
      return bad("size out of range");
    }
    if (static_cast<size_t>(size) > data_.size() && !file_) [[unlikely]] {
      KR_TRY(refill(size, "marshal data too short"));
    }
    return size;
  }

  // ---- Values ----

  // Absent for the tag that ends a dict. Most of the values in code are references to its names.
  KR_ALWAYS_INLINE Ref read_or_end() {
    const auto tag = static_cast<uint8_t>(KR_TRY(take(1, "EOF read where object expected"))[0]);
    return tag == kReference ? read_reference() : read_tagged(tag);
  }

  KR_ALWAYS_INLINE Ref read_reference() {
    const size_t wanted = KR_TRY(get<uint32_t>());
    if (wanted >= referable_.size() || !referable_[wanted]) [[unlikely]] {
      return bad("invalid reference");
    }
    return referable_[wanted];
  }

  Ref read_tagged(uint8_t byte) {
    const auto tag = static_cast<Tag>(byte & ~kIsReferable);
    size_t index = kNoIndex;
    if ((byte & kIsReferable) != 0) {
      index = referable_.size();
      referable_.emplace_back();
    }
    // These hold no other value, so they need no guard against recursion.
    if (tag == kShortInternedAscii) {
      return remember(index, read_ascii(true, true));
    }
    if (tag == kBytes) {
      return remember(index, make_bytes(thread_, KR_TRY(take(KR_TRY(get_size())))));
    }
    return remember(index, read_nested(tag, index));
  }

  // A mutable container is remembered before its items, which may refer to it.
  KR_ALWAYS_INLINE Ref remember(size_t index, Ref value) {
    if (index != kNoIndex && !value.is_absent()) {
      referable_[index] = value;
    }
    return value;
  }

  [[gnu::noinline]] Ref read_nested(Tag tag, size_t index) {
    if (++depth_ > kDeepest) {
      return raise(thread_, ValueError, "recursion limit exceeded");
    }
    KR_TRY(check_stack(thread_));
    Ref value = read_contents(tag, index);
    --depth_;
    return value;
  }

  KR_ALWAYS_INLINE Ref read_contents(Tag tag, size_t index) {
    switch (tag) {
      case kTuple:
      case kShortTuple:
        return read_tuple(KR_TRY(get_size(tag == kShortTuple)), "tuple", index);
      case kList:
        return read_into(remember(index, make_list(thread_, {})), list_append, "list");
      case kSet:
        return read_into(remember(index, make_set(thread_)), set_add, "set");
      case kFrozenSet:
        return call(thread_, builtin_type(KR_KIND_FROZENSET),
                    {KR_TRY(read_tuple(KR_TRY(get_size()), "set"))});
      case kDict:
        return read_dict(remember(index, make_dict(thread_)));
      case kSlice: {
        const Ref parts = KR_TRY(read_tuple(3, "slice"));
        return call(thread_, builtin_type(KR_KIND_SLICE), tuple_items(parts));
      }
      case kCode:
        return read_code();
      default:
        return read_scalar(tag);
    }
  }

  // Apart, so that its locals take no stack at each level of nesting.
  [[gnu::noinline]] Ref read_scalar(Tag tag) {
    switch (tag) {
      case kEnd:
        return Absent;
      case kNone:
        return None;
      case kFalse:
        return False;
      case kTrue:
        return True;
      case kEllipsis:
        return Ellipsis;
      case kStopIteration:
        return builtin_exception(StopIteration);
      case kInt32:
        return Value::from_small_int(KR_TRY(get<int32_t>()));
      case kInt64:
        return make_int(thread_, KR_TRY(get<int64_t>()));
      case kLargeInt:
        return read_large_int();
      case kFloat:
      case kTextFloat:
        return read_float(tag == kFloat);
      case kComplex:
      case kTextComplex: {
        const Ref real = KR_TRY(read_float(tag == kComplex));
        return call(thread_, builtin_type(KR_KIND_COMPLEX),
                    {real, KR_TRY(read_float(tag == kComplex))});
      }
      case kStr:
      case kInternedStr:
        return decode(KR_TRY(take(KR_TRY(get_size()))), "utf-8", tag == kInternedStr);
      case kAscii:
      case kInternedAscii:
      case kShortAscii:
        return read_ascii(tag == kShortAscii, tag == kInternedAscii);
      case kReference:
        return read_reference();
      default:
        return bad("unknown type code");
    }
  }

  [[gnu::noinline]] Ref read_large_int() {
    const int64_t signed_count = KR_TRY(get<int32_t>());
    const size_t count = std::abs(signed_count);
    const std::string_view digits = KR_TRY(take(2 * count));
    std::vector<uint64_t> limbs(count * kDigitBits / 64 + 2);
    for (size_t i = 0; i < count; ++i) {
      uint16_t digit = 0;
      std::memcpy(&digit, &digits[2 * i], sizeof digit);
      if (digit >> kDigitBits != 0) {
        return bad("digit out of range in long");
      }
      if (digit == 0 && i + 1 == count) {
        return bad("unnormalized long data");
      }
      const __uint128_t shifted = __uint128_t{digit} << i * kDigitBits % 64;
      limbs[i * kDigitBits / 64] |= static_cast<uint64_t>(shifted);
      limbs[i * kDigitBits / 64 + 1] |= static_cast<uint64_t>(shifted >> 64);
    }
    while (!limbs.empty() && limbs.back() == 0) {
      limbs.pop_back();
    }
    return int_from_limbs(thread_, {limbs.data(), limbs.size(), signed_count < 0});
  }

  Ref read_float(bool is_binary) {
    if (is_binary) {
      return make_float(thread_, KR_TRY(get<double>()));
    }
    return call(thread_, builtin_type(KR_KIND_FLOAT), {KR_TRY(read_ascii(true, false))});
  }

  // The tag promises ASCII, which is also UTF-8. Any other byte is taken as Latin-1.
  KR_ALWAYS_INLINE Ref read_ascii(bool is_short, bool is_interned) {
    const std::string_view text = KR_TRY(take(KR_TRY(get_size(is_short))));
    Ref str = KR_TRY(is_interned ? intern(thread_, text) : make_str(thread_, text));
    if (!str.as<Str>().is_ascii) [[unlikely]] {
      return decode(text, "latin-1", is_interned);
    }
    return str;
  }

  Ref decode(std::string_view text, std::string_view encoding, bool is_interned) {
    Ref str = KR_TRY(decode_bytes(thread_, text, encoding, "surrogatepass"));
    return is_interned ? intern_str(thread_, str) : str;
  }

  KR_ALWAYS_INLINE bool is_container_next() const {
    switch (data_.empty() ? kList : data_[0] & ~kIsReferable & UINT8_MAX) {
      case kReference:
      case kShortInternedAscii:
      case kShortAscii:
      case kAscii:
      case kInt32:
      case kNone:
      case kTrue:
      case kFalse:
        return false;
      default:
        return true;  // for all that is known
    }
  }

  // A tuple of plain values is made last, when it is known to be flat. A list inside any other may
  // refer to the tuple, so that one is whole from then on, with None for the items to come.
  Ref read_tuple(size_t size, const char* container, size_t index = kNoIndex) {
    RefVector& first = plain_items_;
    while (first.size() < size && !is_container_next()) {
      first.push_back(KR_TRY(read(container)));
    }
    const size_t known = first.size();
    RefTo<Tuple> tuple = KR_TRY(known == size && size != 0 ? allocate_tuple_for(thread_, first)
                                                           : allocate_tuple(thread_, size));
    for (size_t i = 0; i < size; ++i) {
      tuple->slots()[i] = i < known ? first[i].leak() : None;
    }
    first.clear();
    remember(index, tuple);
    for (size_t i = known; i < size; ++i) {
      Ref item = KR_TRY(read(container));
      if (item == tuple) {
        return bad("invalid reference");
      }
      tuple->slots()[i] = item.leak();
    }
    return tuple;
  }

  Ref read_into(Ref container, Status (*add)(Thread&, Value, Value), const char* name) {
    KR_TRY(Value(container));
    for (size_t left = KR_TRY(get_size()); left > 0; --left) {
      KR_TRY(add(thread_, container, KR_TRY(read(name))));
    }
    return container;
  }

  Ref read_dict(Ref dict) {
    KR_TRY(Value(dict));
    while (true) {
      const Ref key = KR_TRY(read_or_end());
      if (key.is_absent()) {
        return dict;
      }
      KR_TRY(dict_set(thread_, dict, key, KR_TRY(read("dict"))));
    }
  }

  KR_ALWAYS_INLINE Ref read_part(KrKind kind) {
    Ref part = KR_TRY(read("code"));
    if (!part.has_exact_kind(kind)) [[unlikely]] {
      return bad("a code object has a wrong part");
    }
    return part;
  }

  Ref read_names() {
    Ref given = KR_TRY(read_part(KR_KIND_TUPLE));
    for (Value& name : std::span(given.as<Tuple>().slots(), given.as<Tuple>().size)) {
      if (!name.is_exact<Str>()) {
        return bad("a code object has a wrong name");
      }
      if (!name.as<Str>().is_interned) {
        replace(name, KR_TRY(intern_str(thread_, name)));
      }
    }
    return given;
  }

  [[gnu::noinline]] Ref read_code() {
    if (policy_ == CodePolicy::kRefuse) {
      return raise(thread_, ValueError, "unmarshalling code objects is disallowed");
    }
    KrCode counts{};
    for (uint32_t* number : {&counts.argument_count, &counts.positional_only_count,
                             &counts.keyword_only_count, &counts.stack_size, &counts.flags}) {
      *number = KR_TRY(get<uint32_t>());
    }
    CodeParts parts;
    parts.bytecode = KR_TRY(read_part(KR_KIND_BYTES));
    parts.constants = KR_TRY(read_part(KR_KIND_TUPLE));
    parts.names = KR_TRY(read_names());
    parts.variable_names = KR_TRY(read_names());
    parts.variable_kinds = KR_TRY(read_part(KR_KIND_BYTES));
    parts.filename = KR_TRY(read_part(KR_KIND_STR));
    parts.name = KR_TRY(read_part(KR_KIND_STR));
    parts.qualified_name = KR_TRY(read_part(KR_KIND_STR));
    parts.first_line = KR_TRY(get<int32_t>());
    parts.location_table = KR_TRY(read_part(KR_KIND_BYTES));
    parts.exception_table = KR_TRY(read_part(KR_KIND_BYTES));

    const size_t variables = parts.variable_names.as<Tuple>().size;
    const size_t parameters = size_t{counts.argument_count} + counts.keyword_only_count +
                              ((counts.flags & KR_CODE_VARARGS) != 0) +
                              ((counts.flags & KR_CODE_VARKEYWORDS) != 0);
    if (variables != parts.variable_kinds.as<Bytes>().size || parameters > variables ||
        counts.positional_only_count > counts.argument_count || counts.stack_size > INT32_MAX) {
      return bad("a code object's counts disagree");
    }
    Ref code = KR_TRY(make_code(thread_, counts, parts));
    code.as<Code>().is_verified = policy_ == CodePolicy::kTrust;
    return code;
  }

  Thread& thread_;
  std::string_view data_;
  Value file_;
  CodePolicy policy_;
  int depth_ = 0;
  Buffer chunk_;         // what the file gave last
  RefVector referable_;  // null while a value is being read
  RefVector plain_items_;
};

}  // namespace

Ref load(Thread& thread, std::string_view data, Value file, CodePolicy policy) {
  return Reader(thread, data, file, policy).read("object");
}

}  // namespace krait::marshal

namespace krait {

Ref unmarshal(Thread& thread, std::string_view data, bool is_trusted) {
  using enum marshal::CodePolicy;
  return marshal::load(thread, data, {}, is_trusted ? kTrust : kVerify);
}

}  // namespace krait
