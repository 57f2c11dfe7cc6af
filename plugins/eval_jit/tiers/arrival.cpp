#include "tiers/arrival.h"

#include <layouts/shortcuts.h>

#include "compiler.h"
#include "settings.h"
#include "tiers/budget.h"
#include "tiers/walker.h"
#include "x64/routines.h"

namespace krait::jit {
namespace {

// So that compiling comes to an end, whatever a program does.
constexpr uint32_t kMostGenerations = 24;

KrEvent lend(KrFrame& frame, const KrBackend* borrower, uint32_t turns, Value previous) {
  frame.backend = borrower;
  frame.backend_word = turns;
  return {previous, KR_EVENT_START};
}

// For the calls and turns that it takes to reach this heat; or with the greatest, for ever.
KrEvent lend_until(KrFrame& frame, uint32_t heat, Value previous) {
  Code& code = static_cast<Code&>(*frame.code);
  code.lent_until = heat;
  return lend(frame, warm_backend, heat != UINT32_MAX ? heat - code.heat : 0, previous);
}

// Claiming the entrance has callers on `quicken` come here by the short way.
void activate(Profile& profile) {
  Code& code = profile.code;
  spend(kCostOfFeedback);
  profile.is_active = want_feedback(code, true);
  profile.observed_from = code.heat;
  profile.ripe_at = code.heat + std::min(settings.window(), UINT32_MAX - code.heat);
  code.entrance = {&backend, nullptr};
}

void deactivate(Profile& profile) {
  Code& code = profile.code;
  profile.evict();
  if (std::exchange(profile.is_active, false)) {
    want_feedback(code, false);
  }
  if (code.entrance.owner == &backend) {
    code.entrance = {};
  }
}

KrEvent give_up(KrFrame& frame, Profile& profile, Value previous) {
  deactivate(profile);
  return lend_until(frame, UINT32_MAX, previous);
}

// A callee that only some turns of a loop call is cooler than its caller, but is worth inlining.
// False if all such callees record feedback already.
bool activate_callees(const Profile& profile) {
  bool has_found = false;
  for (const auto& [position, site] : profile.code.feedback->sites) {
    const auto* call = std::get_if<CallFeedback>(&site);
    for (size_t i = 0; call != nullptr && i < call->codes.count; ++i) {
      const Value code = seen_at(call->codes, i);
      if (!code || chosen_backend(code.as<Code>()) != &backend || !is_short(code.as<Code>()) ||
          code.as<Code>().heat < settings.window() / 4) {
        continue;
      }
      if (Profile& callee = ensure_profile(code.as<Code>());
          !callee.is_active && callee.code.lent_until != UINT32_MAX) {
        activate(callee);
        has_found = true;
      }
    }
  }
  return has_found;
}

bool is_recursive(const KrFrame& frame) {
  constexpr int kLongestCycle = 16;
  const KrFrame* caller = frame.caller;
  for (int i = 0; i < kLongestCycle && caller != nullptr; ++i, caller = caller->caller) {
    if (caller->code == frame.code) {
      return true;
    }
  }
  return false;
}

// Compiled calls nest on the native stack, and those of `quicken` do not.
KrEvent spare_native_stack(KrFrame& frame, Profile& profile, Value previous) {
  return is_recursive(frame) ? give_up(frame, profile, previous)
                             : lend(frame, warm_backend, 0, previous);
}

void note_namespaces(Profile& profile, const KrFrame& frame) {
  if (profile.globals.get() == nullptr) {
    profile.globals.point_to(frame.globals);
    profile.builtins.point_to(frame_builtins(&frame));
  }
}

KrEvent arrive_warm(ThreadState& thread, Profile& profile, Value previous) {
  KrFrame& frame = *thread.frame;
  Code& code = profile.code;
  if (!profile.is_active) {
    activate(profile);
  }
  if (!profile.is_active || profile.generation > kMostGenerations) {
    return give_up(frame, profile, previous);
  }
  if (is_native_stack_low(thread)) {
    return spare_native_stack(frame, profile, previous);
  }
  note_namespaces(profile, frame);
  if (code.heat >= profile.ripe_at && !std::exchange(profile.has_waited_for_callees, true) &&
      activate_callees(profile)) {
    profile.ripe_at = code.heat + std::min(settings.window() / 2, UINT32_MAX - code.heat);
  }
  if (code.heat < profile.ripe_at) {
    return lend(frame, warm_backend, profile.ripe_at - code.heat, previous);
  }
  EntryPoint& entry = profile.entry_at(frame.position);
  if (entry.address == nullptr) {
    entry.depth = frame.stack_depth;
    if (entry.countdown != 0 && !profile.versions.empty()) {
      --entry.countdown;
      return walk(thread);
    }
    if (!compile(entry)) {
      return give_up(frame, profile, previous);
    }
  }
  return run_compiled(thread, entry.address);
}

KrEvent pass_on(ThreadState& thread, Value previous) {
  KrFrame& frame = *thread.frame;
  // Traced frames add no heat once they are translated, so the least of standing loans lasts.
  if (const Code& code = static_cast<Code&>(*frame.code);
      thread.is_traced && chosen_backend(code) == &backend) {
    const uint32_t least = std::min(code.heat, UINT32_MAX - 2) + 1;
    return lend_until(frame, std::max(code.lent_until, least), previous);
  }
  const bool is_lent = frame.backend == &backend;
  return lend(frame, is_lent ? warm_backend : nullptr, is_lent ? frame.backend_word : 0, previous);
}

// Compiled code checks at its entry that all its inlined frames would fit.
KrEvent find_room(ThreadState& thread) {
  const bool lacks_frames = thread.frame_limit - thread.frame_top < ptrdiff_t{kMostFrameWords};
  if (!is_native_stack_low(thread) && !(lacks_frames && extend_frame_stack(thread))) {
    return walk(thread);
  }
  return lend(*thread.frame, nullptr, 0, Value());
}

}  // namespace

KrEvent arrive(ThreadState& thread, Value previous) {
  KrFrame& frame = *thread.frame;
  Code& code = static_cast<Code&>(*frame.code);
  if (thread.is_traced || chosen_backend(code) != &backend) [[unlikely]] {
    return pass_on(thread, previous);
  }
  const Profile* const known = find_profile(code);
  if (known == nullptr || !known->is_active) {
    if (const uint32_t warm_at = std::max(code.lent_until, settings.threshold - settings.window());
        code.heat < warm_at || warm_at == UINT32_MAX) {
      return lend_until(frame, warm_at, previous);
    }
    if (!is_affordable(code)) {
      return lend_until(frame, code.heat + std::min(code.heat / 2, UINT32_MAX - 1 - code.heat),
                        previous);
    }
  }
  if (!make_routines()) {
    return lend_until(frame, UINT32_MAX, previous);
  }
  try {
    return arrive_warm(thread, ensure_profile(code), previous);
  } catch (const std::bad_alloc&) {
    return lend(frame, warm_backend, 0, previous);
  }
}

KrEvent run_compiled(ThreadState& thread, const void* address) {
  KrFrame& frame = *thread.frame;
  frame.backend = &backend;
  const Outcome outcome = routines.enter(&thread, &frame, address);
  if (outcome.kind != Outcome::kEnded) [[unlikely]] {
    return carry_on(thread, outcome);
  }
  // The driver is to leave the frame, so it is put back, without the variables that are gone.
  const Code& code = static_cast<Code&>(*frame.code);
  clear_variables_from(frame, code, 0);
  frame.stack_depth = 0;
  thread.frame = &frame;
  thread.frame_top = reinterpret_cast<KrValue*>(&frame) + code.frame_words;
  --thread.calls_left;
  return {outcome.value, KR_EVENT_RETURNED};
}

KrEvent carry_on(ThreadState& thread, Outcome outcome) {
  switch (outcome.kind) {
    case Outcome::kYielded:
      return {outcome.value, KR_EVENT_YIELDED};
    case Outcome::kFinished:
      return {outcome.value, KR_EVENT_RETURNED};
    case Outcome::kLacksRoom:
      return find_room(thread);
    case Outcome::kWaits:
      return walk_after_waiting(thread, outcome.value);
    default:
      return walk(thread, outcome.value);
  }
}

void reconsider(KrThread* thread) {
  for (Profile* profile = first_profile; profile != nullptr; profile = profile->Link::next) {
    if (profile->is_active && chosen_backend(profile->code) != &backend) {
      deactivate(*profile);
    }
  }
  for (const KrFrame* frame = thread->frame; thread->is_traced && frame != nullptr;
       frame = frame->caller) {
    if (frame->backend == &backend) {
      before_variable_write(frame, 0);
    }
  }
}

void before_variable_write(const KrFrame* frame, uint32_t /*variable*/) {
  if (Profile* const profile = find_profile(*frame->code)) {
    profile->evict();
  }
}

}  // namespace krait::jit
