// The callables that take something from their one argument: items, attributes or a method's
// result.
#include "getters.h"

#include <string>
#include <vector>

namespace krait::operators {
namespace {

// Each remembers the arguments that made it, for its repr and for pickling.
struct Getter : Object {
  Ref arguments;  // a tuple
  Ref keywords;   // a dict, or null
  Ref prepared;   // a tuple: the arguments, in the form that a call wants
  Ref names;      // the keywords' names, or null

  void traverse(Visitor& visit) { visit(arguments, keywords, prepared, names); }
};

struct ItemGetter : Getter {};
struct AttributeGetter : Getter {};
struct MethodCaller : Getter {};

Ref intern_str(Thread& thread, Value name, const char* what) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "{} name must be a string", what);
  }
  return intern(thread, KR_TRY(str_text(thread, name)));
}

// One result alone, or a tuple of several.
template <class Fetch>
Ref fetch_each(Thread& thread, Items keys, Fetch fetch) {
  KR_TRY(check_stack(thread));
  if (keys.size() == 1) {
    return fetch(keys[0]);
  }
  RefVector results;
  results.reserve(keys.size());
  for (const Value key : keys) {
    results.push_back(KR_TRY(fetch(key)));
  }
  return make_tuple(thread, results);
}

template <class T>
RefTo<T> create_getter(Thread& thread, Value first, Items rest) {
  std::vector<Value> all{first};
  all.insert(all.end(), rest.begin(), rest.end());
  RefTo<T> self = KR_TRY(create<T>(thread));
  self->arguments = KR_TRY(make_tuple(thread, all));
  return self;
}

Ref new_item_getter(Thread& thread, Value /*cls*/, Value first, Arguments rest) {
  return create_getter<ItemGetter>(thread, first, rest);
}

Ref get_items(Thread& thread, ItemGetter& self, Value object) {
  return fetch_each(thread, tuple_items(self.arguments),
                    [&](Value key) { return get_item(thread, object, key); });
}

// "a.b" as the tuple of interned names ("a", "b").
Ref split_path(Thread& thread, Value path) {
  const Ref whole = KR_TRY(intern_str(thread, path, "attribute"));
  const Ref parts = KR_TRY(call_method(thread, "split"_name, {whole, "."_name}));
  RefVector names;
  for (const Value part : list_items(parts)) {
    names.push_back(KR_TRY(intern_str(thread, part, "attribute")));
  }
  return make_tuple(thread, names);
}

Ref new_attribute_getter(Thread& thread, Value /*cls*/, Value first, Arguments rest) {
  RefTo<AttributeGetter> self = KR_TRY(create_getter<AttributeGetter>(thread, first, rest));
  RefVector paths;
  for (const Value path : tuple_items(self->arguments)) {
    paths.push_back(KR_TRY(split_path(thread, path)));
  }
  self->prepared = KR_TRY(make_tuple(thread, paths));
  return self;
}

Ref get_attributes(Thread& thread, AttributeGetter& self, Value object) {
  return fetch_each(thread, tuple_items(self.prepared), [&](Value path) -> Ref {
    Ref reached = object;
    for (const Value name : tuple_items(path)) {
      reached = KR_TRY(get_attribute(thread, reached, name));
    }
    return reached;
  });
}

Ref new_method_caller(Thread& thread, Value /*cls*/, Value name, Arguments rest) {
  const Ref interned = KR_TRY(intern_str(thread, name, "method"));
  RefTo<MethodCaller> self = KR_TRY(create_getter<MethodCaller>(thread, interned, rest));
  const Items arguments = tuple_items(self->arguments);
  std::vector<Value> values(arguments.begin(), arguments.end());
  if (rest.keywords) {
    self->names = rest.keywords;
    self->keywords = KR_TRY(make_dict(thread));
    const Value* value = rest.end();
    for (const Value keyword : tuple_items(rest.keywords)) {
      KR_TRY(dict_set(thread, self->keywords, keyword, *value));
      values.push_back(*value++);
    }
  }
  self->prepared = KR_TRY(make_tuple(thread, values));
  return self;
}

Ref call_the_method(Thread& thread, MethodCaller& self, Value object) {
  KR_TRY(check_stack(thread));
  const Items prepared = tuple_items(self.prepared);
  std::vector<Value> values(prepared.begin(), prepared.end());
  const Value name = std::exchange(values[0], object);
  return call_method(thread, name, {values.data(), tuple_items(self.arguments).size(), self.names});
}

Ref list_arguments(Thread& thread, const Getter& self) {
  Ref text = KR_TRY(make_str(thread, ""));
  const char* separator = "";
  for (const Value argument : tuple_items(self.arguments)) {
    text = KR_TRY(format(thread, "{}{}{!r}", text, std::exchange(separator, ", "), argument));
  }
  for (const Value name : self.names ? tuple_items(self.names) : Items()) {
    const Ref value = KR_TRY(dict_get(thread, self.keywords, name));
    text = KR_TRY(format(thread, "{}, {}={!r}", text, name, value));
  }
  return text;
}

Ref represent(Thread& thread, Value self) {
  const Ref shown = KR_TRY(enter_repr(thread, self)) ? Ref("..."_name) : [&] {
    Ref text = list_arguments(thread, self.as<Getter>());
    leave_repr(thread, self);
    return text;
  }();
  return format(thread, "{}({})", type_name(type_of(self)), KR_TRY(shown));
}

Ref reduce(Thread& thread, Value object) {
  const Getter& self = object.as<Getter>();
  if (!self.names) {
    return make_tuple(thread, {type_of(object), self.arguments});
  }
  // A pickle passes no keywords, so a partial carries them.
  const Ref functools = KR_TRY(import_module(thread, "functools"));
  const Items arguments = tuple_items(self.arguments);
  const Items keyword_values = tuple_items(self.prepared).from(arguments.size());
  std::vector<Value> values{functools, type_of(object), arguments[0]};
  values.insert(values.end(), keyword_values.begin(), keyword_values.end());
  const Ref maker = KR_TRY(call_method(thread, "partial"_name, {values.data(), 3, self.names}));
  return make_tuple(thread, {maker, KR_TRY(make_tuple(thread, arguments.from(1)))});
}

template <class T, auto Construct, auto Call>
void define_getter(const ModuleBuilder& module, const char* name, const char* constructor,
                   const char* doc) {
  const TypeBuilder type = module.type<T>(name, doc);
  type.constructor(constructor, named<Construct>);
  type.special("__call__(self, obj, /)", named<Call>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.property("__text_signature__", nullptr, [] { return "(obj, /)"; });
}

}  // namespace

void define_getters(const ModuleBuilder& module) {
  define_getter<ItemGetter, new_item_getter, get_items>(
      module, "operator.itemgetter", "__new__(cls, item, /, *items)",
      "A callable that returns obj[item]; or a tuple, given several items.");
  define_getter<AttributeGetter, new_attribute_getter, get_attributes>(
      module, "operator.attrgetter", "__new__(cls, attr, /, *attrs)",
      "A callable that returns an attribute, whose name may have dots; or a tuple of several.");
  define_getter<MethodCaller, new_method_caller, call_the_method>(
      module, "operator.methodcaller", "__new__(cls, name, /, *args, **kwargs)",
      "A callable that returns obj.name(*args, **kwargs).");
}

}  // namespace krait::operators
