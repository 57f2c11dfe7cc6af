// Python code that SQLite calls: functions, aggregates, collations and hooks. The pointer that
// SQLite passes back leads to the callable's place in `Connection::callbacks`.
#include "connection.h"

namespace krait::sqlite {
namespace {

// No exception can pass through SQLite.
void drop_exception(Thread& thread, Value callable) {
  Ref exception = take_exception(thread);
  if (reports_callback_errors) {
    const Ref context = format(thread, "Exception ignored on sqlite3 callback {!r}", callable);
    restore_exception(thread, std::move(exception));
    report_unraisable(thread, context ? Value(context) : "Exception ignored in sqlite3"_name);
  }
}

// Runs `body(thread, callable)` with the GIL, if this thread gave that up to call SQLite. The
// callable is null if the collector has taken it.
template <class Body>
void call_back(void* pointer, Body body) {
  Thread* thread = std::exchange(waiting_thread, nullptr);
  if (thread == nullptr) {
    return;
  }
  acquire_gil(*thread);
  if (const Ref callable = *static_cast<Value*>(pointer)) {
    try {
      (void)body(*thread, callable);
    } catch (...) {
      raise_cpp_exception(*thread);
    }
    if (is_raising(*thread)) {
      drop_exception(*thread, callable);
    }
  }
  release_gil(*thread);
  waiting_thread = thread;
}

// ---- Functions and aggregates ----

Ref to_value(Thread& thread, sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) {
    return None;
  }
  if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
    return type == SQLITE_INTEGER ? make_int(thread, sqlite3_value_int64(value))
                                  : make_float(thread, sqlite3_value_double(value));
  }
  const void* data = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
  if (data == nullptr && (type == SQLITE_TEXT || sqlite3_value_bytes(value) > 0)) {
    return no_memory(thread);
  }
  const std::string_view bytes(data != nullptr ? static_cast<const char*>(data) : "",
                               data != nullptr ? sqlite3_value_bytes(value) : 0);
  return type == SQLITE_TEXT ? from_utf8(thread, bytes) : make_bytes(thread, bytes);
}

Ref call_with(Thread& thread, Value callable, int count, sqlite3_value** values) {
  RefVector arguments;
  arguments.reserve(count);
  for (int index = 0; index < count; ++index) {
    arguments.push_back(KR_TRY(to_value(thread, values[index])));
  }
  return call(thread, callable, Items(arguments));
}

Status set_result(Thread& thread, sqlite3_context* context, Value result) {
  const Storable value = KR_TRY(Storable::of(thread, result));
  switch (value.type) {
    case SQLITE_NULL:
      sqlite3_result_null(context);
      return Ok;
    case SQLITE_INTEGER:
      sqlite3_result_int64(context, value.integer);
      return Ok;
    case SQLITE_FLOAT:
      sqlite3_result_double(context, value.real);
      return Ok;
    case SQLITE_TEXT:
      sqlite3_result_text64(context, value.bytes.data(), value.bytes.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8);
      return Ok;
    case SQLITE_BLOB:
      sqlite3_result_blob64(context, value.bytes.data(), value.bytes.size(), SQLITE_TRANSIENT);
      return Ok;
    default:
      return raise(thread, errors.programming,
                   "User-defined functions cannot return '{!t}' values to SQLite", result);
  }
}

// Makes the statement fail, in the way that fits the exception being raised.
Error fail(Thread& thread, sqlite3_context* context, const std::string& message) {
  if (is_raising(thread, MemoryError)) {
    sqlite3_result_error_nomem(context);
  } else if (is_raising(thread, OverflowError)) {
    sqlite3_result_error_toobig(context);
  } else {
    sqlite3_result_error(context, message.c_str(), -1);
  }
  return {};
}

void call_function(sqlite3_context* context, int count, sqlite3_value** values) {
  call_back(sqlite3_user_data(context), [&](Thread& thread, Value function) -> Status {
    const Ref result = call_with(thread, function, count, values);
    return result && set_result(thread, context, result).ok()
               ? Ok
               : fail(thread, context, "user-defined function raised exception");
  });
}

// The group's instance of the aggregate's class lives in memory that SQLite keeps for the group.
Status call_aggregate(Thread& thread, sqlite3_context* context, Value cls, const char* name,
                      int count, sqlite3_value** values, bool gives_result) {
  const auto method_failed = [&](const char* method, const char* how) {
    return fail(thread, context,
                std::string("user-defined aggregate's '") + method + "' method " + how);
  };
  auto* instance = static_cast<Value*>(sqlite3_aggregate_context(context, sizeof(Value)));
  if (instance == nullptr) {
    sqlite3_result_error_nomem(context);
    return Ok;
  }
  if (!*instance) {
    *instance = call(thread, cls, {}).leak();
  }
  if (!*instance) {
    return method_failed("__init__", "raised error");
  }
  const Ref method = get_attribute(thread, *instance, KR_TRY(intern(thread, name)));
  if (!method) {
    return method_failed(name, "not defined");
  }
  const Ref result = call_with(thread, method, count, values);
  return result && (!gives_result || set_result(thread, context, result).ok())
             ? Ok
             : method_failed(name, "raised error");
}

template <bool kIsInverse>
void step_aggregate(sqlite3_context* context, int count, sqlite3_value** values) {
  call_back(sqlite3_user_data(context), [&](Thread& thread, Value cls) {
    return call_aggregate(thread, context, cls, kIsInverse ? "inverse" : "step", count, values,
                          false);
  });
}

void read_aggregate(sqlite3_context* context) {
  call_back(sqlite3_user_data(context), [&](Thread& thread, Value cls) {
    return call_aggregate(thread, context, cls, "value", 0, nullptr, true);
  });
}

void finish_aggregate(sqlite3_context* context) {
  auto* instance = static_cast<Value*>(sqlite3_aggregate_context(context, 0));
  if (instance == nullptr || !*instance) {
    return;
  }
  call_back(instance, [&](Thread& thread, Value /*instance*/) {
    const Status status = call_aggregate(thread, context, {}, "finalize", 0, nullptr, true);
    replace(*instance, {});
    return status;
  });
}

// ---- Collations and hooks ----

Ref text_or_none(Thread& thread, const char* text) {
  return text != nullptr ? make_str(thread, text) : Ref(None);
}

int collate(void* pointer, int left_size, const void* left, int right_size, const void* right) {
  int order = 0;
  call_back(pointer, [&](Thread& thread, Value collation) -> Status {
    const auto decode = [&](const void* data, size_t size) {
      return from_utf8(thread, {static_cast<const char*>(data), size});
    };
    const Ref first = KR_TRY(decode(left, left_size));
    const Ref result = KR_TRY(call(thread, collation, {first, KR_TRY(decode(right, right_size))}));
    if (KR_TRY(has_index(thread, result))) {
      const Ref number = KR_TRY(to_index(thread, result));
      uint64_t scratch = 0;
      const KrLimbs limbs = int_limbs(number, &scratch);
      order = limbs.negative ? -1 : static_cast<int>(limbs.count != 0);
    }
    return Ok;
  });
  return order;
}

int authorize(void* pointer, int action, const char* first, const char* second, const char* schema,
              const char* trigger) {
  int verdict = SQLITE_DENY;
  call_back(pointer, [&](Thread& thread, Value authorizer) -> Status {
    RefVector arguments{Value::from_small_int(action)};
    for (const char* text : {first, second, schema, trigger}) {
      arguments.push_back(KR_TRY(text_or_none(thread, text)));
    }
    const Ref result = KR_TRY(call(thread, authorizer, Items(arguments)));
    verdict = result.is_int() ? KR_TRY(to_c_int(thread, result)) : SQLITE_DENY;
    return Ok;
  });
  return verdict;
}

int report_progress(void* pointer) {
  bool aborts = true;
  call_back(pointer, [&](Thread& thread, Value handler) -> Status {
    aborts = KR_TRY(is_true(thread, KR_TRY(call(thread, handler, {}))));
    return Ok;
  });
  return aborts ? 1 : 0;
}

int trace_statement(unsigned /*event*/, void* pointer, void* running, void* /*text*/) {
  auto* statement = static_cast<sqlite3_stmt*>(running);
  const std::unique_ptr<char, Closer<sqlite3_free>> expanded(sqlite3_expanded_sql(statement));
  call_back(pointer, [&](Thread& thread, Value tracer) -> Status {
    const Ref sql =
        KR_TRY(text_or_none(thread, expanded ? expanded.get() : sqlite3_sql(statement)));
    KR_TRY(call(thread, tracer, {sql}));
    return expanded ? Ok
                    : raise(thread, errors.data,
                            "Expanded SQL string exceeds the maximum string length");
  });
  return 0;
}

// ---- Registration ----

// Calls `install(database, pointer)`, and keeps the callable under `key` in place of the last one.
template <class Install>
Status register_callable(Thread& thread, const Use& self, const std::string& key, Value callable,
                         Install install) {
  Ref& place = self->callbacks[key];
  const Ref previous = std::exchange(place, callable);
  void* pointer = callable.is_none() ? nullptr : static_cast<Value*>(&place);
  if (!call_briefly(thread, self->handle, [&] { return install(self->handle, pointer); }).ok()) {
    place = previous;
    return Error{};
  }
  return Ok;
}

template <class Install>
Status register_function(Thread& thread, const Use& self, const char* parameter, CString name,
                         int count, Value callable, Install install) {
  const int most = briefly(thread, self->handle, [&] {
    return sqlite3_limit(self->handle, SQLITE_LIMIT_FUNCTION_ARG, -1);
  });
  if (count < -1 || count > most) {
    return raise(thread, errors.programming, "'{}' must be between -1 and {}, not {}", parameter,
                 most, count);
  }
  return register_callable(thread, self, std::to_string(count) + " " + name.text, callable,
                           install);
}

template <class Function>
Function* unless_removed(const void* pointer, Function* function) {
  return pointer != nullptr ? function : nullptr;
}

Status create_function(Thread& thread, Use self, CString name, int count, Value function,
                       std::optional<bool> is_deterministic) {
  const int flags = SQLITE_UTF8 | (is_deterministic.value_or(false) ? SQLITE_DETERMINISTIC : 0);
  return register_function(
      thread, self, "narg", name, count, function, [&](sqlite3* database, void* pointer) {
        return sqlite3_create_function(database, name.text, count, flags, pointer,
                                       unless_removed(pointer, call_function), nullptr, nullptr);
      });
}

template <bool kIsWindow>
Status create_aggregate(Thread& thread, Use self, CString name, int count, Value cls) {
  const auto install = [&](sqlite3* database, void* pointer) {
    const void* window = kIsWindow ? pointer : nullptr;
    return sqlite3_create_window_function(database, name.text, count, SQLITE_UTF8, pointer,
                                          unless_removed(pointer, &step_aggregate<false>),
                                          unless_removed(pointer, finish_aggregate),
                                          unless_removed(window, read_aggregate),
                                          unless_removed(window, &step_aggregate<true>), nullptr);
  };
  return register_function(thread, self, kIsWindow ? "num_params" : "n_arg", name, count, cls,
                           install);
}

Status create_collation(Thread& thread, Use self, CString name, Value collation) {
  if (!collation.is_none() && !is_callable(collation)) {
    return raise(thread, TypeError, "parameter must be callable");
  }
  return register_callable(thread, self, std::string("collation ") + name.text, collation,
                           [&](sqlite3* database, void* pointer) {
                             return sqlite3_create_collation(database, name.text, SQLITE_UTF8,
                                                             pointer,
                                                             unless_removed(pointer, collate));
                           });
}

Status set_authorizer(Thread& thread, Use self, Value hook) {
  return register_callable(thread, self, "authorizer", hook, [](sqlite3* database, void* pointer) {
    return sqlite3_set_authorizer(database, unless_removed(pointer, authorize), pointer);
  });
}

Status set_progress_handler(Thread& thread, Use self, Value hook, int period) {
  return register_callable(thread, self, "progress", hook, [&](sqlite3* database, void* pointer) {
    sqlite3_progress_handler(database, period, unless_removed(pointer, report_progress), pointer);
    return SQLITE_OK;
  });
}

Status set_tracer(Thread& thread, Use self, Value hook) {
  return register_callable(thread, self, "trace", hook, [](sqlite3* database, void* pointer) {
    return sqlite3_trace_v2(database, SQLITE_TRACE_STMT, unless_removed(pointer, trace_statement),
                            pointer);
  });
}

// Wraps a method whose first `kCount` parameters should no longer be given by keyword. `kNames`
// spells them for the warning.
template <detail::Literal kMethod, size_t kCount, detail::Literal kNames>
Status deprecate_keywords(const TypeBuilder& type) {
  static std::string signature;
  static Value wrapped;
  static std::string doc;
  Thread& thread = type.thread();
  KR_TRY(Status(!is_raising(thread)));
  wrapped = KR_TRY(get_attribute(thread, type.owner(), operator""_name<kMethod>())).leak();
  const Ref text = KR_TRY(format(thread, "{}{}\n\n{}", kMethod.text,
                                 KR_TRY(get_attribute(thread, wrapped, "__text_signature__"_name)),
                                 KR_TRY(get_attribute(thread, wrapped, "__doc__"_name))));
  signature.assign(kMethod.text).append("(self, /, *args, **kwargs)");
  doc = KR_TRY(str_text(thread, text));
  type.method(signature.c_str(), doc.c_str(), [](Thread& thread, Arguments arguments) -> Ref {
    if (arguments.size() <= kCount && arguments.keywords) {
      const char* plural = kCount > 1 ? "s" : "";
      const Ref message = KR_TRY(format(
          thread,
          "Passing keyword argument{} {} to _sqlite3.Connection.{}() is deprecated. Parameter{} {} "
          "will become positional-only in Python 3.15.",
          plural, kNames.text, kMethod.text, plural, kNames.text));
      KR_TRY(warn(thread, builtin_exception(DeprecationWarning), message));
    }
    return call(thread, wrapped, arguments);
  });
  return Ok;
}

}  // namespace

void define_callbacks(const TypeBuilder& connection) {
  connection.method("create_function(self, /, name, narg, func, *, deterministic=False)",
                    "Define an SQL function.", named<create_function>);
  connection.method("create_aggregate(self, /, name, n_arg, aggregate_class)",
                    "Define an aggregate by a class with step and finalize.",
                    named<create_aggregate<false>>);
  connection.method("create_window_function(self, name, num_params, aggregate_class, /)",
                    "Define an aggregate whose class also has inverse and value.",
                    named<create_aggregate<true>>);
  connection.method("create_collation(self, name, callback, /)",
                    "Define an order of text by a three-way comparison.", named<create_collation>);
  connection.method("set_authorizer(self, /, authorizer_callback)",
                    "Set what is asked to allow each access.", named<set_authorizer>);
  connection.method("set_progress_handler(self, /, progress_handler, n)",
                    "Set what is called every n steps. A true result aborts the statement.",
                    named<set_progress_handler>);
  connection.method("set_trace_callback(self, /, trace_callback)",
                    "Set what is called with each statement that runs.", named<set_tracer>);
  (void)deprecate_keywords<"create_function", 3, "'name', 'narg' and 'func'">(connection);
  (void)deprecate_keywords<"create_aggregate", 3, "'name', 'n_arg' and 'aggregate_class'">(
      connection);
  (void)deprecate_keywords<"set_authorizer", 1, "'authorizer_callback'">(connection);
  (void)deprecate_keywords<"set_progress_handler", 1, "'progress_handler'">(connection);
  (void)deprecate_keywords<"set_trace_callback", 1, "'trace_callback'">(connection);
}

}  // namespace krait::sqlite
