/* The service that starts the runtime: to run one program, or for a program that embeds it. */
#ifndef KRAIT_ABI_LAUNCH_H
#define KRAIT_ABI_LAUNCH_H

#include <krait/abi/frame.h>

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
 * `run` or `finish` returns. */
typedef struct KrLaunch {
  uint32_t size; /* of this struct */
  KrProgramKind kind;
  const char* program;

  /* The first value of sys.argv: the script, "-c", "-m", "-" or "", then the arguments. */
  KrStringList arguments;
  KrStringList original_arguments; /* the whole command line, for sys.orig_argv */
  const char* executable;          /* an absolute path */

  const char* backend;         /* such as "switch"; or a plugin, as `KrHost.load` takes it */
  KrStringList module_folders; /* where native modules are, in the order to search */
  KrStringList x_options;      /* each -X option: NAME or NAME=VALUE */
  bool stats;                  /* whether the backend reports its specializations at exit */

  const char* prefix;        /* Python's library is in lib/python3.14 below it, if anywhere */
  const char* flags;         /* the letters of Python's one-letter options, such as "BOO" */
  KrStringList warn_options; /* each -W option */
} KrLaunch;

/* A process has one runtime in its life, so it calls `run` or `start` once. Signal handlers will
 * run on the calling thread. */
typedef struct KrLaunchService {
  KrService service;

  /* Runs the program, reports its errors on stderr and returns the exit status. */
  int (*run)(const KrLaunch* launch);

  /* Starts the runtime with an empty `__main__`, and ignores `kind` and `program`. Returns the
   * calling thread's state, with the GIL; or null, after giving the reason on stderr. */
  KrThread* (*start)(const KrLaunch* launch);
  /* Ends what `start` began, as at the end of a program, and returns the exit status. No value may
   * be used or released afterwards. */
  int (*finish)(KrThread* thread);
} KrLaunchService;

#define KR_LAUNCH_SERVICE \
  { "launch", 1, sizeof(KrLaunchService) }

#endif
