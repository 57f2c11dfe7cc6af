#pragma once

#include <krait/module.h>

namespace krait::functools {

// The `__get__` of a callable that binds as a function does.
inline Ref bind_as_method(Thread& thread, Value self, Value instance) {
  return instance.is_none() ? Ref(self)
                            : call(thread, builtin_type(KR_KIND_METHOD), {self, instance});
}

void define_partial(const ModuleBuilder& module);

}  // namespace krait::functools
