// `isinstance` and `issubclass`.
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

// Any object with a tuple of `__bases__` may stand for a class. Absent if this one has none.
Ref declared_bases(Thread& thread, Value cls) {
  Ref bases = KR_TRY(find_attribute(thread, cls, "__bases__"_name));
  return bases.is_tuple() ? std::move(bases) : Ref(Absent);
}

Status check_class(Thread& thread, Value cls, const char* complaint) {
  if (!cls.is_type() && KR_TRY(declared_bases(thread, cls)).is_absent()) {
    return raise(thread, TypeError, complaint);
  }
  return Ok;
}

template <class Test>
Result<bool> holds_for_any(Thread& thread, Value tuple, const char* activity, Test test) {
  KR_TRY(check_stack(thread, activity));
  for (const Value item : tuple_items(tuple)) {
    if (KR_TRY(test(item))) {
      return true;
    }
  }
  return false;
}

Result<bool> derives_from(Thread& thread, Value derived, Value cls) {
  if (derived == cls) {
    return true;
  }
  if (derived.is_type() && cls.is_type()) {
    return is_subtype(derived, cls);
  }
  const Ref bases = KR_TRY(declared_bases(thread, derived));
  return holds_for_any(thread, bases.or_else(world().empty_tuple), " in __issubclass__",
                       [&](Value base) { return derives_from(thread, base, cls); });
}

Result<bool> plain_instance_check(Thread& thread, Value cls, Value value) {
  if (cls.is_type() && is_subtype(class_of(value), cls)) {
    return true;
  }
  KR_TRY(
      check_class(thread, cls, "isinstance() arg 2 must be a type, a tuple of types, or a union"));
  if (cls.is_type() && class_of(value).has(kPlainClass)) {
    return false;
  }
  const Ref claimed = KR_TRY(find_attribute(thread, value, "__class__"_name));
  if (claimed.is_absent() || (cls.is_type() && !claimed.is_type())) {
    return false;
  }
  return derives_from(thread, claimed, cls);
}

Result<bool> plain_subclass_check(Thread& thread, Value cls, Value derived) {
  KR_TRY(check_class(thread, derived, "issubclass() arg 1 must be a class"));
  KR_TRY(check_class(thread, cls,
                     "issubclass() arg 2 must be a class, a tuple of classes, or a union"));
  return derives_from(thread, derived, cls);
}

// Asks each member of a tuple or a union, or else the class's hook.
template <Result<bool> (*kWhole)(Thread&, Value, Value),
          Result<bool> (*kPlain)(Thread&, Value, Value)>
Result<bool> check(Thread& thread, Value subject, Value classes, Value hook_name,
                   const char* activity) {
  if (classes.is_exact<Type>()) {
    return kPlain(thread, classes, subject);
  }
  if (const Value members = classes.is_tuple() ? classes : union_members(classes)) {
    return holds_for_any(thread, members, activity,
                         [&](Value member) { return kWhole(thread, subject, member); });
  }
  const Ref hook = KR_TRY(find_special_method(thread, classes, hook_name));
  if (hook.is_absent()) {
    return kPlain(thread, classes, subject);
  }
  return is_true(thread, KR_TRY(call(thread, hook, {subject})));
}

}  // namespace

Result<bool> is_instance(Thread& thread, Value value, Value classes) {
  if (Value(class_of(value)) == classes) {
    return true;
  }
  if (class_of(classes).has(kPlainInstanceCheck)) {
    return plain_instance_check(thread, classes, value);
  }
  return check<is_instance, plain_instance_check>(thread, value, classes, "__instancecheck__"_name,
                                                  " in __instancecheck__");
}

Result<bool> is_subclass(Thread& thread, Value type, Value classes) {
  return check<is_subclass, plain_subclass_check>(thread, type, classes, "__subclasscheck__"_name,
                                                  " in __subclasscheck__");
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = extend_type<Type>(thread);
  type.method("__instancecheck__(self, instance, /)", "Return whether it is an instance.",
              named<plain_instance_check>);
  type.method("__subclasscheck__(self, subclass, /)", "Return whether it is a subclass.",
              named<plain_subclass_check>);
}

}  // namespace krait
