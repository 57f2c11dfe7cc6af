// Whether a line starts, and which way a branch went, depend on the edge by which control comes. So
// a jump lands on a line's mark or just past it, and a branch that is taken makes a detour:
//
//   if x:          line;  POP_JUMP_IF_FALSE detour;  not taken
//       f()        line;  ...  instead;  CALL;  after;  POP_TOP
//   return     end:  line;  ...  before;  RETURN_VALUE
//           detour:  taken;  JUMP end
#include "translator/marks.h"

namespace krait::quicken {
namespace {

using semantics::Events;
using semantics::only;

bool is_branch(KrOpcode opcode) {
  return opcode == KR_POP_JUMP_IF_TRUE || opcode == KR_POP_JUMP_IF_FALSE ||
         opcode == KR_POP_JUMP_IF_NONE || opcode == KR_POP_JUMP_IF_NOT_NONE ||
         opcode == KR_FOR_ITER;
}

class Marker {
 public:
  Marker(const KrCode& code, const semantics::TraceNotes& notes)
      : code_(code), notes_(notes), has_line_mark_(code.unit_count) {
    listing_.step_at.resize(label_of_line(code, code.unit_count));
  }

  Listing list() {
    find_lines_that_are_landed_on();
    std::optional<Instruction> above;  // if control falls from it
    for (uint32_t start = 0; start < code_.unit_count;) {
      const Instruction each = decode_instruction(code_.bytecode, start);
      add_line(start, each, above);
      place(start);
      add_instruction(each);
      above = has_trait(each.opcode, KR_ENDS_BLOCK) ? std::nullopt : std::optional(each);
      start = each.next();
    }
    place(code_.unit_count);
    for (const auto& [label, branch] : detours_) {
      place(label);
      add_mark(Mark::kTaken, branch, only(KR_TRACE_BRANCH_RIGHT));
      add_jump(branch, landing_of(branch));
    }
    return std::move(listing_);
  }

 private:
  uint32_t own_unit(uint32_t start) const {
    return decode_instruction(code_.bytecode, start).position;
  }

  static bool jumps(const Instruction& instruction) {
    return has_trait(instruction.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD);
  }

  bool lands_on_new_line(const Instruction& jump) const {
    return jump.target() < code_.unit_count && notes_.starts_line(jump, own_unit(jump.target()));
  }

  uint32_t landing_of(const Instruction& jump) const {
    return lands_on_new_line(jump) ? label_of_line(code_, jump.target()) : jump.target();
  }

  void find_lines_that_are_landed_on() {
    for (uint32_t start = 0; start < code_.unit_count;) {
      const Instruction each = decode_instruction(code_.bytecode, start);
      if (jumps(each) && lands_on_new_line(each)) {
        has_line_mark_[each.target()] = true;
      }
      start = each.next();
    }
    ExceptionTableReader table(code_.exception_table, code_.exception_table_size);
    while (const std::optional<ExceptionHandler> handler = table.read()) {
      has_line_mark_[handler->target] = notes_.may_start_line(own_unit(handler->target));
    }
  }

  void place(uint32_t label) { listing_.step_at[label] = listing_.steps.size(); }

  void add_mark(Mark kind, const Instruction& about, Events events) {
    listing_.steps.push_back({.opcode = KR_NOP,
                              .argument = about.argument,
                              .position = about.position,
                              .mark = kind,
                              .marked_opcode = static_cast<uint8_t>(about.opcode),
                              .events = events});
  }

  void add_jump(const Instruction& about, uint32_t label) {
    listing_.steps.push_back({KR_JUMP_FORWARD, 0, about.position, label});
  }

  void add_line(uint32_t start, const Instruction& first, const std::optional<Instruction>& above) {
    const bool is_fallen_into = above && notes_.starts_line(*above, first.position);
    if (has_line_mark_[start] && above && !is_fallen_into) {
      add_jump(*above, start);
    }
    place(label_of_line(code_, start));
    if (has_line_mark_[start] || is_fallen_into) {
      add_mark(Mark::kLine, first, only(KR_TRACE_LINE));
    }
  }

  void add_mark_before(const Instruction& each) {
    switch (each.opcode) {
      case KR_RESUME:
        return add_mark(Mark::kBefore, each,
                        only((each.argument & 3) == 0 ? KR_TRACE_START : KR_TRACE_RESUME));
      case KR_RETURN_VALUE:
        return add_mark(Mark::kBefore, each, only(KR_TRACE_RETURN));
      case KR_YIELD_VALUE:
        return add_mark(Mark::kBefore, each, only(KR_TRACE_YIELD));
      case KR_JUMP_FORWARD:
      case KR_JUMP_BACKWARD:
        return add_mark(Mark::kBefore, each, only(KR_TRACE_JUMP));
      case KR_CALL:
      case KR_CALL_KW:
      case KR_CALL_FUNCTION_EX:
      case KR_LOAD_SUPER_ATTR:
        return add_mark(Mark::kInstead, each, only(KR_TRACE_CALL));
      case KR_FOR_ITER:
        return add_mark(Mark::kInstead, each, only(KR_TRACE_RAISE));
      case KR_END_SEND:
        return add_mark(Mark::kInstead, each,
                        only(KR_TRACE_STOP_ITERATION) | only(KR_TRACE_RAISE) |
                            (is_before_not_taken(each) ? only(KR_TRACE_BRANCH_LEFT) : 0));
      case KR_END_ASYNC_FOR:
        return add_mark(Mark::kInstead, each, only(KR_TRACE_BRANCH_RIGHT));
      default:
        return;
    }
  }

  bool is_before_not_taken(const Instruction& each) const {
    return each.next() < code_.unit_count && code_.bytecode[2 * each.next()] == KR_NOT_TAKEN;
  }

  // These are how a program asks for an event at each instruction, from the very next one on.
  bool may_bring_listener(const Instruction& each) const {
    return is_call(each.opcode) || (each.opcode == KR_STORE_ATTR &&
                                    Value(code_.names[each.argument]) == "f_trace_opcodes"_name);
  }

  void add_instruction(const Instruction& each) {
    const bool reports = !notes_.is_in_prologue(each.position);
    if (reports) {
      add_mark_before(each);
    }
    append_steps(listing_.steps, each);
    if (reports && is_branch(each.opcode)) {
      listing_.steps.back().target = listing_.step_at.size();
      detours_.emplace_back(listing_.step_at.size(), each);
      listing_.step_at.push_back(0);
      add_mark(Mark::kNotTaken, each, only(KR_TRACE_BRANCH_LEFT));
    } else if (jumps(each)) {
      listing_.steps.back().target = landing_of(each);
    } else if (reports && may_bring_listener(each)) {
      add_mark(Mark::kAfter, each, 0);
    }
  }

  const KrCode& code_;
  const semantics::TraceNotes& notes_;
  Listing listing_;
  std::vector<bool> has_line_mark_;  // by where an instruction starts, prefixes included
  std::vector<std::pair<uint32_t, Instruction>> detours_;  // each with its label
};

}  // namespace

Listing list_with_marks(const KrCode& code, const semantics::TraceNotes& notes) {
  return Marker(code, notes).list();
}

}  // namespace krait::quicken
