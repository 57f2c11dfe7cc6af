// Private names: `__x` in class `C` stands for `_C__x`.
#pragma once

#include "krait/compiler/host.h"

namespace krait::compiler {

inline bool is_private(std::string_view name) {
  return name.starts_with("__") && !name.ends_with("__") &&
         name.find('.') == std::string_view::npos;
}

// `class_name` is empty outside a class.
inline std::string_view mangle(Host host, std::string_view class_name, std::string_view name) {
  if (!is_private(name)) {
    return name;
  }
  size_t start = class_name.find_first_not_of('_');
  if (start == std::string_view::npos) {
    return name;
  }
  return host.keep(join({"_", class_name.substr(start), name}));
}

}  // namespace krait::compiler
