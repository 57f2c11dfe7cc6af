// The iterators over tuples, lists and anything that has `__getitem__`.
#include "containers/sequence.h"

namespace krait {
namespace {

// `index` counts the items that are left.
struct ReverseListIterator : SequenceIterator {};
struct IndexIterator : SequenceIterator {};

Ref finish(SequenceIterator& iterator) {
  iterator.sequence.reset();
  return Absent;
}

template <class T>
size_t size_of(const SequenceIterator& iterator) {
  return iterator.sequence ? length_in(iterator.sequence.as<T>()) : 0;
}

template <class T>
Ref reduce(Thread& thread, SequenceIterator& self) {
  if (!self.sequence) {
    const Ref empty =
        KR_TRY(std::is_same_v<T, List> ? make_list(thread, {}) : make_tuple(thread, {}));
    return reduce_to_builtin(thread, "iter"_name, {empty});
  }
  const Ref index = KR_TRY(make_unsigned(thread, self.index));
  return reduce_to_builtin(thread, "iter"_name, {self.sequence}, index);
}

template <class T, class Iterator>
void define_forward_iterator(Thread& thread, const char* name) {
  const TypeBuilder type = define_type<Iterator>(thread, name, nullptr);
  type.iterator([](Iterator& self) -> Ref {
    if (self.index >= size_of<T>(self)) {
      return finish(self);
    }
    return item_in(self.sequence.template as<T>(), self.index++);
  });
  type.special("__length_hint__(self, /)", [](Iterator& self) {
    return size_of<T>(self) - std::min(self.index, size_of<T>(self));
  });
  type.special("__reduce__(self, /)", named<reduce<T>>);
  type.special("__setstate__(self, state, /)", [](Iterator& self, int64_t index) {
    self.index = std::clamp<int64_t>(index, 0, size_of<T>(self));
  });
}

void define_reverse_list_iterator(Thread& thread) {
  using Iterator = ReverseListIterator;
  const TypeBuilder type = define_type<Iterator>(thread, "list_reverseiterator", nullptr);
  type.iterator([](Iterator& self) -> Ref {
    if (self.index == 0 || self.index > size_of<List>(self)) {
      return finish(self);
    }
    return item_in(self.sequence.as<List>(), --self.index);
  });
  type.special("__length_hint__(self, /)",
               [](Iterator& self) { return self.index > size_of<List>(self) ? 0 : self.index; });
  type.special("__reduce__(self, /)", [](Thread& thread, Iterator& self) -> Ref {
    if (!self.sequence) {
      return reduce_to_builtin(thread, "reversed"_name, {KR_TRY(make_list(thread, {}))});
    }
    return reduce_to_builtin(thread, "reversed"_name, {self.sequence},
                             Value::from_small_int(static_cast<int64_t>(self.index) - 1));
  });
  type.special("__setstate__(self, state, /)", [](Iterator& self, int64_t index) {
    self.index = index < 0 ? 0 : std::min(static_cast<size_t>(index) + 1, size_of<List>(self));
  });

  extend_type<List>(thread).special("__reversed__(self, /)", [](Thread& thread, List& list) -> Ref {
    Ref iterator = KR_TRY(make_sequence_iterator<Iterator>(thread, list));
    iterator.as<Iterator>().index = length_in(list);
    return iterator;
  });
}

Ref next_by_index(Thread& thread, IndexIterator& self) {
  if (!self.sequence) {
    return Absent;
  }
  if (self.index == INT64_MAX) {
    return raise(thread, OverflowError, "iter index too large");
  }
  Ref item = get_item(thread, Ref(self.sequence), KR_TRY(make_unsigned(thread, self.index)));
  if (item) {
    ++self.index;
  } else if (catch_exception(thread, IndexError) || catch_exception(thread, StopIteration)) {
    return finish(self);
  }
  return item;
}

Ref count_remaining(Thread& thread, IndexIterator& self) {
  if (self.sequence && !has_special(self.sequence, Special::Len)) {
    return NotImplemented;
  }
  const size_t length = self.sequence ? KR_TRY(length_of(thread, Ref(self.sequence))) : 0;
  return make_unsigned(thread, length - std::min(self.index, length));
}

void define_index_iterator(Thread& thread) {
  const TypeBuilder type = define_type<IndexIterator>(thread, "iterator", nullptr);
  type.iterator(named<next_by_index>);
  type.special("__length_hint__(self, /)", named<count_remaining>);
  type.special("__reduce__(self, /)", named<reduce<Tuple>>);
  type.special("__setstate__(self, state, /)", [](IndexIterator& self, int64_t index) {
    self.index = std::max<int64_t>(index, 0);
  });
}

}  // namespace

Ref make_index_iterator(Thread& thread, Value sequence) {
  return make_sequence_iterator<IndexIterator>(thread, sequence);
}

KR_AT_BOOT(thread) {
  define_forward_iterator<Tuple, TupleIterator>(thread, "tuple_iterator");
  define_forward_iterator<List, ListIterator>(thread, "list_iterator");
  define_reverse_list_iterator(thread);
  define_index_iterator(thread);
}

}  // namespace krait
