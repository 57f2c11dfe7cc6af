// Matching arguments to parameters, at compile time.
#include <layouts/shortcuts.h>

#include "instructions/inlining.h"
#include "runtime/outcome.h"

namespace krait::jit {
namespace {

constexpr uint32_t kMostCalleeSlots = 100;

// Null if there is none that can be relied on.
Value find_default(Builder& b, const CallPlan& plan, size_t index) {
  const Code& code = *plan.code;
  if (plan.function == nullptr) {
    return {};
  }
  if (index >= code.argument_count) {
    const Value dict = plan.function->keyword_defaults;
    const Value name = code.variable_names[index];
    const bool is_watched = dict && is_plain_namespace(dict) &&
                            b.rely_on({Dependency::kName, dict.object(), Value(name).bits});
    return is_watched ? find_name(dict, name) : Value();
  }
  const Value tuple = plan.function->defaults;
  const Items defaults = tuple ? tuple.as<Tuple>().items() : Items();
  const size_t from_end = code.argument_count - index;
  return from_end <= defaults.size() ? defaults[defaults.size() - from_end] : Value();
}

bool place_keyword(CallPlan& plan, std::vector<bool>& is_given, Value name, size_t argument) {
  const Code& code = *plan.code;
  if (!name.is_exact<Str>() || !name.as<Str>().is_interned) {
    return false;
  }
  for (size_t i = code.positional_only_count; i < plan.named.size(); ++i) {
    if (name == code.variable_names[i]) {
      plan.named[i].argument = argument;
      const bool was_given = is_given[i];
      is_given[i] = true;
      return !was_given;
    }
  }
  const bool is_new =
      std::ranges::count(plan.extra_keywords, name, &std::pair<Value, size_t>::first) == 0;
  plan.extra_keywords.emplace_back(name, argument);
  return is_new && (code.flags & KR_CODE_VARKEYWORDS) != 0;
}

bool has_room_for(Builder& b, const Code& code) {
  const Scope& caller = b.scope();
  const size_t used = caller.frame_offset / sizeof(Value) + caller.code.frame_words;
  return code.variable_count + code.stack_size <= kMostCalleeSlots &&
         used + code.frame_words <= kMostFrameWords;
}

std::optional<CallPlan> bind(Builder& b, CallPlan plan, size_t count, Items keywords) {
  const Code& code = *plan.code;
  const size_t positional = count - keywords.size();
  if (!code.is_verified || (code.flags & KR_CODE_OPTIMIZED) == 0 ||
      chosen_backend(code) != &backend || !has_room_for(b, code) ||
      (positional > code.argument_count && (code.flags & KR_CODE_VARARGS) == 0)) {
    return std::nullopt;
  }
  plan.named.resize(code.argument_count + code.keyword_only_count);
  std::vector<bool> is_given(plan.named.size());
  for (size_t i = 0; i < positional; ++i) {
    if (i < code.argument_count) {
      plan.named[i].argument = i;
      is_given[i] = true;
    } else {
      plan.extra_positional.push_back(i);
    }
  }
  for (size_t i = 0; i < keywords.size(); ++i) {
    if (!place_keyword(plan, is_given, keywords[i], positional + i)) {
      return std::nullopt;
    }
  }
  for (size_t i = 0; i < plan.named.size(); ++i) {
    if (!is_given[i] && !(plan.named[i].default_value = find_default(b, plan, i))) {
      return std::nullopt;
    }
  }
  b.attempt.dependencies.insert({Dependency::kCode, &ensure_profile(*plan.code)});
  return plan;
}

}  // namespace

std::optional<CallPlan> plan_call(Builder& b, Value function, size_t count, Items keywords) {
  if (!function.is_exact<Function>() || !b.rely_on({Dependency::kFunction, function.object()})) {
    return std::nullopt;
  }
  Function& known = function.as<Function>();
  return bind(b, {&known.code.as<Code>(), &known}, count, keywords);
}

std::optional<CallPlan> plan_call(Builder& b, Code& code, size_t count, Items keywords) {
  return bind(b, {&code, nullptr}, count, keywords);
}

}  // namespace krait::jit
