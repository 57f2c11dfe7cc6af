// The module `_ssl`, on OpenSSL.
//
// A connection or a context is used under the GIL alone, and never blocks: a connection that must
// wait comes back here, and polls without the GIL. So its callbacks may run Python code as they
// are. Files are read without the GIL, into objects that no other thread knows yet.
#pragma once

#include <krait/system.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <functional>

#include "../support/c_string.h"
#include "../support/openssl.h"
#include "../support/stream_lock.h"

namespace krait::tls {

using Stream = Owned<BIO, BIO_free>;
using OwnedCertificate = Owned<X509, X509_free>;

enum Protocol { kAnyTls = 2, kTls1, kTls11, kTls12, kClient = 16, kServer };
enum Verification { kNoCertificate, kOptionalCertificate, kRequiredCertificate };
enum VersionBound { kLowestVersion = -2, kHighestVersion };

inline constexpr char kDefaultCiphers[] =
    "@SECLEVEL=2:ECDH+AESGCM:ECDH+CHACHA20:ECDH+AES:DHE+AES:!aNULL:!eNULL:!aDSS:!SHA1:!AESCCM";

struct Context : Object {
  Owned<SSL_CTX, SSL_CTX_free> handle;
  int protocol = kAnyTls;
  bool checks_hostname = false;
  bool authenticates_late = false;  // after the handshake
  unsigned host_flags = X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;
  std::string application_protocols;
  Stream key_log;
  Ref key_log_path;
  Ref name_callback;
  Ref message_callback;
  Ref client_key_callback;
  Ref server_key_callback;

  SSL_CTX* get() const { return handle.get(); }
  void traverse(Visitor& visit) {
    visit(key_log_path, name_callback, message_callback, client_key_callback, server_key_callback);
  }
};

struct MemoryBio : Object {
  Stream stream;
};

struct Session : Object {
  Owned<SSL_SESSION, SSL_SESSION_free> handle;
  RefTo<Context> context;

  void traverse(Visitor& visit) { visit(context); }
};

struct Connection : Object {
  Owned<SSL, SSL_free> handle;
  RefTo<Context> context;
  Ref socket;  // a weak reference; null if the transport is memory
  Ref owner;   // a weak reference to what callbacks receive; or null
  Ref hostname;
  bool has_read_end = false;
  StreamLock call_lock;      // over one call into OpenSSL, whose callbacks let other threads run
  StreamLock write_lock;     // over a whole write: OpenSSL would go on with another's bytes
  Thread* driver = nullptr;  // the thread that is inside OpenSSL
  Ref callback_error;

  // OpenSSL would not let the session be resumed if the connection was never shut down.
  ~Connection() {
    if (handle) {
      SSL_set_shutdown(get(), SSL_SENT_SHUTDOWN);
    }
  }

  SSL* get() const { return handle.get(); }
  static Connection& of(const SSL* ssl) { return *static_cast<Connection*>(SSL_get_app_data(ssl)); }
  void traverse(Visitor& visit) { visit(context, socket, owner, hostname, callback_error); }
};

inline Value or_none(Value value) {
  return value ? value : None;
}

inline Ref text_or_none(Thread& thread, const char* text) {
  return text ? make_str(thread, text) : Ref(None);
}

inline Ref bytes_of(Thread& thread, const void* data, size_t size) {
  return make_bytes(thread, {static_cast<const char*>(data), size});
}

// `value` may be a failure.
inline Status put(Thread& thread, Value dict, const char* key, auto&& value) {
  const Ref converted = KR_TRY(to_python(thread, std::forward<decltype(value)>(value)));
  return dict_set(thread, dict, KR_TRY(make_str(thread, key)), converted);
}

// ---- module.cpp ----

// Raises SSLError for the last error in OpenSSL's queue, and empties that.
Error library_error(Thread& thread);
// Raises SSLError for something that OpenSSL had no part in.
Error plain_error(Thread& thread, const char* message);
// `kind` is from `SSL_get_error`.
Error connection_error(Thread& thread, const Connection& connection, int kind);

inline Status require(Thread& thread, bool succeeded) {
  return succeeded ? Ok : library_error(thread);
}

// ---- certificates.cpp ----

Ref describe_certificate(Thread& thread, X509* certificate);
Ref encode_certificate(Thread& thread, X509* certificate);
Ref wrap_chain(Thread& thread, STACK_OF(X509) * chain, X509* first);
void define_certificates(const ModuleBuilder& module);

// ---- credentials.cpp and preshared_keys.cpp ----

void define_credentials(const TypeBuilder& context);
void define_preshared_keys(const TypeBuilder& context);

// ---- transport.cpp ----

// `socket` must be a `_socket.socket`.
Result<BIO*> make_socket_stream(Thread& thread, Connection& connection, Value socket);
// Repeats `operation`, which is positive on success, for as long as the socket's timeout allows.
// Returns false if the peer has closed the connection in good order.
Result<bool> drive(Thread& thread, Connection& connection, const char* activity,
                   const std::function<int()>& operation);
// The object that a weak reference, or null, stands for; or None.
Ref referent(Thread& thread, Value reference);
int on_server_name(SSL* ssl, int* alert, void* unused);
void on_message(int is_written, int version, int content, const void* data, size_t size, SSL* ssl,
                void* unused);
void define_memory_bio(const ModuleBuilder& module);

// ---- context.cpp and connection.cpp ----

// None empties the slot.
Status set_callback(Thread& thread, Ref& slot, Value callback);
void define_context(const ModuleBuilder& module);
void define_connection(const ModuleBuilder& module, const TypeBuilder& context);

}  // namespace krait::tls
