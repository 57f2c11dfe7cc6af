// The methods of collections.OrderedDict.
#include "ordered_dict.h"

namespace krait::collections {
namespace {

Value ordered_dict_type;

// It follows the dict's own layout.
struct Fields {
  KrValue attributes;  // the object model's own
  KeyOrder* order;     // made at the first need
};

Fields& fields_of(Value self) {
  return *static_cast<Fields*>(instance_data(self, ordered_dict_type));
}

// A subclass may override `__getitem__` and `__setitem__`, and expects to see them called.
bool is_exact(Value self) {
  return type_of(self) == ordered_dict_type;
}

// ---- Single entries ----

Result<Position> locate(Thread& thread, KeyOrder& order, Value key) {
  return order.find(thread, key, KR_TRY(hash_of(thread, key)));
}

Status store(Thread& thread, Value self, Value key, Value value) {
  KeyOrder& order = order_of(self);
  const size_t size_before = dict_size(self);
  KR_TRY(dict_set(thread, self, key, value));
  if (dict_size(self) > std::min(size_before, order.size())) {
    const int64_t hash = KR_TRY(hash_of(thread, key));
    if (KR_TRY(order.find(thread, key, hash)) == kNowhere) {
      order.append(key, hash);
    }
  }
  return Ok;
}

Ref pop(Thread& thread, Value self, Value key, Value fallback) {
  KeyOrder& order = order_of(self);
  const Position position = KR_TRY(locate(thread, order, key));
  const Ref stored_key = position == kNowhere ? Ref(key) : order.remove(position);
  const Ref value = KR_TRY(dict_pop(thread, self, stored_key));
  return or_key_error(thread, key, value.or_else(fallback));
}

Ref pop_item(Thread& thread, Value self, std::optional<bool> last) {
  KeyOrder& order = order_of(self);
  if (order.size() == 0) {
    return raise(thread, KeyError, "dictionary is empty");
  }
  const Ref key = order.remove(order.end(last.value_or(true)));
  return make_tuple(thread, {key, KR_TRY(or_key_error(thread, key, dict_pop(thread, self, key)))});
}

Status move_to_end(Thread& thread, Value self, Value key, std::optional<bool> last) {
  KeyOrder& order = order_of(self);
  const Position position = KR_TRY(locate(thread, order, key));
  if (position == kNowhere) {
    return raise_with(thread, KeyError, key);
  }
  order.move_to_end(position, last.value_or(true));
  return Ok;
}

Ref set_default(Thread& thread, Value self, Value key, Value fallback) {
  if (is_exact(self)) {
    if (Ref value = dict_get(thread, self, key); !value.is_absent()) {
      return value;
    }
  } else if (KR_TRY(contains(thread, self, key))) {
    return get_item(thread, self, key);
  }
  KR_TRY(set_item(thread, self, key, fallback.or_else(None)));
  return fallback.or_else(None);
}

// ---- Whole mappings ----

Status store_pair(Thread& thread, Value self, Value pair) {
  if (pair.has_exact_kind(KR_KIND_TUPLE) && tuple_items(pair).size() == 2) {
    return set_item(thread, self, tuple_items(pair)[0], tuple_items(pair)[1]);
  }
  const Ref iterator = KR_TRY(get_iterator(thread, pair));
  const Ref key = KR_TRY(next_item(thread, iterator));
  if (key.is_absent()) {
    return raise(thread, ValueError, "need more than 0 values to unpack");
  }
  const Ref value = KR_TRY(next_item(thread, iterator));
  if (value.is_absent()) {
    return raise(thread, ValueError, "need more than 1 value to unpack");
  }
  if (!KR_TRY(next_item(thread, iterator)).is_absent()) {
    return raise(thread, ValueError, "too many values to unpack (expected 2)");
  }
  return set_item(thread, self, key, value);
}

// `source` has `keys` or `items`, or is an iterable of pairs.
Status absorb(Thread& thread, Value self, Value source) {
  if (const Ref keys = KR_TRY(find_attribute(thread, source, "keys"_name)); !keys.is_absent()) {
    return for_each(thread, KR_TRY(call(thread, keys, {})), [&](Value key) -> Status {
      return set_item(thread, self, key, KR_TRY(get_item(thread, source, key)));
    });
  }
  const Ref items = KR_TRY(find_attribute(thread, source, "items"_name));
  const Ref pairs = items.is_absent() ? Ref(source) : KR_TRY(call(thread, items, {}));
  return for_each(thread, pairs, [&](Value pair) { return store_pair(thread, self, pair); });
}

Status update(Thread& thread, Value self, const Arguments& arguments, const char* complaint) {
  if (arguments.size() > 1) {
    return raise(thread, TypeError, complaint, arguments.size());
  }
  if (!arguments.empty()) {
    KR_TRY(absorb(thread, self, arguments[0]));
  }
  const Items names = arguments.keywords ? tuple_items(arguments.keywords) : Items();
  for (size_t i = 0; i < names.size(); ++i) {
    KR_TRY(set_item(thread, self, names[i], arguments.end()[i]));
  }
  return Ok;
}

Ref copy(Thread& thread, Value self) {
  Ref result = KR_TRY(call(thread, type_of(self), {}));
  // `__getitem__` may change the order, as an LRU cache's does, so the keys are listed first.
  const KeyOrder& order = order_of(self);
  RefVector keys;
  for (Position at = order.end(false); at != kNowhere; at = order.step(at, false)) {
    keys.push_back(order.key(at));
  }
  for (const Value key : keys) {
    KR_TRY(set_item(thread, result, key, KR_TRY(get_item(thread, self, key))));
  }
  return result;
}

Ref clear(Thread& thread, Value self) {
  const KeyOrder released_last = order_of(self).take();
  return call_dict_method(thread, "clear"_name, {self});
}

Ref from_keys(Thread& thread, Value cls, Value keys, Value value) {
  Ref result = KR_TRY(call(thread, cls, {}));
  KR_TRY(for_each(thread, keys,
                  [&](Value key) { return set_item(thread, result, key, value.or_else(None)); }));
  return result;
}

Ref unite(Thread& thread, Value left, Value right) {
  if (!left.is_dict() || !right.is_dict()) {
    return NotImplemented;
  }
  const Ref type = type_of(has_type(left, ordered_dict_type) ? left : right);
  Ref result = KR_TRY(call(thread, type, {left}));
  KR_TRY(absorb(thread, result, right));
  return result;
}

Result<bool> have_same_order(Thread& thread, const KeyOrder& left, const KeyOrder& right) {
  const std::pair versions(left.version(), right.version());
  Position ours = left.end(false);
  Position theirs = right.end(false);
  while (ours != kNowhere && theirs != kNowhere) {
    const bool is_equal = KR_TRY(equals(thread, left.key(ours), right.key(theirs)));
    if (versions != std::pair(left.version(), right.version())) {
      return raise_reordered(thread);
    }
    if (!is_equal) {
      return false;
    }
    ours = left.step(ours, false);
    theirs = right.step(theirs, false);
  }
  return ours == theirs;
}

template <bool kWantsEqual>
Ref test_equality(Thread& thread, Value self, Value other) {
  if (!other.is_dict()) {
    return NotImplemented;
  }
  const bool is_equal = KR_TRY(call_dict_method(thread, "__eq__"_name, {self, other})) == True &&
                        (!has_type(other, ordered_dict_type) ||
                         KR_TRY(have_same_order(thread, order_of(self), order_of(other))));
  return Value::from_bool(is_equal == kWantsEqual);
}

Ref represent(Thread& thread, Value self) {
  const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
  if (dict_size(self) == 0) {
    return format(thread, "{}()", name);
  }
  return guarded_repr(thread, self, "..."_name, [&]() -> Ref {
    const Ref entries = KR_TRY(make_dict(thread));
    KR_TRY(dict_update(thread, entries, self));
    return format(thread, "{}({!r})", name, entries);
  });
}

Ref reduce(Thread& thread, Value self) {
  const Ref state = KR_TRY(call_method(thread, "__getstate__"_name, {self}));
  const Ref entries =
      KR_TRY(get_iterator(thread, KR_TRY(call_method(thread, "items"_name, {self}))));
  return make_tuple(thread, {type_of(self), KR_TRY(make_tuple(thread, {})), state, None, entries});
}

Ref size_of(Thread& thread, Value self) {
  const Ref plain = KR_TRY(call_dict_method(thread, "__sizeof__"_name, {self}));
  return make_unsigned(thread, KR_TRY(to_int64(thread, plain)) + order_of(self).memory_size());
}

Value make_ordered_dict_type(Thread& thread) {
  KrTypeSpec spec{sizeof(KrTypeSpec),
                  KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_HAS_DICT,
                  "collections.OrderedDict",
                  "A dict whose order can be changed, and counts in comparisons.",
                  builtin_type(KR_KIND_DICT),
                  sizeof(Fields)};
  spec.traverse = [](KrObject* self, KrVisitor* visitor) {
    if (KeyOrder* order = fields_of(*self).order) {
      order->traverse(*static_cast<Visitor*>(visitor));
    }
  };
  spec.destroy = [](KrObject* self) { delete std::exchange(fields_of(*self).order, nullptr); };
  return make_type(thread, &spec);
}

void define_special_methods(const TypeBuilder& type) {
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, Value self, Arguments arguments) {
                 return update(thread, self, arguments, "expected at most 1 argument, got {}");
               });
  type.special("__setitem__(self, key, value, /)", named<store>);
  type.special("__delitem__(self, key, /)", [](Thread& thread, Value self, Value key) {
    return Status(static_cast<bool>(pop(thread, self, key, Absent)));
  });
  type.special("__eq__(self, value, /)", named<test_equality<true>>);
  type.special("__ne__(self, value, /)", named<test_equality<false>>);
  type.attribute("__hash__", None);
  type.binary_operator<unite>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__ior__(self, value, /)", [](Thread& thread, Value self, Value other) -> Ref {
    KR_TRY(absorb(thread, self, other));
    return self;
  });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__sizeof__(self, /)", named<size_of>);
}

}  // namespace

KeyOrder& order_of(Value self) {
  KeyOrder*& order = fields_of(self).order;
  if (order == nullptr) {
    order = new KeyOrder;
  }
  return *order;
}

void define_ordered_dict(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  if (!ordered_dict_type && !is_raising(thread)) {
    ordered_dict_type = make_ordered_dict_type(thread);
  }
  module.attribute("OrderedDict", ordered_dict_type);
  const TypeBuilder type(thread, ordered_dict_type);
  define_special_methods(type);
  type.method("move_to_end(self, /, key, last=True)",
              "Make key the last, or the first if last is false.", named<move_to_end>);
  type.method("popitem(self, /, last=True)",
              "Remove and return the last pair, or the first if last is false.", named<pop_item>);
  type.method("pop(self, /, key, default=<unrepresentable>)",
              "Remove key and return its value; or return default, or raise KeyError.", named<pop>);
  type.method("setdefault(self, /, key, default=None)",
              "Return the value for key, after storing default if it has none.",
              named<set_default>);
  type.method("update(self, /, *args, **kwargs)",
              "Store the entries of a mapping or an iterable of pairs, and then the keywords.",
              [](Thread& thread, Value self, Arguments arguments) {
                return update(thread, self, arguments,
                              "update() takes at most 1 positional argument ({} given)");
              });
  type.method("clear(self, /)", "Remove every entry.", named<clear>);
  type.method("copy(self, /)", "Return a shallow copy.", named<copy>);
  type.class_method("fromkeys(cls, /, iterable, value=None)",
                    "Return a new mapping from each item of iterable to value.", named<from_keys>);
  define_ordered_views(type);
}

}  // namespace krait::collections
