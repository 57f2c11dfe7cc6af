// Quick paths from one Python frame to another, which need neither the driver nor the native stack.
// A caller's `backend_word` is not zero while it waits for an `__init__`.
#pragma once

#include "machine.h"

namespace cached {

KR_ALWAYS_INLINE bool may_enter(const Machine& vm, const KrCode& code) {
  return is_claimed(code) && vm.may_run(code) && vm.thread.calls_left > 0;
}

KR_ALWAYS_INLINE bool may_call(const Machine& vm, Value function, size_t count) {
  if (!function.is_exact<Function>()) {
    return false;
  }
  const Code& code = function.as<Function>().code.as<Code>();
  return code.plain_argument_count == count && may_enter(vm, code) &&
         vm.thread.frame_limit - vm.thread.frame_top >= code.frame_words;
}

// The arguments have been popped, and their references move to the new frame.
KR_ALWAYS_INLINE bool enter(Machine& vm, Function& function, Items arguments) {
  Code& code = function.code.as<Code>();
  KrFrame& callee = *reinterpret_cast<KrFrame*>(vm.thread.frame_top);
  vm.wait();
  vm.thread.frame_top += code.frame_words;
  --vm.thread.calls_left;
  start_frame(callee, vm.frame, function, code, kCalledInline);
  callee.backend = &backend;
  for (size_t i = 0; i < code.variable_count; ++i) {
    callee.slots[i] = i < arguments.size() ? arguments[i] : Value();
  }
  vm.thread.frame = &callee;
  vm.frame = &callee;
  vm.top = static_cast<Value*>(callee.slots + code.variable_count);
  vm.site = site_at(code, 0);
  return true;
}

// [ callable | its first argument, or null | the other arguments... ]
KR_ALWAYS_INLINE bool call_function(Machine& vm) {
  Value* const operands = vm.top - vm.site->argument - 2;
  const size_t count = vm.site->argument + (operands[1] ? 1 : 0);
  if (!may_call(vm, operands[0], count)) {
    return false;
  }
  const Items arguments(std::exchange(vm.top, operands) - count, count);
  --operands[0].object()->reference_count;  // the new frame takes one of its own
  return enter(vm, operands[0].as<Function>(), arguments);
}

// The instance takes the place of its class on the stack, while `__init__` runs.
KR_ALWAYS_INLINE bool call_class(Machine& vm) {
  Site& site = *vm.site;
  Value* const operands = vm.top - site.argument - 2;
  if (!operands[0].is_exact<Type>() || operands[1]) {
    return false;
  }
  Type& type = operands[0].as<Type>();
  if (type.version != site.version) [[unlikely]] {
    site.version = watched_version(type);
    site.place.value = type.has(kPlainNew) ? find_in_type(type, "__init__"_name) : Value();
  }
  if (!may_call(vm, site.place.value, site.argument + 1) || type.has(kAbstract)) {
    return false;
  }
  KrObject* const instance = allocate_subclass_instance(vm.thread, type, 0);
  if (instance == nullptr) {
    take_exception(vm.thread);
    return false;
  }
  --operands[0].object()->reference_count;  // the instance has one too
  operands[0] = *instance;
  operands[1] = Ref(operands[0]).leak();
  vm.top = operands + 1;
  vm.frame->backend_word = 1;
  return enter(vm, site.place.value.as<Function>(), {operands + 1, site.argument + 1});
}

KR_ALWAYS_INLINE bool return_to_caller(Machine& vm) {
  KrFrame& ended = *vm.frame;
  const Value result = vm.top[-1];
  if (ended.flags != kCalledInline || !vm.may_run(*ended.caller->code) ||
      (ended.caller->backend_word != 0 && !result.is_none())) {
    return false;
  }
  vm.thread.frame = ended.caller;
  ++vm.thread.calls_left;
  vm.switch_to(*ended.caller, ended.caller->backend_state);
  if (std::exchange(vm.frame->backend_word, 0) == 0) {
    *vm.top++ = result;
  }
  for (size_t i = ended.code->variable_count; i-- > 0;) {
    vm.release(ended.slots[i]);
  }
  vm.release(ended.function);
  // Finalizers push frames of their own, so this one's memory is given up last.
  vm.thread.frame_top = reinterpret_cast<KrValue*>(&ended);
  return vm.proceed();
}

// For FOR_ITER, and for SEND, which has a value on top. The generator goes on after its yield.
KR_ALWAYS_INLINE bool resume_generator(Machine& vm, bool has_value) {
  const Value receiver = vm.top[has_value ? -2 : -1];
  const Value sent = has_value ? vm.top[-1] : None;
  if (!receiver.is_exact<Generator>() && !(has_value && receiver.is_exact<Coroutine>())) {
    return false;
  }
  Resumable& generator = receiver.as<Resumable>();
  KrFrame& own = generator.frame();
  const bool is_ready = generator.state == Resumable::kSuspended ||
                        (generator.state == Resumable::kCreated && sent.is_none());
  if (!is_ready || own.backend != &backend || !may_enter(vm, *own.code)) {
    return false;
  }
  vm.top -= has_value ? 1 : 0;
  vm.wait();
  generator.enter(vm.thread);
  own.flags |= kCalledInline;
  vm.switch_to(own, site_at(*own.code, own.position));
  *vm.top++ = sent;
  return vm.proceed();
}

}  // namespace cached
