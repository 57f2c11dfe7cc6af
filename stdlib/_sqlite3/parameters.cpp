// Binding Python values to the parameters of a statement.
#include "cursor.h"

namespace krait::sqlite {
namespace {

int store(sqlite3_stmt* statement, int number, const Storable& value) {
  switch (value.type) {
    case SQLITE_INTEGER:
      return sqlite3_bind_int64(statement, number, value.integer);
    case SQLITE_FLOAT:
      return sqlite3_bind_double(statement, number, value.real);
    case SQLITE_TEXT:
      return sqlite3_bind_text64(statement, number, value.bytes.data(), value.bytes.size(),
                                 SQLITE_TRANSIENT, SQLITE_UTF8);
    case SQLITE_BLOB:
      return sqlite3_bind_blob64(statement, number, value.bytes.data(), value.bytes.size(),
                                 SQLITE_TRANSIENT);
    default:
      return sqlite3_bind_null(statement, number);
  }
}

Status bind(Thread& thread, sqlite3_stmt* statement, int number, Value given) {
  const Ref adapted = !adapts_plain_types && is_plain_type(type_of(given))
                          ? Ref(given)
                          : KR_TRY(adapt(thread, given, native_type<PrepareProtocol>, given));
  const Storable value = KR_TRY(Storable::of(thread, adapted));
  if (value.type == 0) {
    return raise(thread, errors.programming,
                 "Error binding parameter {}: type '{!t}' is not supported", number, adapted);
  }
  return call_briefly(thread, sqlite3_db_handle(statement),
                      [&] { return store(statement, number, value); });
}

Status bind_by_name(Thread& thread, sqlite3_stmt* statement, Value parameters) {
  for (int number = 1; number <= sqlite3_bind_parameter_count(statement); ++number) {
    const char* name = sqlite3_bind_parameter_name(statement, number);
    if (name == nullptr) {
      return raise(thread, errors.programming,
                   "Binding {} has no name, but you supplied a dictionary (which has only names).",
                   number);
    }
    const Ref value = get_item(thread, parameters, KR_TRY(make_str(thread, name + 1)));
    if (catch_exception(thread, LookupError)) {
      return raise(thread, errors.programming,
                   "You did not supply a value for binding parameter :{}.", name + 1);
    }
    KR_TRY(bind(thread, statement, number, KR_TRY(value)));
  }
  return Ok;
}

}  // namespace

Status bind_all(Thread& thread, sqlite3_stmt* statement, Value parameters) {
  if (parameters.is_dict()) {
    return bind_by_name(thread, statement, parameters);
  }
  if (!parameters.is_tuple() && !parameters.is_list() &&
      KR_TRY(find_special_method(thread, parameters, "__getitem__"_name)).is_absent()) {
    return raise(thread, errors.programming, "parameters are of unsupported type");
  }
  const int count = sqlite3_bind_parameter_count(statement);
  if (const int64_t given = KR_TRY(length_of(thread, parameters)); given != count) {
    return raise(thread, errors.programming,
                 "Incorrect number of bindings supplied. The current statement uses {}, and there "
                 "are {} supplied.",
                 count, given);
  }
  for (int number = 1; number <= count; ++number) {
    if (const char* name = sqlite3_bind_parameter_name(statement, number);
        name != nullptr && name[0] != '?') {
      return raise(thread, errors.programming,
                   "Binding {} ('{}') is a named parameter, but you supplied a sequence which "
                   "requires nameless (qmark) placeholders.",
                   number, name);
    }
    const Ref value = KR_TRY(get_item(thread, parameters, Value::from_small_int(number - 1)));
    KR_TRY(bind(thread, statement, number, value));
  }
  return Ok;
}

}  // namespace krait::sqlite
