// STORE_ATTR: `b.name = a`.
#include "operations/attribute_places.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

constexpr Form kStoreForms = kConstantA | kOwnedA | kOwnedB;

KR_ALWAYS_INLINE Outcome store_inline(auto self, Value owner, uint8_t index, size_t offset) {
  if (index >= owner.object()->inline_capacity) {
    return kDeclined;
  }
  if (const Value old = std::exchange(field(owner, offset), self.take_a())) {
    drop(old);
  } else {
    InlineValues(*owner.object()).note_added(index);
  }
  return self.proceed(None, owner);
}

KR_ALWAYS_INLINE Outcome store_in_slot(auto self, Value owner, size_t offset) {
  overwrite(field(owner, offset), self.take_a());
  return self.proceed(None, owner);
}

struct StoreInline {
  static constexpr const char* kName = "STORE_ATTR_INSTANCE_VALUE";
  static constexpr Form kForms = kStoreForms;
  KR_OPERATION run(auto self) {
    return has_cached_type(self.b()) ? store_inline(self, self.b(), ip->index, ip->c) : kDeclined;
  }
};

struct StoreSlot {
  static constexpr const char* kName = "STORE_ATTR_SLOT";
  static constexpr Form kForms = kStoreForms;
  KR_OPERATION run(auto self) {
    return has_cached_type(self.b()) ? store_in_slot(self, self.b(), ip->c) : kDeclined;
  }
};

struct StorePolymorphic {
  static constexpr const char* kName = "STORE_ATTR_POLYMORPHIC";
  static constexpr Form kForms = kStoreForms;
  static inline constinit PlaceCache places{Access::kStore};

  KR_OPERATION run(auto self) {
    const Value owner = self.b();
    const Place& place = places.find(class_of(owner), ip->cached);
    if (place.kind == Place::kInline && place.index < owner.object()->inline_capacity) {
      return store_inline(self, owner, place.index, place.offset);
    }
    if (place.kind == Place::kSlot) {
      return store_in_slot(self, owner, place.offset);
    }
    const Value dict = place.kind != Place::kElsewhere ? dict_of(owner) : Value();
    if (!dict) {
      return kDeclined;
    }
    const Value value = self.a();
    return dict_set(calling_out(), Ref(dict), ip->cached, value).ok() ? self.proceed(value, owner)
                                                                      : self.fail(value, owner);
  }
};

}  // namespace

Choice choose_store_attribute(Site& site) {
  const Value owner = operand_b();
  const Value name = frame->code->names[site.argument];
  Type& type = class_of(owner);
  const Place place = find_place(type, name, Access::kStore);
  if (place.kind == Place::kElsewhere) {
    return give_up(place.reason);
  }
  ip->cached = name;
  ip->version = type.version;
  ip->index = place.index;
  ip->c = place.offset;
  if (sees_several_types(site, type) || (place.kind != Place::kSlot && dict_of(owner))) {
    return choose<StorePolymorphic>();
  }
  if (place.kind == Place::kDict) {
    return give_up("a name that is new to the class's instances");
  }
  return place.kind == Place::kSlot ? choose<StoreSlot>() : choose<StoreInline>();
}

}  // namespace krait::quicken
