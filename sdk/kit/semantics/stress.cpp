#include <semantics/stress.h>

namespace krait::semantics {
namespace {

// The stretches differ in length, so that a loop is not always left at the same instruction.
uint32_t next_stretch() {
  constexpr uint32_t kShortest = 100;
  constexpr uint32_t kSpread = 307;
  constexpr uint32_t kStride = 113;
  static uint32_t extra = 0;
  extra = (extra + kStride) % kSpread;
  return kShortest + extra;
}

}  // namespace

// The runtime has checked the list, and no mode's name is part of another's.
bool is_stressed(std::string_view mode) {
  const char* modes = find_x_option("stress");
  return modes != nullptr && std::string_view(modes).find(mode) != std::string_view::npos;
}

void swap_now_and_then(Thread& thread, const KrBackend* partner) {
  static uint32_t left = next_stretch();
  if (--left != 0) {
    return;
  }
  left = next_stretch();
  const KrBackend* other = fallback_backend(thread);
  if (backend_for(thread.frame) == other) {
    other = partner != nullptr ? partner : load_backend(thread, "quicken");
  }
  if (other != nullptr) {
    use_backend(other, nullptr);
  } else if (is_raising(thread)) {
    report_unraisable(thread, "Exception ignored while swapping backends"_name);
  }
}

}  // namespace krait::semantics
