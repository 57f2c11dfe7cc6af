// list: a mutable sequence.
#include "containers/list.h"

#include "containers/sequence.h"

namespace krait {
namespace {

Status clear(Thread& thread, List& self) {
  if (self.is_away()) [[unlikely]] {
    return assign_run(thread, self, 0, INT64_MAX, {});
  }
  self.clear_references();
  return Ok;
}

Status initialize(Thread& thread, List& self, Arguments arguments) {
  if (has_keywords(arguments) && !overrides(class_of(self), builtin<List>(), "__new__"_name)) {
    return raise(thread, TypeError, "list() takes no keyword arguments");
  }
  KR_TRY(check_argument_count(thread, "list", arguments.size(), 0, 1));
  KR_TRY(clear(thread, self));
  return arguments.empty() ? Ok : list_extend(thread, self, arguments[0]);
}

Ref subscript(Thread& thread, List& self, Value key) {
  if (key.is_exact<Slice>()) {
    SliceBounds bounds{};
    KR_TRY(unpack_slice(thread, key, &bounds));
    return slice_list(thread, self, bounds);
  }
  const int64_t index = KR_TRY(to_subscript(thread, key, "list"));
  const size_t position = position_of(index, length_in(self));
  if (position >= length_in(self)) {
    return raise(thread, IndexError, "list index out of range");
  }
  return item_in(self, position);
}

// A `value` of Absent deletes.
Status assign(Thread& thread, List& self, Value key, Value value) {
  if (key.is_exact<Slice>()) {
    return assign_slice(thread, self, key, value);
  }
  const int64_t index = KR_TRY(to_subscript(thread, key, "list"));
  const size_t position = position_of(index, length_in(self));
  if (position >= length_in(self)) {
    return raise(thread, IndexError, "list assignment index out of range");
  }
  if (value.is_absent()) {
    KR_TRY(remove_at(thread, self, position));
  } else if (self.is_away()) [[unlikely]] {
    KR_TRY(world().foreign->splice(thread, self, position, 1, {value}));
  } else {
    replace(self.slots[position], value);
  }
  return Ok;
}

Ref concatenate(Thread& thread, List& self, Value other) {
  if (!other.is_list()) {
    return raise(thread, TypeError, "can only concatenate list (not \"{!t}\") to list", other);
  }
  const size_t size = length_in(self);
  const size_t total = size + length_in(other.as<List>());
  RefTo<List> result = KR_TRY(allocate_list(thread, total));
  copy_retaining(list_items(self), result->slots);
  copy_retaining(list_items(other), result->slots + size);
  result->size = total;
  return result;
}

Ref repeat(Thread& thread, List& self, Value count) {
  const int64_t times = KR_TRY(to_repetitions(thread, count));
  const size_t total = KR_TRY(repeated_size(thread, length_in(self), times));
  RefTo<List> result = KR_TRY(allocate_list(thread, total));
  copy_repeatedly(list_items(self), total, result->slots);
  result->size = total;
  return result;
}

Ref repeat_in_place(Thread& thread, List& self, Value count) {
  const int64_t times = KR_TRY(to_repetitions(thread, count));
  if (self.is_away()) [[unlikely]] {
    const Ref repeated = KR_TRY(repeat(thread, self, KR_TRY(make_int(thread, times))));
    KR_TRY(assign_run(thread, self, 0, INT64_MAX, list_items(repeated)));
    return self;
  }
  const size_t total = KR_TRY(repeated_size(thread, self.size, times));
  if (total == 0) {
    self.clear_references();
    return self;
  }
  KR_TRY(reserve(thread, self, total));
  copy_repeatedly(self.items(), total - self.size, self.slots + self.size);
  self.size = total;
  return self;
}

Status insert(Thread& thread, List& self, int64_t index, Value item) {
  if (self.is_away()) [[unlikely]] {
    return assign_run(thread, self, index, index, {item});
  }
  KR_TRY(reserve(thread, self, self.size + 1));
  const auto size = static_cast<int64_t>(self.size);
  Value* slot = self.slots + std::clamp<int64_t>(index < 0 ? index + size : index, 0, size);
  std::copy_backward(slot, self.slots + size, self.slots + size + 1);
  *slot = Ref(item).leak();
  ++self.size;
  return Ok;
}

Ref pop(Thread& thread, List& self, std::optional<int64_t> index) {
  const size_t position = position_of(index.value_or(-1), length_in(self));
  if (position >= length_in(self)) {
    return raise(thread, IndexError,
                 length_in(self) == 0 ? "pop from empty list" : "pop index out of range");
  }
  return remove_at(thread, self, position);
}

Status remove_first(Thread& thread, List& self, Value item) {
  const int64_t position = KR_TRY(find_item(thread, self, item));
  if (position < 0) {
    return raise(thread, ValueError, "list.remove(x): x not in list");
  }
  if (static_cast<size_t>(position) < length_in(self)) {
    KR_TRY(remove_at(thread, self, position));
  }
  return Ok;
}

Status reverse(Thread& thread, List& self) {
  if (self.is_away()) [[unlikely]] {
    return edit_copy(thread, self, [&](List& copy) { return reverse(thread, copy); });
  }
  std::reverse(self.slots, self.slots + self.size);
  return Ok;
}

Ref represent(Thread& thread, List& self) {
  return guarded_repr(thread, self, "[...]",
                      [&] { return sequence_repr(thread, self, "["_name, "]"_name); });
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<List>(thread, "list", "list(iterable=(), /): a mutable sequence.",
                        KR_TYPE_SUBCLASSABLE | KR_TYPE_SEQUENCE | KR_TYPE_MATCHES_SELF);
  publish(type);
  make_generic(type);
  define_reading_methods<List, ListIterator>(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls, Arguments) {
    return allocate_as<List>(thread, cls);
  });
  type.special("__init__(self, /, *args, **kwargs)", named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.attribute("__hash__", None);
  type.special("__sizeof__(self, /)", [](List& self) {
    return class_of(self).instance_size + self.capacity * sizeof(Value);
  });

  type.method("__getitem__(self, index, /)", "Return an item, or a slice.", named<subscript>);
  type.special("__setitem__(self, key, value, /)", named<assign>);
  type.special("__delitem__(self, key, /)", [](Thread& thread, List& self, Value key) {
    return assign(thread, self, key, Absent);
  });
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.sequence_operator("__mul__(self, value, /)", named<repeat>);
  type.sequence_operator("__rmul__(self, value, /)", named<repeat>);
  type.sequence_operator("__imul__(self, value, /)", named<repeat_in_place>);
  type.sequence_operator("__iadd__(self, value, /)",
                         [](Thread& thread, Value self, Value iterable) -> Ref {
                           KR_TRY(list_extend(thread, self, iterable));
                           return self;
                         });

  type.method("append(self, object, /)", "Add object at the end.", named<list_append>);
  type.method("extend(self, iterable, /)", "Add the items of iterable at the end.",
              named<list_extend>);
  type.method("insert(self, index, object, /)", "Put object before index.", named<insert>);
  type.method("pop(self, index=-1, /)", "Remove the item at index and return it.", named<pop>);
  type.method("remove(self, value, /)", "Remove the first item that equals value.",
              named<remove_first>);
  type.method("clear(self, /)", "Remove every item.", named<clear>);
  type.method("copy(self, /)", "Return a new list of the same items.",
              [](Thread& thread, List& self) { return make_list(thread, list_items(self)); });
  type.method("reverse(self, /)", "Reverse the order of the items, in place.", named<reverse>);
  type.method("sort(self, /, *, key=None, reverse=False)",
              "Sort in place, by key(item) if key is given. Equal items keep their order.",
              [](Thread& thread, List& self, Value key, std::optional<bool> reverse) {
                return sort_list(thread, self, key, reverse.value_or(false));
              });
}

}  // namespace krait
