// What a context loads: its own certificates and key, those that it trusts, and parameters.
#include "tls.h"

namespace krait::tls {
namespace {

// `password` is a str, bytes-like, or a function that returns one.
Result<int> copy_password(Thread& thread, Value password, char* target, int room) {
  const bool is_function = is_callable(password);
  Ref given = is_function ? KR_TRY(call(thread, password, {})) : Ref(password);
  given = given.is_str() ? KR_TRY(encode_system_text(thread, given)) : given;
  Result<Buffer> buffer = Buffer::of(thread, given);
  if (!buffer.ok()) {
    take_exception(thread);
    return raise(thread, TypeError,
                 is_function ? "password callback must return a string"
                             : "password should be a string or callable");
  }
  if (buffer.value().size > static_cast<size_t>(room)) {
    return raise(thread, ValueError, "password cannot be longer than {} bytes", room);
  }
  return static_cast<int>(buffer.value().bytes().copy(target, room));
}

// OpenSSL takes a directory for an empty file. `errno` was cleared before it read.
Status require_read(Thread& thread, bool succeeded) {
  if (!succeeded && errno == EISDIR) {
    ERR_clear_error();
    return os_error(thread, EISDIR);
  }
  return require(thread, succeeded);
}

struct PasswordRequest {
  Thread& thread;
  Value password;

  // OpenSSL calls this without the GIL. An exception stays on the thread.
  static int supply(char* target, int room, int /*is_writing*/, void* data) {
    const PasswordRequest& self = *static_cast<PasswordRequest*>(data);
    acquire_gil(self.thread);
    Result<int> size =
        is_raising(self.thread) ? Error{} : copy_password(self.thread, self.password, target, room);
    release_gil(self.thread);
    return size.ok() ? size.value() : -1;
  }
};

// With no password, OpenSSL asks for one at the terminal if it needs one.
Status load_chain(Thread& thread, Context& self, SystemText chain, Value key_path, Value password) {
  const SystemText key =
      key_path.is_absent_or_none() ? chain : KR_TRY(SystemText::of(thread, key_path));
  if (!password.is_absent_or_none() && !is_callable(password)) {
    char trial[PEM_BUFSIZE];
    KR_TRY(copy_password(thread, password, trial, sizeof trial));
  }
  ERR_clear_error();
  const Owned<SSL_CTX, SSL_CTX_free> scratch(SSL_CTX_new(TLS_method()));
  KR_TRY(require(thread, scratch != nullptr));
  SSL_CTX_set_security_level(scratch.get(), SSL_CTX_get_security_level(self.get()));
  PasswordRequest request{thread, password};
  if (!password.is_absent_or_none()) {
    SSL_CTX_set_default_passwd_cb(scratch.get(), PasswordRequest::supply);
    SSL_CTX_set_default_passwd_cb_userdata(scratch.get(), &request);
  }
  const bool is_read = without_gil(thread, [&] {
    errno = 0;
    return SSL_CTX_use_certificate_chain_file(scratch.get(), chain.text) == 1 &&
           SSL_CTX_use_PrivateKey_file(scratch.get(), key.text, SSL_FILETYPE_PEM) == 1 &&
           SSL_CTX_check_private_key(scratch.get()) == 1;
  });
  if (is_raising(thread)) {
    ERR_clear_error();
    return Error{};
  }
  KR_TRY(require_read(thread, is_read));
  STACK_OF(X509)* issuers = nullptr;
  return require(thread, SSL_CTX_get0_chain_certs(scratch.get(), &issuers) == 1 &&
                             SSL_CTX_use_cert_and_key(
                                 self.get(), SSL_CTX_get0_certificate(scratch.get()),
                                 SSL_CTX_get0_privatekey(scratch.get()), issuers, 1) == 1);
}

// Trusts the certificates in a PEM file, and heeds its revocation lists. Null is the system's file.
// False on failure, which is left in OpenSSL's queue.
bool trust_file(Thread& thread, Context& self, const char* path) {
  const Owned<X509_STORE, X509_STORE_free> scratch(X509_STORE_new());
  X509_LOOKUP* reader =
      scratch ? X509_STORE_add_lookup(scratch.get(), X509_LOOKUP_file()) : nullptr;
  errno = 0;
  const int form = path != nullptr ? X509_FILETYPE_PEM : X509_FILETYPE_DEFAULT;
  if (reader == nullptr ||
      without_gil(thread, [&] { return X509_LOOKUP_load_file(reader, path, form); }) <= 0) {
    return false;
  }
  X509_STORE* store = SSL_CTX_get_cert_store(self.get());
  const auto* objects = X509_STORE_get0_objects(scratch.get());
  for (int i = 0; i < sk_X509_OBJECT_num(objects); ++i) {
    const X509_OBJECT* object = sk_X509_OBJECT_value(objects, i);
    X509* certificate = X509_OBJECT_get0_X509(object);
    if ((certificate != nullptr
             ? X509_STORE_add_cert(store, certificate)
             : X509_STORE_add_crl(store, X509_OBJECT_get0_X509_CRL(object))) != 1) {
      return false;
    }
  }
  return true;
}

// The system need not have a file of certificates.
Status trust_system(Thread& thread, Context& self) {
  trust_file(thread, self, nullptr);
  ERR_clear_error();
  return require(thread, SSL_CTX_set_default_verify_dir(self.get()) == 1 &&
                             SSL_CTX_set_default_verify_store(self.get()) == 1);
}

// A str holds PEM, and bytes hold DER.
Status trust_data(Thread& thread, Context& self, Value given) {
  const Buffer data = KR_TRY(
      Buffer::of(thread, given.is_str() ? KR_TRY(encode_system_text(thread, given)) : Ref(given)));
  if (data.size == 0 || data.size > INT_MAX) {
    return raise(thread, ValueError,
                 data.size == 0 ? "Empty certificate data" : "Certificate data is too long.");
  }
  const Stream stream(BIO_new_mem_buf(data.data, static_cast<int>(data.size)));
  KR_TRY(require(thread, stream != nullptr));
  for (bool is_first = true; !BIO_eof(stream.get()); is_first = false) {
    const OwnedCertificate next(given.is_str()
                                    ? PEM_read_bio_X509(stream.get(), nullptr, nullptr, nullptr)
                                    : d2i_X509_bio(stream.get(), nullptr));
    if (!next && (is_first || ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE)) {
      ERR_clear_error();
      return !is_first
                 ? Ok
                 : plain_error(thread,
                               given.is_str()
                                   ? "no start line: cadata does not contain a certificate"
                                   : "not enough data: cadata does not contain a certificate");
    }
    KR_TRY(require(thread,
                   next && X509_STORE_add_cert(SSL_CTX_get_cert_store(self.get()), next.get())));
  }
  return Ok;
}

Status trust(Thread& thread, Context& self, Value file, Value folder, Value data) {
  if (file.is_absent_or_none() && folder.is_absent_or_none() && data.is_absent_or_none()) {
    return raise(thread, TypeError, "cafile, capath and cadata cannot be all omitted");
  }
  ERR_clear_error();
  KR_TRY(data.is_absent_or_none() ? Ok : trust_data(thread, self, data));
  KR_TRY(require_read(thread,
                      file.is_absent_or_none() ||
                          trust_file(thread, self, KR_TRY(SystemText::of(thread, file)).text)));
  return require(
      thread, folder.is_absent_or_none() ||
                  SSL_CTX_load_verify_dir(self.get(), KR_TRY(SystemText::of(thread, folder)).text));
}

Status load_key_exchange(Thread& thread, Context& self, Value given) {
  KR_TRY(audit(thread, {"open"_name, given, "rb"_name, Value::from_small_int(0)}));
  const SystemText path = KR_TRY(SystemText::of(thread, given));
  ERR_clear_error();
  unsigned char* data = nullptr;
  long size = 0;
  KR_TRY(require(thread, without_gil(thread, [&] {
                   const Stream file(BIO_new_file(path.text, "re"));
                   return file && PEM_bytes_read_bio(&data, &size, nullptr, PEM_STRING_DHPARAMS,
                                                     file.get(), nullptr, nullptr) == 1;
                 })));
  const unsigned char* cursor = data;
  EVP_PKEY* parameters = d2i_KeyParams(EVP_PKEY_DH, nullptr, &cursor, size);
  OPENSSL_free(data);
  if (parameters && SSL_CTX_set0_tmp_dh_pkey(self.get(), parameters)) {
    return Ok;
  }
  EVP_PKEY_free(parameters);
  return library_error(thread);
}

// Revocation lists are there too, as null.
std::vector<X509*> stored_certificates(Context& self) {
  const auto* objects = X509_STORE_get0_objects(SSL_CTX_get_cert_store(self.get()));
  std::vector<X509*> all;
  for (int i = 0; i < sk_X509_OBJECT_num(objects); ++i) {
    all.push_back(X509_OBJECT_get0_X509(sk_X509_OBJECT_value(objects, i)));
  }
  return all;
}

bool is_authority(X509* certificate) {
  return certificate != nullptr && X509_check_ca(certificate) != 0;
}

}  // namespace

void define_credentials(const TypeBuilder& context) {
  context.method("load_cert_chain(self, /, certfile, keyfile=None, password=None)",
                 "Load this end's certificates and key.", named<load_chain>);
  context.method("load_verify_locations(self, /, cafile=None, capath=None, cadata=None)",
                 "Trust these certificates.", named<trust>);
  context.method("load_dh_params(self, path, /)", "Load Diffie-Hellman parameters.",
                 named<load_key_exchange>);
  context.method("set_default_verify_paths(self, /)", "Trust the system's certificates.",
                 named<trust_system>);
  context.method("cert_store_stats(self, /)", "Count what is loaded.",
                 [](Thread& thread, Context& self) -> Ref {
                   const std::vector<X509*> all = stored_certificates(self);
                   const size_t lists = std::ranges::count(all, nullptr);
                   Ref dict = KR_TRY(make_dict(thread));
                   KR_TRY(put(thread, dict, "x509", all.size() - lists));
                   KR_TRY(put(thread, dict, "crl", lists));
                   KR_TRY(put(thread, dict, "x509_ca", std::ranges::count_if(all, is_authority)));
                   return dict;
                 });
  context.method("get_ca_certs(self, /, binary_form=False)", "The authorities that are loaded.",
                 [](Thread& thread, Context& self, std::optional<bool> is_binary) -> Ref {
                   RefVector found;
                   for (X509* certificate : stored_certificates(self)) {
                     if (is_authority(certificate)) {
                       found.push_back(KR_TRY((is_binary.value_or(false)
                                                   ? encode_certificate
                                                   : describe_certificate)(thread, certificate)));
                     }
                   }
                   return make_list(thread, found);
                 });
}

}  // namespace krait::tls
