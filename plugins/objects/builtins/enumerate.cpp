// enumerate: pairs each item with its number.
#include "containers/common.h"
#include "containers/integers.h"

namespace krait {
namespace {

struct Enumerate : Object {
  Ref iterator;
  Ref count;  // an exact int

  void traverse(Visitor& visit) { visit(iterator); }
};

Ref construct(Thread& thread, Value cls, Value iterable, Value start) {
  Ref count = start.is_absent() ? Ref(kZero) : KR_TRY(to_index(thread, start));
  Ref iterator = KR_TRY(get_iterator(thread, iterable));
  RefTo<Enumerate> self = KR_TRY(allocate_as<Enumerate>(thread, cls));
  self->iterator = std::move(iterator);
  self->count = std::move(count);
  return self;
}

Result<bool> next_pair(Thread& thread, KrObject& object, Value* pair) {
  Enumerate& self = static_cast<Enumerate&>(object);
  Ref item = KR_TRY(next_item(thread, self.iterator));
  if (item.is_absent()) {
    return false;
  }
  Ref following = KR_TRY(self.count.is_small_int() ? make_int(thread, self.count.small_int() + 1)
                                                   : int_add(thread, self.count, kOne));
  pair[0] = std::exchange(self.count, std::move(following)).leak();
  pair[1] = item.leak();
  return true;
}

Ref next(Thread& thread, Enumerate& self) {
  Value pair[2];
  if (!KR_TRY(next_pair(thread, self, pair))) {
    return Absent;
  }
  return make_pair(thread, Ref::adopt(pair[0]), Ref::adopt(pair[1]));
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Enumerate>(
      thread, "enumerate", "An iterator over (number, item) pairs, counting from start.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);
  make_generic(type);
  type.constructor("__new__(cls, /, iterable, start=0)", named<construct>);
  type.iterator(named<next>);
  builtin<Enumerate>().layout.next_pair = next_pair;
  type.special("__reduce__(self, /)", [](Thread& thread, Enumerate& self) {
    return make_reduction(thread, class_of(self), {self.iterator, self.count});
  });
}

}  // namespace krait
