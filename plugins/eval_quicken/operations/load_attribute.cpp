// LOAD_ATTR of an instance.
#include "machine/frames.h"
#include "operations/attribute_places.h"
#include "operations/attribute_results.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

Value name_at(uint32_t argument) {
  return frame->code->names[argument >> 1];
}

// Null if the instance has no such attribute after all.
KR_ALWAYS_INLINE Value read_inline(Value instance, size_t index, size_t word) {
  return index < instance.object()->inline_capacity ? field(instance, word) : Value();
}

template <bool kIsSlot>
struct LoadField {
  static constexpr const char* kName = kIsSlot ? "LOAD_ATTR_SLOT" : "LOAD_ATTR_INSTANCE_VALUE";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    if (!is_object(owner) || heap_type_of(*owner.object()).proven.loads[ip->c] != ip->key) {
      return kDeclined;
    }
    return finish_with(self, kIsSlot ? field(owner, ip->c) : read_inline(owner, ip->index, ip->c),
                       owner);
  }

  static bool widen(const Site& site) {
    return widen_field(class_of(operand_a()), name_at(site.argument), Access::kLoad);
  }
};

// Instances of one class mostly have a name at the same place in their dicts.
struct LoadWithHint {
  static constexpr const char* kName = "LOAD_ATTR_WITH_HINT";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    const Value dict = has_cached_type(owner) ? field(owner, ip->c) : Value();
    if (!dict || ip->index >= dict.as<Dict>().used) {
      return kDeclined;
    }
    const DictEntry& entry = dict.as<Dict>().entries[ip->index];
    return entry.key == Value(ip->constant) ? self.finish(retained(entry.value), owner) : kDeclined;
  }
};

struct LoadMethod {
  static constexpr const char* kName = "LOAD_ATTR_METHOD";
  static constexpr Form kForms = kOwnedA | kForCall;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) && !has_dict(owner) ? finish_with_method(self, ip->cached)
                                                      : kDeclined;
  }
};

struct LoadClassValue {
  static constexpr const char* kName = "LOAD_ATTR_NONDESCRIPTOR";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    return has_cached_type(owner) && !has_dict(owner)
               ? finish_with(self, unless_descriptor(ip->cached), owner)
               : kDeclined;
  }
};

KR_ALWAYS_INLINE Outcome call_getter(auto self, Value property) {
  const Value getter = property.as<Property>().getter;
  Callee callee;
  if (self.has(kForCall) || !getter.is_exact<Function>() || !callee.prepare(getter, 1)) {
    return kDeclined;
  }
  retained(getter);
  callee.parameters()[0] = self.take_a();
  return callee.enter(1);
}

struct CallGetter {
  static constexpr const char* kName = "LOAD_ATTR_PROPERTY";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto self) {
    return has_cached_type(self.a()) ? call_getter(self, ip->cached) : kDeclined;
  }
};

KR_ALWAYS_INLINE Outcome load_generally(auto self, Value name) {
  const Value owner = self.a();
  if constexpr (self.has(kForCall)) {
    bool is_unbound = false;
    const Value method = load_method(calling_out(), owner, name, &is_unbound).leak();
    if (is_unbound) {
      --method.object()->reference_count;  // the type has one too
      return finish_with_method(self, method);
    }
    return self.finish_or_raise(Ref::adopt(method), owner);
  }
  return self.finish_or_raise(get_attribute(calling_out(), owner, name), owner);
}

// Declines unless the attribute is at hand without a call.
KR_ALWAYS_INLINE Outcome load_from_place(auto self, const Place& place) {
  const Value owner = self.a();
  if (place.kind == Place::kSlot) {
    return finish_with(self, field(owner, place.word), owner);
  }
  if (place.kind == Place::kElsewhere || place.kind >= Place::kProperty) {
    return kDeclined;
  }
  if (has_dict(owner)) {
    const Type& type = heap_type_of(*owner.object());
    if (type.layout.payload_size != nullptr) {
      return kDeclined;
    }
    const Value name = ip->constant;
    const Dict& dict = field(owner, type.dict_offset / sizeof(Value)).template as<Dict>();
    if (const DictEntry* entry = first_entry_with_hash(dict, name.as<Str>().hash)) {
      return entry->key == name ? finish_with(self, entry->value, owner) : kDeclined;
    }
  } else if (place.kind == Place::kInline) {
    if (const Value own = read_inline(owner, place.index, place.word)) [[likely]] {
      return finish_with(self, own, owner);
    }
  }
  if (place.kind == Place::kMethod) {
    return self.has(kForCall) ? finish_with_method(self, place.value) : kDeclined;
  }
  return place.value ? finish_with(self, unless_descriptor(place.value), owner) : kDeclined;
}

struct LoadMegamorphic {
  static inline constinit PlaceCache places;

  KR_OPERATION run(auto self) {
    const Value owner = self.a();
    Type& type = class_of(owner);
    const Place& place = places.find(type, ip->constant, Access::kLoad);
    ip->places->offer(type, place);
    if (place.kind == Place::kNativeProperty) {
      const Native& getter = *place.value.as<NativeProperty>().getter;
      return self.finish_or_raise(Ref::adopt(getter.call(calling_out(), Items{owner}.data(), 1)),
                                  owner);
    }
    const Outcome outcome = place.kind == Place::kProperty ? call_getter(self, place.value)
                                                           : load_from_place(self, place);
    return outcome == kDone ? kDone : load_generally(self, ip->constant);
  }
};

struct LoadPolymorphic {
  static constexpr const char* kName = "LOAD_ATTR_POLYMORPHIC";
  static constexpr Form kForms = kLoadForms;
  using Otherwise = LoadMegamorphic;
  KR_OPERATION run(auto self) {
    const Place* place = ip->places->find(class_of(self.a()));
    return place != nullptr ? load_from_place(self, *place) : kDeclined;
  }
};

struct AnyLoad {
  static constexpr const char* kName = "LOAD_ATTR";
  static constexpr Form kForms = kLoadForms;
  KR_OPERATION run(auto self) {
    return has_patience() ? load_generally(self, name_at(ip->general.argument)) : kDeclined;
  }
};

Choice choose_polymorphic() {
  ip->places = PlaceList::create();
  return ip->places != nullptr ? choose<LoadPolymorphic>() : give_up("no memory");
}

Choice choose_for_dict(Value owner, Value name) {
  const Type& type = class_of(owner);
  const Value dict = dict_of(owner);
  const int64_t index = dict ? dict_index_of(dict.as<Dict>(), name) : -1;
  ip->index = static_cast<uint16_t>(index);
  ip->c = static_cast<Slot>(type.dict_offset / sizeof(Value));
  const bool can_hint = index == ip->index && dict.as<Dict>().entries[index].key == name &&
                        type.layout.payload_size == nullptr &&
                        ip->c * sizeof(Value) == type.dict_offset;
  return can_hint ? choose<LoadWithHint>() : choose_polymorphic();
}

}  // namespace

const Specialization kAnyLoadAttribute = kSpecialization<AnyLoad>;

Choice choose_load_attribute(Site& site) {
  const Value owner = operand_a();
  const Value name = name_at(site.argument);
  const bool is_for_call = (ip->form & kForCall) != 0;
  if (owner.is_exact<Module>()) {
    return choose_for_module(owner, name);
  }
  if (owner.is_type()) {
    return choose_for_class(owner.as<Type>(), name);
  }
  Type& type = class_of(owner);
  const Place place = find_place(type, name, Access::kLoad);
  if (place.kind == Place::kElsewhere) {
    return give_up(place.reason);
  }
  ip->constant = name;
  ip->version = watched_version(type);
  ip->cached = place.value;
  // Only the guards of a method and the like fail for no better reason than a change in its class.
  const bool is_stable = !sees_several_types(site, type) && is_object(owner) &&
                         (!site.was_specialized || place.kind >= Place::kMethod);
  if (!is_stable) {
    return choose_polymorphic();
  }
  switch (place.kind) {
    case Place::kSlot:
      return cache_field(type, name, Access::kLoad, place) ? choose<LoadField<true>>()
                                                           : choose_polymorphic();
    case Place::kInline:
      if (has_dict(owner)) {
        return choose_for_dict(owner, name);
      }
      return cache_field(type, name, Access::kLoad, place) ? choose<LoadField<false>>()
                                                           : choose_polymorphic();
    case Place::kDict:
      return choose_for_dict(owner, name);
    case Place::kMethod:
      return has_dict(owner) || !is_for_call ? choose_polymorphic() : choose<LoadMethod>();
    case Place::kInClass:
      return has_dict(owner) ? choose_polymorphic() : choose<LoadClassValue>();
    case Place::kProperty:
      return !is_for_call && is_plain_function(place.value.as<Property>().getter, 1)
                 ? choose<CallGetter>()
                 : give_up("a property that is called, or has no plain getter");
    default:
      return choose_polymorphic();
  }
}

}  // namespace krait::quicken
