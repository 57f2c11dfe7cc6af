// The methods that replace, remove and pad.
#include "text/text.h"

namespace krait {
namespace {

constexpr size_t kLongReplacement = 256;

Ref replace_parts(Thread& thread, Self self, Value old_part, Value new_part,
                  std::optional<int64_t> count) {
  Text needle;
  Text replacement;
  KR_TRY(needle.load_argument(thread, *self, old_part, "replace() argument 1 must be str"));
  KR_TRY(replacement.load_argument(thread, *self, new_part, "replace() argument 2 must be str"));
  size_t remaining = count.value_or(-1);
  size_t index = remaining == 0 ? kNotFound : self->find(needle);
  if (index == kNotFound) {
    return self->whole(thread);
  }
  StrBuilder result;
  // Counting first takes a second pass, but a result that cannot fit then fails at once.
  const bool may_explode = replacement.length > kLongReplacement;
  result.reserve(self->length +
                 (may_explode ? self->count(needle, remaining) * replacement.length : 0));
  size_t start = 0;
  for (; index != kNotFound && remaining != 0; --remaining) {
    result.append(self->slice(start, index));
    result.append(replacement);
    start = index + needle.length;
    index = self->find(needle, needle.empty() ? start + 1 : start);
  }
  result.append(self->from(start));
  return self->make(thread, result);
}

Ref remove_prefix(Thread& thread, Self self, Value given) {
  Text prefix;
  KR_TRY(prefix.load_argument(thread, *self, given, "removeprefix() argument must be str"));
  return self->part(thread, self->starts_with(prefix) ? prefix.length : 0, self->length);
}

Ref remove_suffix(Thread& thread, Self self, Value given) {
  Text suffix;
  KR_TRY(suffix.load_argument(thread, *self, given, "removesuffix() argument must be str"));
  return self->part(thread, 0, self->length - (self->ends_with(suffix) ? suffix.length : 0));
}

Result<uint32_t> fill_character(Thread& thread, const Text& self, Value fill, const char* method) {
  if (fill.is_absent()) {
    return ' ';
  }
  if (self.is_str() && !fill.is_str()) {
    return raise(thread, TypeError, "The fill character must be a unicode character, not {!t}",
                 fill);
  }
  if (!self.is_str() && !fill.is_bytes() && !fill.is<ByteArray>()) {
    return raise(thread, TypeError, "{}() argument 2 must be a byte string of length 1, not {!t}",
                 method, fill);
  }
  Text text;
  text.load(fill);
  if (text.length == 1) {
    return text[0];
  }
  if (self.is_str()) {
    return raise(thread, TypeError, "The fill character must be exactly one character long");
  }
  return raise(thread, TypeError,
               "{}(): argument 2 must be a byte string of length 1, not a {!t} object of length {}",
               method, fill, text.length);
}

size_t missing_width(const Text& self, int64_t width) {
  return width > static_cast<int64_t>(self.length) ? width - self.length : 0;
}

Ref pad(Thread& thread, const Text& self, size_t before, size_t after, uint32_t fill) {
  if (before == 0 && after == 0) {
    return self.whole(thread);
  }
  StrBuilder result;
  result.append_repeated(fill, before);
  result.append(self);
  result.append_repeated(fill, after);
  return self.make(thread, result);
}

Ref justify_left(Thread& thread, Self self, int64_t width, Value fill) {
  return pad(thread, *self, 0, missing_width(*self, width),
             KR_TRY(fill_character(thread, *self, fill, "ljust")));
}

Ref justify_right(Thread& thread, Self self, int64_t width, Value fill) {
  return pad(thread, *self, missing_width(*self, width), 0,
             KR_TRY(fill_character(thread, *self, fill, "rjust")));
}

Ref center(Thread& thread, Self self, int64_t width, Value fill) {
  const size_t missing = missing_width(*self, width);
  // An odd character goes on the left only if the width is odd.
  const size_t before = missing / 2 + (missing & width & 1);
  return pad(thread, *self, before, missing - before,
             KR_TRY(fill_character(thread, *self, fill, "center")));
}

Ref fill_with_zeros(Thread& thread, Self self, int64_t width) {
  const bool has_sign = !self->empty() && ((*self)[0] == '+' || (*self)[0] == '-');
  const size_t sign_length = has_sign ? 1 : 0;
  StrBuilder result;
  result.append(self->slice(0, sign_length));
  result.append_repeated('0', missing_width(*self, width));
  result.append(self->from(sign_length));
  return self->make(thread, result);
}

Ref expand_tabs(Thread& thread, Self self, std::optional<int64_t> given_size) {
  const int64_t size = given_size.value_or(8);
  if (size != static_cast<int32_t>(size)) {
    return raise(thread, OverflowError, "Python int too large to convert to C int");
  }
  StrBuilder result;
  size_t line_start = 0;
  for (size_t i = 0; i < self->length; ++i) {
    const uint32_t character = (*self)[i];
    if (character != '\t') {
      result.append_character(character);
    } else if (size > 0) {
      result.append_repeated(' ', size - (result.length() - line_start) % size);
    }
    if (character == '\n' || character == '\r') {
      line_start = result.length();
    }
  }
  return self->make(thread, result);
}

}  // namespace

void define_edit_methods(const TypeBuilder& type) {
  const bool is_str = type.owner() == builtin<Str>();
  type.method(
      is_str ? "replace(self, old, new, /, count=-1)" : "replace(self, old, new, count=-1, /)",
      "Replace each occurrence of old, or only the first count.", named<replace_parts>);
  type.method("removeprefix(self, prefix, /)", "Drop prefix, if the text starts with it.",
              named<remove_prefix>);
  type.method("removesuffix(self, suffix, /)", "Drop suffix, if the text ends with it.",
              named<remove_suffix>);
  type.method(
      is_str ? "ljust(self, width, fillchar=' ', /)" : "ljust(self, width, fillchar=b' ', /)",
      "Pad on the right, up to width.", named<justify_left>);
  type.method(
      is_str ? "rjust(self, width, fillchar=' ', /)" : "rjust(self, width, fillchar=b' ', /)",
      "Pad on the left, up to width.", named<justify_right>);
  type.method(
      is_str ? "center(self, width, fillchar=' ', /)" : "center(self, width, fillchar=b' ', /)",
      "Pad on both sides, up to width.", named<center>);
  type.method("zfill(self, width, /)", "Pad with zeros on the left, after any sign.",
              named<fill_with_zeros>);
  type.method("expandtabs(self, /, tabsize=8)", "Replace each tab by spaces up to the next stop.",
              named<expand_tabs>);
}

}  // namespace krait
