// The module `_sqlite3`: its errors, its rows, and how Python's values become SQLite's.
#include <krait/exception_class.h>

#include "connection.h"
#include "constants.h"

namespace krait::sqlite {
namespace {

Value error_class_for(int primary_code) {
  switch (primary_code) {
    case SQLITE_INTERNAL:
    case SQLITE_NOTFOUND:
      return errors.internal;
    case SQLITE_ERROR:
    case SQLITE_PERM:
    case SQLITE_ABORT:
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_READONLY:
    case SQLITE_INTERRUPT:
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_CANTOPEN:
    case SQLITE_PROTOCOL:
    case SQLITE_EMPTY:
    case SQLITE_SCHEMA:
      return errors.operational;
    case SQLITE_TOOBIG:
      return errors.data;
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
      return errors.integrity;
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
      return errors.interface;
    default:
      return errors.database;
  }
}

// Each class is an attribute of a connection too.
void define_errors(const ModuleBuilder& module) {
  const auto define = [&](Value& slot, const char* name, Value base, const char* doc) {
    define_exception_class(module, slot, name, doc, {base});
    Builder(module.thread(), native_type<Connection>).attribute(std::strchr(name, '.') + 1, slot);
  };
  const Value exception = builtin_exception(Exception);
  define(errors.warning, "sqlite3.Warning", exception, "The DB-API's class of warnings.");
  define(errors.error, "sqlite3.Error", exception, "The base of this module's errors.");
  define(errors.interface, "sqlite3.InterfaceError", errors.error, "SQLite was misused.");
  const Value& base = errors.database;
  define(errors.database, "sqlite3.DatabaseError", errors.error, "An error of the database's.");
  define(errors.data, "sqlite3.DataError", base, "A value is too large.");
  define(errors.operational, "sqlite3.OperationalError", base, "An operation failed.");
  define(errors.integrity, "sqlite3.IntegrityError", base, "A constraint was broken.");
  define(errors.internal, "sqlite3.InternalError", base, "SQLite itself went wrong.");
  define(errors.programming, "sqlite3.ProgrammingError", base, "This module was misused.");
  define(errors.not_supported, "sqlite3.NotSupportedError", base, "SQLite lacks a feature.");
}

// ---- Rows ----

struct Row : Object {
  Ref description;  // a tuple, or None
  Ref values;       // a tuple

  Items columns() const { return description.is_none() ? Items() : tuple_items(description); }
  void traverse(Visitor& visit) { visit(description, values); }
};

Ref new_row(Thread& thread, Value cls, Value cursor, Value values) {
  Ref description = description_of(cursor);
  if (!description || !values.is_tuple()) {
    return raise(thread, TypeError, "Row() takes a sqlite3.Cursor and a tuple, not {!t} and {!t}",
                 cursor, values);
  }
  RefTo<Row> self = KR_TRY(create<Row>(thread, cls));
  self->description = std::move(description);
  self->values = values;
  return self;
}

Ref row_item(Thread& thread, Row& self, Value key) {
  if (!key.is_str()) {
    if (!key.has_kind(KR_KIND_SLICE) && !KR_TRY(has_index(thread, key))) {
      return raise(thread, IndexError, "Index must be int or string");
    }
    return get_item(thread, self.values, key);
  }
  const std::string_view wanted = KR_TRY(str_text(thread, key));
  const bool ignores_case = wanted.size() == str_characters(key).length;
  for (size_t index = 0; index < self.columns().size(); ++index) {
    const std::string_view name = KR_TRY(str_text(thread, tuple_items(self.columns()[index])[0]));
    if (name == wanted || (ignores_case && name.size() == wanted.size() &&
                           sqlite3_stricmp(name.data(), wanted.data()) == 0)) {
      return get_item(thread, self.values, KR_TRY(make_unsigned(thread, index)));
    }
  }
  return raise(thread, IndexError, "No item with key {!r}", key);
}

void define_row(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Row>(
      "sqlite3.Row", "A row whose values are found by index or by name.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, cursor, data, /)", named<new_row>);
  type.special("__getitem__(self, key, /)", named<row_item>);
  type.special("__len__(self, /)", [](Row& self) { return tuple_items(self.values).size(); });
  type.special("__iter__(self, /)",
               [](Thread& thread, Row& self) { return get_iterator(thread, self.values); });
  type.special("__eq__(self, value, /)", [](Thread& thread, Row& self, Value other) -> Ref {
    if (!is_native<Row>(other)) {
      return NotImplemented;
    }
    return Value::from_bool(KR_TRY(equals(thread, self.description, other.as<Row>().description)) &&
                            KR_TRY(equals(thread, self.values, other.as<Row>().values)));
  });
  type.special("__hash__(self, /)", [](Thread& thread, Row& self) -> Result<int64_t> {
    return hash_of(thread, KR_TRY(make_tuple(thread, {self.description, self.values})));
  });
  type.method("keys(self, /)", "Return the columns' names.", [](Thread& thread, Row& self) {
    std::vector<Value> names;
    for (const Value column : self.columns()) {
      names.push_back(tuple_items(column)[0]);
    }
    return make_list(thread, names);
  });
}

// ---- Functions ----

Ref connect(Thread& thread, Arguments given) {
  constexpr size_t kFactoryPosition = 5;
  if (given.size() > 1) {
    KR_TRY(warn(thread, builtin_exception(DeprecationWarning),
                "Passing more than 1 positional argument to sqlite3.connect() is deprecated. "
                "Parameters 'timeout', 'detect_types', 'isolation_level', 'check_same_thread', "
                "'factory', 'cached_statements' and 'uri' will become keyword-only parameters in "
                "Python 3.15."_name));
  }
  Value factory =
      given.size() > kFactoryPosition ? given[kFactoryPosition] : native_type<Connection>;
  const Items names = given.keywords ? tuple_items(given.keywords) : Items();
  for (size_t index = 0; index < names.size(); ++index) {
    if (KR_TRY(equals(thread, names[index], "factory"_name))) {
      factory = given.end()[index];
    }
  }
  return call(thread, factory, given);
}

void define_functions(const Builder& module) {
  module.function("connect(*args, **kwargs)",
                  "Open a database. The arguments are Connection's, and factory may replace that.",
                  named<connect>);
  module.function("complete_statement(statement)", "Return whether SQL ends a statement.",
                  [](CString sql) { return sqlite3_complete(sql.text) != 0; });
  module.function("enable_callback_tracebacks(enable, /)",
                  "Choose whether exceptions in callbacks are reported.",
                  [](bool is_on) { reports_callback_errors = is_on; });
  module.function("adapt(obj, proto=..., alt=..., /)", "Return obj as the protocol wants it.",
                  [](Thread& thread, Value object, Value protocol, Value fallback) {
                    return adapt(thread, object, protocol.or_else(native_type<PrepareProtocol>),
                                 fallback);
                  });
  module.function(
      "register_adapter(type, adapter, /)", "Set what makes a type's values storable.",
      [](Thread& thread, Value type, Value adapter) -> Status {
        const Ref key = KR_TRY(make_tuple(thread, {type, native_type<PrepareProtocol>}));
        adapts_plain_types = adapts_plain_types || is_plain_type(type);
        return dict_set(thread, adapters, key, adapter);
      });
  module.function("register_converter(typename, converter, /)",
                  "Set what makes a value from the bytes in a column of this type.",
                  [](Thread& thread, std::string_view type, Value converter) -> Status {
                    const Ref name = KR_TRY(make_str(thread, type));
                    return dict_set(thread, converters,
                                    KR_TRY(call_method(thread, "upper"_name, {name})), converter);
                  });
}

void define_registry(const Builder& module, const char* name, Value& slot) {
  if (!slot && !is_raising(module.thread())) {
    slot = make_dict(module.thread()).leak();
  }
  module.attribute(name, slot);
}

void define_module(const ModuleBuilder& module) {
  module.attribute("__doc__", "The native part of `sqlite3`.");
  define_connection(module);
  define_errors(module);
  define_row(module);
  define_functions(module);
  module.type<PrepareProtocol>("sqlite3.PrepareProtocol", "What a parameter is adapted to.")
      .constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread) { return create<PrepareProtocol>(thread); });
  define_registry(module, "adapters", adapters);
  define_registry(module, "converters", converters);
  for (const IntegerConstant& constant : kResultCodes) {
    module.attribute(constant.name, constant.value);
  }
  for (const IntegerConstant& constant : kOtherConstants) {
    module.attribute(constant.name, constant.value);
  }
  module.attribute("PARSE_DECLTYPES", kParseDeclaredTypes);
  module.attribute("PARSE_COLNAMES", kParseColumnNames);
  module.attribute("LEGACY_TRANSACTION_CONTROL", kLegacyTransactions);
  module.attribute("sqlite_version", sqlite3_libversion());
  constexpr int kSafetyOfMode[] = {0, 3, 1};  // the DB-API's number for each of SQLite's
  module.attribute("threadsafety", kSafetyOfMode[sqlite3_threadsafe()]);
}

}  // namespace

Error Outcome::raise_error(Thread& thread) const {
  const int primary_code = code_ & 0xff;
  if (primary_code == SQLITE_NOMEM) {
    return no_memory(thread);
  }
  const char* name = "unknown";
  for (const IntegerConstant& known : kResultCodes) {
    name = known.value == code_ ? known.name : name;
  }
  const Ref message = KR_TRY(make_str(thread, message_ ? message_.get() : sqlite3_errstr(code_)));
  const Ref error = KR_TRY(call(thread, error_class_for(primary_code), {message}));
  KR_TRY(set_attribute(thread, error, "sqlite_errorcode"_name, Value::from_small_int(code_)));
  KR_TRY(set_attribute(thread, error, "sqlite_errorname"_name, KR_TRY(make_str(thread, name))));
  raise_exception(thread, error);
  return {};
}

Ref from_utf8(Thread& thread, std::string_view bytes) {
  if (std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte < 0x80; })) {
    return make_str(thread, bytes);
  }
  return call_method(thread, "decode"_name, {KR_TRY(make_bytes(thread, bytes))});
}

Result<Storable> Storable::of(Thread& thread, Value value) {
  Storable result;
  if (value.is_none()) {
    result.type = SQLITE_NULL;
  } else if (value.is_int()) {
    Result<int64_t> integer = to_int64(thread, value);
    if (catch_exception(thread, OverflowError)) {
      return raise(thread, OverflowError, "Python int too large to convert to SQLite INTEGER");
    }
    result.type = SQLITE_INTEGER;
    result.integer = KR_TRY(integer);
  } else if (value.is_float()) {
    result.type = SQLITE_FLOAT;
    result.real = KR_TRY(to_double(thread, value));
  } else if (value.is_str()) {
    result.type = SQLITE_TEXT;
    result.bytes = KR_TRY(str_text(thread, value));
  } else if (acquire_buffer(thread, value, &result.buffer).ok()) {
    result.type = SQLITE_BLOB;
    result.bytes = result.buffer.size != 0 ? result.buffer.bytes() : "";  // null would mean NULL
  } else if (!catch_exception(thread, TypeError)) {
    return Error{};
  }
  return result;
}

Ref adapt(Thread& thread, Value object, Value protocol, Value fallback) {
  const Ref key = KR_TRY(make_tuple(thread, {type_of(object), protocol}));
  if (const Ref adapter = KR_TRY(dict_get(thread, adapters, key)); !adapter.is_absent()) {
    return call(thread, adapter, {object});
  }
  // Either side may know how. None and TypeError both mean that it does not.
  const auto ask = [&](Value asked, Value name, Value other) -> Ref {
    const Ref method = KR_TRY(find_attribute(thread, asked, name));
    const Ref answer = method.is_absent() ? Ref(None) : call(thread, method, {other});
    return catch_exception(thread, TypeError) ? Ref(None) : answer;
  };
  Ref adapted = KR_TRY(ask(protocol, "__adapt__"_name, object));
  if (adapted.is_none()) {
    adapted = KR_TRY(ask(object, "__conform__"_name, protocol));
  }
  if (!adapted.is_none()) {
    return adapted;
  }
  return fallback.is_absent() ? raise(thread, errors.programming, "can't adapt") : Ref(fallback);
}

}  // namespace krait::sqlite

KRAIT_MODULE(_sqlite3, module) {
  krait::sqlite::define_module(module);
}
