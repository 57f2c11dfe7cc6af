// The twins of functions, methods, descriptors and weak references.
#include "api/calls.h"
#include "forms/form.h"
#include "types/bindings.h"

namespace krait::cpython {
namespace {

Status fill_function(Thread& thread, Value value, PyObject* object) {
  const Function& function = value.as<Function>();
  auto& twin = as<PyFunctionObject>(object);
  twin.vectorcall = call_in_krait;
  KR_TRY(fill_field(thread, twin.func_globals, function.globals));
  KR_TRY(fill_field(thread, twin.func_name, function.name));
  return fill_field(thread, twin.func_code, function.code);
}

Status fill_method(Thread& thread, Value value, PyObject* object) {
  auto& twin = as<PyMethodObject>(object);
  twin.vectorcall = call_bound_method;
  KR_TRY(fill_field(thread, twin.im_func, value.as<Method>().function));
  return fill_field(thread, twin.im_self, value.as<Method>().self);
}

Ref build_method(Thread& thread, PyObject* object, Type& /*type*/) {
  const auto& method = as<PyMethodObject>(object);
  return make_method(thread, KR_TRY(value_of(thread, method.im_func)),
                     KR_TRY(value_of(thread, method.im_self)));
}

const char* text_of_name(Thread& thread, const Native& native) {
  return str_text(thread, native.name).value().data();
}

// One of Krait's own is its own `m_self`, with no count, so that its C function can find it.
struct BuiltinFunction : PyCMethodObject {
  PyMethodDef own_definition;
};

PyObject* call_through_self(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                            PyObject* keywords) {
  return call_in_krait(self, arguments, count, keywords);
}

Status fill_builtin_function(Thread& thread, Value value, PyObject* object) {
  const NativeFunction& function = value.as<NativeFunction>();
  auto& twin = as<BuiltinFunction>(object);
  const Binding* const binding = binding_of(value);
  if (binding != nullptr && binding->method != nullptr && function.self) {
    twin.func.m_ml = binding->method;
    twin.func.vectorcall = call_c_function;
    twin.mm_class = reinterpret_cast<PyTypeObject*>(Py_NewRef(binding->owner));
    return fill_field(thread, twin.func.m_self, function.self);
  }
  twin.own_definition = {text_of_name(thread, *function.native),
                         _PyCFunction_CAST(call_through_self), METH_FASTCALL | METH_KEYWORDS,
                         function.native->doc};
  twin.func.m_ml = &twin.own_definition;
  twin.func.m_self = object;
  twin.func.vectorcall = call_in_krait;
  return Ok;
}

void release_builtin_function(PyObject* object) {
  if (PyObject* const self = as<PyCFunctionObject>(object).m_self; self != object) {
    Py_XDECREF(self);
  }
}

int traverse_builtin_function(PyObject* object, visitproc visit, void* arg) {
  if (PyObject* const self = as<PyCFunctionObject>(object).m_self; self != object) {
    Py_VISIT(self);
  }
  return 0;
}

Status fill_description(Thread& thread, PyObject* object, Value owner, Value name) {
  auto& twin = as<PyDescrObject>(object);
  KR_TRY(fill_field(thread, reinterpret_cast<PyObject*&>(twin.d_type), owner));
  return fill_field(thread, twin.d_name, name);
}

// Each has room for the definition that one of Krait's own lacks. With no function and no flags in
// it, extensions call the descriptor.
struct MethodDescriptor : PyMethodDescrObject {
  PyMethodDef own_definition;
};
struct GetSetDescriptor : PyGetSetDescrObject {
  PyGetSetDef own_definition;
};
struct MemberDescriptor : PyMemberDescrObject {
  PyMemberDef own_definition;
};
struct SlotWrapper : PyWrapperDescrObject {
  wrapperbase own_definition;
};

Status fill_method_descriptor(Thread& thread, Value value, PyObject* object) {
  const Native& native = *value.as<NativeMethod>().native;
  const Binding* const binding = binding_of(value);
  auto& twin = as<MethodDescriptor>(object);
  twin.own_definition = {text_of_name(thread, native), nullptr, 0, native.doc};
  twin.d_method =
      binding != nullptr && binding->method != nullptr ? binding->method : &twin.own_definition;
  const bool is_direct = twin.d_method->ml_meth != nullptr && native.role == KR_ROLE_METHOD;
  twin.vectorcall = is_direct ? call_method_descriptor : call_in_krait;
  return fill_description(thread, object, native.owner, native.name);
}

Status fill_slot_wrapper(Thread& thread, Value value, PyObject* object) {
  const Native& native = *value.as<NativeMethod>().native;
  const Binding* const binding = binding_of(value);
  auto& twin = as<SlotWrapper>(object);
  twin.own_definition.name = text_of_name(thread, native);
  twin.d_base = &twin.own_definition;
  twin.d_wrapped = binding != nullptr ? binding->function : nullptr;
  return fill_description(thread, object, native.owner, native.name);
}

// Krait has one kind of native attribute, where C has two.
PyObject* allocate_property(Thread& thread, Value value, PyTypeObject* type) {
  const Binding* const binding = binding_of(value);
  const bool is_member = binding != nullptr && binding->member != nullptr;
  return allocate_for(thread, is_member ? &PyMemberDescr_Type : type, 0);
}

Status fill_getset(Thread& thread, Value value, PyObject* object) {
  const Native& getter = *value.as<NativeProperty>().getter;
  const Binding* const binding = binding_of(value);
  auto& twin = as<GetSetDescriptor>(object);
  twin.own_definition = {text_of_name(thread, getter), nullptr, nullptr, getter.doc};
  twin.d_getset = binding != nullptr ? binding->getset : &twin.own_definition;
  return fill_description(thread, object, getter.owner, getter.name);
}

Status fill_member(Thread& thread, Value value, PyObject* object) {
  auto& twin = as<MemberDescriptor>(object);
  if (const Binding* const binding = binding_of(value)) {
    const Native& getter = *value.as<NativeProperty>().getter;
    twin.d_member = binding->member;
    return fill_description(thread, object, getter.owner, getter.name);
  }
  // Its place is in the Krait half, so it must not look like a field.
  twin.own_definition = {"", _Py_T_NONE, 0, Py_READONLY};
  twin.d_member = &twin.own_definition;
  const bool is_slot = value.is<SlotDescriptor>();
  return is_slot ? fill_description(thread, object, value.as<SlotDescriptor>().owner,
                                    value.as<SlotDescriptor>().name)
                 : Ok;
}

// `wr_object` is borrowed, and its one change is that the referent dies.
void refresh_weak_reference(Value /*value*/, PyObject* object) {
  as<PyWeakReference>(object).wr_object = Py_None;
}

Status fill_weak_reference(Thread& thread, Value value, PyObject* object) {
  const Value get = find_in_type(*world().types[kWeakReferenceKind], "__call__"_name);
  const Ref referent = KR_TRY(call_native(thread, *get.as<NativeMethod>().native, {value}));
  as<PyWeakReference>(object).wr_object =
      referent.is_heap() ? KR_TRY(borrow_twin(thread, referent)) : Py_None;
  return Ok;
}

// What it held when it first crossed.
Status fill_cell(Thread& thread, Value value, PyObject* object) {
  return fill_field(thread, as<PyCellObject>(object).ob_ref, value.as<Cell>().value);
}

// Its functions stay in Krait. nanobind's subclass copies `property`'s members to get a writable
// `__doc__`, so that one has a field.
struct CProperty {
  PyObject header;
  PyObject* doc;
};

constexpr size_t kPropertyReferences[] = {offsetof(CProperty, doc)};
constexpr size_t kCellReferences[] = {offsetof(PyCellObject, ob_ref)};
constexpr size_t kFunctionReferences[] = {offsetof(PyFunctionObject, func_globals),
                                          offsetof(PyFunctionObject, func_name),
                                          offsetof(PyFunctionObject, func_code)};
constexpr size_t kMethodReferences[] = {offsetof(PyMethodObject, im_func),
                                        offsetof(PyMethodObject, im_self)};
constexpr size_t kBuiltinFunctionReferences[] = {offsetof(PyCFunctionObject, m_module),
                                                 offsetof(PyCMethodObject, mm_class)};
constexpr size_t kDescriptorReferences[] = {offsetof(PyDescrObject, d_type),
                                            offsetof(PyDescrObject, d_name)};

}  // namespace

const Form kFunctionForm{.size = sizeof(PyFunctionObject),
                         .vectorcall_offset = offsetof(PyFunctionObject, vectorcall),
                         .flags = Py_TPFLAGS_METHOD_DESCRIPTOR,
                         .references = kFunctionReferences,
                         .fill = fill_function};

const Form kMethodForm{.size = sizeof(PyMethodObject),
                       .vectorcall_offset = offsetof(PyMethodObject, vectorcall),
                       .references = kMethodReferences,
                       .nests = true,
                       .fill = fill_method,
                       .build = build_method};

const Form kBuiltinFunctionForm{.size = sizeof(BuiltinFunction),
                                .vectorcall_offset = offsetof(PyCFunctionObject, vectorcall),
                                .references = kBuiltinFunctionReferences,
                                .nests = true,
                                .fill = fill_builtin_function,
                                .build = bind_function,
                                .release = release_builtin_function,
                                .traverse = traverse_builtin_function};

const Form kMethodDescriptorForm{.size = sizeof(MethodDescriptor),
                                 .vectorcall_offset = offsetof(PyMethodDescrObject, vectorcall),
                                 .references = kDescriptorReferences,
                                 .fill = fill_method_descriptor};

const Form kSlotWrapperForm{
    .size = sizeof(SlotWrapper), .references = kDescriptorReferences, .fill = fill_slot_wrapper};

const Form kGetSetForm{.size = sizeof(GetSetDescriptor),
                       .references = kDescriptorReferences,
                       .allocate = allocate_property,
                       .fill = fill_getset};

const Form kMemberForm{
    .size = sizeof(MemberDescriptor), .references = kDescriptorReferences, .fill = fill_member};

PyMemberDef property_members[] = {{"__doc__", _Py_T_OBJECT, offsetof(CProperty, doc)}, {}};

const Form kPropertyForm{
    .size = sizeof(CProperty), .references = kPropertyReferences, .clear = clear_references};

const Form kCellForm{.size = sizeof(PyCellObject),
                     .references = kCellReferences,
                     .nests = true,
                     .fill = fill_cell,
                     .clear = clear_references};

const Form kWeakReferenceForm{.size = sizeof(PyWeakReference),
                              .fill = fill_weak_reference,
                              .refresh = refresh_weak_reference};

}  // namespace krait::cpython
