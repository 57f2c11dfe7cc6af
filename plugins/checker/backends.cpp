// A driver that checks each event before it passes it on.
#include "backends.h"

#include <layouts/driver.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <string>

namespace krait::checker {
namespace {

bool is_swapping = false;

std::string describe(Thread& thread, const KrFrame& frame) {
  Ref pending = take_exception(thread);
  Result<std::string_view> name =
      str_text(thread, static_cast<const Code*>(frame.code)->parts.qualified_name);
  restore_exception(thread, std::move(pending));
  return "the frame of " + std::string(name.ok() ? name.value() : "?") + " at offset " +
         std::to_string(2 * uint64_t{frame.position});
}

// No exception can be raised in a frame that is not sound.
[[noreturn]] void end_process(Thread& thread, const KrBackend& backend, const KrFrame& frame,
                              const char* fault) {
  std::fprintf(stderr, "krait: -X checked: in the backend '%s', %s %s\n", backend.name,
               describe(thread, frame).c_str(), fault);
  std::_Exit(EXIT_FAILURE);
}

// A result needs a reference of its own, beside those of the slots. This can tell only if nothing
// outside the frame holds one.
bool gives_borrowed_result(const KrFrame& frame, KrEvent event) {
  const Value result = event.value;
  if ((event.kind != KR_EVENT_RETURNED && event.kind != KR_EVENT_YIELDED) || !result.is_heap()) {
    return false;
  }
  const Items slots(frame.slots, frame.code->variable_count + frame.stack_depth);
  return result.object()->reference_count <= std::count(slots.begin(), slots.end(), result);
}

// Tells a frame that is only ever handed on from one that turns a loop between hand-overs, and so
// comes back to the same position: whoever runs a loop polls for interrupts.
class Circle {
 public:
  // Whether the frame has now been going round for so long that it always will.
  bool note(Thread& thread, const KrBackend& from, const KrFrame& frame) {
    const bool has_polled = length_ > kSuspicious && !is_called(thread);
    if (&frame != frame_ || frame.position != position_ || has_polled) {
      *this = {};
      frame_ = &frame;
      position_ = frame.position;
    }
    if (length_++ == kSuspicious) {
      interrupt(thread, kRollCall);
    }
    if (length_ > kSuspicious) {
      members_.insert(from.name);
    }
    return length_ > 2 * kSuspicious;
  }

  std::string members() const {
    std::string list;
    for (const std::string& name : members_) {
      list += (list.empty() ? "'" : " and '") + name + "'";
    }
    return list;
  }

 private:
  static constexpr uint32_t kSuspicious = 500;

  static bool is_called(const Thread& thread) {
    return (__atomic_load_n(&thread.interrupts, __ATOMIC_RELAXED) & kRollCall) != 0;
  }

  const KrFrame* frame_ = nullptr;
  uint32_t position_ = 0;
  uint32_t length_ = 0;
  std::set<std::string> members_;
};

// The frame is sound, so the fallback can raise the error in it.
void break_circle(Thread& thread, const Circle& circle) {
  KrFrame& frame = *thread.frame;
  raise(thread, SystemError, "{} is handed over for ever by {}, and never runs",
        describe(thread, frame), circle.members());
  frame.backend = fallback_backend(thread);
  frame.backend_word = 0;
}

// For a backend that does not know of `-X stress=swap`. The fallback swaps back by itself.
void swap_now_and_then(Thread& thread) {
  constexpr uint32_t kEventsBetweenSwaps = 37;
  static uint32_t events = 0;
  if (++events % kEventsBetweenSwaps == 0) {
    use_backend(fallback_backend(thread), nullptr);
  }
}

KrEvent drive_and_check(Thread& thread, KrEvent first_event) {
  // Native code has been called, and is calling back.
  if (const KrFrame* caller = thread.frame->caller;
      caller != nullptr && caller->backend != nullptr) {
    if (const char* fault = find_fault_in_variables(*caller)) {
      end_process(thread, *caller->backend, *caller, fault);
    }
  }
  Circle circle;
  return drive_with(thread, first_event, [&](const KrBackend& backend, KrEvent given) {
    KrEvent event = backend.run(&thread, given);
    if (const char* fault = find_fault_in_event(thread, event, true)) {
      end_process(thread, backend, *thread.frame, fault);
    }
    if (gives_borrowed_result(*thread.frame, event)) {
      end_process(thread, backend, *thread.frame, "has given a value that it had only borrowed");
    }
    if (event.kind != KR_EVENT_START) {
      circle = {};
    } else if (circle.note(thread, backend, *thread.frame)) {
      break_circle(thread, std::exchange(circle, {}));
      event.value = Value();
    }
    if (is_swapping) {
      swap_now_and_then(thread);
    }
    return event;
  });
}

}  // namespace

void watch_backends(bool swaps_backends) {
  is_swapping = swaps_backends;
  world().checked_driver = drive_and_check;
}

}  // namespace krait::checker
