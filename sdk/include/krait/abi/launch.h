/* The service that runs one Python program from start-up to shutdown. */
#ifndef KRAIT_ABI_LAUNCH_H
#define KRAIT_ABI_LAUNCH_H

#include "krait/abi/plugin.h"

#define KR_LAUNCH_SERVICE "launch"
#define KR_LAUNCH_REVISION 1

typedef enum KrProgramKind {
  KR_PROGRAM_SCRIPT,  /* `program` is a path, which the runtime opens */
  KR_PROGRAM_COMMAND, /* `program` is source text */
  KR_PROGRAM_MODULE,  /* `program` is a module's name */
  KR_PROGRAM_STDIN    /* `program` is empty */
} KrProgramKind;

typedef struct KrStringList {
  const char* const* items;
  size_t count;
} KrStringList;

/* Strings are the system's bytes, which need not be UTF-8. None is null, and all stay valid until
 * `run` returns. */
typedef struct KrLaunch {
  uint32_t size; /* of this struct */
  KrProgramKind kind;
  const char* program;

  /* The first value of sys.argv: the script, "-c", "-m", "-" or "", then the arguments. */
  KrStringList arguments;
  KrStringList original_arguments; /* the whole command line, for sys.orig_argv */
  const char* executable;          /* an absolute path */

  const char* backend;         /* the plugin that offers "eval", as `KrHost.load` takes it */
  KrStringList module_folders; /* where native modules are, in the order to search */
  KrStringList x_options;      /* each -X option: NAME or NAME=VALUE */
  bool stats;                  /* whether the backend reports its specializations at exit */

  const char* prefix;        /* Python's library is in lib/python3.14 below it, if anywhere */
  const char* flags;         /* the letters of Python's one-letter options, such as "BOO" */
  KrStringList warn_options; /* each -W option */
} KrLaunch;

typedef struct KrLaunchService {
  KrService service;

  /* Runs the program, reports its errors on stderr and returns the exit status. Call it once in a
   * process, on the main thread. */
  int (*run)(const KrLaunch* launch);
} KrLaunchService;

#endif
