// Calls of Python functions and classes, and returns. The arguments move into the new frame, so
// their reference counts are not touched. A site caches nothing about a function, and so suits
// any that comes by.
#include "operations/call_site.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

KR_ALWAYS_INLINE void move_arguments(Items arguments, KrValue* parameters) {
  for (const Value argument : arguments) {
    *parameters++ = argument;
  }
}

template <bool kTakesDefaults>
struct CallFunction {
  static constexpr const char* kName =
      kTakesDefaults ? "CALL_PY_WITH_DEFAULTS" : "CALL_PY_EXACT_ARGS";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto /*self*/) {
    const CallSite call;
    const Items arguments = call.arguments();
    Callee callee;
    if (!is_exactly<Function>(call.callable()) ||
        !(kTakesDefaults ? callee.prepare_with_defaults(call.callable(), arguments.size())
                         : callee.prepare(call.callable(), arguments.size()))) {
      return kDeclined;
    }
    move_arguments(arguments, callee.parameters());
    return callee.enter(arguments.size());
  }
};

// Splitting the method leaves operands that mean the same, so the call may still decline after it.
struct CallBoundMethod {
  static constexpr const char* kName = "CALL_BOUND_METHOD";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (const Value method = call.callable(); is_exactly<Method>(method) && !call.has_self()) {
      call.operands[0] = retained(method.as<Method>().function);
      call.operands[1] = retained(method.as<Method>().self);
      drop(method);
    }
    return CallFunction<true>::run(self);
  }
};

KR_ALWAYS_INLINE bool is_called_like_type(Value type) {
  return class_of(type).special(Special::Call) ==
         world().types[KR_KIND_TYPE]->special(Special::Call);
}

// A class with `object.__new__` and an `__init__` in Python.
struct Construct {
  static constexpr const char* kName = "CALL_ALLOC_AND_ENTER_INIT";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto /*self*/) {
    const CallSite call;
    const Value type = call.callable();
    const Items arguments = call.arguments();
    Callee callee;
    if (!type.is_type() || type.as<Type>().version != ip->version ||
        !(type.is_exact<Type>() || is_called_like_type(type)) ||
        !callee.prepare_with_defaults(ip->cached, arguments.size() + 1)) {
      return kDeclined;
    }
    KrObject* const instance = allocate_subclass_instance(*thread, type.as<Type>(), 0);
    if (instance == nullptr) {
      take_exception(*thread);
      return kDeclined;
    }
    --type.object()->reference_count;  // the instance has one too
    call.operands[0] = *instance;
    retained(ip->cached);
    callee.parameters()[0] = retained(*instance);
    move_arguments(arguments, callee.parameters() + 1);
    return callee.enter(arguments.size() + 1, kForInitializer);
  }
};

struct Return {
  static constexpr const char* kName = "RETURN_VALUE";
  static constexpr Form kForms = kConstantA | kOwnedA;
  KR_OPERATION run(auto self) {
    const Value result = self.take_a();
    if (frame->flags != kCalledInline) [[unlikely]] {
      return_from_frame(result);
      return kDone;
    }
    KrFrame& ended = *frame;
    switch_to_waiting(ended.caller);
    thread->frame = frame;
    ++thread->calls_left;
    for (const Value variable : Items(ended.slots, ended.code->variable_count)) {
      drop_if_any(variable);
    }
    drop(ended.function);
    // Finalizers push frames of their own, so this one's memory is given up last.
    thread->frame_top = reinterpret_cast<KrValue*>(&ended);
    if (frame->backend_word != kForResult) [[unlikely]] {
      deliver(result);
      return kDone;
    }
    store_result(result);
    ++ip;
    return kDone;
  }
};

template <class Definition>
Choice choose_for_function(const Function& function, size_t count) {
  const Code& code = function.code.as<Code>();
  if (!has_plain_parameters(code)) {
    return give_up("a function with *args, **kwargs or keyword-only parameters");
  }
  return count <= code.argument_count ? choose<Definition>() : give_up("too many arguments");
}

}  // namespace

const Specialization kReturn = kSpecialization<Return>;

Choice choose_call(Site& site) {
  const CallSite call;
  const Value callable = call.callable();
  const size_t count = call.arguments().size();
  if (is_plain_function(callable, count) && site.specialization == nullptr) {
    return choose<CallFunction<false>>();
  }
  if (callable.is_exact<Function>()) {
    return choose_for_function<CallFunction<true>>(callable.as<Function>(), count);
  }
  if (callable.is_exact<Method>() && Value(callable.as<Method>().function).is_exact<Function>()) {
    const auto& function = Value(callable.as<Method>().function).as<Function>();
    return choose_for_function<CallBoundMethod>(function, count + 1);
  }
  if (callable.is_type() && is_called_like_type(callable)) {
    Type& type = callable.as<Type>();
    const Value initializer = find_in_type(type, "__init__"_name);
    if (type.has(kPlainNew) && !type.has(kAbstract) && initializer.is_exact<Function>() &&
        has_plain_parameters(initializer.as<Function>().code.as<Code>())) {
      ip->version = type.version;
      ip->cached = initializer;
      return choose_for_function<Construct>(initializer.as<Function>(), count + 1);
    }
  }
  return choose_native_call(site);
}

}  // namespace krait::quicken
