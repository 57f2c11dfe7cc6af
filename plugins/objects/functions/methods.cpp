// Bound methods, `classmethod` and `staticmethod`.
#include "containers/common.h"

namespace krait {
namespace {

Ref construct_method(Thread& thread, Value /*cls*/, Value function, Value self) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "first argument must be callable");
  }
  if (self.is_none()) {
    return raise(thread, TypeError, "instance must not be None");
  }
  return make_method(thread, function, self);
}

Ref describe_method(Thread& thread, Method& method) {
  Ref name = KR_TRY(find_attribute(thread, method.function, "__qualname__"_name));
  if (name.is_absent()) {
    name = KR_TRY(find_attribute(thread, method.function, "__name__"_name));
  }
  return format(thread, "<bound method {} of {!r}>", name.is_str() ? Value(name) : "?"_name,
                Value(method.self));
}

Ref methods_equal(Thread& thread, Method& method, Value other) {
  if (!other.is<Method>()) {
    return NotImplemented;
  }
  return Value::from_bool(Value(method.self) == Value(other.as<Method>().self) &&
                          KR_TRY(equals(thread, method.function, other.as<Method>().function)));
}

void define_method(Thread& thread) {
  const TypeBuilder type = define_type<Method>(thread, "method", "A function bound to an object.",
                                               KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, function, instance, /)", named<construct_method>);
  type.special("__call__(self, /, *args, **kwargs)", named<call>);
  type.special("__repr__(self, /)", named<describe_method>);
  type.special("__eq__(self, value, /)", named<methods_equal>);
  type.special("__hash__(self, /)", [](Thread& thread, Method& method) -> Result<int64_t> {
    return KR_TRY(hash_of(thread, method.function)) ^ identity_hash(method.self);
  });
  type.special("__get__(self, instance, owner=None, /)", [](Value self) { return self; });
  type.special("__getattr__(self, name, /)", [](Thread& thread, Method& method, Value name) -> Ref {
    KR_TRY(check_stack(thread));
    return get_attribute(thread, method.function, KR_TRY(attribute_name(thread, name)));
  });
  type.special("__reduce__(self, /)", [](Thread& thread, Method& method) -> Ref {
    const Ref name = KR_TRY(get_attribute(thread, method.function, "__name__"_name));
    return reduce_to_builtin(thread, "getattr"_name, {method.self, name});
  });
  type.property("__func__", nullptr, [](Method& method) { return Value(method.function); });
  type.property("__self__", nullptr, [](Method& method) { return Value(method.self); });
  type.property("__doc__", nullptr, [](Thread& thread, Method& method) -> Ref {
    KR_TRY(check_stack(thread));
    return get_attribute(thread, method.function, "__doc__"_name);
  });
}

Status wrap(Thread& thread, FunctionWrapper& self, Value function) {
  self.function = function;
  for (const Value name :
       {"__module__"_name, "__name__"_name, "__qualname__"_name, "__doc__"_name}) {
    const Ref value = KR_TRY(find_attribute(thread, function, name));
    if (!value.is_absent()) {
      KR_TRY(set_attribute(thread, self, name, value));
    }
  }
  return Ok;
}

Ref wrapped(Thread& thread, FunctionWrapper& self) {
  return self.function ? self.function
                       : raise(thread, RuntimeError, "uninitialized {!t} object", Value(self));
}

// These are copied from the function at their first use, so that wrapping it evaluates nothing.
template <detail::Literal kName>
void define_lazy_copy(const TypeBuilder& type) {
  type.property(
      kName.text, nullptr,
      [](Thread& thread, FunctionWrapper& self) -> Ref {
        KR_TRY(check_stack(thread));
        const Value name = operator""_name<kName>();
        const Ref dict = KR_TRY(instance_dict(thread, self));
        if (!find_name(dict, name)) {
          const Ref function = or_none(self.function);
          KR_TRY(dict_set(thread, dict, name, KR_TRY(get_attribute(thread, function, name))));
        }
        return find_name(dict, name);
      },
      [](Thread& thread, FunctionWrapper& self, Value value) -> Status {
        const Value name = operator""_name<kName>();
        const Ref dict = KR_TRY(instance_dict(thread, self));
        if (value.is_absent() && !find_name(dict, name)) {
          return raise_missing_attribute(thread, self, name);
        }
        return set_item(thread, dict, name, value);
      });
}

template <class T>
TypeBuilder define_wrapper(Thread& thread, const char* name, const char* doc) {
  const TypeBuilder type = define_type<T>(thread, name, doc, KR_TYPE_SUBCLASSABLE);
  publish(type);
  make_generic(type);
  define_dict_property(type);
  define_lazy_copy<"__annotations__">(type);
  define_lazy_copy<"__annotate__">(type);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return allocate_as<T>(thread, cls); });
  type.special("__init__(self, function, /)", named<wrap>);
  type.special("__repr__(self, /)", [](Thread& thread, T& self) {
    return format(thread, "<{}({!r})>", builtin<T>().display_name, Ref(or_none(self.function)));
  });
  for (const char* alias : {"__func__", "__wrapped__"}) {
    type.property(alias, nullptr, [](T& self) { return or_none(self.function); });
  }
  type.property("__isabstractmethod__", nullptr, [](Thread& thread, T& self) -> Result<bool> {
    KR_TRY(check_stack(thread));
    const Ref function = or_none(self.function);
    const Ref flag = KR_TRY(find_attribute(thread, function, "__isabstractmethod__"_name));
    return is_true(thread, flag.or_else(False));
  });
  return type;
}

}  // namespace

Ref make_method(Thread& thread, Value function, Value self) {
  RefTo<Method> method = KR_TRY(allocate<Method>(thread));
  method->function = Ref(function).leak();
  method->self = Ref(self).leak();
  return method;
}

KR_AT_BOOT(thread) {
  define_method(thread);

  const TypeBuilder class_method = define_wrapper<ClassMethod>(
      thread, "classmethod", "Makes a function receive the class in place of the instance.");
  class_method.special("__get__(self, instance, owner=None, /)",
                       [](Thread& thread, ClassMethod& self, Value instance, Value owner) -> Ref {
                         const Value cls = owner.is_absent_or_none() ? type_of(instance) : owner;
                         return make_method(thread, KR_TRY(wrapped(thread, self)), cls);
                       });

  const TypeBuilder static_method = define_wrapper<StaticMethod>(
      thread, "staticmethod", "Keeps a function in a class from being bound.");
  static_method.special("__get__(self, instance, owner=None, /)", named<wrapped>);
  static_method.special("__call__(self, /, *args, **kwargs)",
                        [](Thread& thread, StaticMethod& self, Arguments arguments) -> Ref {
                          return call(thread, KR_TRY(wrapped(thread, self)), arguments);
                        });
}

}  // namespace krait
