// What the parts of `_sqlite3` share: the connection, the errors and the values' conversions.
#pragma once

#include <krait/system.h>
#include <sqlite3.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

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

// Closes a handle by the given function of SQLite's.
template <auto Close>
struct Closer {
  void operator()(auto* handle) const { Close(handle); }
};

using Statement = std::unique_ptr<sqlite3_stmt, Closer<sqlite3_finalize>>;
using BlobHandle = std::unique_ptr<sqlite3_blob, Closer<sqlite3_blob_close>>;

struct PrepareProtocol : Object {};

struct Connection : Object {
  // SQLite keeps a closed database until its last statement is finalized, so a cursor may be late.
  std::unique_ptr<sqlite3, Closer<sqlite3_close_v2>> handle;
  std::map<std::string, Statement, std::less<>> idle_statements;  // by SQL; null while in use
  std::map<const Object*, BlobHandle> blobs;                      // by their Blob
  size_t most_idle_statements = 0;
  bool is_initialized = false;
  const Thread* only_thread = nullptr;
  int uses = 0;
  int detects_types = 0;
  const char* isolation_level = nullptr;  // null for None
  Value autocommit = kLegacyTransactions;
  Ref row_factory;
  Ref text_factory;
  Ref callbacks;  // a dict that owns the callables, which SQLite only borrows

  sqlite3* database() const { return handle.get(); }
  bool in_transaction() const { return sqlite3_get_autocommit(database()) == 0; }
  void traverse(Visitor& visit) { visit(row_factory, text_factory, callbacks); }
};

Status check_thread(Thread& thread, const Connection& connection);

// An open connection, which cannot be closed while this lasts: an operation may run Python code
// and other threads. Also a parameter type.
class Use {
 public:
  Use() = default;
  Use(Use&& other) noexcept = default;
  Use& operator=(Use&& other) noexcept {
    std::swap(connection_, other.connection_);
    return *this;
  }
  ~Use() {
    if (connection_) {
      --connection_->uses;
    }
  }

  static Result<Use> of(Thread& thread, Connection& connection);

  Connection* operator->() const { return &*connection_; }
  Connection& operator*() const { return *connection_; }

 private:
  RefTo<Connection> connection_;
};

// The thread that gave up the GIL to call SQLite, for a callback to take it back. Null while this
// thread holds the GIL.
inline thread_local Thread* waiting_thread = nullptr;

template <class Function>
auto unlocked(Thread& thread, Function function) {
  return without_gil(thread, [&] {
    waiting_thread = &thread;
    const auto result = function();
    waiting_thread = nullptr;
    return result;
  });
}

// Raises the exception for the database's latest error.
Error raise_database_error(Thread& thread, sqlite3* database);

inline Status check_code(Thread& thread, sqlite3* database, int code) {
  return code == SQLITE_OK ? Ok : raise_database_error(thread, database);
}

// Runs SQL that has no parameters, and drops its rows.
Status run_script(Thread& thread, Connection& connection, const char* script);
Status commit_if_legacy(Thread& thread, Connection& connection);

// Unlike `make_str`, this refuses what is not UTF-8.
Ref from_utf8(Thread& thread, std::string_view bytes);

// As a parameter, a str with no zero in it.
struct CString {
  const char* text = nullptr;
};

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

template <>
struct krait::Converter<krait::sqlite::CString> : PassByValue<sqlite::CString> {
  static Status load(Thread& thread, Value value, sqlite::CString& out, Parameter parameter) {
    if (!value.is_str()) {
      return parameter.reject(thread, "str", value);
    }
    const std::string_view text = KR_TRY(str_text(thread, value));
    out.text = text.data();
    return text.find('\0') == std::string_view::npos
               ? Ok
               : raise(thread, ValueError, "embedded null character");
  }
};
