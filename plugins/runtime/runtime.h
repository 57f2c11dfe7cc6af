// The state of the one runtime in the process, and what all of its parts use.
#pragma once

#include <krait/abi/launch.h>
#include <krait/module.h>
#include <layouts/allocation.h>
#include <services/compiler.h>
#include <support/system_text.h>

#include <span>
#include <string>

#include "options.h"

namespace krait {

struct Runtime {
  const KrHost* host = nullptr;
  const KrLaunch* launch = nullptr;
  Options options;
  std::string library;  // the folder of Python's library; empty if there is none
  std::optional<std::string> program_folder;  // as it went on `sys.path`; empty for the current one
  Value sys_module;
  Value sys;                      // that module's dict
  Value modules;                  // the dict that `sys.modules` starts as
  Value importlib;                // its bootstrap module, once it is in charge
  bool has_foreign_code = false;  // a native module of the user's, or a program that embeds Krait
};

// Never destroyed, since daemon threads outlive the static objects.
inline Runtime& runtime = *new Runtime;

inline std::span<const char* const> strings_of(KrStringList list) {
  return {list.items, list.count};
}

inline bool provides(const KrPlugin& plugin, std::string_view id) {
  return std::any_of(plugin.provided, plugin.provided + plugin.provided_count,
                     [&](const KrService* each) { return each->id == id; });
}

inline Value globals_of(Value module) {
  return module.as<Module>().attributes;
}

// "0x7f...", for a repr.
std::string address_text(Value object);

inline Ref required_sys_attribute(Thread& thread, std::string_view name) {
  Ref value = sys_attribute(thread, name);
  return value.is_absent() ? raise(thread, RuntimeError, "lost sys.{}", name) : std::move(value);
}

}  // namespace krait
