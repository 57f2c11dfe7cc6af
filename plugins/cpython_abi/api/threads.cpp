// Thread states and the GIL. Each of Krait's threads has a true PyThreadState once it needs one.
#include "api/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <mutex>

#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

// There is one interpreter.
struct _is {
  PyObject* dict = nullptr;
};

namespace {

PyInterpreterState interpreter;
uint64_t last_thread_id = 0;

// The calling thread, while it has a state. It is known without the GIL.
[[gnu::tls_model("initial-exec")]] thread_local ThreadState* own_thread = nullptr;

struct PendingCall {
  int (*function)(void*);
  void* argument;
};

std::mutex& pending_mutex = *new std::mutex;
std::deque<PendingCall>& pending_calls = *new std::deque<PendingCall>;
std::vector<void (*)()>& exit_functions = *new std::vector<void (*)()>;

CThread* make_state() {
  auto* const state = new (std::nothrow) CThread{};
  if (state == nullptr) {
    Py_FatalError("out of memory for a thread's state");
  }
  state->interp = &interpreter;
  state->exc_info = &state->exc_state;
  state->gilstate_counter = 1;
  state->id = __atomic_add_fetch(&last_thread_id, 1, __ATOMIC_RELAXED);
  state->thread_id = pthread_self();
  state->native_thread_id = gettid();
  return state;
}

void bind(CThread& state, ThreadState& thread) {
  state.thread = &thread;
  thread.foreign_state = &state;
  own_thread = &thread;
}

bool holds_gil() {
  if (own_thread != nullptr) [[likely]] {
    return __atomic_load_n(&world().thread, __ATOMIC_RELAXED) == own_thread;
  }
  if (gil_turn() == 0) {
    return false;
  }
  if (running_thread().foreign_state != nullptr) {
    own_thread = &running_thread();  // another thread has made its state
  }
  return true;
}

// Linux numbers a thread's clock by the complement of the thread's number, above three flags.
unsigned long native_id_of(pthread_t thread) {
  clockid_t clock{};
  return pthread_getcpuclockid(thread, &clock) == 0 ? ~(clock >> 3) : 0;
}

ThreadState& adopt_calling_thread() {
  Thread* const thread = adopt_thread();
  if (thread == nullptr) {
    Py_FatalError("out of memory for a thread's state");
  }
  return state_of(*thread);
}

// If Python knew the thread before, the state lives on.
void give_up(CThread& state) {
  state.is_adopted = false;
  state.gilstate_counter = 1;
  if (state.depth == 0) {
    state.visit.reset();
  }
  disown_thread(*state.thread);
}

}  // namespace

namespace krait::cpython {

CThread& make_c_thread(ThreadState& thread) {
  CThread& state = *make_state();
  bind(state, thread);
  return state;
}

CThread& c_thread_of(ThreadState& thread) {
  if (thread.foreign_state == nullptr && &thread != &running_thread()) {
    CThread& state = *make_state();
    state.thread = &thread;
    state.thread_id = all_threads->identity_of(thread);
    state.native_thread_id = native_id_of(state.thread_id);
    thread.foreign_state = &state;
  }
  return c_thread(thread);
}

void end_c_thread(ThreadState& thread) {
  auto* const state = static_cast<CThread*>(thread.foreign_state);
  PyThreadState_Clear(state);
  thread.foreign_state = nullptr;
  own_thread = nullptr;
  delete state;
}

Status run_pending_calls(Thread& thread) {
  while (&thread == world().main_thread) {
    std::unique_lock lock(pending_mutex);
    if (pending_calls.empty()) {
      break;
    }
    const PendingCall next = pending_calls.front();
    pending_calls.pop_front();
    lock.unlock();
    if (Excursion excursion(thread); !excursion.status(next.function(next.argument)).ok()) {
      interrupt(thread, kForeignCallPending);
      return Error{};
    }
  }
  return raise_sent_exception(thread);
}

void run_exit_functions() {
  for (; !exit_functions.empty(); exit_functions.pop_back()) {
    exit_functions.back()();
  }
}

}  // namespace krait::cpython

PyThreadState* PyThreadState_GetUnchecked() {
  return holds_gil() ? &c_thread() : nullptr;
}

PyThreadState* PyThreadState_Get() {
  if (!holds_gil()) [[unlikely]] {
    Py_FatalError("the function must be called with the GIL held");
  }
  return &c_thread();
}

PyThreadState* PyEval_SaveThread() {
  CThread& state = c_thread();
  own_thread = state.thread;
  release_gil(*state.thread);
  return &state;
}

// A state from PyThreadState_New becomes that of whichever thread first uses it.
void PyEval_RestoreThread(PyThreadState* given) {
  auto& state = *static_cast<CThread*>(given);
  if (state.thread != nullptr) [[likely]] {
    const int saved = errno;
    acquire_gil(*state.thread);
    errno = saved;
    return;
  }
  ThreadState& thread = adopt_calling_thread();
  state.outer = thread.foreign_state;
  state.is_adopted = true;
  bind(state, thread);
}

void PyEval_AcquireThread(PyThreadState* state) {
  PyEval_RestoreThread(state);
}

void PyEval_ReleaseThread(PyThreadState* /*state*/) {
  PyEval_SaveThread();
}

PyThreadState* PyThreadState_Swap(PyThreadState* state) {
  PyThreadState* const former = holds_gil() ? PyEval_SaveThread() : nullptr;
  if (state != nullptr) {
    PyEval_RestoreThread(state);
  }
  return former;
}

PyGILState_STATE PyGILState_Ensure() {
  if (holds_gil()) {
    ++c_thread().gilstate_counter;
    return PyGILState_LOCKED;
  }
  if (own_thread != nullptr) {
    acquire_gil(*own_thread);
    ++c_thread().gilstate_counter;
  } else {
    own_thread = &adopt_calling_thread();
    c_thread().is_adopted = true;
  }
  return PyGILState_UNLOCKED;
}

void PyGILState_Release(PyGILState_STATE before) {
  CThread& state = c_thread();
  if (--state.gilstate_counter == 0 && state.is_adopted) {
    give_up(state);
  } else if (before == PyGILState_UNLOCKED) {
    release_gil(*state.thread);
  }
}

int PyGILState_Check() {
  return holds_gil();
}

PyThreadState* PyGILState_GetThisThreadState() {
  if (holds_gil()) {
    return &c_thread();
  }
  return own_thread != nullptr ? static_cast<CThread*>(own_thread->foreign_state) : nullptr;
}

PyThreadState* PyThreadState_New(PyInterpreterState* /*interpreter*/) {
  return make_state();
}

void PyThreadState_Clear(PyThreadState* state) {
  Py_CLEAR(state->dict);
  Py_CLEAR(state->current_exception);
  Py_CLEAR(state->exc_state.exc_value);
}

void PyThreadState_DeleteCurrent() {
  CThread& state = c_thread();
  ThreadState& thread = *state.thread;
  if (!state.is_adopted) {
    release_gil(thread);
    return;
  }
  void* const outer = state.outer;
  end_c_thread(thread);
  if (outer != nullptr) {
    bind(*static_cast<CThread*>(outer), thread);
  }
  disown_thread(thread);
}

// A state that is another thread's stays until the process ends: only that thread could end it.
void PyThreadState_Delete(PyThreadState* given) {
  auto* const state = static_cast<CThread*>(given);
  if (state->thread == nullptr) {
    delete state;
  } else if (state->thread == own_thread && state->is_adopted && !holds_gil()) {
    acquire_gil(*own_thread);
    PyThreadState_DeleteCurrent();
  }
}

PyObject* PyThreadState_GetDict() {
  PyObject*& dict = c_thread().dict;
  if (dict == nullptr && (dict = PyDict_New()) == nullptr) {
    PyErr_Clear();
  }
  return dict;
}

uint64_t PyThreadState_GetID(PyThreadState* state) {
  return state->id;
}

PyInterpreterState* PyThreadState_GetInterpreter(PyThreadState* /*state*/) {
  return &interpreter;
}

PyInterpreterState* PyInterpreterState_Get() {
  return &interpreter;
}

PyInterpreterState* PyInterpreterState_Main() {
  return &interpreter;
}

PyInterpreterState* PyInterpreterState_Head() {
  return &interpreter;
}

PyInterpreterState* PyInterpreterState_Next(PyInterpreterState* /*interpreter*/) {
  return nullptr;
}

int64_t PyInterpreterState_GetID(PyInterpreterState* /*interpreter*/) {
  return 0;
}

PyObject* PyInterpreterState_GetDict(PyInterpreterState* /*interpreter*/) {
  if (interpreter.dict == nullptr && (interpreter.dict = PyDict_New()) == nullptr) {
    PyErr_Clear();
  }
  return interpreter.dict;
}

void PyEval_InitThreads() {}  // there always is a GIL

int Py_IsInitialized() {
  return !has_shut_down;
}

int Py_IsFinalizing() {
  return has_shut_down || is_finalizing();
}

int Py_AtExit(void (*function)()) {
  exit_functions.push_back(function);
  return 0;
}

// ---- Interrupts and recursion ----

int Py_AddPendingCall(int (*function)(void*), void* argument) {
  const std::lock_guard lock(pending_mutex);
  pending_calls.push_back({function, argument});
  interrupt(*world().main_thread, kForeignCallPending);
  return 0;
}

int Py_MakePendingCalls() {
  return PyErr_CheckSignals();
}

// C expects no other thread to run here, so a request for the GIL waits for Python code.
int PyErr_CheckSignals() {
  Thread& thread = running_thread();
  constexpr uint32_t kLater = kGilWanted | kStopWanted;
  if ((__atomic_load_n(&thread.interrupts, __ATOMIC_RELAXED) & ~kLater) == 0) [[likely]] {
    return 0;
  }
  const uint32_t later = __atomic_fetch_and(&thread.interrupts, ~kLater, __ATOMIC_RELAXED) & kLater;
  const int outcome = api(handle_interrupts);
  __atomic_fetch_or(&thread.interrupts, later, __ATOMIC_RELAXED);
  return outcome;
}

int PyErr_SetInterruptEx(int number) {
  if (number < 1 || number >= NSIG) {
    return -1;
  }
  all_threads->trip_signal(number);
  return 0;
}

void PyErr_SetInterrupt() {
  PyErr_SetInterruptEx(SIGINT);
}

// As in CPython, it is the native stack that is watched, so there is nothing to undo.
int Py_EnterRecursiveCall(const char* activity) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < running_thread().stack_limit)
      [[unlikely]] {
    return fail(RecursionError, "maximum recursion depth exceeded{}", activity);
  }
  return 0;
}

void Py_LeaveRecursiveCall() {}

int Py_GetRecursionLimit() {
  return api([](Thread& thread) -> Result<int64_t> {
    return to_int64(
        thread,
        KR_TRY(
            call(thread, KR_TRY(import_attribute(thread, "sys", "getrecursionlimit"_name)), {})));
  });
}

void Py_SetRecursionLimit(int limit) {
  Py_XDECREF(api([&](Thread& thread) -> Ref {
    return call(thread, KR_TRY(import_attribute(thread, "sys", "setrecursionlimit"_name)),
                {Value::from_small_int(limit)});
  }));
}
