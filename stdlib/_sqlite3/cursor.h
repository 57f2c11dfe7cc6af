// A cursor, and the values that pass through its statement.
#pragma once

#include "connection.h"

namespace krait::sqlite {

struct Cursor : Object {
  Cursor() = default;
  Cursor(const Cursor&) = delete;
  ~Cursor();

  RefTo<Connection> connection;
  // One of the connection's `running_statements`, unless that has been closed since. While there
  // are rows to read, it stands on the next one.
  sqlite3_stmt* statement = nullptr;
  std::string sql;
  Ref description = None;
  Ref column_converters;  // a tuple, with None for a column that has none
  Ref last_row_id = None;
  Ref row_factory = None;
  int64_t row_count = -1;
  uint32_t array_size = 1;
  bool changes_rows = false;
  bool is_closed = false;
  bool is_busy = false;

  void traverse(Visitor& visit) { visit(connection, description, column_converters, row_factory); }
};

// `parameters` is a dict or a sequence.
Status bind_all(Thread& thread, sqlite3_stmt* statement, Value parameters);

// Sets the description and the converters, for the cursor's statement.
Status describe_columns(Thread& thread, Cursor& self);
// Of the row that the statement stands on. `converter` may be None.
Ref read_column(Thread& thread, Cursor& self, int index, Value converter);

}  // namespace krait::sqlite
