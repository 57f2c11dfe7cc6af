// The Python half of a C++ object. All bound classes have this one layout, so that a class may have
// several bases. The object itself is in one of these places:
//
//   in place   in the instance, if it is small and plain
//   owned      on the heap, until the instance deletes it or gives it to a std::unique_ptr
//   shared     behind a std::shared_ptr
//   borrowed   in another instance, its "whole"; in static memory; or in a caller, for one call
#pragma once

#include <krait/extension/class_records.h>

#include <atomic>

namespace krait::detail {

// The base of all the module's bound classes.
KRAIT_PER_MODULE inline Value root_type;

// A Held that also stops an instance from giving its object away.
class Pin : public Held {
 public:
  explicit Pin(Value value);
  ~Pin();

 private:
  Instance* instance_;  // null if the value is anything else
};

// What an object whose virtual methods Python overrides knows of its instance.
class OverriderLink {
 public:
  OverriderLink() = default;
  OverriderLink(const OverriderLink& /*a copy has no instance*/) {}
  OverriderLink& operator=(const OverriderLink& /*nor does it change one*/) { return *this; }
  virtual ~OverriderLink();

  Instance* python_half = nullptr;
  std::optional<Held> held_half;  // while C++ owns the object
};

struct Instance : Object {
  enum State : uint8_t {
    kEmpty,  // `__init__` has not run
    kStarting,
    kReady,
    kGivenAway,
    kExpired  // C++ has destroyed the object, or lent it for a call that has ended
  };

  enum Place : uint8_t { kBorrowed, kInPlace, kOwned, kShared };

  struct Owned {
    void* pointer;
    void (*destroy)(void* pointer);
  };
  using Shared = std::shared_ptr<const void>;

  // What few instances have.
  struct Ties {
    std::optional<Pin> whole;                // never itself a part
    std::unordered_map<uint64_t, Pin> kept;  // what the object may point to, by address
    OverriderLink* overrider = nullptr;
    bool is_temporary = false;
  };

  // What a call may do with the object, with no further check.
  enum Shortcut : uint8_t { kNothing, kRead, kChange };

  Instance() : ties() {}
  Instance(const Instance&) = delete;

  ~Instance() {
    if (is_listed || ties || place != kInPlace) {
      let_go();
    }
  }

  bool is_ready() const { return state.load(std::memory_order_relaxed) == kReady; }

  void set_state(State next) {
    state.store(next, std::memory_order_relaxed);
    shortcut =
        next != kReady || ties ? kNothing : (is_const || lent_buffers != 0 ? kRead : kChange);
  }
  void set_const(bool is_now) {
    is_const = is_now;
    refresh_shortcut();
  }
  void count_lent_buffers(int change) {
    lent_buffers += change;
    refresh_shortcut();
  }

  bool is_borrowed() const { return place == kBorrowed; }
  bool is_temporary() { return root().ties && root().ties->is_temporary; }
  bool keeps_others() const { return ties && !ties->kept.empty(); }
  OverriderLink* overrider() const { return ties && is_ready() ? ties->overrider : nullptr; }

  // Whether the object ends when the instance does.
  bool is_sole_owner() const {
    if (!is_ready() || is_borrowed() || (overrider() != nullptr && overrider()->held_half)) {
      return false;
    }
    return place != kShared || shared.use_count() == 1;
  }

  // The instance that the object is a part of; or this one.
  Instance& root() { return ties && ties->whole ? ties->whole->value().as<Instance>() : *this; }

  Ties& tie() {
    if (!ties) {
      ties = std::make_unique<Ties>();
      shortcut = kNothing;
    }
    return *ties;
  }

  // For an instance that is not sharing its object already.
  void share(Shared object) {
    std::construct_at(&shared, std::move(object));
    place = kShared;
  }

  // Keeps a value alive for as long as the object.
  void keep(Value value);

  // Lets `find_listed` find it.
  void list() {
    if (!is_listed && is_ready() && !is_temporary()) {
      registry().instances.emplace(located.object, this);
      is_listed = true;
    }
  }

  void unlist() {
    if (std::exchange(is_listed, false)) {
      auto entry = registry().instances.equal_range(located.object).first;
      while (entry->second != this) {
        ++entry;
      }
      registry().instances.erase(entry);
    }
  }

  void traverse(Visitor& visit) {
    if (ties && ties->whole) {
      ties->whole->traverse(visit);
    }
    if (is_sole_owner()) {
      traverse_object(visit);
    }
  }

  // For whoever alone owns the object.
  void traverse_object(Visitor& visit) const {
    traverse_located(located, visit);
    if (ties) {
      for (const auto& [address, pin] : ties->kept) {
        pin.traverse(visit);
      }
    }
  }

  // Throws unless the object is there and, if it `changes`, may be changed.
  void check_use(bool changes) {
    if (state == kGivenAway) {
      throw CastError(ReferenceError, "has given its object to C++");
    }
    if (state == kExpired || root().state == kExpired) {
      throw CastError(ReferenceError, "refers to a C++ object that is gone");
    }
    if (!is_ready()) {
      throw CastError(TypeError, "has not been initialized: call its class's __init__");
    }
    if (changes && is_const && root().is_copy_of_member) {
      throw CastError(TypeError,
                      "is a copy from an attribute, so a change would be lost: "
                      "assign the whole attribute instead");
    }
    if (changes && is_const) {
      throw CastError(TypeError, "is const, and cannot be changed");
    }
    if (changes && root().lent_buffers != 0) {
      throw CastError(BufferError, "cannot be changed while its buffer is in use");
    }
  }

  Located located{};
  // `let_go` destroys these, which the commonest instance is spared.
  union {
    std::unique_ptr<Ties> ties;
  };
  union {
    alignas(void*) char bytes[24];
    Owned owned;
    Shared shared;
  };
  std::atomic<uint32_t> pins = 0;
  uint32_t reading_calls = 0;
  uint32_t changing_calls = 0;  // of it or of its parts
  uint32_t lent_buffers = 0;    // of it or of its parts, if their memory could move
  std::atomic<State> state = kEmpty;
  Place place = kBorrowed;
  bool is_const = false;
  bool is_copy_of_member = false;  // which is why it is const
  bool is_listed = false;
  Shortcut shortcut = kNothing;

 private:
  // One with ties has no shortcut, and only its state can be changed by another thread.
  void refresh_shortcut() {
    if (!ties) {
      set_state(state);
    }
  }

  [[gnu::noinline]] void let_go() {
    unlist();
    if (ties) {
      cut_ties();
    }
    if (place == kShared) {
      std::destroy_at(&shared);
    } else if (place == kOwned && is_sole_owner()) {
      owned.destroy(owned.pointer);
    }
    std::destroy_at(&ties);  // what is kept outlasts the object
  }

  void cut_ties() {
    if (OverriderLink* link = overrider()) {
      link->python_half = nullptr;
    }
    // An object that lives on, for nobody knows how long, may still point to what was kept for it.
    if (keeps_others() && is_ready() && !is_sole_owner()) {
      orphaned_ties().push_back(std::move(ties));
    }
  }

  KRAIT_PER_MODULE static std::vector<std::unique_ptr<Ties>>& orphaned_ties() {
    static auto* const orphans = new std::vector<std::unique_ptr<Ties>>;
    return *orphans;
  }
};

// Null if the value is no instance of a bound class.
inline Instance* instance_in(Value value) {
  return value.is_heap() && root_type && has_type(value, root_type) ? &value.as<Instance>()
                                                                    : nullptr;
}

inline Pin::Pin(Value value) : Held(value), instance_(instance_in(value)) {
  if (instance_ != nullptr) {
    instance_->list();
    ++instance_->pins;
  }
}

inline Pin::~Pin() {
  if (instance_ != nullptr) {
    --instance_->pins;
  }
}

// Any thread may be the one that destroys the object, so this does without the GIL.
inline OverriderLink::~OverriderLink() {
  if (python_half != nullptr) {
    python_half->state = Instance::kExpired;
  }
}

inline void Instance::keep(Value value) {
  Instance* other = instance_in(value);
  if (other != nullptr) {
    other->list();
  }
  // To keep a part is to keep its whole, and nothing need keep itself.
  const Value needed = other != nullptr ? Value(other->root()) : value;
  if (needed.is_heap() && needed != Value(root())) {
    root().tie().kept.try_emplace(needed.bits, needed);
  }
}

// The live instance of this very object, if it passes the test; or null.
template <class Test>
Instance* find_listed(Located wanted, Test test) {
  for (auto [next, end] = registry().instances.equal_range(wanted.object); next != end; ++next) {
    Instance& each = *next->second;
    // A borrowed object may have gone, and another may have its address.
    const bool is_same =
        each.is_borrowed()
            ? each.located.record == wanted.record
            : each.is_ready() && upcast(each.located, *wanted.record) == wanted.object;
    if (each.reference_count != 0 && each.is_ready() && is_same && test(each)) {
      return &each;
    }
  }
  return nullptr;
}

inline Instance* find_owner(Located wanted) {
  return find_listed(wanted, [](const Instance& each) { return !each.is_borrowed(); });
}

inline Ref new_instance(Thread& thread, const ClassRecord& record) {
  const Value made = create<Instance>(thread, type_of_class(record)).leak();
  return or_throw(thread, Ref::adopt(made));
}

// A new instance, which only borrows the object until it is given another `place`.
inline RefTo<Instance> wrap(Thread& thread, Located located, bool is_const) {
  RefTo<Instance> self(new_instance(thread, *located.record));
  self->located = located;
  self->is_const = is_const;
  self->set_state(Instance::kReady);
  return self;
}

[[gnu::noinline]] inline void* find_object(Value value, const ClassRecord& wanted, bool changes) {
  if (!has_type(value, type_of_class(wanted))) {
    return nullptr;
  }
  auto& self = value.as<Instance>();
  self.check_use(changes);
  void* object = upcast(self.located, wanted);
  if (object == nullptr) {  // a Python class has two bases that C++ does not join
    throw CastError(TypeError, std::string("was initialized as ") +
                                   type_name(self.located.record->type) + ", not as " +
                                   type_name(wanted.type));
  }
  return object;
}

// Null for a wrong type. `Access` is T or const T.
template <class Access>
KR_ALWAYS_INLINE Access* object_in(Value value) {
  constexpr bool kChanges = !std::is_const_v<Access>;
  const ClassRecord& wanted = record_of<std::remove_const_t<Access>>;
  if (__builtin_expect(value.is_heap(), true) && Value(*value.object()->type) == wanted.type)
      [[likely]] {
    const auto& self = value.as<Instance>();
    if (self.shortcut >= (kChanges ? Instance::kChange : Instance::kRead)) [[likely]] {
      return static_cast<Access*>(self.located.object);
    }
  }
  return static_cast<Access*>(find_object(value, wanted, kChanges));
}

}  // namespace krait::detail
