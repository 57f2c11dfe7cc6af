// A translation as a table, with one row for each operation. docs/swapping.md lists the keys.
#pragma once

#include <krait/value.h>

namespace krait::quicken {

// See KrBackend.
Ref describe(Thread& caller, KrCode* code);

}  // namespace krait::quicken
