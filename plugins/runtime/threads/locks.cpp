// `_thread.lock` and `_thread.RLock`.
#include "threads/semaphore.h"
#include "threads/threads.h"

namespace krait {
namespace {

struct Lock : Object {
  Semaphore semaphore;
  bool is_locked = false;
};

struct ReentrantLock : Object {
  Semaphore semaphore;
  uint64_t owner = 0;
  int64_t count = 0;

  bool is_owned_by(Thread& thread) const {
    return count > 0 && owner == python_thread(thread).identity;
  }
};

Result<double> seconds_to_wait(Thread& thread, std::optional<bool> blocking,
                               std::optional<double> timeout) {
  const double seconds = timeout.value_or(kForever);
  if (std::isnan(seconds)) {
    return raise(thread, ValueError, "Invalid value NaN (not a number)");
  }
  if (seconds > Deadline::kMostSeconds) {
    return raise(thread, OverflowError, "timeout value is too large");
  }
  if (!blocking.value_or(true) && seconds != kForever) {
    return raise(thread, ValueError, "can't specify a timeout for a non-blocking call");
  }
  if (seconds < 0 && seconds != kForever) {
    return raise(thread, ValueError, "timeout value must be a non-negative number");
  }
  return blocking.value_or(true) ? seconds : 0;
}

Result<bool> acquire(Thread& thread, Lock& self, std::optional<bool> blocking,
                     std::optional<double> timeout) {
  const bool has_taken =
      KR_TRY(self.semaphore.take(thread, KR_TRY(seconds_to_wait(thread, blocking, timeout))));
  self.is_locked = self.is_locked || has_taken;
  return has_taken;
}

Status release(Thread& thread, Lock& self) {
  if (!std::exchange(self.is_locked, false)) {
    return raise(thread, RuntimeError, "release unlocked lock");
  }
  self.semaphore.give();
  return Ok;
}

Result<bool> acquire_again(Thread& thread, ReentrantLock& self, std::optional<bool> blocking,
                           std::optional<double> timeout) {
  const double seconds = KR_TRY(seconds_to_wait(thread, blocking, timeout));
  if (!self.is_owned_by(thread) && !KR_TRY(self.semaphore.take(thread, seconds))) {
    return false;
  }
  self.owner = python_thread(thread).identity;
  ++self.count;
  return true;
}

Status release_once(Thread& thread, ReentrantLock& self) {
  if (!self.is_owned_by(thread)) {
    return raise(thread, RuntimeError, "cannot release un-acquired lock");
  }
  if (--self.count == 0) {
    self.owner = 0;
    self.semaphore.give();
  }
  return Ok;
}

Ref release_and_save(Thread& thread, ReentrantLock& self) {
  if (self.count == 0) {
    return raise(thread, RuntimeError, "cannot release un-acquired lock");
  }
  Ref state =
      KR_TRY(make_tuple(thread, {make_int(thread, self.count), make_int(thread, self.owner)}));
  self.count = 0;
  self.owner = 0;
  self.semaphore.give();
  return state;
}

Status acquire_and_restore(Thread& thread, ReentrantLock& self, Tuple& state) {
  if (state.size != 2) {
    return raise(thread, TypeError, "_acquire_restore() argument 1 must be a pair");
  }
  const int64_t count = KR_TRY(to_int64(thread, state.items()[0]));
  const int64_t owner = KR_TRY(to_int64(thread, state.items()[1]));
  // The `with` around `Condition.wait` will release the lock, whatever is raised.
  self.semaphore.take_regardless(thread);
  self.count = count;
  self.owner = owner;
  return poll_interrupts(thread);  // or it would be raised on the way into `__exit__`
}

template <class T, auto kAcquire, auto kRelease>
void define_locking(const TypeBuilder& type) {
  // A signal that came during the wait is handled here. At the next safe point, `Condition.wait`
  // would be in the middle of putting its own lock back.
  type.method("acquire(self, /, blocking=True, timeout=-1)",
              "Take the lock, and return whether that worked in time.",
              [](Thread& thread, T& self, std::optional<bool> blocking,
                 std::optional<double> timeout) -> Result<bool> {
                const bool has_taken = KR_TRY(kAcquire(thread, self, blocking, timeout));
                KR_TRY(poll_interrupts(thread));
                return has_taken;
              });
  type.method("release(self, /)", "Give the lock up.", named<kRelease>);
  type.special("__enter__(self, /, blocking=True, timeout=-1)", named<kAcquire>);
  type.special("__exit__(self, /, *args)",
               [](Thread& thread, T& self) { return kRelease(thread, self); });
}

void define_plain_lock(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Lock>("_thread.lock", "A lock that any thread may release.",
                                             KR_TYPE_WEAKLY_REFERABLE);
  module.attribute("LockType", type.owner());
  type.constructor("__new__(cls, /)",
                   [](Thread& thread, Value /*cls*/) { return create<Lock>(thread); });
  define_locking<Lock, acquire, release>(type);
  type.method("locked(self, /)", "Return whether the lock is taken.",
              [](Lock& self) { return self.is_locked; });
  for (const auto& [alias, name] :
       {std::pair{"acquire_lock", "acquire"_name}, std::pair{"release_lock", "release"_name},
        std::pair{"locked_lock", "locked"_name}}) {
    if (!is_raising(type.thread())) {
      type.attribute(alias, get_attribute(type.thread(), type.owner(), name));
    }
  }
  // `Condition` takes this in place of `acquire`, which Ctrl-C could leave without the lock.
  type.method("_acquire_restore(self, state, /)", nullptr, [](Thread& thread, Lock& self) {
    self.semaphore.take_regardless(thread);
    self.is_locked = true;
    return poll_interrupts(thread);
  });
  type.method("_at_fork_reinit(self, /)", nullptr, [](Lock& self) {
    self.semaphore.reset(true);
    self.is_locked = false;
  });
  type.special("__repr__(self, /)", [](Thread& thread, Lock& self) {
    return format(thread, "<{} {!t} object at {}>", self.is_locked ? "locked" : "unlocked",
                  Value(self), address_text(self));
  });
  module.function("allocate_lock()", "Return a new lock.",
                  [](Thread& thread) { return create<Lock>(thread); });
}

void define_reentrant_lock(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<ReentrantLock>("_thread.RLock", "A lock that its owner may take again.",
                                 KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<ReentrantLock>(thread, cls); });
  define_locking<ReentrantLock, acquire_again, release_once>(type);
  type.method("locked(self, /)", "Return whether the lock is taken.",
              [](ReentrantLock& self) { return self.count > 0; });
  type.method("_is_owned(self, /)", nullptr,
              [](Thread& thread, ReentrantLock& self) { return self.is_owned_by(thread); });
  type.method("_recursion_count(self, /)", nullptr, [](Thread& thread, ReentrantLock& self) {
    return self.is_owned_by(thread) ? self.count : 0;
  });
  type.method("_release_save(self, /)", nullptr, named<release_and_save>);
  type.method("_acquire_restore(self, state, /)", nullptr,
              [](Thread& thread, ReentrantLock& self, Value state) -> Status {
                return acquire_and_restore(thread, self,
                                           KR_TRY(to_tuple(thread, state)).as<Tuple>());
              });
  type.method("_at_fork_reinit(self, /)", nullptr, [](ReentrantLock& self) {
    self.semaphore.reset(true);
    self.count = 0;
    self.owner = 0;
  });
  type.special("__repr__(self, /)", [](Thread& thread, ReentrantLock& self) {
    return format(thread, "<{} {!t} object owner={} count={} at {}>",
                  self.count > 0 ? "locked" : "unlocked", Value(self), self.owner, self.count,
                  address_text(self));
  });
}

}  // namespace

void define_locks(const ModuleBuilder& module) {
  module.attribute("TIMEOUT_MAX", std::floor(Deadline::kMostSeconds));
  define_plain_lock(module);
  define_reentrant_lock(module);
}

}  // namespace krait
