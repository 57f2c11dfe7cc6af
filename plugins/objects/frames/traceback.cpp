// Tracebacks: the frames that an exception has passed through, outermost first.
#include "functions/locations.h"
#include "model.h"

namespace krait {
namespace {

RefTo<Traceback> make_traceback(Thread& thread, Value next, Value frame, int64_t offset) {
  RefTo<Traceback> traceback = KR_TRY(allocate<Traceback>(thread));
  traceback->next = next;
  traceback->frame = frame;
  traceback->offset = static_cast<int32_t>(offset);
  return traceback;
}

Status set_next(Thread& thread, Traceback& self, Value next) {
  if (next.is_absent()) {
    return raise(thread, TypeError, "can't delete tb_next attribute");
  }
  if (!next.is_none() && !next.is<Traceback>()) {
    return raise(thread, TypeError, "expected traceback object or None, got '{!t}'", next);
  }
  for (Value entry = next; entry.is<Traceback>(); entry = entry.as<Traceback>().next) {
    if (entry == self) {
      return raise(thread, ValueError, "traceback loop detected");
    }
  }
  self.next = next.is_none() ? Value() : next;
  return Ok;
}

Ref construct(Thread& thread, Value /*cls*/, Value next, FrameObject& frame, int64_t offset,
              int64_t line) {
  RefTo<Traceback> traceback = KR_TRY(make_traceback(thread, {}, frame, offset));
  KR_TRY(set_next(thread, *traceback, next));
  traceback->line = static_cast<int32_t>(line);
  return traceback;
}

Value line_number(Traceback& self) {
  if (self.line != Traceback::kLineFromPosition) {
    return Value::from_small_int(self.line);
  }
  return position_value(
      span_at(self.frame.as<FrameObject>().code.as<Code>(), self.position()).line);
}

}  // namespace

// Without memory for an entry, the exception goes on without it. A failed allocation is slow, and
// there may be millions of frames, so the same exception then passes many more without trying.
void add_traceback(Thread& thread, KrFrame* frame) {
  constexpr int kFramesToPass = 1000;
  static Value starved;  // only ever compared
  static int frames_left = 0;
  if (Value(thread.exception) == starved && frames_left-- > 0) [[unlikely]] {
    return;
  }
  starved = {};
  Ref exception = take_exception(thread);
  Ref& traceback = exception.as<ExceptionObject>().traceback;
  if (const Ref object = frame_object_of(thread, *frame)) {
    const Value next = traceback.is<Traceback>() ? Value(traceback) : Value();
    if (Ref entry = make_traceback(thread, next, object, 2 * frame->position)) {
      traceback = std::move(entry);
    }
  }
  if (is_raising(thread) && exception_matches(exception, builtin_exception(MemoryError))) {
    starved = exception;
    frames_left = kFramesToPass;
  }
  restore_exception(thread, std::move(exception));
}

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<Traceback>(thread, "traceback", "One frame on an exception's way.");
  type.constructor("__new__(cls, /, tb_next, tb_frame, tb_lasti, tb_lineno)", named<construct>);
  type.property(
      "tb_next", nullptr, [](Traceback& self) { return or_none(self.next); }, named<set_next>);
  type.special("__dir__(self, /)", [](Thread& thread) {
    return make_list(thread, {"tb_frame"_name, "tb_next"_name, "tb_lasti"_name, "tb_lineno"_name});
  });
  type.property("tb_frame", nullptr, [](Thread& thread, Traceback& self) {
    return audited_read(thread, self, "tb_frame", self.frame);
  });
  type.property("tb_lasti", nullptr, [](Traceback& self) { return self.offset; });
  type.property("tb_lineno", nullptr, named<line_number>);
}

}  // namespace krait
