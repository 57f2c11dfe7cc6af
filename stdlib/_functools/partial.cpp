// `partial`, and the `Placeholder` that leaves a gap among its arguments.
#include <algorithm>
#include <vector>

#include "common.h"

namespace krait::functools {
namespace {

struct Placeholder : Object {};

Value placeholder;

struct Partial : ObjectWithDict {
  Ref function;
  Ref arguments;  // a tuple
  Ref keywords;   // a dict, which the program can reach and change

  void traverse(Visitor& visit) { visit(function, arguments, keywords); }
};

// `stored`, with its placeholders filled from the front of `given`, and then the rest of `given`.
RefVector merge(Items stored, Items given) {
  RefVector merged;
  merged.reserve(stored.size() + given.size());
  const Value* next = given.begin();
  for (const Value value : stored) {
    merged.emplace_back(value == placeholder && next != given.end() ? *next++ : value);
  }
  merged.insert(merged.end(), next, given.end());
  return merged;
}

// A copy of the dict `stored`, if there is one, with the keywords of `given` added.
Ref merge_keywords(Thread& thread, Value stored, Arguments given) {
  Ref merged = KR_TRY(stored ? call_method(thread, "copy"_name, {stored}) : make_dict(thread));
  const Value* value = given.end();
  for (const Value name : given.keywords ? tuple_items(given.keywords) : Items()) {
    KR_TRY(dict_set(thread, merged, name, *value++));
  }
  return merged;
}

Status check_last_argument(Thread& thread, Items arguments) {
  if (!arguments.empty() && arguments[arguments.size() - 1] == placeholder) {
    return raise(thread, TypeError, "trailing Placeholders are not allowed");
  }
  return Ok;
}

// A partial of a partial can be one partial, unless the inner one has more to it.
Result<bool> can_flatten(Thread& thread, Value function) {
  return is_native<Partial>(function) &&
         KR_TRY(get_attribute(thread, type_of(function), "__call__"_name)) ==
             KR_TRY(get_attribute(thread, native_type<Partial>, "__call__"_name)) &&
         !KR_TRY(is_true(thread, KR_TRY(get_attribute(thread, function, "__dict__"_name))));
}

Ref construct(Thread& thread, Value cls, Value function, Arguments given) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "the first argument must be callable");
  }
  KR_TRY(check_last_argument(thread, given));
  const Items keyword_values(given.end(), given.keywords ? tuple_items(given.keywords).size() : 0);
  if (std::count(keyword_values.begin(), keyword_values.end(), placeholder) != 0) {
    return raise(thread, TypeError, "Placeholder cannot be passed as a keyword argument");
  }
  const Partial* inner = KR_TRY(can_flatten(thread, function)) ? &function.as<Partial>() : nullptr;
  Ref keywords = KR_TRY(merge_keywords(thread, inner != nullptr ? inner->keywords : Ref(), given));
  Ref arguments = KR_TRY(
      make_tuple(thread, merge(inner != nullptr ? tuple_items(inner->arguments) : Items(), given)));
  RefTo<Partial> self = KR_TRY(create<Partial>(thread, cls));
  self->function = inner != nullptr ? inner->function : Ref(function);
  self->arguments = std::move(arguments);
  self->keywords = std::move(keywords);
  return self;
}

Ref invoke(Thread& thread, Partial& self, Arguments given) {
  KR_TRY(check_stack(thread));
  const Ref function = self.function;
  const Items stored = tuple_items(self.arguments);
  const size_t gaps = std::count(stored.begin(), stored.end(), placeholder);
  if (given.size() < gaps) {
    return raise(thread, TypeError,
                 "missing positional arguments in 'partial' call; expected at least {}, got {}",
                 gaps, given.size());
  }
  RefVector values = merge(stored, given);
  const size_t positional_count = values.size();
  if (!given.keywords && dict_size(self.keywords) == 0) {
    return call(thread, function, Items(values));
  }
  const Ref keywords = KR_TRY(merge_keywords(thread, self.keywords, given));
  std::vector<Value> names;
  Value name;
  Value value;
  for (size_t cursor = 0; dict_next(keywords, &cursor, &name, &value);) {
    if (!name.is_str()) {
      return raise(thread, TypeError, "keywords must be strings");
    }
    names.push_back(name);
    values.emplace_back(value);
  }
  return call(thread, function,
              {values.data(), positional_count, KR_TRY(make_tuple(thread, names))});
}

Ref describe(Thread& thread, Partial& self) {
  // A repr may call `__setstate__`, so take everything first.
  const Ref arguments = self.arguments;
  const Ref function = self.function;
  const Ref keywords = KR_TRY(merge_keywords(thread, self.keywords, {}));
  Ref text = KR_TRY(repr_of(thread, function));
  for (const Value argument : tuple_items(arguments)) {
    text = KR_TRY(format(thread, "{}, {!r}", text, argument));
  }
  Value name;
  Value value;
  for (size_t cursor = 0; dict_next(keywords, &cursor, &name, &value);) {
    text = KR_TRY(format(thread, "{}, {}={!r}", text, name, value));
  }
  const Ref module = KR_TRY(get_attribute(thread, type_of(self), "__module__"_name));
  const Ref type = KR_TRY(get_attribute(thread, type_of(self), "__qualname__"_name));
  return format(thread, "{}.{}({})", module, type, text);
}

Ref represent(Thread& thread, Partial& self) {
  if (KR_TRY(enter_repr(thread, self))) {
    return "..."_name;
  }
  Ref text = describe(thread, self);
  leave_repr(thread, self);
  return text;
}

Ref reduce(Thread& thread, Partial& self) {
  const Ref attributes = KR_TRY(get_attribute(thread, self, "__dict__"_name));
  const Value saved = KR_TRY(is_true(thread, attributes)) ? Value(attributes) : None;
  const Ref state =
      KR_TRY(make_tuple(thread, {self.function, self.arguments, self.keywords, saved}));
  return make_tuple(thread, {type_of(self), KR_TRY(make_tuple(thread, {self.function})), state});
}

Status restore(Thread& thread, Partial& self, Value state) {
  const Items parts = state.is_tuple() ? tuple_items(state) : Items();
  const auto is_dict_or_none = [](Value value) { return value.is_dict() || value.is_none(); };
  if (parts.size() != 4 || !is_callable(parts[0]) || !parts[1].is_tuple() ||
      !is_dict_or_none(parts[2]) || !is_dict_or_none(parts[3])) {
    return raise(thread, TypeError, "invalid partial state");
  }
  KR_TRY(check_last_argument(thread, tuple_items(parts[1])));
  Ref keywords = parts[2];
  if (!keywords.has_exact_kind(KR_KIND_DICT)) {
    keywords = KR_TRY(call(thread, builtin_type(KR_KIND_DICT),
                           Items(parts.data() + 2, parts[2].is_none() ? 0 : 1)));
  }
  self.arguments = KR_TRY(to_tuple(thread, parts[1]));
  self.function = parts[0];
  self.keywords = std::move(keywords);
  const Ref attributes = parts[3].is_none() ? KR_TRY(make_dict(thread)) : Ref(parts[3]);
  return set_attribute(thread, self, "__dict__"_name, attributes);
}

void define_placeholder(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Placeholder>("functools._PlaceholderType", "The type of Placeholder.");
  type.constructor("__new__(cls, /)", [] { return placeholder; });
  type.special("__repr__(self, /)", [] { return "Placeholder"; });
  type.special("__reduce__(self, /)", [] { return "Placeholder"; });
  if (!placeholder && !is_raising(module.thread())) {
    placeholder = create<Placeholder>(module.thread()).leak();
  }
  module.attribute("Placeholder", placeholder);
}

}  // namespace

void define_partial(const ModuleBuilder& module) {
  define_placeholder(module);
  const TypeBuilder type =
      module.type<Partial>("functools.partial", "A function with some of its arguments supplied.",
                           KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, func, /, *args, **keywords)", named<construct>);
  type.special("__call__(self, /, *args, **kwargs)", named<invoke>);
  type.special("__get__(self, instance, owner=None, /)", named<bind_as_method>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__setstate__(self, state, /)", named<restore>);
  type.class_method("__class_getitem__(cls, item, /)", "Return a generic alias.",
                    named<make_generic_alias>);
  type.property("func", "What is called.", [](Partial& self) { return self.function; });
  type.property("args", "The first arguments.", [](Partial& self) { return self.arguments; });
  type.property("keywords", "The keyword arguments.", [](Partial& self) { return self.keywords; });
}

}  // namespace krait::functools
