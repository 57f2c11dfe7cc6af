// The two exceptions that carry a result: StopIteration and SystemExit.
#include "exceptions/stop_iteration.h"

#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

Field value_field;
Field code_field;

}  // namespace

Ref stop_iteration_value(Value exception) {
  return value_field.get_or_none(exception.as<ExceptionObject>());
}

Error raise_stop_iteration(Thread& thread, Value value) {
  const Items arguments(&value, value.is_none() ? 0 : 1);
  const RefTo<ExceptionObject> exception =
      KR_TRY(allocate_exception(thread, builtin_exception(StopIteration), arguments));
  value_field.set(*exception, value);
  raise_exception(thread, exception);
  return {};
}

void define_stop_iteration(const TypeBuilder& type) {
  value_field.define(type, "value");
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, ExceptionObject& self, Arguments arguments) -> Status {
                 KR_TRY(initialize_exception(thread, self, arguments));
                 value_field.set(self, arguments.empty() ? None : arguments[0]);
                 return Ok;
               });
}

void define_system_exit(const TypeBuilder& type) {
  code_field.define(type, "code");
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, ExceptionObject& self, Arguments arguments) -> Status {
                 KR_TRY(initialize_exception(thread, self, arguments));
                 if (!arguments.empty()) {
                   code_field.set(self, arguments.size() == 1 ? arguments[0] : arguments_of(self));
                 }
                 return Ok;
               });
}

}  // namespace krait
