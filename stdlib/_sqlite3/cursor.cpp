// `sqlite3.Cursor`: prepares a statement, runs it and steps through its rows.
#include "cursor.h"

namespace krait::sqlite {
namespace {

// What calling a connection gives: proof that the SQL compiles.
struct CompiledStatement : Object {};

Status check_usable(Thread& thread, const Cursor& self) {
  if (!self.connection) {
    return raise(thread, errors.programming, "Base Cursor.__init__ not called.");
  }
  return self.is_busy ? raise(thread, errors.programming, "Recursive use of cursors not allowed.")
                      : Ok;
}

// Stopping a statement that has rows left can commit, as for INSERT ... RETURNING.
Status reset(Thread& thread, sqlite3_stmt* statement) {
  if (sqlite3_stmt_busy(statement) == 0) {
    return Ok;  // `step` has reset it, or it never ran
  }
  return call_patiently(thread, sqlite3_db_handle(statement),
                        [&] { return unless_rolled_back(sqlite3_reset(statement)); });
}

// Stops the statement, and keeps it for the next use of the same SQL.
Status put_statement_away(Thread& thread, Cursor& self) {
  if (std::exchange(self.statement, nullptr) == nullptr || !self.connection ||
      !is_reachable(*self.connection)) {
    return Ok;
  }
  const Use use(thread, *self.connection);
  auto entry = use->running_statements.extract(&self);
  if (entry.empty()) {
    return Ok;
  }
  const std::string sql = std::move(self.sql);
  KR_TRY(reset(thread, entry.mapped().get()));
  // Statements are dropped only once they are out of the map, since that lets other threads run.
  use->idle_statements[sql].swap(entry.mapped());
  if (use->idle_statements.size() > use->most_idle_statements) {
    std::exchange(use->idle_statements, {}).clear();
  }
  return Ok;
}

void abandon_statement(Cursor& self) {
  if (self.statement != nullptr) {
    clean_up_and_report([&](Thread& thread) { return put_statement_away(thread, self); });
  }
}

// For what can run Python code or other threads, which must leave the cursor alone.
class Busy {
 public:
  explicit Busy(Cursor& cursor) : cursor_(cursor) { cursor_.is_busy = true; }
  Busy(const Busy&) = delete;
  ~Busy() { cursor_.is_busy = false; }

 private:
  Cursor& cursor_;
};

// Runs `body` while neither the cursor nor its connection can be changed by anything else.
template <class Body>
Ref operate(Thread& thread, Cursor& self, Body body) {
  KR_TRY(check_usable(thread, self));
  if (self.is_closed) {
    return raise(thread, errors.programming, "Cannot operate on a closed cursor.");
  }
  const Use use = KR_TRY(Use::of(thread, *self.connection));
  const Busy busy(self);
  Ref result = body();
  if (!result) {
    abandon_statement(self);
    self.row_count = -1;
  }
  return result;
}

// ---- Statements ----

std::string_view skip_blanks_and_comments(std::string_view sql) {
  while (true) {
    sql.remove_prefix(std::min(sql.find_first_not_of(" \t\f\n\r"), sql.size()));
    if (!sql.starts_with("--") && !sql.starts_with("/*")) {
      return sql;
    }
    const std::string_view closer = sql[0] == '-' ? "\n" : "*/";
    const size_t end = sql.find(closer, 2);
    sql.remove_prefix(end == std::string_view::npos ? sql.size() : end + closer.size());
  }
}

bool changes_rows(std::string_view sql) {
  const char* start = skip_blanks_and_comments(sql).data();
  const std::string_view verbs[] = {"insert", "update", "delete", "replace"};
  return std::any_of(std::begin(verbs), std::end(verbs), [&](std::string_view verb) {
    return sqlite3_strnicmp(start, verb.data(), static_cast<int>(verb.size())) == 0;
  });
}

Status check_length(Thread& thread, const Connection& connection, size_t length) {
  sqlite3* database = connection.handle;
  const size_t most = briefly(thread, database,
                              [&] { return sqlite3_limit(database, SQLITE_LIMIT_SQL_LENGTH, -1); });
  return length > most ? raise(thread, errors.data, "query string is too large") : Ok;
}

// The statement is null if the SQL is blank.
Result<Statement> prepare(Thread& thread, Connection& connection, std::string_view sql) {
  auto& idle = connection.idle_statements;
  if (const auto found = idle.find(sql); found != idle.end() && found->second) {
    return std::move(found->second);
  }
  KR_TRY(check_length(thread, connection, sql.size()));
  if (sql.find('\0') != std::string_view::npos) {
    return raise(thread, errors.programming, "the query contains a null character");
  }
  sqlite3* database = connection.handle;
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  KR_TRY(call_patiently(thread, database, [&] {
    return sqlite3_prepare_v2(database, sql.data(), -1, &prepared, &rest);
  }));
  Statement statement(prepared);
  if (!skip_blanks_and_comments(rest).empty()) {
    return raise(thread, errors.programming, "You can only execute one statement at a time.");
  }
  return statement;
}

Ref compile(Thread& thread, Use connection, std::string_view sql) {
  KR_TRY(prepare(thread, *connection, sql));
  return create<CompiledStatement>(thread);
}

// False at the end. Counts are read with the step, before another thread's statement changes them.
Result<bool> step(Thread& thread, Cursor& self, int64_t* last_row_id = nullptr) {
  KR_TRY(check_open(thread, *self.connection));
  sqlite3_stmt* statement = self.statement;
  sqlite3* database = self.connection->handle;
  int64_t changes = 0;
  const Outcome outcome = patiently(thread, database, [&] {
    const int code = statement != nullptr ? sqlite3_step(statement) : SQLITE_DONE;
    changes = code == SQLITE_DONE ? sqlite3_changes64(database) : 0;
    if (last_row_id != nullptr) {
      *last_row_id = sqlite3_last_insert_rowid(database);
    }
    Outcome result(database, code);
    if (code != SQLITE_ROW) {
      sqlite3_reset(statement);  // its result only repeats the step's
    }
    return result;
  });
  KR_TRY(outcome.check(thread));
  self.row_count += self.changes_rows ? changes : 0;
  return outcome.code() == SQLITE_ROW;
}

// ---- Methods ----

Status start_statement(Thread& thread, Cursor& self, Value sql, bool is_repeated) {
  Connection& connection = *self.connection;
  KR_TRY(put_statement_away(thread, self));
  self.description = None;
  self.sql = KR_TRY(str_text(thread, sql));
  if (Statement statement = KR_TRY(prepare(thread, connection, self.sql))) {
    Statement& entry = connection.running_statements[&self];
    self.statement = statement.get();
    entry.swap(statement);
    // A collected cursor at this address left one, if its `__del__` was overridden.
    KR_TRY(statement ? reset(thread, statement.get()) : Ok);
  }
  self.changes_rows = changes_rows(self.sql);
  self.row_count = self.changes_rows ? 0 : -1;
  if (is_repeated && sqlite3_stmt_readonly(self.statement) != 0) {
    return raise(thread, errors.programming, "executemany() can only execute DML statements.");
  }
  return self.changes_rows ? begin_if_legacy(thread, connection) : Ok;
}

Ref execute(Thread& thread, Cursor& self, Value sql, Value parameters) {
  if (!sql.is_str()) {
    return raise(thread, TypeError, "execute() argument 1 must be str, not {!t}", sql);
  }
  return operate(thread, self, [&]() -> Ref {
    KR_TRY(start_statement(thread, self, sql, false));
    const Ref nothing = KR_TRY(make_tuple(thread, {}));
    KR_TRY(bind_all(thread, self.statement, parameters.or_else(nothing)));
    int64_t last_row_id = 0;
    const bool has_row = KR_TRY(step(thread, self, &last_row_id));
    KR_TRY(describe_columns(thread, self));
    KR_TRY(has_row ? Ok : put_statement_away(thread, self));
    self.last_row_id = KR_TRY(make_int(thread, last_row_id));
    return self;
  });
}

Ref execute_many(Thread& thread, Cursor& self, Value sql, Value rows) {
  if (!sql.is_str()) {
    return raise(thread, TypeError, "executemany() argument 1 must be str, not {!t}", sql);
  }
  return operate(thread, self, [&]() -> Ref {
    const Ref iterator = KR_TRY(get_iterator(thread, rows));
    KR_TRY(start_statement(thread, self, sql, true));
    KR_TRY(for_each(thread, iterator, [&](Value parameters) -> Status {
      KR_TRY(bind_all(thread, self.statement, parameters));
      while (KR_TRY(step(thread, self))) {
      }
      return Ok;
    }));
    KR_TRY(put_statement_away(thread, self));
    return self;
  });
}

Ref execute_script(Thread& thread, Cursor& self, CString script) {
  return operate(thread, self, [&]() -> Ref {
    KR_TRY(check_length(thread, *self.connection, std::strlen(script.text)));
    KR_TRY(commit_if_legacy(thread, *self.connection));
    KR_TRY(run_script(thread, *self.connection, script.text));
    return self;
  });
}

Ref next_row(Thread& thread, Cursor& self) {
  Ref row = KR_TRY(operate(thread, self, [&]() -> Ref {
    if (self.statement == nullptr) {
      return Absent;
    }
    if (!self.connection->running_statements.contains(&self)) {
      return raise(thread, errors.programming,
                   "Cannot read rows from before a connection was reopened.");
    }
    RefVector values;
    values.reserve(tuple_items(self.column_converters).size());
    for (const Value converter : tuple_items(self.column_converters)) {
      values.push_back(
          KR_TRY(read_column(thread, self, static_cast<int>(values.size()), converter)));
    }
    // Stepping ahead ends the statement, and frees its locks, as soon as its last row is read.
    KR_TRY(KR_TRY(step(thread, self)) ? Ok : put_statement_away(thread, self));
    return make_tuple(thread, Items(values));
  }));
  const Ref factory = self.row_factory;
  return row.is_absent() || factory.is_none() ? row : call(thread, factory, {self, row});
}

Ref fetch_rows(Thread& thread, Cursor& self, size_t most) {
  Ref rows = KR_TRY(make_list(thread, {}));
  while (list_items(rows).size() < most) {
    const Ref row = KR_TRY(next_row(thread, self));
    if (row.is_absent()) {
      break;
    }
    KR_TRY(list_append(thread, rows, row));
    KR_TRY(poll_interrupts(thread));
  }
  return rows;
}

Result<uint32_t> to_row_count(Thread& thread, Value size) {
  if (size.is_absent()) {
    return raise(thread, AttributeError, "cannot delete arraysize attribute");
  }
  const int64_t count = KR_TRY(to_int64(thread, size));
  if (count < 0) {
    return raise(thread, ValueError, "value must be positive");
  }
  if (count > UINT32_MAX) {
    return raise(thread, OverflowError, "Python int too large for C uint32_t");
  }
  return static_cast<uint32_t>(count);
}

Status initialize(Thread& thread, Cursor& self, Connection& connection) {
  KR_TRY(self.is_busy ? check_usable(thread, self) : check_thread(thread, connection));
  const Busy busy(self);
  KR_TRY(put_statement_away(thread, self));
  self.description = self.last_row_id = None;
  self.row_count = -1;
  self.array_size = 1;
  self.row_factory = None;
  self.connection = connection;
  return Ok;
}

Status close(Thread& thread, Cursor& self) {
  KR_TRY(check_usable(thread, self));
  const Use use = KR_TRY(Use::of(thread, *self.connection));
  self.is_closed = true;
  const Busy busy(self);
  return put_statement_away(thread, self);
}

Ref new_cursor(Thread& thread, Connection& connection, Value factory) {
  KR_TRY(Use::of(thread, connection));
  Ref cursor = KR_TRY(call(thread, factory.or_else(native_type<Cursor>), {connection}));
  if (!is_native<Cursor>(cursor)) {
    return raise(thread, TypeError, "factory must return a cursor, not {!t}", cursor);
  }
  if (!connection.row_factory.is_none()) {
    cursor.as<Cursor>().row_factory = connection.row_factory;
  }
  return cursor;
}

// A connection's method that is a new cursor's.
template <auto Method, class... Parameters>
Ref on_new_cursor(Thread& thread, Connection& connection, Parameters... arguments) {
  const Ref cursor = KR_TRY(new_cursor(thread, connection, Absent));
  return Method(thread, cursor.as<Cursor>(), arguments...);
}

void define_properties(const TypeBuilder& type) {
  type.property("connection", "The connection that the cursor belongs to.",
                [](Cursor& self) { return self.connection ? Value(self.connection) : None; });
  type.property("description", "The result's columns.",
                [](Cursor& self) { return self.description; });
  type.property("lastrowid", "The row last inserted.",
                [](Cursor& self) { return self.last_row_id; });
  type.property("rowcount", "How many rows were changed, or -1.",
                [](Cursor& self) { return self.row_count; });
  type.property(
      "arraysize", "How many rows fetchmany returns.", [](Cursor& self) { return self.array_size; },
      [](Thread& thread, Cursor& self, Value size) -> Status {
        self.array_size = KR_TRY(to_row_count(thread, size));
        return Ok;
      });
  type.property(
      "row_factory", "What makes a row from the cursor and a tuple.",
      [](Cursor& self) { return self.row_factory; },
      [](Thread& thread, Cursor& self, Value factory) -> Status {
        if (factory.is_absent()) {
          return raise(thread, AttributeError, "cannot delete row_factory attribute");
        }
        self.row_factory = factory;
        return Ok;
      });
}

}  // namespace

// A subclass's `__del__` need not have stopped it.
Cursor::~Cursor() {
  abandon_statement(*this);
}

Value description_of(Value cursor) {
  return is_native<Cursor>(cursor) ? Value(cursor.as<Cursor>().description) : Value();
}

void define_cursor(const ModuleBuilder& module, const TypeBuilder& connection) {
  const TypeBuilder type = module.type<Cursor>("sqlite3.Cursor", "Runs SQL, and yields its rows.",
                                               KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Cursor>(thread, cls); });
  type.special("__init__(self, connection, /)", named<initialize>);
  // The destructor is too late for a cursor in a cycle, which has lost its connection by then.
  type.special("__del__(self, /)", [](Thread& thread, Cursor& self) {
    return self.is_busy ? Ok : put_statement_away(thread, self);
  });
  type.iterator(named<next_row>);
  type.method("execute(self, sql, parameters=(), /)", "Run one statement.", named<execute>);
  type.method("executemany(self, sql, seq_of_parameters, /)",
              "Run one statement with each set of parameters.", named<execute_many>);
  type.method("executescript(self, sql_script, /)", "Run several statements.",
              named<execute_script>);
  type.method("fetchone(self, /)", "Return the next row, or None.",
              [](Thread& thread, Cursor& self) -> Ref {
                const Ref row = KR_TRY(next_row(thread, self));
                return row.or_else(None);
              });
  type.method("fetchmany(self, /, size=1)", "Return a list of the next rows.",
              [](Thread& thread, Cursor& self, Value size) -> Ref {
                return fetch_rows(
                    thread, self,
                    size.is_absent() ? self.array_size : KR_TRY(to_row_count(thread, size)));
              });
  type.method("fetchall(self, /)", "Return a list of the remaining rows.",
              [](Thread& thread, Cursor& self) { return fetch_rows(thread, self, SIZE_MAX); });
  type.method("close(self, /)", "Make the cursor unusable.", named<close>);
  for (const char* signature :
       {"setinputsizes(self, sizes, /)", "setoutputsize(self, size, column=None, /)"}) {
    type.method(signature, "Do nothing: the DB-API allows this hint to be ignored.", [] {});
  }
  define_properties(type);

  define_native_type<CompiledStatement>(module.thread(), "sqlite3.Statement", "Compiled SQL.")
      .constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread) -> Ref {
        return raise(thread, TypeError, "cannot create 'sqlite3.Statement' instances");
      });
  connection.special("__call__(self, sql, /)", named<compile>);
  connection.attribute("__text_signature__", "(sql, /)");
  connection.method("cursor(self, /, factory=...)", "Return a new cursor.", named<new_cursor>);
  connection.method("execute(self, sql, parameters=(), /)", "Call execute on a new cursor.",
                    named<on_new_cursor<execute, Value, Value>>);
  connection.method("executemany(self, sql, parameters, /)", "Call executemany on a new cursor.",
                    named<on_new_cursor<execute_many, Value, Value>>);
  connection.method("executescript(self, sql_script, /)", "Call executescript on a new cursor.",
                    named<on_new_cursor<execute_script, CString>>);
}

}  // namespace krait::sqlite
