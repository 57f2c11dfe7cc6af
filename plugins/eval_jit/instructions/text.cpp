// Joining and comparing strs. `text += piece` must take linear time, so it is done in place
// wherever the result is about to overwrite the only other reference to `text`.
#include "instructions/guessing.h"
#include "instructions/instructions.h"
#include "runtime/operators.h"

namespace krait::jit {
namespace {

std::optional<uint32_t> variable_stored_by(Instruction instruction) {
  switch (instruction.opcode) {
    case KR_STORE_FAST:
      return instruction.argument;
    case KR_STORE_FAST_LOAD_FAST:
    case KR_STORE_FAST_STORE_FAST:
      return instruction.argument >> 4;
    default:
      return std::nullopt;
  }
}

bool may_store_result(Instruction next) {
  return variable_stored_by(next) || next.opcode == KR_STORE_DEREF ||
         next.opcode == KR_STORE_GLOBAL || next.opcode == KR_STORE_NAME || next.opcode == KR_SWAP;
}

size_t count_entries(Builder& b, const Node* node) {
  size_t count = 0;
  b.state.for_each_value([&](const Entry& entry) { count += entry.node == node ? 1 : 0; });
  return count;
}

// The variable gives its reference up, and holds None until the next instruction stores the result.
void extend_variable(Builder& b, Entry& variable) {
  b.secure(Hold::kFragile);
  if (b.peek(2).hold != Hold::kOwned) {
    b.own(variable);
  } else if (variable.hold == Hold::kOwned) {
    b.release(variable.node, Readiness::kNeedsNone);
    b.peek(2).hold = Hold::kShared;
  }
  Node* const longer = b.call(extend_text, {b.graph.thread, variable.node, b.peek().node},
                              Fact::object(KR_KIND_STR));
  b.guard(!b.is(longer, Value()), Reason::kNoMemory);
  variable = b.watched(None);
  b.peek(2) = b.watched(None);
  b.replace_top(2, {longer, Hold::kOwned});
}

bool may_be_str(Builder& b) {
  const Fact left = b.fact(b.peek(2));
  return left.may_be(Fact::kObject) && (left.type == nullptr || left.has_kind(KR_KIND_STR));
}

}  // namespace

void add_strs(Builder& b) {
  const Instruction next = b.following();
  Node* const left = b.peek(2).node;
  const std::optional<uint32_t> index = variable_stored_by(next);
  if (index && b.frame().variables[*index].node == left && count_entries(b, left) == 2) {
    return extend_variable(b, b.frame().variables[*index]);
  }
  // A variable that has not been loaded may hold the same str, as after a yield.
  if (index ? b.frame().variables[*index].is_unloaded() && b.peek(2).hold == Hold::kOwned
            : may_store_result(next)) {
    return add_anything(b);
  }
  Node* const joined =
      b.call(join_two, {b.graph.thread, left, b.peek().node}, Fact::object(KR_KIND_STR));
  b.replace_top(2, b.check_for_exception(joined));
}

// The object model finds the target itself, from the bytecode and the top of the stack.
void add_anything(Builder& b) {
  const Instruction next = b.following();
  if (!may_store_result(next) || !may_be_str(b)) {
    const std::vector<Node*> operands = topmost_values(b, 2);
    return b.replace_top(
        2, b.call_out(operator_for(b.argument()), {b.graph.thread, operands[0], operands[1]}));
  }
  const size_t count = next.opcode == KR_SWAP && next.argument <= 3 ? next.argument + 1 : 2;
  const std::vector<Node*> stack = topmost_values(b, count);
  b.prepare_for_other_code();
  b.state.for_each_value([&](Entry& entry) {
    if (entry.node == stack[count - 2]) {
      b.own(entry);
    }
  });
  b.replace_top(2, b.call_out(add_before_store, {b.graph.thread, b.put_in_scratch(stack),
                                                 b.word(count), b.word(b.argument())}));
}

void compare_strs_for_equality(Builder& b, bool wants_equal) {
  Node* const left = b.peek(2).node;
  Node* const right = b.peek(1).node;
  const Str* const known =
      right->is_constant() && right->value().is_exact<Str>() ? &right->value().as<Str>() : nullptr;
  Test are_equal{};
  if (known != nullptr && known->length == 1 && known->width == 1) {
    // One narrow character: each of three differences must be zero.
    const auto differs = [&](Field field, int64_t wanted) {
      return b.compute(Op::kXor, b.load(left, field), b.word(wanted));
    };
    Node* const in_shape =
        b.compute(Op::kOr, differs(field::kStrLength, 1), differs(field::kStrWidth, 1));
    are_equal =
        b.equals(b.compute(Op::kOr, in_shape, differs({sizeof(Str), 1, kFixed}, known->at(0))), 0);
  } else {
    are_equal = b.is(b.call(have_same_text, {left, right}, Fact::boolean()), True);
  }
  b.replace_top(2, {b.truth_of(wants_equal ? are_equal : !are_equal), Hold::kFree});
}

void format_simply(Builder& b) {
  Guess guess = guess_subject(b, b.peek());
  guess.keep_only([](const Type& type) { return &type == &type_of_kind(KR_KIND_STR); });
  const auto format = [&] {
    b.replace_top(1, b.call_out(format_plainly, {b.graph.thread, b.value_at(1)}));
  };
  by_class(
      b, b.peek(), guess, [](Type& /*str*/) {}, format);
}

void build_str(Builder& b) {
  const size_t count = b.argument();
  Node* const pieces = b.put_in_scratch(topmost_values(b, count));
  Node* const joined =
      b.call(join_pieces, {b.graph.thread, pieces, b.word(count)}, Fact::any_value());
  b.replace_top(count, b.check_for_exception(joined));
}

}  // namespace krait::jit
