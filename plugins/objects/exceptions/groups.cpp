// BaseExceptionGroup: a message and a tuple of exceptions.
#include "exceptions/groups.h"

#include "containers/common.h"
#include "exceptions/classes.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

Field message_field;
Field members_field;
Field shown_members_field;  // the repr of the given sequence, unless that is a list or a tuple

Ref to_members(Thread& thread, Value sequence) {
  if (!has_special(sequence, Special::GetItem) || sequence.is_dict()) {
    return raise(thread, TypeError, "second argument (exceptions) must be a sequence");
  }
  Ref members = KR_TRY(to_tuple(thread, sequence));
  const Items items = tuple_items(members);
  if (items.empty()) {
    return raise(thread, ValueError, "second argument (exceptions) must be a non-empty sequence");
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!items[i].is<ExceptionObject>()) {
      return raise(thread, ValueError,
                   "Item {} of second argument (exceptions) is not an exception", i);
    }
  }
  return members;
}

// A group is an Exception only if all its members are, and a plain one is whenever they are.
Value choose_class(Thread& thread, Value cls, Items members) {
  const Value ordinary = builtin_exception(Exception);
  if (std::all_of(members.begin(), members.end(),
                  [&](Value member) { return has_type(member, ordinary); })) {
    return cls == builtin_exception(BaseExceptionGroup) ? builtin_exception(ExceptionGroup) : cls;
  }
  if (cls == builtin_exception(ExceptionGroup)) {
    raise(thread, TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
    return {};
  }
  if (is_subtype(cls, ordinary)) {
    raise(thread, TypeError, "Cannot nest BaseExceptions in '{}'", type_name(cls));
    return {};
  }
  return cls;
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  if (arguments.size() != 2) {
    return raise(thread, TypeError,
                 "BaseExceptionGroup.__new__() takes exactly 2 arguments ({} given)",
                 arguments.size());
  }
  if (!arguments[0].is_str()) {
    return raise(thread, TypeError, "BaseExceptionGroup.__new__() argument 1 must be str, not {}",
                 arguments[0].is_none() ? "None" : type_name(class_of(arguments[0])));
  }
  const Ref members = KR_TRY(to_members(thread, arguments[1]));
  const Value chosen = KR_TRY(choose_class(thread, cls, tuple_items(members)));
  const bool is_plain = arguments[1].is_list() || arguments[1].is_tuple();
  const Ref shown = is_plain ? Ref() : KR_TRY(repr_of(thread, arguments[1]));
  RefTo<ExceptionObject> group = KR_TRY(allocate_exception(thread, chosen, arguments));
  message_field.set(*group, arguments[0]);
  members_field.set(*group, members);
  shown_members_field.set(*group, shown);
  return group;
}

Ref message_of(ExceptionObject& self) {
  return message_field.get_or_none(self);
}

// It shows the members as they were given, whatever has become of that sequence.
Ref represent(Thread& thread, ExceptionObject& self) {
  Ref shown = shown_members_field.get(self);
  if (!shown) {
    const RefTo<Tuple> arguments = arguments_of(self);
    const bool was_list = arguments->size == 2 && arguments->items()[1].is_list();
    const Ref members = members_of(self);
    shown = KR_TRY(
        repr_of(thread, was_list ? KR_TRY(make_list(thread, tuple_items(members))) : members));
  }
  return format(thread, "{}({!r}, {})", Ref(class_of(self).name), message_of(self), shown);
}

Ref describe(Thread& thread, ExceptionObject& self) {
  const size_t count = tuple_items(members_of(self)).size();
  return format(thread, "{} ({} sub-exception{})", message_of(self), count, count > 1 ? "s" : "");
}

}  // namespace

bool is_exception_group(Value value) {
  return value.is<ExceptionObject>() && has_type(value, builtin_exception(BaseExceptionGroup));
}

Ref members_of(Value group) {
  const Ref members = members_field.get(group.as<ExceptionObject>());
  return members ? Value(members) : world().empty_tuple;
}

void define_exception_group(const TypeBuilder& type) {
  make_generic(type);
  // Read-only properties replace the fields' own descriptors.
  message_field.define(type, "message");
  members_field.define(type, "exceptions");
  shown_members_field.define(type, "exceptions");
  type.property("message", nullptr, named<message_of>);
  type.property("exceptions", nullptr, named<members_of>);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__str__(self, /)", named<describe>);
  type.method(
      "derive(self, excs, /)", "Return a group of excs with this group's message.",
      [](Thread& thread, ExceptionObject& self, Value members) {
        return call(thread, builtin_exception(BaseExceptionGroup), {message_of(self), members});
      });
  type.method("split(self, matcher_value, /)",
              "Return the part that matches a class or a predicate, and the rest.",
              named<split_group>);
  type.method("subgroup(self, matcher_value, /)",
              "Return the part that matches a class or a predicate, or None.",
              named<select_subgroup>);
}

}  // namespace krait
