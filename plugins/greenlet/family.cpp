// Which thread a greenlet belongs to, and what happens when one is dropped before its end.
#include "greenlet.h"

namespace krait::greenlet {
namespace {

// At exit, as with a daemon thread, nothing more of it runs.
bool can_be_told_to_end(Greenlet& greenlet) {
  return is_suspended(greenlet) && !greenlet.is_main && !greenlet.was_told_to_end &&
         !is_finalizing();
}

bool descends_from(Value greenlet, Greenlet& ancestor) {
  while (greenlet && greenlet != Value(ancestor)) {
    greenlet = greenlet.as<Greenlet>().parent;
  }
  return bool(greenlet);
}

Ref make_family(Thread& thread) {
  RefTo<Greenlet> main = KR_TRY(create<Greenlet>(thread));
  main->activity.reset(activities->make());
  main->fiber.reset(new (std::nothrow) Fiber);
  if (!main->activity || !main->fiber) {
    return no_memory(thread);
  }
  RefTo<Family> family = KR_TRY(create<Family>(thread));
  family->home = std::make_shared<Family*>(&*family);
  main->state = Greenlet::kActive;
  main->is_main = true;
  main->home = family->home;
  family->main = main;
  family->current = main;
  return family;
}

void report_failure_to_end(Thread& thread) {
  report_unraisable(thread, "Exception ignored while ending a dropped greenlet"_name);
}

// The dying object can no longer be `getcurrent()`, so a plain greenlet takes its calls over.
Status end_by_proxy(Thread& thread, Greenlet& dying) {
  const RefTo<Greenlet> proxy = KR_TRY(create<Greenlet>(thread));
  proxy->state = std::exchange(dying.state, Greenlet::kEnded);
  proxy->parent = dying.parent;
  proxy->home = dying.home;
  proxy->activity = std::move(dying.activity);
  proxy->fiber = std::move(dying.fiber);
  return end_dropped(thread, *proxy);
}

// Frame objects, generators and native code may point into its stacks, so those must stay.
void abandon(Greenlet& greenlet) {
  struct Remains {
    Activity* activity;
    Fiber* fiber;
    Remains* next;
  };
  static Remains* remains = nullptr;  // which shows a leak checker that they are kept on purpose
  greenlet.context = std::move(greenlet.activity->context);
  auto* const added =
      new (std::nothrow) Remains{greenlet.activity.release(), greenlet.fiber.release(), remains};
  remains = added != nullptr ? added : remains;
}

}  // namespace

// `__del__` has usually ended it by now; but a subclass may override that, and it runs only once.
Greenlet::~Greenlet() {
  if (can_be_told_to_end(*this)) {
    Thread& thread = *world().thread;
    Ref pending = take_exception(thread);
    if (!end_by_proxy(thread, *this).ok()) {
      report_failure_to_end(thread);
    }
    restore_exception(thread, std::move(pending));
  }
  if (state == kActive && !is_main) {
    abandon(*this);
  }
}

Family::~Family() {
  if (home) {
    *home = nullptr;
  }
}

Family* own_family(Thread& thread) {
  Ref& keeper = activities->keeper_of(thread);
  if (!keeper) [[unlikely]] {
    keeper = make_family(thread);
  }
  if (!keeper) {
    return nullptr;
  }
  Family& family = keeper.as<Family>();
  while (!family.doomed.empty())
    [[unlikely]] {
      const Ref next = std::move(family.doomed.back());
      family.doomed.pop_back();
      if (!end_dropped(thread, next.as<Greenlet>()).ok()) {
        report_failure_to_end(thread);
      }
    }
  return &family;
}

const Home& home_of(const Greenlet& greenlet) {
  const Greenlet* each = &greenlet;
  while (!each->home && each->parent) {
    each = &each->parent.as<Greenlet>();
  }
  return each->home;
}

Family* family_of(const Greenlet& greenlet) {
  const Home& home = home_of(greenlet);
  return home ? *home : nullptr;
}

bool is_suspended(const Greenlet& greenlet) {
  const Family* const family = greenlet.state == Greenlet::kActive ? *greenlet.home : nullptr;
  return family != nullptr && family->current.object() != &greenlet;
}

Status set_parent(Thread& thread, Greenlet& child, Value parent) {
  if (parent.is_absent()) {
    return raise(thread, AttributeError, "can't delete attribute");
  }
  if (child.is_main) {
    return raise(thread, AttributeError, "cannot set the parent of a main greenlet");
  }
  if (!is_native<Greenlet>(parent)) {
    return raise(thread, TypeError, "GreenletChecker: Expected any type of greenlet, not {!t}",
                 parent);
  }
  if (descends_from(parent, child)) {
    return raise(thread, ValueError, "cyclic parent chain");
  }
  const Home& home = home_of(parent.as<Greenlet>());
  if (!home) {
    return raise(thread, ValueError, "parent must not be garbage collected");
  }
  if (child.home && child.home != home) {
    return raise(thread, ValueError, "parent cannot be on a different thread");
  }
  child.parent = parent;
  return Ok;
}

Status end_dropped(Thread& thread, Greenlet& greenlet) {
  if (!can_be_told_to_end(greenlet)) {
    return Ok;
  }
  Family& family = *family_of(greenlet);
  if (activities->keeper_of(thread) != Value(family)) {
    try {
      family.doomed.emplace_back(greenlet);
    } catch (const std::bad_alloc&) {
      greenlet.was_told_to_end = true;
      return no_memory(thread);
    }
    return Ok;
  }
  greenlet.was_told_to_end = true;
  const Ref reason = "Killing the greenlet because all references have vanished."_name;
  Ref exception = KR_TRY(call(thread, exit_class, {reason}));
  const Ref own_parent = greenlet.parent;
  KR_TRY(set_parent(thread, greenlet, family.current));  // so that its end leads back here
  const Ref result = throw_into(thread, greenlet, std::move(exception));
  if (!descends_from(own_parent, greenlet)) {
    greenlet.parent = own_parent;
  }
  KR_TRY(Value(result));
  if (greenlet.state == Greenlet::kActive) {
    return raise(thread, RuntimeError, "GreenletExit did not kill {!r}", Value(greenlet));
  }
  return Ok;
}

}  // namespace krait::greenlet
