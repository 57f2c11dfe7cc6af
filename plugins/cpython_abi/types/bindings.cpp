#include "types/bindings.h"

namespace krait::cpython {
namespace {

void destroy_binding(void* data) {
  delete static_cast<Binding*>(data);
}

KR_ALWAYS_INLINE Ref call_function(Excursion& excursion, const Binding& binding,
                                   CArguments arguments) {
  const auto& function = as<PyCMethodObject>(binding.c_function);
  const PyMethodDef& definition = *function.func.m_ml;
  return excursion.result(call_definition(definition, PyCFunction_GET_SELF(binding.c_function),
                                          function.mm_class, arguments),
                          definition.ml_name);
}

KR_ALWAYS_INLINE Ref call_c_method(Excursion& excursion, const Binding& binding,
                                   CArguments arguments) {
  return excursion.result(call_definition(*binding.method, arguments.values[0], binding.owner,
                                          arguments.without_first()),
                          binding.method->ml_name);
}

KR_ALWAYS_INLINE Ref get(Excursion& excursion, const Binding& binding, CArguments arguments) {
  PyObject* const self = arguments.values[0];
  if (binding.member != nullptr) {
    return excursion.result(PyMember_GetOne(reinterpret_cast<char*>(self), binding.member));
  }
  if (binding.getset->get == nullptr) {
    return raise(running_thread(), AttributeError, "attribute '{}' of '{}' objects is not readable",
                 binding.getset->name, binding.owner->tp_name);
  }
  return excursion.result(binding.getset->get(self, binding.getset->closure));
}

Ref set(Excursion& excursion, const Binding& binding, CArguments arguments) {
  PyObject* const self = arguments.values[0];
  PyObject* const value = arguments.count > 1 ? arguments.values[1] : nullptr;
  KR_TRY(
      excursion.status(binding.member != nullptr
                           ? PyMember_SetOne(reinterpret_cast<char*>(self), binding.member, value)
                           : binding.getset->set(self, value, binding.getset->closure)));
  return None;
}

// Absent, which deletes, does not cross.
KrValue set_or_delete(KrThread* thread, const KrValue* values, size_t /*count*/, KrValue keywords,
                      const KrClosure* closure) {
  return enter_c<set>(thread, values, Value(values[1]).is_absent() ? 1 : 2, keywords, closure);
}

Ref bind_attribute(Thread& thread, const Binding& binding, const std::string& name,
                   bool has_setter) {
  Ref property = KR_TRY(make_binding(thread, binding, KR_ROLE_GETTER, name, "", enter_c<get, 1>));
  if (has_setter) {
    const Ref setter = KR_TRY(
        make_binding(thread, binding, KR_ROLE_METHOD, "set(self, value, /)", "", set_or_delete));
    property.as<NativeProperty>().setter.reset(*setter.as<NativeMethod>().native);
  }
  return property;
}

}  // namespace

const Binding* binding_of(Value value) {
  const KrClosureSpec* const spec = closure_spec(value);
  const bool is_ours = spec != nullptr && spec->destroy == destroy_binding;
  return is_ours ? static_cast<const Binding*>(spec->data) : nullptr;
}

Ref make_binding(Thread& thread, const Binding& binding, KrFunctionRole role,
                 const std::string& signature, const char* doc, KrClosureBody body) {
  const KrClosureSpec spec{.size = sizeof spec,
                           .role = role,
                           .signature = signature.c_str(),
                           .doc = doc,
                           .body = body,
                           .data = new Binding(binding),
                           .destroy = destroy_binding};
  const Value owner = binding.owner != nullptr ? Value(krait_type_of(binding.owner)) : None;
  Ref wrapper = KR_TRY(make_closure(thread, owner, &spec));
  // A static type's methods are kept for good, so its table of special methods can call them bare.
  if (wrapper.is<NativeMethod>() && !owner.as<Type>().has(kHeapType)) {
    Native& native = *wrapper.as<NativeMethod>().native;
    native.body = reinterpret_cast<KrNativeBody>(reinterpret_cast<void (*)()>(body));
    kr_retain(native.keeper);
  }
  return wrapper;
}

Ref bind_function(Thread& thread, PyObject* function, Type& /*type*/) {
  const std::string name = as<PyCFunctionObject>(function).m_ml->ml_name;
  return make_binding(thread, {.c_function = function}, KR_ROLE_FUNCTION,
                      name + "(*args, **kwargs)", "", enter_c_by_count<call_function>);
}

Ref bind_method(Thread& thread, PyTypeObject* owner, PyMethodDef* method, bool is_of_class) {
  return make_binding(thread, {.owner = owner, .method = method},
                      is_of_class ? KR_ROLE_CLASS_METHOD : KR_ROLE_METHOD,
                      std::string(method->ml_name) + "(self, /, *args, **kwargs)", "",
                      enter_c_by_count<call_c_method>);
}

Ref bind_getset(Thread& thread, PyTypeObject* owner, PyGetSetDef* getset) {
  return bind_attribute(thread, {.owner = owner, .getset = getset}, getset->name,
                        getset->set != nullptr);
}

Ref bind_member(Thread& thread, PyTypeObject* owner, PyMemberDef* member) {
  return bind_attribute(thread, {.owner = owner, .member = member}, member->name, true);
}

}  // namespace krait::cpython
