// What abi/frame.h and abi/backend.h promise of a frame and of an event, as tests. Debug builds
// assert them at every event, and `-X checked` reports them in any build.
#include "model.h"

namespace krait {
namespace {

// A value that is held `times` over must have at least so many references.
const char* find_fault_in_value(Value value, size_t times = 1) {
  if (value.is_absent() || ((value.bits & 7) == 4 && value.bits > KR_ELLIPSIS_BITS)) {
    return "holds a word that is no Python value";
  }
  if (value.is_heap() && value.object()->reference_count < times) {
    return "holds a reference that it does not own";
  }
  return nullptr;
}

const char* find_fault_in_slots(Items slots, bool is_thorough) {
  for (const Value value : slots) {
    if (const char* fault = find_fault_in_value(value)) {
      return fault;
    }
  }
  if (!is_thorough) {
    return nullptr;
  }
  std::vector<Value> sorted(slots.begin(), slots.end());
  std::ranges::sort(sorted, {}, &Value::bits);
  size_t times = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    times = i != 0 && sorted[i] == sorted[i - 1] ? times + 1 : 1;
    if (const char* fault = find_fault_in_value(sorted[i], times)) {
      return fault;
    }
  }
  return nullptr;
}

const char* find_fault_in_portable_form(const KrFrame& frame, bool is_thorough) {
  const KrCode& code = *frame.code;
  if (frame.position >= code.unit_count) {
    return "has a position outside its code";
  }
  if (frame.stack_depth > code.stack_size) {
    return "has a stack that is deeper than its code allows";
  }
  return find_fault_in_slots({frame.slots, code.variable_count + frame.stack_depth}, is_thorough);
}

bool has_depth(const KrFrame& frame, uint32_t depth) {
  const int32_t* depths = stack_depths(static_cast<Code&>(*frame.code));
  return depths == nullptr || depths[frame.position] == static_cast<int32_t>(depth);
}

const char* find_fault_in_start(Thread& thread, Value previous, bool is_thorough) {
  const KrFrame& frame = *thread.frame;
  if (previous && (!previous.is_small_int() ||
                   static_cast<uint64_t>(previous.small_int()) >= frame.code->unit_count)) {
    return "was handed over with a value that is no position";
  }
  if (const char* fault = find_fault_in_portable_form(frame, is_thorough)) {
    return fault;
  }
  if (is_raising(thread)) {
    const bool is_for_fallback = frame.backend == fallback_backend(thread);
    return is_for_fallback ? nullptr : "was handed over while raising, and not to the fallback";
  }
  if (frame.position == 0 && frame.stack_depth == 0) {
    return nullptr;
  }
  return has_depth(frame, frame.stack_depth)
             ? nullptr
             : "was handed over with a position and a stack depth that disagree";
}

const char* find_fault_in_yield(const KrFrame& frame, bool is_thorough) {
  if (const char* fault = find_fault_in_portable_form(frame, is_thorough)) {
    return fault;
  }
  if (frame.code->bytecode[2 * size_t{frame.position}] != KR_YIELD_VALUE) {
    return "has yielded at a position that is no YIELD_VALUE";
  }
  return has_depth(frame, frame.stack_depth + 1) ? nullptr : "has yielded with a wrong stack depth";
}

}  // namespace

const char* find_fault_in_variables(const KrFrame& frame) {
  if (frame.position >= frame.code->unit_count) {
    return "has a position outside its code";
  }
  return find_fault_in_slots({frame.slots, frame.code->variable_count}, false);
}

const char* find_fault_in_event(Thread& thread, KrEvent event, bool is_thorough) {
  const KrFrame& frame = *thread.frame;
  switch (event.kind) {
    case KR_EVENT_START:
      return find_fault_in_start(thread, event.value, is_thorough);
    case KR_EVENT_RAISED:
      if (!is_raising(thread)) {
        return "has raised, but the thread has no exception";
      }
      break;
    case KR_EVENT_RETURNED:
    case KR_EVENT_YIELDED:
      if (is_raising(thread) || !Value(event.value)) {
        return "has given no value, or has left an exception on the thread";
      }
      if (const char* fault = find_fault_in_value(event.value)) {
        return fault;
      }
      break;
    default:
      return "has ended in an event of no known kind";
  }
  if (event.kind == KR_EVENT_YIELDED) {
    return find_fault_in_yield(frame, is_thorough);
  }
  return frame.stack_depth != 0 ? "has ended with values on its stack"
                                : find_fault_in_portable_form(frame, is_thorough);
}

}  // namespace krait
