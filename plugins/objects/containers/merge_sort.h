// A stable merge sort that takes advantage of the runs already in its input.
//
// `Less` returns a Result<bool>, and need not be a consistent order. Whatever it does, the array
// always ends as a permutation of what it was.
#pragma once

#include "model.h"

namespace krait {

template <class Element, class Less>
class MergeSort {
 public:
  // `scratch` has room for `size` elements, if that is more than kShortestRun.
  MergeSort(Element* elements, size_t size, Element* scratch, Less less)
      : elements_(elements), size_(size), scratch_(scratch), less_(less) {}

  // Runs wait on a stack. As in Powersort, the boundary between two runs has a depth in a balanced
  // tree over the array, and deeper boundaries are merged first.
  Status sort() {
    struct Waiting {
      size_t start;
      int depth;
    };
    Waiting stack[66];
    size_t height = 0;
    size_t start = 0;
    size_t end = KR_TRY(make_run(0));
    while (true) {
      const size_t next_end = end < size_ ? KR_TRY(make_run(end)) : end;
      const int depth = end < size_ ? boundary_depth(start, end, next_end) : -1;
      while (height != 0 && stack[height - 1].depth >= depth) {
        const size_t left = stack[--height].start;
        KR_TRY(merge(elements_ + left, elements_ + start, elements_ + end));
        start = left;
      }
      if (end == size_) {
        return Ok;
      }
      stack[height++] = {start, depth};
      start = std::exchange(end, next_end);
    }
  }

  static constexpr size_t kShortestRun = 32;

 private:
  // The first bit at which the midpoints of the two runs differ, as fractions of the whole.
  int boundary_depth(size_t start, size_t boundary, size_t end) const {
    const uint64_t scale = ((uint64_t{1} << 62) + size_ - 1) / size_;
    return __builtin_clzll((scale * (start + boundary)) ^ (scale * (boundary + end)));
  }

  // Makes an ascending run from `start`, and returns its end.
  Result<size_t> make_run(size_t start) {
    size_t end = start + 1;
    if (end >= size_) {
      return size_;
    }
    // Only a strictly descending run can be reversed without reordering equal elements.
    const bool descends = KR_TRY(less_(elements_[end], elements_[start]));
    ++end;
    while (end < size_ && KR_TRY(less_(elements_[end], elements_[end - 1])) == descends) {
      ++end;
    }
    if (descends) {
      std::reverse(elements_ + start, elements_ + end);
    }
    for (; end < std::min(size_, start + kShortestRun); ++end) {
      const Element newcomer = elements_[end];
      Element* place = KR_TRY(first_above(elements_ + start, elements_ + end, newcomer));
      std::copy_backward(place, elements_ + end, elements_ + end + 1);
      *place = newcomer;
    }
    return end;
  }

  Result<Element*> first_above(Element* low, Element* high, const Element& bound) {
    while (low < high) {
      Element* middle = low + (high - low) / 2;
      const bool is_above = KR_TRY(less_(bound, *middle));
      high = is_above ? middle : high;
      low = is_above ? low : middle + 1;
    }
    return low;
  }

  Status merge(Element* start, Element* boundary, Element* end) {
    // What precedes the right run's first element is in its place already.
    Element* out = KR_TRY(first_above(start, boundary, *boundary));
    Element* left = scratch_;
    Element* const left_end = std::copy(out, boundary, scratch_);
    Element* right = boundary;
    Status status = Ok;
    while (left != left_end && right != end) {
      Result<bool> comparison = less_(*right, *left);
      if (!comparison.ok()) [[unlikely]] {
        status = Error{};
        break;
      }
      // Written without a branch, since the outcome is unpredictable.
      const bool takes_right = comparison.value();
      *out++ = *(takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
    std::copy(left, left_end, out);
    return status;
  }

  Element* elements_;
  size_t size_;
  Element* scratch_;
  Less less_;
};

}  // namespace krait
