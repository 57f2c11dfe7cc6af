// The slots that call Krait's special methods. Each comes in two kinds. A class of Python's has
// the *dynamic* one, which finds the method in the object's own class. A built-in type has one that
// finds it in the object's nearest built-in ancestor, since that is how a C subclass calls its
// base.
#include "forms/form.h"
#include "types/bindings.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

bool is_builtin(const Type& type) {
  return !type.has(kForeign) && !type.is_written_in_python();
}

Type& builtin_ancestor(Type& type, Special which) {
  for (const Value ancestor : is_builtin(type) || !type.mro ? Items() : tuple_items(type.mro)) {
    if (is_builtin(ancestor.as<Type>()) && ancestor.as<Type>().special(which) != nullptr) {
      return ancestor.as<Type>();
    }
  }
  return is_builtin(type) ? type : builtin_type(KR_KIND_OTHER).as<Type>();
}

bool is_sequence_operator(const Type& type, Special which) {
  const int bit = static_cast<int>(which) - static_cast<int>(Special::Add);
  return bit >= 0 && (type.sequence_operators >> bit & 1) != 0;
}

bool has_numeric(const Type& type, Special which) {
  return type.special(which) != nullptr && !is_sequence_operator(type, which);
}

template <bool kIsDynamic>
struct Bounces {
  static Type& owner_for(Value self, Special which) {
    return kIsDynamic ? class_of(self) : builtin_ancestor(class_of(self), which);
  }

  // Whether the operation as Python code does it would find the same method.
  static bool is_ordinary(Value self) { return kIsDynamic || is_builtin(class_of(self)); }

  static Ref invoke(Thread& thread, Special which, Arguments arguments) {
    Type& owner = owner_for(arguments[0], which);
    if (owner.special(which) == nullptr) {
      return raise_with(thread, AttributeError, name_of(which));
    }
    if (!is_ordinary(arguments[0])) {
      return call(thread, find_in_type(owner, name_of(which)), arguments);
    }
    return Ref::adopt(
        owner.special(which)(&thread, arguments.data(), arguments.size(), arguments.keywords));
  }

  static Status invoke_for_effect(Thread& thread, Special which, Arguments arguments) {
    KR_TRY(invoke(thread, which, arguments));
    return Ok;
  }

  static PyObject* forward(Special which, PyObject* self) {
    return api([&](Thread& thread, Value it) { return invoke(thread, which, {it}); }, self);
  }

  static PyObject* forward(Special which, PyObject* self, PyObject* other) {
    return api(
        [&](Thread& thread, Value it, Value that) {
          return invoke(thread, which, {it, that});
        },
        self, other);
  }

  template <Special kWhich>
  static PyObject* unary(PyObject* self) {
    return forward(kWhich, self);
  }

  template <Special kWhich>
  static PyObject* with_operand(PyObject* self, PyObject* other) {
    return forward(kWhich, self, other);
  }

  template <Special kWhich>
  static PyObject* with_number(PyObject* self, Py_ssize_t number) {
    const Owned boxed(PyLong_FromSsize_t(number));
    return boxed != nullptr ? forward(kWhich, self, boxed) : nullptr;
  }

  static Ref try_operand(Thread& thread, Special which, Value self, Value other, Value modulus) {
    Type& owner = owner_for(self, which);
    if (!has_numeric(owner, which)) {
      return NotImplemented;
    }
    return modulus.is_none()
               ? invoke(thread, which, {self, other})
               : call(thread, find_in_type(owner, name_of(which)), {self, other, modulus});
  }

  // One slot serves both operands, and is called once if they share it.
  static PyObject* operate(int slot, void* function, Special forward, Special reflected,
                           PyObject* left, PyObject* right, PyObject* modulus) {
    const bool asks_left = !kIsDynamic || slot_of(Py_TYPE(left), slot) == function;
    bool asks_right = Py_TYPE(left) != Py_TYPE(right) && slot_of(Py_TYPE(right), slot) == function;
    return api(
        [&](Thread& thread, Value first, Value second, Value third) {
          Ref result = NotImplemented;
          const Value name = name_of(reflected);
          if (asks_left && asks_right && is_subtype(class_of(second), class_of(first)) &&
              find_in_type(class_of(second), name) != find_in_type(class_of(first), name)) {
            result = try_operand(thread, reflected, second, first, third);
            asks_right = false;
          }
          if (result == NotImplemented && asks_left) {
            result = try_operand(thread, forward, first, second, third);
          }
          if (result == NotImplemented && asks_right) {
            result = try_operand(thread, reflected, second, first, third);
          }
          return result;
        },
        left, right, modulus);
  }

  template <int kSlot, Special kForward, Special kReflected>
  static PyObject* binary(PyObject* left, PyObject* right) {
    return operate(kSlot, reinterpret_cast<void*>(binary<kSlot, kForward, kReflected>), kForward,
                   kReflected, left, right, Py_None);
  }

  static PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
    return operate(Py_nb_power, reinterpret_cast<void*>(power), Special::Pow, Special::RPow, base,
                   exponent, modulus);
  }

  static PyObject* power_in_place(PyObject* base, PyObject* exponent, PyObject* /*modulus*/) {
    return forward(Special::IPow, base, exponent);
  }

  static PyObject* comparison(PyObject* self, PyObject* other, int which) {
    return forward(Special::Lt + which, self, other);
  }

  static Py_hash_t hash(PyObject* self) {
    return api(
        [](Thread& thread, Value it) -> Result<int64_t> {
          return is_ordinary(it) ? hash_of(thread, it)
                                 : to_int64(thread, KR_TRY(invoke(thread, Special::Hash, {it})));
        },
        self);
  }

  static Py_ssize_t length(PyObject* self) {
    return api(
        [](Thread& thread, Value it) -> Result<int64_t> {
          return is_ordinary(it) ? length_of(thread, it)
                                 : to_int64(thread, KR_TRY(invoke(thread, Special::Len, {it})));
        },
        self);
  }

  static int truth(PyObject* self) {
    return api(
        [](Thread& thread, Value it) -> Result<bool> {
          return is_true(thread,
                         is_ordinary(it) ? it : KR_TRY(invoke(thread, Special::Bool, {it})));
        },
        self);
  }

  static int membership(PyObject* self, PyObject* item) {
    const Owned answer(forward(Special::Contains, self, item));
    return answer != nullptr ? PyObject_IsTrue(answer) : -1;
  }

  static PyObject* next(PyObject* self) {
    return api(
        [](Thread& thread, Value it) -> Result<PyObject*> {
          KR_TRY(check_stack(thread));
          const Ref item = KR_TRY(invoke(thread, Special::Next, {it}));
          return item.is_absent() ? nullptr : KR_TRY(to_c(thread, item));
        },
        self);
  }

  static PyObject* attribute(PyObject* self, PyObject* name) {
    return api(
        [](Thread& thread, Value it, Value spelled) -> Ref {
          const Ref key = KR_TRY(attribute_name(thread, spelled));
          return is_ordinary(it) ? get_attribute(thread, it, key)
                                 : invoke(thread, Special::GetAttribute, {it, key});
        },
        self, name);
  }

  // A null value deletes.
  template <Special kStore, Special kDelete>
  static int store(PyObject* self, PyObject* key, PyObject* value) {
    return api(
        [](Thread& thread, Value it, Value where, Value what) -> Status {
          if (kStore == Special::SetItem && is_ordinary(it)) {
            return set_item(thread, it, where, what);
          }
          return what.is_absent() ? invoke_for_effect(thread, kDelete, {it, where})
                                  : invoke_for_effect(thread, kStore, {it, where, what});
        },
        self, key, Optional{value});
  }

  static int store_at(PyObject* self, Py_ssize_t index, PyObject* value) {
    const Owned key(PyLong_FromSsize_t(index));
    return key != nullptr ? store<Special::SetItem, Special::DelItem>(self, key, value) : -1;
  }

  static PyObject* descriptor(PyObject* self, PyObject* instance, PyObject* owner) {
    return api(
        [](Thread& thread, Value it, Value object, Value cls) {
          return invoke(thread, Special::Get, {it, object.or_else(None), cls.or_else(None)});
        },
        self, Optional{instance}, Optional{owner});
  }

  template <Special kWhich>
  static PyObject* with_any(PyObject* self, PyObject* tuple, PyObject* dict) {
    return api(
        [&](Thread& thread, Value it) -> Ref {
          KR_TRY(check_stack(thread));
          Unpacked unpacked;
          return invoke(thread, kWhich, KR_TRY(unpacked.read(thread, it, tuple, dict)));
        },
        self);
  }

  static int initialize(PyObject* self, PyObject* tuple, PyObject* dict) {
    const Owned result(with_any<Special::Init>(self, tuple, dict));
    if (result != nullptr && result != Py_None) {
      return fail(TypeError, "__init__() should return None, not '{}'", type_name_of(result));
    }
    return result != nullptr ? 0 : -1;
  }

  static PyObject* construct(PyTypeObject* type, PyObject* tuple, PyObject* dict) {
    return api(
        [&](Thread& thread, Value cls) -> Ref {
          Unpacked unpacked;
          const Arguments arguments = KR_TRY(unpacked.read(thread, cls, tuple, dict));
          return kIsDynamic
                     ? call(thread, KR_TRY(get_attribute(thread, cls, "__new__"_name)), arguments)
                     : construct_natively(thread, cls.as<Type>(), arguments.without_first());
        },
        type);
  }

  static void finalize(PyObject* self) {
    PyObject* const pending = PyErr_GetRaisedException();
    if (Owned(forward(Special::Del, self)) == nullptr) {
      PyErr_FormatUnraisable("Exception ignored while calling deallocator of %T", self);
    }
    PyErr_SetRaisedException(pending);
  }
};

// Which types with the method have the slot.
enum class Use : uint8_t { kAny, kNumber, kSequenceOperator, kSequence, kMapping };

struct Bounce {
  int slot = 0;
  Special first = Special::Count;  // the methods that it stands for are these two, or all between
  Special last = Special::Count;
  void* dynamic = nullptr;
  void* builtin = nullptr;
  Use use = Use::kAny;

  template <class Action>
  void for_each_method(Action action) const {
    const bool is_range = slot == Py_tp_richcompare;
    for (Special each = first; each != last; each = is_range ? each + 1 : last) {
      action(each);
    }
    action(last);
  }
};

#define KR_BOUNCE(slot, first, last, use, ...)                          \
  {                                                                     \
    Py_##slot, Special::first, Special::last,                           \
        reinterpret_cast<void*>(&Bounces<true>::__VA_ARGS__),           \
        reinterpret_cast<void*>(&Bounces<false>::__VA_ARGS__), Use::use \
  }
#define KR_UNARY(slot, method) KR_BOUNCE(slot, method, method, kAny, unary<Special::method>)
#define KR_BINARY(slot, method)               \
  KR_BOUNCE(slot, method, R##method, kNumber, \
            binary<Py_##slot, Special::method, Special::R##method>)
#define KR_AUGMENTED(slot, method) \
  KR_BOUNCE(slot, I##method, I##method, kNumber, with_operand<Special::I##method>)

const Bounce kBounces[] = {
    KR_UNARY(tp_repr, Repr),
    KR_UNARY(tp_str, Str),
    KR_UNARY(tp_iter, Iter),
    KR_UNARY(am_await, Await),
    KR_UNARY(am_aiter, AIter),
    KR_UNARY(am_anext, ANext),
    KR_UNARY(nb_negative, Neg),
    KR_UNARY(nb_positive, Pos),
    KR_UNARY(nb_absolute, Abs),
    KR_UNARY(nb_invert, Invert),
    KR_UNARY(nb_int, Int),
    KR_UNARY(nb_float, Float),
    KR_UNARY(nb_index, Index),
    KR_BOUNCE(nb_bool, Bool, Bool, kAny, truth),
    KR_BOUNCE(tp_hash, Hash, Hash, kAny, hash),
    KR_BOUNCE(tp_iternext, Next, Next, kAny, next),
    KR_BOUNCE(tp_call, Call, Call, kAny, with_any<Special::Call>),
    KR_BOUNCE(tp_new, New, New, kAny, construct),
    KR_BOUNCE(tp_init, Init, Init, kAny, initialize),
    KR_BOUNCE(tp_finalize, Del, Del, kAny, finalize),
    KR_BOUNCE(tp_getattro, GetAttribute, GetAttr, kAny, attribute),
    KR_BOUNCE(tp_setattro, SetAttr, DelAttr, kAny, store<Special::SetAttr, Special::DelAttr>),
    KR_BOUNCE(tp_descr_get, Get, Get, kAny, descriptor),
    KR_BOUNCE(tp_descr_set, Set, Delete, kAny, store<Special::Set, Special::Delete>),
    KR_BOUNCE(tp_richcompare, Lt, Ge, kAny, comparison),

    KR_BINARY(nb_add, Add),
    KR_BINARY(nb_subtract, Sub),
    KR_BINARY(nb_multiply, Mul),
    KR_BINARY(nb_matrix_multiply, MatMul),
    KR_BINARY(nb_true_divide, TrueDiv),
    KR_BINARY(nb_floor_divide, FloorDiv),
    KR_BINARY(nb_remainder, Mod),
    KR_BINARY(nb_divmod, DivMod),
    KR_BINARY(nb_lshift, LShift),
    KR_BINARY(nb_rshift, RShift),
    KR_BINARY(nb_and, And),
    KR_BINARY(nb_or, Or),
    KR_BINARY(nb_xor, Xor),
    KR_BOUNCE(nb_power, Pow, RPow, kNumber, power),
    KR_AUGMENTED(nb_inplace_add, Add),
    KR_AUGMENTED(nb_inplace_subtract, Sub),
    KR_AUGMENTED(nb_inplace_multiply, Mul),
    KR_AUGMENTED(nb_inplace_matrix_multiply, MatMul),
    KR_AUGMENTED(nb_inplace_true_divide, TrueDiv),
    KR_AUGMENTED(nb_inplace_floor_divide, FloorDiv),
    KR_AUGMENTED(nb_inplace_remainder, Mod),
    KR_AUGMENTED(nb_inplace_lshift, LShift),
    KR_AUGMENTED(nb_inplace_rshift, RShift),
    KR_AUGMENTED(nb_inplace_and, And),
    KR_AUGMENTED(nb_inplace_or, Or),
    KR_AUGMENTED(nb_inplace_xor, Xor),
    KR_BOUNCE(nb_inplace_power, IPow, IPow, kNumber, power_in_place),

    KR_BOUNCE(mp_length, Len, Len, kMapping, length),
    KR_BOUNCE(mp_subscript, GetItem, GetItem, kAny, with_operand<Special::GetItem>),
    KR_BOUNCE(mp_ass_subscript, SetItem, DelItem, kAny, store<Special::SetItem, Special::DelItem>),
    KR_BOUNCE(sq_length, Len, Len, kSequence, length),
    KR_BOUNCE(sq_item, GetItem, GetItem, kSequence, with_number<Special::GetItem>),
    KR_BOUNCE(sq_ass_item, SetItem, DelItem, kSequence, store_at),
    KR_BOUNCE(sq_contains, Contains, Contains, kAny, membership),
    KR_BOUNCE(sq_concat, Add, Add, kSequenceOperator, with_operand<Special::Add>),
    KR_BOUNCE(sq_inplace_concat, IAdd, IAdd, kSequenceOperator, with_operand<Special::IAdd>),
    KR_BOUNCE(sq_repeat, Mul, Mul, kSequenceOperator, with_number<Special::Mul>),
    KR_BOUNCE(sq_inplace_repeat, IMul, IMul, kSequenceOperator, with_number<Special::IMul>)};

#undef KR_BOUNCE
#undef KR_UNARY
#undef KR_BINARY
#undef KR_AUGMENTED

const Bounce& bounce_for(int slot) {
  static const auto by_slot = [] {
    std::array<Bounce, kSlotCount> all;
    for (const Bounce& bounce : kBounces) {
      all[bounce.slot] = bounce;
    }
    return all;
  }();
  return by_slot[slot];
}

// A class of Python's has every slot that it has the method for. A built-in type is a sequence or
// a mapping.
bool suits(const Bounce& bounce, const Type& type) {
  const bool is_class = type.has(kHeapType);
  switch (bounce.use) {
    case Use::kNumber:
      return has_numeric(type, bounce.first) || has_numeric(type, bounce.last);
    case Use::kSequenceOperator:
      return is_sequence_operator(type, bounce.first);
    case Use::kSequence:
      return is_class || (type.special(Special::Len) != nullptr &&
                          !type.has(KR_TYPE_MAPPING | KR_TYPE_ONLY_INDEXED));
    case Use::kMapping:
      return is_class || type.special(Special::GetItem) != nullptr;
    default:
      return true;
  }
}

void* choose_slot(const Bounce& bounce, Type& type, const PyTypeObject* twin) {
  Type* const base = twin->tp_base != nullptr ? &krait_type_of(twin->tp_base) : nullptr;
  void* const inherited = base != nullptr ? slot_of(twin->tp_base, bounce.slot) : nullptr;
  bool has_any = false;
  bool is_as_in_base = base != nullptr;
  bool is_all_wrappers = true;
  void* wrapped = nullptr;
  bounce.for_each_method([&](Special which) {
    const Value method = find_in_type(type, name_of(which));
    const Binding* const binding = method ? binding_of(method) : nullptr;
    has_any = has_any || method;
    is_as_in_base = is_as_in_base && method == find_in_type(*base, name_of(which));
    if (binding != nullptr && binding->slot == bounce.slot &&
        (wrapped == nullptr || wrapped == binding->function) &&
        is_subtype(type, krait_type_of(binding->owner))) {
      wrapped = binding->function;
    } else if (method) {
      is_all_wrappers = false;
    }
  });
  if (bounce.use == Use::kSequenceOperator && type.has(kHeapType)) {
    return inherited;
  }
  if (!has_any || !suits(bounce, type)) {
    return nullptr;
  }
  if (bounce.slot == Py_tp_hash && find_in_type(type, "__hash__"_name).is_none()) {
    return reinterpret_cast<void*>(PyObject_HashNotImplemented);
  }
  if (is_as_in_base && (inherited != nullptr || bounce.slot == Py_tp_new)) {
    return inherited;
  }
  if (is_all_wrappers) {
    // The `tp_new` of a mixin would leave the fields of the base unmade.
    const bool is_made_by_base = bounce.slot == Py_tp_new && inherited != nullptr &&
                                 !is_bounce(Py_tp_new, twin->tp_base) &&
                                 twin->tp_base->tp_new != PyBaseObject_Type.tp_new;
    return is_made_by_base ? inherited : wrapped;
  }
  return is_builtin(type) ? bounce.builtin : bounce.dynamic;
}

void set_slot(const Bounce& bounce, Type& type, PyTypeObject* twin) {
  if (void** const place = place_of_slot(twin, bounce.slot)) {
    *place = choose_slot(bounce, type, twin);
  }
  if (bounce.slot == Py_tp_call && twin->tp_call == bounce.dynamic) {
    twin->tp_flags &= ~Py_TPFLAGS_HAVE_VECTORCALL;
  }
}

PySendResult send(PyObject* receiver, PyObject* value, PyObject** result) {
  bool has_returned = false;
  *result =
      api([&](Thread& thread, Value self,
              Value sent) { return send_value(thread, self, sent.or_else(None), &has_returned); },
          receiver, Optional{value});
  return *result == nullptr ? PYGEN_ERROR : (has_returned ? PYGEN_RETURN : PYGEN_NEXT);
}

void set_buffer_slots(Type& type, PyTypeObject* twin) {
  const Value method = find_in_type(type, "__buffer__"_name);
  const PyTypeObject* const base = twin->tp_base;
  if (base != nullptr && base->tp_as_buffer != nullptr &&
      method == find_in_type(krait_type_of(base), "__buffer__"_name)) {
    *twin->tp_as_buffer = *base->tp_as_buffer;
  } else if (method) {
    *twin->tp_as_buffer = {lend_krait_buffer, return_krait_buffer};
  }
}

}  // namespace

void set_bounces(Type& type, PyTypeObject* twin) {
  for (const Bounce& bounce : kBounces) {
    set_slot(bounce, type, twin);
  }
  set_buffer_slots(type, twin);
  if (type.instance_kind == KR_KIND_GENERATOR || type.instance_kind == KR_KIND_COROUTINE) {
    twin->tp_as_async->am_send = send;
  }
}

void update_bounces(Type& type, Value name) {
  // A class has a twin only if its bases have.
  for (std::vector<Type*> pending{&type}; !pending.empty();) {
    Type& next = *pending.back();
    pending.pop_back();
    auto* const twin = static_cast<PyTypeObject*>(next.twin);
    if (twin == nullptr || !next.mro) {
      continue;
    }
    for (const Bounce& bounce : kBounces) {
      bool is_concerned = !name;
      bounce.for_each_method([&](Special which) { is_concerned |= name_of(which) == name; });
      if (is_concerned && bounce.use != Use::kSequenceOperator) {
        set_slot(bounce, next, twin);
      }
    }
    for (const SubclassLink* link = next.subclasses; link != nullptr; link = link->next) {
      pending.push_back(link->subclass);
    }
  }
}

bool is_dynamic_bounce(int slot, const PyTypeObject* type) {
  return slot_of(type, slot) == bounce_for(slot).dynamic;
}

bool is_bounce(int slot, const PyTypeObject* type) {
  return is_dynamic_bounce(slot, type) || slot_of(type, slot) == bounce_for(slot).builtin;
}

}  // namespace krait::cpython
