// A ring of tracked objects. Moving objects between rings needs no memory, so the collector works
// when there is none left.
#pragma once

#include <layouts/internals.h>

namespace krait {

inline void make_empty(GcLink& list) {
  list = {&list, &list};
}

inline bool is_empty(const GcLink& list) {
  return list.next == &list;
}

// The head of a ring that starts empty.
struct ObjectList : GcLink {
  ObjectList() : GcLink{this, this} {}
  ObjectList(const ObjectList&) = delete;
};

inline void move_to(GcLink& list, KrObject& object) {
  GcLink::of(object).unlink();
  GcLink::of(object).append_to(list);
}

inline void move_all(GcLink& from, GcLink& to) {
  if (!is_empty(from)) {
    from.next->previous = to.previous;
    to.previous->next = from.next;
    from.previous->next = &to;
    to.previous = from.previous;
    make_empty(from);
  }
}

// The action may move its own object to another list, and must leave the rest alone.
template <class Action>
void for_each_object(GcLink& list, Action action) {
  for (GcLink* link = list.next; link != &list;) {
    action(std::exchange(link, link->next)->object());
  }
}

// Moves each object to `done`, and then calls the action, which may run any code.
template <class Action>
void work_through(GcLink& list, GcLink& done, Action action) {
  while (!is_empty(list)) {
    const Ref object = list.next->object();
    move_to(done, *object.object());
    action(*object.object());
  }
}

}  // namespace krait
