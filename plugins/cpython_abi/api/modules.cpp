// Modules: their twins, their two kinds of initialization, and what is added to them.
#include "forms/modules.h"

#include <unordered_map>

#include "api/api.h"
#include "forms/form.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

PyTypeObject PyModuleDef_Type{.tp_name = "moduledef", .tp_basicsize = sizeof(PyModuleDef)};

namespace {

// Of a module whose initializer makes it in one step, and so runs once. These are never freed.
auto& modules_by_definition = *new std::unordered_map<const PyModuleDef*, PyObject*>;
auto& first_contents = *new std::unordered_map<void*, Value>;  // by initializer

// The whole dotted name, of which a definition may give only the last part.
thread_local const char* name_being_imported = nullptr;

Status fill_module(Thread& thread, Value value, PyObject* object) {
  return fill_field(thread, as<CModule>(object).dict, value.as<Module>().attributes);
}

// Null if the module's functions cannot be called yet.
const PyModuleDef* active_definition(PyObject* object) {
  const CModule& module = as<CModule>(object);
  const bool has_state =
      module.definition != nullptr && (module.definition->m_size <= 0 || module.state != nullptr);
  return has_state ? module.definition : nullptr;
}

void release_module(PyObject* object) {
  if (const PyModuleDef* const definition = active_definition(object);
      definition != nullptr && definition->m_free != nullptr) {
    definition->m_free(object);
  }
  PyMem_Free(as<CModule>(object).state);
}

int traverse_module(PyObject* object, visitproc visit, void* arg) {
  const PyModuleDef* const definition = active_definition(object);
  return definition != nullptr && definition->m_traverse != nullptr
             ? definition->m_traverse(object, visit, arg)
             : 0;
}

int clear_module(PyObject* object) {
  const PyModuleDef* const definition = active_definition(object);
  return definition != nullptr && definition->m_clear != nullptr ? definition->m_clear(object) : 0;
}

constexpr size_t kModuleReferences[] = {offsetof(CModule, dict)};

int give_state(PyObject* object, const PyModuleDef& definition) {
  void*& state = as<CModule>(object).state;
  if (state == nullptr && definition.m_size >= 0 &&
      (state = PyMem_Calloc(1, definition.m_size)) == nullptr) {
    return fail_no_memory();
  }
  return 0;
}

int add_functions(PyObject* module, PyObject* name, PyMethodDef* functions) {
  for (PyMethodDef* each = functions; each != nullptr && each->ml_name != nullptr; ++each) {
    if ((each->ml_flags & (METH_CLASS | METH_STATIC)) != 0) {
      return fail(ValueError, "module functions cannot set METH_CLASS or METH_STATIC");
    }
    const Owned function(PyCFunction_NewEx(each, module, name));
    if (function == nullptr || PyObject_SetAttrString(module, each->ml_name, function) < 0) {
      return -1;
    }
  }
  return 0;
}

// `object` need not be a module.
PyObject* define(Owned object, PyObject* name, PyModuleDef* definition) {
  if (object == nullptr || add_functions(object, name, definition->m_methods) < 0 ||
      (definition->m_doc != nullptr && PyModule_SetDocString(object, definition->m_doc) < 0)) {
    return nullptr;
  }
  if (PyModule_Check(object.get())) {
    as<CModule>(object).definition = definition;
  }
  return object.leak();
}

void* find_slot(const PyModuleDef& definition, int wanted) {
  for (const PyModuleDef_Slot* slot = definition.m_slots; slot != nullptr && slot->slot != 0;
       ++slot) {
    if (slot->slot == wanted) {
      return slot->value;
    }
  }
  return nullptr;
}

// Says what is wrong, if a step's result and the pending exception disagree.
int check_step(bool has_failed, const char* step, const char* module) {
  if (has_failed == (PyErr_Occurred() != nullptr)) {
    return has_failed ? -1 : 0;
  }
  _PyErr_FormatFromCause(
      PyExc_SystemError, "%s of module %s %s", step, module,
      has_failed ? "failed without setting an exception" : "raised unreported exception");
  return -1;
}

PyObject* text_attribute(PyObject* module, Value name, const char* complaint) {
  if (!PyModule_Check(module)) {
    PyErr_BadArgument();
    return nullptr;
  }
  return api(
      [&](Thread& thread, Value self) -> Ref {
        const Value text = find_name(self.as<Module>().attributes, name);
        return text.is_str() ? Ref(text) : raise(thread, SystemError, complaint);
      },
      module);
}

// The module holds the str, and so its text.
const char* text_in(PyObject* made) {
  const Owned str(made);
  return str != nullptr ? PyUnicode_AsUTF8(str) : nullptr;
}

// A later import gets a copy of what the initializer made, unless the module asks to be made anew.
Status remember(Thread& thread, Value module, void* initializer) {
  PyObject* const twin = KR_TRY(borrow_twin(thread, module));
  const PyModuleDef* const definition =
      module.is<Module>() ? as<CModule>(twin).definition : nullptr;
  if (definition == nullptr) {
    return raise(thread, SystemError, "it did not return an extension module");
  }
  Py_XSETREF(modules_by_definition[definition], Py_NewRef(twin));
  if (definition->m_size < 0) {
    first_contents[initializer] =
        KR_TRY(call_builtin(thread, KR_KIND_DICT, "copy"_name, {module.as<Module>().attributes}))
            .leak();
  }
  return Ok;
}

}  // namespace

namespace krait::cpython {

const Form kModuleForm{.size = sizeof(CModule),
                       .references = kModuleReferences,
                       .fill = fill_module,
                       .release = release_module,
                       .traverse = traverse_module,
                       .clear = clear_module};

Ref create_module(Thread& thread, Value spec, Value name, void* initializer) {
  if (const auto known = first_contents.find(initializer); known != first_contents.end()) {
    Ref module = KR_TRY(make_module(thread, name));
    KR_TRY(dict_update(thread, module.as<Module>().attributes, known->second));
    return module;
  }
  KR_TRY(ready_type(thread, &PyModuleDef_Type));
  const char* const dotted = KR_TRY(str_text(thread, name)).data();
  Excursion excursion(thread);
  const char* const outer = std::exchange(name_being_imported, dotted);
  PyObject* const made = reinterpret_cast<PyObject* (*)()>(initializer)();
  name_being_imported = outer;
  KR_TRY(excursion.status(check_step(made == nullptr, "initialization", dotted)));
  if (Py_TYPE(made) == nullptr) {
    return raise(thread, SystemError, "init function of {} returned uninitialized object", name);
  }
  if (Py_TYPE(made) == &PyModuleDef_Type) {
    return excursion.result(
        PyModule_FromDefAndSpec(&as<PyModuleDef>(made), KR_TRY(borrow_twin(thread, spec))));
  }
  Ref module = KR_TRY(excursion.result(made));
  KR_TRY(remember(thread, module, initializer));
  return module;
}

// One that has its state has been executed, as when it is reloaded.
Status execute_module(Thread& thread, Value module) {
  PyObject* const twin =
      module.is<Module>() && is_paired(module) ? twin_of(*module.object()) : nullptr;
  if (twin != nullptr && as<CModule>(twin).definition != nullptr &&
      as<CModule>(twin).state == nullptr) {
    Excursion excursion(thread);
    KR_TRY(excursion.status(PyModule_ExecDef(twin, as<CModule>(twin).definition)));
  }
  settle_static_types();
  return Ok;
}

}  // namespace krait::cpython

PyObject* PyModuleDef_Init(PyModuleDef* definition) {
  make_immortal(as_object(definition));
  Py_SET_TYPE(definition, &PyModuleDef_Type);
  return as_object(definition);
}

PyObject* PyModule_NewObject(PyObject* name) {
  return api([](Thread& thread,
                Value title) { return call(thread, builtin_type(KR_KIND_MODULE), {title}); },
             name);
}

PyObject* PyModule_New(const char* name) {
  return PyModule_NewObject(Owned(PyUnicode_FromString(name)));
}

PyObject* PyModule_Create2(PyModuleDef* definition, int /*api_version*/) {
  PyModuleDef_Init(definition);
  const char* text = definition->m_name;
  if (definition->m_slots != nullptr) {
    return fail(SystemError, "module {}: PyModule_Create is incompatible with m_slots", text);
  }
  if (name_being_imported != nullptr &&
      std::string_view(name_being_imported).ends_with(std::string(".") + text)) {
    text = std::exchange(name_being_imported, nullptr);
  }
  const Owned name(PyUnicode_FromString(text));
  Owned module(PyModule_NewObject(name));
  if (module == nullptr || (definition->m_size > 0 && give_state(module, *definition) < 0)) {
    return nullptr;
  }
  return define(std::move(module), name, definition);
}

PyObject* PyModule_FromDefAndSpec2(PyModuleDef* definition, PyObject* spec, int /*api_version*/) {
  PyModuleDef_Init(definition);
  const Owned name(PyObject_GetAttrString(spec, "name"));
  const char* const text = name != nullptr ? PyUnicode_AsUTF8(name) : nullptr;
  if (text == nullptr) {
    return nullptr;
  }
  if (definition->m_size < 0) {
    return fail(SystemError, "module {}: m_size may not be negative for multi-phase initialization",
                text);
  }
  const auto create = reinterpret_cast<PyObject* (*)(PyObject*, PyModuleDef*)>(
      find_slot(*definition, Py_mod_create));
  Owned module(create != nullptr ? create(spec, definition) : PyModule_NewObject(name));
  if (check_step(module == nullptr, "creation", text) < 0) {
    return nullptr;
  }
  if (!PyModule_Check(module.get()) &&
      (definition->m_size > 0 || find_slot(*definition, Py_mod_exec) != nullptr)) {
    return fail(SystemError, "module {} is not a module object, but has state or steps to execute",
                text);
  }
  return define(std::move(module), name, definition);
}

int PyModule_ExecDef(PyObject* module, PyModuleDef* definition) {
  const Owned name(PyModule_GetNameObject(module));
  const char* const text = name != nullptr ? PyUnicode_AsUTF8(name) : nullptr;
  if (text == nullptr || give_state(module, *definition) < 0) {
    return -1;
  }
  for (const PyModuleDef_Slot* slot = definition->m_slots; slot != nullptr && slot->slot != 0;
       ++slot) {
    if (slot->slot < 0 || slot->slot > _Py_mod_LAST_SLOT) {
      return fail(SystemError, "module {} uses unknown slot ID {}", text, slot->slot);
    }
    if (slot->slot == Py_mod_exec &&
        check_step(reinterpret_cast<inquiry>(slot->value)(module) != 0, "execution", text) < 0) {
      return -1;
    }
  }
  return 0;
}

PyObject* PyModule_GetDict(PyObject* module) {
  return PyModule_Check(module) ? as<CModule>(module).dict : fail_bad_call();
}

void* PyModule_GetState(PyObject* module) {
  return PyModule_Check(module) || PyErr_BadArgument() != 0 ? as<CModule>(module).state : nullptr;
}

PyModuleDef* PyModule_GetDef(PyObject* module) {
  return PyModule_Check(module) || PyErr_BadArgument() != 0 ? as<CModule>(module).definition
                                                            : nullptr;
}

PyObject* PyModule_GetNameObject(PyObject* module) {
  return text_attribute(module, "__name__"_name, "nameless module");
}

const char* PyModule_GetName(PyObject* module) {
  return text_in(PyModule_GetNameObject(module));
}

PyObject* PyModule_GetFilenameObject(PyObject* module) {
  return text_attribute(module, "__file__"_name, "module filename missing");
}

const char* PyModule_GetFilename(PyObject* module) {
  return text_in(PyModule_GetFilenameObject(module));
}

int PyModule_AddObjectRef(PyObject* module, const char* name, PyObject* value) {
  if (!PyModule_Check(module)) {
    return fail(TypeError, "PyModule_AddObjectRef() first argument must be a module");
  }
  return value != nullptr ? PyDict_SetItemString(as<CModule>(module).dict, name, value)
                          : fail_null_argument();
}

int PyModule_Add(PyObject* module, const char* name, PyObject* value) {
  return PyModule_AddObjectRef(module, name, Owned(value));
}

int PyModule_AddObject(PyObject* module, const char* name, PyObject* value) {
  if (PyModule_AddObjectRef(module, name, value) < 0) {
    return -1;
  }
  Py_DECREF(value);
  return 0;
}

int PyModule_AddIntConstant(PyObject* module, const char* name, long value) {
  return PyModule_Add(module, name, PyLong_FromLong(value));
}

int PyModule_AddStringConstant(PyObject* module, const char* name, const char* value) {
  return PyModule_Add(module, name, PyUnicode_InternFromString(value));
}

int PyModule_AddType(PyObject* module, PyTypeObject* type) {
  return PyType_Ready(type) < 0
             ? -1
             : PyModule_AddObjectRef(module, _PyType_Name(type), as_object(type));
}

int PyModule_AddFunctions(PyObject* module, PyMethodDef* functions) {
  const Owned name(PyModule_GetNameObject(module));
  return name != nullptr ? add_functions(module, name, functions) : -1;
}

int PyModule_SetDocString(PyObject* module, const char* doc) {
  const Owned text(PyUnicode_FromString(doc));
  return text != nullptr ? PyObject_SetAttrString(module, "__doc__", text) : -1;
}

PyObject* PyState_FindModule(PyModuleDef* definition) {
  const auto found = modules_by_definition.find(definition);
  return found != modules_by_definition.end() ? found->second : nullptr;
}

int PyState_AddModule(PyObject* module, PyModuleDef* definition) {
  if (definition->m_slots != nullptr) {
    return fail(SystemError, "PyState_AddModule called on module with slots");
  }
  Py_XSETREF(modules_by_definition[definition], Py_XNewRef(module));
  return 0;
}

int PyState_RemoveModule(PyModuleDef* definition) {
  return PyState_AddModule(nullptr, definition);
}
