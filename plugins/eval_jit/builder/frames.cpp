// Real frames. They are brought up to date only on the way to other code.
#include "builder/builder.h"

namespace krait::jit {

std::pair<Node*, Field> Builder::locate(const Frame& frame, Field field) const {
  const bool is_outermost = frame.scope->caller == nullptr;
  field.offset += frame.scope->frame_offset;
  field.region = is_outermost ? field.region : kUnshared;
  return {is_outermost ? graph.frame : frame_base, field};
}

Node* Builder::load_from_frame(const Frame& frame, Field field, Fact fact) {
  const auto [base, located] = locate(frame, field);
  return load(base, located, fact);
}

void Builder::store_in_frame(const Frame& frame, Field field, Node* value) {
  const auto [base, located] = locate(frame, field);
  store(base, located, value);
}

// It is computed anew each time, which is cheaper than keeping it.
Node* Builder::address_in_frame(const Frame& frame, int32_t offset) {
  const auto [base, located] = locate(frame, {offset});
  return located.offset != 0 ? emit(Op::kAdd, {base, word(located.offset)}) : base;
}

Node* Builder::function() {
  return scope().caller != nullptr
             ? frame().function.node
             : load_from_frame(frame(), field::kFrameFunction, Fact::object(KR_KIND_FUNCTION));
}

Entry& Builder::load_variable(Frame& frame, uint32_t index) {
  Entry& entry = frame.variables[index];
  if (entry.is_unloaded()) {
    entry.node = entry.unloaded_fact.is(Fact::kNull)
                     ? constant(Value())
                     : load_from_frame(frame, field::slot(index), entry.unloaded_fact);
  }
  return entry;
}

void Builder::store_entry(Frame& frame, uint32_t slot, Entry& entry) {
  if (!entry.is_stored) {
    Node* const stored = value(entry);
    own(entry);
    store_in_frame(frame, field::slot(slot), stored);
    entry.is_stored = true;
  }
}

void Builder::store_variables(Frame& frame) {
  for (uint32_t i = 0; i < frame.variables.size(); ++i) {
    store_entry(frame, i, frame.variables[i]);
  }
}

void Builder::show_position(Frame& frame) {
  if (std::exchange(frame.shown, frame.position) != frame.position) {
    store_in_frame(frame, field::kPosition, word(frame.position));
  }
}

// Each of the two wide stores fills a pair of fields.
void Builder::link_frame(size_t index) {
  static_assert(field::kStackDepth.offset == field::kPosition.offset + 4);
  static_assert(field::kBackendWord.offset == field::kFrameFlags.offset + 4);
  Frame& frame = state.frames[index];
  const Scope& own = *frame.scope;
  Node* const globals = own.function != nullptr
                            ? constant(own.function->globals)
                            : load(frame.function.node, field::kFunctionGlobals);
  store_in_frame(frame, field::kCaller, address_in_frame(state.frames[index - 1]));
  store_in_frame(frame, field::kBackend, graph.address(&backend));
  store_in_frame(frame, field::kFrameFunction, frame.function.node);
  store_in_frame(frame, field::kFrameCode, graph.address(&own.code));
  store_in_frame(frame, field::kFrameGlobals, globals);
  store_in_frame(frame, field::kFrameLocals, word(0));
  store_in_frame(frame, field::kFrameObject, word(0));
  store_in_frame(frame, word_at(field::kPosition.offset, kUnshared), word(frame.position));
  store_in_frame(frame, word_at(field::kFrameFlags.offset, kUnshared), word(0));
  frame.shown = frame.position;
  frame.is_pushed = true;
}

// Storing a variable can exit, so all of that comes before the first frame is linked.
void Builder::push_frames(size_t last) {
  const auto frames = std::span(state.frames).first(last + 1);
  if (frames.back().is_pushed) {
    return;
  }
  for (Frame& frame : frames) {
    if (!frame.is_pushed) {
      store_variables(frame);
    }
  }
  int64_t count = 0;
  for (size_t i = 1; i <= last; ++i) {
    if (!frames[i].is_pushed) {
      link_frame(i);
      ++count;
    }
  }
  const Frame& innermost = frames.back();
  const auto size = static_cast<int32_t>(innermost.scope->code.frame_words * sizeof(Value));
  store(graph.thread, field::kInnermostFrame, address_in_frame(innermost));
  store(graph.thread, field::kFrameTop, address_in_frame(innermost, size));
  change_calls_left(-count);
}

void Builder::pop_real_frame() {
  store(graph.thread, field::kInnermostFrame, address_in_frame(state.frames.end()[-2]));
  store(graph.thread, field::kFrameTop, address_in_frame(frame()));
  change_calls_left(1);
}

void Builder::change_calls_left(int64_t change) {
  Node* const left = load(graph.thread, field::kCallsLeft);
  store(graph.thread, field::kCallsLeft, emit(Op::kAdd, {left, word(change)}));
}

// Variables come before `secure`, so that a value's one new reference is its slot's.
void Builder::prepare_for_other_code() {
  for (Frame& frame : state.frames) {
    store_variables(frame);
  }
  secure(Hold::kWatched);
  push_frames(state.frames.size() - 1);
  for (Frame& frame : state.frames) {
    show_position(frame);
  }
}

void Builder::note_other_code(Regions written) {
  forget(written);
  state.has_run_other_code = true;
  state.may_be_discarded = true;
  attempt.runs_other_code = true;
}

Entry Builder::check_for_exception(Node* result) {
  frame().waiting = Waiting::kRaising;
  guard(!is(result, Value()), Reason::kException);
  frame().waiting = Waiting::kForNothing;
  return {result, Hold::kOwned};
}

}  // namespace krait::jit
