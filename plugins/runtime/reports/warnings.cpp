// Warnings, and the module `_warnings`. The filters are this module's until the library's
// `warnings` has been imported; from then on they are whatever that module's attributes hold.
#include "reports/reports.h"
#include "reports/source_lines.h"
#include "threads/semaphore.h"

namespace krait {
namespace {

struct Defaults {
  Value filters;
  Value once_registry;
};

Defaults defaults;
int64_t filters_version = 0;  // a registry that was filled under another is out of date
RecursiveLock filters_lock;

struct Warning {
  Ref message;  // a str, or an instance of `category`
  Ref category;
  Ref filename;
  int64_t line = 0;
  Ref module;    // its name; null to take it from `filename`
  Ref registry;  // a dict of the warnings that the module has shown; or None
  Ref source = None;
  Ref source_line;  // null to read it from the file
};

Status make_defaults(Thread& thread) {
  if (defaults.filters) {
    return Ok;
  }
  Ref filters = KR_TRY(make_list(thread, {}));
  const auto add = [&](Value action, KrBuiltinException category, Value module) -> Status {
    const Value any_line = Value::from_small_int(0);
    return list_append(
        thread, filters,
        KR_TRY(make_tuple(thread, {action, None, builtin_exception(category), module, any_line})));
  };
  KR_TRY(add("default"_name, DeprecationWarning, "__main__"_name));
  for (const auto category :
       {DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning}) {
    KR_TRY(add("ignore"_name, category, None));
  }
  defaults.once_registry = KR_TRY(make_dict(thread)).leak();
  defaults.filters = filters.leak();
  return Ok;
}

// An attribute of `warnings`, if that has been imported.
Ref setting(Thread& thread, Value name, Value fallback) {
  const Ref module = find_name(runtime.modules, "warnings"_name);
  return module ? KR_TRY(find_attribute(thread, module, name)).or_else(fallback) : fallback;
}

// A filter's part is None, a str or a compiled pattern.
Result<bool> matches(Thread& thread, Value pattern, Value text) {
  if (pattern.is_none() || pattern.is_exact<Str>()) {
    return pattern.is_none() || KR_TRY(equals(thread, pattern, text));
  }
  return is_true(thread, KR_TRY(call_method(thread, "match"_name, {pattern, text})));
}

Ref choose_action(Thread& thread, const Warning& warning, Value text) {
  const Ref filters = KR_TRY(setting(thread, "filters"_name, defaults.filters));
  if (!filters.is_list()) {
    return raise(thread, ValueError, "_warnings.filters must be a list");
  }
  replace(defaults.filters, filters);  // they outlast the module
  for (size_t i = 0; i < list_items(filters).size(); ++i) {
    const Ref filter = list_items(filters)[i];
    if (!filter.is_tuple() || tuple_items(filter).size() != 5) {
      return raise(thread, ValueError, "_warnings.filters item {} isn't a 5-tuple", i);
    }
    const Items parts = tuple_items(filter);
    const int64_t line = KR_TRY(to_int64(thread, parts[4]));
    if ((line == 0 || line == warning.line) &&
        KR_TRY(is_subclass(thread, warning.category, parts[2])) &&
        KR_TRY(matches(thread, parts[1], text)) &&
        KR_TRY(matches(thread, parts[3], warning.module))) {
      return parts[0];
    }
  }
  return setting(thread, "defaultaction"_name, "default"_name);
}

Result<bool> was_shown(Thread& thread, Value registry, Value key) {
  if (!registry.is_dict()) {
    return raise(thread, TypeError, "'registry' must be a dict or None");
  }
  const Value version = Value::from_small_int(filters_version);
  if (find_name(registry, "version"_name) != version) {
    KR_TRY(call_method(thread, "clear"_name, {registry}));
    KR_TRY(dict_set(thread, registry, "version"_name, version));
  }
  return is_true(thread, KR_TRY(dict_get(thread, registry, key)).or_else(False));
}

// Also notes that it is being shown now.
Result<bool> is_repeat(Thread& thread, Value registry, Items key_parts) {
  if (registry.is_none()) {
    return false;
  }
  const Ref key = KR_TRY(make_tuple(thread, key_parts));
  const bool was = KR_TRY(was_shown(thread, registry, key));
  KR_TRY(dict_set(thread, registry, key, True));
  return was;
}

Status show_natively(Thread& thread, const Warning& warning, Value text) {
  const Ref name = KR_TRY(get_attribute(thread, warning.category, "__name__"_name));
  const Ref heading =
      KR_TRY(format(thread, "{}:{}: {}: {}\n", warning.filename, warning.line, name, text));
  std::string report = KR_TRY(lossless_text(thread, heading));
  const std::string source = warning.source_line
                                 ? KR_TRY(lossless_text(thread, warning.source_line))
                                 : line_of_file(thread, warning.filename, warning.line);
  if (const size_t start = source.find_first_not_of(kIndentation); start != std::string::npos) {
    report += "  " + source.substr(start) + "\n";
  }
  write_report(thread, report);
  return Ok;
}

Status show(Thread& thread, const Warning& warning, Value text) {
  const Ref function = KR_TRY(setting(thread, "_showwarnmsg"_name, Absent));
  if (function.is_absent()) {
    return show_natively(thread, warning, text);
  }
  const Ref record =
      KR_TRY(call(thread, KR_TRY(setting(thread, "WarningMessage"_name, None)),
                  {warning.message, warning.category, warning.filename,
                   Value::from_small_int(warning.line), None, None, warning.source}));
  KR_TRY(call(thread, function, {record}));
  return Ok;
}

Ref module_from_filename(Thread& thread, Value filename) {
  return filename.as<Str>().length == 0
             ? Ref("<unknown>"_name)
             : call_method(thread, "removesuffix"_name, {filename, ".py"_name});
}

Status issue(Thread& thread, Warning warning) {
  KR_TRY(make_defaults(thread));
  if (warning.module.is_none()) {
    return Ok;  // the module is being torn down
  }
  warning.module =
      warning.module ? warning.module : KR_TRY(module_from_filename(thread, warning.filename));
  Ref text = warning.message;
  if (has_type(warning.message, builtin_exception(KR_Warning))) {
    text = KR_TRY(str_of(thread, warning.message));
    warning.category = type_of(warning.message);
  } else {
    warning.message = KR_TRY(call(thread, warning.category, {text}));
  }

  const Ref key =
      KR_TRY(make_tuple(thread, {text, warning.category, Value::from_small_int(warning.line)}));
  if (!warning.registry.is_none() && KR_TRY(was_shown(thread, warning.registry, key))) {
    return Ok;
  }
  const Ref chosen = KR_TRY(choose_action(thread, warning, text));
  if (!chosen.is_str()) {
    return raise(thread, TypeError, "action must be a string, not '{!t}'", chosen);
  }
  const std::string_view action = KR_TRY(str_text(thread, chosen));
  if (action == "error") {
    raise_statement(thread, warning.message, {});
    return Error{};
  }
  if (action == "ignore" || action == "always" || action == "all") {
    return action == "ignore" ? Ok : show(thread, warning, text);
  }
  KR_TRY(is_repeat(thread, warning.registry, tuple_items(key)));
  bool is_shown = true;
  if (action == "once") {
    const Ref registry = KR_TRY(setting(thread, "onceregistry"_name, defaults.once_registry));
    is_shown = !KR_TRY(is_repeat(thread, registry, {text, warning.category}));
  } else if (action == "module") {
    is_shown =
        warning.line == 0 || !KR_TRY(is_repeat(thread, warning.registry,
                                               {text, warning.category, Value::from_small_int(0)}));
  } else if (action != "default") {
    return raise(thread, RuntimeError, "Unrecognized action ({!r}) in warnings.filters", chosen);
  }
  return is_shown ? show(thread, warning, text) : Ok;
}

// ---- Finding the line to blame ----

Value filename_of(const KrFrame& frame) {
  return static_cast<const Code&>(*frame.code).parts.filename;
}

Result<bool> is_skipped(Thread& thread, const KrFrame& frame, Value prefixes) {
  const std::string name = KR_TRY(lossless_text(thread, filename_of(frame)));
  if (name.find("importlib") != std::string::npos && name.find("_bootstrap") != std::string::npos) {
    return true;
  }
  return prefixes &&
         KR_TRY(call_method(thread, "startswith"_name, {filename_of(frame), prefixes})) == True;
}

// `importlib`'s frames do not count, unless the warning is its own.
Status issue_from_caller(Thread& thread, Warning warning, int64_t level, Value prefixes = {}) {
  const KrFrame* frame = thread.frame;
  const bool skips = frame != nullptr && level > 1 && !KR_TRY(is_skipped(thread, *frame, {}));
  while (--level > 0 && frame != nullptr) {
    do {
      frame = frame->caller;
    } while (skips && frame != nullptr && KR_TRY(is_skipped(thread, *frame, prefixes)));
  }
  const Value globals = frame != nullptr ? Value(frame->globals) : runtime.sys;
  warning.filename = frame != nullptr ? filename_of(*frame) : "<sys>"_name;
  warning.line =
      frame != nullptr ? span_at(static_cast<const Code&>(*frame->code), frame->position).line : 0;
  const Value name = find_name(globals, "__name__"_name);
  warning.module = name.is_str() || name.is_none() ? name : "<string>"_name;
  warning.registry = find_name(globals, "__warningregistry__"_name);
  if (!warning.registry) {
    warning.registry = KR_TRY(make_dict(thread));
    KR_TRY(dict_set(thread, globals, "__warningregistry__"_name, warning.registry));
  }
  return issue(thread, std::move(warning));
}

Status warn_from_python(Thread& thread, Value message, Value given, std::optional<int64_t> level,
                        Value source, Value prefixes) {
  const Value base = builtin_exception(KR_Warning);
  Value category = given.is_absent_or_none() ? builtin_exception(UserWarning) : given;
  category = has_type(message, base) ? type_of(message) : category;
  if (!category.is_type() || !is_subtype(category, base)) {
    return raise(thread, TypeError, "category must be a Warning subclass, not '{!t}'", category);
  }
  if (!prefixes.is_absent() && !prefixes.is_tuple()) {
    return raise(thread, TypeError, "warn() argument 'skip_file_prefixes' must be tuple, not {!t}",
                 prefixes);
  }
  const bool has_prefixes = !prefixes.is_absent() && !tuple_items(prefixes).empty();
  return issue_from_caller(
      thread, {.message = message, .category = category, .source = source.or_else(None)},
      has_prefixes ? std::max<int64_t>(level.value_or(1), 2) : level.value_or(1),
      has_prefixes ? prefixes : Value());
}

// A line of the module's source, which need not be a file; or Absent.
Ref line_from_loader(Thread& thread, Value globals, int64_t line) {
  if (!globals.is_dict() || !runtime.importlib) {
    return Absent;
  }
  const Ref external = KR_TRY(import_module(thread, "_frozen_importlib_external"));
  const Ref loader = KR_TRY(call_method(thread, "_bless_my_loader"_name, {external, globals}));
  const Ref reader = KR_TRY(find_attribute(thread, loader, "get_source"_name));
  const Ref name = find_name(globals, "__name__"_name);
  const Ref source = name && !reader.is_absent() ? KR_TRY(call(thread, reader, {name})) : Ref();
  if (!source.is_str()) {
    return Absent;
  }
  const Ref split = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_STR), "splitlines"_name));
  const Ref lines = KR_TRY(call(thread, split, {source}));
  const auto index = static_cast<size_t>(line) - 1;
  return index < list_items(lines).size() ? list_items(lines)[index] : Absent;
}

Status warn_explicitly(Thread& thread, Value message, Value category, Value filename, int64_t line,
                       Value module, Value registry, Value module_globals, Value source) {
  if (!filename.is_str()) {
    return raise(thread, TypeError, "warn_explicit() argument 'filename' must be str, not {!t}",
                 filename);
  }
  if (!module_globals.is_absent_or_none() && !module_globals.is_dict()) {
    return raise(thread, TypeError, "module_globals must be a dict, not '{!t}'", module_globals);
  }
  const Ref source_line = KR_TRY(line_from_loader(thread, module_globals, line));
  return issue(thread, {message, category, filename, static_cast<int32_t>(line), module.or_else({}),
                        registry.or_else(None), source.or_else(None), source_line.or_else({})});
}

Ref make_context_variable(Thread& thread) {
  KR_TRY(make_defaults(thread));
  const Ref module = KR_TRY(import_module(thread, "_contextvars"));
  return call_method(thread, "ContextVar"_name, {module, "_warnings_context"_name});
}

}  // namespace

Status show_warning(Thread& thread, Value category, Value message, Value filename, int32_t line) {
  return issue(thread, {message, category, filename, line, {}, None});
}

Status warn(Thread& thread, Value category, Value message) {
  return issue_from_caller(thread, {message, category}, 1);
}

KR_BUILTIN_MODULE(_warnings, module) {
  module.attribute("_warnings_context", make_context_variable(module.thread()));
  module.attribute("filters", defaults.filters);
  module.attribute("_onceregistry", defaults.once_registry);
  module.attribute("_defaultaction", "default"_name);
  module.function(
      "warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=())",
      "Issue a warning about the caller, or one further up.", named<warn_from_python>);
  module.function(
      "warn_explicit(message, category, filename, lineno, module=<unrepresentable>, "
      "registry=None, module_globals=None, source=None)",
      "Issue a warning about a given line.", named<warn_explicitly>);
  module.function("_filters_mutated_lock_held()", "Make every registry out of date.",
                  [] { ++filters_version; });
  module.function("_acquire_lock()", nullptr,
                  [](Thread& thread) { return filters_lock.take(thread); });
  module.function("_release_lock()", nullptr, [](Thread& thread) {
    return filters_lock.give(thread)
               ? Ok
               : raise(thread, RuntimeError, "cannot release un-acquired lock");
  });
}

}  // namespace krait
