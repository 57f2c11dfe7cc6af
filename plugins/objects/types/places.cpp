// Where the instances of a type keep an attribute, for the caches of backends.
#include "model.h"

namespace krait {
namespace {

Place elsewhere(const char* reason) {
  return {.reason = reason};
}

Place at_offset(Place::Kind kind, size_t offset, size_t index = 0) {
  const size_t word = offset / sizeof(Value);
  if (word > UINT16_MAX) {
    return elsewhere("a very large instance");
  }
  return {kind, static_cast<uint8_t>(index), static_cast<uint16_t>(word)};
}

Place place_of_data_descriptor(Type& type, Value descriptor, Access access) {
  if (descriptor.is_exact<SlotDescriptor>()) {
    const SlotDescriptor& slot = descriptor.as<SlotDescriptor>();
    const bool is_plain = slot.owner && slot.owner.as<Type>().has(kHeapType) &&
                          is_subtype(type, slot.owner) && type.layout.payload_size == nullptr;
    return is_plain ? at_offset(Place::kSlot, slot.offset) : elsewhere("a built-in type's field");
  }
  if (descriptor.is_exact<Property>()) {
    return {.kind = Place::kProperty, .value = descriptor};
  }
  if (access == Access::kLoad && descriptor.is_exact<NativeProperty>() &&
      is_subtype(type, descriptor.as<NativeProperty>().getter->owner)) {
    return {.kind = Place::kNativeProperty, .value = descriptor};
  }
  return elsewhere("a data descriptor");
}

}  // namespace

Place find_place(Type& type, Value name, Access access) {
  if (!type.has(access == Access::kLoad ? kPlainGetAttribute : kPlainSetAttribute)) {
    return elsewhere("the type overrides attribute access");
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
    return its_class->special(Special::Get) == nullptr
               ? Place{.kind = Place::kInClass, .value = in_type}
               : elsewhere("a descriptor");
  }
  // It could become a data descriptor, which would win, and `type` would keep its version.
  if (in_type && (its_class->has(kHeapType) || in_type.is<Module>())) {
    return elsewhere("the class has an attribute of that name whose own class can change");
  }
  if (index >= 0) {
    Place place = at_offset(Place::kInline, type.instance_size + index * sizeof(Value), index);
    place.value = in_type;
    return place;
  }
  return type.dict_offset != 0 ? Place{Place::kDict} : elsewhere("no such attribute");
}

}  // namespace krait
