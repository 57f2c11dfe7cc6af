// The class `greenlet`, as Python code sees it. The messages are those of the package.
#include <cinttypes>
#include <cstdio>

#include "greenlet.h"

namespace krait::greenlet {
namespace {

bool is_alive(const Greenlet& self) {
  return self.state == Greenlet::kActive && *self.home != nullptr;
}

bool is_dead(const Greenlet& self) {
  return self.state != Greenlet::kNew && !is_alive(self);
}

bool is_current(Thread& thread, Greenlet& self) {
  const Ref& family = activities->keeper_of(thread);
  return family && family.as<Family>().current == Value(self);
}

Ref construct(Thread& thread, Value cls) {
  if (cls.as<Type>().has(kAbstract)) {
    return raise(thread, TypeError, "Can't instantiate abstract class {}", type_name(cls));
  }
  const Family& family = *KR_TRY(own_family(thread));
  RefTo<Greenlet> self = KR_TRY(create<Greenlet>(thread, cls));
  self->parent = family.current;
  return self;
}

Ref get_run(Thread& thread, Greenlet& self) {
  return self.state == Greenlet::kNew && self.run ? self.run : raise(thread, AttributeError, "run");
}

Status set_run(Thread& thread, Greenlet& self, Value run) {
  if (self.state != Greenlet::kNew) {
    return raise(thread, AttributeError, "run cannot be set after the start of the greenlet");
  }
  self.run = run.is_absent() ? Value() : run;
  return Ok;
}

Status initialize(Thread& thread, Greenlet& self, Value run, Value parent) {
  KR_TRY(run.is_absent() ? Ok : set_run(thread, self, run));
  return parent.is_absent_or_none() ? Ok : set_parent(thread, self, parent);
}

Ref switch_with(Thread& thread, Greenlet& self, Arguments arguments) {
  const Items all(arguments.data(), arguments.size() + keyword_count(arguments));
  Ref values = KR_TRY(make_tuple(thread, all));
  return switch_to(thread, self, {.values = std::move(values), .keywords = arguments.keywords});
}

// If the class cannot be called, that error is what is thrown.
Ref instantiate(Thread& thread, Value type, Value value) {
  if (has_type(value, type)) {
    return value;
  }
  const Ref made = value.is_none()    ? call(thread, type, {})
                   : value.is_tuple() ? call(thread, type, tuple_items(value))
                                      : call(thread, type, {value});
  return made ? made : take_exception(thread);
}

Ref throw_in(Thread& thread, Greenlet& self, Value given, Value value, Value traceback) {
  if (!traceback.is_absent_or_none() && !traceback.is<Traceback>()) {
    return raise(thread, TypeError, "throw() third argument must be a traceback object");
  }
  Ref exception = given.or_else(exit_class);
  if (exception.is_type() && is_subtype(exception, builtin_exception(BaseException))) {
    exception = instantiate(thread, exception, value.or_else(None));
  } else if (exception.is<ExceptionObject>() && !value.is_absent_or_none()) {
    return raise(thread, TypeError, "instance exception may not have a separate value");
  }
  if (!exception.is<ExceptionObject>()) {
    return raise(thread, TypeError, "exceptions must be classes, or instances, not {!t}",
                 exception);
  }
  if (!traceback.is_absent_or_none()) {
    exception.as<ExceptionObject>().traceback = traceback;
  }
  return throw_into(thread, self, std::move(exception));
}

Ref innermost_frame(Thread& thread, Greenlet& self) {
  KrFrame* const frame = is_suspended(self) ? self.activity->frame : nullptr;
  return frame != nullptr ? frame_object_of(thread, *frame) : Ref(None);
}

// Null if it is running in another thread.
Ref* place_of_context(Thread& thread, Greenlet& self) {
  if (!is_alive(self)) {
    return self.state == Greenlet::kActive ? &self.activity->context : &self.context;
  }
  if (is_suspended(self)) {
    return &self.activity->context;
  }
  return is_current(thread, self) ? &activities->context_of(thread) : nullptr;
}

Ref get_context(Thread& thread, Greenlet& self) {
  const Ref* const context = place_of_context(thread, self);
  if (context == nullptr) {
    return raise(thread, ValueError,
                 "cannot get context of a greenlet that is running in a different thread");
  }
  return *context ? *context : Ref(None);
}

Status set_context(Thread& thread, Greenlet& self, Value given) {
  if (given.is_absent()) {
    return raise(thread, AttributeError, "can't delete context attribute");
  }
  if (!given.is_none() && !activities->is_context(given)) {
    return raise(thread, TypeError, "greenlet context must be a contextvars.Context or None");
  }
  Ref* const context = place_of_context(thread, self);
  if (context == nullptr) {
    return raise(thread, ValueError,
                 "cannot set context of a greenlet that is running in a different thread");
  }
  *context = given.is_none() ? Value() : given;
  return Ok;
}

std::string address_of(const void* pointer) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%" PRIxPTR, reinterpret_cast<uintptr_t>(pointer));
  return text;
}

std::string describe_state(Thread& thread, Greenlet& self) {
  if (self.state == Greenlet::kNew) {
    return "pending";
  }
  if (is_dead(self)) {
    return *self.home == nullptr ? "(thread exited) dead" : "dead";
  }
  return std::string(is_current(thread, self) ? "current" : "suspended") + " active started" +
         (self.is_main ? " main" : "");
}

Ref represent(Thread& thread, Greenlet& self) {
  return format(thread, "<{} object at {} (otid={}) {}>", class_of(self).display_name,
                address_of(&self), address_of(self.home.get()), describe_state(thread, self));
}

}  // namespace

void define_greenlet_type(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Greenlet>(
      "greenlet.greenlet", "A call that can be left in the middle, and taken up again.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls, Arguments) { return construct(thread, cls); });
  type.special("__init__(self, /, run=None, parent=None)", named<initialize>);
  type.special("__del__(self, /)", named<end_dropped>);
  type.special("__bool__(self, /)", [](Greenlet& self) { return is_alive(self); });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__getstate__(self, /)", [](Thread& thread, Value self) -> Ref {
    return raise(thread, TypeError, "cannot serialize '{!t}' object", self);
  });
  type.method("switch(self, /, *args, **kwargs)",
              "Start or resume this greenlet, and return what is next handed to the caller's.",
              named<switch_with>);
  type.method("throw(self, typ=..., val=None, tb=None, /)",
              "Switch to this greenlet, and raise there: GreenletExit, by default.",
              named<throw_in>);
  type.property("run", "What it will call when it starts.", named<get_run>, named<set_run>);
  type.property(
      "parent", "The greenlet that gets its result.",
      [](Greenlet& self) { return self.parent ? self.parent : Ref(None); }, named<set_parent>);
  type.property("dead", "Whether it has ended, or its thread has.",
                [](Greenlet& self) { return is_dead(self); });
  type.property("gr_frame", "Its innermost frame, if it is suspended.", named<innermost_frame>);
  type.property("gr_context", "Its contextvars.Context, or None.", named<get_context>,
                named<set_context>);
  type.property("_state", "For the C API: whether it is (main, started, active).",
                [](Thread& thread, Greenlet& self) {
                  return make_tuple(thread, {Value::from_bool(self.is_main),
                                             Value::from_bool(self.state != Greenlet::kNew),
                                             Value::from_bool(is_alive(self))});
                });
}

}  // namespace krait::greenlet
