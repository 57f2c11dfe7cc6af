// Importing modules, and `sys.modules`.
#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

_inittab no_builtin_modules[1];

// It is kept, since C borrows it.
Value module_table(Thread& thread) {
  static Value table;
  if (!table) {
    const Value found = find_name(sys_dict, "modules"_name);
    if (!found.is_dict()) {
      raise(thread, RuntimeError, "unable to get sys.modules");
      return {};
    }
    table = Ref(found).leak();
  }
  return table;
}

// Absent if there is none. It waits while another thread is running the module's code.
Ref find_module(Thread& thread, Value name) {
  Ref module = KR_TRY(dict_get(thread, KR_TRY(module_table(thread)), name));
  if (module.is_absent_or_none()) {
    return module;
  }
  const Ref spec = KR_TRY(find_attribute(thread, module, "__spec__"_name)).or_else(None);
  if (KR_TRY(find_attribute(thread, spec, "_initializing"_name)) == True) {
    KR_TRY(call_in_module(thread, "_frozen_importlib", "_lock_unlock_module"_name, {name}));
  }
  return module;
}

Ref add_module(Thread& thread, Value name) {
  const Value table = KR_TRY(module_table(thread));
  Ref module = KR_TRY(dict_get(thread, table, name));
  if (!module.is<Module>()) {
    module = KR_TRY(make_module(thread, name));
    KR_TRY(dict_set(thread, table, name, module));
  }
  return module;
}

// Through whatever `__import__` the calling code would use.
Ref import_by_hook(Thread& thread, Value name) {
  const KrFrame* const frame = thread.frame;
  const Value builtins =
      frame != nullptr ? frame_builtins(frame) : Value(world().builtins.as<Module>().attributes);
  const Value globals = frame != nullptr ? Value(frame->globals) : None;
  const Ref hook = KR_TRY(get_item(thread, builtins, "__import__"_name));
  const Ref no_names = KR_TRY(make_list(thread, {}));
  KR_TRY(call(thread, hook, {name, globals, globals, no_names, Value::from_small_int(0)}));
  return get_item(thread, KR_TRY(module_table(thread)), name);
}

Ref execute_as_module(Thread& thread, Value name, Value code, Value path, Value cached_path) {
  if (!code.is<Code>()) {
    return raise(thread, TypeError, "expected a code object, not {!t}", code);
  }
  const Value table = KR_TRY(module_table(thread));
  const Ref globals = KR_TRY(add_module(thread, name)).as<Module>().attributes;
  KR_TRY(call_in_module(
      thread, "_frozen_importlib_external", "_fix_up_module"_name,
      {globals, name, path.or_else(code.as<Code>().parts.filename), cached_path.or_else(None)}));
  if (!call(thread, KR_TRY(builtin_function(thread, "exec"_name)), {code, globals})) {
    Ref error = take_exception(thread);
    KR_TRY(dict_pop(thread, table, name));
    return restore_exception(thread, std::move(error));
  }
  Ref module = KR_TRY(dict_get(thread, table, name));
  if (module.is_absent()) {
    return raise(thread, ImportError, "Loaded module {!r} not found in sys.modules", name);
  }
  return module;
}

Result<bool> import_frozen(Thread& thread, Value name) {
  if (!name.is_str() || KR_TRY(call_in_module(thread, "_imp", "is_frozen"_name, {name})) != True) {
    return false;
  }
  const Ref code = KR_TRY(call_in_module(thread, "_imp", "get_frozen_object"_name, {name}));
  const Ref globals = KR_TRY(add_module(thread, name)).as<Module>().attributes;
  KR_TRY(call(thread, KR_TRY(builtin_function(thread, "exec"_name)), {code, globals}));
  return true;
}

// Calls `body(thread, name)` through `api`, with a str of the text.
template <class Body>
auto with_name(Body body, const char* text) {
  return api([&](Thread& thread) -> decltype(body(thread, None)) {
    return body(thread, KR_TRY(intern_text(thread, text)));
  });
}

// `sys.modules` holds the module.
PyObject* borrowed(PyObject* module) {
  Py_XDECREF(module);
  return module;
}

}  // namespace

// These are for a program that embeds Python to set before the start, which is over by now.
_inittab* PyImport_Inittab = no_builtin_modules;
const _frozen* PyImport_FrozenModules = nullptr;

PyObject* PyImport_GetModuleDict() {
  return borrowed(api(module_table));
}

PyObject* PyImport_GetModule(PyObject* name) {
  return api(
      [](Thread& thread, Value key) -> Result<PyObject*> {
        const Ref module = KR_TRY(find_module(thread, key));
        return module.is_absent() ? nullptr : KR_TRY(to_c(thread, module));
      },
      name);
}

PyObject* PyImport_AddModuleRef(const char* name) {
  return with_name(add_module, name);
}

PyObject* PyImport_AddModule(const char* name) {
  return borrowed(PyImport_AddModuleRef(name));
}

PyObject* PyImport_AddModuleObject(PyObject* name) {
  return borrowed(api(add_module, name));
}

PyObject* PyImport_Import(PyObject* name) {
  return api(import_by_hook, name);
}

PyObject* PyImport_ImportModule(const char* name) {
  return with_name(import_by_hook, name);
}

PyObject* PyImport_ImportModuleNoBlock(const char* name) {
  const char* const message =
      "PyImport_ImportModuleNoBlock() is deprecated and scheduled for removal in Python 3.15. Use "
      "PyImport_ImportModule() instead.";
  return PyErr_WarnEx(PyExc_DeprecationWarning, message, 1) == 0 ? PyImport_ImportModule(name)
                                                                 : nullptr;
}

PyObject* PyImport_ImportModuleLevelObject(PyObject* name, PyObject* globals, PyObject* /*locals*/,
                                           PyObject* names, int level) {
  if (name == nullptr) {
    return fail(ValueError, "Empty module name");
  }
  return api(
      [&](Thread& thread, Value module, Value scope, Value wanted) -> Ref {
        return call(thread, KR_TRY(builtin_function(thread, "__import__"_name)),
                    {module, scope.or_else(None), None, wanted.or_else(None),
                     Value::from_small_int(level)});
      },
      name, Optional{globals}, Optional{names});
}

PyObject* PyImport_ImportModuleLevel(const char* name, PyObject* globals, PyObject* locals,
                                     PyObject* names, int level) {
  const Owned text(PyUnicode_FromString(name));
  return text != nullptr ? PyImport_ImportModuleLevelObject(text, globals, locals, names, level)
                         : nullptr;
}

PyObject* PyImport_ImportModuleAttr(PyObject* module_name, PyObject* name) {
  const Owned module(PyImport_Import(module_name));
  return module != nullptr ? PyObject_GetAttr(module, name) : nullptr;
}

PyObject* PyImport_ImportModuleAttrString(const char* module_name, const char* name) {
  const Owned module(PyImport_ImportModule(module_name));
  return module != nullptr ? PyObject_GetAttrString(module, name) : nullptr;
}

int PyImport_ImportFrozenModuleObject(PyObject* name) {
  return name != nullptr ? api(import_frozen, name) : 0;
}

int PyImport_ImportFrozenModule(const char* name) {
  return with_name(import_frozen, name);
}

PyObject* PyImport_ReloadModule(PyObject* module) {
  return api([](Thread& thread,
                Value old) { return call_in_module(thread, "importlib", "reload"_name, {old}); },
             module);
}

PyObject* PyImport_GetImporter(PyObject* path) {
  return api(
      [](Thread& thread, Value entry) {
        return call_in_module(thread, "pkgutil", "get_importer"_name, {entry});
      },
      path);
}

PyObject* PyImport_ExecCodeModuleObject(PyObject* name, PyObject* code, PyObject* path,
                                        PyObject* cached_path) {
  return api(execute_as_module, name, code, Optional{path}, Optional{cached_path});
}

PyObject* PyImport_ExecCodeModuleWithPathnames(const char* name, PyObject* code, const char* path,
                                               const char* cached_path) {
  return api(
      [&](Thread& thread, Value body) -> Ref {
        const Ref key = KR_TRY(intern_text(thread, name));
        const Ref source = KR_TRY(text_or_none(thread, path));
        const Ref cached = KR_TRY(text_or_none(thread, cached_path));
        return execute_as_module(thread, key, body, path != nullptr ? Value(source) : Absent,
                                 cached);
      },
      code);
}

PyObject* PyImport_ExecCodeModuleEx(const char* name, PyObject* code, const char* path) {
  return PyImport_ExecCodeModuleWithPathnames(name, code, path, nullptr);
}

PyObject* PyImport_ExecCodeModule(const char* name, PyObject* code) {
  return PyImport_ExecCodeModuleEx(name, code, nullptr);
}

long PyImport_GetMagicNumber() {
  return api([](Thread& thread) -> Result<int64_t> {
    return to_int64(thread,
                    KR_TRY(import_attribute(thread, "_imp", "pyc_magic_number_token"_name)));
  });
}

const char* PyImport_GetMagicTag() {
  return api([](Thread& thread) -> Result<const char*> {
    static Value tag;  // kept, since C borrows its text
    if (!tag) {
      const Ref implementation = KR_TRY(import_attribute(thread, "sys", "implementation"_name));
      const Ref found = KR_TRY(get_attribute(thread, implementation, "cache_tag"_name));
      tag = KR_TRY(str_of(thread, found)).leak();
    }
    return KR_TRY(str_text(thread, tag)).data();
  });
}
