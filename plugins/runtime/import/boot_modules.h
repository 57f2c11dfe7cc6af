// The library modules that start-up needs, which `importlib` knows as frozen. The build compiles
// them into one file. If that is missing, or another compiler wrote it, they are compiled from
// source.
#pragma once

#include "runtime.h"

namespace krait {

struct BootModule {
  const char* name;
  const char* source_name = name;  // in the library
  bool is_package = false;
};

std::span<const BootModule> boot_modules();
// Null if there is none.
const BootModule* find_boot_module(std::string_view name);
Ref code_of(Thread& thread, const BootModule& module);

// Stands for the compiler plugins in use. It heads each `.pyc`, so code that others wrote is stale.
uint32_t compiler_token();

}  // namespace krait
