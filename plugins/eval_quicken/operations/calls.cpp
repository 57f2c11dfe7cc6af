// Calls of Python functions and classes. The arguments move into the new frame, so their reference
// counts are not touched. A site relies on nothing about a function, and so suits any that comes
// by.
#include "operations/binding.h"
#include "operations/call_site.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

template <bool kHasSelf, size_t kCount>
struct CallExactly {
  static constexpr const char* kName = "CALL_PY_EXACT_ARGS";
  static constexpr Form kForms = kAnyResult;
  using Cache = LastCallee;
  KR_OPERATION run(auto& self, Cache& cache) {
    const CallSite call(self);
    const Items arguments = call.arguments<kHasSelf, kCount>();
    Callee callee(self);
    if (!is_exactly<Function>(call.callable()) || call.has_self() != kHasSelf ||
        !callee.prepare(call.callable(), arguments.size())) {
      return kDeclined;
    }
    callee.expect(cache);
    move_values(arguments, callee.parameters());
    return callee.enter(arguments.size());
  }
};

template <size_t kCount>
using CallFunction = CallExactly<false, kCount>;
template <size_t kCount>
using CallMethod = CallExactly<true, kCount>;

struct CallWithDefaults {
  static constexpr const char* kName = "CALL_PY_WITH_DEFAULTS";
  static constexpr Form kForms = kAnyResult;
  using Cache = LastCallee;
  KR_OPERATION run(auto& self, Cache& cache) {
    const CallSite call(self);
    const Items arguments = call.arguments();
    Callee callee(self);
    if (!is_exactly<Function>(call.callable()) ||
        !callee.prepare_with_defaults(call.callable(), arguments.size())) {
      return kDeclined;
    }
    callee.expect(cache);
    move_values(arguments, callee.parameters());
    return callee.enter(arguments.size());
  }
};

struct CallBoundMethod {
  static constexpr const char* kName = "CALL_BOUND_METHOD";
  static constexpr Form kForms = kAnyResult;
  using Cache = LastCallee;
  KR_OPERATION run(auto& self, Cache& cache) {
    CallSite(self).unbind();
    return CallWithDefaults::run(self, cache);
  }
};

// For a call that goes to a function of some class.
struct MethodCache : MemberCache, LastCallee {};

// An object whose `__call__` is written in Python.
struct CallInstance {
  static constexpr const char* kName = "CALL_PY_INSTANCE";
  static constexpr Form kForms = kAnyResult;
  using Cache = MethodCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    const CallSite call(self);
    if (cache.suits(call.callable()) && !call.has_self()) {
      call.operands[1] = std::exchange(call.operands[0], retained(cache.member));
    }
    return CallWithDefaults::run(self, cache);
  }
};

// Puts a new instance in the place of its class. False, with no exception, if there is no memory.
KR_ALWAYS_INLINE bool replace_by_instance(Machine& machine, Value& type) {
  KrObject* const instance = allocate_subclass_instance(*machine.thread, type.as<Type>(), 0);
  if (instance == nullptr) {
    take_exception(*machine.thread);
    return false;
  }
  --type.object()->reference_count;  // the instance has one too
  type = *instance;
  return true;
}

struct Construct {
  static constexpr const char* kName = "CALL_ALLOC_AND_ENTER_INIT";
  static constexpr Form kForms = kAnyResult;
  using Cache = MethodCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    const CallSite call(self);
    const Value type = call.callable();
    const Items arguments = call.arguments();
    Callee callee(self);
    if (!type.is_type() || type.as<Type>().version != cache.version || !is_called_like_type(type) ||
        !callee.prepare_with_defaults(cache.member, arguments.size() + 1) ||
        !replace_by_instance(self, call.operands[0])) {
      return kDeclined;
    }
    callee.expect(cache);
    retained(cache.member);
    callee.parameters()[0] = retained(call.operands[0]);
    move_values(arguments, callee.parameters() + 1);
    return callee.enter(arguments.size() + 1, kForInitializer);
  }
};

// Any call. The values of `keywords`, which may be null, are the last of the operands.
[[gnu::noinline]] void call_generally(Machine& machine, Value keywords) {
  const CallSite site(machine);
  site.unbind();
  Value callable = site.callable();
  Waiting reason = kForResult;
  if (const Value initializer = site.has_self() ? Value() : find_initializer(callable);
      initializer && replace_by_instance(machine, site.operands[0])) {
    site.operands[1] = retained(site.operands[0]);
    callable = retained(initializer);
    reason = kForInitializer;
  }
  const Items values = site.arguments();
  const Items names = keywords ? keywords.as<Tuple>().items() : Items();
  const bool is_python = is_exactly<Function>(callable);
  if (is_python && bind_and_enter(machine, callable, values, names, reason) == kDone) {
    return kr_release(keywords);  // one of the caller's constants
  }
  const Arguments arguments(values.data(), values.size() - names.size(), keywords);
  Value result;
  bool has_succeeded = false;
  if (is_python) {
    has_succeeded = push_frame(machine.calling_out(), callable, arguments) != nullptr;
  } else {
    result = call(machine.calling_out(), callable, arguments).leak();
    has_succeeded = static_cast<bool>(result);
  }
  // A new frame refers to all of these, so no finalizer runs while it waits to start.
  machine.drop_if_any(keywords);
  drop_all(machine, values);
  machine.drop(callable);
  if (!has_succeeded) {
    machine.frame->backend_word = reason;
    deliver_exception(machine);
  } else if (is_python) {
    wait_for_pushed_frame(machine, reason);
  } else {
    machine.store_result(result);
    ++machine.ip;
  }
}

KR_ALWAYS_INLINE Outcome call_anything(auto& self, LastCallee& last) {
  if (CallWithDefaults::run(self, last) == kDeclined) {
    self.aside(call_generally, Value());
  }
  return kDone;
}

struct CallGenerally {
  static constexpr const char* kName = "CALL_PY_GENERAL";
  static constexpr Form kForms = kAnyResult;
  using Cache = LastCallee;
  KR_OPERATION run(auto& self, Cache& cache) {
    return is_exactly<NativeFunction>(CallSite(self).callable()) ? kDeclined
                                                                 : call_anything(self, cache);
  }
};

struct AnyCall {
  static constexpr const char* kName = "CALL";
  static constexpr Form kForms = kAnyResult;
  struct Cache : GeneralCache, LastCallee {};
  KR_OPERATION run(auto& self, Cache& cache) {
    return cache.has_patience() ? call_anything(self, cache) : kDeclined;
  }
};

// The tuple of names follows the operands of CALL.
struct CallWithKeywords {
  static constexpr const char* kName = "CALL_KW";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto& self) {
    self.aside(call_generally, self.slot(self.ip->b - 1));
    return kDone;
  }
};

template <class Definition>
Choice choose_for_function(Value function, size_t count,
                           const typename Definition::Cache& cache = {}) {
  const uint32_t parameters = function.as<Function>().code.as<Code>().plain_argument_count;
  return parameters != Code::kNotPlain && count <= parameters ? choose<Definition>(cache)
                                                              : choose<CallGenerally>({});
}

}  // namespace

const Specialization kAnyCall = kSpecialization<AnyCall>;
const Specialization kCallWithKeywords = kSpecialization<CallWithKeywords>;

Choice choose_call(Machine& machine, Site& site) {
  const CallSite call(machine);
  const Value callable = call.callable();
  const size_t count = call.arguments().size();
  if (is_plain_function(callable, count) && !site.was_specialized) {
    return call.has_self() ? choose_by_count<CallMethod>(machine, {})
                           : choose_by_count<CallFunction>(machine, {});
  }
  if (callable.is_exact<Function>()) {
    return choose_for_function<CallWithDefaults>(callable, count);
  }
  if (callable.is_exact<Method>()) {
    const Value function = callable.as<Method>().function;
    return function.is_exact<Function>()
               ? choose_for_function<CallBoundMethod>(function, count + 1)
               : give_up("the bound method wraps something other than a def or a lambda");
  }
  if (const Value initializer = find_initializer(callable)) {
    const MethodCache cache{MemberCache::of(callable.as<Type>(), initializer)};
    return sees_several_types(site, callable.as<Type>())
               ? choose<CallGenerally>({})
               : choose_for_function<Construct>(initializer, count + 1, cache);
  }
  Type& type = class_of(callable);
  if (const Value method = find_in_type(type, "__call__"_name);
      method.is_exact<Function>() && !call.has_self()) {
    return choose_for_function<CallInstance>(method, count + 1, {MemberCache::of(type, method)});
  }
  return choose_native_call(machine, site);
}

}  // namespace krait::quicken
