// The module `_bisect`: binary search in a sorted sequence.
#include <krait/module.h>

namespace krait::bisect {
namespace {

// Which end of a run of equal items is wanted.
enum class Side { kLeft, kRight };

Ref key_of(Thread& thread, Value key, Value item) {
  return key.is_absent_or_none() ? Ref(item) : call(thread, key, {item});
}

Result<bool> is_less(Thread& thread, Value left, Value right) {
  return is_true(thread, KR_TRY(compare(thread, KR_LESS, left, right)));
}

template <Side kSide>
Result<int64_t> search(Thread& thread, Value sequence, Value wanted, std::optional<int64_t> start,
                       Value stop, Value key) {
  int64_t low = start.value_or(0);
  int64_t high = stop.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, stop));
  if (low < 0) {
    return raise(thread, ValueError, "lo must be non-negative");
  }
  if (sequence.has_exact_kind(KR_KIND_DICT)) {
    return raise(thread, TypeError, "dict is not a sequence");
  }
  if (high == -1) {
    high = KR_TRY(length_of(thread, sequence));
  }
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    const Ref item = KR_TRY(get_item(thread, sequence, KR_TRY(make_int(thread, middle))));
    const Ref probe = KR_TRY(key_of(thread, key, item));
    const bool lies_after = kSide == Side::kLeft ? KR_TRY(is_less(thread, probe, wanted))
                                                 : !KR_TRY(is_less(thread, wanted, probe));
    if (lies_after) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

template <Side kSide>
Status insert(Thread& thread, Value sequence, Value item, std::optional<int64_t> start, Value stop,
              Value key) {
  const Ref wanted = KR_TRY(key_of(thread, key, item));
  const int64_t index = KR_TRY(search<kSide>(thread, sequence, wanted, start, stop, key));
  KR_TRY(call_method(thread, "insert"_name, {sequence, KR_TRY(make_int(thread, index)), item}));
  return Ok;
}

}  // namespace
}  // namespace krait::bisect

KRAIT_MODULE(_bisect, module) {
  using namespace krait::bisect;
  using krait::named;
  module.attribute("__doc__", "The native part of `bisect`.");
  module.function("bisect_left(a, x, lo=0, hi=None, *, key=None)",
                  "Return where x belongs in the sorted a, before any equal item.",
                  named<search<Side::kLeft>>);
  module.function("bisect_right(a, x, lo=0, hi=None, *, key=None)",
                  "Return where x belongs in the sorted a, after any equal item.",
                  named<search<Side::kRight>>);
  module.function("insort_left(a, x, lo=0, hi=None, *, key=None)",
                  "Insert x into the sorted a, before any equal item.", named<insert<Side::kLeft>>);
  module.function("insort_right(a, x, lo=0, hi=None, *, key=None)",
                  "Insert x into the sorted a, after any equal item.", named<insert<Side::kRight>>);
}
