#include "stack.h"

#include <layouts/internals.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "helpers.h"

namespace krait::sampler {
namespace {

constexpr size_t kMostInlinedCalls = 32;

// A backend may make a frame the innermost a few instructions before it has filled it in. The
// kernel copies the header, so a wild address gives an error and not a crash.
bool has_living_code(const KrFrame& frame) {
  KrObject header{};
  const iovec copy{&header, sizeof header};
  const iovec original{frame.code, sizeof header};
  if (process_vm_readv(getpid(), &copy, 1, &original, 1, 0) < 0) {
    return errno != EFAULT;  // a sandbox may forbid the call
  }
  return header.type == world().types[KR_KIND_CODE] && header.kind == KR_KIND_CODE &&
         header.reference_count != 0;
}

// With GCC and with Clang, `quicken` keeps its operation in r12: see its machine/state.h.
uintptr_t address_for([[maybe_unused]] const Locator& locator,
                      [[maybe_unused]] const ucontext_t& interrupted) {
#ifdef __x86_64__
  return interrupted.uc_mcontext.gregs[locator.is_interpreter ? REG_R12 : REG_RIP];
#else
  return 0;
#endif
}

}  // namespace

void Stack::read(const Thread& thread, const ucontext_t* interrupted) {
  depth_ = 0;
  const KrFrame* frame = thread.frame;
  if (frame != nullptr && interrupted != nullptr && world().thread == &thread) {
    add_interrupted(*frame, *interrupted);
    frame = frame->caller;
  }
  for (; frame != nullptr; frame = frame->caller) {
    add({frame->code, frame->backend, frame->position});
  }
  if (depth_ > calls_.size()) {
    const auto outer = calls_.begin() + kCallsAtEachEnd;
    std::rotate(outer, outer + depth_ % kCallsAtEachEnd, calls_.end());
  }
}

// The second half is a ring, so it ends up with the outermost calls.
void Stack::add(const Call& call) {
  calls_[depth_ < kCallsAtEachEnd ? depth_ : kCallsAtEachEnd + depth_ % kCallsAtEachEnd] = call;
  ++depth_;
}

// The address counts only if it is in this frame's code, and not in that of a caller.
bool Stack::add_located(const KrFrame& frame, const Locator& locator, uintptr_t address) {
  CodePosition positions[kMostInlinedCalls];
  const size_t count = locator.service->locate(address, positions, kMostInlinedCalls);
  if (count == 0 || positions[0].code != frame.code) {
    return false;
  }
  for (size_t i = count; i-- > 0;) {
    add({const_cast<KrCode*>(positions[i].code), frame.backend, positions[i].position});
  }
  return true;
}

// A fast backend writes `position` only when other code can see it.
void Stack::add_interrupted(const KrFrame& frame, const ucontext_t& interrupted) {
  if (!has_living_code(frame)) {
    return;
  }
  const auto locator = std::ranges::find(locators, frame.backend, &Locator::backend);
  if (locator != locators.end()) {
    const uintptr_t address = address_for(*locator, interrupted);
    if (add_located(frame, *locator, address) ||
        (!locator->is_interpreter &&
         add_located(frame, *locator, find_caller_of_helper(address)))) {
      return;
    }
  }
  add({frame.code, frame.backend, frame.position < frame.code->unit_count ? frame.position : 0});
}

}  // namespace krait::sampler
