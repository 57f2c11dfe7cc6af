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

// Empties a list of watchers.
inline void notify_watchers(Watcher*& first) {
  while (Watcher* const watcher = first) {
    watcher->leave();
    watcher->notice_change();
  }
}

}  // namespace krait
