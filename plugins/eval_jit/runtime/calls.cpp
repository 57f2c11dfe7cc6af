#include "runtime/calls.h"

#include <layouts/binding.h>
#include <layouts/driver.h>

#include "tiers/arrival.h"
#include "x64/routines.h"

namespace krait::jit {
namespace {

KR_ALWAYS_INLINE void release_all(Items values) {
  for (size_t i = values.size(); i-- > 0;) {
    kr_release(values[i]);
  }
}

// The innermost frame has just been pushed, and borrows its function.
KR_ALWAYS_INLINE Value run_callee(ThreadState& thread) {
  KrFrame& callee = *thread.frame;
  const Entrance& entrance = static_cast<Code*>(callee.code)->entrance;
  callee.backend = &backend;
  const Outcome outcome =
      entrance.owner == &backend && entrance.word != nullptr && !thread.is_traced
          ? routines.enter(&thread, &callee, entrance.word)
          : Outcome{Value(), Outcome::kNotCompiled};
  return outcome.kind == Outcome::kEnded ? outcome.value
                                         : finish_call(thread, callee, outcome.value, outcome.kind);
}

// Likewise, for one from `push_frame`, which owns it.
Value run_pushed_frame(ThreadState& thread) {
  const Ref function = Ref::adopt(thread.frame->function);
  return run_callee(thread);
}

// Consumes the values, unless it gives false.
KR_ALWAYS_INLINE bool push_quickly(ThreadState& thread, Function& function, Items values,
                                   Items names) {
  Code& code = function.code.as<Code>();
  if (thread.frame_top + code.frame_words > thread.frame_limit || thread.calls_left <= 0 ||
      !code.is_verified) {
    return false;
  }
  KrFrame& frame = *reinterpret_cast<KrFrame*>(thread.frame_top);
  size_t filled = values.size();
  if (values.size() == code.plain_argument_count && names.empty()) [[likely]] {
    move_values(values, frame.slots);
  } else if (Binding binding(thread, function, frame.slots, values, names); binding.bind()) {
    filled = binding.parameter_count();
  } else {
    return false;
  }
  clear_variables_from(frame, code, filled);
  start_frame(frame, thread.frame, function, code, 0);
  --function.reference_count;
  thread.frame_top += code.frame_words;
  thread.frame = &frame;
  --thread.calls_left;
  return true;
}

// Consumes the values.
KR_ALWAYS_INLINE Value call_function(ThreadState& thread, Value function, Items values,
                                     Value keywords) {
  const Items names = keywords ? keywords.as<Tuple>().items() : Items();
  if (push_quickly(thread, function.as<Function>(), values, names)) [[likely]] {
    return run_callee(thread);
  }
  const bool is_pushed =
      push_frame(thread, function, {values.data(), values.size() - names.size(), keywords}) !=
      nullptr;
  release_all(values);
  return is_pushed ? run_pushed_frame(thread) : Value();
}

// The slot before the values is free.
Value construct(ThreadState& thread, Type& type, Value initializer, Value* values, size_t count,
                Value keywords) {
  const Ref kept = initializer;
  KrObject* const made = allocate_subclass_instance(thread, type, 0);
  if (made == nullptr) {
    release_all({values, count});
    return {};
  }
  Ref instance = *made;
  values[-1] = instance;
  const Ref result =
      Ref::adopt(call_function(thread, initializer, {values - 1, count + 1}, keywords));
  return result && check_initializer_result(thread, result).ok() ? instance.leak() : Value();
}

KR_ALWAYS_INLINE Value call_anything(ThreadState& thread, Value* operands, size_t count,
                                     Value keywords) {
  if (const Value method = operands[0]; method.is_exact<Method>() && !operands[1]) {
    operands[1] = Ref(method.as<Method>().self).leak();
    replace(operands[0], method.as<Method>().function);
  }
  const Ref callable = Ref::adopt(operands[0]);
  const size_t own = operands[1] ? 1 : 0;
  const Items values(operands + 2 - own, count + own);
  if (callable.is_exact<Function>()) {
    return call_function(thread, callable, values, keywords);
  }
  if (const Value initializer = own == 0 ? find_initializer(callable) : Value()) {
    return construct(thread, callable.as<Type>(), initializer, operands + 2, count, keywords);
  }
  const size_t positional = values.size() - (keywords ? keywords.as<Tuple>().size : 0);
  const Value result = call(thread, callable, {values.data(), positional, keywords}).leak();
  release_all(values);
  return result;
}

}  // namespace

Value run_meaning(ThreadState& thread, Value* operands, size_t count, semantics::Meaning meaning,
                  uint32_t argument) {
  semantics::Activation now(thread, *thread.frame, operands + count);
  semantics::Flow flow = meaning(now, argument);
  if (flow.kind == semantics::Flow::kCall) {
    flow = now.push(Ref::adopt(run_pushed_frame(thread)));
  }
  if (flow.kind == semantics::Flow::kNext) [[likely]] {
    return None;
  }
  KrValue* const end = operands + count;
  now.drop(std::max<ptrdiff_t>(now.top - end, 0));
  std::fill(now.top, end, Value());
  return {};
}

Value call_on_stack(ThreadState& thread, Value* operands, size_t count) {
  return call_anything(thread, operands, count, Value());
}

Value call_with_names_on_stack(ThreadState& thread, Value* operands, size_t count) {
  const Ref keywords = Ref::adopt(operands[count + 2]);
  return call_anything(thread, operands, count, keywords);
}

Value call_with_borrowed(ThreadState& thread, Value function, Items arguments) {
  std::ranges::for_each(arguments, kr_retain);
  return call_function(thread, function, arguments, Value());
}

Value match_and_call(Thread& thread, const Value* values, size_t count, Value keywords,
                     Native& native) {
  return call_native(thread, native, {values, count, keywords}).leak();
}

// Even `str(x)` may give an instance of a subclass, whose `__init__` is then due.
Value call_builtin_class(Thread& thread, const Value* values, size_t count, Value keywords) {
  Type& type = values[0].as<Type>();
  const Arguments arguments(values + 1, count - 1, keywords);
  if (keywords || !type.has(kNativeNew) || &type == world().types[KR_KIND_TYPE] ||
      !type.constructor->takes_directly(count) || !is_called_like_type(type)) {
    return call(thread, type, arguments).leak();
  }
  Ref instance = Ref::adopt(type.constructor->call(thread, values, count));
  const bool is_whole = !instance || class_of(instance).has(kPlainInit);
  return is_whole ? instance.leak() : initialize_instance(thread, type, instance, arguments).leak();
}

// Code that is open to `quicken` goes straight there.
Value finish_call(ThreadState& thread, KrFrame& callee, Value value, Outcome::Kind kind) {
  kr_retain(callee.function);
  if (kind != Outcome::kNotCompiled) {
    return drive_until_left(thread, callee, carry_on(thread, {value, kind})).value;
  }
  const KrBackend* const owner = static_cast<Code*>(callee.code)->entrance.owner;
  callee.backend = owner == warm_backend ? owner : nullptr;
  return drive(thread, {Value(), KR_EVENT_START}).value;
}

KrEvent drive_until_left(ThreadState& thread, const KrFrame& frame, KrEvent event) {
  const KrFrame* left = thread.frame;
  if (event.kind == KR_EVENT_START) {
    event = drive(thread, {event.value, is_raising(thread) ? KR_EVENT_RAISED : KR_EVENT_START});
  } else {
    leave_frame(thread, thread.frame, event.kind);
  }
  while (left != &frame) {
    left = thread.frame;
    event = drive(thread, event);
  }
  return event;
}

}  // namespace krait::jit
