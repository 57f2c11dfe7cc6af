// object, which gives every class its default behaviour; and how classes are instantiated.
#include <charconv>

#include "calls/natives.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

bool has_any(const Arguments& arguments) {
  return !arguments.empty() || arguments.keywords;
}

Error raise_abstract(Thread& thread, Type& type) {
  const Ref methods = KR_TRY(get_attribute(thread, type, "__abstractmethods__"_name));
  const Ref names = KR_TRY(call(thread, builtin<List>(), {methods}));
  KR_TRY(call_method(thread, "sort"_name, {names}));
  const Ref joined = KR_TRY(call_method(thread, "join"_name, {"', '"_name, names}));
  return raise(thread, TypeError,
               "Can't instantiate abstract class {} without an implementation for abstract "
               "method{} '{}'",
               type.display_name, names.as<List>().size > 1 ? "s" : "", joined);
}

// Extra arguments are an error unless the other half of construction is overridden to take them.
Ref construct(Thread& thread, Type& type, Arguments arguments) {
  if (!type.has(kPlainNew) && &native_base(type) != &builtin<Object>()) {
    return raise(thread, TypeError, "cannot create '{}' instances", type.display_name);
  }
  if (has_any(arguments) && !type.has(kPlainNew)) {
    return raise(thread, TypeError,
                 "object.__new__() takes exactly one argument (the type to instantiate)");
  }
  if (has_any(arguments) && type.has(kPlainInit)) {
    return raise(thread, TypeError, "{}() takes no arguments", type.display_name);
  }
  if (type.has(kAbstract)) {
    return raise_abstract(thread, type);
  }
  return allocate_as<Object>(thread, type);
}

Status initialize(Thread& thread, Value self, Arguments arguments) {
  const Type& type = class_of(self);
  if (has_any(arguments) && (!type.has(kPlainInit) || type.has(kPlainNew))) {
    return raise(thread, TypeError,
                 "{}.__init__() takes exactly one argument (the instance to initialize)",
                 type.has(kPlainInit) ? type.display_name : "object");
  }
  return Ok;
}

Status store(Thread& thread, Value self, Value name, Value value) {
  if (self.is_type()) {
    return raise(thread, TypeError, "can't apply this {} to {!t} object",
                 value.is_absent() ? "__delattr__" : "__setattr__", self);
  }
  return plain_set_attribute(thread, self, KR_TRY(attribute_name(thread, name)), value);
}

Ref not_equal(Thread& thread, Value self, Value other) {
  KR_TRY(check_stack(thread));
  Ref equal = KR_TRY(call_special(thread, Special::Eq, self, other));
  if (equal == NotImplemented) {
    return equal;
  }
  return Value::from_bool(!KR_TRY(is_true(thread, equal)));
}

Status change_class(Thread& thread, Value self, Value cls) {
  if (cls.is_absent()) {
    return raise(thread, TypeError, "can't delete __class__ attribute");
  }
  if (!cls.is_type()) {
    return raise(thread, TypeError, "__class__ must be set to a class, not '{!t}' object", cls);
  }
  KR_TRY(audit_write(thread, self, "__class__"_name, cls));
  Type& before = class_of(self);
  Type& after = cls.as<Type>();
  const auto may_change = [](const Type& type) {
    return (type.has(kHeapType) && !type.has(kFrozen)) || &type == &builtin<Module>();
  };
  if (!may_change(before) || !may_change(after)) {
    return raise(thread, TypeError,
                 "__class__ assignment only supported for mutable types or ModuleType subclasses");
  }
  if (!have_same_layout(before, after) ||
      before.has(KR_TYPE_WEAKLY_REFERABLE) != after.has(KR_TYPE_WEAKLY_REFERABLE)) {
    return raise(thread, TypeError, "__class__ assignment: '{}' object layout differs from '{}'",
                 after.display_name, before.display_name);
  }
  // Inline values mean something only under the old class's shape.
  KrObject& object = *self.object();
  if (before.has_shape) {
    KR_TRY(instance_dict(thread, object));
  }
  notify_watchers(before.watchers);
  object.type = &after;
  object.kind = after.instance_kind;
  kr_retain(cls);
  tell_twin(object);
  kr_release(Value(before));
  return Ok;
}

Ref format_plainly(Thread& thread, Value self, std::string_view specification) {
  if (!specification.empty()) {
    return raise(thread, TypeError, "unsupported format string passed to {!t}.__format__", self);
  }
  return str_of(thread, self);
}

Status add_class_names(Thread& thread, Value names, Type& type) {
  const Ref mro = type.mro ? Value(type.mro) : world().empty_tuple;
  for (const Value ancestor : tuple_items(mro)) {
    KR_TRY(dict_update(thread, names, ancestor.as<Type>().attributes));
  }
  return Ok;
}

Ref instance_directory(Thread& thread, Value self) {
  const Ref names = KR_TRY(make_dict(thread));
  if (const Ref own = KR_TRY(find_attribute(thread, self, "__dict__"_name)); own.is_dict()) {
    KR_TRY(dict_update(thread, names, own));
  }
  if (const Ref cls = KR_TRY(find_attribute(thread, self, "__class__"_name)); cls.is_type()) {
    KR_TRY(add_class_names(thread, names, cls.as<Type>()));
  }
  return call(thread, builtin<List>(), {names});
}

Ref class_directory(Thread& thread, Type& self) {
  const Ref names = KR_TRY(make_dict(thread));
  KR_TRY(add_class_names(thread, names, self));
  return call(thread, builtin<List>(), {names});
}

Status initialize_subclass(Thread& thread, Type& cls, Arguments arguments) {
  if (arguments.keywords) {
    return raise(thread, TypeError, "{}.__init_subclass__() takes no keyword arguments",
                 cls.qualified_name);
  }
  return Ok;
}

Value not_implemented() {
  return NotImplemented;
}

// `arguments` start with the type.
KR_ALWAYS_INLINE Ref call_constructor(Thread& thread, Type& type, const Arguments& arguments) {
  if (type.has(kNativeNew)) {
    return call_native(thread, *type.constructor, arguments);
  }
  const Value method = find_in_type(type, "__new__"_name);
  if (!method || method == find_in_type(builtin<Object>(), "__new__"_name)) {
    return raise(thread, TypeError, "cannot create '{}' instances", type.display_name);
  }
  const Ref constructor = KR_TRY(bind_attribute(thread, method, {}, type));
  return call(thread, constructor, arguments);
}

}  // namespace

std::string address_of(Value object) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), object.bits, 16).ptr);
}

Ref instantiate(Thread& thread, Type& type, Arguments arguments) {
  if (&type == &builtin<Type>() && arguments.size() != 3) {
    if (arguments.size() != 1) {
      return raise(thread, TypeError, "type() takes 1 or 3 arguments");
    }
    if (arguments.keywords) {
      return raise(thread, TypeError, "type() takes no keyword arguments");
    }
    return class_of(arguments[0]);
  }
  const Ref instance = KR_TRY(with_first(
      type, arguments, [&](const Arguments& all) { return call_constructor(thread, type, all); }));
  return initialize_instance(thread, type, instance, arguments);
}

Ref initialize_instance(Thread& thread, Type& type, Value instance, Arguments arguments) {
  Type& actual = class_of(instance);
  if (actual.has(kPlainInit) || !is_subtype(actual, type)) {
    return instance;
  }
  const Ref result = KR_TRY(call_special_with(thread, Special::Init, instance, arguments));
  if (!result.is_none()) {
    return raise(thread, TypeError, "__init__() should return None, not '{!t}'", result);
  }
  return instance;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<Object>(thread, "object", "The base of all classes.", KR_TYPE_SUBCLASSABLE);
  publish(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  type.special("__getattribute__(self, name, /)",
               [](Thread& thread, Value self, Value name) -> Ref {
                 return plain_get_attribute(thread, self, KR_TRY(attribute_name(thread, name)));
               });
  type.special("__setattr__(self, name, value, /)", named<store>);
  type.special("__delattr__(self, name, /)", [](Thread& thread, Value self, Value name) {
    return store(thread, self, name, Absent);
  });
  type.property("__class__", "The object's class.", named<type_of>, named<change_class>);

  type.special("__repr__(self, /)", [](Thread& thread, Value self) -> Ref {
    return format(thread, "<{} object at {}>", KR_TRY(full_name(thread, class_of(self))),
                  address_of(self));
  });
  type.special("__str__(self, /)", [](Thread& thread, Value self) -> Ref {
    KR_TRY(check_stack(thread));  // a class may make this its `__repr__` too
    return call_special(thread, Special::Repr, self);
  });
  type.special("__format__(self, format_spec, /)", named<format_plainly>);
  type.special("__hash__(self, /)", [](Value self) { return identity_hash(self); });
  type.special("__eq__(self, value, /)",
               [](Value self, Value other) { return self == other ? True : NotImplemented; });
  type.special("__ne__(self, value, /)", named<not_equal>);
  for (const char* signature : {"__lt__(self, value, /)", "__le__(self, value, /)",
                                "__gt__(self, value, /)", "__ge__(self, value, /)"}) {
    type.special(signature, named<not_implemented>);
  }
  type.special("__dir__(self, /)", named<instance_directory>);
  extend_type<Type>(thread).special("__dir__(self, /)", named<class_directory>);
  type.class_method("__init_subclass__(cls, /, **kwargs)", "Called for each new subclass.",
                    named<initialize_subclass>);
  type.class_method("__subclasshook__(cls, subclass, /)",
                    "Lets an abstract class decide `issubclass`.", named<not_implemented>);
}

}  // namespace krait
