// GET_ITER and FOR_ITER. Nothing but its loop can see the iterator on the stack, so one over a
// range, a list or a tuple is never made, nor is an `enumerate` or a `zip` of those.
#include "instructions/instructions.h"
#include "instructions/numbers.h"
#include "instructions/subscripts.h"
#include "runtime/containers.h"
#include "runtime/generators.h"

namespace krait::jit {
namespace {

bool is_iterator(const Entry& entry) {
  return entry.unmade >= Unmade::kRangeIterator;
}

// The iterators that an `enumerate` or a `zip` draws on.
std::span<Entry> sources_of(Entry& iterator) {
  const size_t first = iterator.unmade == Unmade::kEnumerate ? 1 : 0;
  return std::span(iterator.parts).subspan(first, iterator.parts.size() - first - 1);
}

// ---- Unmade iterators. All the tests come first, since nothing may exit after the first step ----

void check_has_more(Builder& b, Entry& iterator, Edges& ends) {
  std::vector<Entry>& parts = iterator.parts;
  switch (iterator.unmade) {
    case Unmade::kRangeIterator: {
      const bool descends = parts[2].is_constant() && parts[2].node->number < 0;
      return ends.push_back(b.branch(
          {descends ? Condition::kGreater : Condition::kLess, parts[0].node, parts[1].node}));
    }
    case Unmade::kListIterator:
    case Unmade::kTupleIterator: {
      const uint8_t kind = iterator.unmade == Unmade::kListIterator ? KR_KIND_LIST : KR_KIND_TUPLE;
      Node* const size = load_size(b, parts[1].node, type_of_kind(kind));
      return ends.push_back(b.branch({Condition::kBelow, parts[0].node, size}));
    }
    default:
      for (Entry& source : sources_of(iterator)) {
        check_has_more(b, source, ends);
      }
  }
}

Entry step(Builder& b, Entry& iterator) {
  std::vector<Entry>& parts = iterator.parts;
  std::vector<Entry> items;
  Node* const count = parts[0].node;
  if (iterator.unmade != Unmade::kZip) {
    const bool is_range = iterator.unmade == Unmade::kRangeIterator;
    parts[0].node = b.compute(Op::kAdd, count, is_range ? parts[2].node : b.word(1));
  }
  switch (iterator.unmade) {
    case Unmade::kRangeIterator:
      return {b.tag(count), Hold::kFree};
    case Unmade::kListIterator:
    case Unmade::kTupleIterator:
      return item_at(b, parts[1].node, iterator.unmade == Unmade::kListIterator, count);
    case Unmade::kEnumerate:
      items.emplace_back(b.tag(count), Hold::kFree);
      [[fallthrough]];
    default:
      for (Entry& source : sources_of(iterator)) {
        items.push_back(step(b, source));
      }
      return {Unmade::kTuple, std::move(items)};
  }
}

// END_FOR drops a None. The paths are left as they are, so that they take no room in the loop.
void leave_loop(Builder& b, Edges ends) {
  const uint32_t target = b.instruction().target();
  Node* const none = b.constant(None);
  for (Edge& end : ends) {
    if (end.block != nullptr) {
      end.state.frames.back().stack.emplace_back(none, Hold::kFree);
      Builder::divert(std::move(end), target);
    }
  }
}

void next_in_unmade(Builder& b) {
  Edges ends;
  check_has_more(b, b.peek(), ends);
  leave_loop(b, std::move(ends));
  b.push(step(b, b.peek()));
}

// ---- Real iterators: a generator's, one that was passed in, or that of a loop under way ----

void next_in_range(Builder& b, Node* iterator) {
  Node* const remaining = b.load(iterator, field::kIteratorRemaining);
  Edges ends;
  ends.push_back(b.branch(!b.equals(remaining, 0)));
  leave_loop(b, std::move(ends));
  Node* const next = b.load(iterator, field::kIteratorNext);
  b.store(iterator, field::kIteratorNext,
          b.compute(Op::kAdd, next, b.load(iterator, field::kIteratorStep)));
  b.store(iterator, field::kIteratorRemaining, b.add(remaining, -1));
  b.push({b.tag(next), Hold::kFree});
}

// At the end it lets go of its sequence.
void next_in_sequence(Builder& b, Node* iterator, bool is_list) {
  Type& type = type_of_kind(is_list ? KR_KIND_LIST : KR_KIND_TUPLE);
  Node* const sequence = b.load(iterator, field::kIteratorSequence, {Fact::kObject | Fact::kNull});
  b.guard(!b.is(sequence, Value()), Reason::kOperand);
  Node* const size = is_list ? b.load(sequence, field::kListSize) : load_size(b, sequence, type);
  Node* const index = b.load(iterator, field::kIteratorIndex);
  Edge end = b.branch({Condition::kBelow, index, size});
  b.store(iterator, field::kIteratorIndex, b.add(index, 1));
  b.push(item_at(b, sequence, is_list, index));
  Edge body = b.park();
  b.resume(std::move(end));
  if (b.is_reachable()) {
    load_size(b, sequence, type);  // which exits for a list that is away
    b.store(iterator, field::kIteratorSequence, b.constant(Value()));
    b.doom_overwritten(sequence);
    b.push(b.watched(None));
    b.jump(b.instruction().target());
  }
  b.resume(std::move(body));
}

Edges end_if_absent(Builder& b, Node* item) {
  Edges ends;
  ends.push_back(b.branch(!b.is(item, Absent)));
  return ends;
}

// `for key, value in ...` needs no tuple.
void next_pair(Builder& b, Node* iterator) {
  b.graph.scratch_words = std::max<size_t>(b.graph.scratch_words, 2);
  Node* const found = b.call_out(next_pair_of, {b.graph.thread, iterator, b.graph.scratch}).node;
  leave_loop(b, end_if_absent(b, found));
  std::vector<Entry> pair;
  for (const size_t i : {0, 1}) {
    pair.emplace_back(b.load(b.graph.scratch, field::scratch_word(i), Fact::any_value()),
                      Hold::kOwned);
  }
  b.push({Unmade::kTuple, std::move(pair)});
}

void next_by_calling(Builder& b, Value (*next)(ThreadState&, Value)) {
  Entry item = b.call_out(next, {b.graph.thread, b.value_at(1)});
  leave_loop(b, end_if_absent(b, item.node));
  b.push(std::move(item));
}

void next_by_class(Builder& b, const Type& type) {
  Node* const iterator = b.value_at(1);
  const Instruction next = b.following();
  if (is_kind(type, kRangeIteratorKind)) {
    return next_in_range(b, iterator);
  }
  if (is_kind(type, kListIteratorKind) || is_kind(type, kTupleIteratorKind)) {
    return next_in_sequence(b, iterator, is_kind(type, kListIteratorKind));
  }
  if (type.layout.next_pair != nullptr && !type.has(kHeapType) &&
      next.opcode == KR_UNPACK_SEQUENCE && next.argument == 2) {
    return next_pair(b, iterator);
  }
  next_by_calling(b, is_kind(type, KR_KIND_GENERATOR) ? next_of_generator : next_of);
}

// The range is one of small ints with a step of one, or it exits.
void take_range_apart(Builder& b) {
  Node* const range = b.value_at(1);
  std::vector<Entry> parts;
  for (const Field field : {field::kRangeStart, field::kRangeStop}) {
    Node* const bound = b.load(range, field, Fact::any_value());
    narrow_to_small_int(b, bound);
    parts.emplace_back(b.untag(bound), Hold::kFree);
  }
  b.guard(b.is(b.load(range, field::kRangeStep, Fact::any_value()), Value::from_small_int(1)),
          Reason::kOperand);
  parts.emplace_back(b.word(1), Hold::kFree);
  b.replace_top(1, {Unmade::kRangeIterator, std::move(parts)});
}

}  // namespace

Entry unmade_iterator_over(Builder& b, Entry iterable) {
  if (iterable.unmade == Unmade::kRange) {
    return {Unmade::kRangeIterator, std::move(iterable.parts)};
  }
  const bool is_list = acts_as(*b.known_class(iterable), KR_KIND_LIST, Special::Iter);
  return {is_list ? Unmade::kListIterator : Unmade::kTupleIterator,
          {Entry(b.word(0), Hold::kFree), std::move(iterable)}};
}

void get_iterator(Builder& b) {
  if (is_iterator(b.peek())) {
    return;
  }
  if (b.peek().unmade == Unmade::kRange) {
    return b.push(unmade_iterator_over(b, b.pop()));
  }
  const Guess guess = guess_subject(b, b.peek());
  const Type* const type = guess.only_class();
  if (type != nullptr && (iterates_plainly(*type) || is_kind(*type, KR_KIND_RANGE))) {
    b.value_at(1);
    narrow_to_guess(b, b.peek(), guess);
    if (b.is_reachable()) {
      iterates_plainly(*type) ? b.push(unmade_iterator_over(b, b.pop())) : take_range_apart(b);
    }
    return;
  }
  if (!b.fact(b.peek()).has_kind(KR_KIND_GENERATOR)) {
    b.replace_top(1, b.call_out(iterator_over, {b.graph.thread, b.value_at(1)}));
  }
}

void next_in_loop(Builder& b) {
  if (is_iterator(b.peek()) && b.may_guess()) {
    return next_in_unmade(b);
  }
  b.value_at(1);
  by_class(
      b, b.peek(), guess_subject(b, b.peek()), [&](const Type& type) { next_by_class(b, type); },
      [&] { next_by_calling(b, next_of); });
}

}  // namespace krait::jit
