// Telling the two kinds of instance apart: see lifetime.h.
#pragma once

#include "model.h"

namespace krait {

// Whether its instances' layout is known only through the type. A foreign heap may give its types a
// quicker `destroy`, which falls back on the usual one.
inline bool has_subclass_layout(const Type& type) {
  return type.destroy == destroy_subclass_instance || type.has(kForeign);
}

}  // namespace krait
