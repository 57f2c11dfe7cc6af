#include <semantics/options.h>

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

Result<std::string> x_option(Thread& thread, Value name) {
  const Ref options = KR_TRY(sys_attribute(thread, "_xoptions"));
  const Ref value = options.is_dict() ? KR_TRY(dict_get(thread, options, name)) : Ref(Absent);
  if (value.is_absent()) {
    return std::string();
  }
  const Ref text = KR_TRY(str_of(thread, value));
  return std::string(KR_TRY(str_text(thread, text)));
}

// The runtime has checked the list, and no mode's name is part of another's.
Result<bool> is_stressed(Thread& thread, std::string_view mode) {
  return KR_TRY(x_option(thread, "stress"_name)).find(mode) != std::string::npos;
}

void swap_now_and_then(Thread& thread) {
  static uint32_t left = next_stretch();
  if (--left != 0) {
    return;
  }
  left = next_stretch();
  const bool is_on_switch = std::string_view(backend_for(thread.frame)->name) == "switch";
  if (const KrBackend* other = load_backend(thread, is_on_switch ? "quicken" : "switch")) {
    use_backend(other, nullptr);
  } else {
    report_unraisable(thread, "Exception ignored while swapping backends"_name);
  }
}

}  // namespace krait::semantics
