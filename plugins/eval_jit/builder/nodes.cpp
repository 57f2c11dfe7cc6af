// Making nodes: folding constants, and reusing what has been computed or loaded.
#include "builder/builder.h"

namespace krait::jit {
namespace {

constexpr size_t kMostAvailable = 64;

// Nothing if it overflows, where that matters.
std::optional<int64_t> fold(Op op, int64_t left, int64_t right) {
  const auto bits = static_cast<uint64_t>(left);
  int64_t result = 0;
  switch (op) {
    case Op::kAdd:
      return bits + right;
    case Op::kSubtract:
      return bits - right;
    case Op::kAnd:
      return left & right;
    case Op::kOr:
      return left | right;
    case Op::kXor:
      return left ^ right;
    case Op::kShiftLeft:
      return bits << (right & 63);
    case Op::kShiftRight:
      return left >> (right & 63);
    case Op::kTag:
      return bits * 2 + 1;
    case Op::kCheckedAdd:
      return __builtin_add_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::kCheckedSubtract:
      return __builtin_sub_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::kCheckedMultiply:
      return __builtin_mul_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    default:
      return std::nullopt;
  }
}

// A constant index is part of the offset, so that such loads are told apart.
Expression describe_load(Node* base, Field field, Node* index) {
  constexpr int64_t kLargestFolded = 1 << 20;
  if (index != nullptr && index->is_constant() && std::abs(index->number) < kLargestFolded) {
    field.offset += static_cast<int32_t>(index->number * field.width);
    index = nullptr;
  }
  const uint8_t scale = index != nullptr ? field.width : 0;
  return {Op::kLoad, {}, field.width, scale, field.offset, base, index};
}

void set_address(Node& node, const Expression& place) {
  node.width = place.width;
  node.scale = place.scale;
  node.number = place.number;
}

}  // namespace

Node* Builder::append(Node* node) {
  if (is_reachable()) {
    // The frame of a call that is not inlined is its caller's work.
    const bool is_callee = scope().flow == nullptr && scope().caller != nullptr;
    const auto frames = std::span(state.frames).first(state.frames.size() - (is_callee ? 1 : 0));
    const auto unpushed = std::ranges::count(frames, false, &Frame::is_pushed);
    node->origin = {frames.back().position, scope().inlining, static_cast<uint8_t>(unpushed)};
    block_->nodes.push_back(node);
  }
  return node;
}

Node* Builder::emit(Op op, std::initializer_list<Node*> inputs) {
  Node* const node = graph.make_node(op, {inputs.begin(), inputs.size()});
  node->has_result = !has_trait(op, kHasEffect) || has_trait(op, kCalls) || op == Op::kBox ||
                     op == Op::kAllocateBox;
  return append(node);
}

Node* Builder::emit_exiting(Op op, std::initializer_list<Node*> inputs, Reason reason) {
  Node* const node = emit(op, inputs);
  node->reason = reason;
  node->snapshot = take_snapshot();
  return node;
}

Node* Builder::find_available(const Expression& expression) const {
  for (const Available& each : state.available) {
    if (each.expression.first == expression.first && each.expression == expression) {
      return each.result;
    }
  }
  return nullptr;
}

Node* Builder::make_available(const Expression& expression, Regions region, Node* result) {
  if (state.available.size() == kMostAvailable) {
    state.available.erase(state.available.begin(), state.available.begin() + kMostAvailable / 4);
  }
  state.available.push_back({expression, region, result});
  return result;
}

void Builder::forget(Regions written) {
  std::erase_if(state.available,
                [&](const Available& each) { return (each.region & written) != 0; });
  for (Regions& in_loop : state.written) {
    in_loop |= written;
  }
}

// Null if there is nothing simpler.
Node* Builder::simplify(Op op, Node* left, Node* right) {
  if (right != nullptr && !right->is_constant()) {
    return nullptr;
  }
  const int64_t amount = right != nullptr ? right->number : 0;
  if (left->is_constant() && !left->is_float) {
    const std::optional<int64_t> result = fold(op, left->number, amount);
    return result ? word(*result) : nullptr;
  }
  if (op == Op::kAdd && left->op == Op::kAdd && left->inputs[1]->is_constant()) {
    return add(left->inputs[0], *fold(op, left->inputs[1]->number, amount));
  }
  if (op == Op::kShiftRight && amount == 1 && left->op == Op::kTag) {
    return left->inputs[0];
  }
  const bool adds = op == Op::kAdd || op == Op::kCheckedAdd || op == Op::kCheckedSubtract;
  return adds && amount == 0 ? left : nullptr;
}

Node* Builder::compute(Op op, Node* left, Node* right) {
  if (Node* const simpler = simplify(op, left, right)) {
    return simpler;
  }
  const Expression expression{.op = op, .first = left, .second = right};
  if (Node* const known = find_available(expression)) {
    return known;
  }
  Node* const node = has_trait(op, kExits) ? emit_exiting(op, {left, right}, Reason::kOverflow)
                     : right != nullptr    ? emit(op, {left, right})
                                           : emit(op, {left});
  return make_available(expression, kFixed, node);
}

// A node that has a fact already was there before, and may be no int on other paths.
Node* Builder::as_small_int(Node* tagged) {
  if (tagged->is_constant()) {
    return constant(Value::from_bits(tagged->number | 1));
  }
  if (tagged->fact.forms == 0) {
    tagged->fact = Fact::small_int();
  }
  learn(tagged, Fact::small_int());
  return tagged;
}

Node* Builder::compute_float(Op op, std::initializer_list<Node*> inputs) {
  Node* const node = emit(op, inputs);
  node->is_float = true;
  node->fact = Fact::immediate_float();
  return node;
}

Node* Builder::unbox(Node* immediate) {
  if (immediate->is_constant()) {
    return graph.float_constant(immediate->value().immediate_float());
  }
  const Expression expression{.op = Op::kUnbox, .first = immediate};
  Node* const known = find_available(expression);
  return known != nullptr
             ? known
             : make_available(expression, kFixed, compute_float(Op::kUnbox, {immediate}));
}

Node* Builder::to_float(Node* number, bool takes_ints) {
  if (Node* const known = find_available({.op = Op::kUnbox, .first = number})) {
    return known;
  }
  const Expression expression{.op = Op::kToFloat, .number = takes_ints, .first = number};
  if (Node* const known = find_available(expression)) {
    return known;
  }
  Node* const node = emit_exiting(Op::kToFloat, {number}, Reason::kNumber);
  node->number = takes_ints;
  node->is_float = true;
  node->fact = Fact::immediate_float();
  if (!takes_ints) {
    learn(number, Fact::any_float());
  }
  return make_available(expression, kFixed, node);
}

// An immediate float has no identity, so the entry can stay unboxed. Any other is one object for
// all the entries that have it.
Node* Builder::box(Entry& entry) {
  Node* const number = entry.node;
  const Expression expression{.op = Op::kBox, .first = number};
  if (Node* const known = find_available(expression)) {
    return known;
  }
  Node* boxed = nullptr;
  if (compilation.has_boxed_floats) {
    boxed = emit_exiting(Op::kAllocateBox, {number}, Reason::kNoMemory);
    boxed->fact = Fact::any_float();
    state.for_each_value([&](Entry& each) {
      if (each.node == number) {
        each = {boxed, Hold::kShared};
      }
    });
    entry = {boxed, Hold::kOwned};
  } else {
    boxed =
        make_available(expression, kFixed, emit_exiting(Op::kBox, {number}, Reason::kBoxedFloat));
    boxed->fact = Fact::immediate_float();
  }
  make_available({.op = Op::kUnbox, .first = boxed}, kFixed, number);
  return boxed;
}

Node* Builder::load(Node* base, Field field, Fact fact, Node* index) {
  const Expression place = describe_load(base, field, index);
  const bool is_shared = field.region != kUnshared;
  if (Node* const known = is_shared ? find_available(place) : nullptr) {
    return known;
  }
  Node* const node = place.scale != 0 ? emit(Op::kLoad, {base, index}) : emit(Op::kLoad, {base});
  set_address(*node, place);
  node->fact = fact;
  return is_shared ? make_available(place, field.region, node) : node;
}

void Builder::store(Node* base, Field field, Node* value, Node* index) {
  const Expression place = describe_load(base, field, index);
  set_address(*(place.scale != 0 ? emit(Op::kStore, {base, value, index})
                                 : emit(Op::kStore, {base, value})),
              place);
  if (field.region != kUnshared) {
    forget(field.region);
    remember(base, field, value, index);
  }
}

void Builder::remember(Node* base, Field field, Node* value, Node* index) {
  make_available(describe_load(base, field, index), field.region, value);
}

Node* Builder::put_in_scratch(std::span<Node* const> values) {
  graph.scratch_words = std::max(graph.scratch_words, values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    store(graph.scratch, field::scratch_word(i), values[i]);
  }
  return graph.scratch;
}

Node* Builder::ask(int64_t (*question)(Value, int64_t), Node* subject, Node* detail) {
  const auto digest = static_cast<int32_t>(reinterpret_cast<intptr_t>(question));
  const Expression expression{
      .op = Op::kCall, .number = digest, .first = subject, .second = detail};
  Node* const known = find_available(expression);
  return known != nullptr ? known
                          : make_available(expression, kHeaders, call(question, {subject, detail}));
}

Node* Builder::call_address(intptr_t function, std::initializer_list<Node*> arguments,
                            bool gives_float, Fact fact) {
  Node* const node = emit(Op::kCall, arguments);
  node->number = function;
  node->is_float = gives_float;
  node->fact = gives_float ? Fact::immediate_float() : fact;
  if (fact.forms != 0) {
    node->fact.forms |= Fact::kNull;
  }
  return node;
}

}  // namespace krait::jit
