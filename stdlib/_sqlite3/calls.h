// The two ways to call SQLite.
//
// Nearly every function of SQLite's takes its connection's mutex. A thread that is running a
// statement has that mutex, and wants the GIL too if the statement calls back into Python. So no
// thread may wait for the mutex while it has the GIL. Nor is the mutex kept once a call is over:
// the Python code that follows may wait for another user of the connection.
//
// What is passed to either must not touch a heap object.
#pragma once

#include <krait/system.h>
#include <sqlite3.h>

#include <memory>
#include <string>

namespace krait::sqlite {

// Frees by the given function of SQLite's.
template <auto Close>
struct Closer {
  void operator()(auto* handle) const { Close(handle); }
};

// The thread that gave up the GIL to call SQLite, for a callback to take it back. Null while this
// thread holds the GIL.
inline thread_local Thread* waiting_thread = nullptr;

// For the few calls that have no connection, or two, or that end one.
template <class Function>
auto unlocked(Thread& thread, Function function) {
  release_gil(thread);
  waiting_thread = &thread;
  auto result = function();
  waiting_thread = nullptr;
  acquire_gil(thread);
  return result;
}

// For what may commit, wait for a file or call back. No other thread uses the connection meanwhile.
template <class Function>
auto patiently(Thread& thread, sqlite3* database, Function function) {
  return unlocked(thread, [&] {
    sqlite3_mutex_enter(sqlite3_db_mutex(database));
    auto result = function();
    sqlite3_mutex_leave(sqlite3_db_mutex(database));
    return result;
  });
}

// For what does none of those. It keeps the GIL unless another thread is using the connection.
template <class Function>
auto briefly(Thread& thread, sqlite3* database, Function function) {
  sqlite3_mutex* mutex = sqlite3_db_mutex(database);
  if (sqlite3_mutex_try(mutex) != SQLITE_OK) [[unlikely]] {
    return patiently(thread, database, function);
  }
  auto result = function();
  sqlite3_mutex_leave(mutex);
  return result;
}

// How a call went. It is made under the mutex, since the connection's next call, in any thread,
// replaces the message.
class Outcome {
 public:
  explicit Outcome(int code) : code_(code) {}
  Outcome(sqlite3* database, int code) : code_(code) {
    if (has_failed() && sqlite3_errcode(database) == (code & 0xff)) {
      code_ = sqlite3_extended_errcode(database);
      message_.reset(sqlite3_mprintf("%s", sqlite3_errmsg(database)));
    }
  }

  int code() const { return code_; }
  bool has_failed() const {
    return code_ != SQLITE_OK && code_ != SQLITE_ROW && code_ != SQLITE_DONE;
  }
  Status check(Thread& thread) const { return has_failed() ? raise_error(thread) : Ok; }

 private:
  Error raise_error(Thread& thread) const;

  int code_;
  std::unique_ptr<char, Closer<sqlite3_free>> message_;  // null for the code's own
};

// These two are for a function that returns a result code. They raise its error.

template <class Function>
Status call_patiently(Thread& thread, sqlite3* database, Function function) {
  return patiently(thread, database, [&] { return Outcome(database, function()); }).check(thread);
}

template <class Function>
Status call_briefly(Thread& thread, sqlite3* database, Function function) {
  return briefly(thread, database, [&] { return Outcome(database, function()); }).check(thread);
}

}  // namespace krait::sqlite
