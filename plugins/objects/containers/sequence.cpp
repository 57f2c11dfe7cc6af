// Indexing, slicing and repeating, for tuples and lists.
#include "containers/sequence.h"

#include "text/str.h"

namespace krait {
namespace {

Result<int64_t> to_index_sized(Thread& thread, Value value, KrBuiltinException overflow) {
  const Ref integer = KR_TRY(to_index(thread, value));
  const Result<int64_t> number = to_int64(thread, integer);
  if (!number.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, overflow, "cannot fit '{!t}' into an index-sized integer", value);
  }
  return number;
}

}  // namespace

// Four words a turn. Only a pointer's tag is zero, so only it becomes negative when one is taken.
bool has_no_objects(Items items) {
  using Words = int64_t __attribute__((vector_size(16)));
  const auto two_at = [&](size_t index) {
    Words words;
    std::memcpy(&words, items.data() + index, sizeof words);
    return words;
  };
  Words signs{};
  for (size_t i = 0; i < items.size() / 4; ++i) {
    signs |= ((two_at(4 * i) & 7) - 1) | ((two_at(4 * i + 2) & 7) - 1);
  }
  return (signs[0] | signs[1]) >= 0 &&
         std::ranges::none_of(items.from(items.size() / 4 * 4), &Value::is_heap);
}

void copy_selection(const Value* source, const SliceBounds& bounds, size_t count, Value* target) {
  if (bounds.step == 1) {
    return copy_retaining({source + bounds.start, count}, target);
  }
  // Unsigned, because the step past the last item may overflow.
  auto position = static_cast<size_t>(bounds.start);
  for (size_t i = 0; i < count; ++i) {
    kr_retain(source[position]);
    target[i] = source[position];
    position += bounds.step;
  }
}

void copy_repeatedly(Items source, size_t total, Value* target) {
  if (source.size() == 1) {
    const Value item = source[0];
    if (item.is_heap()) {
      item.object()->reference_count += total;
    }
    std::fill_n(target, total, item);
    return;
  }
  for (size_t done = 0; done < total; done += source.size()) {
    copy_retaining(source, target + done);
  }
}

Result<size_t> repeated_size(Thread& thread, size_t size, int64_t times) {
  size_t total = 0;
  if (times > 0 && (__builtin_mul_overflow(size, times, &total) || total > kLongestRepetition)) {
    return no_memory(thread);
  }
  return total;
}

Result<int64_t> to_repetitions(Thread& thread, Value count) {
  if (count.is_small_int()) {
    return count.small_int();
  }
  if (!has_special(count, Special::Index)) {
    return raise(thread, TypeError, "can't multiply sequence by non-int of type '{!t}'", count);
  }
  return to_index_sized(thread, count, OverflowError);
}

Result<int64_t> convert_subscript(Thread& thread, Value key, const char* container) {
  if (!has_special(key, Special::Index)) {
    return raise(thread, TypeError, "{} indices must be integers or slices, not {!t}", container,
                 key);
  }
  return to_index_sized(thread, key, IndexError);
}

Result<int64_t> to_search_bound(Thread& thread, Value bound, int64_t fallback) {
  if (bound.is_absent()) {
    return fallback;
  }
  if (!has_special(bound, Special::Index)) {
    return raise(thread, TypeError, "slice indices must be integers or have an __index__ method");
  }
  return to_clamped_int64(thread, bound);
}

Ref slice_sequence(Thread& thread, Value sequence, int64_t start, int64_t stop) {
  SliceBounds bounds{{start, stop, 1}};
  if (sequence.is_str()) {
    const Str& str = sequence.as<Str>();
    const int64_t count = bounds.fit(static_cast<int64_t>(str.length));
    return substring(thread, str, bounds.start, bounds.start + count);
  }
  return sequence.is_list() ? slice_list(thread, sequence.as<List>(), bounds)
                            : slice_tuple(thread, sequence.as<Tuple>(), bounds);
}

}  // namespace krait
