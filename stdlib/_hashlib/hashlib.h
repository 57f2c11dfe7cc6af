// The module `_hashlib`, on OpenSSL.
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
// `name` is a str, in Python's spelling or OpenSSL's. What is not for security may be an algorithm
// that the system's FIPS policy forbids.
Result<Algorithm> find_algorithm(Thread& thread, Value name, bool is_for_security = true);
std::string python_name(const EVP_MD* algorithm);

void define_keyed_functions(const ModuleBuilder& module);

}  // namespace krait::hashing
