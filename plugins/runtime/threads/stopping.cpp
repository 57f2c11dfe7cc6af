// Stopping daemon threads at exit.
//
// One that is stopped in the middle of a write takes data with it: text on its way from one buffer
// to the next, or a compressed block on its way to the file. So each is asked to stop at its first
// safe point outside a write, and those that are inside one get a little time.
#include <krait/system.h>
#include <unistd.h>

#include <chrono>

#include "reports/reports.h"
#include "threads/threads.h"

namespace krait {
namespace {

// The write may be to a pipe that nobody reads.
constexpr std::chrono::seconds kLongestWait{2};
constexpr useconds_t kPause = 200;

bool is_write_to_resource(Thread& thread, const KrFrame& frame) {
  if (frame.code->argument_count == 0) {
    return false;
  }
  const Value first = frame.slots[0];
  if (!is_resource(first.is<Cell>() ? Value(first.as<Cell>().value) : first)) {
    return false;
  }
  const std::string name = text_or(thread, static_cast<Code*>(frame.code)->parts.name, "");
  return name.starts_with("write") || name == "flush" || name == "close";
}

bool is_writing(Thread& thread, const Thread& subject) {
  for (const KrFrame* frame = subject.frame; frame != nullptr; frame = frame->caller) {
    if (is_write_to_resource(thread, *frame)) {
      return true;
    }
  }
  return subject.unfinished_writes != 0;
}

}  // namespace

bool stop_other_threads(Thread& thread) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (std::chrono::steady_clock::now() < deadline) {
    bool must_wait = false;
    for (PythonThread* const other : threads.all) {
      if (other != &thread) {
        interrupt(*other, kStopWanted);
        must_wait = must_wait || is_writing(thread, *other);
      }
    }
    if (!must_wait) {
      break;
    }
    without_gil(thread, [] { return usleep(kPause); });
  }
  keep_gil_from_others(thread);
  return threads.all.size() > 1;
}

void stop_unless_writing(Thread& thread) {
  if (is_writing(thread, thread)) {
    return interrupt(thread, kStopWanted);
  }
  release_gil(thread);
  while (true) {
    pause();
  }
}

}  // namespace krait
