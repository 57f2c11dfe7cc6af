// The special methods that call an extension's slots.
#include "types/bindings.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

// An extension may change a static type's slots at any time. Only Python code changes those of a
// heap type, and that may have kept the old wrapper in order to call it.
template <class Function>
KR_ALWAYS_INLINE Function slot_in(const Binding& binding) {
  const bool is_static = (binding.owner->tp_flags & Py_TPFLAGS_HEAPTYPE) == 0;
  void* const current = is_static ? slot_of(binding.owner, binding.slot) : nullptr;
  return reinterpret_cast<Function>(current != nullptr ? current : binding.function);
}

Ref none_unless_failed(Excursion& excursion, int code) {
  KR_TRY(excursion.status(code));
  return None;
}

PyObject* optional(CArguments given, size_t index, PyObject* fallback = nullptr) {
  return index < given.count ? given.values[index] : fallback;
}

KR_ALWAYS_INLINE Ref unary(Excursion& excursion, const Binding& binding, CArguments given) {
  return excursion.result(slot_in<unaryfunc>(binding)(given.values[0]));
}

template <size_t kSelf>
KR_ALWAYS_INLINE Ref binary(Excursion& excursion, const Binding& binding, CArguments given) {
  return excursion.result(
      slot_in<binaryfunc>(binding)(given.values[kSelf], given.values[1 - kSelf]));
}

template <size_t kSelf>
Ref power(Excursion& excursion, const Binding& binding, CArguments given) {
  return excursion.result(slot_in<ternaryfunc>(binding)(
      given.values[kSelf], given.values[1 - kSelf], optional(given, 2, Py_None)));
}

template <int kComparison>
KR_ALWAYS_INLINE Ref comparison(Excursion& excursion, const Binding& binding, CArguments given) {
  return excursion.result(
      slot_in<richcmpfunc>(binding)(given.values[0], given.values[1], kComparison));
}

KR_ALWAYS_INLINE Ref truth(Excursion& excursion, const Binding& binding, CArguments given) {
  const int answer = slot_in<inquiry>(binding)(given.values[0]);
  KR_TRY(excursion.status(answer));
  return Value::from_bool(answer != 0);
}

Ref membership(Excursion& excursion, const Binding& binding, CArguments given) {
  const int answer = slot_in<objobjproc>(binding)(given.values[0], given.values[1]);
  KR_TRY(excursion.status(answer));
  return Value::from_bool(answer != 0);
}

// A length or a hash. Neither can be -1.
KR_ALWAYS_INLINE Ref measure(Excursion& excursion, const Binding& binding, CArguments given) {
  const Py_ssize_t answer = slot_in<lenfunc>(binding)(given.values[0]);
  return answer == -1 || excursion.has_error() ? excursion.fail()
                                               : make_int(running_thread(), answer);
}

KR_ALWAYS_INLINE Ref next(Excursion& excursion, const Binding& binding, CArguments given) {
  PyObject* const item = slot_in<iternextfunc>(binding)(given.values[0]);
  return item == nullptr && !excursion.has_error() ? Ref(Absent) : excursion.result(item);
}

// With no value, these two delete.
KR_ALWAYS_INLINE Ref store(Excursion& excursion, const Binding& binding, CArguments given) {
  return none_unless_failed(excursion, slot_in<objobjargproc>(binding)(
                                           given.values[0], given.values[1], optional(given, 2)));
}

Result<Py_ssize_t> position_in(Excursion& excursion, CArguments given) {
  PyObject* const key = given.values[1];
  if (PyIndex_Check(key) == 0) {
    return raise(running_thread(), TypeError, "sequence index must be integer, not '{}'",
                 type_name_of(key));
  }
  Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
  const auto length = reinterpret_cast<lenfunc>(slot_of(Py_TYPE(given.values[0]), Py_sq_length));
  if (index < 0 && length != nullptr && !excursion.has_error()) {
    index += length(given.values[0]);
  }
  return excursion.has_error() ? Result<Py_ssize_t>(excursion.fail()) : index;
}

Ref store_at(Excursion& excursion, const Binding& binding, CArguments given) {
  const Py_ssize_t index = KR_TRY(position_in(excursion, given));
  return none_unless_failed(
      excursion, slot_in<ssizeobjargproc>(binding)(given.values[0], index, optional(given, 2)));
}

Ref item_at(Excursion& excursion, const Binding& binding, CArguments given) {
  const Py_ssize_t index = KR_TRY(position_in(excursion, given));
  return excursion.result(slot_in<ssizeargfunc>(binding)(given.values[0], index));
}

Ref repetition(Excursion& excursion, const Binding& binding, CArguments given) {
  if (PyIndex_Check(given.values[1]) == 0) {
    return raise(running_thread(), TypeError, "can't multiply sequence by non-int of type '{}'",
                 type_name_of(given.values[1]));
  }
  const Py_ssize_t times = PyNumber_AsSsize_t(given.values[1], PyExc_OverflowError);
  return excursion.has_error()
             ? excursion.fail()
             : excursion.result(slot_in<ssizeargfunc>(binding)(given.values[0], times));
}

Status check_name(PyObject* name) {
  return PyUnicode_Check(name)
             ? Ok
             : raise(running_thread(), TypeError, "attribute name must be string, not '{}'",
                     type_name_of(name));
}

Ref attribute(Excursion& excursion, const Binding& binding, CArguments given) {
  KR_TRY(check_name(given.values[1]));
  const auto function = slot_in<getattrofunc>(binding);
  if (function == PyObject_GenericGetAttr) {  // so a miss needs no exception
    Thread& thread = running_thread();
    return generic_attribute(thread, given.values[0], KR_TRY(value_of(thread, given.values[1])));
  }
  return excursion.result(function(given.values[0], given.values[1]));
}

Ref store_attribute(Excursion& excursion, const Binding& binding, CArguments given) {
  KR_TRY(check_name(given.values[1]));
  return store(excursion, binding, given);
}

Result<char*> c_text(Excursion& excursion, PyObject* name) {
  KR_TRY(check_name(name));
  char* const text = const_cast<char*>(PyUnicode_AsUTF8(name));
  return text != nullptr ? Result<char*>(text) : excursion.fail();
}

Ref attribute_by_text(Excursion& excursion, const Binding& binding, CArguments given) {
  return excursion.result(
      slot_in<getattrfunc>(binding)(given.values[0], KR_TRY(c_text(excursion, given.values[1]))));
}

Ref store_by_text(Excursion& excursion, const Binding& binding, CArguments given) {
  char* const name = KR_TRY(c_text(excursion, given.values[1]));
  return none_unless_failed(
      excursion, slot_in<setattrfunc>(binding)(given.values[0], name, optional(given, 2)));
}

Ref descriptor(Excursion& excursion, const Binding& binding, CArguments given) {
  PyObject* const instance = given.values[1] != Py_None ? given.values[1] : nullptr;
  PyObject* const owner = optional(given, 2) != Py_None ? optional(given, 2) : nullptr;
  if (instance == nullptr && owner == nullptr) {
    return raise(running_thread(), TypeError, "__get__(None, None) is invalid");
  }
  return excursion.result(slot_in<descrgetfunc>(binding)(given.values[0], instance, owner));
}

KR_ALWAYS_INLINE Ref invocation(Excursion& excursion, const Binding& binding, CArguments given) {
  PyObject* const self = given.values[0];
  const auto function = slot_in<ternaryfunc>(binding);
  const vectorcallfunc quick =
      Py_TYPE(self)->tp_call == function ? declared_vectorcall(self) : nullptr;
  const CArguments rest = given.without_first();
  return excursion.result(quick != nullptr && quick != call_in_krait
                              ? quick(self, rest.values, rest.count, rest.keywords)
                              : call_with_tuple(function, self, rest));
}

// `call_with_tuple` passes on one pointer, so the function and its object travel together.
struct Initialization {
  initproc function;
  PyObject* self;
};

Ref initialization(Excursion& excursion, const Binding& binding, CArguments given) {
  const auto run = [](PyObject* first, PyObject* tuple, PyObject* dict) {
    const auto& job = as<Initialization>(first);
    return job.function(job.self, tuple, dict) < 0 ? nullptr : Py_None;
  };
  Initialization job{slot_in<initproc>(binding), given.values[0]};
  return excursion.result(call_with_tuple(run, as_object(&job), given.without_first()));
}

Ref finalization(Excursion& excursion, const Binding& binding, CArguments given) {
  slot_in<destructor>(binding)(given.values[0]);
  return none_unless_failed(excursion, 0);
}

// Another type's `tp_new` would leave part of the instance unmade.
Ref construction(Excursion& excursion, const Binding& binding, CArguments given) {
  auto function = slot_in<newfunc>(binding);
  const PyTypeObject& cls = as<PyTypeObject>(given.values[0]);
  if (function == nullptr) {
    return raise(running_thread(), TypeError, "cannot create '{}' instances", cls.tp_name);
  }
  const PyTypeObject* maker = &cls;
  while (maker != binding.owner && is_dynamic_bounce(Py_tp_new, maker)) {
    maker = maker->tp_base;
  }
  if (maker != binding.owner && maker->tp_new != function) {
    // Calling a class finds this if a mixin comes first, or if its `tp_new` was set once ready.
    const Value known = find_in_type(krait_type_of(maker), "__new__"_name);
    if (maker->tp_new == nullptr || binding_of(known) != &binding) {
      return raise(running_thread(), TypeError, "{}.__new__({}) is not safe, use {}.__new__()",
                   binding.owner->tp_name, cls.tp_name, maker->tp_name);
    }
    function = maker->tp_new;
  }
  const auto as_ternary = reinterpret_cast<ternaryfunc>(function);
  return excursion.result(call_with_tuple(as_ternary, given.values[0], given.without_first()));
}

struct Wrapper {
  int slot;
  const char* signature;
  KrClosureBody body;
  KrFunctionRole role = KR_ROLE_METHOD;
};

#define KR_OPERATOR(name, slot)                                                   \
  {Py_nb_##slot, "__" #name "__(self, value, /)", enter_c<binary<0>, 2>},         \
      {Py_nb_##slot, "__r" #name "__(self, value, /)", enter_c<binary<1>, 2>}, {  \
    Py_nb_inplace_##slot, "__i" #name "__(self, value, /)", enter_c<binary<0>, 2> \
  }

// Of two rows with one name, the first whose slot the type has wins.
constexpr Wrapper kWrappers[] = {
    {Py_tp_repr, "__repr__(self, /)", enter_c<unary, 1>},
    {Py_tp_str, "__str__(self, /)", enter_c<unary, 1>},
    {Py_tp_hash, "__hash__(self, /)", enter_c<measure, 1>},
    {Py_tp_call, "__call__(self, /, *args, **kwargs)", enter_c_by_count<invocation>},
    {Py_tp_init, "__init__(self, /, *args, **kwargs)", enter_c<initialization>},
    {Py_tp_finalize, "__del__(self, /)", enter_c<finalization>},
    {Py_tp_getattro, "__getattribute__(self, name, /)", enter_c<attribute, 2>},
    {Py_tp_getattr, "__getattribute__(self, name, /)", enter_c<attribute_by_text>},
    {Py_tp_setattro, "__setattr__(self, name, value, /)", enter_c<store_attribute>},
    {Py_tp_setattro, "__delattr__(self, name, /)", enter_c<store_attribute>},
    {Py_tp_setattr, "__setattr__(self, name, value, /)", enter_c<store_by_text>},
    {Py_tp_setattr, "__delattr__(self, name, /)", enter_c<store_by_text>},
    {Py_tp_descr_get, "__get__(self, instance, owner=None, /)", enter_c<descriptor>},
    {Py_tp_descr_set, "__set__(self, instance, value, /)", enter_c<store>},
    {Py_tp_descr_set, "__delete__(self, instance, /)", enter_c<store>},
    {Py_tp_richcompare, "__lt__(self, value, /)", enter_c<comparison<Py_LT>, 2>},
    {Py_tp_richcompare, "__le__(self, value, /)", enter_c<comparison<Py_LE>, 2>},
    {Py_tp_richcompare, "__eq__(self, value, /)", enter_c<comparison<Py_EQ>, 2>},
    {Py_tp_richcompare, "__ne__(self, value, /)", enter_c<comparison<Py_NE>, 2>},
    {Py_tp_richcompare, "__gt__(self, value, /)", enter_c<comparison<Py_GT>, 2>},
    {Py_tp_richcompare, "__ge__(self, value, /)", enter_c<comparison<Py_GE>, 2>},
    {Py_tp_iter, "__iter__(self, /)", enter_c<unary, 1>},
    {Py_tp_iternext, "__next__(self, /)", enter_c<next, 1>},
    {Py_am_await, "__await__(self, /)", enter_c<unary, 1>},
    {Py_am_aiter, "__aiter__(self, /)", enter_c<unary, 1>},
    {Py_am_anext, "__anext__(self, /)", enter_c<unary, 1>},

    KR_OPERATOR(add, add),
    KR_OPERATOR(sub, subtract),
    KR_OPERATOR(mul, multiply),
    KR_OPERATOR(matmul, matrix_multiply),
    KR_OPERATOR(truediv, true_divide),
    KR_OPERATOR(floordiv, floor_divide),
    KR_OPERATOR(mod, remainder),
    KR_OPERATOR(lshift, lshift),
    KR_OPERATOR(rshift, rshift),
    {Py_nb_and, "__and__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_and, "__rand__(self, value, /)", enter_c<binary<1>, 2>},
    {Py_nb_inplace_and, "__iand__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_or, "__or__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_or, "__ror__(self, value, /)", enter_c<binary<1>, 2>},
    {Py_nb_inplace_or, "__ior__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_xor, "__xor__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_xor, "__rxor__(self, value, /)", enter_c<binary<1>, 2>},
    {Py_nb_inplace_xor, "__ixor__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_divmod, "__divmod__(self, value, /)", enter_c<binary<0>, 2>},
    {Py_nb_divmod, "__rdivmod__(self, value, /)", enter_c<binary<1>, 2>},
    {Py_nb_power, "__pow__(self, value, mod=None, /)", enter_c<power<0>>},
    {Py_nb_power, "__rpow__(self, value, mod=None, /)", enter_c<power<1>>},
    {Py_nb_inplace_power, "__ipow__(self, value, mod=None, /)", enter_c<power<0>>},
    {Py_nb_negative, "__neg__(self, /)", enter_c<unary, 1>},
    {Py_nb_positive, "__pos__(self, /)", enter_c<unary, 1>},
    {Py_nb_absolute, "__abs__(self, /)", enter_c<unary, 1>},
    {Py_nb_invert, "__invert__(self, /)", enter_c<unary, 1>},
    {Py_nb_int, "__int__(self, /)", enter_c<unary, 1>},
    {Py_nb_float, "__float__(self, /)", enter_c<unary, 1>},
    {Py_nb_index, "__index__(self, /)", enter_c<unary, 1>},
    {Py_nb_bool, "__bool__(self, /)", enter_c<truth, 1>},

    {Py_sq_length, "__len__(self, /)", enter_c<measure, 1>},
    {Py_mp_length, "__len__(self, /)", enter_c<measure, 1>},
    {Py_mp_subscript, "__getitem__(self, key, /)", enter_c<binary<0>, 2>},
    {Py_mp_ass_subscript, "__setitem__(self, key, value, /)", enter_c<store, 3>},
    {Py_mp_ass_subscript, "__delitem__(self, key, /)", enter_c<store>},
    {Py_sq_item, "__getitem__(self, key, /)", enter_c<item_at, 2>},
    {Py_sq_ass_item, "__setitem__(self, key, value, /)", enter_c<store_at>},
    {Py_sq_ass_item, "__delitem__(self, key, /)", enter_c<store_at>},
    {Py_sq_contains, "__contains__(self, key, /)", enter_c<membership>},
    {Py_sq_concat, "__add__(self, value, /)", enter_c<binary<0>, 2>, KR_ROLE_SEQUENCE_OPERATOR},
    {Py_sq_inplace_concat, "__iadd__(self, value, /)", enter_c<binary<0>, 2>,
     KR_ROLE_SEQUENCE_OPERATOR},
    {Py_sq_repeat, "__mul__(self, value, /)", enter_c<repetition>, KR_ROLE_SEQUENCE_OPERATOR},
    {Py_sq_repeat, "__rmul__(self, value, /)", enter_c<repetition>, KR_ROLE_SEQUENCE_OPERATOR},
    {Py_sq_inplace_repeat, "__imul__(self, value, /)", enter_c<repetition>,
     KR_ROLE_SEQUENCE_OPERATOR}};

#undef KR_OPERATOR

void* generic_function_for(int slot) {
  if (slot == Py_tp_getattro || slot == Py_tp_setattro) {
    return slot == Py_tp_getattro ? reinterpret_cast<void*>(PyObject_GenericGetAttr)
                                  : reinterpret_cast<void*>(PyObject_GenericSetAttr);
  }
  return nullptr;
}

// What a wrapper for the slot should call; null for no wrapper. Backends cache an attribute only if
// `object`'s own methods find it. Those will do, unless the `__dict__` is in the C struct.
void* wrapped_function(const PyTypeObject* type, const Type& owner, int slot) {
  void* const function = slot_of(type, slot);
  void* const generic = generic_function_for(slot);
  if (generic == nullptr) {
    return function != reinterpret_cast<void*>(_PyObject_NextNotImplemented) ? function : nullptr;
  }
  if (has_own_dict_slot(type) && !has_own_dict_slot(type->tp_base)) {
    void* const inherited = slot_of(type->tp_base, slot);
    return function != nullptr ? function : (inherited != nullptr ? inherited : generic);
  }
  const bool is_plain =
      owner.base->has(slot == Py_tp_getattro ? kPlainGetAttribute : kPlainSetAttribute);
  return function == generic && is_plain ? nullptr : function;
}

Status set_default(Thread& thread, Type& owner, Value name, Value value) {
  return find_name(owner.attributes, name) ? Ok : dict_set(thread, owner.attributes, name, value);
}

Status add_constructor(Thread& thread, PyTypeObject* type, Type& owner) {
  if (type->tp_new == type->tp_base->tp_new && owner.base->twin == type->tp_base) {
    owner.flags |= kInheritsNew;
    return Ok;
  }
  const Binding binding{
      .owner = type, .slot = Py_tp_new, .function = reinterpret_cast<void*>(type->tp_new)};
  return set_default(
      thread, owner, "__new__"_name,
      KR_TRY(make_binding(thread, binding, KR_ROLE_CLASS_METHOD, "__new__(cls, /, *args, **kwargs)",
                          nullptr, enter_c<construction>)));
}

}  // namespace

Status add_wrappers(Thread& thread, PyTypeObject* type, Type& owner) {
  if (type->tp_hash == nullptr && type->tp_richcompare != nullptr) {
    type->tp_hash = PyObject_HashNotImplemented;
  }
  if (type->tp_hash == PyObject_HashNotImplemented) {
    KR_TRY(set_default(thread, owner, "__hash__"_name, None));
  }
  for (const Wrapper& wrapper : kWrappers) {
    if (void* const function = wrapped_function(type, owner, wrapper.slot)) {
      const std::string_view signature = wrapper.signature;
      const Binding binding{.owner = type, .slot = wrapper.slot, .function = function};
      KR_TRY(set_default(thread, owner,
                         KR_TRY(intern(thread, signature.substr(0, signature.find('(')))),
                         KR_TRY(make_binding(thread, binding, wrapper.role, wrapper.signature,
                                             nullptr, wrapper.body))));
    }
  }
  return add_constructor(thread, type, owner);
}

}  // namespace krait::cpython
