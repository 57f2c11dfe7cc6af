#include "helpers.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

namespace krait::sampler {
namespace {

constexpr int kMostFrames = 12;  // the handler's own included

struct Segment {
  uintptr_t start;
  size_t size;
};

// Nothing else is unwound. Others' assembly code may describe its frames wrongly, and the C++
// library may be in the middle of a throw, or of changing the map that a backend's `locate` reads.
auto& helper_code = *new std::vector<Segment>;

bool is_in_helper(uintptr_t address) {
  return std::ranges::any_of(helper_code,
                             [&](const Segment& each) { return address - each.start < each.size; });
}

int add_if_helper(dl_phdr_info* file, size_t /*size*/, void* /*context*/) {
  const std::string_view path = file->dlpi_name;
  if (path.find("/krait/plugins/") == std::string_view::npos && !path.ends_with("/libm.so.6") &&
      !path.ends_with("/libc.so.6")) {
    return 0;
  }
  for (const auto& header : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
    if (header.p_type == PT_LOAD && (header.p_flags & PF_X) != 0) {
      helper_code.push_back({file->dlpi_addr + header.p_vaddr, header.p_memsz});
    }
  }
  return 0;
}

struct Search {
  uintptr_t interrupted_address;
  bool is_past_handler = false;
  int frames_left = kMostFrames;
  uintptr_t found = 0;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* context) {
  Search& search = *static_cast<Search*>(context);
  const uintptr_t address = _Unwind_GetIP(frame);
  if (search.is_past_handler && !is_in_helper(address)) {
    search.found = address - 1;
    return _URC_NORMAL_STOP;
  }
  search.is_past_handler = search.is_past_handler || address == search.interrupted_address;
  return --search.frames_left != 0 ? _URC_NO_REASON : _URC_NORMAL_STOP;
}

}  // namespace

void find_helpers() {
  dl_iterate_phdr(add_if_helper, nullptr);
  Search rehearsal{};  // the unwinder's first run sets it up, which a handler must not do
  _Unwind_Backtrace(visit_frame, &rehearsal);
}

uintptr_t find_caller_of_helper(uintptr_t interrupted_address) {
  Search search{interrupted_address};
  if (is_in_helper(interrupted_address)) {
    _Unwind_Backtrace(visit_frame, &search);
  }
  return search.found;
}

}  // namespace krait::sampler
