/* The tables of the services "objects", "execution" and "runtime".
 *
 * Each function is declared once, in a .def file, as
 *
 *   KR_FUNCTION(result, name, (parameters), (their names))
 *
 * and the C table, the C++ wrapper and the provider's table all come from that row. The types say
 * who owns what and how a call fails:
 *
 *   KR_VALUE      borrowed. As a result, it is null on failure if the function takes the thread.
 *   KR_OWNED      a new reference; null on failure
 *   KR_STATUS     false on failure
 *   KR_*_RESULT   `ok` is false on failure
 *
 * Every argument is borrowed, and none may be null or Absent unless its row says so. A function
 * that takes no thread cannot fail. Where a parameter is named for a built-in type, such as `list`
 * or `str`, the caller has checked that type.
 *
 * A failure leaves an exception on the thread: the one that the same operation raises in Python, or
 * MemoryError. The caller holds the GIL and has no exception pending, and any function that takes
 * the thread may run Python code, except those that only make a new object. */
#ifndef KRAIT_ABI_SERVICES_H
#define KRAIT_ABI_SERVICES_H

#include <krait/abi/backend.h>
#include <krait/abi/bytecode.h>
#include <krait/abi/native.h>

#define KR_THREAD KrThread*
#define KR_VALUE KrValue
#define KR_OWNED KrValue
#define KR_STATUS bool
#define KR_BOOL_RESULT KrBoolResult
#define KR_INT_RESULT KrIntResult
#define KR_FLOAT_RESULT KrFloatResult
#define KR_TEXT_RESULT KrTextResult
#define KR_TEXT KrText
#define KR_ITEMS KrItems
#define KR_ARGUMENTS const KrArguments*
#define KR_FUNCTION(result, name, parameters, arguments) result(*name) parameters;

typedef struct KrObjectsService {
  KrService service;
#include <krait/abi/objects.def>
} KrObjectsService;

typedef struct KrExecutionService {
  KrService service;
#include <krait/abi/execution.def>
} KrExecutionService;

typedef struct KrRuntimeService {
  KrService service;
#include <krait/abi/runtime.def>
} KrRuntimeService;

#undef KR_THREAD
#undef KR_VALUE
#undef KR_OWNED
#undef KR_STATUS
#undef KR_BOOL_RESULT
#undef KR_INT_RESULT
#undef KR_FLOAT_RESULT
#undef KR_TEXT_RESULT
#undef KR_TEXT
#undef KR_ITEMS
#undef KR_ARGUMENTS
#undef KR_FUNCTION

#define KR_OBJECTS_SERVICE \
  { "objects", 1, sizeof(KrObjectsService) }
#define KR_EXECUTION_SERVICE \
  { "execution", 1, sizeof(KrExecutionService) }
#define KR_RUNTIME_SERVICE \
  { "runtime", 1, sizeof(KrRuntimeService) }

#endif
