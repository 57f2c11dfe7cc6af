#pragma once

#include <string>
#include <string_view>

namespace krait::codegen {

// `source` with tabs expanded, and without the indentation that its lines share.
std::string clean_docstring(std::string_view source);

}  // namespace krait::codegen
