// Copies of a whole database: in another connection, as bytes, and as SQL.
#include <cmath>

#include "connection.h"

namespace krait::sqlite {
namespace {

Status copy_pages(Thread& thread, sqlite3_backup* backup, int pages, Value progress, int pause) {
  while (true) {
    const int code = unlocked(thread, [&] { return sqlite3_backup_step(backup, pages); });
    if (!progress.is_absent_or_none()) {
      KR_TRY(call(
          thread, progress,
          {Value::from_small_int(code), Value::from_small_int(sqlite3_backup_remaining(backup)),
           Value::from_small_int(sqlite3_backup_pagecount(backup))}));
    }
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED) {
      unlocked(thread, [&] { return sqlite3_sleep(pause); });
    } else if (code != SQLITE_OK) {
      return Ok;  // finishing the backup reports any error
    }
    KR_TRY(poll_interrupts(thread));
  }
}

// A backup's functions take the mutexes of both connections, in an order of their own.
Status back_up(Thread& thread, Use self, Use target, std::optional<int> pages, Value progress,
               std::optional<CString> name, std::optional<double> pause) {
  if (&*self == &*target) {
    return raise(thread, ValueError, "target cannot be the same connection instance");
  }
  if (!progress.is_absent_or_none() && !is_callable(progress)) {
    return raise(thread, TypeError, "progress argument must be a callable");
  }
  sqlite3* destination = target->handle;
  sqlite3_backup* backup = unlocked(thread, [&] {
    return sqlite3_backup_init(destination, "main", self->handle, schema_or_main(name));
  });
  if (backup == nullptr) {
    return call_briefly(thread, destination, [&] {
      const int code = sqlite3_errcode(destination);
      return code != SQLITE_OK ? code : SQLITE_ERROR;  // another thread's call may have cleared it
    });
  }
  const double milliseconds = std::fmin(std::fmax(pause.value_or(0.25) * 1000, 0), INT_MAX / 1000);
  const Status copied = copy_pages(thread, backup, pages.value_or(0) == 0 ? -1 : *pages, progress,
                                   static_cast<int>(milliseconds));
  const int code = unlocked(thread, [&] { return sqlite3_backup_finish(backup); });
  return copied.ok() ? call_briefly(thread, destination, [&] { return code; }) : copied;
}

Ref serialize(Thread& thread, Use self, std::optional<CString> name) {
  sqlite3_int64 size = -1;
  const std::unique_ptr<unsigned char, Closer<sqlite3_free>> data(
      patiently(thread, self->handle,
                [&] { return sqlite3_serialize(self->handle, schema_or_main(name), &size, 0); }));
  if (!data && size != 0) {
    return raise(thread, errors.operational, "unable to serialize '{}'", schema_or_main(name));
  }
  return make_bytes(
      thread, {data ? reinterpret_cast<const char*>(data.get()) : "", static_cast<size_t>(size)});
}

Status deserialize(Thread& thread, Use self, Buffer data, std::optional<CString> name) {
  sqlite3* database = self->handle;
  const bool is_shared = self->users.size() > 1;
  return call_patiently(thread, database, [&] {
    // SQLite would free the pages that a running statement or a backup reads.
    if (is_shared || sqlite3_txn_state(database, schema_or_main(name)) > SQLITE_TXN_NONE) {
      return SQLITE_BUSY;
    }
    auto* copy = static_cast<unsigned char*>(sqlite3_malloc64(data.size + 1));
    if (copy == nullptr) {
      return SQLITE_NOMEM;
    }
    std::ranges::copy(data.bytes(), copy);
    const auto size = static_cast<sqlite3_int64>(data.size);
    return sqlite3_deserialize(database, schema_or_main(name), copy, size, size,
                               SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
  });
}

Ref dump(Thread& thread, Connection& self, Value filter) {
  KR_TRY(check_open(thread, self));
  const Ref module = KR_TRY(import_module(thread, "sqlite3.dump"));
  const Value values[] = {module, self, filter.or_else(None)};
  return call_method(thread, "_iterdump"_name,
                     {values, 2, KR_TRY(make_tuple(thread, {"filter"_name}))});
}

}  // namespace

void define_copies(const TypeBuilder& connection) {
  connection.method("backup(self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)",
                    "Copy the database to another connection.", named<back_up>);
  connection.method("serialize(self, /, *, name='main')", "Return the database as bytes.",
                    named<serialize>);
  connection.method("deserialize(self, data, /, *, name='main')",
                    "Replace the database with one in memory.", named<deserialize>);
  connection.method("iterdump(self, /, *, filter=None)",
                    "Yield SQL that would rebuild the database.", named<dump>);
}

}  // namespace krait::sqlite
