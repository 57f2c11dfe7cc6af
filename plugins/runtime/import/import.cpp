// What the `import` statement means: dotted and relative names, `sys.modules` and from-lists.
#include "import/import.h"

#include "files.h"

namespace krait {
namespace {

Value import_function;
Value plain_find_and_load;  // importlib's

Ref find_loaded(Thread& thread, Value name) {
  return dict_get(thread, runtime.modules, name);
}

Error raise_not_found(Thread& thread, Value name, Ref message) {
  const Ref error =
      KR_TRY(call(thread, builtin_exception(ModuleNotFoundError), {KR_TRY(Value(message))}));
  KR_TRY(set_attribute(thread, error, "name"_name, name));
  raise_exception(thread, error);
  return {};
}

// The module is in `sys.modules` while it runs, so that a circular import finds it.
Ref load_source(Thread& thread, Value name, std::string_view text, const Location& location) {
  const Ref module = KR_TRY(make_module(thread, name));
  KR_TRY(dict_set(thread, runtime.modules, name, module));
  if (!run_source_module(thread, module, text, location).ok()) {
    Ref exception = take_exception(thread);
    KR_TRY(dict_pop(thread, runtime.modules, name));
    return restore_exception(thread, std::move(exception));
  }
  return KR_TRY(find_loaded(thread, name)).or_else(module);
}

// Absent if this very module does not exist. A missing parent is an error.
Ref find_and_load(Thread& thread, Value name, std::string_view text) {
  KR_TRY(check_stack(thread));
  const bool has_parent = !parent_of(text).empty();
  if (Ref native = has_parent ? Ref(Absent) : KR_TRY(load_native_module(thread, text));
      !native.is_absent()) {
    KR_TRY(dict_set(thread, runtime.modules, name, native));
    return native;
  }
  const Ref search_path = KR_TRY(search_path_for(thread, text));
  if (Ref by_parent = KR_TRY(find_loaded(thread, name)); !by_parent.is_absent()) {
    return by_parent;
  }
  const Location location = KR_TRY(locate_source(thread, text, search_path));
  if (!location.is_found()) {
    return Absent;
  }
  Ref module = KR_TRY(load_source(thread, name, text, location));
  if (has_parent) {
    const Ref parent = KR_TRY(import_module(thread, parent_of(text)));
    KR_TRY(set_attribute(thread, parent, KR_TRY(intern(thread, last_part_of(text))), module));
  }
  return module;
}

// None if no more is known. The build leaves a note for each module whose library it did not find.
Ref reason_for_absence(Thread& thread, Value name) {
  const std::optional<std::string> note =
      read_file(std::string(runtime.launch->prefix) + "/lib/krait/modules/" +
                KR_TRY(lossless_text(thread, name)) + ".missing");
  return note ? make_str(thread, *note) : foreign_module_hint(thread, name);
}

Error explain_if_not_found(Thread& thread, Value name) {
  if (!is_raising(thread, ModuleNotFoundError)) {
    return {};
  }
  Ref exception = take_exception(thread);
  const Ref missing = KR_TRY(get_attribute(thread, exception, "name"_name));
  const bool is_this_module = missing.is_str() && missing.as<Str>().has_same_text(name.as<Str>());
  const Ref reason = is_this_module ? KR_TRY(reason_for_absence(thread, name)) : Ref(None);
  if (reason.is_none()) {
    return restore_exception(thread, std::move(exception));
  }
  return raise_not_found(thread, name, format(thread, "No module named {!r}: {}", name, reason));
}

// pip, setuptools and others each have a copy of this module, under a name of their own.
Status widen_wheel_tags(Thread& thread, Value name, Value module) {
  const Str& str = name.as<Str>();
  const std::string_view text(static_cast<const char*>(str.data()),
                              str.width == 1 ? str.length : 0);
  if (text == "packaging.tags" || text.ends_with(".packaging.tags")) {
    KR_TRY(
        call_method(thread, "widen"_name, {KR_TRY(import_module(thread, "_krait_tags")), module}));
  }
  return Ok;
}

// Native, so that it adds no frame to a traceback or to a warning's count of levels.
Ref watched_find_and_load(Thread& thread, Value name, Value importer) {
  Ref module = call(thread, plain_find_and_load, {name, importer});
  if (!name.is_str()) {
    return module;
  }
  if (!module) {
    return explain_if_not_found(thread, name);
  }
  KR_TRY(widen_wheel_tags(thread, name, module));
  return module;
}

Ref load_through_library(Thread& thread, Value name) {
  const auto state = [](Value key) {
    return Ref(find_name(runtime.sys, key) ? find_name(runtime.sys, key) : None);
  };
  KR_TRY(raise_audit_event(
      thread, "import"_name,
      {name, None, state("path"_name), state("meta_path"_name), state("path_hooks"_name)}));
  std::optional<ImportTimer> timer;
  if (runtime.options.import_timing != 0) {
    timer.emplace(name);
  }
  Ref module = is_booting ? load_while_booting(thread, name) : Ref(Absent);
  if (module.is_absent()) {
    module = ask_importlib(thread, "_find_and_load"_name, {name, import_function});
  }
  KR_TRY(Value(module));
  return module;
}

// Another thread may still be running the module's code.
Ref import_through_library(Thread& thread, Value name) {
  Ref module = KR_TRY(find_loaded(thread, name));
  if (module.is_absent_or_none()) {
    return load_through_library(thread, name);
  }
  if (runtime.options.import_timing == 2) {
    ImportTimer timer(name);
    timer.was_cached = true;
  }
  const Ref spec = KR_TRY(find_attribute(thread, module, "__spec__"_name));
  const Ref is_running =
      spec.is_absent_or_none() ? spec : KR_TRY(find_attribute(thread, spec, "_initializing"_name));
  if (is_running == True && !is_booting) {
    KR_TRY(ask_importlib(thread, "_lock_unlock_module"_name, {name}));
    // If that thread failed, this one tries afresh.
    if (KR_TRY(find_loaded(thread, name)) != module) {
      return ask_importlib(thread, "_find_and_load"_name, {name, import_function});
    }
  }
  return module;
}

Ref try_import(Thread& thread, Value name) {
  Ref module = KR_TRY(find_loaded(thread, name));
  if (module.is_none()) {
    return raise_not_found(thread, name,
                           format(thread, "import of {} halted; None in sys.modules", name));
  }
  return module.is_absent() ? find_and_load(thread, name, KR_TRY(str_text(thread, name))) : module;
}

// The package that the module with these globals belongs to.
Ref package_of(Thread& thread, Value globals) {
  if (globals.is_absent()) {
    return raise(thread, KeyError, "'__name__' not in globals");
  }
  if (!globals.is_dict()) {
    return raise(thread, TypeError, "globals must be a dict");
  }
  if (runtime.importlib) {
    Ref package = KR_TRY(ask_importlib(thread, "_calc___package__"_name, {globals}));
    return package.is_str() ? package : raise(thread, TypeError, "package must be a string");
  }
  if (const Value package = find_name(globals, "__package__"_name); package && !package.is_none()) {
    return package.is_str() ? Ref(package) : raise(thread, TypeError, "package must be a string");
  }
  const Ref name = find_name(globals, "__name__"_name);
  if (!name) {
    return raise(thread, KeyError, "'__name__' not in globals");
  }
  if (!name.is_str()) {
    return raise(thread, TypeError, "__name__ must be a string");
  }
  return find_name(globals, "__path__"_name)
             ? name
             : make_str(thread, parent_of(KR_TRY(str_text(thread, name))));
}

Result<std::string> resolve(Thread& thread, std::string_view name, Value globals, int64_t level) {
  if (level < 0) {
    return raise(thread, ValueError, "level must be >= 0");
  }
  if (level == 0) {
    return name.empty() ? Result<std::string>(raise(thread, ValueError, "Empty module name"))
                        : std::string(name);
  }
  const Ref package = KR_TRY(package_of(thread, globals));
  const std::string text = KR_TRY(lossless_text(thread, package));
  std::string_view base = text;
  if (base.empty()) {
    return raise(thread, ImportError, "attempted relative import with no known parent package");
  }
  while (--level > 0) {
    base = parent_of(base);
    if (base.empty()) {
      return raise(thread, ImportError, "attempted relative import beyond top-level package");
    }
  }
  return std::string(base) + (name.empty() ? "" : ".") + std::string(name);
}

// `from package import a, b` also imports those that are submodules.
Status import_submodules(Thread& thread, Value package, Value names, bool is_from_all) {
  return for_each(thread, names, [&](Value item) -> Status {
    const Ref own_name = KR_TRY(get_attribute(thread, package, "__name__"_name));
    if (!item.is_str()) {
      return is_from_all
                 ? raise(thread, TypeError, "Item in {}.__all__ must be str, not {!t}", own_name,
                         item)
                 : raise(thread, TypeError, "Item in ``from list'' must be str, not {!t}", item);
    }
    const Ref name = KR_TRY(intern_str(thread, item));
    if (name == "*"_name) {
      const Ref all = KR_TRY(find_attribute(thread, package, "__all__"_name));
      return is_from_all || all.is_absent() ? Ok : import_submodules(thread, package, all, true);
    }
    if (KR_TRY(find_attribute(thread, package, name)).is_absent()) {
      KR_TRY(try_import(thread, KR_TRY(format(thread, "{}.{}", own_name, name))));
    }
    return Ok;
  });
}

Ref import_statement(Thread& thread, Value given, Value globals, Value /*locals*/, Value from_list,
                     std::optional<int64_t> level) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "module name must be a string");
  }
  const std::string name = KR_TRY(lossless_text(thread, given));
  const std::string absolute = KR_TRY(resolve(thread, name, globals, level.value_or(0)));
  Ref module = KR_TRY(import_module(thread, absolute));
  if (!from_list.is_absent() && KR_TRY(is_true(thread, from_list))) {
    if (!KR_TRY(find_attribute(thread, module, "__path__"_name)).is_absent()) {
      if (runtime.importlib) {
        return ask_importlib(thread, "_handle_fromlist"_name, {module, from_list, import_function});
      }
      KR_TRY(import_submodules(thread, module, from_list, false));
    }
    return module;
  }
  // `import a.b.c` binds `a`.
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos) {
    return module;
  }
  const std::string first = absolute.substr(0, absolute.size() - name.size() + dot);
  if (level.value_or(0) == 0) {
    return import_module(thread, first);
  }
  const Ref key = KR_TRY(make_str(thread, first));
  module = KR_TRY(find_loaded(thread, key));
  return module.is_absent() ? raise(thread, KeyError, "{!r} not in sys.modules as expected", key)
                            : module;
}

}  // namespace

Ref search_path_for(Thread& thread, std::string_view name) {
  if (parent_of(name).empty()) {
    return required_sys_attribute(thread, "path");
  }
  const Ref parent = KR_TRY(import_module(thread, parent_of(name)));
  Ref path = KR_TRY(find_attribute(thread, parent, "__path__"_name));
  if (path.is_absent()) {
    const Ref full_name = KR_TRY(make_str(thread, name));
    return raise_not_found(
        thread, full_name,
        format(thread, "No module named {!r}; '{}' is not a package", full_name, parent_of(name)));
  }
  return path;
}

Ref import_module(Thread& thread, std::string_view name) {
  const Ref key = KR_TRY(intern(thread, name));
  if (runtime.importlib) {
    return import_through_library(thread, key);
  }
  Ref module = KR_TRY(try_import(thread, key));
  if (!module.is_absent()) {
    return module;
  }
  const char* hint = is_library_module(name)
                         ? " (Python's library is not installed: build Krait again with an empty "
                           "KRAIT_PYTHON_LIB, or one that names a copy)"
                         : "";
  return raise_not_found(thread, key, format(thread, "No module named {!r}{}", key, hint));
}

Status watch_imports(Thread& thread, Value importlib) {
  plain_find_and_load = KR_TRY(get_attribute(thread, importlib, "_find_and_load"_name)).leak();
  Builder(thread, importlib)
      .function("_find_and_load(name, import_)", "Find and load the module.",
                named<watched_find_and_load>);
  return Status(!is_raising(thread));
}

void define_import(const Builder& builtins) {
  builtins.function("__import__(name, globals=None, locals=None, fromlist=(), level=0)",
                    "Import a module, as the import statement does.", named<import_statement>);
  import_function = Ref(find_name(globals_of(builtins.owner()), "__import__"_name)).leak();
}

}  // namespace krait
