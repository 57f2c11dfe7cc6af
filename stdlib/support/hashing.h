// What the hash modules share: how they take their data, and how they show a digest.
#pragma once

#include <krait/system.h>

#include <string>

#include "stream_lock.h"

namespace krait::hashing {

// Runs `function` over `size` bytes, and lets other threads run if that is worth the hand-over. A
// hash in progress therefore needs a StreamLock.
template <class Function>
auto work_on(Thread& thread, size_t size, Function function) {
  constexpr size_t kLargestUnderGil = 1 << 13;
  return size > kLargestUnderGil ? without_gil(thread, function) : function();
}

inline Result<Buffer> hashable_bytes(Thread& thread, Value data) {
  if (data.is_str()) {
    return raise(thread, TypeError, "Strings must be encoded before hashing");
  }
  Result<Buffer> buffer = Buffer::of(thread, data);
  if (!buffer.ok() && catch_exception(thread, TypeError)) {
    return raise(thread, TypeError, "object supporting the buffer API required");
  }
  return buffer;
}

// A constructor's data, which has `string` as an older name.
inline Result<Buffer> initial_bytes(Thread& thread, Value data, Value string) {
  if (!data.is_absent() && !string.is_absent()) {
    return raise(thread, TypeError,
                 "'data' and 'string' are mutually exclusive and support for 'string' keyword "
                 "parameter is slated for removal in a future version.");
  }
  const Value given = data.or_else(string);
  return given.is_absent() ? Buffer() : hashable_bytes(thread, given);
}

inline Ref to_hexadecimal(Thread& thread, Value digest) {
  return call_method(thread, "hex"_name, {KR_TRY(digest)});
}

// Makes a module whose functions are `_hashlib`'s, under their plain names.
inline void define_aliases(const ModuleBuilder& module, std::initializer_list<const char*> names) {
  Thread& thread = module.thread();
  const auto find = [&](const char* name) -> Ref {
    const Ref source = KR_TRY(import_module(thread, "_hashlib"));
    return get_attribute(thread, source, KR_TRY(intern(thread, std::string("openssl_") + name)));
  };
  for (const char* name : names) {
    if (!is_raising(thread)) {
      module.attribute(name, find(name));
    }
  }
}

}  // namespace krait::hashing
