// What `pwd` and `grp` share.
#pragma once

#include "name_service.h"
#include "stream_lock.h"

namespace krait::accounts {

inline Ref text_field(Thread& thread, const char* text) {
  return text ? decode_system_text(thread, text) : Ref(None);
}

// The largest id means "none", and is written -1.
inline Value id_field(id_t id) {
  return Value::from_small_int(id == static_cast<id_t>(-1) ? -1 : int64_t{id});
}

inline Result<id_t> to_id(Thread& thread, Value value) {
  const int64_t number = KR_TRY(to_int64(thread, value));
  if (number < -1 || number >= UINT32_MAX) {
    return raise(thread, OverflowError, "id is out of range");
  }
  return static_cast<id_t>(number);
}

inline Result<SystemText> to_name(Thread& thread, const char* function, Value name) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "{}() argument must be str, not {!t}", function, name);
  }
  return SystemText::of(thread, name);
}

// The C library has one position in each database, which all threads share.
template <class Entry, auto Open, auto Next, auto Close, auto Describe>
Ref list_entries(Thread& thread) {
  static StreamLock lock(StreamLock::kTakeOver);
  const auto guard = KR_TRY(lock.acquire(thread, "the list of accounts"_name));
  Ref entries = KR_TRY(make_list(thread, {}));
  release_gil(thread);
  Open();
  acquire_gil(thread);
  NameServiceEntry<Entry> storage;
  while (const Entry* entry = storage.find(thread, Next)) {
    const Ref described = Describe(thread, *entry);
    if (!described || !list_append(thread, entries, described).ok()) {
      entries.reset();
      break;
    }
  }
  Close();
  return entries;
}

}  // namespace krait::accounts
