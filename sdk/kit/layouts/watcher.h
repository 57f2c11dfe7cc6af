// A watcher hears that something which a backend has taken for granted may no longer hold, so the
// code that relies on it needs no guard. `watch_class`, `watch_name` and `watch_function`, in
// internals.def, set one to work. Any number may watch one thing, and none keeps it alive.
#pragma once

#include <layouts/link.h>

namespace krait {

class Watcher : public Link<Watcher> {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  virtual ~Watcher() { leave(); }

  bool is_watching() const { return place != nullptr; }

  // Called once, in whichever thread makes the change, before any old value is released and before
  // any Python code can see the new one. It may come when nothing has changed after all. The object
  // model is in mid-change, so this touches only the backend's own data: it may destroy watchers,
  // itself included, but starts none, releases no value and calls no service.
  virtual void notice_change() noexcept = 0;
};

// Most objects die without running any other code. So a backend may destroy one while its frames
// are not as other code must find them, if it has put one of these in
// `World::destruction_listener`.
class DestructionListener {
 public:
  // A finalizer, a callback or the like is about to run. The listener has been taken off. It may
  // allocate, but runs no Python code and releases nothing.
  virtual void prepare_for_other_code() noexcept = 0;

 protected:
  ~DestructionListener() = default;
};

// Empties a list of watchers.
inline void notify_watchers(Watcher*& first) {
  while (Watcher* const watcher = first) {
    watcher->leave();
    watcher->notice_change();
  }
}

}  // namespace krait
