// The module `_collections`: the deque's iterators, defaultdict, and what speeds up namedtuple and
// Counter.
#include <algorithm>

#include "deque.h"
#include "ordered_dict.h"

namespace krait::collections {
namespace {

// ---- Iterators ----

template <bool kIsReversed>
struct Iterator : Object {
  RefTo<Deque> deque;
  uint64_t version = 0;
  size_t remaining = 0;

  void traverse(Visitor& visit) { visit(deque); }
};

template <bool kIsReversed>
Ref iterate(Thread& thread, Deque& deque, std::optional<int64_t> skipped) {
  RefTo<Iterator<kIsReversed>> self = KR_TRY(create<Iterator<kIsReversed>>(thread));
  self->deque = deque;
  self->version = deque.version;
  self->remaining =
      deque.size - std::min<size_t>(std::max<int64_t>(skipped.value_or(0), 0), deque.size);
  return self;
}

template <bool kIsReversed>
Ref next(Thread& thread, Iterator<kIsReversed>& self) {
  Deque& deque = *self.deque;
  if (deque.version != self.version && (!kIsReversed || self.remaining != 0)) {
    self.remaining = 0;
    return raise_mutated(thread);
  }
  if (self.remaining == 0) {
    return Absent;
  }
  --self.remaining;
  return deque[kIsReversed ? self.remaining : deque.size - 1 - self.remaining];
}

template <bool kIsReversed>
void define_iterator(const ModuleBuilder& module, const char* name) {
  using Self = Iterator<kIsReversed>;
  const TypeBuilder type = module.type<Self>(name, nullptr);
  type.constructor("__new__(cls, deque, index=0, /)",
                   [](Thread& thread, Value /*cls*/, Deque& deque, std::optional<int64_t> skipped) {
                     return iterate<kIsReversed>(thread, deque, skipped);
                   });
  type.iterator(named<next<kIsReversed>>);
  type.special("__length_hint__(self, /)", [](Self& self) { return self.remaining; });
  type.special("__reduce__(self, /)", [](Thread& thread, Self& self) -> Ref {
    const Value done = Value::from_small_int(self.deque->size - self.remaining);
    return make_tuple(thread, {type_of(self), KR_TRY(make_tuple(thread, {self.deque, done}))});
  });
}

// ---- defaultdict ----

Value default_dict_type;

// It follows the dict's own layout. Null stands for None.
KrValue& factory_slot(Value self) {
  return *static_cast<KrValue*>(instance_data(self, default_dict_type));
}

Ref factory_of(Value self) {
  const Value factory = factory_slot(self);
  return factory ? factory : None;
}

Ref initialize(Thread& thread, Value self, Arguments arguments) {
  const Value factory = arguments.empty() ? None : arguments[0];
  if (!factory.is_none() && !is_callable(factory)) {
    return raise(thread, TypeError, "first argument must be callable or None");
  }
  replace(factory_slot(self), factory);
  const Items rest = arguments.from(arguments.empty() ? 0 : 1);
  const size_t keyword_count = arguments.keywords ? tuple_items(arguments.keywords).size() : 0;
  std::vector<Value> values{self};
  values.insert(values.end(), rest.begin(), rest.end() + keyword_count);
  return call_dict_method(thread, "__init__"_name,
                          {values.data(), rest.size() + 1, arguments.keywords});
}

Ref supply_missing(Thread& thread, Value self, Value key) {
  const Ref factory = factory_of(self);
  if (factory.is_none()) {
    return raise_with(thread, KeyError, key);
  }
  // The factory may have stored the key itself, and then that value stands.
  const Ref value = KR_TRY(call(thread, factory, {}));
  Ref stored = KR_TRY(dict_get(thread, self, key));
  if (!stored.is_absent()) {
    return stored;
  }
  KR_TRY(set_item(thread, self, key, value));
  return value;
}

Ref copy_with(Thread& thread, Value model, Value entries) {
  return call(thread, type_of(model), {factory_of(model), entries});
}

Ref unite(Thread& thread, Value left, Value right) {
  if (!left.is_dict() || !right.is_dict()) {
    return NotImplemented;
  }
  Ref result = KR_TRY(copy_with(thread, has_type(left, default_dict_type) ? left : right, left));
  KR_TRY(call_dict_method(thread, "update"_name, {result, right}));
  return result;
}

Ref represent(Thread& thread, Value self) {
  const Ref entries = KR_TRY(call_dict_method(thread, "__repr__"_name, {self}));
  const Ref factory = factory_of(self);
  const Ref shown =
      KR_TRY(guarded_repr(thread, factory, "..."_name, [&] { return repr_of(thread, factory); }));
  const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
  return format(thread, "{}({}, {})", name, shown, entries);
}

Ref reduce(Thread& thread, Value self) {
  const Ref factory = factory_of(self);
  const Ref arguments = KR_TRY(make_tuple(thread, Items(&factory, factory.is_none() ? 0 : 1)));
  const Ref entries =
      KR_TRY(get_iterator(thread, KR_TRY(call_method(thread, "items"_name, {self}))));
  return make_tuple(thread, {type_of(self), arguments, None, None, entries});
}

void define_default_dict(const ModuleBuilder& module) {
  KrTypeSpec spec{
      sizeof(KrTypeSpec),
      KR_TYPE_SUBCLASSABLE,
      "collections.defaultdict",
      "defaultdict(default_factory=None, /, ...): a dict that fills in missing keys.\n\n"
      "It calls default_factory for their values. The other arguments are a dict's.",
      builtin_type(KR_KIND_DICT),
      sizeof(Value)};
  spec.traverse = [](KrObject* self, KrVisitor* visitor) {
    (*static_cast<Visitor*>(visitor))(factory_slot(*self));
  };
  spec.destroy = [](KrObject* self) { replace(factory_slot(*self), {}); };
  if (!default_dict_type && !is_raising(module.thread())) {
    default_dict_type = make_type(module.thread(), &spec);
  }
  module.attribute("defaultdict", default_dict_type);
  const TypeBuilder type(module.thread(), default_dict_type);
  type.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.binary_operator<unite>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.method("__missing__(self, key, /)", "Store and return a new value for key.",
              named<supply_missing>);
  for (const char* signature : {"copy(self, /)", "__copy__(self, /)"}) {
    type.method(signature, "Return a shallow copy.",
                [](Thread& thread, Value self) { return copy_with(thread, self, self); });
  }
  type.property(
      "default_factory", "What makes the value for a missing key.", named<factory_of>,
      [](Value self, Value factory) { replace(factory_slot(self), factory.or_else(None)); });
}

// ---- namedtuple and Counter ----

struct TupleGetter : Object {
  size_t index = 0;
  Ref doc;

  void traverse(Visitor& visit) { visit(doc); }
};

Ref get_field(Thread& thread, TupleGetter& self, Value tuple) {
  if (tuple.is_none()) {
    return self;
  }
  if (!tuple.is_tuple()) {
    return raise(thread, TypeError,
                 "descriptor for index '{}' for tuple subclasses doesn't apply to a '{!t}' object",
                 self.index, tuple);
  }
  const Items items = tuple_items(tuple);
  return self.index < items.size() ? Ref(items[self.index])
                                   : raise(thread, IndexError, "tuple index out of range");
}

void define_tuple_getter(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<TupleGetter>("collections._tuplegetter", nullptr);
  type.constructor("__new__(cls, index, doc, /)",
                   [](Thread& thread, Value cls, int64_t index, Value doc) -> Ref {
                     RefTo<TupleGetter> self = KR_TRY(create<TupleGetter>(thread, cls));
                     self->index = index;
                     self->doc = doc;
                     return self;
                   });
  type.special("__get__(self, instance, owner=None, /)", named<get_field>);
  type.special("__set__(self, instance, value, /)", [](Thread& thread) -> Status {
    return raise(thread, AttributeError, "can't set attribute");
  });
  type.special("__delete__(self, instance, /)", [](Thread& thread) -> Status {
    return raise(thread, AttributeError, "can't delete attribute");
  });
  type.special("__repr__(self, /)", [](Thread& thread, TupleGetter& self) {
    return format(thread, "_tuplegetter({}, {!r})", self.index, Ref(self.doc));
  });
  type.special("__reduce__(self, /)", [](Thread& thread, TupleGetter& self) -> Ref {
    const Ref index = KR_TRY(make_int(thread, self.index));
    return make_tuple(thread, {type_of(self), KR_TRY(make_tuple(thread, {index, self.doc}))});
  });
  type.property(
      "__doc__", nullptr, [](TupleGetter& self) { return self.doc; },
      [](TupleGetter& self, Value doc) { self.doc = doc.or_else(None); });
}

Result<bool> acts_as_dict(Thread& thread, Value mapping) {
  for (const Value name : {"get"_name, "__setitem__"_name}) {
    if (!mapping.is_dict() || KR_TRY(get_attribute(thread, type_of(mapping), name)) !=
                                  KR_TRY(get_attribute(thread, builtin_type(KR_KIND_DICT), name))) {
      return false;
    }
  }
  return true;
}

Status count_elements(Thread& thread, Value mapping, Value iterable) {
  constexpr Value kZero = Value::from_small_int(0);
  const bool is_plain = KR_TRY(acts_as_dict(thread, mapping));
  return for_each(thread, iterable, [&](Value key) -> Status {
    const Ref before = KR_TRY(is_plain ? dict_get(thread, mapping, key)
                                       : call_method(thread, "get"_name, {mapping, key, kZero}));
    const Ref after =
        KR_TRY(binary_operation(thread, KR_ADD, before.or_else(kZero), Value::from_small_int(1)));
    return is_plain ? dict_set(thread, mapping, key, after) : set_item(thread, mapping, key, after);
  });
}

}  // namespace

void define_deque_iterators(const ModuleBuilder& module, const TypeBuilder& deque) {
  define_iterator<false>(module, "collections._deque_iterator");
  define_iterator<true>(module, "collections._deque_reverse_iterator");
  deque.special("__iter__(self, /)", named<iterate<false>>);
  deque.special("__reversed__(self, /)", named<iterate<true>>);
}

}  // namespace krait::collections

KRAIT_MODULE(_collections, module) {
  using namespace krait::collections;
  module.attribute("__doc__", "The native part of `collections`.");
  define_deque(module);
  define_default_dict(module);
  define_ordered_dict(module);
  define_tuple_getter(module);
  module.function("_count_elements(mapping, iterable, /)",
                  "Add one to the mapping's entry for each item.", krait::named<count_elements>);
}
