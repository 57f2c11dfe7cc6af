// Hash objects, and the names of the algorithms.
#include <krait/exception_class.h>
#include <openssl/err.h>

#include "hashlib.h"

namespace krait::hashing {
namespace {

struct Spelling {
  const char* python;
  const char* openssl;
};

constexpr Spelling kSpellings[] = {{"sha512_224", "SHA512-224"}, {"sha512_256", "SHA512-256"},
                                   {"sha3_224", "SHA3-224"},     {"sha3_256", "SHA3-256"},
                                   {"sha3_384", "SHA3-384"},     {"sha3_512", "SHA3-512"},
                                   {"shake_128", "SHAKE128"},    {"shake_256", "SHAKE256"},
                                   {"blake2s", "BLAKE2S-256"},   {"blake2b", "BLAKE2B-512"}};

using Context = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

struct Hash : Object {
  StreamLock lock;
  Context context;

  const EVP_MD* algorithm() const { return EVP_MD_CTX_get0_md(context.get()); }
};

// The subclass for algorithms whose digest may have any length. It adds no data.
Value extendable_type;

Status absorb(Thread& thread, Hash& self, const Buffer& data) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  const auto update = [&] { return EVP_DigestUpdate(self.context.get(), data.data, data.size); };
  return work_on(thread, data.size, update) ? Ok : library_error(thread);
}

Ref make_hash(Thread& thread, Value name, Value data, std::optional<bool> for_security,
              Value string) {
  const Buffer initial = KR_TRY(initial_bytes(thread, data, string));
  const Algorithm algorithm = KR_TRY(find_algorithm(thread, name, for_security.value_or(true)));
  const bool is_extendable = (EVP_MD_get_flags(algorithm.get()) & EVP_MD_FLAG_XOF) != 0;
  RefTo<Hash> self =
      KR_TRY(create<Hash>(thread, is_extendable ? extendable_type : native_type<Hash>));
  self->context.reset(EVP_MD_CTX_new());
  if (!self->context || !EVP_DigestInit_ex(self->context.get(), algorithm.get(), nullptr)) {
    return library_error(thread);
  }
  KR_TRY(absorb(thread, *self, initial));
  return self;
}

Result<Context> copy_context(Thread& thread, Hash& self) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  Context copy(EVP_MD_CTX_new());
  if (!copy || !EVP_MD_CTX_copy_ex(copy.get(), self.context.get())) {
    return library_error(thread);
  }
  return copy;
}

Ref digest(Thread& thread, Hash& self) {
  std::string bytes(EVP_MD_get_size(self.algorithm()), '\0');
  const Context copy = KR_TRY(copy_context(thread, self));
  return EVP_DigestFinal_ex(copy.get(), writable_data(bytes), nullptr) ? make_bytes(thread, bytes)
                                                                       : library_error(thread);
}

Ref extended_digest(Thread& thread, Hash& self, int64_t length) {
  if (length < 0) {
    return raise(thread, ValueError, "negative digest length");
  }
  if (length >= 1 << 29) {
    return raise(thread, OverflowError, "digest length is too large");
  }
  std::string bytes(length, '\0');
  const Context copy = KR_TRY(copy_context(thread, self));
  if (length > 0 && !EVP_DigestFinalXOF(copy.get(), writable_data(bytes), length)) {
    return library_error(thread);
  }
  return make_bytes(thread, bytes);
}

void define_hash(const TypeBuilder& type) {
  type.method("update(self, obj, /)", "Hash these bytes too.",
              [](Thread& thread, Hash& self, Value data) -> Status {
                return absorb(thread, self, KR_TRY(hashable_bytes(thread, data)));
              });
  type.method("digest(self, /)", "The digest of the bytes so far.", named<digest>);
  type.method("hexdigest(self, /)", "The digest, in hexadecimal.", [](Thread& thread, Hash& self) {
    return to_hexadecimal(thread, digest(thread, self));
  });
  type.method("copy(self, /)", "A hash that goes on from here.",
              [](Thread& thread, Hash& self) -> Ref {
                RefTo<Hash> copy = KR_TRY(create<Hash>(thread, type_of(self)));
                copy->context = KR_TRY(copy_context(thread, self));
                return copy;
              });
  type.property("name", "The algorithm.", [](Hash& self) { return python_name(self.algorithm()); });
  type.property("digest_size", "In bytes.",
                [](Hash& self) { return EVP_MD_get_size(self.algorithm()); });
  type.property("block_size", "In bytes.",
                [](Hash& self) { return EVP_MD_get_block_size(self.algorithm()); });
  type.special("__repr__(self, /)", [](Thread& thread, Hash& self) {
    char address[24];
    std::snprintf(address, sizeof address, "%p", static_cast<void*>(&self));
    return format(thread, "<{} {!t} object @ {}>", python_name(self.algorithm()), Value(self),
                  address);
  });
}

void define_extendable_hash(const ModuleBuilder& module) {
  if (!extendable_type && !is_raising(module.thread())) {
    const KrTypeSpec spec{sizeof(KrTypeSpec), 0,
                          "_hashlib.HASHXOF", "A hash whose digest may have any length.",
                          native_type<Hash>,  0};
    extendable_type = make_type(module.thread(), &spec);
  }
  module.attribute("HASHXOF", extendable_type);
  const TypeBuilder type(module.thread(), extendable_type);
  type.method("digest(self, /, length)", "So many bytes of the digest.", named<extended_digest>);
  type.method("hexdigest(self, /, length)", "So many bytes of the digest, in hexadecimal.",
              [](Thread& thread, Hash& self, int64_t length) {
                return to_hexadecimal(thread, extended_digest(thread, self, length));
              });
  type.property("digest_size", "Zero, since it is not fixed.", [](Hash& /*self*/) { return 0; });
}

template <detail::Literal Name>
Status define_constructor(const ModuleBuilder& module) {
  static const std::string function = std::string("openssl_") + Name.text;
  static const std::string signature =
      function + "(data=b'', *, usedforsecurity=True, string=None)";
  module.function(signature.c_str(), "Start a hash of this kind.",
                  [](Thread& thread, Value data, std::optional<bool> for_security, Value string) {
                    return make_hash(thread, operator""_name<Name>(), data, for_security, string);
                  });
  Thread& thread = module.thread();
  KR_TRY(Status(!is_raising(thread)));
  const Ref defined =
      KR_TRY(get_attribute(thread, module.owner(), KR_TRY(intern(thread, function))));
  return dict_set(thread, constructor_names, defined, operator""_name<Name>());
}

template <detail::Literal... Names>
Ref define_constructors(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  replace(constructor_names, KR_TRY(make_dict(thread)));
  KR_TRY(Status((define_constructor<Names>(module).ok() && ...)));
  const Ref attributes = KR_TRY(get_attribute(thread, native_type<Hash>, "__dict__"_name));
  return call(thread, type_of(attributes), {constructor_names});  // a read-only view
}

Ref available_names(Thread& thread) {
  std::vector<std::string> names;
  EVP_MD_do_all_provided(
      nullptr,
      [](EVP_MD* algorithm, void* found) {
        if (EVP_MD_get_type(algorithm) != NID_undef) {
          static_cast<std::vector<std::string>*>(found)->push_back(python_name(algorithm));
        }
      },
      &names);
  const Ref set = KR_TRY(make_set(thread));
  for (const std::string& name : names) {
    KR_TRY(set_add(thread, set, KR_TRY(make_str(thread, name))));
  }
  return call(thread, builtin_type(KR_KIND_FROZENSET), {set});
}

}  // namespace

Error library_error(Thread& thread) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return raise(thread, ValueError, "{}", reason ? reason : "no reason supplied");
}

Result<Algorithm> find_algorithm(Thread& thread, Value name, bool is_for_security) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "name must be a string");
  }
  std::string_view text = KR_TRY(str_text(thread, name));
  for (const Spelling& spelling : kSpellings) {
    text = text == spelling.python ? spelling.openssl : text;
  }
  Algorithm algorithm(EVP_MD_fetch(nullptr, text.data(), is_for_security ? nullptr : "-fips"));
  if (!algorithm || text.find('\0') != std::string_view::npos) {
    ERR_clear_error();
    return raise(thread, unsupported_error, "unsupported hash type {}", name);
  }
  return algorithm;
}

std::string python_name(const EVP_MD* algorithm) {
  for (const Spelling& spelling : kSpellings) {
    if (EVP_MD_is_a(algorithm, spelling.openssl)) {
      return spelling.python;
    }
  }
  return OBJ_nid2ln(EVP_MD_get_type(algorithm));
}

}  // namespace krait::hashing

KRAIT_MODULE(_hashlib, module) {
  using namespace krait;
  using namespace krait::hashing;
  module.attribute("__doc__", "OpenSSL's hash functions, for `hashlib` and `hmac`.");
  define_exception_class(module, unsupported_error, "_hashlib.UnsupportedDigestmodError",
                         "OpenSSL has no such algorithm.", {builtin_exception(ValueError)});
  define_hash(module.type<Hash>("_hashlib.HASH", "A hash in progress.", KR_TYPE_SUBCLASSABLE));
  define_extendable_hash(module);
  define_keyed_functions(module);
  module.function("new(name, data=b'', *, usedforsecurity=True, string=None)",
                  "Start a hash by the named algorithm.", named<make_hash>);
  module.function("get_fips_mode()", "1 if OpenSSL offers only algorithms that FIPS approves.",
                  [] { return EVP_default_properties_is_fips_enabled(nullptr); });
  module.attribute("openssl_md_meth_names", available_names(module.thread()));
  module.attribute(
      "_constructors",
      define_constructors<"md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_224",
                          "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256">(module));
}
