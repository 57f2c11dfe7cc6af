/* Stands in for the runtime and a backend, and prints the launch as lines of KEY=VALUE. */
#include <stdio.h>
#include <stdlib.h>

#include "krait/abi/launch.h"

static void print_list(const char* key, KrStringList list) {
  for (size_t index = 0; index < list.count; index++) {
    printf("%s=%s\n", key, list.items[index]);
  }
}

static int run(const KrLaunch* launch) {
  const char* kinds[] = {"script", "command", "module", "stdin"};
  printf("kind=%s\nprogram=%s\n", kinds[launch->kind], launch->program);
  printf("executable=%s\nbackend=%s\n", launch->executable, launch->backend);
  printf("stats=%d\n", launch->stats);
  print_list("arguments", launch->arguments);
  print_list("original_arguments", launch->original_arguments);
  print_list("module_folders", launch->module_folders);
  print_list("x_options", launch->x_options);

  const char* variables[] = {"KRAIT_EVAL", "KRAIT_PLUGIN_PATH", "KRAIT_LOG_LEVEL", "KRAIT_STATS"};
  for (size_t index = 0; index < sizeof variables / sizeof *variables; index++) {
    const char* value = getenv(variables[index]);
    if (value) {
      printf("%s=%s\n", variables[index], value);
    }
  }
  return 42;
}

static const KrLaunchService launch_service = {KR_LAUNCH_SERVICE, run};
static const KrService eval_service = {"eval", 1, sizeof(KrService)};
static const KrService* const provided[] = {&launch_service.service, &eval_service};

KR_EXPORT const KrPlugin krait_plugin = {
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "probe",
    .version = "1.0",
    .provided = provided,
    .provided_count = 2,
};
