// types.GenericAlias: `list[int]` and the like.
#include "containers/common.h"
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

// A list of types, as `Callable` takes, is shown item by item.
Status append_argument(Thread& thread, StrBuilder& text, Value item) {
  if (!item.is_list() || true_kind(item) != KR_KIND_LIST) {
    return append_annotation(thread, text, item);
  }
  const Ref items = KR_TRY(to_tuple(thread, item));
  text.append("[");
  KR_TRY(append_annotations(thread, text, tuple_items(items), ", "));
  text.append("]");
  return Ok;
}

Ref repr(Thread& thread, GenericAlias& self) {
  StrBuilder text;
  text.append(self.is_starred ? "*" : "");
  KR_TRY(append_annotation(thread, text, self.origin));
  text.append(tuple_items(self.arguments).empty() ? "[()" : "[");
  const char* separator = "";
  for (const Value argument : tuple_items(self.arguments)) {
    text.append(std::exchange(separator, ", "));
    KR_TRY(append_argument(thread, text, argument));
  }
  text.append("]");
  return text.finish(thread);
}

constexpr std::string_view kOwnAttributes[] = {
    "__class__",       "__origin__",     "__args__",
    "__unpacked__",    "__parameters__", "__typing_unpacked_tuple_args__",
    "__mro_entries__", "__reduce_ex__",  "__reduce__"};
// These must not come from the origin either, but an alias has none of its own.
constexpr std::string_view kBlockedAttributes[] = {"__bases__", "__copy__", "__deepcopy__"};

// Most attributes are the origin's, even those that the alias inherits from `object`.
Ref get(Thread& thread, GenericAlias& self, Value given_name) {
  KR_TRY(check_stack(thread));
  const Ref name = KR_TRY(attribute_name(thread, given_name));
  const std::string_view text = TextView(name.as<Str>()).bytes();
  if (std::ranges::count(kOwnAttributes, text) + std::ranges::count(kBlockedAttributes, text) !=
      0) {
    return plain_get_attribute(thread, self, name);
  }
  return get_attribute(thread, self.origin, name);
}

Ref directory(Thread& thread, GenericAlias& self) {
  Ref names = KR_TRY(call_method(thread, "dir"_name, {world().builtins, self.origin}));
  for (const std::string_view own : kOwnAttributes) {
    if (const Ref name = KR_TRY(intern(thread, own)); !KR_TRY(contains(thread, names, name))) {
      KR_TRY(call_method(thread, "append"_name, {names, name}));
    }
  }
  for (const std::string_view blocked : kBlockedAttributes) {
    if (const Ref name = KR_TRY(intern(thread, blocked)); KR_TRY(contains(thread, names, name))) {
      KR_TRY(call_method(thread, "remove"_name, {names, name}));
    }
  }
  return names;
}

Ref subscript(Thread& thread, GenericAlias& self, Value given) {
  const Ref arguments = KR_TRY(substitute_type_parameters(thread, self, self.arguments, given));
  RefTo<GenericAlias> alias =
      KR_TRY(construct(thread, builtin<GenericAlias>(), self.origin, arguments));
  alias->is_starred = self.is_starred;
  return alias;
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
struct AliasIterator : Object {
  RefTo<GenericAlias> alias;  // null once the iterator is exhausted

  void traverse(Visitor& visit) { visit(alias); }
};

Ref iterate(Thread& thread, GenericAlias& self) {
  RefTo<AliasIterator> iterator = KR_TRY(allocate<AliasIterator>(thread));
  iterator->alias = self;
  return iterator;
}

Ref next_starred(Thread& thread, AliasIterator& self) {
  const RefTo<GenericAlias> alias = std::move(self.alias);
  if (!alias) {
    return Absent;
  }
  RefTo<GenericAlias> starred =
      KR_TRY(construct(thread, builtin<GenericAlias>(), alias->origin, alias->arguments));
  starred->is_starred = true;
  return starred;
}

Ref reduce(Thread& thread, GenericAlias& self) {
  if (!self.is_starred) {
    return make_reduction(thread, class_of(self), {self.origin, self.arguments});
  }
  const Ref plain = KR_TRY(make_generic_alias(thread, self.origin, self.arguments));
  return reduce_to_builtin(thread, "next"_name, {KR_TRY(get_iterator(thread, plain))});
}

// The name of whatever has a module and a qualified name, and is no alias; else Absent.
Ref dotted_name(Thread& thread, Value item) {
  if (!KR_TRY(find_attribute(thread, item, "__origin__"_name)).is_absent() &&
      !KR_TRY(find_attribute(thread, item, "__args__"_name)).is_absent()) {
    return Absent;
  }
  const Ref name = KR_TRY(find_attribute(thread, item, "__qualname__"_name));
  const Ref module =
      name.is_absent() ? name : KR_TRY(find_attribute(thread, item, "__module__"_name));
  if (module.is_absent_or_none()) {
    return Absent;
  }
  return KR_TRY(equals(thread, module, "builtins"_name)) ? str_of(thread, name)
                                                         : format(thread, "{}.{}", module, name);
}

}  // namespace

Status append_annotation(Thread& thread, StrBuilder& text, Value item) {
  if (item == Ellipsis || item == builtin<NoneType>()) {
    text.append(item == Ellipsis ? "..." : "None");
    return Ok;
  }
  const Ref name = KR_TRY(dotted_name(thread, item));
  return name.is_absent() ? text.append_repr(thread, item) : text.append_str(thread, name);
}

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
  type.special("__getitem__(self, key, /)", named<subscript>);
  type.special("__dir__(self, /)", named<directory>);
  type.special("__reduce__(self, /)", named<reduce>);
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
  type.property("__parameters__", "The type variables in the arguments.",
                [](Thread& thread, GenericAlias& self) {
                  return collect_type_parameters(thread, tuple_items(self.arguments));
                });
  type.property("__typing_unpacked_tuple_args__", nullptr, [](GenericAlias& self) {
    return self.is_starred && self.origin == builtin<Tuple>() ? Value(self.arguments) : None;
  });

  const TypeBuilder iterator =
      define_type<AliasIterator>(thread, "generic_alias_iterator", nullptr);
  iterator.iterator(named<next_starred>);
  iterator.special("__reduce__(self, /)", [](Thread& thread, AliasIterator& self) {
    return reduce_to_builtin(thread, "iter"_name,
                             {self.alias ? Value(self.alias) : world().empty_tuple});
  });
}

}  // namespace krait
