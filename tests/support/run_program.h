// Runs a Python program in a child process, since a process has one runtime in its life.
#pragma once

#include <gtest/gtest.h>
#include <krait/abi/core.h>
#include <krait/abi/launch.h>

#include <cstdlib>
#include <vector>

namespace krait::test {

// For use as the statement of an EXPECT_EXIT, which sees the status and stderr.
[[noreturn]] inline void run_program(const char* backend, const char* source, bool stats = false,
                                     const std::vector<const char*>& x_options = {}) {
  kr_add_plugin_folder(KRAIT_PLUGIN_DIR);
  const KrService wanted = KR_LAUNCH_SERVICE;
  const auto* runtime =
      static_cast<const KrLaunchService*>(kr_host()->find_service("runtime", &wanted));
  const char* const arguments[] = {"-c"};
  const char* const folders[] = {KRAIT_MODULE_DIR};
  const KrLaunch launch{.size = sizeof launch,
                        .kind = KR_PROGRAM_COMMAND,
                        .program = source,
                        .arguments = {arguments, 1},
                        .original_arguments = {arguments, 1},
                        .executable = "krait",
                        .backend = backend,
                        .module_folders = {folders, 1},
                        .x_options = {x_options.data(), x_options.size()},
                        .stats = stats,
                        .prefix = KRAIT_PLUGIN_DIR,  // which holds no library
                        .flags = ""};
  std::exit(runtime->run(&launch));
}

}  // namespace krait::test
