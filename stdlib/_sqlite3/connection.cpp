// `sqlite3.Connection`: opening and closing it, and its settings.
#include "connection.h"

#include <cmath>

namespace krait::sqlite {
namespace {

Status check_initialized(Thread& thread, const Connection& self) {
  return self.is_initialized
             ? Ok
             : raise(thread, errors.programming, "Base Connection.__init__ not called.");
}

// ---- Opening and closing ----

// Ends what is still running. Outside a transaction that commits its writes, and so it can fail.
// Returns the first failure.
Outcome finish_work(sqlite3* database, const std::map<const Object*, BlobHandle>& blobs,
                    const std::map<const Object*, Statement>& statements, bool rolls_back) {
  Outcome first(SQLITE_OK);
  const auto note = [&](int code) {
    if (!first.has_failed()) {
      first = Outcome(database, unless_rolled_back(code));
    }
  };
  for (const auto& [owner, blob] : blobs) {
    note(sqlite3_blob_close(std::exchange(*blob, nullptr)));
  }
  for (const auto& [owner, statement] : statements) {
    note(sqlite3_reset(statement.get()));
  }
  if (rolls_back && sqlite3_get_autocommit(database) == 0) {
    note(sqlite3_exec(database, "ROLLBACK", nullptr, nullptr, nullptr));
  }
  return first;
}

// If another thread is in the middle of an operation, that one closes the handle afterwards.
Status shut(Thread& thread, Connection& self) {
  self.is_open = false;
  if (!self.users.empty() || self.handle == nullptr) {
    return Ok;
  }
  // All is taken out first, since a callback or another thread may open the connection anew.
  sqlite3* database = std::exchange(self.handle, nullptr);
  const auto callbacks = std::exchange(self.callbacks, {});
  const auto blobs = std::exchange(self.blobs, {});
  auto running = std::exchange(self.running_statements, {});
  auto idle = std::exchange(self.idle_statements, {});
  const bool rolls_back = self.autocommit == False;
  const Outcome outcome = patiently(
      thread, database, [&] { return finish_work(database, blobs, running, rolls_back); });
  running.clear();
  idle.clear();
  unlocked(thread, [&] { return sqlite3_close_v2(database); });  // it may write a whole log back
  return outcome.check(thread);
}

Error refuse_to_close(Thread& thread) {
  return raise(thread, errors.programming,
               "Cannot close the database connection from within a callback function.");
}

Status shut_for_reopening(Thread& thread, Connection& self) {
  while (self.handle != nullptr) {
    KR_TRY(self.users.empty() ? shut(thread, self) : refuse_to_close(thread));
  }
  return Ok;
}

Status initialize(Thread& thread, Connection& self, Value database, std::optional<double> timeout,
                  std::optional<int> detects_types, Value isolation_level,
                  std::optional<bool> checks_thread, Value /*factory*/,
                  std::optional<int> cached_statements, std::optional<bool> is_uri,
                  Value autocommit) {
  const char* level = KR_TRY(parse_isolation_level(thread, isolation_level.or_else(""_name)));
  KR_TRY(check_autocommit(thread, autocommit.or_else(kLegacyTransactions)));
  KR_TRY(audit(thread, {"sqlite3.connect"_name, database}));
  const SystemText path = KR_TRY(SystemText::of(thread, database));
  KR_TRY(shut_for_reopening(thread, self));
  self.is_initialized = false;

  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | (is_uri.value_or(false) ? SQLITE_OPEN_URI : 0);
  sqlite3* opened = nullptr;
  const int code =
      unlocked(thread, [&] { return sqlite3_open_v2(path.text, &opened, flags, nullptr); });
  std::unique_ptr<sqlite3, Closer<sqlite3_close_v2>> handle(opened);
  KR_TRY(Outcome(opened, code).check(thread));
  KR_TRY(shut_for_reopening(thread, self));  // another thread may have opened it meanwhile
  sqlite3_enable_load_extension(opened, 0);  // some builds of SQLite start with it on
  const double milliseconds = std::fmin(std::fmax(timeout.value_or(5) * 1000, 0), INT_MAX);
  sqlite3_busy_timeout(opened, static_cast<int>(milliseconds));

  self.handle = handle.release();
  self.most_idle_statements = std::max(cached_statements.value_or(128), 0);
  self.only_thread = checks_thread.value_or(true) ? std::optional(pthread_self()) : std::nullopt;
  self.detects_types = detects_types.value_or(0);
  self.isolation_level = level;
  self.autocommit = autocommit.or_else(kLegacyTransactions);
  self.is_initialized = self.is_open = true;
  self.row_factory = None;
  self.text_factory = builtin_type(KR_KIND_STR);
  KR_TRY(audit(thread, {"sqlite3.connect/handle"_name, self}));
  return self.autocommit == False ? run_script(thread, *KR_TRY(Use::of(thread, self)), "BEGIN")
                                  : Ok;
}

Ref construct(Thread& thread, Value cls) {
  RefTo<Connection> self = KR_TRY(create<Connection>(thread, cls));
  self->row_factory = self->text_factory = None;
  return self;
}

Status close(Thread& thread, Connection& self) {
  KR_TRY(check_thread(thread, self));
  KR_TRY(check_initialized(thread, self));
  return std::ranges::count(self.users, &thread) == 0 ? shut(thread, self)
                                                      : refuse_to_close(thread);
}

Status finalize(Thread& thread, Connection& self) {
  if (self.is_open) {
    warn_of_resource(thread, format(thread, "unclosed database in {!r}", Value(self)));
  }
  return shut(thread, self);
}

// ---- Settings ----

Result<int> change_limit(Thread& thread, Use self, int category, std::optional<int> limit) {
  const int previous = briefly(thread, self->handle, [&] {
    return sqlite3_limit(self->handle, category, limit.value_or(-1));
  });
  if (previous < 0) {
    return raise(thread, errors.programming, "'category' is out of bounds");
  }
  return previous;
}

// A `setting` of -1 only asks.
Result<bool> configure(Thread& thread, const Use& self, int option, int setting) {
  // Options outside this range take other arguments.
  if (option < SQLITE_DBCONFIG_ENABLE_FKEY || option > SQLITE_DBCONFIG_TRUSTED_SCHEMA) {
    return raise(thread, ValueError, "unknown config 'op': {}", option);
  }
  int current = 0;
  KR_TRY(call_briefly(thread, self->handle,
                      [&] { return sqlite3_db_config(self->handle, option, setting, &current); }));
  return current != 0;
}

Status allow_extensions(Thread& thread, Use self, bool is_allowed) {
  KR_TRY(
      audit(thread, {"sqlite3.enable_load_extension"_name, *self, Value::from_bool(is_allowed)}));
  return call_briefly(thread, self->handle, [&] {
    return sqlite3_enable_load_extension(self->handle, is_allowed ? 1 : 0);
  });
}

Status load_extension(Thread& thread, Use self, CString path, Value given_entry) {
  CString entry;
  if (!given_entry.is_absent_or_none()) {
    entry =
        KR_TRY(given_entry.is_str() ? CString::of(thread, given_entry)
                                    : raise(thread, TypeError, "entrypoint must be str or None"));
  }
  KR_TRY(
      audit(thread, {"sqlite3.load_extension"_name, *self, KR_TRY(make_str(thread, path.text))}));
  char* message = nullptr;
  const int code = patiently(thread, self->handle, [&] {
    return sqlite3_load_extension(self->handle, path.text, entry.text, &message);
  });
  const std::unique_ptr<char, Closer<sqlite3_free>> owner(message);
  return code == SQLITE_OK
             ? Ok
             : raise(thread, errors.operational, "{}", message ? message : sqlite3_errstr(code));
}

template <Ref Connection::*kField>
void define_factory(const TypeBuilder& type, const char* name, const char* doc) {
  type.property(
      name, doc, [](Connection& self) { return self.*kField; },
      [](Thread& thread, Connection& self, Value factory) -> Status {
        if (factory.is_absent()) {
          return raise(thread, AttributeError, "cannot delete {} attribute",
                       kField == &Connection::row_factory ? "row_factory" : "text_factory");
        }
        self.*kField = factory;
        return Ok;
      });
}

void define_settings(const TypeBuilder& type) {
  type.method("getlimit(self, category, /)", "Return a limit.", named<change_limit>);
  type.method("setlimit(self, category, limit, /)", "Set a limit, and return the old one.",
              named<change_limit>);
  type.method(
      "getconfig(self, op, /)", "Return whether an option is on.",
      [](Thread& thread, Use self, int option) { return configure(thread, self, option, -1); });
  type.method("setconfig(self, op, enable=True, /)", "Turn an option on or off.",
              [](Thread& thread, Use self, int option, std::optional<bool> is_on) {
                return Status(configure(thread, self, option, is_on.value_or(true) ? 1 : 0).ok());
              });
  type.method("enable_load_extension(self, enable, /)", "Allow or forbid loading extensions.",
              named<allow_extensions>);
  type.method("load_extension(self, name, /, *, entrypoint=None)",
              "Load an extension of SQLite from a shared library.", named<load_extension>);
  type.property("total_changes", "How many rows this connection has changed.",
                [](Thread& thread, Connection& self) -> Result<int> {
                  KR_TRY(check_open(thread, self));
                  return sqlite3_total_changes(self.handle);
                });
  define_factory<&Connection::row_factory>(type, "row_factory", "What new cursors make rows with.");
  define_factory<&Connection::text_factory>(type, "text_factory", "What makes a value of TEXT.");
}

}  // namespace

Status check_thread(Thread& thread, const Connection& connection) {
  // At exit its own thread has been stopped, and what it wrote is still to be saved.
  if (!connection.only_thread || pthread_equal(*connection.only_thread, pthread_self()) != 0 ||
      is_finalizing()) {
    return Ok;
  }
  return raise(thread, errors.programming,
               "SQLite objects created in a thread can only be used in that same thread. The "
               "object was created in thread id {} and this is thread id {}.",
               *connection.only_thread, pthread_self());
}

Status check_open(Thread& thread, const Connection& connection) {
  KR_TRY(check_initialized(thread, connection));
  return connection.is_open
             ? Ok
             : raise(thread, errors.programming, "Cannot operate on a closed database.");
}

bool is_reachable(Connection& connection) {
  if (connection.users.empty() || connection.is_stranded || !is_finalizing()) [[likely]] {
    return !connection.is_stranded;
  }
  constexpr int kMostMilliseconds = 1000;  // for a statement that is merely running
  sqlite3_mutex* mutex = sqlite3_db_mutex(connection.handle);
  for (int waited = 0; waited < kMostMilliseconds; waited += sqlite3_sleep(1)) {
    if (sqlite3_mutex_try(mutex) == SQLITE_OK) {
      sqlite3_mutex_leave(mutex);
      return true;
    }
  }
  connection.is_stranded = true;
  return false;
}

// A subclass's `__del__` need not have closed it.
Connection::~Connection() {
  clean_up_and_report([&](Thread& thread) { return shut(thread, *this); });
}

Result<Use> Use::of(Thread& thread, Connection& connection) {
  KR_TRY(check_thread(thread, connection));
  KR_TRY(check_open(thread, connection));
  KR_TRY(is_reachable(connection) ? Ok : Outcome(SQLITE_BUSY).check(thread));
  return Use(thread, connection);
}

void Use::end() {
  connection_->users.erase(std::ranges::find(connection_->users, thread_));
  if (!connection_->is_open) {
    clean_up_and_report([&](Thread& thread) { return shut(thread, *connection_); });
  }
}

void define_connection(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Connection>(
      "sqlite3.Connection", "A connection to an SQLite database.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special(
      "__init__(self, /, database, timeout=5.0, detect_types=0, isolation_level='', "
      "check_same_thread=True, factory=None, cached_statements=128, uri=False, *, autocommit=-1)",
      named<initialize>);
  type.special("__del__(self, /)", named<finalize>);
  type.method("close(self, /)", "Close the database, and drop what is not committed.",
              named<close>);
  type.method("interrupt(self, /)", "Abort what is running. Any thread may call this.",
              [](Thread& thread, Connection& self) -> Status {
                KR_TRY(check_open(thread, self));
                sqlite3_interrupt(self.handle);
                return Ok;
              });
  define_transactions(type);
  define_copies(type);
  define_settings(type);
  define_callbacks(type);
  define_blob(module, type);
  define_cursor(module, type);
}

}  // namespace krait::sqlite
