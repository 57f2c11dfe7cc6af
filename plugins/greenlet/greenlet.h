// A greenlet is a fiber, for its native calls, and an activity, for its Python frames.
//
//   thread -> Family -> current greenlet -> parent -> ... -> main greenlet
//
// What a suspended greenlet's calls refer to is out of the collector's sight, and so stays alive.
// The only way to release it is to run the greenlet to its end.
#pragma once

#include <krait/module.h>
#include <layouts/internals.h>
#include <services/activities.h>

#include "fiber.h"

namespace krait::greenlet {

inline const ActivitiesService* activities = nullptr;
inline Value error_class;  // `greenlet.error`
inline Value exit_class;   // `greenlet.GreenletExit`

struct Family;

// Stands for a thread, and outlasts it. It holds null once that has ended.
using Home = std::shared_ptr<Family*>;

struct Greenlet : ObjectWithDict {
  enum State : uint8_t { kNew, kActive, kEnded };

  Greenlet() = default;
  Greenlet(const Greenlet&) = delete;
  ~Greenlet();

  Ref run;      // until it starts; may be null
  Ref entry;    // what the attribute `run` gave, while it is about to start
  Ref parent;   // null for a main greenlet
  Ref context;  // before it starts and after it ends; may be null
  State state = kNew;
  bool is_main = false;
  bool was_told_to_end = false;
  Home home;  // once it has started
  std::unique_ptr<Activity> activity;
  std::unique_ptr<Fiber> fiber;

  void traverse(Visitor& visit) { visit(run, entry, parent, context); }
};

// What a switch hands over: an exception, or else the arguments of a call.
struct Message {
  Ref exception;
  Ref values;    // a tuple, which ends with those of the keywords
  Ref keywords;  // a tuple of names, or null

  Arguments arguments() const {
    const Items all = tuple_items(values);
    return {all.data(), all.size() - (keywords ? tuple_items(keywords).size() : 0), keywords};
  }
};

// The greenlets of one thread.
struct Family : Object {
  Family() = default;
  Family(const Family&) = delete;
  ~Family();

  Home home;
  Ref main;
  Ref current;
  Ref tracer;        // may be null
  RefVector doomed;  // those that another thread has dropped while they were suspended

  // These two are set only during a jump.
  Ref origin;
  Message message;
};

// ---- family.cpp ----

// The calling thread's. It may run code, to end the doomed. Null on failure.
Family* own_family(Thread& thread);
// Where it runs, or would start. It is empty if the collector has cut the greenlet off.
const Home& home_of(const Greenlet& greenlet);
// Null if that thread has ended.
Family* family_of(const Greenlet& greenlet);
// Whether it is in the middle of a call, and its thread is alive and running another.
bool is_suspended(const Greenlet& greenlet);
Status set_parent(Thread& thread, Greenlet& child, Value parent);
// Raises GreenletExit in a greenlet that nothing refers to any more, if it is suspended.
Status end_dropped(Thread& thread, Greenlet& greenlet);

// ---- switching.cpp ----

// Returns, or raises, what is next handed to the calling greenlet.
Ref switch_to(Thread& thread, Greenlet& target, Message message);
// A GreenletExit that would reach a greenlet which has ended is handed on as a value.
Ref throw_into(Thread& thread, Greenlet& target, Ref exception);

// ---- type.cpp ----

void define_greenlet_type(const ModuleBuilder& module);

}  // namespace krait::greenlet
