// reversed: walks a sequence from its end.
#include "containers/common.h"

namespace krait {
namespace {

struct Reversed : Object {
  Ref sequence;  // null once the iterator is exhausted
  int64_t remaining = 0;

  void traverse(Visitor& visit) { visit(sequence); }
};

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Reversed>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "reversed", arguments.size(), 1, 1));
  const Value sequence = arguments[0];
  const Ref method = KR_TRY(find_special_method(thread, sequence, "__reversed__"_name));
  if (!method.is_absent_or_none()) {
    return call(thread, method, {});
  }
  if (method.is_none() || !has_special(sequence, Special::GetItem)) {
    return raise(thread, TypeError, "'{!t}' object is not reversible", sequence);
  }
  const int64_t length = KR_TRY(length_of(thread, sequence));
  RefTo<Reversed> self = KR_TRY(allocate_as<Reversed>(thread, cls));
  self->sequence = sequence;
  self->remaining = length;
  return self;
}

Ref next(Thread& thread, Reversed& self) {
  Ref item = Absent;
  if (const Ref sequence = self.sequence; sequence && self.remaining > 0) {
    item = get_item(thread, sequence, KR_TRY(make_int(thread, --self.remaining)));
    if (item) {
      return item;
    }
    if (catch_exception(thread, IndexError) || catch_exception(thread, StopIteration)) {
      item = Absent;
    }
  }
  self.sequence.reset();
  return item;
}

Result<int64_t> current_length(Thread& thread, Reversed& self) {
  return self.sequence ? length_of(thread, Ref(self.sequence)) : 0;
}

Ref reduce(Thread& thread, Reversed& self) {
  if (!self.sequence) {
    return make_reduction(thread, class_of(self), {world().empty_tuple});
  }
  const Ref index = KR_TRY(make_int(thread, self.remaining - 1));
  return make_reduction(thread, class_of(self), {self.sequence}, index);
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Reversed>(
      thread, "reversed",
      "reversed(sequence, /): an iterator over a sequence, from its last item to its first.",
      KR_TYPE_SUBCLASSABLE);
  publish(type);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.iterator(named<next>);
  type.special("__length_hint__(self, /)", [](Thread& thread, Reversed& self) -> Result<int64_t> {
    return KR_TRY(current_length(thread, self)) < self.remaining ? 0 : self.remaining;
  });
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__setstate__(self, state, /)",
               [](Thread& thread, Reversed& self, int64_t index) -> Status {
                 const int64_t last = KR_TRY(current_length(thread, self)) - 1;
                 self.remaining = std::clamp<int64_t>(index, -1, last) + 1;
                 return Ok;
               });
}

}  // namespace krait
