// property: an attribute that is computed by functions.
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

Value null_if_none(Value value) {
  return value.is_absent_or_none() ? Value() : value;
}

Status initialize(Thread& thread, Property& self, Value getter, Value setter, Value deleter,
                  Value doc) {
  self.getter = null_if_none(getter);
  self.setter = null_if_none(setter);
  self.deleter = null_if_none(deleter);
  self.name.reset();
  self.doc_is_getters = false;

  Ref text = null_if_none(doc);
  if (!text && self.getter) {
    text = null_if_none(KR_TRY(find_attribute(thread, Ref(self.getter), "__doc__"_name)));
    self.doc_is_getters = static_cast<bool>(text);
  }
  if (Value(self).is_exact<Property>()) {
    self.doc = std::move(text);
    return Ok;
  }
  // A subclass's own `__doc__` would hide the field, so the text goes in the instance's dict.
  const Status stored = set_attribute(thread, self, "__doc__"_name, or_none(text));
  return stored.ok() || (!self.doc_is_getters && catch_exception(thread, AttributeError)) ? Ok
                                                                                          : stored;
}

// Absent if the property has no name.
Ref name_of(Thread& thread, Property& self) {
  if (self.name || !self.getter) {
    return self.name ? Value(self.name) : Absent;
  }
  return find_attribute(thread, Ref(self.getter), "__name__"_name);
}

Error raise_unsupported(Thread& thread, Property& self, Value instance, const char* accessor) {
  const Ref name = KR_TRY(name_of(thread, self));
  const Value owner = class_of(instance).qualified_name;
  if (name.is_absent()) {
    return raise(thread, AttributeError, "property of {!r} object has no {}", owner, accessor);
  }
  return raise(thread, AttributeError, "property {!r} of {!r} object has no {}", name, owner,
               accessor);
}

Ref get(Thread& thread, Property& self, Value instance, Value /*owner*/) {
  if (instance.is_none()) {
    return self;
  }
  if (!self.getter) {
    return raise_unsupported(thread, self, instance, "getter");
  }
  return call(thread, Ref(self.getter), {instance});
}

// A copy in which one accessor is replaced.
template <Ref Property::*kAccessor>
Ref with_accessor(Thread& thread, Property& self, Value function) {
  const auto pick = [&](Ref Property::*accessor) -> Ref {
    return accessor == kAccessor && !function.is_none() ? function : or_none(self.*accessor);
  };
  const Ref doc = self.doc_is_getters ? None : or_none(self.doc);
  Ref copy = KR_TRY(
      call(thread, Ref(class_of(self)),
           {pick(&Property::getter), pick(&Property::setter), pick(&Property::deleter), doc}));
  if (copy.is<Property>()) {
    copy.as<Property>().name = self.name;
  }
  return copy;
}

Result<bool> is_abstract(Thread& thread, Property& self) {
  for (const Ref& accessor : {self.getter, self.setter, self.deleter}) {
    if (accessor) {
      const Ref flag = KR_TRY(find_attribute(thread, accessor, "__isabstractmethod__"_name));
      if (KR_TRY(is_true(thread, flag.or_else(False)))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Property>(
      thread, "property", "An attribute whose value is computed by a function.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls, Arguments) {
    return allocate_as<Property>(thread, cls);
  });
  type.special("__init__(self, /, fget=None, fset=None, fdel=None, doc=None)", named<initialize>);
  type.special("__get__(self, instance, owner=None, /)", named<get>);
  type.special("__set__(self, instance, value, /)",
               [](Thread& thread, Property& self, Value instance, Value value) -> Status {
                 if (!self.setter) {
                   return raise_unsupported(thread, self, instance, "setter");
                 }
                 KR_TRY(call(thread, Ref(self.setter), {instance, value}));
                 return Ok;
               });
  type.special("__delete__(self, instance, /)",
               [](Thread& thread, Property& self, Value instance) -> Status {
                 if (!self.deleter) {
                   return raise_unsupported(thread, self, instance, "deleter");
                 }
                 KR_TRY(call(thread, Ref(self.deleter), {instance}));
                 return Ok;
               });
  type.method("__set_name__(self, owner, name, /)", "Remember the name, for error messages.",
              [](Property& self, Value /*owner*/, Value name) { self.name = name; });

  type.method("getter(self, function, /)", "Return a copy with another getter.",
              named<with_accessor<&Property::getter>>);
  type.method("setter(self, function, /)", "Return a copy with another setter.",
              named<with_accessor<&Property::setter>>);
  type.method("deleter(self, function, /)", "Return a copy with another deleter.",
              named<with_accessor<&Property::deleter>>);

  define_read_only_member(type, "fget", offset_of(&Property::getter));
  define_read_only_member(type, "fset", offset_of(&Property::setter));
  define_read_only_member(type, "fdel", offset_of(&Property::deleter));
  type.property("__isabstractmethod__", nullptr, named<is_abstract>);
  type.property(
      "__doc__", nullptr, [](Property& self) { return or_none(self.doc); },
      [](Property& self, Value doc) { self.doc = null_if_none(doc); });
  type.property(
      "__name__", nullptr,
      [](Thread& thread, Property& self) -> Ref {
        Ref name = KR_TRY(name_of(thread, self));
        return name.is_absent() ? raise_missing_attribute(thread, self, "__name__"_name) : name;
      },
      [](Property& self, Value name) { self.name = name.or_else({}); });
}

}  // namespace krait
