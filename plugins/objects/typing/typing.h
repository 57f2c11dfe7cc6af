// What the files for annotations and type parameters share.
#pragma once

#include <layouts/internals.h>

#include "text/str_builder.h"

namespace krait {

// The intrinsics that make type variables, `Generic[...]` and type aliases.
Ref call_typing_intrinsic(Thread& thread, KrIntrinsic which, Value first, Value second);

// Appends the items of a tuple as annotations show them: a class by its name alone.
Status append_annotations(Thread& thread, StrBuilder& text, Items items, const char* separator);

// Gives a type the operator `|`, which makes a union, and lets its instances be members of one.
void make_unionable(const TypeBuilder& type);

}  // namespace krait
