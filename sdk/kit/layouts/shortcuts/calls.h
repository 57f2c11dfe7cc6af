// Calls of functions and classes, and `isinstance`.
#pragma once

#include <krait/conveniences.h>
#include <layouts/internals.h>

namespace krait {

// For a frame on the thread's stack, which has slack beyond it.
KR_ALWAYS_INLINE void clear_variables_from(KrFrame& frame, const Code& code, size_t first) {
  std::memset(frame.slots + first, 0, kFrameSlack * sizeof(Value));
  for (size_t i = first + kFrameSlack; i < code.variable_count; ++i) {
    frame.slots[i] = Value();
  }
}

KR_ALWAYS_INLINE bool is_called_like_type(Value type) {
  return type.is_exact<Type>() || class_of(type).special(Special::Call) ==
                                      world().types[KR_KIND_TYPE]->special(Special::Call);
}

// The `__init__` of a class that has `object.__new__`, if that is written in Python; else null.
KR_ALWAYS_INLINE Value find_initializer(Value callable) {
  if (!callable.is_type() || !callable.as<Type>().has(kPlainNew) ||
      callable.as<Type>().has(kAbstract) || !is_called_like_type(callable)) {
    return {};
  }
  const Value initializer = find_in_type(callable.as<Type>(), "__init__"_name);
  return initializer.is_exact<Function>() ? initializer : Value();
}

inline Status check_initializer_result(Thread& thread, Value result) {
  return result.is_none()
             ? Ok
             : raise(thread, TypeError, "__init__() should return None, not '{!t}'", result);
}

// These two give True or False; or null, if a hook has a say.

KR_ALWAYS_INLINE Value check_instance_plainly(const Type& type, Value cls) {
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

KR_ALWAYS_INLINE Value check_instance_of_any_plainly(const Type& type, Items classes) {
  for (const Value cls : classes) {
    if (const Value answer = check_instance_plainly(type, cls); answer != False) {
      return answer;
    }
  }
  return False;
}

}  // namespace krait
