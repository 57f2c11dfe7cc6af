#include "builder/walk.h"

#include "builder/merging.h"
#include "instructions/instructions.h"
#include "runtime/exits.h"
#include "settings.h"

namespace krait::jit {
namespace {

void exit_now_and_then(Builder& b) {
  constexpr Field kCountdown = word_at(0, kUnshared);
  Node* const place = b.graph.address(&stress_countdown);
  Node* const left = b.add(b.load(place, kCountdown), -1);
  b.store(place, kCountdown, left);
  b.guard({Condition::kGreater, left, b.word(0)}, Reason::kStress);
}

void build_stretch(Builder& b, Scope& scope, uint32_t index) {
  const FlowGraph::Stretch& stretch = scope.flow->stretches[index];
  merge(b, std::exchange(scope.pending[index], {}));
  for (uint32_t position = stretch.start; position < stretch.end && b.is_reachable();) {
    scope.instruction = decode_instruction(scope.code.bytecode, position);
    b.frame().position = scope.instruction.position;
    b.frame().resume = position;
    if (settings.fails_guards) {
      exit_now_and_then(b);
    }
    build_instruction(b);
    position = scope.instruction.next();
    b.go_on_at(position);
  }
  b.jump(stretch.end);
}

// Its variables are loaded when they are first used.
Frame entered_frame(Builder& b, Scope& scope, uint32_t position) {
  const Code& code = scope.code;
  const uint32_t parameter_count =
      code.argument_count + code.keyword_only_count +
      std::popcount(code.flags & (KR_CODE_VARARGS | KR_CODE_VARKEYWORDS));
  Frame frame{.scope = &scope, .is_pushed = true, .position = position, .resume = position};
  for (uint32_t i = 0; i < code.variable_count; ++i) {
    const Fact at_start = i < parameter_count ? Fact::any_value() : Fact::of(Value());
    frame.variables.push_back(
        Entry::unloaded(b.compilation.is_at_start ? at_start : Fact::value_or_null()));
  }
  return frame;
}

// How much is needed is known only at the end, but it is checked first.
void check_for_room(Builder& b) {
  const Attempt& attempt = b.attempt;
  Node* const thread = b.graph.thread;
  if (attempt.runs_other_code) {
    Node* const lowest = b.add(b.graph.scratch, -static_cast<int64_t>(kNativeStackMargin));
    b.guard({Condition::kBelow, b.load(thread, field::kStackLimit), lowest}, Reason::kNoRoom);
  }
  if (attempt.call_depth != 0) {
    Node* const end = b.add(b.frame_base, attempt.frame_words * sizeof(Value));
    b.guard({Condition::kAboveEqual, b.load(thread, field::kFrameLimit), end}, Reason::kNoRoom);
    b.guard(
        {Condition::kGreaterEqual, b.load(thread, field::kCallsLeft), b.word(attempt.call_depth)},
        Reason::kNoRoom);
  }
}

}  // namespace

void build_graph(Builder& b) {
  Compilation& compilation = b.compilation;
  Code& code = compilation.profile.code;
  const uint32_t position = compilation.entry.position;
  Scope scope{.code = code, .profile = compilation.profile};
  b.graph.inlinings.push_back({&code});
  b.state.frames.push_back(entered_frame(b, scope, position));
  b.start(*b.graph.make_block());
  b.frame_base = b.load(b.graph.thread, field::kFrameTop);
  take_results(b, 0, compilation.entry.depth);
  Edge entrance = b.park();

  Block& body = *b.graph.make_block();
  b.resume({&body, entrance.state});
  build_scope(b, compilation.flow);

  b.resume(std::move(entrance));
  check_for_room(b);
  b.jump_to(body);
}

void build_scope(Builder& b, const FlowGraph& flow) {
  Scope& scope = b.scope();
  scope.flow = &flow;
  scope.pending.resize(flow.stretches.size());
  b.jump(b.frame().resume);
  build_members(b, scope, 0);
  // Only bytecode that no compiler would write leaves any.
  for (Edges& edges : scope.pending) {
    for (Edge& edge : edges) {
      b.resume(std::move(edge));
      b.exit(Reason::kTangled);
    }
  }
}

void build_members(Builder& b, Scope& scope, uint32_t loop) {
  for (const uint32_t member : scope.flow->loops[loop].members) {
    const uint32_t innermost = scope.flow->stretches[member].loop;
    if (innermost != loop) {
      build_loop(b, scope, innermost);
    } else if (!scope.pending[member].empty()) {
      build_stretch(b, scope, member);
    }
  }
}

}  // namespace krait::jit
