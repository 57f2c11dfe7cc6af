// What a backend keeps with a code object that has been traced: where its lines start, and which
// events have found no listener.
#pragma once

#include <krait/conveniences.h>
#include <krait/instructions.h>

#include <vector>

namespace krait::semantics {

// A set of KrTraceEvent.
using Events = uint32_t;

constexpr Events only(KrTraceEvent event) {
  return Events{1} << event;
}

// A position here is an instruction's own code unit, after any EXTENDED_ARG.
class TraceNotes {
 public:
  explicit TraceNotes(const KrCode& code);

  int32_t line_at(uint32_t position) const { return lines_[position]; }
  // What comes before the first RESUME only sets the frame up, and reports nothing.
  bool is_in_prologue(uint32_t position) const { return position < first_resume_; }

  bool may_start_line(uint32_t position) const {
    return is_line_start_[position] && lines_[position] >= 0 && !is_in_prologue(position);
  }

  // A line is reported when control comes to it from another, or from outside the frame by `throw`.
  // So it is not if the instruction is given as its own `previous`.
  bool starts_line(const Instruction& previous, uint32_t position) const {
    return may_start_line(position) && previous.position != position &&
           (lines_[position] != lines_[previous.position] || previous.position == first_resume_ ||
            previous.opcode == KR_YIELD_VALUE);
  }

  Events unheard_at(uint32_t position, uint64_t epoch) const {
    return epoch == epoch_ ? unheard_[position] : 0;
  }
  void note_unheard(KrTraceEvent event, uint32_t position, uint64_t epoch);

 private:
  void find_line_starts(const KrCode& code);

  std::vector<int32_t> lines_;  // for each code unit, like the next two
  std::vector<bool> is_line_start_;
  std::vector<Events> unheard_;  // in `epoch_`
  uint64_t epoch_ = 0;
  uint32_t first_resume_ = 0;
};

}  // namespace krait::semantics
