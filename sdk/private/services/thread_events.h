// The service "thread_events", with which `runtime` tells a profiler what each thread is doing.
#pragma once

#include <layouts/frames.h>

namespace krait {

// Each is called in the thread itself, which may not hold the GIL. None may run Python code.
struct ThreadListener {
  // It is about to ask for the GIL: for the first time, or after a blocking call.
  void (*arrives)(Thread& thread);
  // It is about to give the GIL up of its own accord.
  void (*leaves)(Thread& thread);
  // Its state is about to be destroyed. It still `leaves` afterwards.
  void (*ends)(Thread& thread);
};

struct ThreadEventsService {
  KrService service;
  // There is one listener, or none. It must last as long as the process.
  void (*listen)(const ThreadListener* listener);
};

#define KR_THREAD_EVENTS_SERVICE \
  { "thread_events", 1, sizeof(krait::ThreadEventsService) }

}  // namespace krait
