// Work that is done for another backend: counting the turns and the calls of code that it has lent,
// and recording feedback. It is a handler that stands before the operations concerned, so it costs
// nothing where nobody has asked for it.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

// Puts the observer before the operations that need it now, and takes it from the others.
void update_observing(Translation& translation);

inline bool counts_calls(const Translation& translation, const Site& site) {
  return translation.observing == Observing::kTurnsAndCalls && &site == translation.sites.data();
}

inline bool is_observed(const Translation& translation, const Site& site) {
  return (site.is_back_edge && translation.observing != Observing::kNothing) ||
         counts_calls(translation, site) ||
         (site.has_feedback && translation.observing == Observing::kOperands);
}

Handler observe(Machine& machine);

}  // namespace krait::quicken
