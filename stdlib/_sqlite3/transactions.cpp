// Beginning and ending transactions, in each of the three modes of `autocommit`.
#include "connection.h"

namespace krait::sqlite {
namespace {

// The test and the command are one step, since threads may share the connection.
Status run_if(Thread& thread, Connection& self, bool in_transaction, const char* command) {
  if (self.in_transaction() != in_transaction) {
    return Ok;
  }
  sqlite3* database = self.handle;
  return call_patiently(thread, database, [&] {
    const bool applies = (sqlite3_get_autocommit(database) == 0) == in_transaction;
    return applies ? sqlite3_exec(database, command, nullptr, nullptr, nullptr) : SQLITE_OK;
  });
}

// `command` is COMMIT or ROLLBACK. With `autocommit` off a transaction is always open, unless
// SQLite has rolled it back by itself. The command then fails, and so the program learns of that.
Status end_transaction(Thread& thread, Connection& self, const char* command) {
  if (self.autocommit == False) {
    sqlite3* database = self.handle;
    return call_patiently(thread, database, [&] {
      const int code = sqlite3_exec(database, command, nullptr, nullptr, nullptr);
      return code == SQLITE_OK ? sqlite3_exec(database, "BEGIN", nullptr, nullptr, nullptr) : code;
    });
  }
  return self.autocommit == True ? Ok : run_if(thread, self, true, command);
}

Result<bool> leave(Thread& thread, Use self, Value error_type) {
  if (end_transaction(thread, *self, error_type.is_none() ? "COMMIT" : "ROLLBACK").ok()) {
    return false;
  }
  if (error_type.is_none()) {  // a failed commit must not leave the database locked
    Ref failure = take_exception(thread);
    if (!end_transaction(thread, *self, "ROLLBACK").ok()) {
      Ref later = take_exception(thread);
      KR_TRY(set_attribute(thread, later, "__context__"_name, failure));
      failure = std::move(later);
    }
    restore_exception(thread, std::move(failure));
  }
  return Error{};
}

Status set_isolation_level(Thread& thread, Connection& self, Value level) {
  if (level.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  self.isolation_level = KR_TRY(parse_isolation_level(thread, level));
  return level.is_none() ? end_transaction(thread, *KR_TRY(Use::of(thread, self)), "COMMIT") : Ok;
}

Status set_autocommit(Thread& thread, Use self, Value mode) {
  if (mode.is_absent()) {
    return raise(thread, AttributeError, "cannot delete autocommit attribute");
  }
  KR_TRY(check_autocommit(thread, mode));
  self->autocommit = mode;
  return mode.is_bool() ? run_if(thread, *self, mode == True, mode == True ? "COMMIT" : "BEGIN")
                        : Ok;
}

}  // namespace

Result<const char*> parse_isolation_level(Thread& thread, Value level) {
  if (level.is_none()) {
    return nullptr;
  }
  if (!level.is_str()) {
    return raise(thread, TypeError, "isolation_level must be str or None");
  }
  const CString given = KR_TRY(CString::of(thread, level));
  for (const char* known : {"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"}) {
    if (sqlite3_stricmp(given.text, known) == 0) {
      return known;
    }
  }
  return raise(thread, ValueError,
               "isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'");
}

Status check_autocommit(Thread& thread, Value mode) {
  if (mode.is_bool() || mode == kLegacyTransactions) {
    return Ok;
  }
  return raise(thread, ValueError,
               "autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL");
}

Status run_script(Thread& thread, Connection& connection, const char* script) {
  sqlite3* database = connection.handle;
  return call_patiently(thread, database,
                        [&] { return sqlite3_exec(database, script, nullptr, nullptr, nullptr); });
}

Status begin_if_legacy(Thread& thread, Connection& connection) {
  if (connection.autocommit.is_bool() || connection.isolation_level == nullptr) {
    return Ok;
  }
  return run_if(thread, connection, false,
                (std::string("BEGIN ") + connection.isolation_level).c_str());
}

Status commit_if_legacy(Thread& thread, Connection& connection) {
  return connection.autocommit.is_bool() ? Ok : end_transaction(thread, connection, "COMMIT");
}

void define_transactions(const TypeBuilder& connection) {
  connection.special("__enter__(self, /)", [](Use self) { return Ref(*self); });
  connection.special("__exit__(self, type, value, traceback, /)", named<leave>);
  connection.method(
      "commit(self, /)", "Commit the open transaction, if there is one.",
      [](Thread& thread, Use self) { return end_transaction(thread, *self, "COMMIT"); });
  connection.method(
      "rollback(self, /)", "Undo the open transaction, if there is one.",
      [](Thread& thread, Use self) { return end_transaction(thread, *self, "ROLLBACK"); });
  connection.property(
      "isolation_level", "The kind of transaction that begins implicitly.",
      [](Thread& thread, Connection& self) -> Ref {
        KR_TRY(check_open(thread, self));
        return self.isolation_level != nullptr ? make_str(thread, self.isolation_level) : Ref(None);
      },
      named<set_isolation_level>);
  connection.property(
      "autocommit", "How transactions are controlled.", [](Use self) { return self->autocommit; },
      named<set_autocommit>);
  connection.property("in_transaction", "Whether a transaction is open.",
                      [](Thread& thread, Connection& self) -> Result<bool> {
                        KR_TRY(check_open(thread, self));
                        return self.in_transaction();
                      });
}

}  // namespace krait::sqlite
