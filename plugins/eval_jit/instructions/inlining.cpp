#include "instructions/inlining.h"

#include <layouts/shortcuts.h>

#include "builder/walk.h"
#include "instructions/call_site.h"

namespace krait::jit {
namespace {

// In code units, of which an attribute takes ten and a call four.
constexpr uint32_t kTinyUnits = 100;
constexpr size_t kInliningBudget = 1500;
constexpr size_t kDeepestInlining = 6;

constexpr uint32_t kSuspends = KR_CODE_GENERATOR | KR_CODE_COROUTINE | KR_CODE_ASYNC_GENERATOR;

bool is_being_built(const Scope* scope, const Code& code) {
  return scope != nullptr && (&scope->code == &code || is_being_built(scope->caller, code));
}

// Whether the site has only called what is likely to be done in line too.
bool is_light(const CallFeedback& call) {
  if (call.native != nullptr) {
    return is_known_native(*call.native);
  }
  const Value code = call.codes.count == 1 ? seen_at(call.codes, 0) : Value();
  const Value callee = call.callees.count == 1 ? seen_at(call.callees, 0) : Value();
  return code ? code.as<Code>().unit_count <= kTinyUnits : callee && callee.is_type();
}

// One that calls out soon needs a frame, and then saves little.
bool calls_out(const Code& code) {
  return std::ranges::any_of(code.feedback->sites, [](const auto& site) {
    const auto* const call = std::get_if<CallFeedback>(&site.second);
    return call != nullptr && !is_light(*call);
  });
}

// Of a generator function, only what makes the generator is inlined.
bool should_inline(Builder& b, const Profile& callee) {
  const Code& code = callee.code;
  if (!callee.is_active || callee.is_never_inlined || b.state.frames.size() > kDeepestInlining) {
    return false;
  }
  if ((code.flags & kSuspends) != 0) {
    return code.heat >= callee.ripe_at;
  }
  const bool is_in_own_loop = b.loop_depth != 0 && b.scope().caller == nullptr;
  const uint32_t most = is_in_own_loop || !calls_out(code) ? kMostInlinedUnits : kTinyUnits;
  return callee.has_feedback() && code.unit_count <= most && !is_being_built(&b.scope(), code) &&
         b.attempt.inlined_units + code.unit_count <= kInliningBudget;
}

std::vector<Entry> bind_variables(Builder& b, const CallPlan& plan, std::vector<Entry> arguments) {
  const Code& code = *plan.code;
  std::vector<Entry> variables;
  for (const auto& [argument, default_value] : plan.named) {
    variables.push_back(default_value ? b.watched(default_value) : std::move(arguments[argument]));
  }
  if ((code.flags & KR_CODE_VARARGS) != 0) {
    Entry rest = plan.extra_positional.empty() ? Entry(b.constant(world().empty_tuple), Hold::kFree)
                                               : Entry(Unmade::kTuple, {});
    for (const size_t argument : plan.extra_positional) {
      rest.parts.push_back(std::move(arguments[argument]));
    }
    variables.push_back(std::move(rest));
  }
  if ((code.flags & KR_CODE_VARKEYWORDS) != 0) {
    Entry rest(Unmade::kDict, {});
    for (const auto& [name, argument] : plan.extra_keywords) {
      rest.parts.push_back(b.constant_of_code(name));
      rest.parts.push_back(std::move(arguments[argument]));
    }
    variables.push_back(std::move(rest));
  }
  variables.resize(code.variable_count, b.watched(Value()));
  return variables;
}

void build_inline(Builder& b, Scope& scope) {
  const Code& code = scope.code;
  b.attempt.inlined_units += (code.flags & kSuspends) == 0 ? code.unit_count : 0;
  build_scope(b, b.compilation.inlined_flows.try_emplace(&code, code, 0).first->second);
  merge(b, std::move(scope.returns));
}

// The callee takes its variables over, and only borrows its function.
void call_directly(Builder& b, Scope& scope) {
  b.release_doomed();
  b.prepare_for_other_code();
  for (Entry& variable : b.frame().variables) {
    b.detach(variable);
  }
  Node* const address = b.address_in_frame(b.frame());
  Entry function = std::move(b.frame().function);
  b.state.frames.pop_back();
  Node* const result = b.emit(Op::kCallCompiled, {address});
  result->number = reinterpret_cast<intptr_t>(&scope.profile.call_target);
  result->fact = Fact::value_or_null();
  b.note_other_code();
  b.drop(std::move(function));
  const Waiting waiting = b.frame().waiting;
  b.push(b.check_for_exception(result));
  b.frame().waiting = waiting;
  deliver_result(b);
}

}  // namespace

void call_function(Builder& b, const CallPlan& plan, Entry function, std::vector<Entry> arguments,
                   Waiting waiting) {
  if (!b.is_reachable()) {
    return;
  }
  Scope& caller = b.scope();
  Code& code = *plan.code;
  const uint32_t position = caller.instruction.position;
  const size_t offset =
      caller.caller != nullptr ? caller.frame_offset + caller.code.frame_words * sizeof(Value) : 0;
  Scope scope{
      .code = code,
      .profile = *find_profile(code),
      .caller = &caller,
      .function = plan.function,
      .key = (caller.key * 1000003 + position) * 1000003 + reinterpret_cast<uintptr_t>(&code),
      .inlining = caller.inlining,
      .frame_offset = static_cast<int32_t>(offset)};
  const bool inlines = should_inline(b, scope.profile);
  if (inlines) {
    scope.inlining = b.graph.inlinings.size();
    b.graph.inlinings.push_back({&code, caller.inlining, position});
  }
  b.attempt.frame_words =
      std::max(b.attempt.frame_words, offset / sizeof(Value) + code.frame_words);
  b.attempt.call_depth = std::max(b.attempt.call_depth, b.state.frames.size());
  b.frame().waiting = waiting;
  b.state.frames.push_back({.scope = &scope,
                            .function = std::move(function),
                            .variables = bind_variables(b, plan, std::move(arguments))});
  return inlines ? build_inline(b, scope) : call_directly(b, scope);
}

// What is unusual is left to the walker, which finds the frame still waiting.
void deliver_result(Builder& b) {
  const Instruction instruction = b.instruction();
  switch (b.frame().waiting) {
    case Waiting::kForEffect:
      b.drop_top(2);
      break;
    case Waiting::kForInitializer:
      b.guard(b.is(b.value_at(1), None), Reason::kResult);
      b.pop();
      break;
    case Waiting::kForOperator:
      if (b.fact(b.peek()).may_be(Fact::kOtherImmediate)) {
        b.guard(!b.is(b.peek().node, NotImplemented), Reason::kResult);
      }
      if (instruction.opcode == KR_COMPARE_OP && wants_bool(instruction.argument) &&
          !b.fact(b.peek()).is(Fact::kBool)) {
        narrow_to_bool(b, b.value_at(1), Reason::kResult);
      }
      b.replace_top(2, b.pop());
      break;
    default:
      if (instruction.opcode == KR_LOAD_ATTR && (instruction.argument & 1) != 0) {
        b.push(b.watched(Value()));
      }
  }
  b.frame().waiting = Waiting::kForNothing;
}

}  // namespace krait::jit
