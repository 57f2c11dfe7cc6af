// Weak proxies, which pass every operation on to their object for as long as that lives.
#include "memory/weak_references.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

struct Proxy : WeakReference {
  static constexpr uint8_t kKind = KR_KIND_OTHER;
};

struct CallableProxy : Proxy {};

// The object behind a proxy; any other value as it is.
Ref unwrap(Thread& thread, Value value) {
  if (&class_of(value) != &builtin<Proxy>() && &class_of(value) != &builtin<CallableProxy>()) {
    return value;
  }
  KR_TRY(check_stack(thread));
  Ref referent = value.as<Proxy>().get();
  if (referent.is_none()) {
    return raise(thread, ReferenceError, "weakly-referenced object no longer exists");
  }
  return referent;
}

template <auto kOperation, class... Operands>
auto forward(Thread& thread, Value self, Operands... operands)
    -> decltype(kOperation(thread, self, operands...)) {
  return kOperation(thread, KR_TRY(unwrap(thread, self)), operands...);
}

Ref get_by_name(Thread& thread, Value object, Value name) {
  return get_named_attribute(thread, object, name, false);
}

// `value` is Absent for `del`.
Status set_by_name(Thread& thread, Value object, Value name, Value value) {
  return set_named_attribute(thread, object, name, value);
}

Ref next_of(Thread& thread, Value object) {
  if (!has_special(object, Special::Next)) {
    return raise(thread, TypeError, "Weakref proxy referenced a non-iterator '{!t}' object",
                 object);
  }
  return call_special(thread, Special::Next, object);
}

template <KrUnaryOperator kOperator>
Ref unary(Thread& thread, Value self) {
  return unary_operation(thread, kOperator, KR_TRY(unwrap(thread, self)));
}

template <int kOperator>
Ref binary(Thread& thread, Value left, Value right) {
  const Ref first = KR_TRY(unwrap(thread, left));
  return binary_operation(thread, kOperator, first, KR_TRY(unwrap(thread, right)));
}

Ref compare_objects(Thread& thread, KrComparison comparison, Value left, Value right) {
  const Ref first = KR_TRY(unwrap(thread, left));
  return compare(thread, comparison, first, KR_TRY(unwrap(thread, right)));
}

// For the operations that only a built-in function offers.
template <detail::Literal kName>
Ref apply_builtin(Thread& thread, Arguments operands) {
  RefVector objects;
  for (const Value operand : operands) {
    objects.push_back(KR_TRY(unwrap(thread, operand)));
  }
  const Ref function = KR_TRY(get_attribute(thread, world().builtins, operator""_name<kName>()));
  return call(thread, function, Items(objects));
}

template <detail::Literal kName>
Ref apply_method(Thread& thread, Value self) {
  const Ref object = KR_TRY(unwrap(thread, self));
  return call_method(thread, operator""_name<kName>(), {object});
}

Ref repr(Thread& thread, Proxy& self) {
  const Ref referent = self.get();
  if (referent.is_none()) {
    return format(thread, "<weakproxy at {}; dead>", address_of(self));
  }
  return format(thread, "<weakproxy at {}; to '{}' at {}>", address_of(self),
                KR_TRY(name_for_errors(thread, class_of(referent))), address_of(referent));
}

template <int kOperator>
void define_operator(const TypeBuilder& type, const char* plain, const char* reflected,
                     const char* in_place) {
  type.binary_operator<binary<kOperator>>(plain, reflected);
  type.special(in_place, named<binary<kOperator + KR_IN_PLACE>>);
}

void define_arithmetic(const TypeBuilder& type) {
#define KR_OPERATOR(which, name)                                                                \
  define_operator<which>(type, "__" name "__(self, value, /)", "__r" name "__(self, value, /)", \
                         "__i" name "__(self, value, /)")
  KR_OPERATOR(KR_ADD, "add");
  KR_OPERATOR(KR_SUBTRACT, "sub");
  KR_OPERATOR(KR_MULTIPLY, "mul");
  KR_OPERATOR(KR_MATRIX_MULTIPLY, "matmul");
  KR_OPERATOR(KR_TRUE_DIVIDE, "truediv");
  KR_OPERATOR(KR_FLOOR_DIVIDE, "floordiv");
  KR_OPERATOR(KR_REMAINDER, "mod");
  KR_OPERATOR(KR_LEFT_SHIFT, "lshift");
  KR_OPERATOR(KR_RIGHT_SHIFT, "rshift");
  KR_OPERATOR(KR_AND, "and");
  KR_OPERATOR(KR_OR, "or");
  KR_OPERATOR(KR_XOR, "xor");
#undef KR_OPERATOR
  type.special("__pow__(self, value, mod=None, /)", named<apply_builtin<"pow">>);
  type.special("__rpow__(self, value, mod=None, /)",
               [](Thread& thread, Value self, Value base, Value modulus) {
                 return apply_builtin<"pow">(thread, {base, self, modulus.or_else(None)});
               });
  type.special("__ipow__(self, value, /)", named<binary<int{KR_POWER} + KR_IN_PLACE>>);
  type.special("__divmod__(self, value, /)", named<apply_builtin<"divmod">>);
  type.special("__rdivmod__(self, value, /)", [](Thread& thread, Value self, Value dividend) {
    return apply_builtin<"divmod">(thread, {dividend, self});
  });
  type.special("__neg__(self, /)", named<unary<KR_NEGATIVE>>);
  type.special("__pos__(self, /)", named<unary<KR_POSITIVE>>);
  type.special("__invert__(self, /)", named<unary<KR_INVERT>>);
  type.special("__abs__(self, /)", named<apply_builtin<"abs">>);
  type.special("__int__(self, /)", named<apply_builtin<"int">>);
  type.special("__float__(self, /)", named<apply_builtin<"float">>);
  type.special("__index__(self, /)", named<forward<to_index>>);
}

void define_proxy(const TypeBuilder& type) {
  type.special("__repr__(self, /)", named<repr>);
  type.attribute("__hash__", None);
  type.special("__getattribute__(self, name, /)", named<forward<get_by_name, Value>>);
  type.special("__setattr__(self, name, value, /)", named<forward<set_by_name, Value, Value>>);
  type.special("__delattr__(self, name, /)", named<forward<set_by_name, Value, Value>>);
  type.special("__str__(self, /)", named<forward<str_of>>);
  type.special("__bytes__(self, /)", named<apply_method<"__bytes__">>);
  type.special("__bool__(self, /)", named<forward<is_true>>);
  type.special("__len__(self, /)", named<forward<length_of>>);
  type.special("__getitem__(self, key, /)", named<forward<get_item, Value>>);
  type.special("__setitem__(self, key, value, /)", named<forward<set_item, Value, Value>>);
  type.special("__delitem__(self, key, /)", named<forward<set_item, Value, Value>>);
  type.special("__contains__(self, key, /)", named<forward<contains, Value>>);
  type.special("__iter__(self, /)", named<forward<get_iterator>>);
  type.special("__next__(self, /)", named<forward<next_of>>);
  type.special("__reversed__(self, /)", named<apply_method<"__reversed__">>);
  type.comparisons<compare_objects>();
  define_arithmetic(type);
}

Ref make_proxy(Thread& thread, Value object, Value callback) {
  if (is_callable(object)) {
    return make_weak_reference<CallableProxy>(thread, builtin<CallableProxy>(), object, callback);
  }
  return make_weak_reference<Proxy>(thread, builtin<Proxy>(), object, callback);
}

}  // namespace

void define_weak_proxies(const Builder& module) {
  Thread& thread = module.thread();
  // Most programs make no proxy, so the types are defined at the first import.
  if (builtin<Proxy>().display_name == nullptr) {
    define_proxy(define_type<Proxy>(thread, "weakref.ProxyType", nullptr));
    const TypeBuilder callable =
        define_type<CallableProxy>(thread, "weakref.CallableProxyType", nullptr);
    define_proxy(callable);
    callable.special("__call__(self, /, *args, **kwargs)", named<forward<call, Arguments>>);
  }
  module.attribute("ProxyType", Value(builtin<Proxy>()));
  module.attribute("CallableProxyType", Value(builtin<CallableProxy>()));
  module.function("proxy(object, callback=None, /)",
                  "Return a stand-in for the object that does not keep it alive.",
                  named<make_proxy>);
}

}  // namespace krait
