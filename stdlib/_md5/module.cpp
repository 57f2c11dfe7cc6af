// The module `_md5`, for code that imports it in place of `hashlib`.
#include "../support/hashing.h"

KRAIT_MODULE(_md5, module) {
  krait::hashing::define_plain_constructors<"md5">(module);
}
