// The module `_hashlib`, on OpenSSL. An object is updated under the GIL, so it needs no lock.
#pragma once

#include <openssl/evp.h>

#include "../support/hashing.h"
#include "../support/openssl.h"

namespace krait::hashing {

using Algorithm = Owned<EVP_MD, EVP_MD_free>;

inline Value unsupported_error;
inline Value constructor_names;  // a dict from each `openssl_*` function to its algorithm's name

// Raises ValueError with OpenSSL's reason.
Error library_error(Thread& thread);
// `name` is a str, in Python's spelling or OpenSSL's.
Result<Algorithm> find_algorithm(Thread& thread, Value name);
std::string python_name(const EVP_MD* algorithm);

void define_keyed_functions(const ModuleBuilder& module);

}  // namespace krait::hashing
