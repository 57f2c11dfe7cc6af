// `sqlite3.Connection`: opening and closing, transactions, settings and copies of a database.
#include "connection.h"

#include <cmath>

namespace krait::sqlite {
namespace {

Status check_initialized(Thread& thread, const Connection& self) {
  return self.is_initialized
             ? Ok
             : raise(thread, errors.programming, "Base Connection.__init__ not called.");
}

Status check_open(Thread& thread, const Connection& self) {
  KR_TRY(check_initialized(thread, self));
  return self.handle ? Ok
                     : raise(thread, errors.programming, "Cannot operate on a closed database.");
}

// ---- Transactions ----

// `command` is COMMIT or ROLLBACK.
Status end_transaction(Thread& thread, Connection& self, const char* command) {
  if (self.autocommit != True && self.in_transaction()) {
    KR_TRY(run_script(thread, self, command));
  }
  return self.autocommit == False ? run_script(thread, self, "BEGIN") : Ok;
}

Result<bool> leave(Thread& thread, Use self, Value error_type) {
  if (end_transaction(thread, *self, error_type.is_none() ? "COMMIT" : "ROLLBACK").ok()) {
    return false;
  }
  if (error_type.is_none()) {  // a failed commit must not leave the database locked
    Ref failure = take_exception(thread);
    KR_TRY(end_transaction(thread, *self, "ROLLBACK"));
    restore_exception(thread, std::move(failure));
  }
  return Error{};
}

Result<const char*> parse_isolation_level(Thread& thread, Value level) {
  if (level.is_none()) {
    return nullptr;
  }
  if (!level.is_str()) {
    return raise(thread, TypeError, "isolation_level must be str or None");
  }
  CString given;
  KR_TRY(Converter<CString>::load(thread, level, given, {}));
  for (const char* known : {"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"}) {
    if (sqlite3_stricmp(given.text, known) == 0) {
      return known;
    }
  }
  return raise(thread, ValueError,
               "isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'");
}

Status set_isolation_level(Thread& thread, Connection& self, Value level) {
  if (level.is_absent()) {
    return raise(thread, AttributeError, "cannot delete attribute");
  }
  self.isolation_level = KR_TRY(parse_isolation_level(thread, level));
  return level.is_none() ? end_transaction(thread, *KR_TRY(Use::of(thread, self)), "COMMIT") : Ok;
}

Status check_autocommit(Thread& thread, Value mode) {
  if (mode.is_bool() || mode == kLegacyTransactions) {
    return Ok;
  }
  return raise(thread, ValueError,
               "autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL");
}

Status set_autocommit(Thread& thread, Use self, Value mode) {
  if (mode.is_absent()) {
    return raise(thread, AttributeError, "cannot delete autocommit attribute");
  }
  KR_TRY(check_autocommit(thread, mode));
  self->autocommit = mode;
  if (mode == Value::from_bool(self->in_transaction())) {
    return run_script(thread, *self, mode == True ? "COMMIT" : "BEGIN");
  }
  return Ok;
}

// ---- Opening and closing ----

Status shut(Thread& thread, Connection& self) {
  if (self.uses != 0) {
    return raise(thread, errors.programming,
                 "Cannot close the database connection from within a callback function.");
  }
  self.blobs.clear();
  self.idle_statements.clear();
  ++self.uses;
  const bool must_roll_back = self.handle && self.autocommit == False && self.in_transaction();
  const Status status = must_roll_back ? run_script(thread, self, "ROLLBACK") : Ok;
  --self.uses;
  self.handle.reset();
  self.callbacks.reset();
  return status;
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
  KR_TRY(shut(thread, self));
  self.is_initialized = false;

  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | (is_uri.value_or(false) ? SQLITE_OPEN_URI : 0);
  sqlite3* opened = nullptr;
  const int code =
      unlocked(thread, [&] { return sqlite3_open_v2(path.text, &opened, flags, nullptr); });
  decltype(self.handle) handle(opened);
  KR_TRY(check_code(thread, opened, code));
  KR_TRY(shut(thread, self));                // another thread may have opened it meanwhile
  sqlite3_enable_load_extension(opened, 0);  // some builds of SQLite start with it on
  const double milliseconds = std::fmin(std::fmax(timeout.value_or(5) * 1000, 0), INT_MAX);
  sqlite3_busy_timeout(opened, static_cast<int>(milliseconds));

  self.callbacks = KR_TRY(make_dict(thread));
  self.handle = std::move(handle);
  self.most_idle_statements = std::max(cached_statements.value_or(128), 0);
  self.only_thread = checks_thread.value_or(true) ? &thread : nullptr;
  self.detects_types = detects_types.value_or(0);
  self.isolation_level = level;
  self.autocommit = autocommit.or_else(kLegacyTransactions);
  self.row_factory = None;
  self.text_factory = builtin_type(KR_KIND_STR);
  self.is_initialized = true;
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
  return shut(thread, self);
}

Status finalize(Thread& thread, Connection& self) {
  if (self.handle) {
    warn_of_resource(thread, format(thread, "unclosed database in {!r}", Value(self)));
  }
  return shut(thread, self);
}

// ---- Copies ----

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

const char* schema_or_main(std::optional<CString> name) {
  return name ? name->text : "main";
}

Status back_up(Thread& thread, Use self, Use target, std::optional<int> pages, Value progress,
               std::optional<CString> name, std::optional<double> pause) {
  if (&*self == &*target) {
    return raise(thread, ValueError, "target cannot be the same connection instance");
  }
  if (!progress.is_absent_or_none() && !is_callable(progress)) {
    return raise(thread, TypeError, "progress argument must be a callable");
  }
  sqlite3* destination = target->database();
  sqlite3_backup* backup =
      sqlite3_backup_init(destination, "main", self->database(), schema_or_main(name));
  if (backup == nullptr) {
    return raise_database_error(thread, destination);
  }
  const double milliseconds = std::fmin(std::fmax(pause.value_or(0.25) * 1000, 0), INT_MAX / 1000);
  const Status copied = copy_pages(thread, backup, pages.value_or(0) == 0 ? -1 : *pages, progress,
                                   static_cast<int>(milliseconds));
  const int code = sqlite3_backup_finish(backup);
  return copied.ok() ? check_code(thread, destination, code) : copied;
}

Ref serialize(Thread& thread, Use self, std::optional<CString> name) {
  sqlite3_int64 size = -1;
  const std::unique_ptr<unsigned char, Closer<sqlite3_free>> data(unlocked(
      thread, [&] { return sqlite3_serialize(self->database(), schema_or_main(name), &size, 0); }));
  if (!data && size != 0) {
    return raise(thread, errors.operational, "unable to serialize '{}'", schema_or_main(name));
  }
  return make_bytes(
      thread, {data ? reinterpret_cast<const char*>(data.get()) : "", static_cast<size_t>(size)});
}

Status deserialize(Thread& thread, Use self, Buffer data, std::optional<CString> name) {
  // SQLite would free the pages that a running statement or a backup reads.
  if (sqlite3_txn_state(self->database(), schema_or_main(name)) > SQLITE_TXN_NONE ||
      self->uses > 1) {
    return raise(thread, errors.operational, "database is locked");
  }
  auto* copy = static_cast<unsigned char*>(sqlite3_malloc64(data.size + 1));
  if (copy == nullptr) {
    return no_memory(thread);
  }
  std::copy(data.bytes().begin(), data.bytes().end(), copy);
  const auto size = static_cast<sqlite3_int64>(data.size);
  return check_code(thread, self->database(), unlocked(thread, [&] {
                      return sqlite3_deserialize(
                          self->database(), schema_or_main(name), copy, size, size,
                          SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
                    }));
}

Ref dump(Thread& thread, Connection& self, Value filter) {
  KR_TRY(check_open(thread, self));
  const Ref module = KR_TRY(import_module(thread, "sqlite3.dump"));
  const Value values[] = {module, self, filter.or_else(None)};
  return call_method(thread, "_iterdump"_name,
                     {values, 2, KR_TRY(make_tuple(thread, {"filter"_name}))});
}

// ---- Settings ----

Result<int> change_limit(Thread& thread, Use self, int category, std::optional<int> limit) {
  const int previous = sqlite3_limit(self->database(), category, limit.value_or(-1));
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
  KR_TRY(check_code(thread, self->database(),
                    sqlite3_db_config(self->database(), option, setting, &current)));
  return current != 0;
}

Status allow_extensions(Thread& thread, Use self, bool is_allowed) {
  KR_TRY(
      audit(thread, {"sqlite3.enable_load_extension"_name, *self, Value::from_bool(is_allowed)}));
  return check_code(thread, self->database(),
                    sqlite3_enable_load_extension(self->database(), is_allowed ? 1 : 0));
}

Status load_extension(Thread& thread, Use self, CString path, Value given_entry) {
  CString entry;
  if (!given_entry.is_absent_or_none()) {
    KR_TRY(given_entry.is_str() ? Converter<CString>::load(thread, given_entry, entry, {})
                                : raise(thread, TypeError, "entrypoint must be str or None"));
  }
  KR_TRY(
      audit(thread, {"sqlite3.load_extension"_name, *self, KR_TRY(make_str(thread, path.text))}));
  char* message = nullptr;
  const int code = unlocked(thread, [&] {
    return sqlite3_load_extension(self->database(), path.text, entry.text, &message);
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
  type.property(
      "isolation_level", "The kind of transaction that begins implicitly.",
      [](Thread& thread, Connection& self) -> Ref {
        KR_TRY(check_open(thread, self));
        return self.isolation_level != nullptr ? make_str(thread, self.isolation_level) : Ref(None);
      },
      named<set_isolation_level>);
  type.property(
      "autocommit", "How transactions are controlled.", [](Use self) { return self->autocommit; },
      named<set_autocommit>);
  type.property("in_transaction", "Whether a transaction is open.",
                [](Thread& thread, Connection& self) -> Result<bool> {
                  KR_TRY(check_open(thread, self));
                  return self.in_transaction();
                });
  type.property("total_changes", "How many rows this connection has changed.",
                [](Thread& thread, Connection& self) -> Result<int> {
                  KR_TRY(check_open(thread, self));
                  return sqlite3_total_changes(self.database());
                });
  define_factory<&Connection::row_factory>(type, "row_factory", "What new cursors make rows with.");
  define_factory<&Connection::text_factory>(type, "text_factory", "What makes a value of TEXT.");
}

}  // namespace

Status check_thread(Thread& thread, const Connection& connection) {
  if (connection.only_thread == nullptr || connection.only_thread == &thread) {
    return Ok;
  }
  return raise(thread, errors.programming,
               "SQLite objects created in a thread can only be used in that same thread.");
}

Result<Use> Use::of(Thread& thread, Connection& connection) {
  KR_TRY(check_thread(thread, connection));
  KR_TRY(check_open(thread, connection));
  Use use;
  use.connection_ = connection;
  ++connection.uses;
  return use;
}

Status run_script(Thread& thread, Connection& connection, const char* script) {
  sqlite3* database = connection.database();
  return check_code(thread, database, unlocked(thread, [&] {
                      return sqlite3_exec(database, script, nullptr, nullptr, nullptr);
                    }));
}

Status commit_if_legacy(Thread& thread, Connection& connection) {
  return connection.autocommit.is_bool() ? Ok : end_transaction(thread, connection, "COMMIT");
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
  type.special("__enter__(self, /)", [](Use self) { return Ref(*self); });
  type.special("__exit__(self, type, value, traceback, /)", named<leave>);
  type.method("close(self, /)", "Close the database, and drop what is not committed.",
              named<close>);
  type.method("commit(self, /)", "Commit the open transaction, if there is one.",
              [](Thread& thread, Use self) { return end_transaction(thread, *self, "COMMIT"); });
  type.method("rollback(self, /)", "Undo the open transaction, if there is one.",
              [](Thread& thread, Use self) { return end_transaction(thread, *self, "ROLLBACK"); });
  type.method("interrupt(self, /)", "Abort what is running. Any thread may call this.",
              [](Thread& thread, Connection& self) -> Status {
                KR_TRY(check_open(thread, self));
                sqlite3_interrupt(self.database());
                return Ok;
              });
  type.method("backup(self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)",
              "Copy the database to another connection.", named<back_up>);
  type.method("serialize(self, /, *, name='main')", "Return the database as bytes.",
              named<serialize>);
  type.method("deserialize(self, data, /, *, name='main')",
              "Replace the database with one in memory.", named<deserialize>);
  type.method("iterdump(self, /, *, filter=None)", "Yield SQL that would rebuild the database.",
              named<dump>);
  define_settings(type);
  define_callbacks(type);
  define_blob(module, type);
  define_cursor(module, type);
}

}  // namespace krait::sqlite
