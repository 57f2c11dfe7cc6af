// STORE_ATTR: `b.name = a`.
#include "machine/frames.h"
#include "operations/attribute_places.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

constexpr Form kStoreForms = kConstantA | kOwnedA | kOwnedB;

KR_ALWAYS_INLINE Outcome store_inline(auto& self, Value owner, uint8_t index, size_t word) {
  if (index >= owner.object()->inline_capacity) {
    return kDeclined;
  }
  self.drop_if_any(exchange_inline(owner, index, word, self.take_a()));
  return self.proceed(None, owner);
}

KR_ALWAYS_INLINE Outcome store_in_slot(auto& self, Value owner, size_t word) {
  self.overwrite(word_of(owner, word), self.take_a());
  return self.proceed(None, owner);
}

KR_ALWAYS_INLINE Outcome store_generally(auto& self, Value name) {
  const Value value = self.a();
  const Value owner = self.b();
  return set_attribute(self.calling_out(), owner, name, value).ok() ? self.proceed(value, owner)
                                                                    : self.fail(value, owner);
}

template <bool kIsSlot>
struct StoreField {
  static constexpr const char* kName = kIsSlot ? "STORE_ATTR_SLOT" : "STORE_ATTR_INSTANCE_VALUE";
  static constexpr Form kForms = kStoreForms;
  using Cache = FieldCache<Access::kStore>;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.b();
    if (!cache.suits(owner)) {
      return kDeclined;
    }
    return kIsSlot ? store_in_slot(self, owner, cache.word)
                   : store_inline(self, owner, cache.index, cache.word);
  }

  static bool widen(Machine& machine, const Cache& cache) {
    return cache.widen(class_of(machine.operand_b()),
                       machine.frame->code->names[machine.site().argument]);
  }
};

KR_ALWAYS_INLINE Outcome call_setter(auto& self, Value property) {
  const Value setter = property.as<Property>().setter;
  Callee callee(self);
  if (!setter.is_exact<Function>() || !callee.prepare(setter, 2)) {
    return kDeclined;
  }
  retained(setter);
  callee.parameters()[0] = self.take_b();
  callee.parameters()[1] = self.take_a();
  return callee.enter(2, kForEffect);
}

struct StorePolymorphic {
  static constexpr const char* kName = "STORE_ATTR_POLYMORPHIC";
  static constexpr Form kForms = kStoreForms;
  static inline constinit PlaceCache places;

  struct Cache {
    Value name;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value owner = self.b();
    const Value name = cache.name;
    const Place& place = places.find(class_of(owner), name, Access::kStore);
    if (place.kind == Place::kInline && place.index < owner.object()->inline_capacity) {
      return store_inline(self, owner, place.index, place.word);
    }
    if (place.kind == Place::kSlot) {
      return store_in_slot(self, owner, place.word);
    }
    if (place.kind == Place::kProperty && call_setter(self, place.value) == kDone) {
      return kDone;
    }
    if ((place.kind != Place::kInline && place.kind != Place::kDict) || !has_dict(owner)) {
      return store_generally(self, name);
    }
    const Value value = self.a();
    return dict_set(self.calling_out(), Ref(dict_of(owner)), name, value).ok()
               ? self.proceed(value, owner)
               : self.fail(value, owner);
  }
};

struct AnyStore {
  static constexpr const char* kName = "STORE_ATTR";
  static constexpr Form kForms = kStoreForms;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    return cache.has_patience() ? store_generally(self, self.frame->code->names[cache.argument])
                                : kDeclined;
  }
};

}  // namespace

const Specialization kAnyStoreAttribute = kSpecialization<AnyStore>;

Choice choose_store_attribute(Machine& machine, Site& site) {
  const Value owner = machine.operand_b();
  const Value name = machine.frame->code->names[site.argument];
  Type& type = class_of(owner);
  const Place place = find_place(type, name, Access::kStore);
  if (place.kind == Place::kElsewhere) {
    return give_up(place.reason);
  }
  if (place.kind == Place::kDict && type.has_shape && !has_dict(owner)) {
    return give_up("no instance of the class has had this attribute, or they have too many");
  }
  const bool is_stable = !site.was_specialized && (place.kind == Place::kSlot || !has_dict(owner));
  const auto cache =
      is_stable ? FieldCache<Access::kStore>::prove(type, name, place) : std::nullopt;
  if (!cache) {
    return choose<StorePolymorphic>({name});
  }
  return place.kind == Place::kSlot ? choose<StoreField<true>>(*cache)
                                    : choose<StoreField<false>>(*cache);
}

}  // namespace krait::quicken
