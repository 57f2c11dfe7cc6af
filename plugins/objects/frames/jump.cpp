// Setting `f_lineno`, with which a debugger moves a frame to another line.
//
// The stack there must be one that the frame can come to have by dropping values. So a jump may
// leave a loop or an `except` block, but not enter one. What each stack entry is comes from
// following the bytecode once. The verifier then has the last word, on the frame's real values.
#include <krait/instructions.h>

#include "frames/frames.h"
#include "model.h"
#include "verifier/verifier.h"

namespace krait {
namespace {

enum Entry : char { kObject, kIterator, kHandledException, kNull, kPosition };

using Stack = std::string;  // of Entry, bottom first

Stack stack_after(Stack stack, const Instruction& instruction) {
  const uint32_t argument = instruction.argument;
  const auto from_top = [&](size_t distance) -> char& { return stack[stack.size() - distance]; };
  switch (instruction.opcode) {
    case KR_SWAP:
      std::swap(from_top(1), from_top(argument));
      return stack;
    case KR_COPY:
      return stack + from_top(argument);
    case KR_GET_ITER:
    case KR_GET_AITER:
      from_top(1) = kIterator;
      return stack;
    case KR_PUSH_EXC_INFO:
      return stack + static_cast<char>(kHandledException);
    case KR_PUSH_NULL:
      return stack + static_cast<char>(kNull);
    case KR_LOAD_GLOBAL:
    case KR_LOAD_ATTR:
    case KR_LOAD_SUPER_ATTR:
      return stack.substr(0, stack.size() - popped_by(instruction.opcode, argument)) +
             static_cast<char>(kObject) + Stack(argument & 1, kNull);
    default:
      stack.resize(stack.size() + pushed_by(instruction.opcode, argument) -
                       popped_by(instruction.opcode, argument),
                   kObject);
      return stack;
  }
}

// The stack before each instruction that can be reached, at its first and its own code unit.
std::vector<std::optional<Stack>> find_stacks(const KrCode& code) {
  std::vector<std::optional<Stack>> stacks(code.unit_count);
  std::vector<std::pair<uint32_t, Stack>> pending{{0, {}}};
  while (!pending.empty()) {
    const auto [position, stack] = std::move(pending.back());
    pending.pop_back();
    if (stacks[position]) {
      continue;
    }
    const Instruction instruction = decode_instruction(code.bytecode, position);
    stacks[position] = stacks[instruction.position] = stack;
    if (const auto handler = ExceptionTableReader(code.exception_table, code.exception_table_size)
                                 .find(instruction.position)) {
      pending.emplace_back(handler->target, stack.substr(0, handler->depth) +
                                                Stack(handler->pushes_position, kPosition) +
                                                static_cast<char>(kHandledException));
    }
    if (has_trait(instruction.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
      pending.emplace_back(instruction.target(), stack_after(stack, instruction));
    }
    if (!has_trait(instruction.opcode, KR_ENDS_BLOCK)) {
      pending.emplace_back(instruction.next(), stack_after(stack, instruction));
    }
  }
  return stacks;
}

bool can_become(const Stack& from, const Stack& to) {
  const auto serves_as = [](char wanted, char present) {
    return wanted == present || wanted == kNull || (wanted == kObject && present != kNull);
  };
  return to.size() <= from.size() && std::equal(to.begin(), to.end(), from.begin(), serves_as);
}

const char* why_not(const std::optional<Stack>& target) {
  if (!target) {
    return "code may be unreachable.";
  }
  switch (target->empty() ? kObject : static_cast<Entry>(target->back())) {
    case kHandledException:
      return "can't jump into an 'except' block as there's no exception";
    case kPosition:
      return "can't jump into a re-raising block as there's no location";
    case kIterator:
      return "can't jump into the body of a for loop";
    default:
      return "incompatible stacks";
  }
}

Status check_may_jump(Thread& thread, const FrameObject& object) {
  if (!object.event) {
    return raise(thread, ValueError, "f_lineno can only be set by a trace function");
  }
  if (*object.event == KR_TRACE_START) {
    return raise(thread, ValueError, "can't jump from the 'call' trace event of a new frame");
  }
  if (*object.event != KR_TRACE_LINE && *object.event != KR_TRACE_JUMP &&
      *object.event != KR_TRACE_YIELD) {
    return raise(thread, ValueError, "can only jump from a 'line' trace event");
  }
  return Ok;
}

// Among the places where the first line from `wanted` on starts, the one that keeps most of the
// stack.
Result<uint32_t> find_target(Thread& thread, const Code& code, int64_t wanted, const Stack& from,
                             const std::vector<std::optional<Stack>>& stacks) {
  std::vector<int32_t> lines(code.unit_count);
  read_lines(&code, lines.data());
  if (wanted < code.parts.first_line) {
    return raise(thread, ValueError, "line {} comes before the current code block", wanted);
  }
  int64_t line = INT64_MAX;
  for (const int32_t each : lines) {
    line = each >= wanted ? std::min<int64_t>(line, each) : line;
  }
  if (line == INT64_MAX) {
    return raise(thread, ValueError, "line {} comes after the current code block", wanted);
  }
  std::optional<uint32_t> best;
  const char* problem = nullptr;
  int32_t previous = -1;
  for (uint32_t unit = 0; unit < code.unit_count; ++unit) {
    if (lines[unit] < 0 || std::exchange(previous, lines[unit]) == line || lines[unit] != line) {
      continue;
    }
    if (!stacks[unit] || !can_become(from, *stacks[unit])) {
      problem = why_not(stacks[unit]);
    } else if (!best || stacks[unit]->size() > stacks[*best]->size()) {
      best = unit;
    }
  }
  return best ? Result<uint32_t>(*best) : raise(thread, ValueError, "{}", problem);
}

// The compiler has proved which variables are bound where, but not for this jump.
Status bind_variables(Thread& thread, KrFrame& frame) {
  KrValue* const end = frame.slots + frame.code->variable_count;
  const size_t count = std::count(frame.slots, end, Value());
  if (count != 0) {
    const Ref message =
        KR_TRY(format(thread, "assigning None to {} unbound local{}", count, count > 1 ? "s" : ""));
    KR_TRY(warn(thread, builtin_exception(RuntimeWarning), message));
    std::replace<KrValue*, Value>(frame.slots, end, Value(), None);
  }
  return Ok;
}

}  // namespace

Status jump_to_line(Thread& thread, FrameObject& object, Value line) {
  if (line.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  if (!line.is_exact_int()) {
    return raise(thread, ValueError, "lineno must be an integer");
  }
  KR_TRY(check_may_jump(thread, object));
  if (!line.is_small_int() || line.small_int() != static_cast<int32_t>(line.small_int())) {
    return raise(thread, ValueError, "lineno out of range");
  }
  KrFrame& frame = *object.frame;
  const auto stacks = find_stacks(*frame.code);
  Stack stack = stacks[frame.position].value_or("").substr(0, frame.stack_depth);
  const uint32_t target =
      KR_TRY(find_target(thread, object.code.as<Code>(), line.small_int(), stack, stacks));
  KR_TRY(bind_variables(thread, frame));
  if (!can_go_on_at(frame, target, stacks[target]->size())) {
    return raise(thread, ValueError, "incompatible stacks");
  }

  frame.position = target;
  for (; stack.size() > stacks[target]->size(); stack.pop_back()) {
    Ref dropped = Ref::adopt(frame.slots[frame.code->variable_count + --frame.stack_depth]);
    if (stack.back() == kHandledException) {
      replace(thread.handled->exception, std::move(dropped));
    }
  }
  return Ok;
}

}  // namespace krait
