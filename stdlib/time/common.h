// What the parts of `time` share.
#pragma once

#include <krait/module.h>

#include <cerrno>
#include <cmath>

namespace krait::time {

inline Error raise_os_error(Thread& thread, int number = errno) {
  raise_from_errno(thread, number, Value());
  return {};
}

// `seconds`, an int or a float, in units of which a second has `scale`. `round` makes a float
// whole, and `target` names the C type in the OverflowError.
Result<int64_t> to_ticks(Thread& thread, Value seconds, int64_t scale, double (*round)(double),
                         const char* target);

void define_calendar(const ModuleBuilder& module);

}  // namespace krait::time
