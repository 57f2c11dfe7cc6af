// The layouts of tuple, list, range and slice, and of their iterators.
#pragma once

#include <krait/bind.h>
#include <layouts/kinds.h>

namespace krait {

// The items follow the struct. They are null only while the tuple is being filled.
struct Tuple : Object {
  static constexpr uint8_t kKind = KR_KIND_TUPLE;

  Tuple() = default;
  Tuple(const Tuple&) = delete;
  ~Tuple() {
    for (size_t i = size; i-- > 0;) {
      kr_release(slots()[i]);
    }
  }

  size_t size = 0;
  int64_t hash = -1;  // once it is known

  Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  Items items() const { return {reinterpret_cast<const Value*>(this + 1), size}; }
  size_t payload_size() const { return size * sizeof(Value); }
  void traverse(auto& visit) {
    for (size_t i = 0; i < size; ++i) {
      visit(slots()[i]);
    }
  }
  // A cycle also passes through something mutable. Other garbage may rely on the items meanwhile.
  void clear_references() {}
};

// A tuple that holds only numbers, text and the like. It can be part of no cycle or long chain, so
// it does without the collector's link.
struct FlatTuple : Tuple {
  void traverse() = delete;
};

KR_ALWAYS_INLINE bool is_flat(Items items) {
  for (const Value item : items) {
    const bool is_pointer = (item.bits & 7) == 0;
    if (is_pointer && (item.object()->kind < KR_KIND_INT || item.object()->kind > KR_KIND_BYTES)) {
      return false;
    }
  }
  return true;
}

struct List : Object {
  static constexpr uint8_t kKind = KR_KIND_LIST;

  List() = default;
  List(const List&) = delete;
  ~List();

  Value* slots = nullptr;  // the first `size` are owned
  size_t size = 0;
  size_t capacity = 0;  // even, so that the slots fill a size class
  // While the items are in the list's twin, it is *away*: it has no slots, and the kind of a
  // subclass, so that fast paths miss. See foreign.h.
  struct Absence* absence = nullptr;

  bool is_away() const { return absence != nullptr; }
  Items items() const { return {slots, size}; }
  void traverse(auto& visit) {
    for (size_t i = 0; i < size; ++i) {
      visit(slots[i]);
    }
  }
  void clear_references();
};

// All four are exact ints.
struct Range : Object {
  static constexpr uint8_t kKind = KR_KIND_RANGE;

  Ref start;
  Ref stop;
  Ref step;
  Ref length;
};

struct Slice : Object {
  static constexpr uint8_t kKind = KR_KIND_SLICE;

  Ref start;
  Ref stop;
  Ref step;

  void traverse(Visitor& visit) { visit(start, stop, step); }
};

struct SequenceIterator : Object {
  Ref sequence;  // null once the iterator is exhausted
  size_t index = 0;

  void traverse(Visitor& visit) { visit(sequence); }
};

struct ListIterator : SequenceIterator {
  static constexpr uint8_t kKind = kListIteratorKind;
};

struct TupleIterator : SequenceIterator {
  static constexpr uint8_t kKind = kTupleIteratorKind;
};

// For a range whose start, stop and step are all immediate ints.
struct RangeIterator : Object {
  static constexpr uint8_t kKind = kRangeIteratorKind;

  int64_t next = 0;
  int64_t step = 1;
  uint64_t remaining = 0;
};

}  // namespace krait
