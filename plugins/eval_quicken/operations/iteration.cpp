// GET_ITER and FOR_ITER. With an item, FOR_ITER jumps into the loop's body; at the end it goes on.
// It stands at the back edge, so it polls for interrupts.
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// A loop that has changed its kind of iterator this often takes any kind from then on.
constexpr uint8_t kAttemptsBeforeSettling = 4;

struct AskForIterator {
  KR_OPERATION run(auto& self) {
    const Value iterable = self.a();
    return self.finish_or_raise(get_iterator(self.calling_out(), iterable), iterable);
  }
};

struct GetIterator {
  static constexpr const char* kName = "GET_ITER";
  static constexpr Form kForms = kOwnedA;
  using Otherwise = AskForIterator;
  KR_OPERATION run(auto& self) {
    switch (is_object(self.a()) ? self.a().object()->kind : uint8_t{KR_KIND_OTHER}) {
      case KR_KIND_LIST:
        return over_sequence<ListIterator>(self);
      case KR_KIND_TUPLE:
        return over_sequence<TupleIterator>(self);
      case KR_KIND_RANGE:
        return over_range(self, self.a().template as<Range>());
      default:
        return kDeclined;
    }
  }

  template <class Iterator>
  KR_OPERATION over_sequence(auto& self) {
    Iterator* const iterator = iterate_quickly<Iterator>(*self.thread, self.a());
    if (iterator == nullptr) {
      return kDeclined;
    }
    self.take_a();
    return self.finish(*iterator);
  }

  KR_OPERATION over_range(auto& self, const Range& range) {
    const bool is_small =
        Value::from_bits(range.start.bits & range.stop.bits & range.step.bits & range.length.bits)
            .is_small_int();
    RangeIterator* const iterator =
        is_small ? allocate_quickly<RangeIterator>(*self.thread) : nullptr;
    if (iterator == nullptr) {
      return kDeclined;
    }
    iterator->next = range.start.small_int();
    iterator->step = range.step.small_int();
    iterator->remaining = range.length.small_int();
    return self.finish(*iterator, range);
  }
};

KR_ALWAYS_INLINE Outcome enter_body(auto& self, Value item) {
  self.store(item);
  self.ip = self.ip->target();
  return kDone;
}

template <class Iterator, class Sequence>
struct NextInSequence {
  static constexpr const char* kName =
      std::is_same_v<Sequence, List> ? "FOR_ITER_LIST" : "FOR_ITER_TUPLE";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    if (!is_exactly<Iterator>(self.a()) || is_interrupted(*self.thread)) {
      return kDeclined;
    }
    SequenceIterator& iterator = self.a().template as<Iterator>();
    const Value sequence = iterator.sequence;
    if (sequence && iterator.index < sequence.as<Sequence>().size) [[likely]] {
      return enter_body(self, retained(sequence.as<Sequence>().items()[iterator.index++]));
    }
    if (std::is_same_v<Sequence, List> && sequence && sequence.as<List>().is_away()) [[unlikely]] {
      return kDeclined;
    }
    self.drop_if_any(iterator.sequence.leak());
    return self.proceed();
  }
};

struct NextInRange {
  static constexpr const char* kName = "FOR_ITER_RANGE";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    if (!is_exactly<RangeIterator>(self.a()) || is_interrupted(*self.thread)) {
      return kDeclined;
    }
    RangeIterator& iterator = self.a().template as<RangeIterator>();
    if (iterator.remaining == 0) [[unlikely]] {
      return self.proceed();
    }
    --iterator.remaining;
    const int64_t number = std::exchange(iterator.next, iterator.next + iterator.step);
    return enter_body(self, Value::from_small_int(number));
  }
};

template <bool kIsForOneType>
struct NextNatively {
  static constexpr const char* kName = kIsForOneType ? "FOR_ITER_NATIVE" : "FOR_ITER_POLYMORPHIC";
  static constexpr Form kForms = kToLocal;
  using Cache = TypeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value iterator = self.a();
    const KrNativeBody next = class_of(iterator).special(Special::Next);
    if ((kIsForOneType ? !cache.suits(iterator) : next == nullptr) ||
        is_interrupted(*self.thread)) {
      return kDeclined;
    }
    const Value item = call_body(self, next, {iterator}).leak();
    if (item && !item.is_absent()) [[likely]] {
      return enter_body(self, item);
    }
    return item || catch_exception(*self.thread, StopIteration) ? self.proceed() : self.fail();
  }
};

// `for key, value in ...` needs no tuple. This does the work of the unpacking, and jumps past it.
struct NextPair {
  static constexpr const char* kName = "FOR_ITER_PAIR";
  static constexpr Form kForms = 0;
  using Cache = TypeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value iterator = self.a();
    if (!cache.suits(iterator) || is_interrupted(*self.thread)) {
      return kDeclined;
    }
    Value* const pair = self.slots_from(self.ip->result);
    Result<bool> has_pair =
        class_of(iterator).layout.next_pair(self.calling_out(), *iterator.object(), pair);
    if (!has_pair.ok() || !has_pair.value()) {
      return has_pair.ok() ? self.proceed() : self.fail();
    }
    self.ip = self.ip->target();
    if ((self.ip->form & kToLocal) == 0) {
      std::swap(pair[0], pair[1]);
    } else {
      self.overwrite(self.slot(self.ip->variables()[0]), pair[0]);
      self.overwrite(self.slot(self.ip->variables()[1]), pair[1]);
    }
    return self.proceed();
  }
};

bool unpacks_pairs(Machine& machine) {
  const Site& next = machine.translation().site_of(*machine.ip->target());
  return (machine.ip->form & kToLocal) == 0 && next.opcode == KR_UNPACK_SEQUENCE &&
         next.argument == 2 && next.is_boundary && machine.ip->target()->a == machine.ip->result;
}

}  // namespace

const Specialization kGetIterator = kSpecialization<GetIterator>;

Choice choose_iteration(Machine& machine, Site& site) {
  const Value iterator = machine.operand_a();
  Type& type = class_of(iterator);
  if (type.special(Special::Next) == nullptr) {
    return give_up("it has no __next__, so it raises");
  }
  if (site.attempts >= kAttemptsBeforeSettling) {
    return choose<NextNatively<false>>(TypeCache::of(type));
  }
  if (iterator.is_exact<ListIterator>()) {
    return choose<NextInSequence<ListIterator, List>>();
  }
  if (iterator.is_exact<TupleIterator>()) {
    return choose<NextInSequence<TupleIterator, Tuple>>();
  }
  if (iterator.is_exact<RangeIterator>()) {
    return choose<NextInRange>();
  }
  if (iterator.is_exact<Generator>()) {
    return choose_generator_loop(site);
  }
  if (type.layout.next_pair != nullptr && !type.has(kHeapType) && unpacks_pairs(machine)) {
    return choose<NextPair>(TypeCache::of(type));
  }
  return choose<NextNatively<true>>(TypeCache::of(type));
}

}  // namespace krait::quicken
