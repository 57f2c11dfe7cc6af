// What takes a secret: message authentication, key derivation and comparison.
#include <openssl/core_names.h>
#include <openssl/crypto.h>

#include "hashlib.h"

namespace krait::hashing {
namespace {

using MacContext = Owned<EVP_MAC_CTX, EVP_MAC_CTX_free>;

struct Hmac : Object {
  StreamLock lock;
  MacContext context;
  std::string name;
};

Status update(Thread& thread, Hmac& self, Value message) {
  const Buffer data = KR_TRY(hashable_bytes(thread, message));
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  const int succeeded = work_on(thread, data.size, [&] {
    return EVP_MAC_update(self.context.get(), unsigned_data(data.bytes()), data.size);
  });
  return succeeded ? Ok : library_error(thread);
}

// `kind` is a name, or one of this module's constructors.
RefTo<Hmac> make_hmac(Thread& thread, Buffer key, Value message, Value kind) {
  if (kind.is_absent()) {
    return raise(thread, TypeError, "Missing required parameter 'digestmod'.");
  }
  const Ref name = kind.is_str() ? Ref(kind) : KR_TRY(dict_get(thread, constructor_names, kind));
  if (name.is_absent()) {
    return raise(thread, unsupported_error, "Unsupported digestmod {!r}", kind);
  }
  const Algorithm algorithm = KR_TRY(find_algorithm(thread, name));
  const Owned<EVP_MAC, EVP_MAC_free> method(EVP_MAC_fetch(nullptr, "HMAC", nullptr));
  const OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST,
                                       const_cast<char*>(EVP_MD_get0_name(algorithm.get())), 0),
      OSSL_PARAM_construct_end()};
  RefTo<Hmac> self = KR_TRY(create<Hmac>(thread));
  self->name = "hmac-" + python_name(algorithm.get());
  self->context.reset(method ? EVP_MAC_CTX_new(method.get()) : nullptr);
  if (!self->context ||
      !EVP_MAC_init(self->context.get(), unsigned_data(key.bytes()), key.size, parameters)) {
    return library_error(thread);
  }
  if (!message.is_absent_or_none()) {
    KR_TRY(update(thread, *self, message));
  }
  return self;
}

Ref digest(Thread& thread, Hmac& self) {
  std::string bytes(EVP_MAX_MD_SIZE, '\0');
  size_t size = 0;
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  const MacContext copy(EVP_MAC_CTX_dup(self.context.get()));
  if (!copy || !EVP_MAC_final(copy.get(), writable_data(bytes), &size, bytes.size())) {
    return library_error(thread);
  }
  return make_bytes(thread, {bytes.data(), size});
}

void define_hmac(const TypeBuilder& type) {
  type.method("update(self, /, msg)", "Authenticate these bytes too.", named<update>);
  type.method("digest(self, /)", "The code for the bytes so far.", named<digest>);
  type.method("hexdigest(self, /)", "The code, in hexadecimal.", [](Thread& thread, Hmac& self) {
    return to_hexadecimal(thread, digest(thread, self));
  });
  type.method("copy(self, /)", "An HMAC that goes on from here.",
              [](Thread& thread, Hmac& self) -> Ref {
                const auto guard = KR_TRY(self.lock.acquire(thread, self));
                RefTo<Hmac> copy = KR_TRY(create<Hmac>(thread));
                copy->name = self.name;
                copy->context.reset(EVP_MAC_CTX_dup(self.context.get()));
                return copy->context ? Ref(copy) : library_error(thread);
              });
  type.property("name", "The algorithm.", [](Hmac& self) { return self.name; });
  type.property("digest_size", "In bytes.",
                [](Hmac& self) { return EVP_MAC_CTX_get_mac_size(self.context.get()); });
  type.property("block_size", "In bytes.",
                [](Hmac& self) { return EVP_MAC_CTX_get_block_size(self.context.get()); });
  type.special("__repr__(self, /)", [](Thread& thread, Hmac& self) {
    char address[24];
    std::snprintf(address, sizeof address, "%p", static_cast<void*>(&self));
    return format(thread, "<{} HMAC object @ {}>", self.name.substr(std::strlen("hmac-")), address);
  });
}

Ref pbkdf2(Thread& thread, Value name, Buffer password, Buffer salt, int iterations, Value length) {
  const Algorithm algorithm = KR_TRY(find_algorithm(thread, name));
  if (password.size > INT_MAX || salt.size > INT_MAX) {
    return raise(thread, OverflowError, "password or salt is too long.");
  }
  if (iterations < 1) {
    return raise(thread, ValueError, "iteration value must be greater than 0.");
  }
  const int size = length.is_absent_or_none() ? EVP_MD_get_size(algorithm.get())
                                              : KR_TRY(to_c_int(thread, length));
  if (size < 1) {
    return raise(thread, ValueError, "key length must be greater than 0.");
  }
  std::string key(size, '\0');
  const int succeeded = without_gil(thread, [&] {
    return PKCS5_PBKDF2_HMAC(password.bytes().data(), static_cast<int>(password.size),
                             unsigned_data(salt.bytes()), static_cast<int>(salt.size), iterations,
                             algorithm.get(), size, writable_data(key));
  });
  return succeeded ? make_bytes(thread, key) : library_error(thread);
}

Ref scrypt(Thread& thread, Buffer password, Buffer salt, int64_t cost, int64_t block_size,
           int64_t parallelism, std::optional<int64_t> memory, std::optional<int64_t> length) {
  if (cost < 0 || block_size < 0 || parallelism < 0) {
    return raise(thread, TypeError, "n, r and p must be unsigned ints");
  }
  if (cost < 2 || (cost & (cost - 1)) != 0) {
    return raise(thread, ValueError, "n must be a power of 2.");
  }
  if (memory.value_or(0) < 0 || memory.value_or(0) > INT_MAX) {
    return raise(thread, ValueError, "maxmem must be positive and smaller than {}", INT_MAX);
  }
  const int64_t size = length.value_or(64);
  if (size <= 0 || size > INT_MAX) {
    return raise(thread, ValueError, "dklen must be greater than 0 and smaller than {}", INT_MAX);
  }
  std::string key(size, '\0');
  const int succeeded = without_gil(thread, [&] {
    return EVP_PBE_scrypt(password.bytes().data(), password.size, unsigned_data(salt.bytes()),
                          salt.size, cost, block_size, parallelism, memory.value_or(0),
                          writable_data(key), key.size());
  });
  return succeeded ? make_bytes(thread, key) : library_error(thread);
}

// The time depends on the length of `right` alone.
bool equal_in_constant_time(std::string_view left, std::string_view right) {
  const bool same_size = left.size() == right.size();
  const int difference =
      CRYPTO_memcmp((same_size ? left : right).data(), right.data(), right.size());
  return same_size && difference == 0;
}

Result<bool> compare_digest(Thread& thread, Value left, Value right) {
  if (left.is_str() && right.is_str()) {
    const std::string_view first = KR_TRY(str_text(thread, left));
    const std::string_view second = KR_TRY(str_text(thread, right));
    if (first.size() != str_characters(left).length ||
        second.size() != str_characters(right).length) {
      return raise(thread, TypeError,
                   "comparing strings with non-ASCII characters is not supported");
    }
    return equal_in_constant_time(first, second);
  }
  const Buffer first = KR_TRY(Buffer::of(thread, left));
  const Buffer second = KR_TRY(Buffer::of(thread, right));
  return equal_in_constant_time(first.bytes(), second.bytes());
}

}  // namespace

void define_keyed_functions(const ModuleBuilder& module) {
  define_hmac(module.type<Hmac>("_hashlib.HMAC", "A message authentication code in progress."));
  module.function("hmac_new(key, msg=b'', digestmod=None)", "Start an HMAC.", named<make_hmac>);
  module.function("hmac_digest(key, msg, digest)", "The HMAC of a whole message.",
                  [](Thread& thread, Buffer key, Value message, Value kind) -> Ref {
                    const RefTo<Hmac> code = KR_TRY(make_hmac(thread, std::move(key), None, kind));
                    KR_TRY(update(thread, *code, message));
                    return digest(thread, *code);
                  });
  module.function("pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)",
                  "Derive a key from a password, by PBKDF2.", named<pbkdf2>);
  module.function("scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)",
                  "Derive a key from a password, by scrypt.", named<scrypt>);
  module.function("compare_digest(a, b, /)",
                  "a == b, in a time that does not tell where they differ.", named<compare_digest>);
}

}  // namespace krait::hashing
