// The descriptor of one of `__slots__`.
#include "containers/common.h"
#include "exceptions/exception.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

// Null on failure.
KrValue* field_of(Thread& thread, SlotDescriptor& self, Value instance) {
  if (!self.owner || !has_type(instance, self.owner)) {
    raise(thread, TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{!t}' object",
          self.name, self.owner ? type_name(self.owner) : "?", instance);
    return nullptr;
  }
  return &field_at(*instance.object(), self.offset);
}

Ref get(Thread& thread, SlotDescriptor& self, Value instance) {
  if (instance.is_none()) {
    return self;
  }
  const Value value = *KR_TRY(field_of(thread, self, instance));
  if (!value && !self.defaults_to_none) {
    raise(thread, AttributeError, "'{}' object has no attribute '{}'",
          KR_TRY(name_for_errors(thread, class_of(instance))), self.name);
    return raise_with_missing_name(thread, self.name, instance);
  }
  return or_none(value);
}

Status set(Thread& thread, SlotDescriptor& self, Value instance, Value value) {
  KrValue& field = *KR_TRY(field_of(thread, self, instance));
  if (self.is_read_only) {
    return raise(thread, AttributeError, "readonly attribute");
  }
  if (value.is_absent() && !Value(field) && !self.defaults_to_none) {
    return raise_with(thread, AttributeError, self.name);
  }
  replace(field, value.or_else({}));
  return Ok;
}

}  // namespace

Ref make_slot_descriptor(Thread& thread, Type& owner, Value name, uint32_t offset) {
  RefTo<SlotDescriptor> descriptor = KR_TRY(allocate<SlotDescriptor>(thread));
  descriptor->name = name;
  descriptor->owner = owner;
  descriptor->offset = offset;
  return descriptor;
}

void define_read_only_member(const TypeBuilder& type, const char* name, uint32_t offset) {
  Thread& thread = type.thread();
  const Ref key = intern(thread, name);
  if (const Ref member =
          key ? make_slot_descriptor(thread, type.owner().as<Type>(), key, offset) : Ref()) {
    member.as<SlotDescriptor>().defaults_to_none = true;
    member.as<SlotDescriptor>().is_read_only = true;
    type.attribute(name, member);
  }
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<SlotDescriptor>(thread, "member_descriptor", nullptr);
  type.special("__get__(self, instance, owner=None, /)", named<get>);
  type.special("__set__(self, instance, value, /)", named<set>);
  type.special("__delete__(self, instance, /)",
               [](Thread& thread, SlotDescriptor& self, Value instance) {
                 return set(thread, self, instance, Absent);
               });
  type.special("__repr__(self, /)", [](Thread& thread, SlotDescriptor& self) {
    return format(thread, "<member '{}' of '{}' objects>", self.name, type_name(self.owner));
  });
  type.property("__name__", nullptr, [](SlotDescriptor& self) { return self.name; });
  type.property("__qualname__", nullptr, [](Thread& thread, SlotDescriptor& self) {
    return format(thread, "{}.{}", self.owner.as<Type>().qualified_name, self.name);
  });
  type.property("__doc__", nullptr, [] { return None; });
  type.special("__reduce__(self, /)", [](Thread& thread, SlotDescriptor& self) {
    return reduce_to_builtin(thread, "getattr"_name, {self.owner, self.name});
  });
  type.property("__objclass__", nullptr, [](SlotDescriptor& self) { return self.owner; });
}

}  // namespace krait
