// BaseException: the arguments, the traceback, the chain of causes and the notes.
#include "containers/common.h"
#include "containers/dict.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

Ref represent(Thread& thread, ExceptionObject& self) {
  const RefTo<Tuple> arguments = arguments_of(self);
  const Ref name = class_of(self).name;
  if (arguments->size == 1) {
    return format(thread, "{}({!r})", name, arguments->items()[0]);
  }
  return format(thread, "{}{!r}", name, arguments);
}

Status set_state(Thread& thread, Value self, Value state) {
  if (state.is_none()) {
    return Ok;
  }
  if (!state.is_dict()) {
    return raise(thread, TypeError, "state is not a dictionary");
  }
  return for_each_entry(state.as<Dict>(), [&](Value key, int64_t /*hash*/, Value value) -> Status {
    return set_attribute(thread, self, KR_TRY(attribute_name(thread, key)), value);
  });
}

Status refuse_deletion(Thread& thread, Value value, const char* name) {
  return value.is_absent() ? raise(thread, TypeError, "{} may not be deleted", name) : Ok;
}

Value null_if_none(Value value) {
  return value.is_none() ? Value() : value;
}

Status set_arguments(Thread& thread, ExceptionObject& self, Value arguments) {
  KR_TRY(refuse_deletion(thread, arguments, "args"));
  self.arguments = KR_TRY(to_tuple(thread, arguments));
  return Ok;
}

Status set_traceback(Thread& thread, ExceptionObject& self, Value traceback) {
  KR_TRY(refuse_deletion(thread, traceback, "__traceback__"));
  if (!traceback.is_none() && !traceback.is<Traceback>()) {
    return raise(thread, TypeError, "__traceback__ must be a traceback or None");
  }
  self.traceback = null_if_none(traceback);
  return Ok;
}

Status check_link(Thread& thread, Value link, const char* role) {
  if (!link.is_none() && !link.is<ExceptionObject>()) {
    return raise(thread, TypeError, "exception {} must be None or derive from BaseException", role);
  }
  return Ok;
}

Status set_context(Thread& thread, ExceptionObject& self, Value context) {
  KR_TRY(refuse_deletion(thread, context, "__context__"));
  KR_TRY(check_link(thread, context, "context"));
  self.context = null_if_none(context);
  return Ok;
}

Status set_cause(Thread& thread, ExceptionObject& self, Value cause) {
  KR_TRY(refuse_deletion(thread, cause, "__cause__"));
  KR_TRY(check_link(thread, cause, "cause"));
  self.suppress_context = true;
  self.cause = null_if_none(cause);
  return Ok;
}

Status set_suppress_context(Thread& thread, ExceptionObject& self, Value flag) {
  if (!flag.is_bool()) {
    return raise(thread, TypeError,
                 flag.is_absent() ? "can't delete numeric/char attribute"
                                  : "attribute value type must be bool");
  }
  self.suppress_context = flag == True;
  return Ok;
}

}  // namespace

RefTo<ExceptionObject> allocate_exception(Thread& thread, Value cls, Items arguments) {
  RefTo<ExceptionObject> exception = KR_TRY(allocate_as<ExceptionObject>(thread, cls));
  exception->arguments = KR_TRY(make_tuple(thread, arguments));
  return exception;
}

Status initialize_exception(Thread& thread, ExceptionObject& self, Arguments arguments) {
  if (has_keywords(arguments)) {
    return raise(thread, TypeError, "{!t}() takes no keyword arguments", self);
  }
  // Usually `__new__` has stored these very arguments.
  const Items stored = arguments_of(self)->items();
  if (!std::equal(stored.begin(), stored.end(), arguments.begin(), arguments.end())) {
    self.arguments = KR_TRY(make_tuple(thread, arguments));
  }
  return Ok;
}

Ref describe_exception(Thread& thread, ExceptionObject& self) {
  const RefTo<Tuple> arguments = arguments_of(self);
  if (arguments->size == 0) {
    return make_str(thread, "");
  }
  return str_of(thread, arguments->size == 1 ? arguments->items()[0] : Value(arguments));
}

Ref reduce_exception(Thread& thread, ExceptionObject& self) {
  const Ref state = KR_TRY(stored_attributes(thread, self));
  return make_reduction(thread, class_of(self), arguments_of(self)->items(), null_if_none(state));
}

Ref stored_attributes(Thread& thread, ExceptionObject& self) {
  const Value attributes = KR_TRY(instance_dict(thread, self));
  return dict_size(attributes) != 0 ? attributes : None;
}

Status add_note(Thread& thread, Value exception, Value note) {
  if (!note.is_str()) {
    return raise(thread, TypeError, "add_note() argument must be str, not {!t}", note);
  }
  Ref notes = KR_TRY(find_attribute(thread, exception, "__notes__"_name));
  if (notes.is_absent()) {
    notes = KR_TRY(make_list(thread, {}));
    KR_TRY(set_attribute(thread, exception, "__notes__"_name, notes));
  } else if (!notes.is_list()) {
    return raise(thread, TypeError, "Cannot add note: __notes__ is not a list");
  }
  return list_append(thread, notes, note);
}

void define_base_exception(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls, Arguments arguments) {
                     return allocate_exception(thread, cls, arguments);
                   });
  type.special("__init__(self, /, *args, **kwargs)", named<initialize_exception>);
  type.special("__str__(self, /)", named<describe_exception>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce_exception>);
  type.special("__setstate__(self, state, /)", named<set_state>);

  type.method("add_note(self, note, /)", "Add a str to show after the message.", named<add_note>);
  type.method("with_traceback(self, tb, /)", "Set __traceback__ and return the exception.",
              [](Thread& thread, ExceptionObject& self, Value traceback) -> Ref {
                KR_TRY(set_traceback(thread, self, traceback));
                return self;
              });

  define_dict_property(type);
  type.property(
      "args", nullptr, [](ExceptionObject& self) { return arguments_of(self); },
      named<set_arguments>);
  type.property(
      "__traceback__", nullptr, [](ExceptionObject& self) { return or_none(self.traceback); },
      named<set_traceback>);
  type.property(
      "__context__", "What was being handled when this was raised.",
      [](ExceptionObject& self) { return or_none(self.context); }, named<set_context>);
  type.property(
      "__cause__", "What this was raised from.",
      [](ExceptionObject& self) { return or_none(self.cause); }, named<set_cause>);
  type.property(
      "__suppress_context__", nullptr, [](ExceptionObject& self) { return self.suppress_context; },
      named<set_suppress_context>);
}

}  // namespace krait
