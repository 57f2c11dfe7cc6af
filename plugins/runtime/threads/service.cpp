// The service "threads".
#include "threads/service.h"

#include <algorithm>

#include "threads/threads.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

ThreadState* find_thread(uint64_t identity) {
  const auto found = std::ranges::find(threads.all, identity, &PythonThread::identity);
  return found != threads.all.end() ? *found : nullptr;
}

ThreadState* older_thread(const ThreadState* thread) {
  const auto place = std::find(threads.all.begin(), threads.all.end(), thread);
  return place != threads.all.begin() ? place[-1] : nullptr;
}

}  // namespace

const ThreadsService threads_table{
    .service = KR_THREADS_SERVICE,
    .find = find_thread,
    .identity_of = [](Thread& thread) { return python_thread(thread).identity; },
    .older_than = older_thread,
    .update_tracing = [](Thread& thread) { update_tracing(python_thread(thread)); },
    .trip_signal = trip_signal,
    .take_signal = take_signal};

}  // namespace krait
