// What weak references and weak proxies share.
#pragma once

#include "model.h"

namespace krait {

struct WeakReference : Object {
  static constexpr uint8_t kKind = kWeakReferenceKind;

  WeakReference() = default;
  WeakReference(const WeakReference&) = delete;
  ~WeakReference() { detach(); }

  KrObject* referent = nullptr;
  Ref callback;
  int64_t hash = -1;
  // The references to one object form a list: those that are shared, and then the newest first.
  WeakReference* next = nullptr;
  WeakReference* previous = nullptr;

  // A referent may linger with a count of zero, while its destruction is under way.
  Ref get() const {
    return referent != nullptr && referent->reference_count != 0 ? Value(*referent) : None;
  }
  void attach(KrObject& object);
  void detach();
  void traverse(Visitor& visit) { visit(callback); }
};

// Clears weak references, and later calls their callbacks. Those wait on a list of their own links,
// so it needs no memory.
class WeakCallbacks {
 public:
  WeakCallbacks() = default;
  WeakCallbacks(const WeakCallbacks&) = delete;

  void detach_all(KrObject& referent);
  void detach_those_with_callbacks(KrObject& referent);
  void call();

 private:
  void detach(WeakReference& reference);

  WeakReference* first_ = nullptr;  // each is owned
  WeakReference** end_ = &first_;
};

// The existing reference of this built-in type, if there is one to share; else Absent. Raises
// TypeError if the object cannot be weakly referred to.
Ref find_shared_reference(Thread& thread, Value type, Value object, Value callback);

// An instance of `cls`, which is T's type or a subclass.
template <class T>
Ref make_weak_reference(Thread& thread, Value cls, Value object, Value callback) {
  if (Ref shared = KR_TRY(find_shared_reference(thread, cls, object, callback));
      !shared.is_absent()) {
    return shared;
  }
  RefTo<T> reference = KR_TRY(allocate_as<T>(thread, cls));
  reference->callback = callback.is_absent_or_none() ? Value() : callback;
  reference->attach(*object.object());
  return reference;
}

// Adds `proxy` and its types to `_weakref`.
void define_weak_proxies(const Builder& module);

}  // namespace krait
