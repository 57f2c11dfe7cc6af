// types.GenericAlias: `list[int]` and the like.
#include "model.h"
#include "types/hierarchy.h"
#include "typing/typing.h"

namespace krait {
namespace {

struct GenericAlias : Object {
  Ref origin;
  Ref arguments;  // a tuple
  bool is_starred = false;

  void traverse(Visitor& visit) { visit(origin, arguments); }
};

RefTo<GenericAlias> construct(Thread& thread, Value cls, Value origin, Value arguments) {
  Ref tuple = arguments.is_tuple() ? Ref(arguments) : KR_TRY(make_tuple(thread, {arguments}));
  RefTo<GenericAlias> alias = KR_TRY(allocate_as<GenericAlias>(thread, cls));
  alias->origin = origin;
  alias->arguments = std::move(tuple);
  return alias;
}

Status append_annotation(Thread& thread, StrBuilder& text, Value item) {
  KR_TRY(check_stack(thread));
  if (item == Ellipsis || item == builtin<NoneType>()) {
    text.append(item == Ellipsis ? "..." : "None");
  } else if (item.is_type()) {
    text.append(KR_TRY(full_name(thread, item.as<Type>())));
  } else if (item.is_exact<List>()) {
    text.append("[");
    const Ref items = KR_TRY(to_tuple(thread, item));
    KR_TRY(append_annotations(thread, text, tuple_items(items), ", "));
    text.append("]");
  } else {
    return text.append_repr(thread, item);
  }
  return Ok;
}

Ref repr(Thread& thread, GenericAlias& self) {
  StrBuilder text;
  text.append(self.is_starred ? "*" : "");
  KR_TRY(append_annotation(thread, text, self.origin));
  text.append(tuple_items(self.arguments).empty() ? "[()" : "[");
  KR_TRY(append_annotations(thread, text, tuple_items(self.arguments), ", "));
  text.append("]");
  return text.finish(thread);
}

// Most attributes are the origin's, even those that the alias inherits from `object`.
Ref get(Thread& thread, GenericAlias& self, Value given_name) {
  KR_TRY(check_stack(thread));
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  const Value own[] = {"__class__"_name,   "__bases__"_name,     "__origin__"_name,
                       "__args__"_name,    "__unpacked__"_name,  "__mro_entries__"_name,
                       "__reduce__"_name,  "__reduce_ex__"_name, "__copy__"_name,
                       "__deepcopy__"_name};
  if (std::find(own, std::end(own), name) != std::end(own)) {
    return plain_get_attribute(thread, self, name);
  }
  return get_attribute(thread, self.origin, name);
}

Ref instantiate_origin(Thread& thread, GenericAlias& self, Arguments arguments) {
  Ref instance = KR_TRY(call(thread, self.origin, arguments));
  if (!set_attribute(thread, instance, "__orig_class__"_name, self).ok()) {
    KR_TRY(Status(catch_exception(thread, AttributeError) || catch_exception(thread, TypeError)));
  }
  return instance;
}

Ref equal(Thread& thread, GenericAlias& self, Value other) {
  if (!is_native<GenericAlias>(other)) {
    return NotImplemented;
  }
  const auto& that = other.as<GenericAlias>();
  return Value::from_bool(self.is_starred == that.is_starred &&
                          KR_TRY(equals(thread, self.origin, that.origin)) &&
                          KR_TRY(equals(thread, self.arguments, that.arguments)));
}

// `*tuple[int]` iterates, and gets the starred form.
Ref iterate(Thread& thread, GenericAlias& self) {
  const RefTo<GenericAlias> starred =
      KR_TRY(construct(thread, builtin<GenericAlias>(), self.origin, self.arguments));
  starred->is_starred = true;
  return get_iterator(thread, KR_TRY(make_tuple(thread, {starred})));
}

}  // namespace

Status append_annotations(Thread& thread, StrBuilder& text, Items items, const char* separator) {
  for (size_t i = 0; i < items.size(); ++i) {
    text.append(i == 0 ? "" : separator);
    KR_TRY(append_annotation(thread, text, items[i]));
  }
  return Ok;
}

Ref make_generic_alias(Thread& thread, Value origin, Value arguments) {
  return construct(thread, builtin<GenericAlias>(), origin, arguments);
}

void make_generic(const TypeBuilder& type) {
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                    named<make_generic_alias>);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<GenericAlias>(
      thread, "types.GenericAlias", "A class with type arguments, such as list[int].",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  make_unionable(type);
  type.constructor("__new__(cls, origin, args, /)", named<construct>);
  type.special("__repr__(self, /)", named<repr>);
  type.special("__getattribute__(self, name, /)", named<get>);
  type.special("__call__(self, /, *args, **kwargs)", named<instantiate_origin>);
  type.special("__iter__(self, /)", named<iterate>);
  type.special("__eq__(self, value, /)", named<equal>);
  type.special("__hash__(self, /)", [](Thread& thread, GenericAlias& self) -> Result<int64_t> {
    return KR_TRY(hash_of(thread, self.origin)) ^ KR_TRY(hash_of(thread, self.arguments));
  });
  type.special("__mro_entries__(self, bases, /)", [](Thread& thread, GenericAlias& self) {
    return make_tuple(thread, {self.origin});
  });
  type.special("__instancecheck__(self, instance, /)", [](Thread& thread) -> Status {
    return raise(thread, TypeError, "isinstance() argument 2 cannot be a parameterized generic");
  });
  type.special("__subclasscheck__(self, subclass, /)", [](Thread& thread) -> Status {
    return raise(thread, TypeError, "issubclass() argument 2 cannot be a parameterized generic");
  });
  type.property("__origin__", nullptr, [](GenericAlias& self) { return self.origin; });
  type.property("__args__", nullptr, [](GenericAlias& self) { return self.arguments; });
  type.property("__unpacked__", nullptr, [](GenericAlias& self) { return self.is_starred; });
}

}  // namespace krait
