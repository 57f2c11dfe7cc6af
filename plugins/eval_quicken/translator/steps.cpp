#include "translator/steps.h"

namespace krait::quicken {
namespace {

constexpr uint32_t kAnyJumpTrait = KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD;

// Follows control from one step, and gives each step that it reaches its depth.
void measure_depths(std::vector<Step>& steps, uint32_t first, int32_t first_depth) {
  std::vector<std::pair<uint32_t, int32_t>> pending{{first, first_depth}};
  while (!pending.empty()) {
    auto [index, depth] = pending.back();
    pending.pop_back();
    for (; steps[index].depth == Step::kUnreachable; ++index) {
      Step& step = steps[index];
      step.depth = depth;
      depth += static_cast<int32_t>(pushed_by(step.opcode, step.argument) -
                                    popped_by(step.opcode, step.argument));
      if (has_trait(step.opcode, kAnyJumpTrait)) {
        steps[step.target].is_label = true;
        pending.emplace_back(step.target, depth);
      }
      if (has_trait(step.opcode, KR_ENDS_BLOCK)) {
        break;
      }
    }
  }
}

// Only the handlers of steps that can be reached: the verifier has not looked at the others.
void measure_handlers(Steps& result, const KrCode& code, const std::vector<uint32_t>& step_at) {
  std::vector<Step>& steps = result.steps;
  std::vector<ExceptionHandler> waiting;
  ExceptionTableReader table(code.exception_table, code.exception_table_size);
  while (const std::optional<ExceptionHandler> handler = table.read()) {
    waiting.push_back(*handler);
  }
  const auto measure_if_reached = [&](const ExceptionHandler& handler) {
    const auto is_reached = [&](const Step& step) {
      return step.depth != Step::kUnreachable && step.position < handler.end;
    };
    if (std::none_of(steps.begin() + step_at[handler.start], steps.begin() + step_at[handler.end],
                     is_reached)) {
      return false;
    }
    for (const uint32_t label : {handler.target, label_of_line(code, handler.target)}) {
      if (label < step_at.size()) {
        result.entries.push_back({label, step_at[label]});
        steps[step_at[label]].is_label = true;
        measure_depths(steps, step_at[label],
                       static_cast<int32_t>(handler.depth + handler.pushes_position + 1));
      }
    }
    return true;
  };
  while (std::erase_if(waiting, measure_if_reached) != 0) {
  }
}

}  // namespace

void append_steps(std::vector<Step>& steps, const Instruction& instruction) {
  const uint32_t argument = instruction.argument;
  const auto add = [&](KrOpcode opcode, uint32_t its_argument) {
    steps.push_back({opcode, its_argument, instruction.position, instruction.target()});
  };
  const auto add_pair = [&](KrOpcode first, KrOpcode second) {
    add(first, argument >> 4);
    add(second, argument & 15);
    steps.back().is_second_half = true;
  };
  switch (instruction.opcode) {
    case KR_NOP:
    case KR_NOT_TAKEN:
    case KR_RESUME:  // calls poll for interrupts themselves
      return;
    case KR_LOAD_FAST_BORROW:
      return add(KR_LOAD_FAST, argument);
    case KR_LOAD_FAST_LOAD_FAST:
    case KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW:
      return add_pair(KR_LOAD_FAST, KR_LOAD_FAST);
    case KR_STORE_FAST_LOAD_FAST:
      return add_pair(KR_STORE_FAST, KR_LOAD_FAST);
    case KR_STORE_FAST_STORE_FAST:
      return add_pair(KR_STORE_FAST, KR_STORE_FAST);
    case KR_POP_ITER:
      return add(KR_POP_TOP, 0);
    default:
      return add(instruction.opcode, argument);
  }
}

Listing list_steps(const KrCode& code) {
  std::vector<Step> steps;
  std::vector<uint32_t> step_at(code.unit_count + 1);
  steps.reserve(code.unit_count / 2);
  for (uint32_t position = 0; position < code.unit_count;) {
    const Instruction instruction = decode_instruction(code.bytecode, position);
    step_at[position] = steps.size();
    append_steps(steps, instruction);
    position = instruction.next();
  }
  step_at.back() = steps.size();
  return {std::move(steps), std::move(step_at)};
}

Steps resolve_steps(const KrCode& code, Listing listing) {
  Steps result{std::move(listing.steps)};
  std::vector<Step>& steps = result.steps;
  const std::vector<uint32_t>& step_at = listing.step_at;
  result.entries.push_back({0, 0});
  for (Step& step : steps) {
    if (step.opcode == KR_JUMP_BACKWARD) {
      result.entries.push_back({step.target, step_at[step.target]});
    }
    step.target = has_trait(step.opcode, kAnyJumpTrait) ? step_at[step.target] : 0;
  }
  measure_depths(steps, 0, 0);
  measure_handlers(result, code, step_at);
  std::erase_if(result.entries, [&](const Translation::Entry& entry) {
    return entry.label != 0 && !steps[entry.operation].is_label;
  });
  std::ranges::sort(result.entries, {}, &Translation::Entry::label);
  return result;
}

}  // namespace krait::quicken
