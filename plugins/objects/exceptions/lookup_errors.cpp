// The errors for something that was not found: a key, a name, an attribute or a module.
#include <span>

#include "containers/common.h"
#include "containers/dict.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

// A field that the constructor takes as a keyword.
struct KeywordField {
  const char* name;
  Field field;
};

KeywordField name_error_fields[] = {{"name"}};
KeywordField attribute_error_fields[] = {{"name"}, {"obj"}};
KeywordField import_error_fields[] = {{"name"}, {"path"}, {"name_from"}};
Field import_message_field;

void define_fields(const TypeBuilder& type, std::span<KeywordField> fields) {
  for (KeywordField& keyword : fields) {
    keyword.field.define(type, keyword.name);
  }
}

Status initialize(Thread& thread, ExceptionObject& self, const Arguments& arguments,
                  const char* class_name, std::span<KeywordField> fields) {
  KR_TRY(initialize_exception(thread, self, Items(arguments)));
  for (const KeywordField& keyword : fields) {
    keyword.field.set(self, Absent);
  }
  return for_each_keyword(arguments, [&](Value name, Value value) -> Status {
    const std::string_view text = KR_TRY(str_text(thread, name));
    for (const KeywordField& keyword : fields) {
      if (text == keyword.name) {
        keyword.field.set(self, value);
        return Ok;
      }
    }
    return raise(thread, TypeError, "{}() got an unexpected keyword argument '{}'", class_name,
                 name);
  });
}

// A copy of the `__dict__`, with those of the fields that are set.
Ref state_with(Thread& thread, ExceptionObject& self, std::span<KeywordField> fields) {
  const Ref attributes = KR_TRY(instance_dict(thread, self));
  Ref state = KR_TRY(copy_dict(thread, attributes.as<Dict>()));
  for (const KeywordField& keyword : fields) {
    if (const Ref value = keyword.field.get(self)) {
      KR_TRY(dict_set(thread, state, KR_TRY(intern(thread, keyword.name)), value));
    }
  }
  return state;
}

// `obj` is left out, since it often cannot be pickled.
Ref attribute_error_state(Thread& thread, ExceptionObject& self) {
  Ref state = KR_TRY(state_with(thread, self, std::span(attribute_error_fields).first(1)));
  KR_TRY(dict_set(thread, state, "args"_name, arguments_of(self)));
  return state;
}

Ref reduce_with(Thread& thread, ExceptionObject& self, Value state) {
  return make_reduction(thread, class_of(self), arguments_of(self)->items(),
                        dict_size(state) != 0 ? state : Value());
}

}  // namespace

Error raise_with_missing_name(Thread& thread, Value name, Value object) {
  const auto exception = RefTo<ExceptionObject>(thread.exception);
  if (is_raising(thread, AttributeError)) {
    const Field& name_field = attribute_error_fields[0].field;
    const Field& object_field = attribute_error_fields[1].field;
    if (!name_field.get(*exception) && !object_field.get(*exception)) {
      name_field.set(*exception, name);
      object_field.set(*exception, object);
    }
  } else if (is_raising(thread, NameError) && !name_error_fields[0].field.get(*exception)) {
    name_error_fields[0].field.set(*exception, name);
  }
  return {};
}

void define_key_error(const TypeBuilder& type) {
  // The argument is a key rather than a message, and even an empty str must show.
  type.special("__str__(self, /)", [](Thread& thread, ExceptionObject& self) {
    const RefTo<Tuple> arguments = arguments_of(self);
    return arguments->size == 1 ? repr_of(thread, arguments->items()[0])
                                : describe_exception(thread, self);
  });
}

void define_name_error(const TypeBuilder& type) {
  define_fields(type, name_error_fields);
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, ExceptionObject& self, Arguments arguments) {
                 return initialize(thread, self, arguments, "NameError", name_error_fields);
               });
}

void define_attribute_error(const TypeBuilder& type) {
  define_fields(type, attribute_error_fields);
  type.special("__init__(self, /, *args, **kwargs)", [](Thread& thread, ExceptionObject& self,
                                                        Arguments arguments) {
    return initialize(thread, self, arguments, "AttributeError", attribute_error_fields);
  });
  type.special("__getstate__(self, /)", named<attribute_error_state>);
  type.special("__reduce__(self, /)", [](Thread& thread, ExceptionObject& self) -> Ref {
    return reduce_with(thread, self, KR_TRY(attribute_error_state(thread, self)));
  });
}

void define_import_error(const TypeBuilder& type) {
  import_message_field.define(type, "msg");
  define_fields(type, import_error_fields);
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, ExceptionObject& self, Arguments arguments) {
                 import_message_field.set(self, arguments.size() == 1 ? arguments[0] : Absent);
                 return initialize(thread, self, arguments, "ImportError", import_error_fields);
               });
  type.special("__str__(self, /)", [](Thread& thread, ExceptionObject& self) {
    const Ref message = import_message_field.get(self);
    return message.is_exact<Str>() ? message : describe_exception(thread, self);
  });
  type.special("__reduce__(self, /)", [](Thread& thread, ExceptionObject& self) -> Ref {
    return reduce_with(thread, self, KR_TRY(state_with(thread, self, import_error_fields)));
  });
}

}  // namespace krait
