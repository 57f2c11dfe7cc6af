// Calls of native functions, whose bodies read the arguments where they lie.
#include "operations/call_site.h"
#include "operations/containers.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

KR_ALWAYS_INLINE Outcome finish_call(auto& self, Value callable, Items arguments, Value result) {
  drop_all(self, arguments);
  self.drop(callable);
  return result ? self.finish(result) : self.fail();
}

KR_ALWAYS_INLINE Value call_directly(Machine& machine, const Native& native, Items arguments) {
  return native.call(machine.calling_out(), arguments.data(), arguments.size());
}

bool suits(const Native& native, size_t count) {
  return native.takes_directly(count) && !native.may_return_absent;
}

struct NativeCache {
  // Whether the call is of this native, as a function.
  KR_ALWAYS_INLINE bool is_called_by(const CallSite& call) const {
    return is_exactly<NativeFunction>(call.callable()) &&
           call.callable().as<NativeFunction>().native == native && !call.has_self();
  }

  const Native* native;
};

// For a callable that is never freed.
struct CallableCache {
  Value callable;
};

template <size_t kCount>
struct CallBuiltin {
  static constexpr const char* kName = "CALL_BUILTIN_FAST";
  static constexpr Form kForms = kAnyResult;
  using Cache = NativeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    if (!cache.is_called_by(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, kCount>();
    return finish_call(self, call.callable(), arguments,
                       call_directly(self, *cache.native, arguments));
  }
};

// `append(x)` after `append = items.append`. The bound function keeps its `self` alive.
template <size_t kCount>
struct CallBoundBuiltin {
  static constexpr const char* kName = "CALL_BUILTIN_BOUND";
  static constexpr Form kForms = kAnyResult;
  using Cache = NativeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    if (!cache.is_called_by(call) || !call.callable().as<NativeFunction>().self) {
      return kDeclined;
    }
    call.operands[1] = call.callable().as<NativeFunction>().self;
    const Value result = call_directly(self, *cache.native, call.arguments<true, kCount>());
    return finish_call(self, call.callable(), call.arguments<false, kCount>(), result);
  }
};

template <size_t kCount>
struct CallMethodDescriptor {
  static constexpr const char* kName = "CALL_METHOD_DESCRIPTOR";
  static constexpr Form kForms = kAnyResult;
  using Cache = NativeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    const Value method = call.callable();
    if (!is_exactly<NativeMethod>(method) || method.as<NativeMethod>().native != cache.native ||
        !call.has_self()) {
      return kDeclined;
    }
    const Value type = class_of(call.operands[1]);
    if (type != cache.native->owner && !is_subtype(type, cache.native->owner)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<true, kCount>();
    return finish_call(self, method, arguments, call_directly(self, *cache.native, arguments));
  }
};

struct CallLen {
  static constexpr const char* kName = "CALL_LEN";
  static constexpr Form kForms = kAnyResult;
  using Cache = NativeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    if (!cache.is_called_by(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, 1>();
    return finish_call(self, call.callable(), arguments, length(self, *cache.native, arguments));
  }

  KR_ALWAYS_INLINE static Value length(Machine& machine, const Native& len, Items arguments) {
    const Value container = arguments[0];
    if (is_exactly<List>(container)) {
      return Value::from_small_int(container.as<List>().size);
    }
    if (is_exactly<Str>(container)) {
      return Value::from_small_int(container.as<Str>().length);
    }
    if (is_exactly<Tuple>(container)) {
      return Value::from_small_int(container.as<Tuple>().size);
    }
    return call_directly(machine, len, arguments);
  }
};

struct CallIsInstance {
  static constexpr const char* kName = "CALL_ISINSTANCE";
  static constexpr Form kForms = kAnyResult;
  using Cache = NativeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    if (!cache.is_called_by(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, 2>();
    const Type& type = class_of(arguments[0]);
    const Value classes = arguments[1];
    const Value known = is_exactly<Tuple>(classes)
                            ? check_instance_of_any_plainly(type, classes.as<Tuple>().items())
                            : check_instance_plainly(type, classes);
    return finish_call(self, call.callable(), arguments,
                       known ? known : call_directly(self, *cache.native, arguments));
  }
};

struct CallListAppend {
  static constexpr const char* kName = "CALL_LIST_APPEND";
  static constexpr Form kForms = kAnyResult;
  using Cache = CallableCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    const Value list = call.operands[1];
    if (call.callable() != cache.callable || !list.is<List>()) {
      return kDeclined;
    }
    const bool has_grown = append_owned(self, list.as<List>(), call.operands[2]);
    return finish_call(self, call.callable(), {call.operands + 1, 1}, has_grown ? None : Value());
  }
};

// `type(x)`.
struct CallType {
  static constexpr const char* kName = "CALL_TYPE_1";
  static constexpr Form kForms = kAnyResult;
  using Cache = CallableCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    if (call.callable() != cache.callable || call.has_self()) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, 1>();
    return finish_call(self, call.callable(), arguments, retained(class_of(arguments[0])));
  }
};

// `range(stop)` or `range(start, stop)`.
struct CallRange {
  static constexpr const char* kName = "CALL_RANGE";
  static constexpr Form kForms = kAnyResult;
  using Cache = CallableCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    const Value start = self.ip->argument == 2 ? call.operands[2] : Value::from_small_int(0);
    const Value stop = call.operands[1 + self.ip->argument];
    const int64_t length = std::max<int64_t>(stop.small_int() - start.small_int(), 0);
    if (call.callable() != cache.callable || call.has_self() || !start.is_small_int() ||
        !stop.is_small_int() || !fits_small_int(length)) {
      return kDeclined;
    }
    Range* const range = allocate_quickly<Range>(*self.thread);
    if (range == nullptr) {
      return kDeclined;
    }
    range->start.bits = start.bits;
    range->stop.bits = stop.bits;
    range->step.bits = Value::from_small_int(1).bits;
    range->length.bits = Value::from_small_int(length).bits;
    return finish_call(self, call.callable(), {}, *range);
  }
};

// A class that is not written in Python, such as int or list.
struct CallConstructor {
  static constexpr const char* kName = "CALL_BUILTIN_CLASS";
  static constexpr Form kForms = kAnyResult;
  using Cache = CallableCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    const Value type = call.callable();
    if (type != cache.callable || call.has_self()) {
      return kDeclined;
    }
    call.operands[1] = type;
    const Items arguments = call.arguments<false, kAnyCount>();
    Value result =
        call_directly(self, *type.as<Type>().constructor, call.arguments<true, kAnyCount>());
    // Even `str(x)` may give an instance of a subclass, whose `__init__` is then due.
    if (result && !class_of(result).has(kPlainInit)) {
      result =
          initialize_instance(*self.thread, type.as<Type>(), Ref::adopt(result), arguments).leak();
    }
    return finish_call(self, type, arguments, result);
  }
};

// For a class such as `list` or `weakref.ref`, whose `__init__` is native too.
struct CallConstructorAndInit {
  static constexpr const char* kName = "CALL_BUILTIN_CLASS_AND_INIT";
  static constexpr Form kForms = kAnyResult;
  struct Cache : CallableCache {
    const Native* initializer;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const CallSite call(self);
    const Value type = call.callable();
    if (type != cache.callable || call.has_self()) {
      return kDeclined;
    }
    call.operands[1] = type;
    const Items arguments = call.arguments<false, kAnyCount>();
    const Items with_first = call.arguments<true, kAnyCount>();
    const Native& initializer = *cache.initializer;  // the site may change during the first call
    Value result = call_directly(self, *type.as<Type>().constructor, with_first);
    if (result && Value(class_of(result)) == type) [[likely]] {
      call.operands[1] = result;
      if (!Ref::adopt(call_directly(self, initializer, with_first))) {
        self.drop(std::exchange(result, Value()));
      }
    } else if (result) {
      result =
          initialize_instance(*self.thread, type.as<Type>(), Ref::adopt(result), arguments).leak();
    }
    return finish_call(self, type, arguments, result);
  }
};

// Whatever else can be called.
struct CallObject {
  static constexpr const char* kName = "CALL_NON_PY_GENERAL";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto& self) {
    const CallSite call(self);
    const Value callable = call.callable();
    if (is_exactly<Function>(callable) || is_exactly<Method>(callable)) {
      return kDeclined;
    }
    const Items arguments = call.arguments();
    return finish_call(self, callable, arguments,
                       krait::call(self.calling_out(), callable, arguments).leak());
  }
};

Choice choose_builtin(Machine& machine, const NativeFunction& function) {
  const Native& native = *function.native;
  const NativeCache cache{&native};
  if (function.self) {
    return suits(native, machine.ip->argument + 1)
               ? choose_by_count<CallBoundBuiltin>(machine, cache)
               : choose<CallObject>();
  }
  if (native.role != KR_ROLE_FUNCTION || !suits(native, machine.ip->argument)) {
    return choose<CallObject>();
  }
  const bool is_builtin = native.owner == "builtins"_name;
  if (is_builtin && native.name == "len"_name) {
    return choose<CallLen>(cache);
  }
  return is_builtin && native.name == "isinstance"_name
             ? choose<CallIsInstance>(cache)
             : choose_by_count<CallBuiltin>(machine, cache);
}

Choice choose_method(Machine& machine, const NativeMethod& method) {
  // A built-in type never changes, so it keeps the method alive.
  const Value append = find_in_type(*world().types[KR_KIND_LIST], "append"_name);
  if (Value(method) == append && machine.ip->argument == 1) {
    return choose<CallListAppend>({append});
  }
  const bool is_direct = method.native->role != KR_ROLE_CLASS_METHOD &&
                         suits(*method.native, machine.ip->argument + 1);
  return is_direct ? choose_by_count<CallMethodDescriptor>(machine, {method.native})
                   : choose<CallObject>();
}

// A type that is not written in Python is never freed or changed.
Choice choose_class(Machine& machine, Type& type) {
  const CallableCache cache{type};
  if (&type == world().types[KR_KIND_TYPE]) {
    return machine.ip->argument == 1 ? choose<CallType>(cache) : choose<CallObject>();
  }
  if (&type == world().types[KR_KIND_RANGE] &&
      (machine.ip->argument == 1 || machine.ip->argument == 2)) {
    return choose<CallRange>(cache);
  }
  if (!type.has(kNativeNew) || !suits(*type.constructor, machine.ip->argument + 1)) {
    return choose<CallObject>();
  }
  const Value method = find_in_type(type, "__init__"_name);
  const Native* initializer =
      method && method.is_exact<NativeMethod>() ? &*method.as<NativeMethod>().native : nullptr;
  if (type.has(kPlainInit) || initializer == nullptr ||
      !suits(*initializer, machine.ip->argument + 1) || !is_subtype(type, initializer->owner)) {
    return choose<CallConstructor>(cache);
  }
  return choose<CallConstructorAndInit>({cache, initializer});
}

}  // namespace

Choice choose_native_call(Machine& machine, Site& site) {
  const CallSite call(machine);
  const Value callable = call.callable();
  if (site.was_specialized) {
    return choose<CallObject>();
  }
  if (callable.is_exact<NativeFunction>() && !call.has_self()) {
    return choose_builtin(machine, callable.as<NativeFunction>());
  }
  if (callable.is_exact<NativeMethod>() && call.has_self()) {
    return choose_method(machine, callable.as<NativeMethod>());
  }
  if (callable.is_exact<Type>() && !callable.as<Type>().has(kHeapType) && !call.has_self()) {
    return choose_class(machine, callable.as<Type>());
  }
  return choose<CallObject>();
}

}  // namespace krait::quicken
