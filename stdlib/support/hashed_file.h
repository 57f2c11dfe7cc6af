// A file that maps bytes to bytes: what `_dbm` and `_gdbm` share. Each has a Library with:
//
//   Handle                         an open file; a pointer
//   kName                          for messages
//   error                          the module's exception class
//   fetch(handle, key)             these three give a Found
//   first_key(handle)
//   next_key(handle, key)
//   store(handle, key, value)      these three give zero, or leave the reason in `gdbm_errno`
//   remove(handle, key)
//   close(handle)
#pragma once

#include <gdbm.h>
#include <krait/exception_class.h>

#include "stream_lock.h"

namespace krait::dbm {

// Nothing if there is no such entry, or on failure: `gdbm_errno` tells which.
using Found = std::optional<std::string>;

inline Found copy_of(datum data) {
  return data.dptr != nullptr ? Found(std::in_place, data.dptr, data.dsize) : std::nullopt;
}

inline datum datum_of(std::string_view bytes) {
  return {const_cast<char*>(bytes.empty() ? "" : bytes.data()), static_cast<int>(bytes.size())};
}

// A key or a value.
struct Field {
  Buffer buffer;
  std::string_view bytes;

  operator datum() const { return datum_of(bytes); }

  static Result<Field> of(Thread& thread, Value given) {
    Field field;
    if (given.is_str()) {
      const Value type = builtin_type(KR_KIND_STR);
      const Ref encoded = KR_TRY(call_method(thread, "encode"_name, {type, given}));
      field.buffer = KR_TRY(Buffer::of(thread, encoded));
    } else if (!acquire_buffer(thread, given, &field.buffer).ok()) {
      KR_TRY(Status(catch_exception(thread, TypeError)));
      return raise(thread, TypeError, "keys and values must be bytes or str, not {!t}", given);
    }
    field.bytes = field.buffer.bytes();
    if (field.bytes.size() > INT_MAX) {
      return raise(thread, OverflowError, "size does not fit in an int");
    }
    return field;
  }
};

template <class Library>
struct HashedFile : Object {
  using Handle = typename Library::Handle;

  Handle handle = nullptr;
  Ref path;
  StreamLock lock;  // for the calls that give up the GIL

  void traverse(Visitor& visit) { visit(path); }

  // For what the library has just reported.
  static Error raise_failure(Thread& thread, Value path) {
    const int system_number = errno;
    const bool is_system =
        gdbm_errno == GDBM_NO_ERROR || (gdbm_check_syserr(gdbm_errno) != 0 && system_number != 0);
    const int number = is_system ? system_number : gdbm_errno;
    const Ref reason =
        KR_TRY(make_str(thread, is_system ? std::strerror(number) : gdbm_strerror(number)));
    raise_exception(thread, KR_TRY(call(thread, Library::error,
                                        {Value::from_small_int(number), reason, path})));
    return {};
  }

  static void forget_failure() {
    gdbm_errno = GDBM_NO_ERROR;
    errno = 0;
  }

  // `open(path)` gives the handle.
  template <class Open>
  static Ref open(Thread& thread, Value given, Open open) {
    const SystemText path = KR_TRY(SystemText::of(thread, given));
    RefTo<HashedFile> self = KR_TRY(create<HashedFile>(thread));
    self->path = KR_TRY(to_path(thread, given));
    forget_failure();
    self->handle = without_gil(thread, [&] { return open(path.text); });
    return self->handle != nullptr ? Ref(self) : raise_failure(thread, self->path);
  }

  // The handle is this thread's while the result lasts.
  Result<StreamLock::Guard> use(Thread& thread) {
    StreamLock::Guard guard = KR_TRY(lock.acquire(thread, *this));
    if (handle == nullptr) {
      return raise(thread, Library::error, "{} object has already been closed", Library::kName);
    }
    forget_failure();
    return guard;
  }

  Status check(Thread& thread, int outcome) {
    return outcome == 0 ? Ok : raise_failure(thread, path);
  }

  // Absent if there is no such entry.
  Ref to_bytes(Thread& thread, const Found& found) {
    if (found) {
      return make_bytes(thread, *found);
    }
    return is_only_missing() ? Ref(Absent) : raise_failure(thread, path);
  }

  static bool is_only_missing() {
    return gdbm_errno == GDBM_NO_ERROR || gdbm_errno == GDBM_ITEM_NOT_FOUND;
  }

  static Ref find(Thread& thread, HashedFile& self, Value given) {
    const Field key = KR_TRY(Field::of(thread, given));
    const auto guard = KR_TRY(self.use(thread));
    return self.to_bytes(thread, Library::fetch(self.handle, key));
  }

  static Ref get(Thread& thread, HashedFile& self, Value key, Value fallback) {
    Ref value = KR_TRY(find(thread, self, key));
    return value.is_absent() ? Ref(fallback.or_else(None)) : value;
  }

  static Ref subscript(Thread& thread, HashedFile& self, Value key) {
    Ref value = KR_TRY(find(thread, self, key));
    return value.is_absent() ? raise_with(thread, KeyError, key) : std::move(value);
  }

  static Status assign(Thread& thread, HashedFile& self, Value given_key, Value given_value) {
    const Field key = KR_TRY(Field::of(thread, given_key));
    const Field value = KR_TRY(Field::of(thread, given_value));
    const auto guard = KR_TRY(self.use(thread));
    return self.check(thread, Library::store(self.handle, key, value));
  }

  static Status remove(Thread& thread, HashedFile& self, Value given) {
    const Field key = KR_TRY(Field::of(thread, given));
    const auto guard = KR_TRY(self.use(thread));
    const int outcome = Library::remove(self.handle, key);
    return outcome != 0 && is_only_missing() ? raise_with(thread, KeyError, given)
                                             : self.check(thread, outcome);
  }

  static Ref set_default(Thread& thread, HashedFile& self, Value key, Value fallback) {
    Ref value = KR_TRY(find(thread, self, key));
    if (value.is_absent()) {
      value = fallback;
      KR_TRY(assign(thread, self, key, value));
    }
    return value;
  }

  // Calls `meet(key)`, which returns whether to go on.
  template <class Meet>
  Status walk(Thread& thread, Meet meet) {
    const auto guard = KR_TRY(use(thread));
    for (Found key = Library::first_key(handle); key; key = Library::next_key(handle, *key)) {
      if (!KR_TRY(meet(*key))) {
        return Ok;
      }
    }
    return is_only_missing() ? Ok : raise_failure(thread, path);
  }

  static Ref keys(Thread& thread, HashedFile& self) {
    Ref all = KR_TRY(make_list(thread, {}));
    KR_TRY(self.walk(thread, [&](std::string_view key) -> Result<bool> {
      KR_TRY(list_append(thread, all, KR_TRY(make_bytes(thread, key))));
      return true;
    }));
    return all;
  }

  template <int64_t kMost>
  static Result<int64_t> count(Thread& thread, HashedFile& self) {
    int64_t total = 0;
    KR_TRY(self.walk(thread, [&](std::string_view) -> Result<bool> { return ++total < kMost; }));
    return total;
  }

  // Removing an entry reorders the others, so the keys are listed first.
  static Status clear(Thread& thread, HashedFile& self) {
    const Ref all = KR_TRY(keys(thread, self));
    return for_each(thread, all, [&](Value key) { return remove(thread, self, key); });
  }

  static Status close(Thread& thread, HashedFile& self) {
    const auto guard = KR_TRY(self.lock.acquire(thread, self));
    const Handle closing = std::exchange(self.handle, nullptr);
    if (closing == nullptr) {
      return Ok;
    }
    forget_failure();
    return self.check(thread, without_gil(thread, [&] { return Library::close(closing); }));
  }

  static TypeBuilder define(const ModuleBuilder& module, const char* name, const char* error_name) {
    Thread& thread = module.thread();
    define_exception_class(module, Library::error, error_name, "The file cannot be used.",
                           {builtin_exception(OSError)});
    const TypeBuilder type = define_native_type<HashedFile>(
        thread, name, "A file that maps bytes to bytes.", KR_TYPE_ONLY_INDEXED);
    type.special("__getitem__(self, key, /)", named<subscript>);
    type.special("__setitem__(self, key, value, /)", named<assign>);
    type.special("__delitem__(self, key, /)", named<remove>);
    type.special("__contains__(self, key, /)",
                 [](Thread& thread, HashedFile& self, Value key) -> Result<bool> {
                   return !KR_TRY(find(thread, self, key)).is_absent();
                 });
    type.special("__len__(self, /)", named<count<INT64_MAX>>);
    type.special("__bool__(self, /)", [](Thread& thread, HashedFile& self) -> Result<bool> {
      return KR_TRY(count<1>(thread, self)) != 0;
    });
    type.special("__enter__(self, /)", [](Value self) { return self; });
    type.special("__exit__(self, /, *args)", named<close>);
    type.special("__del__(self, /)", named<close>);
    type.method("close(self, /)", "Write all changes, and close the file.", named<close>);
    type.method("get(self, key, default=None, /)", "Return the key's value, or else the default.",
                named<get>);
    type.method("keys(self, /)", "Return a list of all keys.", named<keys>);
    type.method("clear(self, /)", "Remove all entries.", named<clear>);
    return type;
  }
};

}  // namespace krait::dbm
