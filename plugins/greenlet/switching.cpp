// Switching, and a greenlet's life from its first call to its last.
//
// Almost any release may run code that switches, or that starts or moves the very greenlet in hand.
// So each step first settles where it is going, and then jumps with no code in between.
#include "greenlet.h"

namespace krait::greenlet {
namespace {

[[noreturn]] void live();

Status check_thread(Thread& thread, Family& family, Greenlet& target) {
  const Home& home = home_of(target);
  if (!home) {
    return raise(thread, error_class, "cannot switch to a garbage collected greenlet");
  }
  if (*home == nullptr) {
    return raise(thread, error_class,
                 "cannot switch to a different thread (which happens to have exited)");
  }
  if (*home != &family) {
    return raise(thread, error_class,
                 "Cannot switch to a different thread\n\tCurrent:  {!r}\n\tExpected: {!r}",
                 Ref(family.main), Ref((*home)->main));
  }
  return Ok;
}

// The greenlet itself, or else its nearest ancestor that has not ended.
Ref first_living(Family& family, Value greenlet) {
  while (greenlet && greenlet.as<Greenlet>().state == Greenlet::kEnded) {
    greenlet = greenlet.as<Greenlet>().parent;
  }
  return greenlet ? greenlet : Value(family.main);
}

Status equip(Thread& thread, Greenlet& greenlet) {
  OwnedStack stack = take_stack();
  greenlet.activity.reset(activities->make());
  if (!stack || !greenlet.activity) {
    return no_memory(thread);
  }
  greenlet.activity->stack_limit = reinterpret_cast<uintptr_t>(stack->limit());
  greenlet.fiber.reset(new (std::nothrow) Fiber(std::move(stack), live));
  return greenlet.fiber ? Ok : no_memory(thread);
}

// The greenlet that a switch to `wanted` leads to, ready to be jumped to.
Ref prepare_target(Thread& thread, Family& family, Value wanted) {
  while (true) {
    Ref found = first_living(family, wanted);
    Greenlet& target = found.as<Greenlet>();
    KR_TRY(check_thread(thread, family, target));
    if (target.state == Greenlet::kActive) {
      return found;
    }
    Ref run = KR_TRY(get_attribute(thread, found, "run"_name));
    if (target.state == Greenlet::kNew) {
      std::swap(target.entry, run);
      run.reset();
    }
    if (target.state == Greenlet::kNew && family_of(target) == &family) {
      KR_TRY(equip(thread, target));
      return found;
    }
  }
}

// The family takes the target's reference over: a suspended greenlet must not keep others alive.
void jump(Thread& thread, Family& family, Ref next, Message&& message) {
  Greenlet& origin = family.current.as<Greenlet>();
  Greenlet& target = next.as<Greenlet>();
  if (target.state == Greenlet::kNew) {
    target.state = Greenlet::kActive;
    target.home = family.home;
    target.activity->context = std::move(target.context);
  }
  family.message = std::move(message);
  family.origin = std::exchange(family.current, std::move(next));
  if (&target != &origin) {
    activities->exchange(thread, *origin.activity, *target.activity);
    origin.fiber->jump_to(*target.fiber, origin.state == Greenlet::kEnded);
  }
}

void tell_tracer(Thread& thread, Family& family, Value origin, Message& message) {
  const Ref tracer = family.tracer;
  const Value event = message.exception ? "throw"_name : "switch"_name;
  const Ref pair = make_tuple(thread, {origin, family.current});
  if (!pair || !call(thread, tracer, {event, pair})) {
    message.exception = take_exception(thread);
    family.tracer.reset();
  }
}

// The other half of `jump`, in the greenlet that has just become current.
Message arrive(Thread& thread, Family& family) {
  Message message = std::move(family.message);
  const Ref origin = std::move(family.origin);
  if (Greenlet& left = origin.as<Greenlet>(); left.state == Greenlet::kEnded) {
    left.context = std::move(left.activity->context);
    left.fiber.reset();
    left.activity.reset();
  }
  if (family.tracer) [[unlikely]] {
    tell_tracer(thread, family, origin, message);
  }
  return message;
}

// What `switch` returns: a lone argument as it is, and no empty half of a pair.
Ref unwrap(Thread& thread, Message message) {
  if (message.exception) {
    return restore_exception(thread, std::move(message.exception));
  }
  const Arguments arguments = message.arguments();
  if (keyword_count(arguments) == 0) {
    return arguments.size() == 1 ? Ref(arguments[0]) : message.values;
  }
  Ref named = KR_TRY(make_dict(thread));
  const KrValue* value = arguments.data() + arguments.size();
  for (const Value name : tuple_items(arguments.keywords)) {
    KR_TRY(dict_set(thread, named, name, *value++));
  }
  return arguments.empty()
             ? named
             : make_tuple(thread, {KR_TRY(make_tuple(thread, Items(arguments))), named});
}

// For the parent of a greenlet that has ended with this result, or with an exception if it is null.
Message outcome(Thread& thread, Ref result) {
  if (!result && exception_matches(thread.exception, exit_class)) {
    result = take_exception(thread);
  }
  Ref values = result ? make_tuple(thread, {result}) : Ref();
  return {.exception = take_exception(thread), .values = std::move(values)};
}

Ref call_run(Thread& thread, Family& family) {
  const Ref run = std::move(family.current.as<Greenlet>().entry);
  Message message = arrive(thread, family);
  family.current.as<Greenlet>().run.reset();
  if (message.exception) {
    return restore_exception(thread, std::move(message.exception));
  }
  return call(thread, run, message.arguments());
}

// If a parent cannot start, that is the exception which the next one gets.
Ref prepare_heir(Thread& thread, Family& family, Message& message) {
  Ref heir = first_living(family, family.current.as<Greenlet>().parent);
  while (true) {
    if (Ref target = prepare_target(thread, family, heir)) {
      return target;
    }
    message = {.exception = take_exception(thread)};
    heir = first_living(family, heir.as<Greenlet>().parent);
  }
}

// No destructor of a local here ever runs, so the jump must take all that they hold.
void live() {
  ThreadState& thread = *world().thread;
  Family& family = activities->keeper_of(thread).as<Family>();
  Message message = outcome(thread, call_run(thread, family));
  Ref heir;
  do {
    if (thread.foreign_state != nullptr) {
      world().foreign->end_thread(thread);
    }
    heir.reset();
    heir = prepare_heir(thread, family, message);
  } while (thread.foreign_state != nullptr || heir == family.current);
  free_frame_stack(thread);
  family.current.as<Greenlet>().state = Greenlet::kEnded;
  jump(thread, family, std::move(heir), std::move(message));
  std::abort();
}

}  // namespace

Ref switch_to(Thread& thread, Greenlet& target, Message message) {
  Family& family = *KR_TRY(own_family(thread));
  KR_TRY(check_thread(thread, family, target));
  jump(thread, family, KR_TRY(prepare_target(thread, family, target)), std::move(message));
  return unwrap(thread, arrive(thread, family));
}

Ref throw_into(Thread& thread, Greenlet& target, Ref exception) {
  if (target.state != Greenlet::kEnded) {
    return switch_to(thread, target, {.exception = std::move(exception)});
  }
  restore_exception(thread, std::move(exception));
  return switch_to(thread, target, outcome(thread, {}));
}

}  // namespace krait::greenlet
