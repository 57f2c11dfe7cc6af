// Weak references, and the module `_weakref`. Few objects have any, so they are kept in a side
// table and cost the rest one header bit.
#include "memory/weak_references.h"

#include <support/address_table.h>

#include "memory/collector.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

// The first reference to each object. It is never destroyed, since objects may die during exit.
AddressTable<WeakReference>& first_references() {
  static auto* const table = new AddressTable<WeakReference>;
  return *table;
}

WeakReference* first_reference_to(Value object) {
  const bool has_any = object.is_heap() && (object.object()->flags & kWeaklyReferenced) != 0;
  return has_any ? first_references()[object.object()] : nullptr;
}

// References of one built-in type with no callback are all alike, so one is shared.
bool is_shared(const WeakReference& reference) {
  return !reference.callback && !class_of(reference).has(kHeapType);
}

}  // namespace

void WeakReference::attach(KrObject& object) {
  WeakReference** place = &first_references()[&object];
  while (!is_shared(*this) && *place != nullptr && is_shared(**place)) {
    previous = *place;
    place = &previous->next;
  }
  next = std::exchange(*place, this);
  if (next != nullptr) {
    next->previous = this;
  }
  referent = &object;
  object.flags |= kWeaklyReferenced;
}

void WeakReference::detach() {
  if (referent == nullptr) {
    return;
  }
  if (next != nullptr) {
    next->previous = previous;
  }
  if (previous != nullptr) {
    previous->next = next;
  } else if (next != nullptr) {
    first_references()[referent] = next;
  } else {
    first_references().erase(referent);
    referent->flags &= ~kWeaklyReferenced;
  }
  referent = nullptr;
  next = nullptr;
  previous = nullptr;
  tell_twin(*this);
}

Ref find_shared_reference(Thread& thread, Value type, Value object, Value callback) {
  if (!object.is_heap() || !class_of(object).has(KR_TYPE_WEAKLY_REFERABLE)) {
    return raise(thread, TypeError, "cannot create weak reference to '{!t}' object", object);
  }
  if (callback.is_absent_or_none() && !type.as<Type>().has(kHeapType)) {
    for (WeakReference* link = first_reference_to(object); link != nullptr && is_shared(*link);
         link = link->next) {
      if (link->reference_count != 0 && type_of(*link) == type) {
        return *link;
      }
    }
  }
  return Absent;
}

namespace {

// The shared one comes first, and then the newest.
RefVector references_to(Value object) {
  RefVector found;
  for (WeakReference* link = first_reference_to(object); link != nullptr; link = link->next) {
    if (link->reference_count != 0) {
      found.emplace_back(*link);
    }
  }
  std::stable_partition(found.begin(), found.end(), [](Value reference) {
    return reference.is_exact<WeakReference>() && !reference.as<WeakReference>().callback;
  });
  return found;
}

Result<int64_t> hash(Thread& thread, Value reference) {
  WeakReference& self = reference.as<WeakReference>();
  if (self.hash == -1) {
    const Ref referent = self.get();
    if (referent.is_none()) {
      return raise(thread, TypeError, "weak object has gone away");
    }
    self.hash = KR_TRY(hash_of(thread, referent));
  }
  return self.hash;
}

template <KrComparison kComparison>
Ref compare_referents(Thread& thread, WeakReference& self, Value other) {
  if (!other.is<WeakReference>()) {
    return NotImplemented;
  }
  const Ref left = self.get();
  const Ref right = other.as<WeakReference>().get();
  if (left.is_none() || right.is_none()) {
    return Value::from_bool((Value(self) == other) == (kComparison == KR_EQUAL));
  }
  return compare(thread, kComparison, left, right);
}

Ref repr(Thread& thread, WeakReference& self) {
  const Ref referent = self.get();
  if (referent.is_none()) {
    return format(thread, "<weakref at {}; dead>", address_of(self));
  }
  const Ref start =
      KR_TRY(format(thread, "<weakref at {}; to '{}' at {}", address_of(self),
                    KR_TRY(name_for_errors(thread, class_of(referent))), address_of(referent)));
  const Ref name = KR_TRY(find_special_method(thread, referent, "__name__"_name));
  return name.is_str() ? format(thread, "{} ({})>", start, name) : format(thread, "{}>", start);
}

// One step, so that no other thread can put a live reference there in between.
Status remove_if_dead(Thread& thread, Dict& dict, Value key) {
  const Ref reference = KR_TRY(dict_get(thread, dict, key));
  if (!reference.is_absent() && !reference.is<WeakReference>()) {
    return raise(thread, TypeError, "not a weakref");
  }
  if (!reference.is_absent() && reference.as<WeakReference>().get().is_none()) {
    KR_TRY(dict_pop(thread, dict, key));
  }
  return Ok;
}

KR_BUILTIN_MODULE(_weakref, module) {
  module.attribute("ref", Value(builtin<WeakReference>()));
  module.attribute("ReferenceType", Value(builtin<WeakReference>()));
  define_weak_proxies(module);
  module.function("_remove_dead_weakref(dct, key, /)",
                  "Remove the key if its value is a weak reference that is dead.",
                  named<remove_if_dead>);
  module.function("getweakrefcount(object, /)", "Return how many weak references the object has.",
                  [](Value object) { return references_to(object).size(); });
  module.function(
      "getweakrefs(object, /)", "Return the weak references to the object.",
      [](Thread& thread, Value object) { return make_list(thread, references_to(object)); });
}

}  // namespace

void WeakCallbacks::detach(WeakReference& reference) {
  reference.detach();
  const bool is_alive = reference.reference_count != 0 && (reference.flags & kBeingCollected) == 0;
  if (reference.callback && is_alive) {
    ++reference.reference_count;
    *std::exchange(end_, &reference.next) = &reference;
  }
}

void WeakCallbacks::detach_all(KrObject& referent) {
  while (WeakReference* const reference = first_reference_to(referent)) {
    detach(*reference);
  }
}

void WeakCallbacks::detach_those_with_callbacks(KrObject& referent) {
  for (WeakReference* link = first_reference_to(referent); link != nullptr;) {
    if (WeakReference& reference = *std::exchange(link, link->next); reference.callback) {
      detach(reference);
    }
  }
}

void WeakCallbacks::call() {
  Thread& thread = *world().thread;
  Ref exception = take_exception(thread);
  while (first_ != nullptr) {
    const RefTo<WeakReference> reference(Ref::adopt(Value(*first_)));
    first_ = std::exchange(reference->next, nullptr);
    const Ref callback = std::move(reference->callback);
    if (callback && !krait::call(thread, callback, {reference})) {
      report_ignored(thread, "Exception ignored while calling weakref callback {!r}", callback);
    }
  }
  restore_exception(thread, std::move(exception));
}

void clear_weak_references(KrObject& object) {
  WeakCallbacks callbacks;
  callbacks.detach_all(object);
  callbacks.call();
}

Ref first_weak_reference(Value object) {
  WeakReference* first = nullptr;
  for (WeakReference* link = first_reference_to(object);
       link != nullptr && (first == nullptr || is_shared(*link)); link = link->next) {
    if (link->reference_count != 0 &&
        (first == nullptr || Value(*link).is_exact<WeakReference>())) {
      first = link;
    }
  }
  return first != nullptr ? Value(*first) : None;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<WeakReference>(
      thread, "weakref.ReferenceType", "A reference that does not keep its object alive.",
      KR_TYPE_SUBCLASSABLE);
  make_generic(type);
  type.constructor("__new__(cls, object, callback=None, /, **kwargs)",
                   named<make_weak_reference<WeakReference>>);
  type.special("__init__(self, object, callback=None, /)", [](WeakReference& /*self*/) {});
  type.special("__call__(self, /)", [](WeakReference& self) { return self.get(); });
  define_hash<hash>(type);
  type.special("__eq__(self, value, /)", named<compare_referents<KR_EQUAL>>);
  type.special("__ne__(self, value, /)", named<compare_referents<KR_NOT_EQUAL>>);
  type.special("__repr__(self, /)", named<repr>);
  type.property("__callback__", nullptr,
                [](WeakReference& self) { return or_none(self.callback); });
}

}  // namespace krait
