#include "trace_notes.h"

#include <algorithm>

namespace krait::semantics {
namespace {

// These only tidy up after a jump or a suspension, and belong to no line as a debugger sees it.
bool is_invisible(KrOpcode opcode) {
  return opcode == KR_RESUME || opcode == KR_END_FOR || opcode == KR_POP_ITER ||
         opcode == KR_END_SEND || opcode == KR_END_ASYNC_FOR;
}

}  // namespace

TraceNotes::TraceNotes(const KrCode& code)
    : lines_(code.unit_count), is_line_start_(code.unit_count), unheard_(code.unit_count) {
  read_lines(&code, lines_.data());
  find_line_starts(code);
  while (first_resume_ < code.unit_count && code.bytecode[2 * first_resume_] != KR_RESUME) {
    ++first_resume_;
  }
}

// A line may start where it differs from that of the instruction above, or where control can land.
void TraceNotes::find_line_starts(const KrCode& code) {
  const auto mark = [&](uint32_t position) {
    const Instruction landing = decode_instruction(code.bytecode, position);
    is_line_start_[landing.position] = !is_invisible(landing.opcode);
  };
  int32_t line = -1;
  for (uint32_t position = 0; position < code.unit_count;) {
    const Instruction each = decode_instruction(code.bytecode, position);
    if (each.opcode == KR_RESUME && (each.argument & 3) == 0) {
      line = -1;
    } else if (!is_invisible(each.opcode) &&
               std::exchange(line, lines_[each.position]) != lines_[each.position]) {
      mark(position);
    }
    const bool is_jump = has_trait(each.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD);
    const uint32_t landing = each.target() + (each.opcode == KR_SEND ? 1 : 0);
    if (is_jump && each.opcode != KR_END_ASYNC_FOR && landing < code.unit_count) {
      mark(landing);
    }
    position = each.next();
  }
  ExceptionTableReader table(code.exception_table, code.exception_table_size);
  while (const std::optional<ExceptionHandler> handler = table.read()) {
    mark(handler->target);
  }
}

void TraceNotes::note_unheard(KrTraceEvent event, uint32_t position, uint64_t epoch) {
  if (std::exchange(epoch_, epoch) != epoch) {
    std::ranges::fill(unheard_, 0);
  }
  unheard_[position] |= only(event);
}

}  // namespace krait::semantics
