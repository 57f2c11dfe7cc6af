// LOAD_ATTR of an instance.
#include "machine/frames.h"
#include "operations/attribute_places.h"
#include "operations/attribute_results.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

Value name_at(Machine& machine, uint32_t argument) {
  return machine.frame->code->names[argument >> 1];
}

template <bool kIsSlot>
struct LoadField {
  static constexpr const char* kName = kIsSlot ? "LOAD_ATTR_SLOT" : "LOAD_ATTR_INSTANCE_VALUE";
  static constexpr Form kForms = kLoadForms;
  using Cache = FieldCache<Access::kLoad>;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.a();
    if (!cache.suits(owner)) {
      return kDeclined;
    }
    return finish_with(
        self, kIsSlot ? word_of(owner, cache.word) : read_inline(owner, cache.index, cache.word),
        owner);
  }

  static bool widen(Machine& machine, const Cache& cache) {
    return cache.widen(class_of(machine.operand_a()), name_at(machine, machine.site().argument));
  }
};

// Instances of one class mostly have a name at the same place in their dicts.
struct LoadWithHint {
  static constexpr const char* kName = "LOAD_ATTR_WITH_HINT";
  static constexpr Form kForms = kLoadForms;
  struct Cache : TypeCache {
    Value name;
    uint32_t dict_word;
    uint32_t entry;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.a();
    const Value dict = cache.suits(owner) ? word_of(owner, cache.dict_word) : Value();
    if (!dict || cache.entry >= dict.as<Dict>().used) {
      return kDeclined;
    }
    const DictEntry& entry = dict.as<Dict>().entries[cache.entry];
    return entry.key == cache.name ? self.finish(retained(entry.value), owner) : kDeclined;
  }
};

struct LoadMethod {
  static constexpr const char* kName = "LOAD_ATTR_METHOD";
  static constexpr Form kForms = kOwnedA | kForCall;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.a();
    return cache.suits(owner) && !has_dict(owner) ? finish_with_method(self, cache.member)
                                                  : kDeclined;
  }
};

struct LoadClassValue {
  static constexpr const char* kName = "LOAD_ATTR_NONDESCRIPTOR";
  static constexpr Form kForms = kLoadForms;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.a();
    return cache.suits(owner) && !has_dict(owner)
               ? finish_with(self, unless_descriptor(cache.member), owner)
               : kDeclined;
  }
};

KR_ALWAYS_INLINE Outcome call_getter(auto& self, Value property) {
  const Value getter = property.as<Property>().getter;
  Callee callee(self);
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
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    return cache.suits(self.a()) ? call_getter(self, cache.member) : kDeclined;
  }
};

KR_ALWAYS_INLINE Outcome load_generally(auto& self, Value name) {
  const Value owner = self.a();
  if (self.has(kForCall)) {
    bool is_unbound = false;
    const Value method = load_method(self.calling_out(), owner, name, &is_unbound).leak();
    if (is_unbound) {
      --method.object()->reference_count;  // the type has one too
      return finish_with_method(self, method);
    }
    return self.finish_or_raise(Ref::adopt(method), owner);
  }
  return self.finish_or_raise(get_attribute(self.calling_out(), owner, name), owner);
}

// Declines unless the attribute is at hand without a call.
KR_ALWAYS_INLINE Outcome load_from_place(auto& self, const Place& place, Value name) {
  const Value owner = self.a();
  if (place.kind == Place::kSlot) {
    return finish_with(self, word_of(owner, place.word), owner);
  }
  if (place.kind == Place::kElsewhere || place.kind >= Place::kProperty) {
    return kDeclined;
  }
  Value own;
  if (!find_own_quickly(owner, place, name, own)) {
    return kDeclined;
  }
  if (own) [[likely]] {
    return finish_with(self, own, owner);
  }
  if (place.kind == Place::kMethod) {
    return self.has(kForCall) ? finish_with_method(self, place.value) : kDeclined;
  }
  return place.value ? finish_with(self, unless_descriptor(place.value), owner) : kDeclined;
}

struct PlacesCache {
  Value name;
  PlaceList* own;
};

struct LoadMegamorphic {
  static inline constinit PlaceCache places;

  using Cache = PlacesCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.a();
    Type& type = class_of(owner);
    const Place& place = places.find(type, cache.name, Access::kLoad);
    cache.own->offer(type, place);
    if (place.kind == Place::kNativeProperty) {
      const Native& getter = *place.value.as<NativeProperty>().getter;
      return self.finish_or_raise(
          Ref::adopt(getter.call(self.calling_out(), Items{owner}.data(), 1)), owner);
    }
    const Outcome outcome = place.kind == Place::kProperty
                                ? call_getter(self, place.value)
                                : load_from_place(self, place, cache.name);
    return outcome == kDone ? kDone : load_generally(self, cache.name);
  }
};

struct LoadPolymorphic {
  static constexpr const char* kName = "LOAD_ATTR_POLYMORPHIC";
  static constexpr Form kForms = kLoadForms;
  using Otherwise = LoadMegamorphic;
  using Cache = PlacesCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Place* place = cache.own->find(class_of(self.a()));
    return place != nullptr ? load_from_place(self, *place, cache.name) : kDeclined;
  }
};

struct AnyLoad {
  static constexpr const char* kName = "LOAD_ATTR";
  static constexpr Form kForms = kLoadForms;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    return cache.has_patience() ? load_generally(self, name_at(self, cache.argument)) : kDeclined;
  }
};

Choice choose_polymorphic(Machine& machine, Value name) {
  PlaceList* const places = machine.translation().attach<PlaceList>();
  return places != nullptr ? choose<LoadPolymorphic>({name, places}) : give_up("memory ran out");
}

Choice choose_for_dict(Machine& machine, Value owner, Value name) {
  Type& type = class_of(owner);
  const Value dict = dict_of(owner);
  const int64_t index = dict ? dict_index_of(dict.as<Dict>(), name) : -1;
  if (index < 0 || dict.as<Dict>().entries[index].key != name ||
      type.layout.payload_size != nullptr) {
    return choose_polymorphic(machine, name);
  }
  const auto dict_word = static_cast<uint32_t>(type.dict_offset / sizeof(Value));
  return choose<LoadWithHint>({TypeCache::of(type), name, dict_word, static_cast<uint32_t>(index)});
}

template <bool kIsSlot>
Choice choose_field(Machine& machine, Type& type, Value name, const Place& place) {
  const auto cache = FieldCache<Access::kLoad>::prove(type, name, place);
  return cache ? choose<LoadField<kIsSlot>>(*cache) : choose_polymorphic(machine, name);
}

}  // namespace

const Specialization kAnyLoadAttribute = kSpecialization<AnyLoad>;

Choice choose_load_attribute(Machine& machine, Site& site) {
  const Value owner = machine.operand_a();
  const Value name = name_at(machine, site.argument);
  const bool is_for_call = (machine.ip->form & kForCall) != 0;
  if (owner.is_exact<Module>()) {
    return choose_for_module(owner, name);
  }
  if (owner.is_type()) {
    return choose_for_class(machine, owner.as<Type>(), name);
  }
  Type& type = class_of(owner);
  const Place place = find_place(type, name, Access::kLoad);
  if (place.kind == Place::kElsewhere) {
    return give_up(place.reason);
  }
  const auto member = MemberCache::of(type, place.value);
  // Only the guards of a method and the like fail for no better reason than a change in its class.
  const bool is_stable = !sees_several_types(site, type) && is_object(owner) &&
                         (!site.was_specialized || place.kind >= Place::kMethod);
  if (!is_stable) {
    return choose_polymorphic(machine, name);
  }
  switch (place.kind) {
    case Place::kSlot:
      return choose_field<true>(machine, type, name, place);
    case Place::kInline:
      return has_dict(owner) ? choose_for_dict(machine, owner, name)
                             : choose_field<false>(machine, type, name, place);
    case Place::kDict:
      return choose_for_dict(machine, owner, name);
    case Place::kMethod:
      return has_dict(owner) || !is_for_call ? choose_polymorphic(machine, name)
                                             : choose<LoadMethod>(member);
    case Place::kInClass:
      return has_dict(owner) ? choose_polymorphic(machine, name) : choose<LoadClassValue>(member);
    case Place::kProperty:
      if (is_for_call) {
        return give_up("a property has no quick path when its value is called at once");
      }
      return is_plain_function(place.value.as<Property>().getter, 1)
                 ? choose<CallGetter>(member)
                 : give_up("the property's getter is not a def that takes `self` alone");
    default:
      return choose_polymorphic(machine, name);
  }
}

}  // namespace krait::quicken
