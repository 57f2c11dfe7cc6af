// Frame objects, which are made only when a program or a traceback asks for one.
#include "frames/frames.h"
#include "functions/locations.h"
#include "model.h"

namespace krait {
namespace {

Value variable_value(const KrFrame& frame, size_t index) {
  const Value value = frame.slots[index];
  const uint8_t kind = frame.code->variable_kinds[index];
  const bool is_shared = (kind & (KR_VARIABLE_CELL | KR_VARIABLE_FREE)) != 0;
  return is_shared && value.is<Cell>() ? Value(value.as<Cell>().value) : value;
}

// In a module or a class, the only variables are those of an inlined comprehension.
bool shows_variable(const KrFrame& frame, size_t index) {
  return variable_value(frame, index) &&
         ((frame.code->flags & KR_CODE_OPTIMIZED) != 0 ||
          (frame.code->variable_kinds[index] & KR_VARIABLE_HIDDEN) != 0);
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
  return position_value(span_at(self.code.as<Code>(), position).line);
}

Status clear(Thread& thread, FrameObject& self) {
  KrFrame& frame = *KR_TRY(frame_in(thread, self));
  if (self.owns_frame) {
    release_variables(frame);
    return Ok;
  }
  const bool is_generator = (frame.flags & kInGenerator) != 0;
  const auto state = is_generator ? Resumable::holding(frame).state : Resumable::kRunning;
  if (state != Resumable::kCreated) {
    return raise(thread, RuntimeError, "cannot clear {} frame",
                 state == Resumable::kRunning ? "an executing" : "a suspended");
  }
  finish(Resumable::holding(frame));
  return Ok;
}

Ref repr(Thread& thread, FrameObject& self) {
  const CodeParts& parts = self.code.as<Code>().parts;
  return format(thread, "<frame at {}, file {!r}, line {}, code {}>", address_of(self),
                parts.filename, KR_TRY(line_number(thread, self)), parts.name);
}

}  // namespace

FrameObject::~FrameObject() {
  if (owns_frame) {
    release_frame(*frame);
    free_memory(frame);
  }
}

void FrameObject::traverse(Visitor& visit) {
  visit(caller);
  if (owns_frame) {
    traverse_frame(*frame, visit);
  }
}

void FrameObject::clear_references() {
  caller.reset();
  if (owns_frame) {
    release_frame(*frame);
  }
}

bool outlive_call(FrameObject& object, KrFrame& frame) {
  object.frame = nullptr;
  const size_t size = sizeof(KrFrame) + frame.code->variable_count * sizeof(Value);
  void* copy = object.reference_count > 1 ? allocate_memory(size) : nullptr;
  if (copy == nullptr) {
    return false;
  }
  object.frame = static_cast<KrFrame*>(std::memcpy(copy, &frame, size));
  object.frame->caller = nullptr;
  object.frame->flags = 0;
  object.owns_frame = true;
  if (frame.caller != nullptr) {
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

Ref locals_of(Thread& thread, KrFrame& frame) {
  Ref snapshot;
  for (size_t i = 0; i < frame.code->variable_count; ++i) {
    if (!shows_variable(frame, i)) {
      continue;
    }
    if (!snapshot) {
      snapshot = KR_TRY(make_dict(thread));
    }
    KR_TRY(dict_set(thread, snapshot, frame.code->variable_names[i], variable_value(frame, i)));
  }
  if (snapshot) {
    return snapshot;
  }
  return Value(frame.locals) ? Ref(frame.locals) : make_dict(thread);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<FrameObject>(thread, "frame", "One call of Python code.");
  type.property("f_back", "The caller's frame.", named<back>);
  type.property("f_code", nullptr, [](FrameObject& self) { return self.code; });
  type.property("f_lineno", nullptr, named<line_number>);
  type.property("f_lasti", nullptr, [](Thread& thread, FrameObject& self) -> Result<int64_t> {
    return int64_t{2} * KR_TRY(frame_in(thread, self))->position;
  });
  type.property("f_globals", nullptr, [](Thread& thread, FrameObject& self) -> Ref {
    return KR_TRY(frame_in(thread, self))->globals;
  });
  type.property("f_builtins", nullptr, [](Thread& thread, FrameObject& self) -> Ref {
    return frame_builtins(KR_TRY(frame_in(thread, self)));
  });
  type.property("f_locals", "The namespace, or a snapshot of a function's variables.",
                [](Thread& thread, FrameObject& self) -> Ref {
                  return locals_of(thread, *KR_TRY(frame_in(thread, self)));
                });
  type.method("clear(self, /)", "Release the variables of a frame that has ended.", named<clear>);
  type.special("__repr__(self, /)", named<repr>);
}

}  // namespace krait
