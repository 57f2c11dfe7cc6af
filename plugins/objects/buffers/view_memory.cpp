// The memory that a memoryview shows: where its items lie, copying them, and lending them on.
#include "buffers/buffers.h"
#include "text/bytes.h"

namespace krait {
namespace {

// Copies the items along the outermost of the remaining dimensions. Returns the end of the copy.
char* copy_items(const MemoryView& view, bool as_fortran, size_t depth, const char* from,
                 char* to) {
  const size_t count = view.dimensions.size();
  const auto [length, stride] = view.dimensions[as_fortran ? count - 1 - depth : depth];
  for (int64_t i = 0; i < length; ++i) {
    const char* part = from + i * stride;
    if (depth + 1 < count) {
      to = copy_items(view, as_fortran, depth + 1, part, to);
    } else if (view.item_size == 1) {
      *to++ = *part;
    } else {
      to = std::copy_n(part, view.item_size, to);
    }
  }
  return to;
}

}  // namespace

size_t MemoryView::byte_count() const {
  size_t count = item_size;
  for (const Dimension& dimension : dimensions) {
    count *= dimension.length;
  }
  return count;
}

bool MemoryView::is_contiguous(bool as_fortran) const {
  return has_no_gaps(item_size, dimensions.size(), as_fortran,
                     [&](size_t i) { return dimensions[i]; });
}

std::string_view MemoryView::extent() const {
  if (byte_count() == 0) {
    return {};
  }
  const char* lowest = start;
  const char* highest = start;
  for (const auto [length, stride] : dimensions) {
    (stride < 0 ? lowest : highest) += (length - 1) * stride;
  }
  return {lowest, highest + item_size};
}

Ref MemoryView::gather(Thread& thread, bool as_fortran) const {
  const size_t size = byte_count();
  const bool is_one_run = is_contiguous(as_fortran);
  if (size == 0 || (is_one_run && !is_guarded())) {
    return make_bytes(thread, {start, size});
  }
  RefTo<Bytes> bytes = KR_TRY(allocate_bytes(thread, size));
  KR_TRY(access_all(thread, false, [&] {
    if (is_one_run) {
      std::copy_n(start, size, bytes->data());
    } else {
      copy_items(*this, as_fortran, 0, start, bytes->data());
    }
  }));
  return bytes;
}

// The receipt is the array of the lengths and the strides, if the borrower needs those.
Status MemoryView::lend_view(Thread& thread, uint32_t request, KrView& view) {
  KR_TRY(check_not_released(thread, *this));
  if (!asks_for(request, KR_VIEW_GUARDED)) {
    KR_TRY(access_all(thread, false, [] {}));
  }
  view.data = start;
  view.byte_count = byte_count();
  view.item_size = item_size;
  view.format = format.c_str();
  view.guard = loan->memory.guard;
  view.writable = is_writable;
  const size_t count = dimensions.size();
  if (item_size == 0 || !is_contiguous() || (count != 1 && asks_for(request, KR_VIEW_SHAPE))) {
    auto* numbers = new int64_t[2 * count];
    for (size_t i = 0; i < count; ++i) {
      numbers[i] = dimensions[i].length;
      numbers[count + i] = dimensions[i].stride;
    }
    view.dimension_count = count;
    view.shape = numbers;
    view.strides = numbers + count;
    view.receipt = numbers;
  }
  ++loans;
  return Ok;
}

void MemoryView::return_view(void* receipt) {
  delete[] static_cast<int64_t*>(receipt);
  --loans;
}

}  // namespace krait
