// The format-spec mini-language:
//
//   [[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]
#pragma once

#include "text/str.h"

namespace krait {

struct FormatSpec {
  uint32_t fill = ' ';
  char align = '>';
  char sign = 0;  // zero, here and below, if none was given
  bool drops_negative_zero = false;
  bool alternate = false;
  char grouping = 0;
  char fraction_grouping = 0;
  uint32_t type = 0;
  int64_t width = 0;
  int64_t precision = -1;
};

// `subject` is named in errors.
Result<FormatSpec> parse_format_spec(Thread& thread, TextView text, Value subject,
                                     uint32_t default_type, char default_align);
Error raise_unknown_format_code(Thread& thread, uint32_t type, Value subject);
// A character as an error message shows it.
Ref show_format_code(Thread& thread, uint32_t code);
// Takes decimal digits off the front of `text`. It gives -1 if there are none.
Result<int64_t> take_decimal(Thread& thread, TextView& text);

struct Padding {
  size_t before;
  size_t after;
};

Padding padding_for(const FormatSpec& spec, int64_t length);
void write_padded(StrBuilder& out, TextView text, const FormatSpec& spec);
Status write_formatted_str(Thread& thread, StrBuilder& out, Value str, TextView specification);

// The `__format__` of a built-in type.
template <Status (*kWrite)(Thread&, StrBuilder&, Value, TextView)>
Ref format_with(Thread& thread, Value self, const Str& specification) {
  if (specification.length == 0) {
    return str_of(thread, self);
  }
  StrBuilder out;
  KR_TRY(kWrite(thread, out, self, specification));
  return out.finish(thread);
}

}  // namespace krait
