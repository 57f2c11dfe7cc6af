// Native functions, methods and properties.
#include "calls/natives.h"
#include "containers/common.h"
#include "types/hierarchy.h"
#include "types/instance_attributes.h"

namespace krait {
namespace {

std::string_view ascii_text(Value name) {
  return {static_cast<const char*>(name.as<Str>().data()), name.as<Str>().length};
}

// Python tells these apart from the types whose layout and behaviour they share.
struct MethodWrapper : NativeFunction {};
struct SlotWrapper : NativeMethod {};
struct ClassMethodDescriptor : NativeMethod {};

// Every class has its own `__dict__` descriptor, but they share one definition.
struct OwnedProperty : NativeProperty {
  Ref owner;

  void traverse(Visitor& visit) {
    getter.traverse(visit);
    setter.traverse(visit);
    visit(owner);
  }
  void clear_references() { owner.reset(); }
};

// A special method that has a docstring of its own counts as an ordinary method.
bool is_operator(const Native& native) {
  return native.name.as<Str>().special != 0 && native.role != KR_ROLE_CLASS_METHOD &&
         native.owner.is_type() && native.doc == nullptr;
}

Ref make_native_function(Thread& thread, Native& native, Value self) {
  Type& type = is_operator(native) ? builtin<MethodWrapper>() : builtin<NativeFunction>();
  RefTo<NativeFunction> function = KR_TRY(allocate_builtin<NativeFunction>(thread, type));
  function->native.reset(native);
  function->self = self;
  return function;
}

}  // namespace

Ref wrap_native(Thread& thread, Native& native) {
  if (!native.owner.is_type() || native.name == "__new__"_name) {
    return make_native_function(thread, native, {});
  }
  // During the boot, the types of the wrappers may not have been defined yet.
  if (native.role == KR_ROLE_FUNCTION) {
    const Ref function = KR_TRY(make_native_function(thread, native, {}));
    lay_out_type<StaticMethod>();
    RefTo<StaticMethod> method = KR_TRY(allocate<StaticMethod>(thread));
    method->function = function;
    return method;
  }
  if (native.role == KR_ROLE_GETTER) {
    lay_out_type<OwnedProperty>();
    return make_native_property(thread, native.owner, &native, nullptr);
  }
  Type& plain = is_operator(native) ? lay_out_type<SlotWrapper>() : builtin<NativeMethod>();
  Type& type = native.role == KR_ROLE_CLASS_METHOD ? lay_out_type<ClassMethodDescriptor>() : plain;
  RefTo<NativeMethod> method = KR_TRY(allocate_builtin<NativeMethod>(thread, type));
  method->native.reset(native);
  return method;
}

namespace {

Status set_property(Thread& thread, NativeProperty& self, Value instance, Value value) {
  KR_TRY(check_receiver(thread, *self.getter, {instance}));
  if (self.setter == nullptr) {
    return raise(thread, AttributeError, "attribute '{}' of '{}' objects is not writable",
                 self.getter->name, type_name(self.getter->owner));
  }
  const Value values[] = {instance, value};
  KR_TRY(Ref::adopt(self.setter->call(thread, values, 2)));
  return Ok;
}

template <class T>
Ref get_through(Thread& thread, T& self, Value instance, Value owner) {
  return bind_native(thread, self, instance.is_none() ? Value() : instance, owner.or_else(None));
}

// The members that describe a native definition, which each of its wrappers has.
template <class T, NativePointer T::*kNative>
void define_description(const TypeBuilder& type) {
  type.property("__name__", nullptr, [](T& self) { return (self.*kNative)->name; });
  type.property("__qualname__", nullptr, [](Thread& thread, T& self) {
    const Native& native = *(self.*kNative);
    return native.owner.is_type()
               ? format(thread, "{}.{}", native.owner.as<Type>().name, native.name)
               : Ref(native.name);
  });
  type.property("__doc__", nullptr, [](Thread& thread, T& self) {
    const Native& native = *(self.*kNative);
    const uint8_t special = native.name.as<Str>().special;
    const char* doc = is_operator(native) ? doc_of(static_cast<Special>(special - 1)) : native.doc;
    return doc != nullptr ? make_str(thread, doc) : Ref(None);
  });
}

// What the function is bound to: an object, the class of a `__new__`, or its module.
Ref receiver_of(Thread& thread, NativeFunction& self) {
  const Native& native = *self.native;
  if (self.self || native.owner.is_type()) {
    return self.self ? Value(self.self) : (native.role == KR_ROLE_FUNCTION ? None : native.owner);
  }
  const Ref modules = KR_TRY(sys_attribute(thread, "modules"));
  const Ref module =
      modules.is_dict() ? KR_TRY(dict_get(thread, modules, native.owner)) : Ref(None);
  return module.or_else(None);
}

Ref describe_function(Thread& thread, NativeFunction& self) {
  const Native& native = *self.native;
  if (!native.owner.is_type()) {
    return format(thread, "<built-in function {}>", native.name);
  }
  const Value receiver = self.self ? Value(self.self) : native.owner;
  return format(thread,
                is_operator(native) ? "<method-wrapper '{}' of {!t} object at {}>"
                                    : "<built-in method {} of {!t} object at {}>",
                native.name, receiver, address_of(receiver));
}

Ref reduce_function(Thread& thread, NativeFunction& self) {
  const Native& native = *self.native;
  if (!native.owner.is_type()) {
    return native.name;
  }
  return reduce_to_builtin(thread, "getattr"_name,
                           {self.self ? Value(self.self) : native.owner, native.name});
}

template <class T>
void define_callable(const TypeBuilder& type) {
  define_description<T, &T::native>(type);
  type.special("__call__(self, /, *args, **kwargs)", named<call>);
  type.property("__text_signature__", nullptr,
                [](Thread& thread, T& self) { return text_signature_of(thread, *self.native); });
}

void define_function_type(const TypeBuilder& type) {
  define_callable<NativeFunction>(type);
  type.special("__repr__(self, /)", named<describe_function>);
  type.special("__reduce__(self, /)", named<reduce_function>);
  type.special("__eq__(self, value, /)", [](NativeFunction& self, Value other) {
    if (!other.is<NativeFunction>()) {
      return NotImplemented;
    }
    const auto& that = other.as<NativeFunction>();
    return Value::from_bool(self.native == that.native && self.self == that.self);
  });
  type.special("__hash__(self, /)", [](NativeFunction& self) {
    return identity_hash(self.self) ^ identity_hash(self.native->name);
  });
  type.property("__self__", nullptr, named<receiver_of>);
}

void define_functions(Thread& thread) {
  const TypeBuilder function = define_type<NativeFunction>(thread, "builtin_function_or_method",
                                                           nullptr, KR_TYPE_WEAKLY_REFERABLE);
  define_function_type(function);
  function.property("__module__", nullptr, [](NativeFunction& self) {
    return self.native->owner.is_str() ? self.native->owner : None;
  });
  const TypeBuilder wrapper = define_type<MethodWrapper>(thread, "method-wrapper", nullptr);
  define_function_type(wrapper);
  wrapper.property("__objclass__", nullptr,
                   [](NativeFunction& self) { return self.native->owner; });
}

void define_method_type(const TypeBuilder& type) {
  define_callable<NativeMethod>(type);
  type.special("__get__(self, instance, owner=None, /)", named<get_through<NativeMethod>>);
  type.special("__repr__(self, /)", [](Thread& thread, NativeMethod& self) {
    return format(thread, "<{} '{}' of '{}' objects>",
                  is_operator(*self.native) ? "slot wrapper" : "method", self.native->name,
                  type_name(self.native->owner));
  });
  type.special("__reduce__(self, /)", [](Thread& thread, NativeMethod& self) -> Ref {
    if (self.native->role == KR_ROLE_CLASS_METHOD) {  // `getattr` would give it bound
      return raise(thread, TypeError, "cannot pickle '{!t}' object", self);
    }
    return reduce_to_builtin(thread, "getattr"_name, {self.native->owner, self.native->name});
  });
  type.property("__objclass__", nullptr, [](NativeMethod& self) { return self.native->owner; });
}

void define_methods(Thread& thread) {
  define_method_type(define_type<NativeMethod>(thread, "method_descriptor", nullptr));
  define_method_type(define_type<SlotWrapper>(thread, "wrapper_descriptor", nullptr));
  define_method_type(define_type<ClassMethodDescriptor>(thread, "classmethod_descriptor", nullptr));
}

void define_properties(Thread& thread) {
  const TypeBuilder type = define_type<OwnedProperty>(thread, "getset_descriptor", nullptr);
  define_description<NativeProperty, &NativeProperty::getter>(type);
  type.special("__get__(self, instance, owner=None, /)", named<get_through<NativeProperty>>);
  type.special("__set__(self, instance, value, /)", named<set_property>);
  type.special("__delete__(self, instance, /)",
               [](Thread& thread, NativeProperty& self, Value instance) {
                 return set_property(thread, self, instance, Absent);
               });
  type.special("__repr__(self, /)", [](Thread& thread, OwnedProperty& self) {
    return format(thread, "<attribute '{}' of '{}' objects>", self.getter->name,
                  type_name(self.owner));
  });
  type.property("__objclass__", nullptr, [](OwnedProperty& self) { return self.owner; });
}

}  // namespace

Ref make_native_property(Thread& thread, Value owner, Native* getter, Native* setter) {
  RefTo<OwnedProperty> property = KR_TRY(allocate<OwnedProperty>(thread));
  property->getter.reset(*getter);
  if (setter != nullptr) {
    property->setter.reset(*setter);
  }
  property->owner = owner;
  return property;
}

std::string qualified_name_of(const Native& native) {
  const bool is_constructor = native.name == "__new__"_name || native.name == "__init__"_name;
  if (!native.owner.is_type()) {
    return std::string(ascii_text(native.name));
  }
  const std::string owner(ascii_text(native.owner.as<Type>().name));
  return is_constructor ? owner : owner + "." + std::string(ascii_text(native.name));
}

Ref bind_native(Thread& thread, Value descriptor, Value instance, Value owner) {
  const bool is_property = descriptor.is<NativeProperty>();
  Native& native =
      is_property ? *descriptor.as<NativeProperty>().getter : *descriptor.as<NativeMethod>().native;
  Value receiver = instance;
  if (native.role == KR_ROLE_CLASS_METHOD) {
    receiver = owner.is_none() && instance ? type_of(instance) : owner;
  } else if (!instance) {
    return descriptor;
  }
  KR_TRY(check_receiver(thread, native, {receiver}));
  KR_TRY(check_stack(thread));  // a getter may ask another object of its kind
  return is_property ? Ref::adopt(native.call(thread, &receiver, 1))
                     : make_native_function(thread, native, receiver);
}

KR_AT_BOOT(thread) {
  define_functions(thread);
  define_methods(thread);
  define_properties(thread);
}

}  // namespace krait
