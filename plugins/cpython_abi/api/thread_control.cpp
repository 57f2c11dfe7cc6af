// What debuggers and watchdogs do to threads: list them, pause their tracing, and interrupt them.
#include <csignal>
#include <map>

#include "api/api.h"
#include "api/threads.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// By the thread's identity. They are not in its state, which changes with each greenlet.
std::map<uint64_t, Owned>& sent_exceptions = *new std::map<uint64_t, Owned>;

Owned take_sent_exception(uint64_t identity) {
  auto entry = sent_exceptions.extract(identity);
  return entry ? std::move(entry.mapped()) : Owned();
}

PyThreadState* state_older_than(const ThreadState* thread) {
  if (PyGILState_Check() == 0) {
    Py_FatalError("threads can only be listed with the GIL held");
  }
  ThreadState* const older = all_threads->older_than(thread);
  return older != nullptr ? &c_thread_of(*older) : nullptr;
}

ThreadState* thread_of(PyThreadState* state) {
  return static_cast<CThread*>(state)->thread;
}

void pause_tracing(ThreadState& thread, bool is_paused) {
  thread.is_in_tracer = is_paused;
  all_threads->update_tracing(thread);
}

}  // namespace

Status krait::cpython::raise_sent_exception(Thread& thread) {
  const Owned type = take_sent_exception(all_threads->identity_of(thread));
  if (type == nullptr) {
    return Ok;
  }
  Excursion excursion(thread);
  PyErr_SetNone(type);
  return excursion.fail();
}

// A null exception takes back one that has not been raised yet.
int PyThreadState_SetAsyncExc(unsigned long identity, PyObject* exception) {
  // Releasing one may run any code, so that waits until the end.
  std::vector<Owned> dropped;
  dropped.push_back(take_sent_exception(identity));
  for (auto next = sent_exceptions.begin(); next != sent_exceptions.end();) {
    if (const uint64_t receiver = (next++)->first; all_threads->find(receiver) == nullptr) {
      dropped.push_back(take_sent_exception(receiver));
    }
  }
  ThreadState* const target = all_threads->find(identity);
  if (target != nullptr && exception != nullptr) {
    sent_exceptions.emplace(identity, Owned::retain(exception));
    interrupt(*target, kForeignCallPending);
  }
  return target != nullptr;
}

int PyOS_InterruptOccurred() {
  return &running_thread() == world().main_thread && all_threads->take_signal(SIGINT);
}

PyThreadState* PyInterpreterState_ThreadHead(PyInterpreterState* /*interpreter*/) {
  return state_older_than(nullptr);
}

// A state that no thread has used yet is not in the list.
PyThreadState* PyThreadState_Next(PyThreadState* state) {
  return thread_of(state) != nullptr ? state_older_than(thread_of(state)) : nullptr;
}

// Within a trace function, tracing is paused already, and it is not for these two to resume it.
void PyThreadState_EnterTracing(PyThreadState* state) {
  ThreadState* const thread = thread_of(state);
  if (thread != nullptr && (state->tracing > 0 || !thread->is_in_tracer)) {
    ++state->tracing;
    pause_tracing(*thread, true);
  }
}

void PyThreadState_LeaveTracing(PyThreadState* state) {
  if (state->tracing > 0 && --state->tracing == 0) {
    pause_tracing(*thread_of(state), false);
  }
}
