// std::unique_ptr and std::shared_ptr, to objects of bound classes. None is the null pointer.
#pragma once

#include <krait/extension/objects.h>

namespace krait::detail {

// Mentioning this has the effect when the module is loaded, so before any object is made.
template <class T>
KRAIT_PER_MODULE inline const bool kept_on_heap = (record_of<T>.needs_heap = true);

template <class T>
struct SmartPointerCast {
  using Plain = std::remove_const_t<T>;
  static_assert(BoundClass<Plain>, "a smart pointer must point to a bound class");

  static std::string name() { return Cast<T*>::name(); }
  static int cost(Thread& thread, Value value) { return Cast<T*>::cost(thread, value); }
  static std::string annotation(Flow flow) {
    return kept_on_heap<Plain> ? Cast<T*>::annotation(flow) : "";
  }

 protected:
  // The instance that is to own the object: one that borrows it already, or a new one.
  static RefTo<Instance> future_owner(Thread& thread, Located located) {
    Instance* borrower = find_listed(located, [](const Instance& each) { return each.pins == 0; });
    if (borrower == nullptr) {
      RefTo<Instance> made = wrap(thread, located, std::is_const_v<T>);
      made->list();
      return made;
    }
    borrower->set_const(std::is_const_v<T>);
    return *borrower;
  }

  // It may run Python code, so it comes once the instance owns the object.
  static void leave_whole(Instance& self) {
    if (self.ties) {
      self.ties->whole.reset();
    }
  }
};

// ---- std::unique_ptr ----

// Why C++ cannot have the object; or null.
template <class T>
const char* obstacle_to_giving(const Instance& self) {
  const OverriderLink* overrider = self.overrider();
  if (self.place != Instance::kOwned || !self.is_sole_owner()) {
    return "it is not the only owner of its object";
  }
  if (self.pins != 0 || self.reading_calls != 0 || self.changing_calls != 0) {
    return "its object, or a part of it, is in use";
  }
  if (self.keeps_others() && overrider == nullptr) {
    return "it keeps other objects alive for its own";
  }
  const bool is_exact = self.located.record == &record_of<T> && overrider == nullptr;
  return is_exact || std::has_virtual_destructor_v<T> ? nullptr
                                                      : "its base has no virtual destructor";
}

// The slot of a parameter that takes an object from its instance. If the function leaves the
// pointer alone, or is never called, the instance gets the object back.
template <class T>
class Handover {
 public:
  Handover() = default;
  Handover(const Handover&) = delete;
  ~Handover() {
    if (pointer_ && pointer_.get() == original_) {
      (void)pointer_.release();
      source_->set_state(Instance::kReady);
      if (OverriderLink* link = source_->overrider()) {
        link->held_half.reset();
      }
    }
  }

  bool load(Thread& /*thread*/, Value value) {
    T* const object = object_in<T>(value);
    if (object == nullptr) {
      return value.is_none();
    }
    source_ = &value.as<Instance>();
    if (const char* obstacle = obstacle_to_giving<std::remove_const_t<T>>(*source_)) {
      throw CastError(ValueError, std::string("cannot be given to C++, since ") + obstacle);
    }
    // Its overrides are still needed, so an overrider's instance lives on and stays usable.
    if (OverriderLink* link = source_->overrider()) {
      link->held_half.emplace(value);
    } else {
      source_->set_state(Instance::kGivenAway);
    }
    original_ = object;
    pointer_.reset(object);
    return true;
  }

  std::unique_ptr<T>&& get() { return std::move(pointer_); }

 private:
  std::unique_ptr<T> pointer_;
  T* original_ = nullptr;
  Instance* source_ = nullptr;
};

template <class T>
struct DefaultCast<std::unique_ptr<T>> : SmartPointerCast<T> {
  template <class Parameter>
  using Slot = Handover<T>;

  static std::optional<std::unique_ptr<T>> from_python(Thread& thread, Value value) {
    Handover<T> handover;
    return handover.load(thread, value) ? std::optional(handover.get()) : std::nullopt;
  }

  template <class Source>
  static Ref to_python(Thread& thread, Source&& source) {
    static_assert(!std::is_lvalue_reference_v<Source>,
                  "this std::unique_ptr keeps its object. Bind the function with "
                  "krait::returns_part, or return the pointer by value");
    std::unique_ptr<T> object = std::forward<Source>(source);
    if (!object) {
      return None;
    }
    const Located located = locate<std::remove_const_t<T>>(*object);
    if (const Instance* owner = find_owner(located)) {
      Ref result = *owner;
      (void)object.release();
      if (OverriderLink* link = owner->overrider()) {
        link->held_half.reset();
      }
      return result;
    }
    RefTo<Instance> self = DefaultCast::future_owner(thread, located);
    take_ownership(*self, std::move(object));
    DefaultCast::leave_whole(*self);
    return self;
  }
};

// ---- std::shared_ptr ----

// The deleter of a pointer to an object that stays its instance's.
struct InstanceShare {
  void operator()(const void* /*object*/) { pin.reset(); }

  std::unique_ptr<Pin> pin;
};

template <class T>
struct DefaultCast<std::shared_ptr<T>> : SmartPointerCast<T> {
  static std::optional<std::shared_ptr<T>> from_python(Thread& /*thread*/, Value value) {
    T* const object = object_in<T>(value);
    if (object == nullptr) {
      return value.is_none() ? std::optional(std::shared_ptr<T>()) : std::nullopt;
    }
    auto& self = value.as<Instance>();
    if (self.is_temporary()) {
      throw CastError(ValueError, "cannot be shared, since C++ has only lent it");
    }
    self.list();
    if (can_do_without(self)) {
      return std::shared_ptr<T>(share(self), object);
    }
    if constexpr (SharesItself<T>) {
      if (const auto first = object->weak_from_this().lock()) {
        return std::shared_ptr<T>(first, object);
      }
    }
    return std::shared_ptr<T>(object, InstanceShare{std::make_unique<Pin>(value)});
  }

  static Ref to_python(Thread& thread, const std::shared_ptr<T>& object) {
    if (!object) {
      return None;
    }
    const Located located = locate<std::remove_const_t<T>>(*object);
    const InstanceShare* share = std::get_deleter<InstanceShare>(object);
    if (share != nullptr && share->pin->value().as<Instance>().located.object == located.object &&
        has_type(share->pin->value(), type_of_class(*located.record))) {
      return share->pin->value();
    }
    if (Instance* owner = find_owner(located)) {
      owner->set_const(owner->is_const && std::is_const_v<T>);
      return *owner;
    }
    RefTo<Instance> self = DefaultCast::future_owner(thread, located);
    self->share(object);
    DefaultCast::leave_whole(*self);
    return self;
  }

 private:
  // Whether C++ can own the object after the instance has gone, with nothing lost to the collector.
  static bool can_do_without(const Instance& self) {
    if (type_of(self) != self.located.record->type || self.keeps_others()) {
      return false;
    }
    return self.place == Instance::kShared ||
           (self.place == Instance::kOwned && !lists_references(*self.located.record));
  }

  static const Instance::Shared& share(Instance& self) {
    if (self.place == Instance::kOwned) {
      // A std::shared_ptr with a deleter would delete the object if memory ran out.
      using Owner = std::unique_ptr<void, void (*)(void*)>;
      const auto owner = std::make_shared<Owner>(self.owned.pointer, self.owned.destroy);
      self.share({owner, owner->get()});
    }
    return self.shared;
  }
};

// Python can only share an object that needs a deleter of its own.
template <class T, class Deleter>
struct DefaultCast<std::unique_ptr<T, Deleter>> : SmartPointerCast<T> {
  static Ref to_python(Thread& thread, std::unique_ptr<T, Deleter> object) {
    return Cast<std::shared_ptr<T>>::to_python(thread, std::shared_ptr<T>(std::move(object)));
  }
};

}  // namespace krait::detail
