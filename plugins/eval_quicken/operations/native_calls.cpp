// Calls of native functions, whose bodies read the arguments where they lie.
#include "operations/call_site.h"
#include "operations/lists.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

KR_ALWAYS_INLINE Outcome finish_call(auto self, Value callable, Items arguments, Value result) {
  for (size_t i = arguments.size(); i-- > 0;) {
    drop(arguments[i]);
  }
  drop(callable);
  return result ? self.finish(result) : self.fail();
}

KR_ALWAYS_INLINE Value call_directly(const Native& native, Items arguments) {
  return native.body(&calling_out(), arguments.data(), arguments.size(), Value());
}

KR_ALWAYS_INLINE bool suits(const Native& native, size_t count) {
  return native.takes_directly(count) && !native.may_return_absent;
}

// `len(x)`, or `append(x)` after `append = items.append`.
struct CallBuiltin {
  static constexpr const char* kName = "CALL_BUILTIN_FAST";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!accepts(call)) {
      return kDeclined;
    }
    const auto& function = call.callable().as<NativeFunction>();
    if (function.self) {
      call.operands[1] = retained(function.self);
    }
    const Items arguments = call.arguments();
    return finish_call(self, function, arguments, call_directly(*function.native, arguments));
  }

  KR_ALWAYS_INLINE static bool accepts(const CallSite& call) {
    if (!is_exactly<NativeFunction>(call.callable()) || call.has_self()) {
      return false;
    }
    const auto& function = call.callable().as<NativeFunction>();
    return function.self
               ? suits(*function.native, ip->index + 1)
               : function.native->role == KR_ROLE_FUNCTION && suits(*function.native, ip->index);
  }
};

struct CallMethodDescriptor {
  static constexpr const char* kName = "CALL_METHOD_DESCRIPTOR";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!accepts(call)) {
      return kDeclined;
    }
    const auto& method = call.callable().as<NativeMethod>();
    const Items arguments = call.arguments();
    return finish_call(self, method, arguments, call_directly(*method.native, arguments));
  }

  KR_ALWAYS_INLINE static bool accepts(const CallSite& call) {
    const Items arguments = call.arguments();
    if (!is_exactly<NativeMethod>(call.callable()) || arguments.empty()) {
      return false;
    }
    const Native& native = *call.callable().as<NativeMethod>().native;
    const Value type = class_of(arguments[0]);
    return native.role != KR_ROLE_CLASS_METHOD && suits(native, arguments.size()) &&
           (type == native.owner || is_subtype(type, native.owner));
  }
};

// Whether the call is of the built-in function that the site has cached.
KR_ALWAYS_INLINE bool is_cached_builtin(const CallSite& call) {
  return is_exactly<NativeFunction>(call.callable()) &&
         call.callable().as<NativeFunction>().native == ip->native && !call.has_self();
}

struct CallLen {
  static constexpr const char* kName = "CALL_LEN";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    if (!is_cached_builtin(call)) {
      return kDeclined;
    }
    const Items arguments(call.operands + 2, 1);
    return finish_call(self, call.callable(), arguments, length(arguments));
  }

  KR_ALWAYS_INLINE static Value length(Items arguments) {
    const Value container = arguments[0];
    switch (is_object(container) ? container.object()->kind : uint8_t{KR_KIND_OTHER}) {
      case KR_KIND_LIST:
        return Value::from_small_int(container.as<List>().size);
      case KR_KIND_TUPLE:
        return Value::from_small_int(container.as<Tuple>().size);
      case KR_KIND_STR:
        return Value::from_small_int(container.as<Str>().length);
      default:
        return call_directly(*ip->native, arguments);
    }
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
    const Items arguments(call.operands + 2, 2);
    const bool is_own_class = arguments[1] == class_of(arguments[0]);
    return finish_call(self, call.callable(), arguments,
                       is_own_class ? True : call_directly(*ip->native, arguments));
  }
};

struct CallListAppend {
  static constexpr const char* kName = "CALL_LIST_APPEND";
  static constexpr Form kForms = kAnyResult;
  KR_OPERATION run(auto self) {
    const CallSite call;
    const Value list = call.operands[1];
    if (call.callable() != ip->cached || !list.is<List>()) {
      return kDeclined;
    }
    const bool has_grown = append_owned(list.as<List>(), call.operands[2]);
    return finish_call(self, call.callable(), {&list, 1}, has_grown ? None : Value());
  }
};

// Whatever else can be called: a built-in class, or an object with `__call__`.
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
  const bool is_builtin = native.owner == "builtins"_name;
  if (is_builtin && native.name == "len"_name) {
    return choose<CallLen>();
  }
  return is_builtin && native.name == "isinstance"_name ? choose<CallIsInstance>()
                                                        : choose<CallBuiltin>();
}

}  // namespace

Choice choose_native_call(Site& site) {
  const CallSite call;
  const Value callable = call.callable();
  if (CallBuiltin::accepts(call)) {
    return site.specialization == nullptr ? choose_builtin(callable.as<NativeFunction>())
                                          : choose<CallBuiltin>();
  }
  if (CallMethodDescriptor::accepts(call)) {
    // A built-in type never changes, so it keeps the method alive.
    ip->cached = find_in_type(*world().types[KR_KIND_LIST], "append"_name);
    const bool appends = callable == ip->cached && call.has_self();
    return appends ? choose<CallListAppend>() : choose<CallMethodDescriptor>();
  }
  return callable.is_exact<Method>() ? give_up("a method of something other than a function")
                                     : choose<CallObject>();
}

}  // namespace krait::quicken
