// Calls of native functions, whose bodies read the arguments where they lie.
#include "operations/call_site.h"
#include "operations/containers.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

KR_ALWAYS_INLINE Outcome finish_call(auto self, Value callable, Items arguments, Value result) {
  drop_all(arguments);
  drop(callable);
  return result ? self.finish(result) : self.fail();
}

KR_ALWAYS_INLINE Value call_directly(const Native& native, Items arguments) {
  return native.call(calling_out(), arguments.data(), arguments.size());
}

bool suits(const Native& native, size_t count) {
  return native.takes_directly(count) && !native.may_return_absent;
}

// Whether the call is of the native function that the site has cached.
KR_ALWAYS_INLINE bool is_cached_builtin(const CallSite& call) {
  return is_exactly<NativeFunction>(call.callable()) &&
         call.callable().as<NativeFunction>().native == ip->native && !call.has_self();
}

template <size_t kCount>
struct CallBuiltin {
  static constexpr const char* kName = "CALL_BUILTIN_FAST";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!is_cached_builtin(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, kCount>();
    return finish_call(self, call.callable(), arguments, call_directly(*ip->native, arguments));
  }
};

// `append(x)` after `append = items.append`. The bound function keeps its `self` alive.
template <size_t kCount>
struct CallBoundBuiltin {
  static constexpr const char* kName = "CALL_BUILTIN_BOUND";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!is_cached_builtin(call) || !call.callable().as<NativeFunction>().self) {
      return kDeclined;
    }
    call.operands[1] = call.callable().as<NativeFunction>().self;
    const Value result = call_directly(*ip->native, call.arguments<true, kCount>());
    return finish_call(self, call.callable(), call.arguments<false, kCount>(), result);
  }
};

template <size_t kCount>
struct CallMethodDescriptor {
  static constexpr const char* kName = "CALL_METHOD_DESCRIPTOR";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value method = call.callable();
    if (!is_exactly<NativeMethod>(method) || method.as<NativeMethod>().native != ip->native ||
        !call.has_self()) {
      return kDeclined;
    }
    const Value type = class_of(call.operands[1]);
    if (type != ip->native->owner && !is_subtype(type, ip->native->owner)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<true, kCount>();
    return finish_call(self, method, arguments, call_directly(*ip->native, arguments));
  }
};

struct CallLen {
  static constexpr const char* kName = "CALL_LEN";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!is_cached_builtin(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, 1>();
    return finish_call(self, call.callable(), arguments, length(arguments));
  }

  KR_ALWAYS_INLINE static Value length(Items arguments) {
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
    return call_directly(*ip->native, arguments);
  }
};

struct CallIsInstance {
  static constexpr const char* kName = "CALL_ISINSTANCE";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!is_cached_builtin(call)) {
      return kDeclined;
    }
    const Items arguments = call.arguments<false, 2>();
    const Value known = check_each(class_of(arguments[0]), arguments[1]);
    return finish_call(self, call.callable(), arguments,
                       known ? known : call_directly(*ip->native, arguments));
  }

  // These are null if a hook has a say.

  KR_ALWAYS_INLINE static Value check_each(const Type& type, Value classes) {
    if (!is_exactly<Tuple>(classes)) {
      return check(type, classes);
    }
    for (const Value cls : classes.as<Tuple>().items()) {
      if (const Value answer = check(type, cls); answer != False) {
        return answer;
      }
    }
    return False;
  }

  KR_ALWAYS_INLINE static Value check(const Type& type, Value cls) {
    if (cls == type) {
      return True;
    }
    if (!class_of(cls).has(kPlainInstanceCheck) || !type.mro) {
      return {};
    }
    if (has_ancestor(type, cls)) {
      return True;
    }
    return type.has(kPlainClass) ? False : Value();
  }
};

struct CallListAppend {
  static constexpr const char* kName = "CALL_LIST_APPEND";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value list = call.operands[1];
    if (call.callable() != Value(ip->cached) || !list.is<List>()) {
      return kDeclined;
    }
    const bool has_grown = append_owned(list.as<List>(), call.operands[2]);
    return finish_call(self, call.callable(), {call.operands + 1, 1}, has_grown ? None : Value());
  }
};

// `type(x)`.
struct CallType {
  static constexpr const char* kName = "CALL_TYPE_1";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (call.callable() != Value(ip->cached) || call.has_self()) {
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
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value start = ip->index == 2 ? call.operands[2] : Value::from_small_int(0);
    const Value stop = call.operands[1 + ip->index];
    const int64_t length = std::max<int64_t>(stop.small_int() - start.small_int(), 0);
    if (call.callable() != Value(ip->cached) || call.has_self() || !start.is_small_int() ||
        !stop.is_small_int() || !fits_small_int(length)) {
      return kDeclined;
    }
    Range* const range = allocate_quickly<Range>();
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
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value type = call.callable();
    if (type != Value(ip->cached) || call.has_self()) {
      return kDeclined;
    }
    call.operands[1] = type;
    const Items arguments = call.arguments<false, kAnyCount>();
    Value result = call_directly(*type.as<Type>().constructor, call.arguments<true, kAnyCount>());
    // Even `str(x)` may give an instance of a subclass, whose `__init__` is then due.
    if (result && !class_of(result).has(kPlainInit)) {
      result = initialize_instance(*thread, type.as<Type>(), Ref::adopt(result), arguments).leak();
    }
    return finish_call(self, type, arguments, result);
  }
};

// For a class such as `list` or `weakref.ref`, whose `__init__` is native too.
struct CallConstructorAndInit {
  static constexpr const char* kName = "CALL_BUILTIN_CLASS_AND_INIT";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value type = call.callable();
    if (type != Value(ip->constant) || call.has_self()) {
      return kDeclined;
    }
    call.operands[1] = type;
    const Items arguments = call.arguments<false, kAnyCount>();
    const Items with_first = call.arguments<true, kAnyCount>();
    const Native& initializer = *ip->native;  // the site may change during the first call
    Value result = call_directly(*type.as<Type>().constructor, with_first);
    if (result && Value(class_of(result)) == type) [[likely]] {
      call.operands[1] = result;
      if (!Ref::adopt(call_directly(initializer, with_first))) {
        drop(std::exchange(result, Value()));
      }
    } else if (result) {
      result = initialize_instance(*thread, type.as<Type>(), Ref::adopt(result), arguments).leak();
    }
    return finish_call(self, type, arguments, result);
  }
};

// Whatever else can be called.
struct CallObject {
  static constexpr const char* kName = "CALL_NON_PY_GENERAL";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value callable = call.callable();
    if (is_exactly<Function>(callable) || is_exactly<Method>(callable)) {
      return kDeclined;
    }
    const Items arguments = call.arguments();
    return finish_call(self, callable, arguments,
                       krait::call(calling_out(), callable, arguments).leak());
  }
};

Choice choose_builtin(const NativeFunction& function) {
  const Native& native = *function.native;
  ip->native = &native;
  if (function.self) {
    return suits(native, ip->index + 1) ? choose_by_count<CallBoundBuiltin>()
                                        : choose<CallObject>();
  }
  if (native.role != KR_ROLE_FUNCTION || !suits(native, ip->index)) {
    return choose<CallObject>();
  }
  const bool is_builtin = native.owner == "builtins"_name;
  if (is_builtin && native.name == "len"_name) {
    return choose<CallLen>();
  }
  return is_builtin && native.name == "isinstance"_name ? choose<CallIsInstance>()
                                                        : choose_by_count<CallBuiltin>();
}

Choice choose_method(const NativeMethod& method) {
  // A built-in type never changes, so it keeps the method alive.
  ip->cached = find_in_type(*world().types[KR_KIND_LIST], "append"_name);
  if (Value(method) == Value(ip->cached) && ip->index == 1) {
    return choose<CallListAppend>();
  }
  ip->native = method.native;
  const bool is_direct =
      method.native->role != KR_ROLE_CLASS_METHOD && suits(*method.native, ip->index + 1);
  return is_direct ? choose_by_count<CallMethodDescriptor>() : choose<CallObject>();
}

// A type that is not written in Python is never freed or changed.
Choice choose_class(Type& type) {
  ip->cached = Value(type);
  if (&type == world().types[KR_KIND_TYPE]) {
    return ip->index == 1 ? choose<CallType>() : choose<CallObject>();
  }
  if (&type == world().types[KR_KIND_RANGE] && (ip->index == 1 || ip->index == 2)) {
    return choose<CallRange>();
  }
  if (!type.has(kNativeNew) || !suits(*type.constructor, ip->index + 1)) {
    return choose<CallObject>();
  }
  const Value method = find_in_type(type, "__init__"_name);
  const Native* initializer =
      method && method.is_exact<NativeMethod>() ? &*method.as<NativeMethod>().native : nullptr;
  if (type.has(kPlainInit) || initializer == nullptr || !suits(*initializer, ip->index + 1) ||
      !is_subtype(type, initializer->owner)) {
    return choose<CallConstructor>();
  }
  ip->constant = Value(type);
  ip->native = initializer;
  return choose<CallConstructorAndInit>();
}

}  // namespace

Choice choose_native_call(Site& site) {
  const CallSite call;
  const Value callable = call.callable();
  if (site.was_specialized) {
    return choose<CallObject>();
  }
  if (callable.is_exact<NativeFunction>() && !call.has_self()) {
    return choose_builtin(callable.as<NativeFunction>());
  }
  if (callable.is_exact<NativeMethod>() && call.has_self()) {
    return choose_method(callable.as<NativeMethod>());
  }
  if (callable.is_exact<Type>() && !callable.as<Type>().has(kHeapType) && !call.has_self()) {
    return choose_class(callable.as<Type>());
  }
  return choose<CallObject>();
}

}  // namespace krait::quicken
