#include "tiers/lessons.h"

#include <krait/instructions.h>

#include "observation/statistics.h"
#include "runtime/exits.h"
#include "settings.h"

namespace krait::jit {
namespace {

constexpr uint8_t kNumberForms = 4;

// The stretches differ in length, so that a loop is not always left at the same instruction.
int64_t next_stress_countdown() {
  static uint32_t seed = 1;
  seed = seed * 1103515245 + 12345;
  return 1 + (seed >> 16) % 200;
}

// A caller is walked to its end after its inlined callee has caught an exception.
bool stop_inlining_handlers(std::span<const FrameRecord> frames) {
  bool has_found = false;
  for (const FrameRecord& frame : frames.subspan(1)) {
    if (ExceptionTableReader(frame.code->exception_table, frame.code->exception_table_size)
            .find(frame.position)) {
      find_profile(*frame.code)->is_never_inlined = true;
      has_found = true;
    }
  }
  return has_found;
}

void note_lesson(Profile& outermost, const FrameRecord& frame, Reason reason) {
  Profile& profile = *find_profile(*frame.code);
  switch (reason) {
    case Reason::kUnseen:
      return;
    case Reason::kBoxedFloat:
      outermost.has_boxed_floats = true;
      return;
    case Reason::kOtherGlobals:
      profile.has_several_globals = true;
      return;
    case Reason::kInspected:
      profile.is_never_inlined = true;
      return;
    case Reason::kFinalizer:
      profile.troubles[frame.position].runs_other_code = true;
      return;
    case Reason::kNumber:
      if (Trouble& trouble = profile.troubles[frame.position];
          ++trouble.number_misses > kNumberForms) {
        trouble.misses = 2;
      }
      return;
    default:
      uint8_t& misses = profile.troubles[frame.position].misses;
      misses = std::min(misses + facts_of(reason).misses, 2);
  }
}

// An exit costs about a hundredth of what a compilation does.
uint32_t tolerance(const Profile& profile) {
  constexpr uint32_t kMostDoublings = 5;
  return (settings.patience() / 2 + 1) << std::min(profile.generation, kMostDoublings);
}

}  // namespace

void learn_from_exit(Version& version, Exit& exit) {
  Profile& profile = *version.entry.profile;
  const std::span<const FrameRecord> frames = version.tables.frames_of(exit);
  bool is_fault = facts_of(exit.reason).misses != kNoFault;
  try {
    count_exit(exit.reason, frames.back());
    if (is_fault && !std::exchange(exit.was_taken, true)) {
      note_lesson(profile, frames.back(), exit.reason);
    }
  } catch (const std::bad_alloc&) {
    // Lessons are advice.
  }
  if (exit.reason == Reason::kException || exit.reason == Reason::kRaise) {
    is_fault = stop_inlining_handlers(frames);
  } else if (exit.reason == Reason::kStress) {
    stress_countdown = next_stress_countdown();
  }
  if (is_fault && ++version.faults >= tolerance(profile)) {
    version.discard();
  }
}

}  // namespace krait::jit
