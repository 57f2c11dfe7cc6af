#include "text/text.h"

namespace krait {

Status Text::load_unusual_argument(Thread& thread, const Text& self, Value value,
                                   const char* requirement) {
  if (self.is_str()) {
    return raise(thread, TypeError, "{}, not {!t}", requirement, value);
  }
  if (!value.is<ByteArray>()) {
    copy_ = KR_TRY(make_bytes(thread, KR_TRY(Buffer::of(thread, value)).bytes()));
    value = copy_;
  }
  load(value);
  return Ok;
}

Ref Text::make(Thread& thread, TextView content) const {
  if (is_str()) {
    return str_from_view(thread, content);
  }
  return owner_.is_bytes() ? make_bytes(thread, content.bytes())
                           : make_bytearray(thread, content.bytes());
}

Ref Text::make(Thread& thread, const StrBuilder& content) const {
  return make(thread, KR_TRY(content.view(thread)));
}

Ref Text::part_of_bytes(Thread& thread, size_t start, size_t stop) const {
  return stop - start == length && owner_.is_exact<Bytes>() ? Ref(owner_)
                                                            : make(thread, slice(start, stop));
}

Ref Text::make_blank(Thread& thread, size_t count, char*& characters) const {
  if (is_str()) {
    RefTo<Str> str =
        KR_TRY(allocate_str(thread, count, count != 0 ? bits_of(owner_.as<Str>()) : 0));
    characters = static_cast<char*>(str->data());
    return str;
  }
  if (owner_.is_bytes()) {
    RefTo<Bytes> bytes = KR_TRY(allocate_bytes(thread, count));
    characters = bytes->data();
    return bytes;
  }
  RefTo<ByteArray> array = KR_TRY(allocate_bytearray(thread, count));
  characters = array->data();
  return array;
}

Result<int64_t> to_size(Thread& thread, Value value, KrBuiltinException too_large) {
  if (value.is_small_int()) [[likely]] {
    return value.small_int();
  }
  const Ref integer = KR_TRY(to_index(thread, value));
  Result<int64_t> number = to_int64(thread, integer);
  if (!number.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, too_large, "cannot fit '{!t}' into an index-sized integer", value);
  }
  return number;
}

Result<size_t> repeat_count(Thread& thread, Value count) {
  if (!has_special(count, Special::Index)) {
    return raise(thread, TypeError, "can't multiply sequence by non-int of type '{!t}'", count);
  }
  return std::max<int64_t>(KR_TRY(to_size(thread, count, OverflowError)), 0);
}

}  // namespace krait
