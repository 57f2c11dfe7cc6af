// Guards and branches, and what is learned from them.
#include "builder/builder.h"

namespace krait::jit {
namespace {

constexpr size_t kMostLearned = 48;

std::optional<bool> evaluate(Condition condition, int64_t left, int64_t right) {
  switch (condition) {
    case Condition::kEqual:
      return left == right;
    case Condition::kLess:
      return left < right;
    case Condition::kLessEqual:
      return left <= right;
    case Condition::kBelow:
      return static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
    case Condition::kNoBits:
      return (left & right) == 0;
    default:
      return std::nullopt;
  }
}

// Whether two values are the same, as far as what is known of each tells.
std::optional<bool> are_same(Fact left, Fact right) {
  if (left.forms == 0 || right.forms == 0) {
    return std::nullopt;
  }
  const bool may_be_null = left.may_be(Fact::kNull) && right.may_be(Fact::kNull);
  const bool have_other_classes =
      left.type != nullptr && right.type != nullptr && left.type != right.type;
  if (!left.may_be(right.forms) || (have_other_classes && !may_be_null)) {
    return false;
  }
  const bool is_unique = left.forms == Fact::kNone || left.forms == Fact::kNull;
  return is_unique && left.forms == right.forms ? std::optional(true) : std::nullopt;
}

Expression describe(Test test) {
  return {.op = Op::kGuard, .condition = test.condition, .first = test.left, .second = test.right};
}

uint8_t kind_of(Unmade unmade) {
  switch (unmade) {
    case Unmade::kTuple:
      return KR_KIND_TUPLE;
    case Unmade::kList:
      return KR_KIND_LIST;
    case Unmade::kDict:
      return KR_KIND_DICT;
    case Unmade::kSlice:
      return KR_KIND_SLICE;
    case Unmade::kRange:
      return KR_KIND_RANGE;
    case Unmade::kListIterator:
      return kListIteratorKind;
    case Unmade::kTupleIterator:
      return kTupleIteratorKind;
    default:
      return KR_KIND_OTHER;
  }
}

}  // namespace

Fact Builder::fact(const Entry& entry) const {
  if (entry.unmade == Unmade::kNo) {
    return entry.node != nullptr ? fact(entry.node) : entry.unloaded_fact;
  }
  const uint8_t kind = kind_of(entry.unmade);
  return kind != KR_KIND_OTHER ? Fact::object(kind) : Fact::object();
}

void Builder::learn(Node* node, Fact fact) {
  if (node->is_constant() || state.fact_of(node) == fact) {
    return;
  }
  std::erase_if(state.learned, [&](const Learned& each) { return each.node == node; });
  if (state.learned.size() == kMostLearned) {
    state.learned.erase(state.learned.begin());
  }
  state.learned.push_back({node, fact});
}

std::optional<bool> Builder::decide(Test test) const {
  if (static_cast<uint8_t>(test.condition) % 2 != 0) {
    const std::optional<bool> reverse = decide(!test);
    return reverse ? std::optional(!*reverse) : std::nullopt;
  }
  if (test.left->is_constant() && test.right->is_constant()) {
    return evaluate(test.condition, test.left->number, test.right->number);
  }
  if (test.condition == Condition::kEqual) {
    const std::optional<bool> same =
        test.left == test.right ? true : are_same(fact(test.left), fact(test.right));
    if (same) {
      return same;
    }
  }
  if (find_available(describe(test)) != nullptr) {
    return true;
  }
  return find_available(describe(!test)) != nullptr ? std::optional(false) : std::nullopt;
}

void Builder::assume(Test test) {
  const Fact known = fact(test.left);
  const Fact other = test.right->fact;
  if (test.right->is_constant() && known.forms != 0 && other.is(Fact::kNone | Fact::kNull)) {
    if (test.condition == Condition::kEqual || test.condition == Condition::kNotEqual) {
      return learn(test.left,
                   test.condition == Condition::kEqual ? other : known.without(other.forms));
    }
  }
  make_available(describe(test), kFixed, test.left);
}

Test Builder::holds(Node* truth) {
  return truth->op == Op::kTest ? Test{truth->condition, truth->inputs[0], truth->inputs[1]}
                                : is(truth, True);
}

Node* Builder::truth_of(Test test) {
  if (const std::optional<bool> known = decide(test)) {
    return constant(Value::from_bool(*known));
  }
  Node* const node = emit(Op::kTest, {test.left, test.right});
  node->condition = test.condition;
  node->fact = Fact::boolean();
  return node;
}

void Builder::guard(Test test, Reason reason) {
  if (const std::optional<bool> known = decide(test)) {
    return *known ? void() : exit(reason);
  }
  emit_exiting(Op::kGuard, {test.left, test.right}, reason)->condition = test.condition;
  if (has_trait(test.left->op, kCalls) && test.condition == Condition::kNotEqual &&
      test.right->fact.is(Fact::kNull)) {
    test.left->fact = test.left->fact.without(Fact::kNull);  // nothing has used it yet
  } else {
    assume(test);
  }
}

void Builder::exit(Reason reason) {
  emit_exiting(Op::kExit, {}, reason);
  block_ = nullptr;
}

Edge Builder::branch(Test test) {
  if (!is_reachable()) {
    return {};
  }
  if (const std::optional<bool> known = decide(test)) {
    return *known ? Edge() : Edge{std::exchange(block_, nullptr), state};
  }
  emit(Op::kBranch, {test.left, test.right})->condition = test.condition;
  Block& here = *block_;
  for (Block*& successor : here.next) {
    successor = graph.make_block();
    successor->predecessors.push_back(&here);
  }
  Edge other{here.next[1], state};
  std::swap(state, other.state);
  assume(!test);
  std::swap(state, other.state);
  assume(test);
  start(*here.next[0]);
  return other;
}

Edge Builder::park() {
  return is_reachable() ? Edge{std::exchange(block_, nullptr), std::move(state)} : Edge();
}

void Builder::resume(Edge edge) {
  block_ = nullptr;
  if (edge.block != nullptr) {
    state = std::move(edge.state);
    start(*edge.block);
  }
}

void Builder::start(Block& block) {
  if (block.index == Block::kUnplaced) {
    graph.place(block);
  }
  block_ = &block;
}

void Builder::jump_to(Block& target) {
  emit(Op::kJump);
  block_->next[0] = &target;
  target.predecessors.push_back(std::exchange(block_, nullptr));
}

void Builder::end_with(Op op, Node* value, int64_t number) {
  emit(op, {value})->number = number;
  block_ = nullptr;
}

void Builder::go_on_at(uint32_t position) {
  if (!is_reachable()) {
    return;
  }
  frame().resume = position;
  if (std::exchange(state.may_be_discarded, false)) {
    emit_exiting(Op::kGuardValid, {}, Reason::kDiscarded);
  }
  release_doomed();
}

void Builder::divert(Edge edge, uint32_t position) {
  if (edge.block != nullptr) {
    Frame& frame = edge.state.frames.back();
    frame.resume = position;
    frame.scope->pending[frame.scope->flow->stretch_at(position)].push_back(std::move(edge));
  }
}

}  // namespace krait::jit
