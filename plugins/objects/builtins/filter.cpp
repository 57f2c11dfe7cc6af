// filter: the items that pass a test.
#include "containers/common.h"

namespace krait {
namespace {

struct Filter : Object {
  Ref test;  // None keeps the items that are true
  Ref iterator;

  void traverse(Visitor& visit) { visit(test, iterator); }
};

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Filter>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "filter", arguments.size(), 2, 2));
  Ref iterator = KR_TRY(get_iterator(thread, arguments[1]));
  RefTo<Filter> self = KR_TRY(allocate_as<Filter>(thread, cls));
  self->test = arguments[0];
  self->iterator = std::move(iterator);
  return self;
}

Ref next(Thread& thread, Filter& self) {
  KR_TRY(check_stack(thread));
  while (true) {
    Ref item = KR_TRY(next_item(thread, self.iterator));
    if (item.is_absent()) {
      return Absent;
    }
    const Ref verdict = self.test.is_none() ? item : KR_TRY(call(thread, self.test, {item}));
    if (KR_TRY(is_true(thread, verdict))) {
      return item;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Filter>(
      thread, "filter",
      "filter(function, iterable, /): an iterator over the items for which function is true.\n\n"
      "If function is None, it gives the items that are true themselves.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.iterator(named<next>);
  type.special("__reduce__(self, /)", [](Thread& thread, Filter& self) {
    return make_reduction(thread, class_of(self), {self.test, self.iterator});
  });
}

}  // namespace krait
