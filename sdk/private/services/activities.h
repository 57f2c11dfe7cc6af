// The service "activities", with which `runtime` lets one thread take turns at several chains of
// calls. Whoever uses it gives each chain a native stack, and switches between those.
#pragma once

#include <layouts/frames.h>

namespace krait {

// The part of a thread's state that belongs to one chain of calls, while that is put aside.
struct Activity {
  virtual ~Activity() = default;

  KrFrame* frame = nullptr;  // the innermost
  uintptr_t stack_limit = 0;
  Ref context;  // of `contextvars`; null until it is needed
};

struct ActivitiesService {
  KrService service;
  // One that has made no call yet. Null if memory runs out, with no exception. Before it is put
  // aside for the last time, call `free_frame_stack`.
  Activity* (*make)();
  // Puts the thread's state aside in `leaving`, and takes on that of `arriving`. No exception is
  // pending, and no Python code runs.
  void (*exchange)(Thread& thread, Activity& leaving, Activity& arriving);

  // The `context` of the thread's present activity.
  Ref& (*context_of)(Thread& thread);
  // Whether the value may be one.
  bool (*is_context)(Value value);
  // A place for the object that keeps track of the thread's activities. It starts as null, and is
  // released as the thread ends.
  Ref& (*keeper_of)(Thread& thread);
};

#define KR_ACTIVITIES_SERVICE \
  { "activities", 1, sizeof(krait::ActivitiesService) }

}  // namespace krait
