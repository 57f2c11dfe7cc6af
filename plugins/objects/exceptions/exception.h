// What the exception classes share.
#pragma once

#include "model.h"

namespace krait {

inline bool is_exception_class(Value value) {
  return value.is_type() && is_subtype(value, builtin<ExceptionObject>());
}

inline Type& exception_class(KrBuiltinException which) {
  return builtin_exception(which).as<Type>();
}

// The exception's `args`, which Python code may replace: hold the result across any call.
inline RefTo<Tuple> arguments_of(const ExceptionObject& exception) {
  return (exception.arguments ? Value(exception.arguments) : world().empty_tuple).as<Tuple>();
}

// An attribute that a built-in subclass adds, such as `errno`.
class Field {
 public:
  void define(const TypeBuilder& type, const char* name) {
    offset_ = define_field(type.thread(), type.owner().as<Type>(), name);
  }

  // Null if it is unset.
  Ref get(ExceptionObject& exception) const { return field_at(exception, offset_); }
  Ref get_or_none(ExceptionObject& exception) const {
    return or_none(field_at(exception, offset_));
  }
  // Absent or null unsets it.
  void set(ExceptionObject& exception, Value value) const {
    replace(field_at(exception, offset_), value.or_else({}));
  }

 private:
  uint32_t offset_ = 0;
};

// BaseException's `__new__`, `__init__`, `__str__` and `__reduce__`.
RefTo<ExceptionObject> allocate_exception(Thread& thread, Value cls, Items arguments);
Status initialize_exception(Thread& thread, ExceptionObject& self, Arguments arguments);
Ref describe_exception(Thread& thread, ExceptionObject& self);
Ref reduce_exception(Thread& thread, ExceptionObject& self);

// The `__dict__`, or None if it is empty.
Ref stored_attributes(Thread& thread, ExceptionObject& self);
Status add_note(Thread& thread, Value exception, Value note);

// Adds a note, made as by `format`, to the exception being raised.
template <class... Fields>
[[gnu::cold]] Error raise_with_note(Thread& thread, const char* pattern, const Fields&... fields) {
  Ref exception = take_exception(thread);
  KR_TRY(add_note(thread, exception, KR_TRY(format(thread, pattern, fields...))));
  return restore_exception(thread, std::move(exception));
}

// Sets `name` and, for an AttributeError, `obj` on the NameError or AttributeError being raised,
// unless it has them already. Any other exception is left alone.
Error raise_with_missing_name(Thread& thread, Value name, Value object = {});

}  // namespace krait
