// The module `_multiprocessing`: a semaphore that processes share, which also serves as a lock.
#include <fcntl.h>
#include <krait/waiting.h>
#include <pthread.h>
#include <semaphore.h>

#include <string>

namespace krait {
namespace {

enum Kind { kRecursiveMutex, kSemaphore };

struct SemLock : Object {
  sem_t* handle = nullptr;
  int kind = kSemaphore;
  int largest = 0;
  std::optional<std::string> name;
  int count = 0;  // acquisitions less releases, in this process
  pthread_t last_owner{};

  ~SemLock() {
    if (handle != nullptr) {
      sem_close(handle);
    }
  }

  bool is_mine() const { return count > 0 && pthread_equal(last_owner, pthread_self()) != 0; }
};

RefTo<SemLock> make_closed(Thread& thread, Value cls, int kind, int largest) {
  if (kind != kRecursiveMutex && kind != kSemaphore) {
    return raise(thread, ValueError, "unrecognized kind");
  }
  RefTo<SemLock> self = KR_TRY(create<SemLock>(thread, cls));
  self->kind = kind;
  self->largest = largest;
  return self;
}

Ref construct(Thread& thread, Value cls, int kind, int value, int largest, SystemText name,
              bool unlinks) {
  RefTo<SemLock> self = KR_TRY(make_closed(thread, cls, kind, largest));
  self->handle = sem_open(name.text, O_CREAT | O_EXCL, 0600, value);
  if (self->handle == SEM_FAILED || (unlinks && sem_unlink(name.text) != 0)) {
    return os_error(thread);
  }
  if (!unlinks) {
    self->name = name.text;
  }
  return self;
}

// The handle is an address in another process, so only the name can find the semaphore.
Ref rebuild(Thread& thread, Value cls, Value /*handle*/, int kind, int largest, SystemText name) {
  RefTo<SemLock> self = KR_TRY(make_closed(thread, cls, kind, largest));
  self->name = name.text;
  self->handle = sem_open(name.text, 0);
  return self->handle == SEM_FAILED ? os_error(thread) : Ref(self);
}

Result<bool> acquire(Thread& thread, SemLock& self, std::optional<bool> blocks, Value timeout) {
  if (self.kind == kRecursiveMutex && self.is_mine()) {
    ++self.count;
    return true;
  }
  const Deadline deadline = timeout.is_absent_or_none()
                                ? Deadline()
                                : Deadline(std::max(0.0, KR_TRY(to_double(thread, timeout))));
  if (sem_trywait(self.handle) != 0) {
    if (errno != EAGAIN) {
      return os_error(thread);
    }
    if (!blocks.value_or(true) || !KR_TRY(wait_for(thread, *self.handle, deadline))) {
      return false;
    }
  }
  ++self.count;
  self.last_owner = pthread_self();
  return true;
}

int value_of(SemLock& self) {
  int value = 0;
  sem_getvalue(self.handle, &value);
  return value;
}

Status release(Thread& thread, SemLock& self) {
  if (self.kind == kRecursiveMutex && !self.is_mine()) {
    return raise(thread, AssertionError, "attempt to release recursive lock not owned by thread");
  }
  if (self.kind == kSemaphore && value_of(self) >= self.largest) {
    return raise(thread, ValueError, "semaphore or lock released too many times");
  }
  if (self.kind == kSemaphore || self.count == 1) {
    KR_TRY(check(thread, sem_post(self.handle)));
  }
  --self.count;
  return Ok;
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_multiprocessing, module) {
  using namespace krait;
  const TypeBuilder type = module.type<SemLock>(
      "_multiprocessing.SemLock", "A semaphore or a lock between processes.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, kind, value, maxvalue, name, unlink)", named<construct>);
  type.class_method("_rebuild(cls, handle, kind, maxvalue, name, /)",
                    "Open another process's semaphore.", named<rebuild>);
  type.method("acquire(self, /, block=True, timeout=None)",
              "Take it, and say whether that succeeded.", named<acquire>);
  type.method("release(self, /)", "Give it back.", named<release>);
  type.special("__enter__(self, /)", named<acquire>);
  type.special("__exit__(self, exc_type=None, exc_value=None, exc_tb=None, /)", named<release>);
  type.method("_count(self, /)", "How often this process holds it.",
              [](SemLock& self) { return self.count; });
  type.method("_is_mine(self, /)", "Whether this thread holds it.",
              [](SemLock& self) { return self.is_mine(); });
  type.method("_get_value(self, /)", "The semaphore's value.", named<value_of>);
  type.method("_is_zero(self, /)", "Whether taking it would block.",
              [](SemLock& self) { return value_of(self) == 0; });
  type.method("_after_fork(self, /)", "Forget what the parent held.",
              [](SemLock& self) { self.count = 0; });
  type.property("handle", nullptr,
                [](SemLock& self) { return reinterpret_cast<uintptr_t>(self.handle); });
  type.property("kind", nullptr, [](SemLock& self) { return self.kind; });
  type.property("maxvalue", nullptr, [](SemLock& self) { return self.largest; });
  type.property("name", nullptr, [](Thread& thread, SemLock& self) {
    return self.name ? decode_system_text(thread, *self.name) : Ref(None);
  });
  type.attribute("SEM_VALUE_MAX", SEM_VALUE_MAX);
  module.attribute("flags", make_dict(module.thread()));
  module.function(
      "sem_unlink(name, /)", "Remove a semaphore's name.",
      [](Thread& thread, SystemText name) { return check(thread, sem_unlink(name.text)); });
}
