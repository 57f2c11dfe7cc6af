// Who holds a reference to what. Counts change only where a Hold would otherwise fail.
#include "builder/builder.h"
#include "runtime/making.h"

namespace krait::jit {
namespace {

// Such an object holds no other, and nothing can refer to it weakly.
bool dies_unseen(Fact fact) {
  constexpr uint8_t kKinds[] = {KR_KIND_INT, KR_KIND_FLOAT, KR_KIND_STR, KR_KIND_BYTES};
  return std::ranges::any_of(kKinds, [&](uint8_t kind) { return fact.has_kind(kind); });
}

}  // namespace

Entry* Builder::find_entry(const Node* node, Hold hold) {
  Entry* found = nullptr;
  state.for_each_value([&](Entry& entry) {
    if (found == nullptr && entry.node == node && entry.hold == hold) {
      found = &entry;
    }
  });
  return found;
}

Entry Builder::pop() {
  Entry entry = std::move(peek());
  frame().stack.pop_back();
  entry.is_stored = false;
  return entry;
}

// If another entry has been relying on this one's reference, it inherits it.
void Builder::drop(Entry entry) {
  while (!entry.parts.empty()) {
    drop(std::move(entry.parts.back()));
    entry.parts.pop_back();
  }
  if (entry.node == nullptr || entry.hold != Hold::kOwned || !is_counted(entry.node)) {
    return;
  }
  if (Entry* const heir = find_entry(entry.node, Hold::kShared)) {
    heir->hold = Hold::kOwned;
  } else {
    state.doomed.push_back({entry.node, false});
  }
}

void Builder::drop_top(size_t count) {
  while (count-- > 0) {
    drop(pop());
  }
}

// The result goes in first, since it may share with an operand.
void Builder::replace_top(size_t count, Entry result) {
  frame().stack.insert(frame().stack.end() - count, std::move(result));
  drop_top(count);
}

Node* Builder::value(Entry& entry) {
  if (entry.unmade != Unmade::kNo) {
    make(entry);
  }
  return entry.node->is_float ? box(entry) : entry.node;
}

// The parts keep their references until the guard has passed.
void Builder::make(Entry& entry) {
  for (Entry& part : entry.parts) {
    value(part);
  }
  std::vector<Node*> parts;
  for (Entry& part : entry.parts) {
    detach(part);
    parts.push_back(value(part));
  }
  Node* const array = put_in_scratch(parts);
  Node* const count = word(parts.size());
  const bool is_tuple = entry.unmade == Unmade::kTuple;
  Node* const object =
      is_tuple
          ? call(make_tuple_of, {graph.thread, array, count}, fact(entry))
          : call(make_of_parts, {graph.thread, array, count, word(static_cast<int>(entry.unmade))},
                 fact(entry));
  guard(!is(object, Value()), Reason::kNoMemory);
  if (is_tuple) {
    remember(object, field::kTupleSize, count);
  }
  entry = {object, Hold::kOwned};
}

Entry Builder::share(Entry& entry) {
  if (entry.unmade != Unmade::kNo) {
    make(entry);
  }
  return {entry.node, std::min(entry.hold, Hold::kShared)};
}

void Builder::own(Entry& entry) {
  if (entry.unmade != Unmade::kNo) {
    return make(entry);
  }
  if (std::exchange(entry.hold, Hold::kOwned) != Hold::kOwned && is_counted(entry.node)) {
    emit(Op::kRetain, {entry.node})->fact = fact(entry.node);
  }
}

void Builder::detach(Entry& entry) {
  const bool may_have_lent = entry.hold == Hold::kOwned && entry.node != nullptr;
  own(entry);
  if (may_have_lent && is_counted(entry.node)) {
    if (Entry* const borrower = find_entry(entry.node, Hold::kShared)) {
      own(*borrower);
    }
  }
}

Node* Builder::take(Entry& entry) {
  Node* const taken = value(entry);
  detach(entry);
  entry.hold = Hold::kFree;
  return taken;
}

void Builder::secure(Hold hold) {
  state.for_each_value([&](Entry& entry) {
    if (entry.hold < hold || entry.hold > Hold::kFragile) {
      return;
    }
    if (!is_counted(entry.node)) {
      entry.hold = Hold::kFree;
    } else if (find_entry(entry.node, Hold::kOwned) != nullptr) {
      entry.hold = Hold::kShared;
    } else {
      own(entry);
    }
  });
}

void Builder::doom_overwritten(Node* old_value) {
  if (is_counted(old_value)) {
    state.doomed.push_back({old_value, true});
  }
}

void Builder::release(Node* value, Readiness readiness) {
  const Reason reason = readiness == Readiness::kPrepared ? Reason::kDiscarded : Reason::kFinalizer;
  Node* const node = readiness == Readiness::kNeedsNone
                         ? emit(Op::kRelease, {value})
                         : emit_exiting(Op::kRelease, {value}, reason);
  node->number = static_cast<int64_t>(readiness);
  node->fact = fact(value);
}

// Being prepared costs the stores of a call, and all that was known of memory. So it is chosen only
// where a call has just cost those anyway, or where it has turned out to be needed.
void Builder::release_doomed() {
  while (!state.doomed.empty()) {
    const Doomed doomed = state.doomed.front();
    secure(Hold::kFragile);
    const bool is_needed = scope().profile.trouble_at(frame().position).runs_other_code;
    const bool is_cheap = state.has_run_other_code && frame().is_pushed && !doomed.was_overwritten;
    Readiness readiness = Readiness::kUnprepared;
    if (dies_unseen(fact(doomed.node))) {
      readiness = Readiness::kNeedsNone;
    } else if (is_cheap || is_needed) {
      readiness = Readiness::kPrepared;
      prepare_for_other_code();
    }
    state.doomed.erase(state.doomed.begin());
    release(doomed.node, readiness);
    if (readiness == Readiness::kPrepared) {
      note_other_code(is_needed ? kEverything : ~kByCallsAlone);
      state.may_be_discarded = false;  // the release checks that itself
    }
  }
}

}  // namespace krait::jit
