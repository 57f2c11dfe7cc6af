// The table behind the macros of `datetime.h`. Krait's `_datetime` knows nothing of it.
#include "api/services/services.h"
#include "forms/form.h"

#define _PY_DATETIME_IMPL  // or the header defines a variable that is of use only to extensions
#include <datetime.h>

namespace krait::cpython {
namespace {

PyDateTime_CAPI table;
Value timezone_type;
Value fold_keyword;  // `("fold",)`

Value small(int number) {
  return Value::from_small_int(number);
}

// A subclass's own `__new__` and `__init__` are passed over.
Ref construct(Thread& thread, Value cls, Arguments arguments) {
  Type& type = cls.as<Type>();
  return type.has(kHeapType | kForeign) ? construct_natively(thread, type, arguments)
                                        : call(thread, cls, arguments);
}

// The last of `values` is the fold. It is mostly zero, and a call without keywords is quicker.
Ref construct_folded(Thread& thread, Value cls, Items values) {
  const size_t count = values.size() - 1;
  const Value keywords = values[count] != small(0) ? fold_keyword : Value();
  return construct(thread, cls, Arguments(values.first(count), keywords));
}

PyObject* make_date(int year, int month, int day, PyTypeObject* type) {
  return api(
      [&](Thread& thread, Value cls) {
        return construct(thread, cls, {small(year), small(month), small(day)});
      },
      type);
}

PyObject* make_folded_datetime(int year, int month, int day, int hour, int minute, int second,
                               int microsecond, PyObject* tzinfo, int fold, PyTypeObject* type) {
  return api(
      [&](Thread& thread, Value cls, Value zone) {
        return construct_folded(thread, cls,
                                {small(year), small(month), small(day), small(hour), small(minute),
                                 small(second), small(microsecond), zone, small(fold)});
      },
      type, tzinfo);
}

PyObject* make_datetime(int year, int month, int day, int hour, int minute, int second,
                        int microsecond, PyObject* tzinfo, PyTypeObject* type) {
  return make_folded_datetime(year, month, day, hour, minute, second, microsecond, tzinfo, 0, type);
}

PyObject* make_folded_time(int hour, int minute, int second, int microsecond, PyObject* tzinfo,
                           int fold, PyTypeObject* type) {
  return api(
      [&](Thread& thread, Value cls, Value zone) {
        return construct_folded(
            thread, cls,
            {small(hour), small(minute), small(second), small(microsecond), zone, small(fold)});
      },
      type, tzinfo);
}

PyObject* make_time(int hour, int minute, int second, int microsecond, PyObject* tzinfo,
                    PyTypeObject* type) {
  return make_folded_time(hour, minute, second, microsecond, tzinfo, 0, type);
}

PyObject* make_delta(int days, int seconds, int microseconds, int /*normalizes*/,
                     PyTypeObject* type) {
  return api(
      [&](Thread& thread, Value cls) {
        return construct(thread, cls, {small(days), small(seconds), small(microseconds)});
      },
      type);
}

PyObject* make_timezone(PyObject* offset, PyObject* name) {
  return api(
      [](Thread& thread, Value delta, Value text) {
        const Value values[] = {delta, text};
        return call(thread, timezone_type, Items(values, text.is_absent() ? 1 : 2));
      },
      offset, Optional{name});
}

PyObject* from_timestamp(PyObject* cls, PyObject* arguments, PyObject* keywords) {
  const Owned method(PyObject_GetAttr(cls, c_name("fromtimestamp"_name)));
  return method != nullptr ? PyObject_Call(method, arguments, keywords) : nullptr;
}

PyObject* date_from_timestamp(PyObject* cls, PyObject* arguments) {
  return from_timestamp(cls, arguments, nullptr);
}

Status fill_table(Thread& thread) {
  const Ref module = KR_TRY(import_module(thread, "_datetime"));
  const auto keep_type = [&](Value name) -> Result<PyTypeObject*> {
    const Ref type = KR_TRY(get_attribute(thread, module, name));
    if (!type.is_type()) {
      return raise(thread, TypeError, "_datetime.{} is not a class", name);
    }
    return &as<PyTypeObject>(KR_TRY(to_c(thread, type)));
  };
  timezone_type = krait_type_of(KR_TRY(keep_type("timezone"_name)));
  fold_keyword = KR_TRY(make_tuple(thread, {"fold"_name})).leak();
  const Ref utc = KR_TRY(get_attribute(thread, timezone_type, "utc"_name));
  table.DateType = KR_TRY(keep_type("date"_name));
  table.DateTimeType = KR_TRY(keep_type("datetime"_name));
  table.TimeType = KR_TRY(keep_type("time"_name));
  table.DeltaType = KR_TRY(keep_type("timedelta"_name));
  table.TZInfoType = KR_TRY(keep_type("tzinfo"_name));
  table.Date_FromDate = make_date;
  table.DateTime_FromDateAndTime = make_datetime;
  table.DateTime_FromDateAndTimeAndFold = make_folded_datetime;
  table.Time_FromTime = make_time;
  table.Time_FromTimeAndFold = make_folded_time;
  table.Delta_FromDelta = make_delta;
  table.TimeZone_FromTimeZone = make_timezone;
  table.DateTime_FromTimestamp = from_timestamp;
  table.Date_FromTimestamp = date_from_timestamp;
  table.TimeZone_UTC = KR_TRY(to_c(thread, utc));  // last, since it shows that the table is whole
  return Ok;
}

Status publish(Thread& thread, Value capsule) {
  KR_TRY(table.TimeZone_UTC == nullptr ? fill_table(thread) : Ok);
  for (const char* const name : {"_datetime", "datetime"}) {
    KR_TRY(
        set_attribute(thread, KR_TRY(import_module(thread, name)), "datetime_CAPI"_name, capsule));
  }
  return Ok;
}

}  // namespace

bool publish_datetime_capsule() {
  static PyObject* capsule = nullptr;
  if (capsule == nullptr) {
    capsule = PyCapsule_New(&table, PyDateTime_CAPSULE_NAME, nullptr);
  }
  return api(publish, capsule) == 0;
}

}  // namespace krait::cpython
