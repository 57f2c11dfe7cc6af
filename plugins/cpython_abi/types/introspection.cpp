// What Python code reads of an extension's types and functions, where only the C half knows it.
// Extensions write docstrings long after they have made these, so each is read when it is asked
// for.
#include "types/bindings.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

// A docstring may start as "name(parameters)\n--\n\n".
struct Doc {
  Doc(const char* name, const char* doc) : text(doc != nullptr ? doc : "") {
    constexpr std::string_view kEnd = ")\n--\n\n";
    std::string_view title = name;
    title.remove_prefix(title.rfind('.') + 1);
    const size_t end = text.find(kEnd);
    if (text.starts_with(title) && text.substr(title.size()).starts_with('(') &&
        end != std::string_view::npos && end < text.find("\n\n")) {
      signature = text.substr(title.size(), end + 1 - title.size());
      text.remove_prefix(end + kEnd.size());
    }
  }

  std::string_view signature;
  std::string_view text;
};

Ref str_or_none(Thread& thread, std::string_view text) {
  return text.empty() ? Ref(None) : make_str(thread, text);
}

const PyMethodDef* definition_in(const Binding& binding) {
  return binding.c_function != nullptr ? as<PyCFunctionObject>(binding.c_function).m_ml
                                       : binding.method;
}

// Each of these gives Absent where Krait's own answer stands.
using Answer = Ref (*)(Thread& thread, Value self);

Ref doc_of_binding(Thread& thread, Value self) {
  const Binding* const binding = binding_of(self);
  if (binding == nullptr || binding->slot != 0) {
    return Absent;
  }
  if (const PyMethodDef* const method = definition_in(*binding)) {
    return text_of_doc(thread, method->ml_name, method->ml_doc);
  }
  const char* const doc = binding->getset != nullptr ? binding->getset->doc : binding->member->doc;
  return doc != nullptr ? make_str(thread, doc) : Ref(None);
}

Ref signature_of_binding(Thread& thread, Value self) {
  const Binding* const binding = binding_of(self);
  const PyMethodDef* const method = binding != nullptr ? definition_in(*binding) : nullptr;
  if (method == nullptr) {
    return Absent;
  }
  std::string_view signature = Doc(method->ml_name, method->ml_doc).signature;
  const std::pair<int, std::string_view> implied[] = {{METH_NOARGS, "($self, /)"},
                                                      {METH_O, "($self, object, /)"},
                                                      {METH_NOARGS | METH_STATIC, "()"},
                                                      {METH_O | METH_STATIC, "(object, /)"},
                                                      {METH_NOARGS | METH_CLASS, "($type, /)"},
                                                      {METH_O | METH_CLASS, "($type, object, /)"}};
  for (const auto& [flags, text] : implied) {
    if (signature.empty() && (method->ml_flags & ~METH_COEXIST) == flags) {
      signature = text;
    }
  }
  return str_or_none(thread, signature);
}

// Null unless it is a function that C has made.
PyCFunctionObject* c_function_in(Value self) {
  const Binding* const binding = binding_of(self);
  return binding != nullptr ? reinterpret_cast<PyCFunctionObject*>(binding->c_function) : nullptr;
}

Ref value_or_none(Thread& thread, PyObject* object) {
  return object != nullptr ? value_of(thread, object) : None;
}

Ref receiver_of(Thread& thread, Value self) {
  PyCFunctionObject* const function = c_function_in(self);
  return function != nullptr ? value_or_none(thread, PyCFunction_GET_SELF(function)) : Ref(Absent);
}

Ref module_of(Thread& thread, Value self) {
  const PyCFunctionObject* const function = c_function_in(self);
  return function != nullptr ? value_or_none(thread, function->m_module) : Ref(Absent);
}

Ref qualified_name_of(Thread& thread, Value self) {
  const PyCFunctionObject* const function = c_function_in(self);
  if (function == nullptr || function->m_self == nullptr || PyModule_Check(function->m_self)) {
    return Absent;
  }
  const Value owner = KR_TRY(value_of(thread, function->m_self));
  const Type& type = owner.is_type() ? owner.as<Type>() : class_of(owner);
  return format(thread, "{}.{}", type.qualified_name, function->m_ml->ml_name);
}

KrValue set_module(KrThread* thread, const KrValue* values, size_t /*count*/, KrValue /*keywords*/,
                   const KrClosure* /*closure*/) {
  const auto run = [&]() -> Ref {
    PyCFunctionObject* const function = c_function_in(values[0]);
    if (function == nullptr) {
      return raise(
          *thread, AttributeError,
          "attribute '__module__' of 'builtin_function_or_method' objects is not writable");
    }
    PyObject* const name = KR_TRY(to_c(*thread, Value(values[1]).or_else(None)));
    Py_XSETREF(function->m_module, name);
    return None;
  };
  return run().leak();
}

// One that is bound to something other than its module is an attribute of that.
Ref reduction_of(Thread& thread, Value self) {
  const PyCFunctionObject* const function = c_function_in(self);
  if (function == nullptr || function->m_self == nullptr || PyModule_Check(function->m_self)) {
    return Absent;
  }
  const Ref arguments = KR_TRY(make_tuple(thread, {KR_TRY(value_of(thread, function->m_self)),
                                                   self.as<NativeFunction>().native->name}));
  return make_tuple(thread, {KR_TRY(builtin_function(thread, "getattr"_name)), arguments});
}

// Null unless an extension defines it.
const PyTypeObject* foreign_twin(Value self) {
  return self.as<Type>().has(kForeign) ? static_cast<PyTypeObject*>(self.as<Type>().twin) : nullptr;
}

Ref doc_of_type(Thread& thread, Value self) {
  const PyTypeObject* const type = foreign_twin(self);
  const bool is_in_c =
      type != nullptr && !self.as<Type>().has(kHeapType) && type->tp_doc != nullptr;
  return is_in_c ? text_of_doc(thread, type->tp_name, type->tp_doc) : Ref(Absent);
}

Ref signature_of_type(Thread& thread, Value self) {
  const PyTypeObject* const type = foreign_twin(self);
  return type != nullptr ? str_or_none(thread, Doc(type->tp_name, type->tp_doc).signature)
                         : Ref(Absent);
}

template <auto kField>
Ref number_of_type(Thread& thread, Value self) {
  const PyTypeObject* const type = foreign_twin(self);
  return type != nullptr ? make_int(thread, static_cast<int64_t>(type->*kField)) : Ref(Absent);
}

struct Override {
  Answer answer;
  Native* original;
  Ref owner;  // of that
};

KrValue ask_override(KrThread* thread, const KrValue* values, size_t /*count*/,
                     KrValue /*keywords*/, const KrClosure* closure) {
  const Override& override = *static_cast<const Override*>(closure->data);
  Ref answer = override.answer(*thread, values[0]);
  return answer.is_absent() ? override.original->call(*thread, values, 1) : answer.leak();
}

// Puts `answer` in front of a built-in type's attribute, or of a method with no parameter.
Status put_in_front(Thread& thread, PyTypeObject& twin, const char* name, Answer answer) {
  Type& type = krait_type_of(&twin);
  const Ref key = KR_TRY(intern(thread, name));
  const Value original = find_name(type.attributes, key);
  const bool is_property = original.is<NativeProperty>();
  Native* const native =
      is_property ? original.as<NativeProperty>().getter : original.as<NativeMethod>().native;
  const KrClosureSpec spec{sizeof spec, native->role, native->signature,
                           native->doc, ask_override, new Override{answer, native, original}};
  const Ref front = KR_TRY(make_closure(thread, type, &spec));
  if (is_property && original.as<NativeProperty>().setter != nullptr) {
    front.as<NativeProperty>().setter.reset(*original.as<NativeProperty>().setter);
  }
  KR_TRY(store_in_type(thread, type, key, front));
  return Ok;
}

}  // namespace

Ref text_of_doc(Thread& thread, const char* name, const char* doc) {
  return str_or_none(thread, Doc(name, doc).text);
}

Status extend_introspection(Thread& thread) {
  const struct {
    PyTypeObject& type;
    const char* name;
    Answer answer;
  } overrides[] = {
      {PyCFunction_Type, "__doc__", doc_of_binding},
      {PyCFunction_Type, "__text_signature__", signature_of_binding},
      {PyCFunction_Type, "__self__", receiver_of},
      {PyCFunction_Type, "__module__", module_of},
      {PyCFunction_Type, "__qualname__", qualified_name_of},
      {PyCFunction_Type, "__reduce__", reduction_of},
      {PyMethodDescr_Type, "__doc__", doc_of_binding},
      {PyMethodDescr_Type, "__text_signature__", signature_of_binding},
      {PyClassMethodDescr_Type, "__doc__", doc_of_binding},
      {PyClassMethodDescr_Type, "__text_signature__", signature_of_binding},
      {PyGetSetDescr_Type, "__doc__", doc_of_binding},
      {PyType_Type, "__doc__", doc_of_type},
      {PyType_Type, "__text_signature__", signature_of_type},
      {PyType_Type, "__flags__", number_of_type<&PyTypeObject::tp_flags>},
      {PyType_Type, "__basicsize__", number_of_type<&PyTypeObject::tp_basicsize>},
      {PyType_Type, "__itemsize__", number_of_type<&PyTypeObject::tp_itemsize>},
      {PyType_Type, "__dictoffset__", number_of_type<&PyTypeObject::tp_dictoffset>},
      {PyType_Type, "__weakrefoffset__", number_of_type<&PyTypeObject::tp_weaklistoffset>}};
  for (const auto& [type, name, answer] : overrides) {
    KR_TRY(put_in_front(thread, type, name, answer));
  }
  const KrClosureSpec setter{sizeof setter, KR_ROLE_SETTER, "__module__", nullptr, set_module};
  return define_closure(thread, krait_type_of(&PyCFunction_Type), &setter);
}

}  // namespace krait::cpython
