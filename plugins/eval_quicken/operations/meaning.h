// The operation for an instruction that has no quicker one. Its operands lie where the portable
// stack has them, so it calls the instruction's generic meaning as it is.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

template <bool kHasResult>
struct CallMeaning {
  static constexpr const char* kName = "GENERIC";
  static constexpr Form kForms = kHasResult ? kAnyResult : 0;
  KR_OPERATION run(auto self) {
    semantics::Activation now(calling_out(), *frame, slots_from(ip->b));
    const semantics::Flow flow = ip->meaning(now, ip->general.argument);
    if (flow.kind != semantics::Flow::kNext) [[unlikely]] {
      follow(flow, now.top);
      return kDone;
    }
    return kHasResult ? self.finish(slot(ip->a)) : self.proceed();
  }
};

}  // namespace krait::quicken
