// The module `_sha3`, for code that imports it in place of `hashlib`.
#include "../support/hashing.h"

KRAIT_MODULE(_sha3, module) {
  krait::hashing::define_plain_constructors<"sha3_224", "sha3_256", "sha3_384", "sha3_512",
                                            "shake_128", "shake_256">(module);
}
