#include "reports/reports.h"

#include <cstdio>

namespace krait {
namespace {

Status flush(Thread& thread, std::string_view name) {
  const Ref stream = KR_TRY(required_sys_attribute(thread, name));
  return Status(static_cast<bool>(call_method(thread, "flush"_name, {stream})));
}

Status write_to_stderr(Thread& thread, std::string_view text) {
  const Ref stream = KR_TRY(required_sys_attribute(thread, "stderr"));
  if (stream.is_none()) {
    return Ok;
  }
  Ref str = decode_bytes(thread, text, "utf-8", "surrogatepass");
  if (catch_exception(thread, UnicodeDecodeError)) {
    str = decode_bytes(thread, text, "utf-8", "replace");
  }
  KR_TRY(call_method(thread, "write"_name, {stream, KR_TRY(Value(str))}));
  (void)flush(thread, "stderr");
  return Ok;
}

}  // namespace

void write_report(Thread& thread, std::string_view text) {
  (void)flush(thread, "stdout");
  take_exception(thread);
  if (!write_to_stderr(thread, text).ok()) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
  take_exception(thread);
}

std::string text_or(Thread& thread, Value value, std::string_view fallback) {
  const Ref str = value ? str_of(thread, value) : Ref();
  Result<std::string> text = str ? lossless_text(thread, str) : Error{};
  take_exception(thread);
  return text.ok() ? text.value() : std::string(fallback);
}

void report_failure_of(Thread& thread, const char* pattern, Value subject) {
  Ref exception = take_exception(thread);
  const Ref context = format(thread, pattern, subject);
  restore_exception(thread, std::move(exception));
  report_unraisable(thread, context ? Value(context) : None);
}

}  // namespace krait
