// Numbers in the format-spec mini-language.
#pragma once

#include "text/format_spec.h"

namespace krait {

Status write_formatted_int(Thread& thread, StrBuilder& out, Value integer, TextView specification);
Status write_formatted_float(Thread& thread, StrBuilder& out, Value number, TextView specification);
Status write_formatted_complex(Thread& thread, StrBuilder& out, Value number,
                               TextView specification);

// These two serve `%` as well. The type must suit the number. An int's precision is its least
// number of digits.
Status write_int(Thread& thread, StrBuilder& out, Value integer, const FormatSpec& spec);
void write_double(StrBuilder& out, double number, const FormatSpec& spec);

}  // namespace krait
