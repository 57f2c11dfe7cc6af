// The exception classes that native modules define.
#pragma once

#include <krait/module.h>

namespace krait {

// Makes the class "module.Name", unless `slot` has it from an earlier import, and binds Name in the
// module. The class lives as long as the process.
inline void define_exception_class(const ModuleBuilder& module, Value& slot, const char* name,
                                   const char* doc, Items bases) {
  Thread& thread = module.thread();
  const char* dot = std::strrchr(name, '.');
  const auto make = [&]() -> Ref {
    const Ref attributes = KR_TRY(make_dict(thread));
    KR_TRY(dict_set(thread, attributes, "__module__"_name, KR_TRY(make_str(thread, {name, dot}))));
    KR_TRY(dict_set(thread, attributes, "__doc__"_name, KR_TRY(make_str(thread, doc))));
    const Ref short_name = KR_TRY(make_str(thread, dot + 1));
    const Ref base_tuple = KR_TRY(make_tuple(thread, bases));
    return call(thread, builtin_type(KR_KIND_TYPE), {short_name, base_tuple, attributes});
  };
  if (!slot && !is_raising(thread)) {
    slot = make().leak();
  }
  module.attribute(dot + 1, slot);
}

}  // namespace krait
