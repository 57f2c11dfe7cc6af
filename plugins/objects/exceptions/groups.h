// Exception groups, and how `except*` takes them apart.
#pragma once

#include "model.h"

namespace krait {

// What a `try` statement with `except*` clauses raises at its end, or None. `list` has what each
// clause raised, or None, and then the part of `original` that no clause matched.
Ref prepare_reraise_star(Thread& thread, Value original, Value list);

bool is_exception_group(Value value);
// The tuple of the exceptions in a group.
Ref members_of(Value group);

// The methods `split` and `subgroup`.
Ref split_group(Thread& thread, Value group, Value condition);
Ref select_subgroup(Thread& thread, Value group, Value condition);

}  // namespace krait
