// How objects of bound classes cross. An argument refers to the object in place. A result is copied
// or moved, unless its binding says who owns it: see options.h.
#pragma once

#include <krait/extension/instances.h>

#include <functional>

namespace krait::detail {

template <class T>
concept BoundClass = std::is_class_v<T> && requires {
  Cast<T>::kIsBoundClass;
};

template <class T>
concept PointerToBound =
    std::is_pointer_v<T> && BoundClass<std::remove_cv_t<std::remove_pointer_t<T>>>;

template <class T>
concept SharesItself = requires(T& object) {
  object.weak_from_this().lock();
};

template <class T>
concept Copyable = !std::is_abstract_v<T> && kCanBeCopied<T>;

template <class Made>
void delete_object(void* object) {
  std::default_delete<Made>()(static_cast<Made*>(object));
}

// Gives an instance an object that was made with `new`.
template <class Made>
void take_ownership(Instance& self, std::unique_ptr<Made> object) {
  using Plain = std::remove_const_t<Made>;
  if constexpr (SharesItself<Plain>) {
    // An instance of a subclass must live as long as the object does, so it is shared by a Pin.
    if (type_of(self) == self.located.record->type) {
      self.share(std::shared_ptr<Made>(std::move(object)));
      return;
    }
  }
  self.owned = {const_cast<Plain*>(object.release()), delete_object<Plain>};
  self.place = Instance::kOwned;
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_started(Value self) {
  throw PythonError(TypeError,
                    std::string(type_name(type_of(self))) + " cannot be initialized twice");
}

// Has `start()` give an empty instance its object. Only once, since buffers and running methods may
// refer to the first.
template <class Start>
KR_ALWAYS_INLINE void start_instance(Instance& self, Start start) {
  if (self.state.load(std::memory_order_relaxed) != Instance::kEmpty) [[unlikely]] {
    throw_started(self);
  }
  self.state.store(Instance::kStarting, std::memory_order_relaxed);
  try {
    start();
  } catch (...) {
    self.set_state(Instance::kEmpty);
    throw;
  }
  self.set_state(Instance::kReady);
}

template <class T, class Made>
[[gnu::noinline]] void adopt_new(Instance& self, Made* made) {
  std::unique_ptr<Made> object(made);
  self.located = {static_cast<T*>(made), &record_of<T>};
  if constexpr (std::derived_from<Made, OverriderLink>) {
    self.tie().overrider = made;
    made->python_half = &self;
  }
  take_ownership(self, std::move(object));
}

// Makes the object in its final place, from the T or the overrider of T that `make()` returns.
template <class T, class Make>
KR_ALWAYS_INLINE void construct(Instance& self, Make make) {
  using Made = decltype(make());
  start_instance(self, [&] {
    if constexpr (std::is_trivially_destructible_v<Made> && !std::is_polymorphic_v<Made> &&
                  sizeof(Made) <= sizeof self.bytes && alignof(Made) <= alignof(void*)) {
      if (!record_of<T>.needs_heap) {
        self.located = {::new (self.bytes) Made(make()), &record_of<T>};
        self.place = Instance::kInPlace;
        return;
      }
    }
    adopt_new<T>(self, new Made(make()));
  });
  if constexpr (std::is_polymorphic_v<T> || SharesItself<T>) {
    self.list();
  }
}

// Where a new instance would only be temporary, any that Python has already is better.
inline Instance* find_lasting(Located located, bool is_const) {
  return find_listed(located, [&](const Instance& each) { return is_const || !each.is_const; });
}

// An instance for an object that something else owns. That is `parent`, unless it is null.
inline Ref refer_to(Thread& thread, Located located, bool is_const, Value parent) {
  Instance* const holder = instance_in(parent);
  if (holder != nullptr) {
    holder->list();  // the object may be its own
  }
  const auto suits = [&](Instance& each) {
    const Instance& whole = holder != nullptr ? holder->root() : each;
    return !each.is_borrowed() || (each.is_const == is_const && &each.root() == &whole);
  };
  const bool is_temporary = holder != nullptr && holder->is_temporary();
  if (const Instance* known =
          is_temporary ? find_lasting(located, is_const) : find_listed(located, suits)) {
    return *known;
  }
  RefTo<Instance> self = wrap(thread, located, is_const);
  if (holder != nullptr) {
    self->tie().whole.emplace(holder->root());
  }
  self->list();
  return self;
}

// The slot of a parameter that refers to an object, which cannot be given away during the call.
// If the call may change it, neither it nor its whole can lend memory that might move.
template <class Access>
class ObjectInUse {
 public:
  ObjectInUse() = default;
  ObjectInUse(const ObjectInUse&) = delete;
  KR_ALWAYS_INLINE ~ObjectInUse() {
    if (instance_ != nullptr) {
      --(kChanges ? instance_->changing_calls : instance_->reading_calls);
    }
    if (kChanges && whole_) [[unlikely]] {
      --whole_.as<Instance>().changing_calls;
      kr_release(whole_);
    }
  }

  KR_ALWAYS_INLINE bool load(Thread& /*thread*/, Value value) {
    object_ = object_in<Access>(value);
    if (object_ != nullptr) {
      instance_ = &value.as<Instance>();
      ++(kChanges ? instance_->changing_calls : instance_->reading_calls);
      if (kChanges && &instance_->root() != instance_) [[unlikely]] {
        whole_ = Ref(instance_->root()).leak();
        ++instance_->root().changing_calls;
      }
    }
    return object_ != nullptr;
  }
  KR_ALWAYS_INLINE Access& get() const { return *object_; }

 protected:
  Access* object_ = nullptr;
  Instance* instance_ = nullptr;

 private:
  static constexpr bool kChanges = !std::is_const_v<Access>;

  Value whole_;  // owned, since the part may leave it during the call
};

template <class Access>
class PointerInUse : public ObjectInUse<Access> {
 public:
  bool load(Thread& thread, Value value) {
    if (ObjectInUse<Access>::load(thread, value)) {
      this->instance_->list();
      return true;
    }
    return value.is_none();
  }
  Access* get() const { return this->object_; }
};

// A function that would move from its argument is given a copy.
template <class T>
class CopyOfObject : public ObjectInUse<const T> {
 public:
  T get() const { return *this->object_; }
};

template <class T>
struct DefaultCast {
  static_assert(std::is_class_v<T>,
                "Krait cannot convert this type. Specialize krait::Cast for it, or bind a lambda "
                "that takes and returns types which docs/modules.md lists");
  static constexpr bool kIsBoundClass = true;

  template <class Parameter>
  using Slot = std::conditional_t<
      std::is_same_v<Parameter, T&&>, CopyOfObject<T>,
      ObjectInUse<std::conditional_t<std::is_same_v<Parameter, T&>, T, const T>>>;

  static std::string name() { return type_name(type_of_class(record_of<T>)); }

  static std::string annotation(Flow /*flow*/) {
    require_binding<T>();
    return name();
  }

  static int cost(Thread& /*thread*/, Value value) {
    if (!has_type(value, type_of_class(record_of<T>))) {
      return kNoFit;
    }
    const ClassRecord* own = value.as<Instance>().located.record;
    return own != nullptr ? distance_to_base(*own, record_of<T>) : kExactFit;
  }

  template <class Access = const T>
  static std::optional<std::reference_wrapper<Access>> from_python(Thread& /*thread*/,
                                                                   Value value) {
    if (Access* object = object_in<Access>(value)) {
      return *object;
    }
    return std::nullopt;
  }

  template <class Source>
  static Ref to_python(Thread& thread, Source&& source) {
    static_assert(
        std::is_constructible_v<T, Source> && (kCanBeCopied<T> || std::is_same_v<Source, T>),
        "this class cannot be copied. Return it by value or in a smart pointer, or bind "
        "the function with krait::returns_part or krait::returns_static");
    if constexpr (std::is_polymorphic_v<T>) {
      if (const Located located = locate<T>(source); located.record != &record_of<T>) {
        return instead_of_slice(located);
      }
    }
    return make(thread, [&]() -> T { return T(std::forward<Source>(source)); });
  }

  // From a function that returns a T, which then need not be movable.
  template <class Make>
  KR_ALWAYS_INLINE static Ref make(Thread& thread, Make make) {
    Ref result = new_instance(thread, record_of<T>);
    construct<T>(result.as<Instance>(), make);
    return result;
  }

 private:
  static Ref instead_of_slice(Located located) {
    if (const Instance* owner = find_owner(located)) {
      return *owner;
    }
    throw PythonError(TypeError, std::string("a copy of this ") + type_name(located.record->type) +
                                     " would be only a " + name() +
                                     ": bind the function with krait::returns_part");
  }
};

}  // namespace krait::detail

namespace krait {

// None is the null pointer.
template <class T>
requires std::is_class_v<T>
struct Cast<T*> {
  using Pointee = Cast<std::remove_const_t<T>>;

  template <class Parameter>
  using Slot = detail::PointerInUse<T>;

  static std::string name() { return Pointee::name() + " or None"; }
  static std::string annotation(Flow flow) { return detail::annotation_of<T>(flow) + " | None"; }
  static int cost(Thread& thread, Value value) {
    return value.is_none() ? kExactFit : detail::cost_of<T>(thread, value);
  }

  static std::optional<T*> from_python(Thread& thread, Value value) {
    if (value.is_none()) {
      return nullptr;
    }
    const auto found = Pointee::template from_python<T>(thread, value);
    return found ? std::optional(&found->get()) : std::nullopt;
  }

  static Ref to_python(Thread& /*thread*/, T* /*pointer*/) {
    static_assert(!std::is_class_v<T>,
                  "nothing says who owns this pointer. Bind the function with krait::returns_part, "
                  "krait::returns_static or krait::returns_owned");
    return {};
  }
};

}  // namespace krait
