// Shows values without running any of the program's code: no `__repr__`, no property, no `__eq__`.
#pragma once

#include <krait/conveniences.h>

#include <string>

namespace krait::recorder {

// Like a short repr, in UTF-8. No exception may be pending, and none is left.
std::string display(Thread& thread, Value value);

// The text of a str, of any subclass. A lone surrogate becomes an escape.
std::string text_of(Value str);

}  // namespace krait::recorder
