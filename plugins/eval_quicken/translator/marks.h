// The steps of a traced translation: see machine/tracing.h.
#pragma once

#include "translator/steps.h"

namespace krait::quicken {

Listing list_with_marks(const KrCode& code, const semantics::TraceNotes& notes);

}  // namespace krait::quicken
