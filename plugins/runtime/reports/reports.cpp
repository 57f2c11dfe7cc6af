// Warnings, and exceptions that nobody can catch.
#include "reports/reports.h"

#include <cstdio>
#include <unordered_set>

#include "reports/source_lines.h"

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

bool is_hidden(Value category, Value module_name) {
  const auto is_a = [&](KrBuiltinException base) {
    return is_subtype(category, builtin_exception(base));
  };
  return is_a(PendingDeprecationWarning) || is_a(ImportWarning) || is_a(ResourceWarning) ||
         (is_a(DeprecationWarning) && module_name != "__main__"_name);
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
  Result<std::string_view> text = str ? str_text(thread, str) : Error{};
  take_exception(thread);
  return std::string(text.ok() ? text.value() : fallback);
}

Status show_warning(Thread& thread, Value category, Value message, Value filename, int32_t line) {
  static std::unordered_set<std::string> already_shown;
  const Ref heading =
      KR_TRY(format(thread, "{}:{}: {}: {}\n", filename, line, type_name(category), message));
  std::string text(KR_TRY(str_text(thread, heading)));
  if (!already_shown.insert(text).second) {
    return Ok;
  }
  const std::string source = line_of_file(thread, filename, line);
  if (const size_t start = source.find_first_not_of(kIndentation); start != std::string::npos) {
    text += "  " + source.substr(start) + "\n";
  }
  write_report(thread, text);
  return Ok;
}

Status warn(Thread& thread, Value category, Value message) {
  const KrFrame* frame = thread.frame;
  if (is_hidden(category, frame != nullptr ? find_name(frame->globals, "__name__"_name) : None)) {
    return Ok;
  }
  if (frame == nullptr) {
    return show_warning(thread, category, message, "<sys>"_name, 0);
  }
  const auto& code = static_cast<const Code&>(*frame->code);
  return show_warning(thread, category, message, code.parts.filename,
                      span_at(code, frame->position).line);
}

void report_unraisable(Thread& thread, Value context) {
  const Ref exception = take_exception(thread);
  write_report(thread, text_or(thread, context, "Exception ignored") + ":\n" +
                           describe_exception(thread, exception));
}

}  // namespace krait
