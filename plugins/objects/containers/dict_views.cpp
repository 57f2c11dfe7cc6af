// The live views that dict.keys, dict.values and dict.items return.
#include "containers/common.h"
#include "containers/dict.h"
#include "containers/set.h"

namespace krait {
namespace {

// The views of an OrderedDict are subclasses, and `_collections` fills in this one field itself.
struct DictView : Object {
  RefTo<Dict> dict;

  void traverse(Visitor& visit) { visit(dict); }
  // Clearing the dict breaks any cycle, so a view never has to lose it.
  void clear_references() {}
};

template <DictPart kPart>
struct ViewOf : DictView {};

using KeysView = ViewOf<DictPart::kKeys>;
using ItemsView = ViewOf<DictPart::kItems>;

bool is_keys_view(Value value) {
  return is_subtype(class_of(value), builtin<KeysView>());
}
bool is_items_view(Value value) {
  return is_subtype(class_of(value), builtin<ItemsView>());
}
bool is_set_like(Value value) {
  return is_any_set(value) || is_keys_view(value) || is_items_view(value);
}

Result<bool> has_key(Thread& thread, DictView& self, Value key) {
  return !KR_TRY(dict_get(thread, self.dict, key)).is_absent();
}

Result<bool> has_item(Thread& thread, DictView& self, Value item) {
  if (!item.is_tuple() || tuple_items(item).size() != 2) {
    return false;
  }
  const Ref value = KR_TRY(dict_get(thread, self.dict, tuple_items(item)[0]));
  return value.is_absent() ? false : equals(thread, value, tuple_items(item)[1]);
}

// Whether `item in container` is `wanted` for every item of `iterable`.
Result<bool> all_memberships_are(Thread& thread, Value iterable, Value container, bool wanted) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  while (true) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      return true;
    }
    if (KR_TRY(contains(thread, container, item)) != wanted) {
      return false;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref compare_views(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!is_set_like(other)) {
    return NotImplemented;
  }
  const int64_t size = KR_TRY(length_of(thread, self));
  const int64_t other_size = KR_TRY(length_of(thread, other));
  const bool negate = comparison == KR_NOT_EQUAL;
  if (comparison == KR_GREATER || comparison == KR_GREATER_EQUAL) {
    std::swap(self, other);
  }
  const bool related = holds(negate ? KR_EQUAL : comparison, size, other_size) &&
                       KR_TRY(all_memberships_are(thread, self, other, true));
  return Value::from_bool(related != negate);
}

Result<bool> is_disjoint(Thread& thread, Value self, Value other) {
  if (is_set_like(other) && KR_TRY(length_of(thread, other)) > KR_TRY(length_of(thread, self))) {
    std::swap(self, other);
  }
  return all_memberships_are(thread, other, self, false);
}

// Makes a set of `left`, and changes it by `right`.
template <Status (*kUpdate)(Thread&, Value, Value)>
Ref combine(Thread& thread, Value left, Value right) {
  Ref result = KR_TRY(make_set(thread));
  const bool has_hashes = is_keys_view(left) && left.as<DictView>().dict.is_exact<Dict>();
  KR_TRY(set_update(thread, result, has_hashes ? Value(left.as<DictView>().dict) : left));
  KR_TRY(kUpdate(thread, result, right));
  return result;
}

// Adds to `set` each item of `iterable` for which `item in container` is `wanted`.
Status add_selected(Thread& thread, Value set, Value iterable, Value container, bool wanted) {
  return for_each(thread, iterable, [&](Value item) -> Status {
    return KR_TRY(contains(thread, container, item)) == wanted ? set_add(thread, set, item) : Ok;
  });
}

Ref intersect(Thread& thread, Value self, Value other) {
  // Which of the two is walked decides the order of the result, and which of equal keys it has.
  const bool is_set = other.is_exact<Set>();
  const bool may_swap =
      (is_set || is_keys_view(other) || is_items_view(other)) && !is_items_view(self);
  if (may_swap &&
      KR_TRY(length_of(thread, other)) + (is_set ? 1 : 0) > KR_TRY(length_of(thread, self))) {
    std::swap(self, other);
  }
  Ref result = KR_TRY(make_set(thread));
  KR_TRY(add_selected(thread, result, other, self, true));
  return result;
}

Ref differ_symmetrically(Thread& thread, Value left, Value right) {
  if (!is_items_view(left) || !is_items_view(right)) {
    return combine<toggle_all>(thread, left, right);
  }
  // The items that both have need not be hashable.
  Ref result = KR_TRY(make_set(thread));
  KR_TRY(add_selected(thread, result, right, left, false));
  KR_TRY(add_selected(thread, result, left, right, false));
  return result;
}

Ref represent(Thread& thread, Value self) {
  return guarded_repr(thread, self, "...", [&]() -> Ref {
    const Ref items = KR_TRY(make_list(thread, {}));
    KR_TRY(list_extend(thread, items, self));
    return format(thread, "{!t}({!r})", self, items);
  });
}

template <DictPart kPart>
Ref make_view(Thread& thread, Dict& dict) {
  RefTo<ViewOf<kPart>> view = KR_TRY(allocate<ViewOf<kPart>>(thread));
  view->dict = dict;
  return view;
}

template <DictPart kPart>
TypeBuilder define_view(Thread& thread, const char* name) {
  const TypeBuilder type = define_type<ViewOf<kPart>>(thread, name, nullptr);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__len__(self, /)", [](DictView& self) { return self.dict->size; });
  type.special("__iter__(self, /)", [](Thread& thread, DictView& self) {
    return make_dict_iterator<kPart>(thread, *self.dict, false);
  });
  type.special("__reversed__(self, /)", [](Thread& thread, DictView& self) {
    return make_dict_iterator<kPart>(thread, *self.dict, true);
  });
  type.property("mapping", "A read-only proxy of the dict.", [](Thread& thread, DictView& self) {
    return make_mapping_proxy(thread, self.dict);
  });
  return type;
}

void define_set_operations(const TypeBuilder& type) {
  type.comparisons<compare_views>();
  type.attribute("__hash__", None);
  type.special("__and__(self, value, /)", named<intersect>);
  type.special("__rand__(self, value, /)", named<intersect>);
  type.binary_operator<combine<set_update>>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.binary_operator<combine<discard_all>>("__sub__(self, value, /)", "__rsub__(self, value, /)");
  type.binary_operator<differ_symmetrically>("__xor__(self, value, /)", "__rxor__(self, value, /)");
  type.method("isdisjoint(self, other, /)", "Return whether no item of other is in the view.",
              named<is_disjoint>);
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder keys = define_view<DictPart::kKeys>(thread, "dict_keys");
  keys.special("__contains__(self, key, /)", named<has_key>);
  define_set_operations(keys);

  const TypeBuilder items = define_view<DictPart::kItems>(thread, "dict_items");
  items.special("__contains__(self, key, /)", named<has_item>);
  define_set_operations(items);

  define_view<DictPart::kValues>(thread, "dict_values");

  const TypeBuilder dict = extend_type<Dict>(thread);
  dict.method("keys(self, /)", "Return a live, set-like view of the keys.",
              named<make_view<DictPart::kKeys>>);
  dict.method("values(self, /)", "Return a live view of the values.",
              named<make_view<DictPart::kValues>>);
  dict.method("items(self, /)", "Return a live, set-like view of the (key, value) pairs.",
              named<make_view<DictPart::kItems>>);
}

}  // namespace krait
