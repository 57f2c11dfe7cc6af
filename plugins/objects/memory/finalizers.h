// Running the finalizers of many objects at once: those of a cycle, or all that are left at exit.
#pragma once

#include "memory/object_list.h"

namespace krait {

// Whether disposing of the object may run code that can see it whole.
bool has_last_words(KrObject& object);

// Finalizes those of the objects, listed oldest first, that have last words, and moves them all to
// `done`. False if none had any.
bool run_finalizers(GcLink& objects, GcLink& done);

}  // namespace krait
