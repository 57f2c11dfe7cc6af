// One TLS connection, and the session that lets another resume it.
#include "tls.h"

namespace krait::tls {
namespace {

Status set_weakly(Thread& thread, Ref& slot, Value target) {
  if (!target.is_absent_or_none()) {
    slot = KR_TRY(
        call_method(thread, "ref"_name, {KR_TRY(import_module(thread, "_weakref")), target}));
  }
  return Ok;
}

Status set_hostname(Thread& thread, Connection& self, Value given) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "server_hostname must be str, not {!t}", given);
  }
  const std::string_view name = KR_TRY(str_text(thread, given));
  if (name.find('\0') != std::string_view::npos) {
    return raise(thread, TypeError, "server_hostname must have no null character");
  }
  if (name.empty() || name.starts_with('.')) {  // OpenSSL would match any name, or any subdomain
    return raise(thread, ValueError,
                 "server_hostname cannot be an empty string or start with a leading dot.");
  }
  self.hostname = given;
  const Owned<ASN1_OCTET_STRING, ASN1_OCTET_STRING_free> address(a2i_IPADDRESS(name.data()));
  ERR_clear_error();
  KR_TRY(require(thread, address || SSL_set_tlsext_host_name(self.get(), name.data())));
  if (!self.context->checks_hostname) {
    return Ok;
  }
  X509_VERIFY_PARAM* checks = SSL_get0_param(self.get());
  X509_VERIFY_PARAM_set_hostflags(checks, self.context->host_flags);
  return require(thread, address ? X509_VERIFY_PARAM_set1_ip(checks, address->data, address->length)
                                 : X509_VERIFY_PARAM_set1_host(checks, name.data(), name.size()));
}

Status set_session(Thread& thread, Connection& self, Value value) {
  if (!is_native<Session>(value.or_else(None))) {
    return raise(thread, TypeError, "Value is not a SSLSession.");
  }
  if (value.as<Session>().context != self.context) {
    return raise(thread, ValueError, "Session refers to a different SSLContext.");
  }
  if (SSL_is_server(self.get())) {
    return raise(thread, ValueError, "Cannot set session for server-side SSLSocket.");
  }
  if (!SSL_in_before(self.get())) {
    return raise(thread, ValueError, "Cannot set session after handshake.");
  }
  return require(thread, SSL_set_session(self.get(), value.as<Session>().handle.get()));
}

RefTo<Connection> make_connection(Thread& thread, Context& context, bool is_server, Value hostname,
                                  Value owner, Value session) {
  if (context.protocol == (is_server ? kClient : kServer)) {
    return plain_error(
        thread, is_server ? "Cannot create a server socket with a PROTOCOL_TLS_CLIENT context"
                          : "Cannot create a client socket with a PROTOCOL_TLS_SERVER context");
  }
  RefTo<Connection> self = KR_TRY(create<Connection>(thread));
  self->context = context;
  self->handle.reset(SSL_new(context.get()));
  SSL* ssl = self->get();
  KR_TRY(require(thread, ssl != nullptr));
  SSL_set_app_data(ssl, &*self);
  // No partial writes: programs count on a write that succeeds to have taken every byte.
  SSL_set_mode(ssl, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  if (is_server) {
    SSL_set_accept_state(ssl);
    // Resuming a session needs this. On a client it would make a pre-shared key fail in TLS 1.3.
    SSL_set_session_id_context(ssl, unsigned_data("Python"), std::strlen("Python"));
    if (context.authenticates_late && (SSL_get_verify_mode(ssl) & SSL_VERIFY_PEER) != 0) {
      SSL_set_verify(ssl, SSL_get_verify_mode(ssl) | SSL_VERIFY_POST_HANDSHAKE, nullptr);
    }
  } else {
    SSL_set_connect_state(ssl);
    SSL_set_post_handshake_auth(ssl, context.authenticates_late);
  }
  KR_TRY(hostname.is_absent_or_none() ? Ok : set_hostname(thread, *self, hostname));
  KR_TRY(session.is_absent_or_none() ? Ok : set_session(thread, *self, session));
  KR_TRY(set_weakly(thread, self->owner, owner));
  return self;
}

Ref wrap_socket(Thread& thread, Context& context, Value socket, bool is_server, Value hostname,
                Value owner, Value session) {
  RefTo<Connection> self =
      KR_TRY(make_connection(thread, context, is_server, hostname, owner, session));
  BIO* stream = KR_TRY(make_socket_stream(thread, *self, socket));
  SSL_set_bio(self->get(), stream, stream);
  KR_TRY(set_weakly(thread, self->socket, socket));
  return self;
}

Ref wrap_memory(Thread& thread, Context& context, MemoryBio& incoming, MemoryBio& outgoing,
                bool is_server, Value hostname, Value owner, Value session) {
  RefTo<Connection> self =
      KR_TRY(make_connection(thread, context, is_server, hostname, owner, session));
  BIO_up_ref(incoming.stream.get());
  BIO_up_ref(outgoing.stream.get());
  SSL_set0_rbio(self->get(), incoming.stream.get());
  SSL_set0_wbio(self->get(), outgoing.stream.get());
  return self;
}

// For an operation that an orderly close makes fail.
Status complete(Thread& thread, Connection& self, const char* activity,
                const std::function<int()>& operation) {
  return KR_TRY(drive(thread, self, activity, operation))
             ? Ok
             : connection_error(thread, self, SSL_ERROR_ZERO_RETURN);
}

Result<size_t> write(Thread& thread, Connection& self, Buffer data) {
  const auto guard = KR_TRY(self.write_lock.acquire(thread, self));
  size_t count = 0;
  KR_TRY(complete(thread, self, "write",
                  [&] { return SSL_write_ex(self.get(), data.data, data.size, &count); }));
  return count;
}

Ref read(Thread& thread, Connection& self, int64_t most, std::optional<WritableBuffer> buffer) {
  if (!buffer && most < 0) {
    return raise(thread, ValueError, "size should not be negative");
  }
  char record[SSL3_RT_MAX_PLAIN_LENGTH];  // one call gives no more than a record
  const size_t room =
      std::min<size_t>(buffer && most == 0 ? -1 : most, buffer ? buffer->size : sizeof record);
  size_t count = 0;
  if (room > 0) {
    const bool is_open = KR_TRY(drive(thread, self, "read", [&] {
      return SSL_read_ex(self.get(), buffer ? buffer->data : record, room, &count);
    }));
    if (!is_open && SSL_get_shutdown(self.get()) != SSL_RECEIVED_SHUTDOWN) {
      return connection_error(thread, self, SSL_ERROR_ZERO_RETURN);
    }
  }
  return buffer ? make_unsigned(thread, count) : bytes_of(thread, record, count);
}

Ref shut_down(Thread& thread, Connection& self) {
  KR_TRY(complete(thread, self, "shutdown", [&] {
    const int sent = SSL_shutdown(self.get());  // zero: the peer's answer has yet to come
    return sent == 0 ? SSL_shutdown(self.get()) : sent;
  }));
  return referent(thread, self.socket);
}

Ref peer_certificate(Thread& thread, Connection& self, std::optional<bool> is_binary) {
  if (!SSL_is_init_finished(self.get())) {
    return raise(thread, ValueError, "handshake not done yet");
  }
  X509* certificate = SSL_get0_peer_certificate(self.get());
  if (certificate == nullptr) {
    return None;
  }
  if (is_binary.value_or(false)) {
    return encode_certificate(thread, certificate);
  }
  const bool is_verified = (SSL_get_verify_mode(self.get()) & SSL_VERIFY_PEER) != 0;
  return is_verified ? describe_certificate(thread, certificate) : make_dict(thread);
}

Ref describe_cipher(Thread& thread, const SSL_CIPHER* cipher) {
  if (cipher == nullptr) {
    return None;
  }
  return make_tuple(thread, {KR_TRY(make_str(thread, SSL_CIPHER_get_name(cipher))),
                             KR_TRY(make_str(thread, SSL_CIPHER_get_version(cipher))),
                             Value::from_small_int(SSL_CIPHER_get_bits(cipher, nullptr))});
}

Ref shared_ciphers(Thread& thread, Connection& self) {
  auto* offered = SSL_get_client_ciphers(self.get());
  auto* own = SSL_get_ciphers(self.get());
  RefVector shared;
  for (int i = 0; i < sk_SSL_CIPHER_num(own); ++i) {
    if (sk_SSL_CIPHER_find(offered, sk_SSL_CIPHER_value(own, i)) >= 0) {
      shared.push_back(KR_TRY(describe_cipher(thread, sk_SSL_CIPHER_value(own, i))));
    }
  }
  return offered ? make_list(thread, shared) : Ref(None);
}

// The first Finished message of the handshake.
Ref channel_binding(Thread& thread, Connection& self, std::optional<std::string_view> kind) {
  if (kind && kind != "tls-unique") {
    return raise(thread, ValueError, "'{}' channel binding type not implemented", *kind);
  }
  char message[128];
  const bool is_ours = SSL_session_reused(self.get()) == SSL_is_server(self.get());
  const size_t size =
      (is_ours ? SSL_get_finished : SSL_get_peer_finished)(self.get(), message, sizeof message);
  return size == 0 ? Ref(None) : bytes_of(thread, message, std::min(size, sizeof message));
}

void define_facts(const TypeBuilder& type) {
  type.method("getpeercert(self, der=False, /)", "The peer's certificate.",
              named<peer_certificate>);
  type.method("get_channel_binding(self, /, cb_type='tls-unique')",
              "Bytes that identify this connection.", named<channel_binding>);
  type.method("shared_ciphers(self, /)", "The ciphers that both ends have.", named<shared_ciphers>);
  type.method("cipher(self, /)", "The cipher in use.", [](Thread& thread, Connection& self) {
    return describe_cipher(thread, SSL_get_current_cipher(self.get()));
  });
  type.method("version(self, /)", "The protocol in use.", [](Thread& thread, Connection& self) {
    return text_or_none(thread,
                        SSL_is_init_finished(self.get()) ? SSL_get_version(self.get()) : nullptr);
  });
  type.method(
      "compression(self, /)", "The compression in use.", [](Thread& thread, Connection& self) {
        return text_or_none(thread, SSL_COMP_get_name(SSL_get_current_compression(self.get())));
      });
  type.method(
      "selected_alpn_protocol(self, /)", "The application protocol agreed on.",
      [](Thread& thread, Connection& self) {
        const unsigned char* name = nullptr;
        unsigned size = 0;
        SSL_get0_alpn_selected(self.get(), &name, &size);
        return name ? make_str(thread, {reinterpret_cast<const char*>(name), size}) : Ref(None);
      });
  type.method("get_verified_chain(self, /)", "The certificates from the peer's to a trusted one.",
              [](Thread& thread, Connection& self) {
                return wrap_chain(thread, SSL_get0_verified_chain(self.get()), nullptr);
              });
  type.method("get_unverified_chain(self, /)", "The certificates that the peer sent.",
              [](Thread& thread, Connection& self) {
                return wrap_chain(
                    thread, SSL_get_peer_cert_chain(self.get()),
                    SSL_is_server(self.get()) ? SSL_get0_peer_certificate(self.get()) : nullptr);
              });
  type.property("server_side", nullptr,
                [](Connection& self) { return SSL_is_server(self.get()) != 0; });
  type.property("server_hostname", nullptr,
                [](Connection& self) { return or_none(self.hostname); });
  type.property("session_reused", nullptr,
                [](Connection& self) { return SSL_session_reused(self.get()) != 0; });
}

Ref session_id(Thread& thread, Session& self) {
  unsigned size = 0;
  const unsigned char* id = SSL_SESSION_get_id(self.handle.get(), &size);
  return bytes_of(thread, id, size);
}

void define_session(const TypeBuilder& type) {
  type.property("id", nullptr, named<session_id>);
  type.property("time", nullptr,
                [](Session& self) { return SSL_SESSION_get_time(self.handle.get()); });
  type.property("timeout", nullptr,
                [](Session& self) { return SSL_SESSION_get_timeout(self.handle.get()); });
  type.property("has_ticket", nullptr,
                [](Session& self) { return SSL_SESSION_has_ticket(self.handle.get()) != 0; });
  type.property("ticket_lifetime_hint", nullptr, [](Session& self) {
    return SSL_SESSION_get_ticket_lifetime_hint(self.handle.get());
  });
  type.attribute("__hash__", None);
  type.special("__eq__(self, value, /)", [](Thread& thread, Session& self, Value other) -> Ref {
    if (!is_native<Session>(other)) {
      return NotImplemented;
    }
    return compare(thread, KR_EQUAL, KR_TRY(session_id(thread, self)),
                   KR_TRY(session_id(thread, other.as<Session>())));
  });
}

Ref get_session(Thread& thread, Connection& self) {
  RefTo<Session> session = KR_TRY(create<Session>(thread));
  session->context = self.context;
  session->handle.reset(SSL_get1_session(self.get()));
  return session->handle ? Ref(session) : Ref(None);
}

}  // namespace

void define_connection(const ModuleBuilder& module, const TypeBuilder& context) {
  context.method(
      "_wrap_socket(self, /, sock, server_side, server_hostname=None, *, owner=None, "
      "session=None)",
      "A connection over a socket.", named<wrap_socket>);
  context.method(
      "_wrap_bio(self, /, incoming, outgoing, server_side, server_hostname=None, *, "
      "owner=None, session=None)",
      "A connection over two queues.", named<wrap_memory>);
  define_session(
      module.type<Session>("_ssl.SSLSession", "What lets a client resume a connection."));
  const TypeBuilder type = module.type<Connection>("_ssl._SSLSocket", "A TLS connection.");
  type.method("do_handshake(self, /)", "Agree on keys with the peer.",
              [](Thread& thread, Connection& self) {
                return complete(thread, self, "handshake",
                                [&] { return SSL_do_handshake(self.get()); });
              });
  type.method("write(self, b, /)", "Send all of the bytes, and say how many.", named<write>);
  type.method("read(self, size, buffer=None, /)", "Receive up to size bytes.", named<read>);
  type.method("pending(self, /)", "How many bytes are decrypted and unread.",
              [](Connection& self) { return SSL_pending(self.get()); });
  type.method("shutdown(self, /)", "End TLS, and return the socket.", named<shut_down>);
  type.method("verify_client_post_handshake(self, /)", "Ask the client for a certificate.",
              [](Thread& thread, Connection& self) {
                return require(thread, SSL_verify_client_post_handshake(self.get()));
              });
  type.property("session", nullptr, named<get_session>, named<set_session>);
  type.property(
      "owner", nullptr,
      [](Thread& thread, Connection& self) { return referent(thread, self.owner); },
      [](Thread& thread, Connection& self, Value owner) {
        return set_weakly(thread, self.owner, owner);
      });
  type.property(
      "context", nullptr, [](Connection& self) { return or_none(self.context); },
      [](Thread& thread, Connection& self, Context& replacement) -> Status {
        KR_TRY(require(thread, SSL_set_SSL_CTX(self.get(), replacement.get()) != nullptr));
        SSL_set_msg_callback(self.get(), replacement.message_callback ? on_message : nullptr);
        self.context = replacement;
        return Ok;
      });
  define_facts(type);
}

}  // namespace krait::tls
