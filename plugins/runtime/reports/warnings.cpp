// Warnings. With the library, its module `warnings` filters and shows them. Without, the default
// filters are applied here.
#include <unordered_set>

#include "reports/reports.h"
#include "reports/source_lines.h"

namespace krait {
namespace {

bool is_hidden(Value category, Value module_name) {
  const auto is_a = [&](KrBuiltinException base) {
    return is_subtype(category, builtin_exception(base));
  };
  return is_a(PendingDeprecationWarning) || is_a(ImportWarning) || is_a(ResourceWarning) ||
         (is_a(DeprecationWarning) && module_name != "__main__"_name);
}

Status show_once(Thread& thread, Value category, Value message, Value filename, int32_t line) {
  static std::unordered_set<std::string> already_shown;
  const Ref heading =
      KR_TRY(format(thread, "{}:{}: {}: {}\n", filename, line, type_name(category), message));
  std::string text = KR_TRY(lossless_text(thread, heading));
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

// Until a program imports `warnings`, the filters are the default ones. Null if it has not.
Ref find_filtering_module(Thread& thread) {
  const Ref module = find_name(runtime.modules, "warnings"_name);
  const Ref function = module ? find_attribute(thread, module, "warn_explicit"_name) : Ref();
  take_exception(thread);
  return function && !function.is_absent() ? module : Ref();
}

// A native function has no frame, so a `stacklevel` means the same to both.
Ref forward(Thread& thread, Value name, Arguments arguments) {
  const Ref module = KR_TRY(import_module(thread, "warnings"));
  return call(thread, KR_TRY(get_attribute(thread, module, name)), arguments);
}

}  // namespace

Status show_warning(Thread& thread, Value category, Value message, Value filename, int32_t line) {
  if (const Ref module = find_filtering_module(thread)) {
    KR_TRY(call_method(thread, "warn_explicit"_name,
                       {module, message, category, filename, Value::from_small_int(line)}));
    return Ok;
  }
  return show_once(thread, category, message, filename, line);
}

Status warn(Thread& thread, Value category, Value message) {
  if (const Ref module = find_filtering_module(thread)) {
    KR_TRY(call_method(thread, "warn"_name, {module, message, category}));
    return Ok;
  }
  const KrFrame* frame = thread.frame;
  if (is_hidden(category, frame != nullptr ? find_name(frame->globals, "__name__"_name) : None)) {
    return Ok;
  }
  if (frame == nullptr) {
    return show_once(thread, category, message, "<sys>"_name, 0);
  }
  const auto& code = static_cast<const Code&>(*frame->code);
  return show_once(thread, category, message, code.parts.filename,
                   span_at(code, frame->position).line);
}

// `importlib` needs these two. The module `warnings` finds no filters here, and so uses its own
// code.
KR_RUNTIME_MODULE(_warnings, module) {
  module.function("warn(*args, **kwargs)", "The same as warnings.warn.",
                  [](Thread& thread, Arguments all) { return forward(thread, "warn"_name, all); });
  module.function(
      "warn_explicit(*args, **kwargs)", "The same as warnings.warn_explicit.",
      [](Thread& thread, Arguments all) { return forward(thread, "warn_explicit"_name, all); });
}

}  // namespace krait
