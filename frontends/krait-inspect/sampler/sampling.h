// When samples are taken, and what each weighs.
//
// Each thread has a timer on its own processor time. So a thread is sampled wherever it works, in
// native code and without the GIL too, and is never woken from a blocking call. The handler charges
// the thread's stack with the time since its last sample. Waiting is not sampled: it is measured
// around each release of the GIL.
#pragma once

#include <services/thread_events.h>

#include "call_tree.h"

namespace krait::sampler {

inline const ThreadEventsService* thread_events = nullptr;

struct Profile {
  CallTree tree;
  uint64_t sample_count = 0;
};

// A process is sampled once. The child of a fork is not.
Status start_sampling(Thread& thread);
// Null if sampling never started. The tree then owns its code, and changes no more.
const Profile* stop_sampling();

}  // namespace krait::sampler
