// The module `_sha1`, for code that imports it in place of `hashlib`.
#include "../support/hashing.h"

KRAIT_MODULE(_sha1, module) {
  krait::hashing::define_aliases(module, {"sha1"});
}
