// Frame objects, which are made only when a program or a traceback asks for one.
#include "frames/frames.h"
#include "functions/locations.h"
#include "memory/collector.h"
#include "model.h"

namespace krait {
namespace {

// In a module or a class, the only variables are those of an inlined comprehension.
bool shows_variable(KrFrame& frame, size_t index) {
  return variable_value(frame, index) &&
         ((frame.code->flags & KR_CODE_OPTIMIZED) != 0 ||
          (frame.code->variable_kinds[index] & KR_VARIABLE_HIDDEN) != 0);
}

// Whether the frame's names are those of its mapping, rather than its variables.
bool shows_mapping(KrFrame& frame) {
  for (size_t i = 0; i < frame.code->variable_count; ++i) {
    if (shows_variable(frame, i)) {
      return false;
    }
  }
  return (frame.code->flags & KR_CODE_OPTIMIZED) == 0;
}

// A module's code has no mapping of its own if it is called as a function.
Ref mapping_of(const KrFrame& frame) {
  return Value(frame.locals) ? frame.locals : frame.globals;
}

// Null, with an exception, if memory ran out when the call ended.
KrFrame* frame_in(Thread& thread, const FrameObject& self) {
  if (self.frame == nullptr) {
    raise_no_memory(thread);
  }
  return self.frame;
}

Ref back(Thread& thread, FrameObject& self) {
  if (self.owns_frame || self.frame == nullptr || self.frame->caller == nullptr) {
    return or_none(self.caller);
  }
  return frame_object_of(thread, *self.frame->caller);
}

Ref line_number(Thread& thread, FrameObject& self) {
  const uint32_t position = KR_TRY(frame_in(thread, self))->position;
  if (std::exchange(self.known_position, position) != position) {
    self.known_line = span_at(self.code.as<Code>(), position).line;
  }
  return position_value(self.known_line);
}

Status clear(Thread& thread, FrameObject& self) {
  KrFrame& frame = *KR_TRY(frame_in(thread, self));
  if (self.owns_frame) {
    release_variables(frame);
    self.extra_locals.reset();
    self.former_values.reset();
    return Ok;
  }
  const bool is_generator = (frame.flags & kInGenerator) != 0;
  const auto state = is_generator ? Resumable::holding(frame).state : Resumable::kRunning;
  if (state != Resumable::kCreated) {
    return raise(thread, RuntimeError, "cannot clear {} frame",
                 state == Resumable::kRunning ? "an executing" : "a suspended");
  }
  const Ref generator = Resumable::holding(frame);
  run_finalizer(*generator.object());  // a coroutine warns that it was never awaited
  generator.as<Resumable>().clear_references();
  return Ok;
}

Ref repr(Thread& thread, FrameObject& self) {
  const CodeParts& parts = self.code.as<Code>().parts;
  return format(thread, "<frame at {}, file {!r}, line {}, code {}>", address_of(self),
                parts.filename, KR_TRY(line_number(thread, self)), parts.name);
}

template <bool FrameObject::*kSwitch>
void define_switch(const TypeBuilder& type, const char* name) {
  type.property(
      name, nullptr, [](FrameObject& self) { return self.*kSwitch; },
      [](Thread& thread, FrameObject& self, Value value) -> Status {
        if (!value.is_bool()) {
          return raise(thread, TypeError, "attribute value type must be bool");
        }
        self.*kSwitch = value == True;
        if (self.traces_instructions && !std::exchange(world().traces_instructions, true)) {
          start_trace_epoch();
        }
        return Ok;
      });
}

}  // namespace

FrameObject::~FrameObject() {
  if (owns_frame) {
    release_frame(*frame);
    free_memory(frame);
  }
}

void FrameObject::traverse(Visitor& visit) {
  visit(caller, extra_locals, former_values, tracer);
  if (owns_frame) {
    traverse_frame(*frame, visit);
  }
}

void FrameObject::clear_references() {
  for (Ref* reference : {&caller, &extra_locals, &former_values, &tracer}) {
    reference->reset();
  }
  if (owns_frame) {
    release_frame(*frame);
  }
}

bool outlive_call(FrameObject& object, KrFrame& frame) {
  object.frame = nullptr;
  const size_t size = sizeof(KrFrame) + frame.code->variable_count * sizeof(Value);
  const bool is_held = object.reference_count > 1 || (object.flags & kPaired) != 0;
  void* copy = is_held ? allocate_memory(size) : nullptr;
  if (copy == nullptr) {
    return false;
  }
  object.frame = static_cast<KrFrame*>(std::memcpy(copy, &frame, size));
  object.frame->caller = nullptr;
  object.frame->flags = 0;
  object.owns_frame = true;
  if (frame.caller != nullptr && (frame.flags & kInGenerator) == 0) {
    Thread& thread = *world().thread;
    Ref pending = take_exception(thread);
    object.caller = frame_object_of(thread, *frame.caller);
    restore_exception(thread, std::move(pending));
  }
  return true;
}

Ref frame_object_of(Thread& thread, KrFrame& frame) {
  if (!Value(frame.object)) {
    RefTo<FrameObject> object = KR_TRY(allocate<FrameObject>(thread));
    object->frame = &frame;
    object->code = *frame.code;
    frame.object = object.leak();
    frame.flags |= kHasFrameObject;
  }
  return frame.object;
}

KrValue& variable_place(KrFrame& frame, size_t index) {
  const Value value = frame.slots[index];
  const uint8_t kind = frame.code->variable_kinds[index];
  const bool is_shared = (kind & (KR_VARIABLE_CELL | KR_VARIABLE_FREE)) != 0;
  return is_shared && value.is<Cell>() ? value.as<Cell>().value : frame.slots[index];
}

Ref copy_variables(Thread& thread, KrFrame& frame, Value object) {
  Ref copy = KR_TRY(make_dict(thread));
  for (size_t i = 0; i < frame.code->variable_count; ++i) {
    if (shows_variable(frame, i)) {
      KR_TRY(dict_set(thread, copy, frame.code->variable_names[i], variable_value(frame, i)));
    }
  }
  if (const Ref extras = object ? object.as<FrameObject>().extra_locals : Ref()) {
    KR_TRY(dict_update(thread, copy, extras));
  }
  return copy;
}

Ref locals_of(Thread& thread, KrFrame& frame) {
  return shows_mapping(frame) ? mapping_of(frame) : copy_variables(thread, frame, frame.object);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<FrameObject>(thread, "frame", "One call of Python code.");
  type.property("f_back", "The caller's frame.", named<back>);
  type.property("f_generator", "The generator or coroutine that the frame is in, or None.",
                [](FrameObject& self) {
                  const bool is_inside =
                      self.frame != nullptr && (self.frame->flags & kInGenerator) != 0;
                  return is_inside ? Value(Resumable::holding(*self.frame)) : None;
                });
  type.property("f_code", nullptr, [](Thread& thread, FrameObject& self) {
    return audited_read(thread, self, "f_code", self.code);
  });
  type.property("f_lineno", "The current line. A trace function may set it.", named<line_number>,
                named<jump_to_line>);
  type.property(
      "f_trace", "The frame's trace function.",
      [](FrameObject& self) { return or_none(self.tracer); },
      [](FrameObject& self, Value function) {
        self.tracer = function.is_absent_or_none() ? Value() : function;
      });
  define_switch<&FrameObject::traces_lines>(type, "f_trace_lines");
  define_switch<&FrameObject::traces_instructions>(type, "f_trace_opcodes");
  type.property("f_lasti", nullptr, [](Thread& thread, FrameObject& self) -> Result<int64_t> {
    return int64_t{2} * KR_TRY(frame_in(thread, self))->position;
  });
  type.property("f_globals", nullptr, [](Thread& thread, FrameObject& self) -> Ref {
    return KR_TRY(frame_in(thread, self))->globals;
  });
  type.property("f_builtins", nullptr, [](Thread& thread, FrameObject& self) -> Ref {
    return frame_builtins(KR_TRY(frame_in(thread, self)));
  });
  type.property("f_locals", "The namespace, or a live view of a function's variables.",
                [](Thread& thread, FrameObject& self) -> Ref {
                  KrFrame& frame = *KR_TRY(frame_in(thread, self));
                  return shows_mapping(frame) ? mapping_of(frame) : make_locals_proxy(thread, self);
                });
  type.method("clear(self, /)", "Release the variables of a frame that has ended.", named<clear>);
  type.special("__repr__(self, /)", named<repr>);
}

}  // namespace krait
