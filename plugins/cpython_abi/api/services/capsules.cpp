// Capsules, in which extensions pass pointers to each other. The type is defined as an extension's.
#include "api/services/services.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

PyTypeObject PyCapsule_Type;

namespace {

struct Capsule {
  PyObject head;
  void* pointer;  // never null
  const char* name;
  void* context;
  PyCapsule_Destructor destructor;
};

bool is_capsule(PyObject* object) {
  return object != nullptr && PyCapsule_CheckExact(object);
}

Capsule* checked_capsule(PyObject* object, const char* caller) {
  if (!is_capsule(object)) {
    return fail(ValueError, "{} called with invalid PyCapsule object", caller);
  }
  return &as<Capsule>(object);
}

template <class T>
T get(PyObject* object, T Capsule::*field, const char* caller) {
  const Capsule* const capsule = checked_capsule(object, caller);
  return capsule != nullptr ? capsule->*field : nullptr;
}

template <class T>
int set(PyObject* object, T Capsule::*field, T value, const char* caller) {
  Capsule* const capsule = checked_capsule(object, caller);
  if (capsule == nullptr) {
    return -1;
  }
  capsule->*field = value;
  return 0;
}

void deallocate(PyObject* self) {
  if (const PyCapsule_Destructor destructor = as<Capsule>(self).destructor) {
    destructor(self);
  }
  PyObject_Free(self);
}

PyObject* represent(PyObject* self) {
  const char* const name = as<Capsule>(self).name;
  return name != nullptr ? PyUnicode_FromFormat("<capsule object \"%s\" at %p>", name, self)
                         : PyUnicode_FromFormat("<capsule object NULL at %p>", self);
}

// The first part of the path is a module, and the rest are attributes.
Ref follow(Thread& thread, std::string_view path) {
  const size_t dot = path.rfind('.');
  if (dot != std::string_view::npos) {
    const Ref owner = KR_TRY(follow(thread, path.substr(0, dot)));
    return get_attribute(thread, owner, KR_TRY(intern(thread, path.substr(dot + 1))));
  }
  Ref module = import_module(thread, path);
  if (!module && catch_exception(thread, Exception)) {
    return raise(thread, ImportError, "PyCapsule_Import could not import module \"{}\"", path);
  }
  return module;
}

}  // namespace

Status krait::cpython::start_capsules(Thread& thread) {
  PyTypeObject& type = PyCapsule_Type;
  make_immortal(as_object(&type));
  Py_SET_TYPE(&type, &PyType_Type);
  type.tp_name = "PyCapsule";
  type.tp_doc = "A C pointer that one extension module offers to others.";
  type.tp_basicsize = sizeof(Capsule);
  type.tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  type.tp_dealloc = deallocate;
  type.tp_repr = represent;
  return ready_type(thread, &type);
}

PyObject* PyCapsule_New(void* pointer, const char* name, PyCapsule_Destructor destructor) {
  if (pointer == nullptr) {
    return fail(ValueError, "PyCapsule_New called with null pointer");
  }
  PyObject* const object = allocate_instance_of(PyCapsule_Type, sizeof(Capsule));
  if (object == nullptr) {
    return fail_no_memory();
  }
  as<Capsule>(object) = {*object, pointer, name, nullptr, destructor};
  return object;
}

int PyCapsule_IsValid(PyObject* object, const char* name) {
  if (!is_capsule(object)) {
    return 0;
  }
  const char* const own = as<Capsule>(object).name;
  return own == name || (own != nullptr && name != nullptr && std::strcmp(own, name) == 0);
}

void* PyCapsule_GetPointer(PyObject* object, const char* name) {
  if (is_capsule(object) && PyCapsule_IsValid(object, name) == 0) {
    return fail(ValueError, "PyCapsule_GetPointer called with incorrect name");
  }
  return get(object, &Capsule::pointer, __func__);
}

const char* PyCapsule_GetName(PyObject* object) {
  return get(object, &Capsule::name, __func__);
}

void* PyCapsule_GetContext(PyObject* object) {
  return get(object, &Capsule::context, __func__);
}

PyCapsule_Destructor PyCapsule_GetDestructor(PyObject* object) {
  return get(object, &Capsule::destructor, __func__);
}

int PyCapsule_SetPointer(PyObject* object, void* pointer) {
  if (pointer == nullptr) {
    return fail(ValueError, "PyCapsule_SetPointer called with null pointer");
  }
  return set(object, &Capsule::pointer, pointer, __func__);
}

int PyCapsule_SetName(PyObject* object, const char* name) {
  return set(object, &Capsule::name, name, __func__);
}

int PyCapsule_SetContext(PyObject* object, void* context) {
  return set(object, &Capsule::context, context, __func__);
}

int PyCapsule_SetDestructor(PyObject* object, PyCapsule_Destructor destructor) {
  return set(object, &Capsule::destructor, destructor, __func__);
}

void* PyCapsule_Import(const char* name, int /*no_block*/) {
  if (std::strcmp(name, "datetime.datetime_CAPI") == 0 && !publish_datetime_capsule()) {
    return nullptr;
  }
  const Owned object(api([&](Thread& thread) { return follow(thread, name); }));
  if (object == nullptr) {
    return nullptr;
  }
  if (PyCapsule_IsValid(object, name) == 0) {
    return fail(AttributeError, "PyCapsule_Import \"{}\" is not valid", name);
  }
  return as<Capsule>(object).pointer;
}
