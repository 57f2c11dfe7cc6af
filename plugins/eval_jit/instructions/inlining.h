// Calls of Python functions whose code is known. Each starts as a frame of the builder alone. Then
// either the callee's bytecode is built in it, or it is pushed and the callee's own code is called.
#pragma once

#include "builder/merging.h"

namespace krait::jit {

inline constexpr uint32_t kMostInlinedUnits = 400;

// Where each parameter gets its value from.
struct CallPlan {
  struct Source {
    size_t argument = 0;  // its index, unless there is a default
    Value default_value;
  };

  Code* code;
  Function* function;  // null unless it is a constant
  std::vector<Source> named;
  std::vector<size_t> extra_positional;
  std::vector<std::pair<Value, size_t>> extra_keywords;
};

// The last of `count` arguments are the values of `keywords`. Nothing if the call would raise, or
// is better left to the general way. The first takes any constant, or null.
std::optional<CallPlan> plan_call(Builder& b, Value function, size_t count, Items keywords = {});
std::optional<CallPlan> plan_call(Builder& b, Code& code, size_t count, Items keywords = {});

// Finishes the instruction. The function and the arguments have been taken off the stack, which is
// as `waiting` says.
void call_function(Builder& b, const CallPlan& plan, Entry function, std::vector<Entry> arguments,
                   Waiting waiting);
// Completes the caller's instruction, with the result that is on top of its stack.
void deliver_result(Builder& b);

}  // namespace krait::jit
