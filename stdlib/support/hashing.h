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

// A constructor like `_hashlib`'s, for the modules that `hashlib` falls back on. Those are outside
// any FIPS policy, whatever `usedforsecurity` says.
template <detail::Literal Name>
void define_plain_constructor(const ModuleBuilder& module) {
  static std::string signature;
  signature.assign(Name.text).append("(data=b'', *, usedforsecurity=True, string=None)");
  module.function(
      signature.c_str(), "Start a hash of this kind.",
      [](Thread& thread, Value data, std::optional<bool> /*for_security*/, Value string) -> Ref {
        const Buffer initial = KR_TRY(initial_bytes(thread, data, string));
        const Ref source = KR_TRY(import_module(thread, "_hashlib"));
        const Ref given = Value(initial.owner) ? Ref(data.or_else(string)) : make_bytes(thread, "");
        const Value values[] = {source, operator""_name<Name>(), KR_TRY(given), False};
        const Ref keywords = KR_TRY(make_tuple(thread, {"usedforsecurity"_name}));
        return call_method(thread, "new"_name, {values, 3, keywords});
      });
}

template <detail::Literal... Names>
void define_plain_constructors(const ModuleBuilder& module) {
  if (import_module(module.thread(), "_hashlib")) {
    (define_plain_constructor<Names>(module), ...);
  }
}

}  // namespace krait::hashing
