// The operation for an instruction that has no quicker one. Its operands lie where the portable
// stack has them, so it calls the instruction's generic meaning as it is.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

// The translator fills this in for every operation whose operands are in a row.
struct MeaningCache {
  semantics::Meaning meaning;
  uint32_t argument;
};

template <bool kHasResult>
struct CallMeaning {
  static constexpr const char* kName = "GENERIC";
  static constexpr Form kForms = kHasResult ? kAnyResult : 0;
  using Cache = MeaningCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    semantics::Activation now(self.calling_out(), *self.frame, self.slots_from(self.ip->b));
    const semantics::Flow flow = cache.meaning(now, cache.argument);
    if (flow.kind != semantics::Flow::kNext) [[unlikely]] {
      self.aside(follow, flow, now.top);
      return kDone;
    }
    return kHasResult ? self.finish(self.slot(self.ip->a)) : self.proceed();
  }
};

}  // namespace krait::quicken
