// The service "extensions", through which `runtime` imports the modules that were built for
// CPython.
#pragma once

#include <krait/services.h>

namespace krait {

struct ExtensionsService {
  KrService service;
  // Makes CPython's C API available in the process. Only the first call does anything.
  Status (*start)(Thread& thread);
  // The two steps of `importlib`'s loader. `initializer` is the file's `PyInit_` function. The
  // second step takes any module, and may have nothing to do.
  Ref (*create_module)(Thread& thread, Value spec, Value name, void* initializer);
  Status (*execute_module)(Thread& thread, Value module);
  // What `_krait.c_api` gives.
  Ref (*make_python_module)(Thread& thread);
};

#define KR_EXTENSIONS_SERVICE \
  { "extensions", 1, sizeof(krait::ExtensionsService) }

}  // namespace krait
