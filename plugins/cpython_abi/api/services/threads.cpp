// The system's threads, locks and thread-specific storage. Only the size of stacks needs the GIL.
#include <krait/waiting.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "api/services/services.h"

// Their macros are the quick paths, which call these.
#undef PyMutex_Lock
#undef PyMutex_Unlock
#undef PyMutex_IsLocked

using namespace krait;
using namespace krait::cpython;

const long long PY_TIMEOUT_MAX = LLONG_MAX / 1000;

namespace {

// The second bit of a PyMutex. It keeps the quick path of unlocking from passing a waiter over.
constexpr uint8_t kMayHaveWaiters = 2;

struct Start {
  void (*function)(void*);
  void* argument;
};

void* run_thread(void* given) {
  const Start start = *static_cast<Start*>(given);
  delete static_cast<Start*>(given);
  start.function(start.argument);
  return nullptr;
}

// Gives the former size; or -1, with no exception, if this one is refused.
int64_t exchange_stack_size(size_t size) {
  const KeptException kept;
  return api([&](Thread& thread) -> Result<int64_t> {
    const Ref wanted = KR_TRY(make_unsigned(thread, size));
    return to_int64(thread, KR_TRY(call_in_module(thread, "_thread", "stack_size"_name, {wanted})));
  });
}

}  // namespace

// ---- Threads ----

void PyThread_init_thread() {}

unsigned long PyThread_get_thread_ident() {
  return pthread_self();
}

unsigned long PyThread_get_thread_native_id() {
  return gettid();
}

// `_thread` has no way to tell the size without setting it.
size_t PyThread_get_stacksize() {
  const int64_t size = std::max<int64_t>(exchange_stack_size(0), 0);
  exchange_stack_size(size);
  return size;
}

int PyThread_set_stacksize(size_t size) {
  return exchange_stack_size(size) < 0 ? -1 : 0;
}

unsigned long PyThread_start_new_thread(void (*function)(void*), void* argument) {
  auto* const start = new (std::nothrow) Start{function, argument};
  pthread_t thread{};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t usual = 0;
  pthread_attr_getstacksize(&attributes, &usual);
  // A smaller stack would save only address space.
  if (PyGILState_Check() != 0) {
    pthread_attr_setstacksize(&attributes, std::max(usual, PyThread_get_stacksize()));
  }
  const bool has_started =
      start != nullptr && pthread_create(&thread, &attributes, run_thread, start) == 0;
  pthread_attr_destroy(&attributes);
  if (!has_started) {
    delete start;
    return PYTHREAD_INVALID_THREAD_ID;
  }
  pthread_detach(thread);
  return thread;
}

void PyThread_exit_thread() {
  pthread_exit(nullptr);
}

// ---- Locks, which any thread may release. A thread keeps the GIL while it waits for one ----

PyThread_type_lock PyThread_allocate_lock() {
  auto* const semaphore = new (std::nothrow) sem_t;
  if (semaphore != nullptr) {
    sem_init(semaphore, 0, 1);
  }
  return semaphore;
}

void PyThread_free_lock(PyThread_type_lock lock) {
  if (auto* const semaphore = static_cast<sem_t*>(lock)) {
    sem_destroy(semaphore);
    delete semaphore;
  }
}

PyLockStatus PyThread_acquire_lock_timed(PyThread_type_lock lock, PY_TIMEOUT_T microseconds,
                                         int is_interruptible) {
  auto* const semaphore = static_cast<sem_t*>(lock);
  if (sem_trywait(semaphore) == 0) {
    return PY_LOCK_ACQUIRED;
  }
  if (microseconds == 0) {
    return PY_LOCK_FAILURE;
  }
  const timespec end = Deadline(static_cast<double>(microseconds) / 1e6).time();
  while (sem_clockwait(semaphore, CLOCK_MONOTONIC, &end) != 0) {
    if (errno != EINTR || is_interruptible != 0) {
      return errno == EINTR ? PY_LOCK_INTR : PY_LOCK_FAILURE;
    }
  }
  return PY_LOCK_ACQUIRED;
}

int PyThread_acquire_lock(PyThread_type_lock lock, int waits) {
  return PyThread_acquire_lock_timed(lock, waits != 0 ? -1 : 0, 0) == PY_LOCK_ACQUIRED;
}

void PyThread_release_lock(PyThread_type_lock lock) {
  sem_post(static_cast<sem_t*>(lock));
}

// ---- Mutexes. A thread gives the GIL up while it waits for one ----

void PyMutex_Lock(PyMutex* mutex) {
  std::atomic_ref bits(mutex->_bits);
  if (uint8_t expected = _Py_UNLOCKED; bits.compare_exchange_strong(expected, _Py_LOCKED)) {
    return;
  }
  PyThreadState* const state = gil_turn() != 0 ? PyEval_SaveThread() : nullptr;
  while (bits.exchange(_Py_LOCKED | kMayHaveWaiters) != _Py_UNLOCKED) {
    bits.wait(_Py_LOCKED | kMayHaveWaiters);
  }
  if (state != nullptr) {
    PyEval_RestoreThread(state);
  }
}

void PyMutex_Unlock(PyMutex* mutex) {
  std::atomic_ref bits(mutex->_bits);
  const uint8_t former = bits.exchange(_Py_UNLOCKED);
  if (former == _Py_UNLOCKED) {
    Py_FatalError("unlocking mutex that is not locked");
  }
  if ((former & kMayHaveWaiters) != 0) {
    bits.notify_all();
  }
}

int PyMutex_IsLocked(PyMutex* mutex) {
  return _PyMutex_IsLocked(mutex);
}

// ---- Critical sections. The GIL is one already, so these lock nothing, as in CPython ----

void PyCriticalSection_Begin(PyCriticalSection* /*section*/, PyObject* /*object*/) {}
void PyCriticalSection_BeginMutex(PyCriticalSection* /*section*/, PyMutex* /*mutex*/) {}
void PyCriticalSection_End(PyCriticalSection* /*section*/) {}
void PyCriticalSection2_Begin(PyCriticalSection2* /*section*/, PyObject* /*first*/,
                              PyObject* /*second*/) {}
void PyCriticalSection2_BeginMutex(PyCriticalSection2* /*section*/, PyMutex* /*first*/,
                                   PyMutex* /*second*/) {}
void PyCriticalSection2_End(PyCriticalSection2* /*section*/) {}

// ---- Thread-specific storage ----

Py_tss_t* PyThread_tss_alloc() {
  return new (std::nothrow) Py_tss_t{};
}

void PyThread_tss_free(Py_tss_t* key) {
  if (key != nullptr) {
    PyThread_tss_delete(key);
    delete key;
  }
}

int PyThread_tss_is_created(Py_tss_t* key) {
  return key->_is_initialized;
}

int PyThread_tss_create(Py_tss_t* key) {
  if (key->_is_initialized == 0 && pthread_key_create(&key->_key, nullptr) != 0) {
    return -1;
  }
  key->_is_initialized = 1;
  return 0;
}

void PyThread_tss_delete(Py_tss_t* key) {
  if (std::exchange(key->_is_initialized, 0) != 0) {
    pthread_key_delete(key->_key);
  }
}

int PyThread_tss_set(Py_tss_t* key, void* value) {
  return pthread_setspecific(key->_key, value) == 0 ? 0 : -1;
}

void* PyThread_tss_get(Py_tss_t* key) {
  return pthread_getspecific(key->_key);
}

// ---- The same, by the older functions of the stable ABI ----

int PyThread_create_key() {
  pthread_key_t key{};
  return pthread_key_create(&key, nullptr) == 0 ? static_cast<int>(key) : -1;
}

void PyThread_delete_key(int key) {
  pthread_key_delete(key);
}

int PyThread_set_key_value(int key, void* value) {
  return pthread_setspecific(key, value) == 0 ? 0 : -1;
}

void* PyThread_get_key_value(int key) {
  return pthread_getspecific(key);
}

void PyThread_delete_key_value(int key) {
  pthread_setspecific(key, nullptr);
}
