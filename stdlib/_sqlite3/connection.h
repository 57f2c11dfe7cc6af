// What the parts of `_sqlite3` share: the connection, the errors and the values' conversions.
#pragma once

#include <pthread.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "../support/c_string.h"
#include "calls.h"

namespace krait::sqlite {

struct ErrorClasses {
  Value warning, error, interface, database, data, operational, integrity, internal, programming,
      not_supported;
};

inline ErrorClasses errors;
inline Value adapters;    // a dict: (type, protocol) -> callable
inline Value converters;  // a dict: the column's type, in upper case -> callable
inline bool reports_callback_errors = false;
inline bool adapts_plain_types = false;  // see `is_plain_type`

// Values of these types are stored as they are, until one of them is given an adapter.
inline bool is_plain_type(Value type) {
  return type == builtin_type(KR_KIND_INT) || type == builtin_type(KR_KIND_STR) ||
         type == builtin_type(KR_KIND_FLOAT);
}

inline constexpr int kParseDeclaredTypes = 1;
inline constexpr int kParseColumnNames = 2;
inline constexpr Value kLegacyTransactions = Value::from_small_int(-1);

// Finalizing can commit, and takes the mutex. So a statement is dropped only once it is reset, and
// while its connection is in `Use`. Other threads may run meanwhile.
struct Finalizer {
  void operator()(sqlite3_stmt* statement) const {
    briefly(*current_thread(), sqlite3_db_handle(statement),
            [&] { return sqlite3_finalize(statement); });
  }
};

using Statement = std::unique_ptr<sqlite3_stmt, Finalizer>;

// For the result of stopping a statement or a blob. One that a rollback has cut off says so again
// there, though it has nothing left to commit.
inline int unless_rolled_back(int code) {
  return (code & 0xff) == SQLITE_ABORT ? SQLITE_OK : code;
}

// Null once it is closed. One thread may do that while another waits to read, so it is looked at
// under the connection's mutex alone.
using BlobHandle = std::shared_ptr<sqlite3_blob*>;

struct PrepareProtocol : Object {};

// It owns all that is open on it, so that closing it ends their work and frees their locks.
struct Connection : Object {
  Connection() = default;
  Connection(const Connection&) = delete;
  ~Connection();

  sqlite3* handle = nullptr;
  std::map<std::string, Statement, std::less<>> idle_statements;  // by SQL; null while in use
  std::map<const Object*, Statement> running_statements;          // by their Cursor
  std::map<const Object*, BlobHandle> blobs;                      // by their Blob
  std::map<std::string, Ref> callbacks;                           // SQLite points at these values
  std::vector<const Thread*> users;                               // one for each `Use`
  size_t most_idle_statements = 0;
  bool is_initialized = false;
  bool is_open = false;      // once it is false, the last user closes the handle
  bool is_stranded = false;  // see `is_reachable`
  std::optional<pthread_t> only_thread;
  int detects_types = 0;
  const char* isolation_level = nullptr;  // null for None
  Value autocommit = kLegacyTransactions;
  Ref row_factory;
  Ref text_factory;

  // This only reads a flag, and takes no mutex.
  bool in_transaction() const { return sqlite3_get_autocommit(handle) == 0; }

  void traverse(Visitor& visit) {
    visit(row_factory, text_factory);
    for (auto& [key, callable] : callbacks) {
      visit(callable);
    }
  }
};

Status check_thread(Thread& thread, const Connection& connection);
Status check_open(Thread& thread, const Connection& connection);
// At exit a daemon thread may have been stopped inside a callback, and so keep the mutex for good.
bool is_reachable(Connection& connection);

// Keeps a connection's handle, and all that is open on it, while an operation runs Python code and
// lets other threads run. Also a parameter type.
class Use {
 public:
  Use() = default;
  // For cleaning up, which any thread may do.
  Use(Thread& thread, Connection& connection) : thread_(&thread) {
    connection.users.push_back(&thread);
    connection_ = connection;
  }
  Use(Use&& other) noexcept = default;
  Use& operator=(Use&& other) noexcept {
    std::swap(thread_, other.thread_);
    std::swap(connection_, other.connection_);
    return *this;
  }
  ~Use() {
    if (connection_) {
      end();
    }
  }

  // The connection must be open, and this thread's to use.
  static Result<Use> of(Thread& thread, Connection& connection);

  Connection* operator->() const { return &*connection_; }
  Connection& operator*() const { return *connection_; }

 private:
  void end();

  Thread* thread_ = nullptr;
  RefTo<Connection> connection_;
};

// Runs `clean_up` where no caller could take its error, and reports that. An exception that is
// already on its way stays so.
template <class Function>
void clean_up_and_report(Function clean_up) {
  Thread& thread = *current_thread();
  Ref pending = take_exception(thread);
  try {
    (void)clean_up(thread);
  } catch (...) {
    raise_cpp_exception(thread);
  }
  if (is_raising(thread)) {
    report_unraisable(thread, "Exception ignored while finalizing an sqlite3 object"_name);
  }
  restore_exception(thread, std::move(pending));
}

// Runs SQL that has no parameters, and drops its rows.
Status run_script(Thread& thread, Connection& connection, const char* script);
// These two are what the legacy mode does unasked, and do nothing in the others.
Status begin_if_legacy(Thread& thread, Connection& connection);
Status commit_if_legacy(Thread& thread, Connection& connection);

// The name of the kind of transaction that `level` asks for; or null, for None.
Result<const char*> parse_isolation_level(Thread& thread, Value level);
Status check_autocommit(Thread& thread, Value mode);

inline const char* schema_or_main(std::optional<CString> name) {
  return name ? name->text : "main";
}

// Unlike `make_str`, this refuses what is not UTF-8.
Ref from_utf8(Thread& thread, std::string_view bytes);

// A Python value in one of SQLite's five storage classes. The type is zero if it fits none.
struct Storable {
  int type = 0;
  int64_t integer = 0;
  double real = 0;
  std::string_view bytes;
  Buffer buffer;

  static Result<Storable> of(Thread& thread, Value value);
};

// `fallback` is for an object that nothing adapts. If it is Absent, that is an error.
Ref adapt(Thread& thread, Value object, Value protocol, Value fallback);

// A cursor's `description`, or null if the value is no cursor.
Value description_of(Value cursor);

void define_connection(const ModuleBuilder& module);
void define_transactions(const TypeBuilder& connection);
void define_copies(const TypeBuilder& connection);
void define_callbacks(const TypeBuilder& connection);
void define_blob(const ModuleBuilder& module, const TypeBuilder& connection);
void define_cursor(const ModuleBuilder& module, const TypeBuilder& connection);

}  // namespace krait::sqlite

template <>
struct krait::Converter<krait::sqlite::Use> : PassByValue<sqlite::Use> {
  static Status load(Thread& thread, Value value, sqlite::Use& out, Parameter parameter) {
    if (!is_native<sqlite::Connection>(value)) {
      return parameter.reject(thread, "sqlite3.Connection", value);
    }
    out = KR_TRY(sqlite::Use::of(thread, value.as<sqlite::Connection>()));
    return Ok;
  }
};
