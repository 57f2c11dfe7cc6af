// The service "threads", with which `runtime` lets one thread reach the others. It needs the
// GIL, and runs no Python code. A thread may end as soon as the GIL is given up.
#pragma once

#include <layouts/frames.h>

namespace krait {

struct ThreadsService {
  KrService service;
  // By what `threading.get_ident` gives there. Null if there is none.
  ThreadState* (*find)(uint64_t identity);
  uint64_t (*identity_of)(Thread& thread);
  // The next in order of age, or null after the oldest. For null, it is the newest.
  ThreadState* (*older_than)(const ThreadState* thread);
  // Call this after changing `is_in_tracer`.
  void (*update_tracing)(Thread& thread);
  // As if the signal had arrived. This one needs no GIL, and a signal handler may call it.
  void (*trip_signal)(int number);
  // Whether the signal was waiting for its handler, which will now not hear of it.
  bool (*take_signal)(int number);
};

#define KR_THREADS_SERVICE \
  { "threads", 1, sizeof(krait::ThreadsService) }

}  // namespace krait
