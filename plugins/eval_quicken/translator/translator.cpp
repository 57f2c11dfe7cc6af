// Turns each portable instruction, with those after it that it can absorb, into an operation.
#include <memory>

#include "machine/frames.h"
#include "machine/hand_over.h"
#include "machine/tracing.h"
#include "observation/probes.h"
#include "operations/meaning.h"
#include "settings.h"
#include "translator/builder.h"
#include "translator/marks.h"

namespace krait::quicken {
namespace {

constexpr size_t kMostSlots = UINT16_MAX;

class Translator {
 public:
  Translator(Translation& translation, const KrCode& code)
      : translation_(translation), code_(code), builder_(translation, code) {}

  void translate() {
    auto [steps, entries] =
        resolve_steps(code_, translation_.is_traced() ? list_with_marks(code_, *translation_.notes)
                                                      : list_steps(code_));
    steps_ = std::move(steps);
    operation_at_.resize(steps_.size());
    translation_.operations.reserve(steps_.size());
    translation_.sites.reserve(steps_.size());
    bool falls_through = false;
    while (next_ < steps_.size()) {
      const Step& step = steps_[next_];
      if (step.is_label) {
        builder_.settle_below(0);
        builder_.start_block(step.depth);
      }
      operation_at_[next_++] = builder_.next_index();
      if (step.depth != Step::kUnreachable) {
        builder_.stand_for(step);
        translate_step(step);
        falls_through = !has_trait(step.opcode, KR_ENDS_BLOCK);
      }
      if (!falls_through) {
        builder_.start_block(0);
      }
    }
    translation_.operations.shrink_to_fit();
    translation_.sites.shrink_to_fit();
    translation_.deferred.shrink_to_fit();
    for (const auto& [from, step] : jumps_) {
      translation_.operations[from].set_link(&translation_.operations[operation_at_[step]]);
    }
    for (const auto [label, step] : entries) {
      translation_.entries.push_back({label, operation_at_[step]});
    }
  }

 private:
  void translate_step(const Step& step) {
    const uint32_t argument = step.argument;
    switch (step.opcode) {
      case KR_NOP:
        return mark(step);
      case KR_LOAD_FAST:
        return builder_.push_variable(argument);
      case KR_LOAD_CONST:
        return builder_.push_constant(code_.constants[argument]);
      case KR_LOAD_SMALL_INT:
        return builder_.push_constant(Value::from_small_int(argument));
      case KR_LOAD_COMMON_CONSTANT:
        return builder_.push_constant(common_constant(argument));
      case KR_PUSH_NULL:
        return builder_.push_constant(Value());
      case KR_COPY:
        return builder_.copy(argument);
      case KR_SWAP:
        return builder_.swap(argument);
      case KR_END_FOR:
        return builder_.pop(1);
      case KR_POP_TOP:
        return builder_.is_deferred(1) ? builder_.pop(1) : translate_regular(step);
      case KR_STORE_FAST:
        return store_variable(argument);
      case KR_DELETE_FAST:
      case KR_LOAD_FAST_AND_CLEAR:
      case KR_MAKE_CELL:
        builder_.settle_readers_of(argument);
        return translate_regular(step);
      case KR_JUMP_FORWARD:
        return jump(kJump, step.target);
      case KR_JUMP_BACKWARD_NO_INTERRUPT:
        return steps_[step.target].opcode == KR_SEND ? send(step.target) : jump(kJump, step.target);
      case KR_JUMP_BACKWARD:
        return repeat_loop(step.target);
      case KR_POP_JUMP_IF_TRUE:
      case KR_POP_JUMP_IF_FALSE:
        return branch(kTestTruth, step.opcode == KR_POP_JUMP_IF_TRUE, step.target);
      case KR_POP_JUMP_IF_NONE:
      case KR_POP_JUMP_IF_NOT_NONE:
        return branch(kTestNone, step.opcode == KR_POP_JUMP_IF_NONE, step.target);
      case KR_FOR_ITER:
        next_ = iterate(next_ - 1);
        return;
      case KR_SEND:
        return send(next_ - 1);
      case KR_UNPACK_SEQUENCE:
        return unpack(step);
      case KR_YIELD_VALUE:
      case KR_RETURN_GENERATOR:
        builder_.settle_below(popped_by(step.opcode, argument));
        translate_regular(step);
        return builder_.seal();
      default:
        return translate_regular(step);
    }
  }

  // The step at `index`, if it has this opcode and only the one before leads to it.
  const Step* absorbable(size_t index, KrOpcode opcode) const {
    const bool fits =
        index < steps_.size() && steps_[index].opcode == opcode && !steps_[index].is_label;
    return fits ? &steps_[index] : nullptr;
  }

  void jump_from_next_operation(uint32_t step) { jumps_.emplace_back(builder_.next_index(), step); }

  // Lets the operation put its result where the next step would, if `allowed` has that form.
  // Returns whether it does. Its `operands` are still on the stack.
  bool absorb_destination(Operation& operation, Form allowed, size_t operands) {
    const Step* store = absorbable(next_, KR_STORE_FAST);
    const Step* if_true = absorbable(next_, KR_POP_JUMP_IF_TRUE);
    const Step* jump = if_true != nullptr ? if_true : absorbable(next_, KR_POP_JUMP_IF_FALSE);
    if ((allowed & kToLocal) != 0 && store != nullptr) {
      builder_.settle_readers_of(store->argument, operands);
      operation.form |= kToLocal;
      operation.result = store->argument;
    } else if ((allowed & kDiscard) != 0 && absorbable(next_, KR_POP_TOP) != nullptr) {
      operation.form |= kDiscard;
    } else if ((allowed & kAnyJump) != 0 && jump != nullptr) {
      builder_.settle_below(operands);
      operation.form |= jump == if_true ? kJumpIfTrue : kJumpIfFalse;
      jump_from_next_operation(jump->target);
    } else {
      return false;
    }
    ++next_;
    return true;
  }

  void translate_regular(const Step& step) {
    const Recipe recipe = recipe_for(step.opcode, step.argument, code_);
    const size_t popped = popped_by(step.opcode, step.argument);
    const size_t pushed = pushed_by(step.opcode, step.argument);
    Operation operation{.result = builder_.slot_at(popped),
                        .argument = static_cast<uint16_t>(step.argument),
                        .form = recipe.form};
    if (recipe.operands == Recipe::kInRow) {
      builder_.settle_top(popped);
      operation.a = builder_.slot_at(popped);
      operation.b = builder_.slot_at(0);
      operation.cache<MeaningCache>() = {semantics::meaning_of(step.opcode), step.argument};
    } else {
      builder_.name_operands(operation, popped, recipe.constants);
    }
    const bool has_result = pushed == 1 && (recipe.results != 0 || popped <= 1);
    const bool is_absorbed = has_result && absorb_destination(operation, recipe.results, popped);
    builder_.append(operation, recipe.fixed, popped, has_result);
    builder_.push_temporaries(is_absorbed ? 0 : pushed);
  }

  void mark(const Step& step) {
    builder_.settle_below(0);
    Operation operation{};
    if (const Step* jump = absorbable(next_, KR_JUMP_FORWARD)) {
      operation.form = kJumpIfTrue;
      jump_from_next_operation(jump->target);
      ++next_;
    }
    operation.cache<MarkCache>() = {
        .events = step.events, .opcode = step.marked_opcode, .kind = step.mark};
    builder_.append(operation, &kMark, 0);
  }

  void store_variable(Slot variable) {
    builder_.settle_readers_of(variable, 1);
    Operation move{.result = variable, .form = kToLocal};
    builder_.name_operands(move, 1, kConstantA);
    builder_.append(move, &kMove, 1);
  }

  void jump(const Specialization& kind, uint32_t target) {
    builder_.settle_below(0);
    jump_from_next_operation(target);
    builder_.append({}, &kind, 0);
  }

  void branch(const Specialization& test, bool jumps_if_true, uint32_t target) {
    Operation operation{.form = jumps_if_true ? kJumpIfTrue : kJumpIfFalse};
    builder_.name_operands(operation, 1, 0);
    builder_.settle_below(1);
    jump_from_next_operation(target);
    builder_.append(operation, &test, 1);
  }

  // A `for` loop takes its next item at the back edge, which saves a jump each time around.
  void repeat_loop(uint32_t header) {
    if (steps_[header].opcode == KR_FOR_ITER && header < next_) {
      builder_.stand_for(steps_[header]);
      builder_.settle_below(0);
      const size_t back_edge = builder_.next_index();
      iterate(header);
      translation_.sites[back_edge].is_back_edge = true;
    } else {
      jump(kJumpBack, header);
      translation_.sites.back().is_back_edge = true;
    }
  }

  // The operation jumps into the body with an item, and otherwise goes on to a jump out of the
  // loop. Returns the body's first step.
  size_t iterate(size_t header) {
    const Step* store = absorbable(header + 1, KR_STORE_FAST);
    const size_t body = header + (store != nullptr ? 2 : 1);
    builder_.stand_for(steps_[header]);
    builder_.settle_below(0);
    jump_from_next_operation(body);
    builder_.append({.result = store != nullptr ? Slot(store->argument) : builder_.slot_at(0),
                     .a = builder_.slot_at(1),
                     .form = store != nullptr ? kToLocal : Form{0}},
                    nullptr, 0, true);
    if (steps_[header].target != next_) {
      jump(kJump, steps_[header].target);
    }
    builder_.start_block(steps_[body].depth);
    return body;
  }

  // Like a loop's header, it jumps if the receiver yields, and is repeated at the back edge.
  void send(size_t header) {
    const Step& step = steps_[header];
    builder_.stand_for(step);
    builder_.settle_below(0);
    jump_from_next_operation(header + 1);
    builder_.append({.result = builder_.slot_at(1), .a = builder_.slot_at(2)}, nullptr, 1, true);
    jump(kJump, step.target);
    builder_.push_temporaries(1);
  }

  void unpack(const Step& step) {
    std::vector<Slot> variables;
    while (variables.size() < step.argument) {
      const Step* store = absorbable(next_ + variables.size(), KR_STORE_FAST);
      if (store == nullptr) {
        break;
      }
      variables.push_back(store->argument);
    }
    Operation operation{.result = builder_.slot_at(1),
                        .argument = static_cast<uint16_t>(step.argument)};
    const bool assigns = variables.size() == step.argument && !variables.empty();
    if (assigns) {
      for (const Slot variable : variables) {
        builder_.settle_readers_of(variable, 1);
      }
      next_ += variables.size();
      operation.form = kToLocal;
      operation.set_link(translation_.unpacked_variables.emplace_back(std::move(variables)).data());
    }
    builder_.name_operands(operation, 1, 0);
    builder_.append(operation, nullptr, 1);
    builder_.push_temporaries(assigns ? 0 : step.argument);
  }

  Translation& translation_;
  const KrCode& code_;
  Builder builder_;
  std::vector<Step> steps_;
  size_t next_ = 0;                                   // the step after the one being translated
  std::vector<uint32_t> operation_at_;                // for each step that starts a block
  std::vector<std::pair<uint32_t, uint32_t>> jumps_;  // from an operation to a step
};

}  // namespace

Operation* Translation::entry_at(uint32_t label) {
  if (label == 0) {
    return operations.empty() ? nullptr : operations.data();
  }
  const auto found = std::ranges::lower_bound(entries, label, {}, &Entry::label);
  const bool is_entry = found != entries.end() && found->label == label;
  return is_entry ? &operations[found->operation] : nullptr;
}

Translation& ensure_translation(Code& code, const KrBackend& owner) {
  if (Translation* known = find_translation(code, owner)) {
    return *known;
  }
  const auto destroy = [](KrCodeExtra* extra) {
    const std::unique_ptr<Translation> self(static_cast<Translation*>(extra));
    close_to_calls(*self->code);
  };
  auto* blank = new Translation{{code.extras, &owner, destroy}, &code};
  code.extras = blank;
  return *blank;
}

void translate(Translation& translation) {
  const Code& code = *translation.code;
  Translation made = translation;
  if (made.is_traced()) {
    made.notes = std::make_shared<semantics::TraceNotes>(code);
  }
  if (code.variable_count + code.stack_size < kMostSlots) {
    Translator(made, code).translate();
  }
  if (settings.wants_probes()) {
    attach_probes(made);
  }
  made.is_made = true;
  translation = std::move(made);
}

}  // namespace krait::quicken
