// What the runtime tells the user on `sys.stderr`.
#pragma once

#include "runtime.h"

namespace krait {

// Writes UTF-8, after what `sys.stdout` has buffered. It never fails: if `sys.stderr` is broken,
// the text goes to the process's own.
void write_report(Thread& thread, std::string_view text);

// The traceback and the message, after those of the exceptions that led to this one.
std::string describe_exception(Thread& thread, Value exception);

// `report_unraisable`, with a context whose `pattern` takes `subject`.
void report_failure_of(Thread& thread, const char* pattern, Value subject);

// Issues a warning about a line that is not running.
Status show_warning(Thread& thread, Value category, Value message, Value filename, int32_t line);

// `str(value)`, or `fallback` if that fails.
std::string text_or(Thread& thread, Value value, std::string_view fallback);

// Part of `faulthandler`.
void define_crashes(const Builder& module);

}  // namespace krait
