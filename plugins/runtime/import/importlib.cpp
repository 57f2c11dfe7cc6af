// With the library, `importlib` finds and loads modules, and the native importer only asks it.
#include "import/boot_modules.h"
#include "import/import.h"

namespace krait {
namespace {

const Str& file_of(const Traceback& entry) {
  return entry.frame.as<FrameObject>().code.as<Code>().parts.filename.as<Str>();
}

bool is_in_importlib(const Traceback& entry) {
  return file_of(entry).has_same_text("<frozen importlib._bootstrap>"_name.as<Str>()) ||
         file_of(entry).has_same_text("<frozen importlib._bootstrap_external>"_name.as<Str>());
}

// Drops each run of importlib's frames that only leads on to a module's code. From an ImportError,
// which importlib raises on purpose, it drops them all.
void hide_importlib_frames(Thread& thread) {
  const bool drops_all = is_raising(thread, ImportError);
  Ref* link = &Value(thread.exception).as<ExceptionObject>().traceback;
  Ref* start_of_run = nullptr;
  while (link->is<Traceback>()) {
    Traceback& entry = link->as<Traceback>();
    start_of_run = !is_in_importlib(entry)   ? nullptr
                   : start_of_run != nullptr ? start_of_run
                                             : link;
    const Value name = entry.frame.as<FrameObject>().code.as<Code>().parts.name;
    if (start_of_run != nullptr && (drops_all || name == "_call_with_frames_removed"_name)) {
      link = start_of_run;
      *link = entry.next;
    } else {
      link = &entry.next;
    }
  }
}

}  // namespace

Ref ask_importlib(Thread& thread, Value function, Items arguments) {
  Ref result = call(thread, KR_TRY(get_attribute(thread, runtime.importlib, function)), arguments);
  if (!result && runtime.options.verbose == 0) {
    hide_importlib_frames(thread);
  }
  return result;
}

Ref load_while_booting(Thread& thread, Value name) {
  const std::string_view text = KR_TRY(str_text(thread, name));
  if (!parent_of(text).empty()) {
    return Absent;
  }
  const Value kind =
      find_boot_module(text) != nullptr ? "FrozenImporter"_name : "BuiltinImporter"_name;
  const Ref finder = KR_TRY(get_attribute(thread, runtime.importlib, kind));
  const Ref spec = KR_TRY(call_method(thread, "find_spec"_name, {finder, name}));
  return spec.is_none() ? Ref(Absent) : ask_importlib(thread, "_load_unlocked"_name, {spec});
}

Status start_importlib(Thread& thread) {
  const Value name = "_frozen_importlib"_name;
  const Ref imp = KR_TRY(import_module(thread, "_imp"));
  const Ref module = KR_TRY(make_module(thread, name));
  const Value globals = globals_of(module);
  KR_TRY(dict_set(thread, runtime.modules, name, module));
  KR_TRY(dict_set(thread, globals, "__origname__"_name, "importlib._bootstrap"_name));
  const Ref code = KR_TRY(code_of(thread, *find_boot_module("_frozen_importlib")));
  KR_TRY(evaluate(thread, code, globals, globals, {}));
  KR_TRY(call_method(thread, "_install"_name, {module, runtime.sys_module, imp}));
  KR_TRY(watch_imports(thread, module));
  runtime.importlib = Ref(module).leak();
  KR_TRY(ask_importlib(thread, "_install_external_importers"_name, {}));
  return Ok;
}

}  // namespace krait
