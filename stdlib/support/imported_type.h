// For a module that knows the layout of another's type, since both are built together.
#pragma once

#include <krait/module.h>

namespace krait {

// Makes `native_type<T>` the type that `module` defines as `full_name`.
template <class T>
Status import_native_type(Thread& thread, const char* module, const char* full_name) {
  const Ref owner = KR_TRY(import_module(thread, module));
  const Ref name = KR_TRY(intern(thread, std::strrchr(full_name, '.') + 1));
  Ref type = KR_TRY(get_attribute(thread, owner, name));
  // Only a native type has a dotted name.
  if (!type.is_type() || std::strcmp(type_name(type), full_name) != 0) {
    return raise(thread, ImportError, "{} has been replaced", full_name);
  }
  native_type<T> = type.leak();
  return Ok;
}

}  // namespace krait
