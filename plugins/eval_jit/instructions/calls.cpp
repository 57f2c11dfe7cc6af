// CALL and CALL_KW: finding out what is called.
#include "runtime/calls.h"

#include "instructions/call_site.h"
#include "instructions/inlining.h"
#include "instructions/instructions.h"

namespace krait::jit {
namespace {

constexpr size_t kMostCallees = 4;

// `function` and `self` take the place of a bound method, if they are given.
void call_by_plan(const CallSite& call, const CallPlan& plan, std::optional<Entry> function = {},
                  std::optional<Entry> self = {}) {
  Entry callable;
  std::vector<Entry> arguments = call.pop_arguments(callable);
  if (self) {
    arguments.insert(arguments.begin(), std::move(*self));
  }
  if (function) {
    // Another argument may be relying on the method's reference, so all are in the state for this.
    call.b.push({Unmade::kTuple, std::move(arguments)});
    call.b.drop(std::exchange(callable, std::move(*function)));
    arguments = call.b.pop().parts;
  }
  call_function(call.b, plan, std::move(callable), std::move(arguments), Waiting::kForResult);
}

bool is_receiver_of(Builder& b, const Entry& self, const Native& native) {
  Type* const type = b.known_class(self);
  return native.role != KR_ROLE_CLASS_METHOD && type != nullptr && is_subtype(*type, native.owner);
}

// The callable is known to have this definition.
void call_native_object(const CallSite& call, const Native& native, bool is_method) {
  Builder& b = call.b;
  if (is_method) {
    return call.has_self() && is_receiver_of(b, call.self(), native)
               ? call_native(call, native, b.value(call.self()))
               : call_generally(call);
  }
  if (call.has_self()) {
    return call_generally(call);
  }
  if (call.callable().is_constant()) {
    const Value self = call.callable().node->value().as<NativeFunction>().self;
    const bool is_plain = self || native.role == KR_ROLE_FUNCTION;
    return is_plain ? call_native(call, native, self ? b.constant(self) : nullptr)
                    : call_generally(call);
  }
  Node* const self = b.load(call.callable().node, field::kSelfOfFunction, Fact::value_or_null());
  const bool is_bound = native.role != KR_ROLE_FUNCTION;
  b.guard(is_bound ? !b.is(self, Value()) : b.is(self, Value()), Reason::kCallee);
  call_native(call, native, is_bound ? self : nullptr);
}

void call_constant(const CallSite& call, Value callable) {
  Builder& b = call.b;
  const size_t count = call.count + (call.has_self() ? 1 : 0);
  if (const std::optional<CallPlan> plan = plan_call(b, callable, count, call.names())) {
    return call_by_plan(call, *plan);
  }
  if (callable.is_exact<Method>() && !call.has_self()) {
    const Method& method = callable.as<Method>();
    if (const std::optional<CallPlan> plan =
            plan_call(b, method.function, count + 1, call.names())) {
      return call_by_plan(call, *plan, b.watched(method.function), b.watched(method.self));
    }
  }
  const bool is_method = callable.is_exact<NativeMethod>();
  if (is_method || callable.is_exact<NativeFunction>()) {
    const Native& native =
        is_method ? *callable.as<NativeMethod>().native : *callable.as<NativeFunction>().native;
    return native.keeper ? call_generally(call) : call_native_object(call, native, is_method);
  }
  const bool is_class = callable.is_type() && !call.has_self() && b.rely_on(callable.as<Type>());
  return is_class ? call_class(call, callable.as<Type>()) : call_generally(call);
}

// What several classes gave for one method's name, say.
std::vector<Value> list_constants(const Entry& entry) {
  std::vector<Value> constants;
  if (entry.node == nullptr || entry.node->op != Op::kPhi || entry.hold > Hold::kWatched) {
    return {};
  }
  for (const Node* input : entry.node->inputs) {
    if (!input->is_constant() || input->is_float) {
      return {};
    }
    if (std::ranges::count(constants, input->value()) == 0) {
      constants.push_back(input->value());
    }
  }
  return constants.size() <= kMostCallees ? constants : std::vector<Value>();
}

// Finishes the instruction with `build(i)` where `selector` is the ith of `values`.
void by_value(const CallSite& call, Node* selector, const std::vector<Value>& values, Edges* others,
              auto build, Join& join) {
  Builder& b = call.b;
  for (size_t i = 0; i < values.size() && b.is_reachable(); ++i) {
    Edges rest;
    check(b, b.is(selector, values[i]), i + 1 < values.size() ? &rest : others, Reason::kCallee);
    join.add(b.park(), [&] { build(i); });
    merge(b, std::move(rest));
  }
}

// The constant takes the entry's place, so that it can be relied on as any other.
void call_one_of(const CallSite& call, const std::vector<Value>& constants, Edges* others,
                 Join& join) {
  const auto build = [&](size_t i) {
    Entry& callable = call.callable();
    if (callable.hold == Hold::kOwned) {
      call.b.detach(callable);
    }
    callable.node = call.b.constant(constants[i]);
    callable.hold = callable.hold == Hold::kShared ? Hold::kFragile : callable.hold;
    call_constant(call, constants[i]);
  };
  by_value(call, call.callable().node, constants, others, build, join);
}

std::vector<Value> list_alive(const SeenObjects& seen) {
  std::vector<Value> alive;
  for (size_t i = 0; i < seen.count; ++i) {
    if (const Value object = seen_at(seen, i)) {
      alive.push_back(object);
    }
  }
  return alive;
}

// Closures differ, but have one code.
bool call_by_code(const CallSite& call, Edges* others, Join& join) {
  Builder& b = call.b;
  const bool is_bound = (call.seen->forms & CallFeedback::kBoundMethod) != 0;
  const size_t count = call.count + (call.has_self() || is_bound ? 1 : 0);
  const std::vector<Value> codes = list_alive(call.seen->codes);
  std::vector<CallPlan> plans;
  for (const Value code : codes) {
    if (std::optional<CallPlan> plan = plan_call(b, code.as<Code>(), count, call.names())) {
      plans.push_back(std::move(*plan));
    }
  }
  if (plans.empty() || plans.size() != codes.size() || (is_bound && call.has_self())) {
    return false;
  }
  Node* const callable = call.callable().node;
  Node* function = callable;
  if (is_bound) {
    narrow_to_kind(b, callable, KR_KIND_METHOD, others, Reason::kCallee);
    function = b.load(callable, field::kMethodFunction, Fact::any_value());
  }
  narrow_to_kind(b, function, KR_KIND_FUNCTION, others, Reason::kCallee);
  const auto build = [&](size_t i) {
    if (!is_bound) {
      return call_by_plan(call, plans[i]);
    }
    Node* const self = b.load(callable, field::kMethodSelf, Fact::any_value());
    call_by_plan(call, plans[i], Entry(function, Hold::kFragile), Entry(self, Hold::kFragile));
  };
  by_value(call, b.load(function, field::kFunctionCode), codes, others, build, join);
  return true;
}

void call_by_native(const CallSite& call, Edges* others, Join& join) {
  Builder& b = call.b;
  const Native& native = *call.seen->native;
  const bool is_method = call.has_self();
  Node* const callable = call.callable().node;
  narrow_to_object(b, callable, others, Reason::kCallee);
  check(
      b,
      b.equals(b.load(callable, field::kKind), is_method ? kNativeMethodKind : kNativeFunctionKind),
      others, Reason::kCallee);
  Node* const definition =
      b.load(callable, is_method ? field::kNativeOfMethod : field::kNativeOfFunction);
  check(b, {Condition::kEqual, definition, b.graph.address(&native)}, others, Reason::kCallee);
  join.add(b.park(), [&] { call_native_object(call, native, is_method); });
}

// False if feedback gives no good guess, and then nothing has been finished.
bool call_by_feedback(const CallSite& call, Edges* others, Join& join) {
  const CallFeedback& seen = *call.seen;
  const std::vector<Value> callees = list_alive(seen.callees);
  const size_t class_count = std::ranges::count_if(callees, &Value::is_type);
  if (seen.forms == CallFeedback::kPlain && seen.codes.count == 0 && class_count == 0) {
    if (seen.native != nullptr) {
      call_by_native(call, others, join);
    }
    return seen.native != nullptr;
  }
  if (seen.native != nullptr ||
      (seen.forms != CallFeedback::kPlain && seen.forms != CallFeedback::kBoundMethod)) {
    return false;
  }
  if (class_count == 0) {
    return !seen.codes.has_more && call_by_code(call, others, join);
  }
  const auto can_be_relied_on = [&](Value type) { return call.b.rely_on(type.as<Type>()); };
  if (class_count != callees.size() || seen.callees.has_more ||
      seen.forms != CallFeedback::kPlain || !std::ranges::all_of(callees, can_be_relied_on)) {
    return false;
  }
  call_one_of(call, callees, others, join);
  return true;
}

// Whether the callee that has been seen is one that LOAD_ATTR gives with its `self`.
bool expects_self(const CallFeedback& seen) {
  if (seen.native != nullptr) {
    return seen.native->role != KR_ROLE_FUNCTION;
  }
  const std::vector<Value> codes = list_alive(seen.codes);
  return seen.forms == CallFeedback::kPlain && !codes.empty() &&
         (codes[0].as<Code>().flags & KR_CODE_METHOD) != 0;
}

void call_unknown(const CallSite& call) {
  Builder& b = call.b;
  Edges others;
  Join join(b);
  const Fact self = b.fact(call.self());
  bool is_open = b.misses() != 0;
  if (self.may_be(Fact::kNull) && !self.is(Fact::kNull) && call.seen != nullptr) {
    const Test is_null = b.is(call.self().node, Value());
    others.push_back(b.branch(expects_self(*call.seen) ? !is_null : is_null));
    is_open = true;
  }
  Edges* const rest = is_open ? &others : nullptr;
  const bool knows_self = !b.fact(call.self()).may_be(Fact::kNull) || !call.has_self();
  if (const std::vector<Value> constants = list_constants(call.callable());
      !constants.empty() && knows_self) {
    call_one_of(call, constants, rest, join);
  } else if (call.callable().is_constant() && knows_self) {
    join.add(b.park(), [&] { call_constant(call, call.callable().node->value()); });
  } else if (call.seen == nullptr || !call_by_feedback(call, rest, join)) {
    others.push_back(b.park());
  }
  merge(b, std::move(others));
  join.add(b.park(), [&] { call_generally(call); });
  join.end();
}

}  // namespace

Type* CallSite::class_of_argument(size_t index) const {
  if (Type* const known = b.fact(argument(index)).type) {
    return known;
  }
  if (seen == nullptr || seen->arguments[index].forms != OperandFeedback::kNoNumber ||
      b.misses() != 0) {
    return nullptr;
  }
  const uint8_t kind = seen->arguments[index].kind;
  return kind >= KR_KIND_STR && kind <= KR_KIND_RANGE ? &type_of_kind(kind) : nullptr;
}

// The names are a constant of the code, which outlives the call.
std::vector<Entry> CallSite::pop_arguments(Entry& callable) const {
  const bool takes_self = has_self();
  if (keywords) {
    b.drop_top(1);
  }
  std::vector<Entry> arguments(count + (takes_self ? 1 : 0));
  for (size_t i = arguments.size(); i-- > 0;) {
    arguments[i] = b.pop();
  }
  if (!takes_self) {
    b.pop();
  }
  callable = b.pop();
  return arguments;
}

void call_generally(const CallSite& call) {
  Builder& b = call.b;
  Node* const operands = store_operands(b, call.size);
  take_results(b, call.size, 0);
  b.push(b.call_out(call.size == call.count + 2 ? call_on_stack : call_with_names_on_stack,
                    {b.graph.thread, operands, b.word(call.count)}));
}

void call(Builder& b) {
  const bool has_names = b.instruction().opcode == KR_CALL_KW;
  const Value keywords = has_names && b.peek().is_constant() ? b.peek().node->value() : Value();
  const CallSite site{b, b.argument(), b.argument() + (has_names ? 3 : 2), keywords,
                      b.feedback<CallFeedback>()};
  if (!b.may_guess() || (has_names && !keywords)) {
    return call_generally(site);
  }
  site.callable().node = b.value(site.callable());
  call_unknown(site);
}

}  // namespace krait::jit
