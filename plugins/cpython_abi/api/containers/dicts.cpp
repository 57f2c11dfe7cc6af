// Dicts, which stay Krait's. What a lookup finds is always lent by the dict, even where C gets a
// reference of its own: extensions drop that, and go on using the object.
#include "forms/dicts.h"

#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

bool is_dict(PyObject* object) {
  return object != nullptr && PyDict_Check(object);
}

// Calls `body(thread, dict, key, objects...)` through `api`. The key is an object or text.
template <class Body, class... Others>
KR_ALWAYS_INLINE int with_key(Body body, PyObject* dict, PyObject* key, Others... others) {
  return is_dict(dict) ? api(body, dict, key, others...) : fail_bad_call();
}

template <class Body>
KR_ALWAYS_INLINE int with_key(Body body, PyObject* dict, const char* key) {
  const auto decode_first = [&](Thread& thread, Value self) -> Result<bool> {
    return body(thread, self, KR_TRY(decode_utf8(thread, key)));
  };
  return is_dict(dict) ? api(decode_first, dict) : fail_bad_call();
}

// `lend_from_dict`, outside `api`. Null, with an exception on C's thread, on failure.
[[gnu::noinline]] PyObject* lend_slowly(PyObject* dict, Value item) {
  return api([&](Thread& thread) -> Result<PyObject*> {
    return KR_TRY(lend_from_dict(thread, dict, item));
  });
}

KR_ALWAYS_INLINE PyObject* lend(PyObject* dict, Value item) {
  return is_paired(item) && !item.is_list() ? twin_of(*item.object()) : lend_slowly(dict, item);
}

// 1, with a borrowed `item`; or 0 or -1, with null.
template <class Key>
[[gnu::noinline]] int look_up_in_krait(PyObject* dict, Key wanted, PyObject*& item) {
  item = nullptr;
  return with_key(
      [&](Thread& thread, Value self, Value key) -> Result<bool> {
        const Ref found = KR_TRY(dict_get(thread, self, key));
        if (!found.is_absent()) {
          item = KR_TRY(lend_from_dict(thread, dict, found));
        }
        return item != nullptr;
      },
      dict, wanted);
}

int look_up(PyObject* dict, const char* wanted, PyObject*& item) {
  return look_up_in_krait(dict, wanted, item);
}

// Finding a str among strs runs no code, and cannot fail.
int look_up(PyObject* dict, PyObject* wanted, PyObject*& item) {
  if (is_dict(dict) && wanted != nullptr && PyUnicode_CheckExact(wanted)) [[likely]] {
    const Value self = known_value_of(dict);
    const Value key = known_value_of(wanted);
    if (self && key && self.as<Dict>().has_only_str_keys) [[likely]] {
      const Value found = find_name(self, key);
      item = found ? lend(dict, found) : nullptr;
      return item != nullptr ? 1 : (found ? -1 : 0);
    }
  }
  return look_up_in_krait(dict, wanted, item);
}

template <class Key>
int look_up_owned(PyObject* dict, Key key, PyObject** result) {
  const int outcome = look_up(dict, key, *result);
  Py_XINCREF(*result);
  return outcome;
}

// For the functions that cannot fail, and that leave a pending exception as it is.
template <class Key>
PyObject* look_up_quietly(PyObject* dict, Key key, const char* report) {
  if (!is_dict(dict)) {
    return nullptr;
  }
  CThread& state = c_thread();
  PyObject* const pending = std::exchange(state.current_exception, nullptr);
  PyObject* item = nullptr;
  if (look_up(dict, key, item) < 0) [[unlikely]] {
    PyErr_FormatUnraisable("Exception ignored in %s", report);
  }
  state.current_exception = pending;
  return item;
}

Result<bool> has_key(Thread& thread, Value dict, Value key) {
  return !KR_TRY(dict_get(thread, dict, key)).is_absent();
}

template <class Key>
int remove_key(PyObject* dict, Key unwanted) {
  return with_key(
      [&](Thread& thread, Value /*self*/, Value key) -> Result<bool> {
        if (!KR_TRY(store_in_dict(thread, dict, key, Absent))) {
          return raise_with(thread, KeyError, key);
        }
        return false;
      },
      dict, unwanted);
}

// `result` may be null.
template <class Key>
int pop_key(PyObject* dict, Key wanted, PyObject** result) {
  PyObject* item = nullptr;
  const int outcome = with_key(
      [&](Thread& thread, Value self, Value key) -> Result<bool> {
        const Ref found = dict_size(self) != 0 ? KR_TRY(dict_pop(thread, self, key)) : Ref(Absent);
        if (!found.is_absent() && result != nullptr) {
          item = KR_TRY(to_c(thread, found));
        }
        return !found.is_absent();
      },
      dict, wanted);
  if (result != nullptr) {
    *result = item;
  }
  return outcome;
}

// A list of `pick(thread, key, value)` for each entry.
template <class Pick>
PyObject* list_entries(PyObject* dict, Pick pick) {
  const auto collect = [&](Thread& thread, Value self) -> Ref {
    RefTo<List> list = KR_TRY(allocate_list(thread, dict_size(self)));
    Value key;
    Value value;
    for (size_t cursor = 0; dict_next(self, &cursor, &key, &value);) {
      KR_TRY(list_append(thread, list, KR_TRY(pick(thread, key, value))));
    }
    return list;
  };
  return is_dict(dict) ? api(collect, dict) : fail_bad_call();
}

Status add_missing(Thread& thread, Value dict, Value mapping) {
  const bool is_plain =
      mapping.is_dict() && class_of(mapping).special(Special::Iter) ==
                               world().types[KR_KIND_DICT]->special(Special::Iter);
  const Ref keys = is_plain ? Ref(mapping) : KR_TRY(call_method(thread, "keys"_name, {mapping}));
  return for_each(thread, keys, [&](Value key) -> Status {
    if (KR_TRY(has_key(thread, dict, key))) {
      return Ok;
    }
    const Ref value =
        KR_TRY(is_plain ? dict_get(thread, mapping, key) : get_item(thread, mapping, key));
    return value.is_absent() ? raise_with(thread, KeyError, key)
                             : dict_set(thread, dict, key, value);
  });
}

Status add_pairs(Thread& thread, Value dict, Value pairs, bool overrides) {
  size_t index = 0;
  return for_each(thread, pairs, [&](Value given) -> Status {
    const Ref pair = KR_TRY(to_tuple(thread, given));
    const Items parts = tuple_items(pair);
    if (parts.size() != 2) {
      return raise(thread, ValueError,
                   "dictionary update sequence element #{} has length {}; 2 is required", index,
                   parts.size());
    }
    ++index;
    const bool is_kept = !overrides && KR_TRY(has_key(thread, dict, parts[0]));
    return is_kept ? Ok : dict_set(thread, dict, parts[0], parts[1]);
  });
}

}  // namespace

PyObject* PyDict_New() {
  return api(make_dict);
}

PyObject* _PyDict_NewPresized(Py_ssize_t /*size*/) {
  return PyDict_New();
}

PyObject* PyDictProxy_New(PyObject* mapping) {
  return PyObject_CallOneArg(as_object(&PyDictProxy_Type), mapping);
}

Py_ssize_t PyDict_Size(PyObject* dict) {
  if (!is_dict(dict)) {
    return fail_bad_call();
  }
  const Value self = known_value_of(dict);
  return self ? self.as<Dict>().size : 0;
}

// ---- Reading ----

PyObject* PyDict_GetItem(PyObject* dict, PyObject* key) {
  return look_up_quietly(
      dict, key,
      "PyDict_GetItem(); consider using PyDict_GetItemRef() or PyDict_GetItemWithError()");
}

PyObject* PyDict_GetItemString(PyObject* dict, const char* key) {
  return look_up_quietly(dict, key,
                         "PyDict_GetItemString(); consider using PyDict_GetItemStringRef()");
}

PyObject* PyDict_GetItemWithError(PyObject* dict, PyObject* key) {
  PyObject* item = nullptr;
  look_up(dict, key, item);
  return item;
}

PyObject* _PyDict_GetItemStringWithError(PyObject* dict, const char* key) {
  PyObject* item = nullptr;
  look_up(dict, key, item);
  return item;
}

PyObject* _PyDict_GetItem_KnownHash(PyObject* dict, PyObject* key, Py_hash_t /*hash*/) {
  return PyDict_GetItemWithError(dict, key);
}

int PyDict_GetItemRef(PyObject* dict, PyObject* key, PyObject** result) {
  return look_up_owned(dict, key, result);
}

int PyDict_GetItemStringRef(PyObject* dict, const char* key, PyObject** result) {
  return look_up_owned(dict, key, result);
}

int PyDict_Contains(PyObject* dict, PyObject* key) {
  return with_key(has_key, dict, key);
}

int PyDict_ContainsString(PyObject* dict, const char* key) {
  return with_key(has_key, dict, key);
}

// One that has not crossed yet is empty.
int PyDict_Next(PyObject* dict, Py_ssize_t* position, PyObject** key, PyObject** value) {
  const Value self = is_dict(dict) && *position >= 0 ? known_value_of(dict) : Value();
  while (self && *position < self.as<Dict>().used) {
    const DictEntry entry = self.as<Dict>().entries[(*position)++];
    if (entry.key) [[likely]] {
      return (key == nullptr || (*key = lend(dict, entry.key)) != nullptr) &&
             (value == nullptr || (*value = lend(dict, entry.value)) != nullptr);
    }
  }
  return 0;
}

PyObject* PyDict_Keys(PyObject* dict) {
  return list_entries(dict, [](Thread& /*thread*/, Value key, Value /*value*/) { return key; });
}

PyObject* PyDict_Values(PyObject* dict) {
  return list_entries(dict, [](Thread& /*thread*/, Value /*key*/, Value value) { return value; });
}

PyObject* PyDict_Items(PyObject* dict) {
  return list_entries(dict, [](Thread& thread, Value key, Value value) {
    return make_tuple(thread, {key, value});
  });
}

PyObject* PyDict_Copy(PyObject* dict) {
  const auto copy = [](Thread& thread, Value self) {
    return call_builtin(thread, KR_KIND_DICT, "copy"_name, {self});
  };
  return is_dict(dict) ? api(copy, dict) : fail_bad_call();
}

// ---- Writing ----

int PyDict_SetItem(PyObject* dict, PyObject* key, PyObject* item) {
  return with_key(
      [&](Thread& thread, Value self, Value key_value, Value value) -> Status {
        if (self.as<Dict>().is_of_class) [[unlikely]] {
          KR_TRY(store_in_dict(thread, dict, key_value, value));
        } else {
          KR_TRY(dict_set(thread, self, key_value, value));
        }
        note_stored(dict, key);
        note_stored(dict, item);
        return Ok;
      },
      dict, key, item);
}

int PyDict_SetItemString(PyObject* dict, const char* key, PyObject* item) {
  const auto store = [&](Thread& thread, Value /*self*/, Value value) -> Status {
    KR_TRY(store_in_dict(thread, dict, KR_TRY(intern_text(thread, key)), value));
    note_stored(dict, item);
    return Ok;
  };
  return is_dict(dict) ? api(store, dict, item) : fail_bad_call();
}

int _PyDict_SetItem_KnownHash(PyObject* dict, PyObject* key, PyObject* item, Py_hash_t /*hash*/) {
  return PyDict_SetItem(dict, key, item);
}

int _PyDict_SetItem_KnownHash_LockHeld(PyObject* dict, PyObject* key, PyObject* item,
                                       Py_hash_t /*hash*/) {
  return PyDict_SetItem(dict, key, item);
}

int PyDict_SetDefaultRef(PyObject* dict, PyObject* key, PyObject* fallback, PyObject** result) {
  PyObject* item = nullptr;
  int outcome = look_up(dict, key, item);
  if (outcome == 0 && (outcome = PyDict_SetItem(dict, key, fallback)) == 0) {
    item = fallback;
  }
  if (result != nullptr) {
    *result = Py_XNewRef(item);
  }
  return outcome;
}

PyObject* PyDict_SetDefault(PyObject* dict, PyObject* key, PyObject* fallback) {
  PyObject* item = nullptr;
  const bool is_added = look_up(dict, key, item) == 0 && PyDict_SetItem(dict, key, fallback) == 0;
  return is_added ? fallback : item;
}

int PyDict_DelItem(PyObject* dict, PyObject* key) {
  return remove_key(dict, key);
}

int PyDict_DelItemString(PyObject* dict, const char* key) {
  return remove_key(dict, key);
}

int PyDict_Pop(PyObject* dict, PyObject* key, PyObject** result) {
  return pop_key(dict, key, result);
}

int PyDict_PopString(PyObject* dict, const char* key, PyObject** result) {
  return pop_key(dict, key, result);
}

PyObject* _PyDict_Pop(PyObject* dict, PyObject* key, PyObject* fallback) {
  PyObject* item = nullptr;
  if (pop_key(dict, key, &item) == 0 && (item = Py_XNewRef(fallback)) == nullptr) {
    _PyErr_SetKeyError(key);
  }
  return item;
}

void PyDict_Clear(PyObject* dict) {
  const auto clear = [](Thread& thread, Value self) {
    return call_builtin(thread, KR_KIND_DICT, "clear"_name, {self});
  };
  if (is_dict(dict)) {
    Py_XDECREF(api(clear, dict));
  }
}

int PyDict_Merge(PyObject* dict, PyObject* mapping, int overrides) {
  return with_key(overrides != 0 ? dict_update : add_missing, dict, mapping);
}

int PyDict_Update(PyObject* dict, PyObject* mapping) {
  return PyDict_Merge(dict, mapping, 1);
}

int PyDict_MergeFromSeq2(PyObject* dict, PyObject* pairs, int overrides) {
  return with_key([&](Thread& thread, Value self,
                      Value given) { return add_pairs(thread, self, given, overrides != 0); },
                  dict, pairs);
}
