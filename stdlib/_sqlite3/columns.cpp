// Describing the columns of a result, and making Python values of them.
#include "cursor.h"

namespace krait::sqlite {
namespace {

Ref converter_named(Thread& thread, std::string_view name) {
  const Ref key = KR_TRY(call_method(thread, "upper"_name, {KR_TRY(make_str(thread, name))}));
  const Ref converter = KR_TRY(dict_get(thread, converters, key));
  return converter.or_else(None);
}

// From a name such as "x [point]", or else from the first word of the declared type.
Ref find_converter(Thread& thread, int detects_types, std::string_view name, const char* declared) {
  const size_t close = name.find(']', name.find('['));
  if ((detects_types & kParseColumnNames) != 0 && close != std::string_view::npos) {
    const size_t start = name.rfind('[', close) + 1;
    Ref converter = KR_TRY(converter_named(thread, name.substr(start, close - start)));
    if (!converter.is_none()) {
      return converter;
    }
  }
  if ((detects_types & kParseDeclaredTypes) != 0 && declared != nullptr) {
    return converter_named(thread, {declared, std::strcspn(declared, " (")});
  }
  return None;
}

// A value in the row that a statement stands on. The bytes last until it moves.
struct Cell {
  int type = SQLITE_NULL;
  int64_t integer = 0;
  double real = 0;
  std::string_view bytes = "";
};

// Nothing, if memory runs out. The caller has the mutex, which makes the value a protected one, and
// so spares each of these calls from taking it again.
std::optional<Cell> read_cell(sqlite3_stmt* statement, int index, bool wants_bytes) {
  sqlite3_value* const value = sqlite3_column_value(statement, index);
  Cell cell{sqlite3_value_type(value)};
  if (cell.type == SQLITE_INTEGER && !wants_bytes) {
    cell.integer = sqlite3_value_int64(value);
  } else if (cell.type == SQLITE_FLOAT && !wants_bytes) {
    cell.real = sqlite3_value_double(value);
  } else if (cell.type != SQLITE_NULL) {
    const void* data =
        cell.type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    if (data != nullptr) {
      cell.bytes = std::string_view(static_cast<const char*>(data), sqlite3_value_bytes(value));
    } else if (cell.type != SQLITE_BLOB || sqlite3_value_bytes(value) != 0) {
      return std::nullopt;
    }
  }
  return cell;
}

}  // namespace

Status describe_columns(Thread& thread, Cursor& self) {
  sqlite3_stmt* statement = self.statement;
  const int detects_types = self.connection->detects_types;
  RefVector columns;
  RefVector found;
  for (int index = 0; index < sqlite3_column_count(statement); ++index) {
    const auto [whole_name, declared] = briefly(thread, self.connection->handle, [&] {
      return std::pair(sqlite3_column_name(statement, index),
                       sqlite3_column_decltype(statement, index));
    });
    if (whole_name == nullptr) {
      return no_memory(thread);
    }
    std::string_view name = whole_name;
    found.push_back(KR_TRY(find_converter(thread, detects_types, name, declared)));
    if (const size_t bracket = name.find('[');
        (detects_types & kParseColumnNames) != 0 && bracket != std::string_view::npos) {
      name = name.substr(0, bracket > 0 && name[bracket - 1] == ' ' ? bracket - 1 : bracket);
    }
    const Ref text = KR_TRY(make_str(thread, name));
    columns.push_back(KR_TRY(make_tuple(thread, {text, None, None, None, None, None, None})));
  }
  self.column_converters = KR_TRY(make_tuple(thread, Items(found)));
  self.description = columns.empty() ? Ref(None) : KR_TRY(make_tuple(thread, Items(columns)));
  return Ok;
}

Ref read_column(Thread& thread, Cursor& self, int index, Value converter) {
  sqlite3_stmt* statement = self.statement;
  const std::optional<Cell> cell = briefly(thread, self.connection->handle, [&] {
    return read_cell(statement, index, !converter.is_none());
  });
  if (!cell) {
    return no_memory(thread);
  }
  const auto [type, integer, real, bytes] = *cell;
  if (type == SQLITE_NULL) {
    return None;
  }
  if (converter.is_none() && (type == SQLITE_INTEGER || type == SQLITE_FLOAT)) {
    return type == SQLITE_INTEGER ? make_int(thread, integer) : make_float(thread, real);
  }
  if (!converter.is_none()) {
    return bytes.empty() ? Ref(None) : call(thread, converter, {KR_TRY(make_bytes(thread, bytes))});
  }
  if (type == SQLITE_BLOB) {
    return make_bytes(thread, bytes);
  }
  if (const Ref factory = self.connection->text_factory; factory != builtin_type(KR_KIND_STR)) {
    return call(thread, factory, {KR_TRY(make_bytes(thread, bytes))});
  }
  Ref text = from_utf8(thread, bytes);
  if (catch_exception(thread, UnicodeDecodeError)) {
    const Ref shown = KR_TRY(call_method(
        thread, "decode"_name, {KR_TRY(make_bytes(thread, bytes)), "ascii"_name, "replace"_name}));
    return raise(thread, errors.operational, "Could not decode to UTF-8 column '{}' with text '{}'",
                 tuple_items(tuple_items(self.description)[index])[0], shown);
  }
  return text;
}

}  // namespace krait::sqlite
