// The module `_sha2`, for code that imports it in place of `hashlib`.
#include "../support/hashing.h"

KRAIT_MODULE(_sha2, module) {
  krait::hashing::define_plain_constructors<"sha224", "sha256", "sha384", "sha512">(module);
}
