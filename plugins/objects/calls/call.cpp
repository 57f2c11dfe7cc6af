// Calling any object.
#include "calls/natives.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

Ref call_function(Thread& thread, Value function, const Arguments& arguments) {
  KR_TRY(push_frame(thread, function, arguments));
  return Ref::adopt(drive(thread, {Value(), KR_EVENT_START}).value);
}

Ref call_native_function(Thread& thread, const NativeFunction& function,
                         const Arguments& arguments) {
  Native& native = *function.native;
  if (function.self) {
    return with_first(function.self, arguments,
                      [&](const Arguments& all) { return call_native(thread, native, all); });
  }
  if (native.role != KR_ROLE_FUNCTION) {
    KR_TRY(check_receiver(thread, native, arguments));
  }
  return call_native(thread, native, arguments);
}

[[gnu::cold]] Error raise_for_absent(Thread& thread, const Native& native, Items arguments) {
  if (native.name == "__next__"_name) {
    raise_exception(thread, KR_TRY(call(thread, builtin_exception(StopIteration), {})));
    return {};
  }
  return raise_missing_attribute(thread, arguments[0], arguments[1]);
}

// Another type's `__new__` would leave the native part of the instance unmade.
Status check_constructed_class(Thread& thread, const Native& native, Items arguments) {
  const char* owner = type_name(native.owner);
  if (arguments.empty()) {
    return raise(thread, TypeError, "{}.__new__(): not enough arguments", owner);
  }
  const Value cls = arguments[0];
  if (!cls.is_type()) {
    return raise(thread, TypeError, "{}.__new__(X): X is not a type object ({!t})", owner, cls);
  }
  const char* name = type_name(cls);
  if (!is_subtype(cls, native.owner)) {
    return raise(thread, TypeError, "{}.__new__({}): {} is not a subtype of {}", owner, name, name,
                 owner);
  }
  if (native.owner.as<Type>().has(kForeign)) {
    return Ok;  // it judges by the twins' layouts
  }
  Type& base = native_base(cls.as<Type>());
  const Value proper = find_in_type(base, "__new__"_name);
  const bool is_proper =
      proper.is<NativeFunction>() && proper.as<NativeFunction>().native == &native;
  if (!is_proper && &base != &native_base(native.owner.as<Type>())) {
    return raise(thread, TypeError, "{}.__new__({}) is not safe, use {}.__new__()", owner, name,
                 base.display_name);
  }
  return Ok;
}

}  // namespace

Status check_receiver(Thread& thread, const Native& native, Items arguments) {
  const bool wants_class = native.role == KR_ROLE_CLASS_METHOD;
  if (!arguments.empty() && (wants_class ? arguments[0] : type_of(arguments[0])) == native.owner) {
    return Ok;
  }
  if (native.name == "__new__"_name) {
    const bool is_proper = !arguments.empty() && arguments[0].is_type() &&
                           arguments[0].as<Type>().constructor == &native;
    return is_proper ? Ok : check_constructed_class(thread, native, arguments);
  }
  if (arguments.empty()) {
    return raise(thread, TypeError, "unbound method {}() needs an argument",
                 qualified_name_of(native));
  }
  const Value cls = wants_class ? arguments[0] : type_of(arguments[0]);
  if (cls.is_type() && is_subtype(cls, native.owner)) {
    return Ok;
  }
  return raise(thread, TypeError,
               "descriptor '{}' for '{}' objects doesn't apply to a '{!t}' object", native.name,
               type_name(native.owner), arguments[0]);
}

Ref call_native(Thread& thread, Native& native, const Arguments& arguments) {
  const bool is_direct =
      native.takes_directly(arguments.size()) && (!arguments.keywords || native.forwards_keywords);
  Ref result =
      is_direct
          ? Ref::adopt(native.call(thread, arguments.data(), arguments.size(), arguments.keywords))
          : match_and_call(thread, native, arguments);
  if (result.is_absent() && native.may_return_absent) [[unlikely]] {
    return raise_for_absent(thread, native, arguments);
  }
  return result;
}

Ref call(Thread& thread, Value callable, Arguments arguments) {
  KR_TRY(check_stack(thread));
  switch (callable.is_heap() ? callable.object()->kind : uint8_t{KR_KIND_OTHER}) {
    case KR_KIND_FUNCTION:
      return call_function(thread, callable, arguments);
    case KR_KIND_METHOD:
      return call_with_first(thread, callable.as<Method>().function, callable.as<Method>().self,
                             arguments);
    case kNativeFunctionKind:
      return call_native_function(thread, callable.as<NativeFunction>(), arguments);
    case kNativeMethodKind:
      KR_TRY(check_receiver(thread, *callable.as<NativeMethod>().native, arguments));
      return call_native(thread, *callable.as<NativeMethod>().native, arguments);
    case KR_KIND_TYPE:
      return instantiate(thread, callable.as<Type>(), arguments);
    default:
      if (!is_callable(callable)) {
        return raise(thread, TypeError, "'{!t}' object is not callable", callable);
      }
      return call_special_with(thread, Special::Call, callable, arguments);
  }
}

Ref call_with_first(Thread& thread, Value callable, Value first, Arguments arguments) {
  return with_first(first, arguments,
                    [&](const Arguments& all) { return call(thread, callable, all); });
}

Ref call_special_with(Thread& thread, Special which, Value self, Arguments arguments) {
  const KrNativeBody body = class_of(self).special(which);
  return with_first(self, arguments, [&](const Arguments& all) {
    return Ref::adopt(body(&thread, all.data(), all.size(), all.keywords));
  });
}

Ref call_method(Thread& thread, Value name, Arguments arguments) {
  bool unbound = false;
  const Ref method = KR_TRY(load_method(thread, arguments[0], name, &unbound));
  return call(thread, method, unbound ? arguments : arguments.without_first());
}

bool is_callable(Value value) {
  return has_special(value, Special::Call);
}

}  // namespace krait
