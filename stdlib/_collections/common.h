// What the module's containers share.
#pragma once

#include <krait/module.h>

namespace krait::collections {

// `repr` of a container that may hold itself: `placeholder` if it is being printed already.
template <class Body>
Ref guarded_repr(Thread& thread, Value container, Value placeholder, Body body) {
  if (KR_TRY(enter_repr(thread, container))) {
    return placeholder;
  }
  Ref result = body();
  leave_repr(thread, container);
  return result;
}

// `dict.name(*arguments)`.
inline Ref call_dict_method(Thread& thread, Value name, Arguments arguments) {
  return call(thread, KR_TRY(get_attribute(thread, builtin_type(KR_KIND_DICT), name)), arguments);
}

}  // namespace krait::collections
