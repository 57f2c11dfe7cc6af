// The iterators that join several iterables into one, or share one among several readers.
#include "common.h"

namespace krait::itertools {
namespace {

struct Chain : Object {
  Ref iterables;  // an iterator; null once it has ended or failed
  Ref active;

  void traverse(Visitor& visit) { visit(iterables, active); }
};

Ref chain_from(Thread& thread, Value cls, Value iterables) {
  RefTo<Chain> self = KR_TRY(create<Chain>(thread, cls));
  self->iterables = KR_TRY(get_iterator(thread, iterables));
  return self;
}

Ref make_chain(Thread& thread, Value cls, Arguments iterables) {
  KR_TRY(check_arguments(thread, native_type<Chain>, cls, iterables, 0, SIZE_MAX));
  return chain_from(thread, cls, KR_TRY(make_tuple(thread, iterables)));
}

Ref next_in_chain(Thread& thread, Chain& self) {
  while (true) {
    if (const Ref active = self.active) {
      Ref item = next_item(thread, active);
      if (!item.is_absent()) {
        return item;
      }
      self.active.reset();
      KR_TRY(poll_interrupts(thread));
    }
    const Ref iterables = self.iterables;
    const Ref iterable = iterables ? next_item(thread, iterables) : Ref(Absent);
    Ref iterator = is_item(iterable) ? get_iterator(thread, iterable) : iterable;
    if (!is_item(iterator)) {
      self.iterables.reset();
      return iterator;
    }
    self.active = std::move(iterator);
  }
}

struct ZipLongest : Object {
  RefVector iterators;  // null where one has ended
  size_t active_count = 0;
  Ref filler = None;

  void traverse(Visitor& visit) {
    visit(filler);
    visit_all(visit, iterators);
  }
};

Ref make_zip_longest(Thread& thread, Value cls, Arguments iterables) {
  RefTo<ZipLongest> self = KR_TRY(create<ZipLongest>(thread, cls));
  if (iterables.keywords) {
    const Items names = tuple_items(iterables.keywords);
    if (names.size() > 1 || KR_TRY(str_text(thread, names[0])) != "fillvalue") {
      return raise(thread, TypeError, "zip_longest() got an unexpected keyword argument");
    }
    self->filler = *iterables.end();
  }
  for (const Value iterable : iterables) {
    self->iterators.push_back(KR_TRY(get_iterator(thread, iterable)));
  }
  self->active_count = iterables.size();
  return self;
}

Ref next_row(Thread& thread, ZipLongest& self) {
  Row row(self.iterators.size());
  for (size_t i = 0; i < self.iterators.size() && self.active_count > 0; ++i) {
    const Ref iterator = self.iterators[i];
    Ref item = iterator ? next_item(thread, iterator) : self.filler;
    if (!item) {
      self.active_count = 0;
      return Error{};
    }
    if (item.is_absent()) {
      self.active_count -= self.iterators[i] && self.active_count > 0 ? 1 : 0;
      self.iterators[i].reset();
      item = self.filler;
    }
    row[i] = std::move(item);
  }
  return self.active_count == 0 ? Ref(Absent) : row.to_tuple(thread);
}

// The items that some reader has yet to see form a list of blocks. A block dies when the last
// reader has left it.
struct Block : Object {
  static constexpr size_t kCapacity = 56;

  Ref iterator;
  RefTo<Block> next;
  Ref items[kCapacity];
  size_t count = 0;
  bool is_reading = false;

  void traverse(Visitor& visit) {
    visit(iterator, next);
    for (size_t i = 0; i < count; ++i) {
      visit(items[i]);
    }
  }
};

struct Tee : Object {
  RefTo<Block> block;
  size_t index = 0;

  void traverse(Visitor& visit) { visit(block); }
};

RefTo<Block> make_block(Thread& thread, Value iterator) {
  RefTo<Block> block = KR_TRY(create<Block>(thread));
  block->iterator = iterator;
  return block;
}

Ref copy_tee(Thread& thread, Tee& self) {
  RefTo<Tee> copy = KR_TRY(create<Tee>(thread));
  copy->block = self.block;
  copy->index = self.index;
  return copy;
}

Ref make_tee(Thread& thread, Value iterable) {
  const Ref iterator = KR_TRY(get_iterator(thread, iterable));
  if (is_native<Tee>(iterator)) {
    return copy_tee(thread, iterator.as<Tee>());
  }
  RefTo<Tee> self = KR_TRY(create<Tee>(thread));
  self->block = KR_TRY(make_block(thread, iterator));
  return self;
}

Ref next_shared(Thread& thread, Tee& self) {
  if (self.index == Block::kCapacity) {
    if (!self.block->next) {
      self.block->next = KR_TRY(make_block(thread, self.block->iterator));
    }
    self.index = 0;
    self.block = self.block->next;
    return next_shared(thread, self);  // freeing the old block may have run code that reads here
  }
  const RefTo<Block> block = self.block;
  if (self.index == block->count) {
    if (std::exchange(block->is_reading, true)) {
      return raise(thread, RuntimeError, "cannot re-enter the tee iterator");
    }
    Ref item = next_item(thread, block->iterator);
    block->is_reading = false;
    if (!is_item(item)) {
      return item;
    }
    block->items[block->count++] = std::move(item);
  }
  return block->items[self.index++];
}

Ref tee(Thread& thread, Value iterable, std::optional<int64_t> given_count) {
  const int64_t count = given_count.value_or(2);
  if (count < 0) {
    return raise(thread, ValueError, "n must be >= 0");
  }
  Row readers(count);
  for (int64_t i = 0; i < count; ++i) {
    readers[i] = KR_TRY(make_tee(thread, i == 0 ? iterable : Value(readers[0])));
  }
  return readers.to_tuple(thread);
}

}  // namespace

void define_joins(const ModuleBuilder& module) {
  const TypeBuilder chain = define_iterator<Chain, make_chain, next_in_chain>(
      module, "itertools.chain", kAnyArguments,
      "chain(*iterables): the items of the first iterable, then of the second, and so on.");
  chain.class_method("from_iterable(cls, iterable, /)",
                     "A chain that takes each iterable from this one when it needs it.",
                     named<chain_from>);
  chain.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                     named<make_generic_alias>);

  define_iterator<ZipLongest, make_zip_longest, next_row>(
      module, "itertools.zip_longest", kAnyArguments,
      "zip_longest(*iterables, fillvalue=None): like zip, but it ends with the longest "
      "iterable.\n\n"
      "fillvalue stands in for the items of those that have ended.");

  module.type<Block>("itertools._tee_dataobject", "Items that several tee iterators share.");
  const TypeBuilder reader = module.type<Tee>("itertools._tee", "An iterator that can be copied.",
                                              KR_TYPE_WEAKLY_REFERABLE);
  reader.constructor(
      "__new__(cls, iterable, /)",
      [](Thread& thread, Value /*cls*/, Value iterable) { return make_tee(thread, iterable); });
  reader.iterator(named<next_shared>);
  reader.method("__copy__(self, /)", "Return an iterator that goes on from here.", named<copy_tee>);
  module.function("tee(iterable, n=2, /)", "Return n independent iterators over one iterable.",
                  named<tee>);
}

}  // namespace krait::itertools
