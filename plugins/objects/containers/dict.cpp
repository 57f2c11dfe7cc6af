// dict: a mapping that remembers the order of its keys.
#include "containers/dict.h"

#include "containers/common.h"
#include "containers/set.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

Ref to_pair(Thread& thread, Value element, int64_t number) {
  if (element.is_exact<Tuple>()) {
    return element;
  }
  const Ref iterator = get_iterator(thread, element);
  if (!iterator && catch_exception(thread, TypeError)) {
    raise(thread, TypeError, "object is not iterable");
  }
  Ref pair = iterator ? to_tuple(thread, iterator) : Error{};
  if (!pair && is_raising(thread, TypeError)) {
    return raise_with_note(
        thread, "Cannot convert dictionary update sequence element #{} to a sequence", number);
  }
  return pair;
}

// `source` is a mapping, or an iterable of pairs.
Status absorb(Thread& thread, Dict& self, Value source) {
  if (source.is_exact<Dict>() || !KR_TRY(find_attribute(thread, source, "keys"_name)).is_absent()) {
    return dict_update(thread, self, source);
  }
  int64_t number = 0;
  return for_each(thread, source, [&](Value element) -> Status {
    const Ref pair = KR_TRY(to_pair(thread, element, number));
    const Items items = tuple_items(pair);
    if (items.size() != 2) {
      return raise(thread, ValueError,
                   "dictionary update sequence element #{} has length {}; 2 is required", number,
                   items.size());
    }
    ++number;
    return dict_set(thread, self, items[0], items[1]);
  });
}

Status update(Thread& thread, Dict& self, const Arguments& arguments, const char* function) {
  KR_TRY(check_argument_count(thread, function, arguments.size(), 0, 1));
  if (!arguments.empty()) {
    KR_TRY(absorb(thread, self, arguments[0]));
  }
  return for_each_keyword(
      arguments, [&](Value name, Value value) { return dict_set(thread, self, name, value); });
}

Ref subscript(Thread& thread, Value self, Value key) {
  Ref value = dict_get(thread, self, key);
  if (!value.is_absent()) {
    return value;
  }
  if (!self.is_exact<Dict>()) {
    const Ref missing = KR_TRY(find_special_method(thread, self, "__missing__"_name));
    if (!missing.is_absent()) {
      return call(thread, missing, {key});
    }
  }
  return raise_with(thread, KeyError, key);
}

Status delete_key(Thread& thread, Value self, Value key) {
  return KR_TRY(dict_pop(thread, self, key)).is_absent() ? raise_with(thread, KeyError, key) : Ok;
}

Result<bool> has_key(Thread& thread, Dict& self, Value key) {
  return KR_TRY(find_entry(thread, self, key, KR_TRY(hash_dict_key(thread, key)))) >= 0;
}

Ref get(Thread& thread, Value self, Value key, Value fallback) {
  Ref value = dict_get(thread, self, key);
  if (value.is_absent()) {
    return fallback.or_else(None);
  }
  return value;
}

Ref set_default(Thread& thread, Dict& self, Value key, Value fallback) {
  const int64_t hash = KR_TRY(hash_dict_key(thread, key));
  const int64_t index = KR_TRY(find_entry(thread, self, key, hash));
  if (index >= 0) {
    return self.entries[index].value;
  }
  KR_TRY(add_entry(thread, self, key, hash, fallback.or_else(None)));
  return fallback.or_else(None);
}

Ref pop(Thread& thread, Dict& self, Value key, Value fallback) {
  Ref value = self.size == 0 ? Ref(Absent) : dict_pop(thread, self, key);
  if (!value.is_absent()) {
    return value;
  }
  return fallback.is_absent() ? raise_with(thread, KeyError, key) : Ref(fallback);
}

Ref pop_item(Thread& thread, Dict& self) {
  if (self.size == 0) {
    return raise(thread, KeyError, "popitem(): dictionary is empty");
  }
  const RemovedEntry entry = remove_last_entry(self);
  return make_pair(thread, entry.key, entry.value);
}

void clear(Dict& self) {
  while (self.is_of_class && self.size != 0) {  // its class must hear of each before it is released
    remove_last_entry(self);
  }
  self.clear_references();
}

Ref from_keys(Thread& thread, Value cls, Value keys, Value value) {
  Ref result = KR_TRY(call(thread, cls, {}));
  const auto add_hashed = [&](Value key, int64_t hash, auto... /*value*/) {
    return store_entry(thread, result.as<Dict>(), key, hash, value.or_else(None));
  };
  if (result.is_exact<Dict>() &&
      (keys.is_exact<Dict>() || keys.is_exact<Set>() || keys.is_exact<FrozenSet>())) {
    KR_TRY(keys.is_dict() ? for_each_entry(keys.as<Dict>(), add_hashed)
                          : for_each_element(keys.as<SetTable>(), add_hashed));
    return result;
  }
  const auto store = result.is_exact<Dict>() ? dict_set : set_item;
  KR_TRY(for_each(thread, keys,
                  [&](Value key) { return store(thread, result, key, value.or_else(None)); }));
  return result;
}

Result<bool> are_equal(Thread& thread, Dict& left, Dict& right) {
  if (left.size != right.size) {
    return false;
  }
  KR_TRY(check_stack(thread, " in comparison"));
  for (size_t i = 0; i < left.used; ++i) {
    if (const Ref key = left.entries[i].key) {
      const Ref value = left.entries[i].value;
      const int64_t index = KR_TRY(find_entry(thread, right, key, left.entries[i].hash));
      if (index < 0 || !KR_TRY(item_equals(thread, value, Ref(right.entries[index].value)))) {
        return false;
      }
    }
  }
  return true;
}

template <bool kWantsEqual>
Ref test_equality(Thread& thread, Dict& self, Value other) {
  if (!other.is_dict()) {
    return NotImplemented;
  }
  return Value::from_bool(KR_TRY(are_equal(thread, self, other.as<Dict>())) == kWantsEqual);
}

Ref unite(Thread& thread, Value left, Value right) {
  if (!left.is_dict() || !right.is_dict()) {
    return NotImplemented;
  }
  Ref result = KR_TRY(copy_dict(thread, left.as<Dict>()));
  KR_TRY(dict_update(thread, result, right));
  return result;
}

Ref represent(Thread& thread, Dict& self) {
  return guarded_repr(thread, self, "{...}", [&]() -> Ref {
    ReprWriter writer(thread);
    KR_TRY(for_each_entry(
        self, [&](Value key, int64_t /*hash*/, Value value) { return writer.entry(key, value); }));
    return writer.enclose("{"_name, "}"_name);
  });
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Dict>(
      thread, "dict", "A mutable mapping, made from a mapping or pairs and from keywords.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_MAPPING | KR_TYPE_MATCHES_SELF);
  publish(type);
  make_generic(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls, Arguments) {
    return allocate_as<Dict>(thread, cls);
  });
  type.special("__init__(self, /, *args, **kwargs)",
               [](Thread& thread, Dict& self, Arguments arguments) {
                 return update(thread, self, arguments, "dict");
               });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__eq__(self, value, /)", named<test_equality<true>>);
  type.special("__ne__(self, value, /)", named<test_equality<false>>);
  type.attribute("__hash__", None);
  type.special("__sizeof__(self, /)",
               [](Dict& self) { return class_of(self).instance_size + table_size(self); });

  type.special("__len__(self, /)", named<dict_size>);
  type.method("__contains__(self, key, /)", "Return whether the key is there.", named<has_key>);
  type.method("__getitem__(self, key, /)", "Return the key's value.", named<subscript>);
  type.special("__setitem__(self, key, value, /)", named<dict_set>);
  type.special("__delitem__(self, key, /)", named<delete_key>);
  type.special("__iter__(self, /)", [](Thread& thread, Dict& self) {
    return make_dict_iterator<DictPart::kKeys>(thread, self, false);
  });
  type.special("__reversed__(self, /)", [](Thread& thread, Dict& self) {
    return make_dict_iterator<DictPart::kKeys>(thread, self, true);
  });
  type.binary_operator<unite>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__ior__(self, value, /)", [](Thread& thread, Dict& self, Value other) -> Ref {
    KR_TRY(absorb(thread, self, other));
    return self;
  });

  type.method("get(self, key, default=None, /)", "Return the value for key, or else default.",
              named<get>);
  type.method("setdefault(self, key, default=None, /)",
              "Return the value for key, after storing default if it has none.",
              named<set_default>);
  type.method("pop(self, key, default=<unrepresentable>, /)",
              "Remove key and return its value; or return default, or raise KeyError.", named<pop>);
  type.method("popitem(self, /)", "Remove the newest entry and return it as a pair.",
              named<pop_item>);
  type.method("update(self, /, *args, **kwargs)",
              "Store the entries of a mapping or an iterable of pairs, and then the keywords.",
              [](Thread& thread, Dict& self, Arguments arguments) {
                return update(thread, self, arguments, "update");
              });
  type.method("clear(self, /)", "Remove every entry.", named<clear>);
  type.method("copy(self, /)", "Return a new dict of the same entries.", named<copy_dict>);
  type.class_method("fromkeys(cls, iterable, value=None, /)",
                    "Return a new mapping from each item of iterable to value.", named<from_keys>);
}

}  // namespace krait
