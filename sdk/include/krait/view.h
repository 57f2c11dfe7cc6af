// Borrowing memory that has a shape: see KrView.
//
//   const View matrix = KR_TRY(View::of(thread, value, KR_VIEW_STRIDES | KR_VIEW_FORMAT));
//   const char* second_row = static_cast<char*>(matrix.data) + matrix.stride(0);
#pragma once

#include <krait/errors.h>

namespace krait {

constexpr bool asks_for(uint32_t request, KrViewRequest wanted) {
  return (request & wanted) == wanted;
}

// A borrowed view, given back at the end of the scope.
class View : public KrView {
 public:
  View() : KrView{sizeof(KrView)} {}
  View(View&& other) noexcept : KrView(std::exchange<KrView>(other, {sizeof(KrView)})) {}
  View& operator=(View&& other) noexcept {
    std::swap<KrView>(*this, other);
    return *this;
  }
  ~View() {
    if (Value(owner)) {
      release_view(this);
    }
  }

  static Result<View> of(Thread& thread, Value value, uint32_t request = KR_VIEW_ANY) {
    View view;
    KR_TRY(acquire_view(thread, value, request, &view));
    return view;
  }

  // These two also answer where `shape` or `strides` is null.
  int64_t length(size_t dimension) const {
    return shape != nullptr ? shape[dimension] : static_cast<int64_t>(byte_count / item_size);
  }
  int64_t stride(size_t dimension) const {
    if (strides != nullptr) {
      return strides[dimension];
    }
    uint64_t bytes = item_size;
    for (size_t inner = dimension + 1; inner < dimension_count; ++inner) {
      bytes *= length(inner);
    }
    return static_cast<int64_t>(bytes);
  }
};

// Calls `touch()` as KrGuard says; or plainly, if there is no guard.
template <class Touch>
Status access_memory(Thread& thread, KrGuard* guard, const void* start, size_t size, bool writes,
                     Touch touch) {
  if (guard == nullptr) [[likely]] {
    touch();
    return Ok;
  }
  const auto enter = [](void* context) { (*static_cast<Touch*>(context))(); };
  return Status(guard->access(guard, &thread, start, size, writes, enter, &touch));
}

}  // namespace krait
