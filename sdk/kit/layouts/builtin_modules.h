// A module that lives inside `objects` or `runtime`, as `gc` and `atexit` do. It is written as any
// KRAIT_MODULE is, and links itself into its plugin's list when that is loaded:
//
//   KR_BUILTIN_MODULE(atexit, module) { module.function(...); }
#pragma once

#include <krait/module.h>

namespace krait {

struct BuiltinModule {
  BuiltinModule(const char* name, void (*define)(const ModuleBuilder&))
      : name(name), define(define), next(std::exchange(first, this)) {}

  static inline const BuiltinModule* first = nullptr;
  const char* name;
  void (*define)(const ModuleBuilder&);
  const BuiltinModule* next;
};

#define KR_BUILTIN_MODULE(name, builder)                                 \
  static void define_module_##name(const ModuleBuilder&);                \
  static const BuiltinModule module_##name(#name, define_module_##name); \
  static void define_module_##name(const ModuleBuilder& builder)

}  // namespace krait
