// Where the instances of a type keep an attribute, for the caches of backends.
#include "model.h"

namespace krait {
namespace {

constexpr const char* kNativeField =
    "the attribute belongs to a native class, whose code is called each time";

Place elsewhere(const char* reason) {
  return {.reason = reason};
}

Place at_offset(Place::Kind kind, size_t offset, size_t index = 0) {
  const size_t word = offset / sizeof(Value);
  if (word > UINT16_MAX) {
    return elsewhere("the instance has more slots than a cache can count");
  }
  return {kind, static_cast<uint8_t>(index), static_cast<uint16_t>(word)};
}

Place place_of_data_descriptor(Type& type, Value descriptor, Access access) {
  if (descriptor.is_exact<SlotDescriptor>()) {
    const SlotDescriptor& slot = descriptor.as<SlotDescriptor>();
    const bool is_plain = slot.owner && slot.owner.as<Type>().has(kHeapType) &&
                          is_subtype(type, slot.owner) && type.layout.payload_size == nullptr;
    return is_plain ? at_offset(Place::kSlot, slot.offset) : elsewhere(kNativeField);
  }
  if (descriptor.is_exact<Property>()) {
    return {.kind = Place::kProperty, .value = descriptor};
  }
  if (access == Access::kLoad && descriptor.is_exact<NativeProperty>() &&
      is_subtype(type, descriptor.as<NativeProperty>().getter->owner)) {
    return {.kind = Place::kNativeProperty, .value = descriptor};
  }
  return elsewhere(
      class_of(descriptor).has(kHeapType)
          ? "the attribute is a descriptor with __set__ or __delete__, which is asked each time"
          : kNativeField);
}

}  // namespace

Place find_place(Type& type, Value name, Access access) {
  if (!type.has(access == Access::kLoad ? kPlainGetAttribute : kPlainSetAttribute)) {
    return elsewhere(access == Access::kLoad
                         ? "the class has a __getattribute__ of its own"
                         : "the class has a __setattr__ or a __delattr__ of its own");
  }
  const Value in_type = find_in_type(type, name);
  const Type* its_class = in_type ? &class_of(in_type) : nullptr;
  if (in_type && (its_class->special(Special::Set) != nullptr ||
                  its_class->special(Special::Delete) != nullptr)) {
    return place_of_data_descriptor(type, in_type, access);
  }

  const int index = type.has_shape ? type.shape.index_of(name) : -1;
  if (index < 0 && in_type && access == Access::kLoad) {
    if (binds_as_method(in_type)) {
      return {.kind = Place::kMethod, .value = in_type};
    }
    if (in_type.is_exact<ClassMethod>() || in_type.is_exact<StaticMethod>()) {
      return elsewhere("it has a quick path only when it is read from the class itself");
    }
    return its_class->special(Special::Get) == nullptr
               ? Place{.kind = Place::kInClass, .value = in_type}
               : elsewhere("the attribute has a __get__, which is called each time");
  }
  // It could become a data descriptor, which would win, and `type` would keep its version.
  if (in_type && (its_class->has(kHeapType) || in_type.is<Module>())) {
    return elsewhere(
        "the class has a value of this name too, which is checked for a __set__ each time");
  }
  if (index >= 0) {
    Place place = at_offset(Place::kInline, type.instance_size + index * sizeof(Value), index);
    place.value = in_type;
    return place;
  }
  return type.dict_offset != 0 ? Place{Place::kDict}
                               : elsewhere("the instance has no such attribute, and no __dict__");
}

}  // namespace krait
