#include "runtime/containers.h"

#include <layouts/shortcuts.h>

#include "runtime/making.h"

namespace krait::jit {
namespace {

Value none_unless_failed(Status status) {
  return status.ok() ? None : Value();
}

// Absent if the key is missing.
KR_ALWAYS_INLINE Value look_up(const Dict& dict, Value key) {
  if (DictEntry* entry = nullptr; find_quickly(dict, key, entry)) [[likely]] {
    return entry != nullptr ? entry->value : Absent;
  }
  if (key.is_exact<Str>() && dict.has_only_str_keys) {
    const int64_t index = dict_index_of(dict, key);
    return index >= 0 ? dict.entries[index].value : Absent;
  }
  return {};
}

// It holds until other code runs.
KrBuffer look_at_items(Value array) {
  const Layout& layout = class_of(array).layout;
  KrBuffer buffer{.item_size = 1, .format = "B"};
  layout.lend_buffer(array.object(), &buffer);
  layout.return_buffer(array.object());
  return buffer;
}

}  // namespace

Value load_any_item(Thread& thread, Value container, Value key) {
  const Value known = container.is_exact<Dict>() ? look_up(container.as<Dict>(), key) : Value();
  return known && !known.is_absent() ? Ref(known).leak() : get_item(thread, container, key).leak();
}

Value store_any_item(Thread& thread, Value container, Value key, Value value) {
  return container.is_exact<Dict>() ? store_in_dict(thread, container, key, value)
                                    : none_unless_failed(set_item(thread, container, key, value));
}

Value store_any_slice(Thread& thread, Value container, Value start, Value stop, Value items) {
  int64_t first = 0;
  int64_t last = 0;
  if (container.is_exact<List>() && items.is_exact<List>() && items != container &&
      read_bound(start, 0, first) && read_bound(stop, INT64_MAX, last)) {
    return none_unless_failed(
        assign_run(thread, container.as<List>(), first, last, items.as<List>().items()));
  }
  const Ref slice = make_slice(thread, start, stop, None);
  return slice ? none_unless_failed(set_item(thread, container, slice, items)) : Value();
}

Value store_in_dict(Thread& thread, Value dict, Value key, Value value) {
  DictEntry* entry = nullptr;
  if (find_quickly(dict.as<Dict>(), key, entry) && entry != nullptr &&
      !dict.as<Dict>().is_observed()) {
    replace(entry->value, value);
    return None;
  }
  return none_unless_failed(dict_set(thread, dict, key, value));
}

Value add_to_set(Thread& thread, Value set, Value item) {
  return none_unless_failed(set_add(thread, set, item));
}

Value contains_item(Thread& thread, Value container, Value item) {
  Result<bool> is_inside = ask_if_contains(thread, container, item);
  return is_inside.ok() ? Value::from_bool(is_inside.value()) : Value();
}

Value iterator_over(Thread& thread, Value iterable) {
  const SequenceIterator* iterator = nullptr;
  if (iterable.is_exact<List>()) {
    iterator = iterate_quickly<ListIterator>(thread, iterable);
  } else if (iterable.is_exact<Tuple>()) {
    iterator = iterate_quickly<TupleIterator>(thread, iterable);
  }
  if (iterator == nullptr) {
    return get_iterator(thread, iterable).leak();
  }
  kr_retain(iterable);
  return *iterator;
}

Value find_by_plain_key(const Dict& dict, Value key, Value fallback) {
  const Value found = look_up(dict, key);
  return found.or_else(fallback);
}

Value has_plain_key(const Dict& dict, Value key) {
  const Value found = look_up(dict, key);
  return found ? Value::from_bool(!found.is_absent()) : found;
}

Value slice_of(Thread& thread, Value sequence, Value start, Value stop) {
  int64_t first = 0;
  int64_t last = 0;
  if ((sequence.object()->kind & KR_KIND_SUBCLASS) != 0 || !read_bound(start, 0, first) ||
      !read_bound(stop, INT64_MAX, last)) {
    return {};
  }
  return or_null_quietly(thread, slice_sequence(thread, sequence, first, last));
}

Value stepped_slice_of(Thread& thread, const List& list, Value start, Value stop, Value step) {
  SliceBounds bounds{};
  if (list.is_away() || !read_bound(step, 1, bounds.step) || bounds.step == 0 ||
      !read_bound(start, bounds.step > 0 ? 0 : INT64_MAX, bounds.start) ||
      !read_bound(stop, bounds.step > 0 ? INT64_MAX : INT64_MIN, bounds.stop)) {
    return {};
  }
  const int64_t count = bounds.fit(static_cast<int64_t>(list.size));
  const Value result = or_null_quietly(thread, allocate_list(thread, count));
  if (result) {
    for (int64_t i = 0; i < count; ++i) {
      result.as<List>().slots[i] = Ref(list.slots[bounds.start + i * bounds.step]).leak();
    }
    result.as<List>().size = count;
  }
  return result;
}

Value grow_and_append(Thread& thread, List& list, Value item) {
  return list.is_away()
             ? Value()
             : or_null_quietly(thread, none_unless_failed(list_append(thread, list, item)));
}

int64_t count_array_items(Value array, int64_t format) {
  const KrBuffer buffer = look_at_items(array);
  return buffer.format[0] == format
             ? static_cast<int64_t>(buffer.size >> std::countr_zero(buffer.item_size))
             : 0;
}

int64_t address_of_array_items(Value array, int64_t /*format*/) {
  return reinterpret_cast<intptr_t>(look_at_items(array).data);
}

Value character_at(Thread& thread, const Str& str, size_t index) {
  return str_from_character(thread, str.at(index)).leak();
}

const Value* narrow_characters() {
  static std::array<Value, 256> characters;
  Thread& thread = *world().thread;
  for (uint32_t i = 0; !characters.back() && i < characters.size(); ++i) {
    if (!characters[i] &&
        !(characters[i] = or_null_quietly(thread, str_from_character(thread, i)))) {
      return nullptr;
    }
  }
  return characters.data();
}

}  // namespace krait::jit
