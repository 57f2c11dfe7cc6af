// The slow path of hashing a key.
#include "containers/keys.h"

namespace krait {

Result<int64_t> hash_any_key(Thread& thread, Value key, const char* role) {
  if (key.is_exact<Str>()) {
    return str_hash(key.as<Str>());
  }
  const Result<int64_t> hash = hash_of(thread, key);
  if (hash.ok() || class_of(thread.exception) != builtin_exception(TypeError)) {
    return hash;
  }
  const Ref reason = take_exception(thread);
  return raise(thread, TypeError, "cannot use '{!t}' as a {} ({})", key, role, reason);
}

}  // namespace krait
