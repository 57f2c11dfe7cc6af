// The iterator over a set or a frozenset.
#include "containers/common.h"
#include "containers/set.h"

namespace krait {
namespace {

struct SetIterator : Object {
  static constexpr size_t kSpoiled = SIZE_MAX;

  RefTo<SetTable> set;  // null once the iterator is exhausted
  size_t position = 0;
  size_t expected_size = 0;
  size_t produced = 0;

  void traverse(Visitor& visit) { visit(set); }
};

Ref next(Thread& thread, SetIterator& self) {
  if (!self.set) {
    return Absent;
  }
  const SetTable& set = *self.set;
  if (set.size != self.expected_size) {
    self.expected_size = SetIterator::kSpoiled;
    return raise(thread, RuntimeError, "Set changed size during iteration");
  }
  for (size_t i = self.position; i <= set.mask; ++i) {
    if (set.entries[i].key) {
      self.position = i + 1;
      ++self.produced;
      return set.entries[i].key;
    }
  }
  self.set.reset();
  return Absent;
}

size_t count_remaining(SetIterator& self) {
  if (!self.set || self.set->size != self.expected_size) {
    return 0;
  }
  return self.expected_size - std::min(self.produced, self.expected_size);
}

Ref reduce(Thread& thread, SetIterator& self) {
  const RefTo<SetIterator> copy = KR_TRY(allocate<SetIterator>(thread));
  copy->set = self.set;
  copy->position = self.position;
  copy->expected_size = self.expected_size;
  return reduce_to_remainder(thread, copy);
}

}  // namespace

Ref make_set_iterator(Thread& thread, SetTable& set) {
  RefTo<SetIterator> iterator = KR_TRY(allocate<SetIterator>(thread));
  iterator->set = set;
  iterator->expected_size = set.size;
  return iterator;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<SetIterator>(thread, "set_iterator", nullptr);
  type.iterator(named<next>);
  type.special("__length_hint__(self, /)", named<count_remaining>);
  type.special("__reduce__(self, /)", named<reduce>);
}

}  // namespace krait
