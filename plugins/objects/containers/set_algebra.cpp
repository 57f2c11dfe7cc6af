// Unions, intersections, differences and inclusion. Where there is a choice, each walks the
// smaller operand and searches the larger.
#include "containers/dict.h"
#include "containers/set.h"

namespace krait {
namespace {

SetTable& table_of(Value set) {
  return set.as<SetTable>();
}

Ref make_empty_like(Thread& thread, Value set) {
  return set.is<Set>() ? make_set(thread) : allocate<FrozenSet>(thread);
}

Ref to_set(Thread& thread, Value iterable) {
  if (is_any_set(iterable)) {
    return iterable;
  }
  Ref set = KR_TRY(make_set(thread));
  KR_TRY(set_update(thread, set, iterable));
  return set;
}

// Calls `body(key, hash)` for each item of any iterable.
template <class Body>
Status for_each_hashed(Thread& thread, Value iterable, Body body) {
  if (is_any_set(iterable)) {
    return for_each_element(table_of(iterable), body);
  }
  return for_each(thread, iterable, [&](Value key) -> Status {
    return body(key, KR_TRY(hash_element(thread, key)));
  });
}

// Whether `item in set` is `wanted` for every item of `iterable`.
Result<bool> all_memberships_are(Thread& thread, Value iterable, Value set, bool wanted) {
  bool holds_so_far = true;
  const Status walk = for_each_hashed(thread, iterable, [&](Value key, int64_t hash) -> Status {
    holds_so_far = KR_TRY(has_element(thread, table_of(set), key, hash)) == wanted;
    return Status(holds_so_far);  // a counterexample ends the walk, with no exception
  });
  return walk.ok() || !holds_so_far ? Result<bool>(holds_so_far) : Error{};
}

bool is_larger_set(Value other, Value set) {
  return is_any_set(other) && table_of(other).size > table_of(set).size;
}

}  // namespace

Ref copy_set(Thread& thread, Value set) {
  Ref copy = KR_TRY(make_empty_like(thread, set));
  KR_TRY(set_update(thread, copy, set));
  return copy;
}

Ref set_union(Thread& thread, Value set, Value other) {
  Ref result = KR_TRY(copy_set(thread, set));
  KR_TRY(set == other ? Ok : set_update(thread, result, other));
  return result;
}

Ref set_intersection(Thread& thread, Value set, Value other) {
  if (set == other) {
    return copy_set(thread, set);
  }
  Ref result = KR_TRY(make_empty_like(thread, set));
  if (is_larger_set(other, set)) {
    std::swap(set, other);
  }
  KR_TRY(for_each_hashed(thread, other, [&](Value key, int64_t hash) -> Status {
    const bool is_common = KR_TRY(has_element(thread, table_of(set), key, hash));
    return is_common ? add_element(thread, table_of(result), key, hash) : Ok;
  }));
  return result;
}

Ref set_difference(Thread& thread, Value set, Value other) {
  const bool is_dict = other.is_exact<Dict>();
  const bool is_searchable = is_dict || is_any_set(other);
  if (!is_searchable ||
      table_of(set).size / 4 > (is_dict ? dict_size(other) : table_of(other).size)) {
    Ref result = KR_TRY(copy_set(thread, set));
    KR_TRY(discard_all(thread, result, other));
    return result;
  }
  Ref result = KR_TRY(make_empty_like(thread, set));
  KR_TRY(for_each_element(table_of(set), [&](Value key, int64_t hash) -> Status {
    const bool is_common = is_dict ? KR_TRY(find_entry(thread, other.as<Dict>(), key, hash)) >= 0
                                   : KR_TRY(has_element(thread, table_of(other), key, hash));
    return is_common ? Ok : add_element(thread, table_of(result), key, hash);
  }));
  return result;
}

Ref set_symmetric_difference(Thread& thread, Value set, Value other) {
  Ref result = KR_TRY(make_empty_like(thread, set));
  KR_TRY(set_update(thread, result, other));
  KR_TRY(toggle_all(thread, result, set));
  return result;
}

Status keep_only(Thread& thread, Value set, Value other) {
  const Ref common = KR_TRY(set_intersection(thread, set, other));
  swap_elements(table_of(set), table_of(common));
  return Ok;
}

Status discard_all(Thread& thread, Value set, Value other) {
  if (set == other) {
    table_of(set).clear_references();
    return Ok;
  }
  const bool is_much_larger = is_any_set(other) && table_of(other).size / 8 > table_of(set).size;
  const Ref unwanted = is_much_larger ? KR_TRY(set_intersection(thread, set, other)) : Ref(other);
  KR_TRY(for_each_hashed(thread, unwanted, [&](Value key, int64_t hash) {
    return Status(discard_element(thread, table_of(set), key, hash).ok());
  }));
  return tidy(thread, table_of(set));
}

Status toggle_all(Thread& thread, Value set, Value other) {
  if (set == other) {
    table_of(set).clear_references();
    return Ok;
  }
  const Ref distinct = KR_TRY(to_set(thread, other));
  return for_each_element(table_of(distinct), [&](Value key, int64_t hash) -> Status {
    const bool was_present = KR_TRY(discard_element(thread, table_of(set), key, hash));
    return was_present ? Ok : add_element(thread, table_of(set), key, hash);
  });
}

Result<bool> is_subset(Thread& thread, Value set, Value other) {
  const Ref container = KR_TRY(to_set(thread, other));
  return is_larger_set(set, container) ? false : all_memberships_are(thread, set, container, true);
}

Result<bool> is_superset(Thread& thread, Value set, Value other) {
  return is_larger_set(other, set) ? false : all_memberships_are(thread, other, set, true);
}

Result<bool> are_disjoint(Thread& thread, Value set, Value other) {
  if (is_larger_set(other, set)) {
    std::swap(set, other);
  }
  return all_memberships_are(thread, other, set, false);
}

}  // namespace krait
