// Objects can have a twin in a second heap, such as that of CPython's extensions. One of a pair
// holds a count on the other, so together they have the sum of their counts, less one. The object
// model only tells that heap what happens to the objects that have kPaired.
#pragma once

#include <layouts/frames.h>
#include <layouts/sequences.h>

namespace krait {

// The exception that is pending survives each of these.
class ForeignHeap {
 public:
  // The count has reached zero. True if the twin is still in use, and now holds the object.
  virtual bool takes_over(KrObject& object) = 0;
  // The object is being destroyed, and its twin goes first. It may run any code.
  virtual void part(KrObject& object) = 0;
  // Both in one call, for an object that needs nothing done in between. False if it is taken over.
  virtual bool try_to_part(KrObject& object) = 0;
  // Its class or its size has changed, or another fact that the twin repeats. It runs no code.
  virtual void note_change(KrObject& object) = 0;
  // A special method has been bound or deleted in a class; or with a null name, any may have been.
  virtual void note_special(Type& type, Value name) = 0;

  // The collector takes a pair as one node. First, every object there that may be part of a cycle
  // gets a twin here. Only `clear` may run code.
  virtual void prepare_collection() = 0;
  virtual size_t further_references(KrObject& object) = 0;
  virtual void traverse(KrObject& object, Visitor& visit) = 0;
  virtual void clear(KrObject& object) = 0;

  // For a list that is away. All but the first may bring it home. What they lend lasts until the
  // list changes or other code runs.
  virtual size_t length_of(const List& list) = 0;
  virtual Value item_of(List& list, size_t index) = 0;
  virtual Items items_of(List& list) = 0;
  // Replaces `count` items. It raises, and may run any code afterwards.
  virtual Status splice(Thread& thread, List& list, size_t start, size_t count, Items items) = 0;

  // For kForeignCallPending. It raises.
  virtual Status run_pending_calls(Thread& thread) = 0;
  // Frees the thread's `foreign_state`, which is not null.
  virtual void end_thread(ThreadState& thread) = 0;
  // No Python code can run any more.
  virtual void shut_down() = 0;

 protected:
  ~ForeignHeap() = default;
};

}  // namespace krait
