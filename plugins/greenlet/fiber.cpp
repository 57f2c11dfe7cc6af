#include "fiber.h"

#include <cxxabi.h>

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#ifdef KRAIT_SANITIZE
#include <sanitizer/common_interface_defs.h>
#endif

namespace krait::greenlet {

// Boost's own `fiber` unwinds a stack by a C++ exception, which cannot pass through C's frames.
namespace context = boost::context::detail;

namespace {

// The ends of the jump that is under way. The GIL guards them.
Fiber* leaving = nullptr;
Fiber* arriving = nullptr;

}  // namespace

Fiber::Fiber(OwnedStack stack, Body body) : stack_(std::move(stack)), body_(body) {
  const auto start = [](context::transfer_t transfer) {
    arrive(transfer.fctx);
    arriving->body_();
  };
  registers_ = context::make_fcontext(stack_->top(), Stack::kSize, start);
#ifdef KRAIT_SANITIZE
  bottom_ = stack_->bottom;
  size_ = Stack::kSize;
#endif
}

void Fiber::arrive(void* registers) {
#ifdef KRAIT_SANITIZE
  __sanitizer_finish_switch_fiber(arriving->fake_stack_, &leaving->bottom_, &leaving->size_);
#endif
  leaving->registers_ = registers;
}

void Fiber::jump_to(Fiber& target, [[maybe_unused]] bool is_last) {
  if (target.stack_) {
    guard(*target.stack_);
  }
  auto& exceptions = *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  exceptions_ = std::exchange(exceptions, target.exceptions_);
  leaving = this;
  arriving = &target;
#ifdef KRAIT_SANITIZE
  __sanitizer_start_switch_fiber(is_last ? nullptr : &fake_stack_, target.bottom_, target.size_);
#endif
  arrive(context::jump_fcontext(target.registers_, nullptr).fctx);
}

}  // namespace krait::greenlet
