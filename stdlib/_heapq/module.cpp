// The module `_heapq`: a binary heap in a list. The children of item n are items 2n+1 and 2n+2.
#include <krait/module.h>

namespace krait::heap {
namespace {

enum class Top { kSmallest, kLargest };

// A comparison runs Python code, which may change the list, so no view of it outlives one.
template <Top kTop>
class Heap {
 public:
  Heap(Thread& thread, Value list) : thread_(thread), list_(list) {}

  size_t size() const { return list_items(list_).size(); }

  Result<bool> precedes(Value first, Value second) const {
    const Ref left = kTop == Top::kSmallest ? first : second;
    const Ref right = kTop == Top::kSmallest ? second : first;
    if (left.is_small_int() && right.is_small_int()) {
      return left.small_int() < right.small_int();
    }
    return is_true(thread_, KR_TRY(compare(thread_, KR_LESS, left, right)));
  }

  // Moves an item toward the top, but not past `limit`.
  Status lift(size_t index, size_t limit) {
    while (index > limit) {
      const size_t parent = (index - 1) / 2;
      if (!KR_TRY(precedes_at(index, parent))) {
        break;
      }
      KR_TRY(swap(index, parent));
      index = parent;
    }
    return Ok;
  }

  // An item from the end mostly belongs near the bottom. So it goes all the way down, at one
  // comparison a level instead of two, and is then lifted to its place.
  Status sink(size_t start) {
    const size_t count = size();
    size_t index = start;
    for (size_t child = 2 * index + 1; child < count; child = 2 * index + 1) {
      if (child + 1 < count && !KR_TRY(precedes_at(child, child + 1))) {
        ++child;
      }
      KR_TRY(swap(index, child));
      index = child;
    }
    return lift(index, start);
  }

  Ref replace_top(Value item) {
    if (size() == 0) {
      return raise(thread_, IndexError, "index out of range");
    }
    Ref top = list_items(list_)[0];
    KR_TRY(store(0, item));
    KR_TRY(sink(0));
    return top;
  }

 private:
  // With any other kind, the items may be a copy of those that an extension has.
  bool owns_slots() const { return list_.has_exact_kind(KR_KIND_LIST); }
  Value* slots() { return const_cast<Value*>(list_items(list_).data()); }

  // The caller holds the item that is there.
  Status store(size_t index, Value item) {
    if (owns_slots()) [[likely]] {
      replace(slots()[index], item);
      return Ok;
    }
    const Ref method =
        KR_TRY(get_attribute(thread_, builtin_type(KR_KIND_LIST), "__setitem__"_name));
    KR_TRY(call(thread_, method, {list_, KR_TRY(make_unsigned(thread_, index)), item}));
    return Ok;
  }

  Status swap(size_t first, size_t second) {
    Value* const items = slots();
    if (owns_slots()) [[likely]] {
      std::swap(items[first], items[second]);
      return Ok;
    }
    const Ref held[] = {items[first], items[second]};
    KR_TRY(store(first, held[1]));
    return store(second, held[0]);
  }

  Result<bool> precedes_at(size_t first, size_t second) const {
    const Items items = list_items(list_);
    const bool result = KR_TRY(precedes(items[first], items[second]));
    if (size() != items.size()) {
      return raise(thread_, RuntimeError, "list changed size during iteration");
    }
    return result;
  }

  Thread& thread_;
  Value list_;
};

// As a parameter, a list.
struct List : Object {
  static constexpr uint8_t kKind = KR_KIND_LIST;
};

template <Top kTop>
Status push(Thread& thread, List& list, Value item) {
  Heap<kTop> heap(thread, list);
  KR_TRY(list_append(thread, list, item));
  return heap.lift(heap.size() - 1, 0);
}

template <Top kTop>
Ref pop(Thread& thread, List& list) {
  Heap<kTop> heap(thread, list);
  if (heap.size() == 0) {
    return raise(thread, IndexError, "index out of range");
  }
  const Ref list_pop = KR_TRY(get_attribute(thread, native_type<List>, "pop"_name));
  const Ref last = KR_TRY(call(thread, list_pop, {list}));
  return heap.size() == 0 ? last : heap.replace_top(last);
}

template <Top kTop>
Ref pop_then_push(Thread& thread, List& list, Value item) {
  return Heap<kTop>(thread, list).replace_top(item);
}

template <Top kTop>
Ref push_then_pop(Thread& thread, List& list, Value item) {
  Heap<kTop> heap(thread, list);
  if (heap.size() == 0 || !KR_TRY(heap.precedes(list_items(list)[0], item))) {
    return item;
  }
  return heap.replace_top(item);
}

template <Top kTop>
Status heapify(Thread& thread, List& list) {
  Heap<kTop> heap(thread, list);
  for (size_t parents = heap.size() / 2; parents > 0; --parents) {
    if (parents > heap.size()) {
      return raise(thread, IndexError, "index out of range");
    }
    KR_TRY(heap.sink(parents - 1));
  }
  return Ok;
}

template <Top kTop>
void define_functions(const Builder& module, const char* const (&signatures)[5]) {
  module.function(signatures[0], "Add item to the heap.", named<push<kTop>>);
  module.function(signatures[1], "Remove and return the top item.", named<pop<kTop>>);
  module.function(signatures[2], "Pop the top item, then push item.", named<pop_then_push<kTop>>);
  module.function(signatures[3], "Push item, then pop the top item.", named<push_then_pop<kTop>>);
  module.function(signatures[4], "Make a list a heap, in linear time.", named<heapify<kTop>>);
}

}  // namespace
}  // namespace krait::heap

KRAIT_MODULE(_heapq, module) {
  using namespace krait::heap;
  krait::native_type<List> = krait::builtin_type(KR_KIND_LIST);
  module.attribute("__doc__", "The native part of `heapq`.");
  define_functions<Top::kSmallest>(
      module, {"heappush(heap, item, /)", "heappop(heap, /)", "heapreplace(heap, item, /)",
               "heappushpop(heap, item, /)", "heapify(heap, /)"});
  define_functions<Top::kLargest>(
      module,
      {"heappush_max(heap, item, /)", "heappop_max(heap, /)", "heapreplace_max(heap, item, /)",
       "heappushpop_max(heap, item, /)", "heapify_max(heap, /)"});
}
