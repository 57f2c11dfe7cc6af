// The operands of CALL, which are owned temporaries side by side:
//
//   slot a: [ callable | its first argument, or null | `index` further arguments ]
#pragma once

#include "machine/frames.h"

namespace krait::quicken {

struct CallSite {
  KR_ALWAYS_INLINE CallSite() : operands(slots_from(ip->a)) {}

  KR_ALWAYS_INLINE Value callable() const { return operands[0]; }
  KR_ALWAYS_INLINE bool has_self() const { return static_cast<bool>(operands[1]); }
  KR_ALWAYS_INLINE Items arguments() const {
    const size_t own = has_self() ? 1 : 0;
    return {operands + 2 - own, ip->index + own};
  }

  Value* operands;
};

}  // namespace krait::quicken
