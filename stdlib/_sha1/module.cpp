// The module `_sha1`, for code that imports it in place of `hashlib`.
#include "../support/hashing.h"

KRAIT_MODULE(_sha1, module) {
  krait::hashing::define_plain_constructors<"sha1">(module);
}
