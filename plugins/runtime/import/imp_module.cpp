// The module `_imp`: what `importlib` asks of the runtime.
#include "import/boot_modules.h"
#include "import/import.h"
#include "threads/semaphore.h"

namespace krait {
namespace {

// A module's name. Unlike most text, it may hold lone surrogates, as a file's name does.
struct ModuleName : std::string {};

}  // namespace

template <>
struct Converter<ModuleName> : PassByValue<ModuleName> {
  static Status load(Thread& thread, Value value, ModuleName& out, Parameter parameter) {
    if (!value.is_str()) {
      return parameter.reject(thread, "str", value);
    }
    out.assign(KR_TRY(lossless_text(thread, value)));
    return Ok;
  }
};

namespace {

RecursiveLock import_lock;
bool hides_boot_modules = false;

// `importlib` itself cannot be loaded any other way.
const BootModule* find_visible(std::string_view name) {
  return hides_boot_modules && !name.starts_with("_frozen_") ? nullptr : find_boot_module(name);
}

Status release_lock(Thread& thread) {
  return import_lock.give(thread) ? Ok : raise(thread, RuntimeError, "not holding the import lock");
}

Ref create_builtin(Thread& thread, Value spec) {
  const Ref name = KR_TRY(get_attribute(thread, spec, "name"_name));
  if (!name.is_str()) {
    return raise(thread, TypeError, "name must be string, not {!t}", name);
  }
  return KR_TRY(load_native_module(thread, KR_TRY(lossless_text(thread, name)))).or_else(None);
}

Ref spec_text(Thread& thread, Value spec, Value attribute) {
  Ref text = KR_TRY(get_attribute(thread, spec, attribute));
  if (!text.is_str()) {
    return raise(thread, TypeError, "module {} must be a string", attribute);
  }
  const bool has_zero = KR_TRY(contains(thread, text, KR_TRY(str_from_character(thread, 0))));
  return has_zero ? raise(thread, ValueError, "embedded null character") : text;
}

Ref create_dynamic(Thread& thread, Value spec) {
  const Ref name = KR_TRY(spec_text(thread, spec, "name"_name));
  const Ref path = KR_TRY(spec_text(thread, spec, "origin"_name));
  KR_TRY(audit(thread, {"import"_name, name, path, None, None, None}));
  if (const std::string text = KR_TRY(lossless_text(thread, name));
      is_substitute(text) && is_native_module(text)) {
    return load_native_module(thread, text);
  }
  Ref module = KR_TRY(create_extension(thread, spec, name, path));
  return module.is_absent() ? load_native_file(thread, name, path) : std::move(module);
}

Result<int64_t> exec_dynamic(Thread& thread, Value module) {
  KR_TRY(execute_extension(thread, module));
  return 0;
}

Ref extension_suffixes(Thread& thread) {
  return make_list(thread, {KR_TRY(make_str(thread, kPluginSuffix)),
                            ".cpython-314-x86_64-linux-gnu.so"_name, ".abi3.so"_name, ".so"_name});
}

const BootModule* require_boot_module(Thread& thread, std::string_view name) {
  const BootModule* module = find_boot_module(name);
  if (module == nullptr) {
    raise(thread, ImportError, "No such frozen object named '{}'", name);
  }
  return module;
}

Ref find_frozen(Thread& thread, ModuleName name, Value /*withdata*/) {
  const BootModule* module = find_visible(name);
  return module == nullptr ? Ref(None)
                           : make_tuple(thread, {None, Value::from_bool(module->is_package),
                                                 KR_TRY(make_str(thread, module->source_name))});
}

Ref frozen_code(Thread& thread, ModuleName name, Value data) {
  if (data.is_absent_or_none()) {
    return code_of(thread, *KR_TRY(require_boot_module(thread, name)));
  }
  Ref code = unmarshal(thread, KR_TRY(Buffer::of(thread, data)).bytes(), /*is_trusted=*/false);
  if (code.is<Code>()) {
    return code;
  }
  take_exception(thread);
  return raise(thread, ImportError, "Frozen object named '{}' is invalid", name);
}

Ref frozen_names(Thread& thread) {
  Ref names = KR_TRY(make_list(thread, {}));
  for (const BootModule& module : boot_modules()) {
    KR_TRY(list_append(thread, names, KR_TRY(make_str(thread, module.name))));
  }
  return names;
}

// A `.pyc` that has moved with its source still names the old place.
Status rename_file(Thread& thread, Code& code, Value path) {
  if (!path.is_str()) {
    return raise(thread, TypeError, "_fix_co_filename() argument 2 must be str, not {!t}", path);
  }
  if (code.parts.filename.as<Str>().has_same_text(path.as<Str>())) {
    return Ok;
  }
  KR_TRY(check_stack(thread));
  code.parts.filename = path;
  for (const Value constant : tuple_items(code.parts.constants)) {
    KR_TRY(constant.is<Code>() ? rename_file(thread, constant.as<Code>(), path) : Ok);
  }
  return Ok;
}

Ref hash_source(Thread& thread, int64_t key, Buffer source) {
  const uint64_t hash = std::hash<std::string_view>()(source.bytes()) ^ key;
  return make_bytes(thread, {reinterpret_cast<const char*>(&hash), sizeof hash});
}

}  // namespace

KR_BUILTIN_MODULE(_imp, module) {
  module.attribute("pyc_magic_number_token", compiler_token());
  module.attribute("check_hash_based_pycs", "default");
  module.function("acquire_lock()", "Take the lock that guards the finders.",
                  [](Thread& thread) { return import_lock.take(thread); });
  module.function("release_lock()", "Give that lock up.", named<release_lock>);
  module.function("lock_held()", "Return whether any thread has that lock.",
                  [] { return import_lock.is_held(); });

  module.function(
      "is_builtin(name, /)", "Return 1 for a native module, and else 0.",
      [](ModuleName name) { return is_native_module(name) && !is_substitute(name) ? 1 : 0; });
  module.function("create_builtin(spec, /)", "Return a native module, complete.",
                  named<create_builtin>);
  module.function("exec_builtin(mod, /)", "Return 0: create_builtin has left nothing to do.",
                  [](Value /*module*/) { return 0; });
  module.function("extension_suffixes()", "Return how native modules on sys.path are named.",
                  named<extension_suffixes>);
  module.function("create_dynamic(spec, file=None, /)", "Return the native module in a file.",
                  named<create_dynamic>);
  module.function("exec_dynamic(mod, /)", "Finish what create_dynamic has begun, and return 0.",
                  named<exec_dynamic>);

  module.function("is_frozen(name, /)", "Return whether this is a boot module.",
                  [](ModuleName name) { return find_visible(name) != nullptr; });
  module.function("is_frozen_package(name, /)", "Return whether a boot module is a package.",
                  [](Thread& thread, ModuleName name) -> Result<bool> {
                    return KR_TRY(require_boot_module(thread, name))->is_package;
                  });
  module.function("find_frozen(name, /, *, withdata=False)",
                  "Return (None, is_package, name in the library) for a boot module, or None.",
                  named<find_frozen>);
  module.function("get_frozen_object(name, data=None, /)", "Return a boot module's code.",
                  named<frozen_code>);
  module.function("_override_frozen_modules_for_tests(override, /)",
                  "With a negative number, have boot modules imported from their source.",
                  [](int64_t choice) { hides_boot_modules = choice < 0; });
  module.function("_frozen_module_names()", "Return the names of the boot modules.",
                  named<frozen_names>);

  module.function("_fix_co_filename(code, path, /)", "Change the file that code says it is from.",
                  named<rename_file>);
  module.function("source_hash(key, source)", "Return eight bytes that stand for the source.",
                  named<hash_source>);
}

}  // namespace krait
