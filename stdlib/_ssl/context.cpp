// The settings that connections share.
#include "tls.h"

namespace krait::tls {
namespace {

Status deprecate(Thread& thread, Value message) {
  return warn(thread, builtin_exception(DeprecationWarning), KR_TRY(message));
}

int verification(Context& self) {
  const int mode = SSL_CTX_get_verify_mode(self.get());
  return mode == SSL_VERIFY_NONE   ? kNoCertificate
         : mode == SSL_VERIFY_PEER ? kOptionalCertificate
                                   : kRequiredCertificate;
}

Status set_verification(Thread& thread, Context& self, int wanted) {
  constexpr int kModes[] = {SSL_VERIFY_NONE, SSL_VERIFY_PEER,
                            SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT};
  if (wanted < kNoCertificate || wanted > kRequiredCertificate) {
    return raise(thread, ValueError, "invalid value for verify_mode");
  }
  if (wanted == kNoCertificate && self.checks_hostname) {
    return raise(thread, ValueError,
                 "Cannot set verify_mode to CERT_NONE when check_hostname is enabled.");
  }
  SSL_CTX_set_verify(self.get(), kModes[wanted], nullptr);
  return Ok;
}

Status set_hostname_check(Thread& thread, Context& self, bool checks) {
  self.checks_hostname = checks;
  return checks && verification(self) == kNoCertificate
             ? set_verification(thread, self, kRequiredCertificate)
             : Ok;
}

Ref construct(Thread& thread, Value cls, int protocol) {
  constexpr const char* kOldNames[] = {"TLS", "TLSv1", "TLSv1_1", "TLSv1_2"};
  const bool is_old = protocol >= kAnyTls && protocol <= kTls12;
  if (!is_old && protocol != kClient && protocol != kServer) {
    return raise(thread, ValueError, "invalid or unsupported protocol version {}", protocol);
  }
  KR_TRY(is_old ? deprecate(thread, format(thread, "ssl.PROTOCOL_{} is deprecated",
                                           kOldNames[protocol - kAnyTls]))
                : Ok);
  RefTo<Context> self = KR_TRY(create<Context>(thread, cls));
  self->protocol = protocol;
  self->handle.reset(SSL_CTX_new(TLS_method()));
  SSL_CTX* handle = self->get();
  KR_TRY(require(thread, handle && SSL_CTX_set_cipher_list(handle, kDefaultCiphers)));
  const int only_version = is_old && protocol != kAnyTls ? TLS1_VERSION + protocol - kTls1 : 0;
  SSL_CTX_set_min_proto_version(handle, only_version ? only_version : TLS1_2_VERSION);
  SSL_CTX_set_max_proto_version(handle, only_version);
  SSL_CTX_set_options(handle, SSL_OP_ALL | SSL_OP_NO_SSLv3 | SSL_OP_NO_COMPRESSION |
                                  SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_mode(handle, SSL_MODE_RELEASE_BUFFERS);
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(handle), X509_V_FLAG_TRUSTED_FIRST);
  KR_TRY(set_hostname_check(thread, *self, protocol == kClient));
  return self;
}

template <bool kIsMaximum>
Status set_version(Thread& thread, Context& self, int version) {
  constexpr const char* kOldNames[] = {"SSLv3", "TLSv1", "TLSv1_1"};
  if (self.protocol >= kTls1 && self.protocol <= kTls12) {
    return raise(
        thread, ValueError,
        "The context's protocol doesn't support modification of highest and lowest version.");
  }
  if (version == kLowestVersion) {
    version = kIsMaximum ? TLS1_VERSION : 0;
  } else if (version == kHighestVersion) {
    version = kIsMaximum ? 0 : TLS1_3_VERSION;
  } else if (version < SSL3_VERSION || version > TLS1_3_VERSION) {
    return raise(thread, ValueError, "Unsupported TLS/SSL version {}", version);
  } else if (version < TLS1_2_VERSION) {
    KR_TRY(deprecate(thread, format(thread, "ssl.TLSVersion.{} is deprecated",
                                    kOldNames[version - SSL3_VERSION])));
  }
  return require(thread, kIsMaximum ? SSL_CTX_set_max_proto_version(self.get(), version)
                                    : SSL_CTX_set_min_proto_version(self.get(), version));
}

Status set_options(Thread& thread, Context& self, int64_t options) {
  constexpr uint64_t kVersionBans = SSL_OP_NO_SSL_MASK;
  if (options < 0) {
    return raise(thread, ValueError, "options must not be negative");
  }
  if ((options & ~SSL_CTX_get_options(self.get()) & kVersionBans) != 0) {
    KR_TRY(deprecate(thread, "ssl.OP_NO_SSL*/ssl.OP_NO_TLS* options are deprecated"_name));
  }
  SSL_CTX_clear_options(self.get(), ~options);
  SSL_CTX_set_options(self.get(), options);
  return Ok;
}

Status set_ticket_count(Thread& thread, Context& self, int64_t count) {
  if (count < 0 || self.protocol != kServer) {
    return raise(thread, ValueError,
                 count < 0 ? "value must be non-negative" : "SSLContext is not a server context.");
  }
  return require(thread, SSL_CTX_set_num_tickets(self.get(), count));
}

Status set_key_log(Thread& thread, Context& self, Value path) {
  if (path.is_absent()) {
    return raise(thread, AttributeError, "keylog_filename cannot be deleted");
  }
  self.key_log.reset();
  self.key_log_path.reset();
  if (path.is_none()) {
    return Ok;
  }
  const SystemText name = KR_TRY(SystemText::of(thread, path));
  ERR_clear_error();
  self.key_log.reset(without_gil(thread, [&] { return BIO_new_file(name.text, "ae"); }));
  KR_TRY(require(thread, self.key_log != nullptr));
  self.key_log_path = path;
  if (BIO_tell(self.key_log.get()) == 0) {
    BIO_puts(self.key_log.get(), "# TLS secrets log file\n");
    (void)BIO_flush(self.key_log.get());
  }
  SSL_CTX_set_keylog_callback(self.get(), [](const SSL* ssl, const char* line) {
    if (BIO* log = Connection::of(ssl).context->key_log.get()) {
      BIO_printf(log, "%s\n", line);
      (void)BIO_flush(log);
    }
  });
  return Ok;
}

int choose_protocol(SSL* ssl, const unsigned char** chosen, unsigned char* size,
                    const unsigned char* offered, unsigned offered_size, void* /*unused*/) {
  const std::string& own = Connection::of(ssl).context->application_protocols;
  const bool agrees =
      !own.empty() &&
      SSL_select_next_proto(const_cast<unsigned char**>(chosen), size, unsigned_data(own),
                            own.size(), offered, offered_size) == OPENSSL_NPN_NEGOTIATED;
  return agrees ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

Status set_protocols(Thread& thread, Context& self, Buffer names) {
  if (SSL_CTX_set_alpn_protos(self.get(), unsigned_data(names.bytes()), names.size) != 0) {
    return raise(thread, ValueError, "invalid list of protocols");
  }
  self.application_protocols = names.bytes();
  SSL_CTX_set_alpn_select_cb(self.get(), choose_protocol, nullptr);
  return Ok;
}

Ref list_ciphers(Thread& thread, Context& self) {
  const auto* ciphers = SSL_CTX_get_ciphers(self.get());
  RefVector all;
  for (int i = 0; i < sk_SSL_CIPHER_num(ciphers); ++i) {
    const SSL_CIPHER* cipher = sk_SSL_CIPHER_value(ciphers, i);
    const Value dict = all.emplace_back(KR_TRY(make_dict(thread)));
    char line[256];
    const std::string_view description = SSL_CIPHER_description(cipher, line, sizeof line);
    int algorithm_bits = 0;
    KR_TRY(put(thread, dict, "id", SSL_CIPHER_get_id(cipher)));
    KR_TRY(put(thread, dict, "name", SSL_CIPHER_get_name(cipher)));
    KR_TRY(put(thread, dict, "protocol", SSL_CIPHER_get_version(cipher)));
    KR_TRY(put(thread, dict, "description", description.substr(0, description.find('\n'))));
    KR_TRY(put(thread, dict, "strength_bits", SSL_CIPHER_get_bits(cipher, &algorithm_bits)));
    KR_TRY(put(thread, dict, "alg_bits", algorithm_bits));
    KR_TRY(put(thread, dict, "aead", SSL_CIPHER_is_aead(cipher) != 0));
    for (const auto& [key, number] :
         {IntegerConstant{"symmetric", SSL_CIPHER_get_cipher_nid(cipher)},
          {"digest", SSL_CIPHER_get_digest_nid(cipher)},
          {"kea", SSL_CIPHER_get_kx_nid(cipher)},
          {"auth", SSL_CIPHER_get_auth_nid(cipher)}}) {
      KR_TRY(put(thread, dict, key, text_or_none(thread, number ? OBJ_nid2ln(number) : nullptr)));
    }
  }
  return make_list(thread, all);
}

Ref session_statistics(Thread& thread, Context& self) {
  Ref dict = KR_TRY(make_dict(thread));
#define COUNTER(name) (IntegerConstant{#name, SSL_CTX_sess_##name(self.get())})
  for (const auto& [key, count] :
       {COUNTER(number), COUNTER(connect), COUNTER(connect_good), COUNTER(connect_renegotiate),
        COUNTER(accept), COUNTER(accept_good), COUNTER(accept_renegotiate), COUNTER(hits),
        COUNTER(misses), COUNTER(timeouts), COUNTER(cache_full)}) {
    KR_TRY(put(thread, dict, key, count));
  }
#undef COUNTER
  return dict;
}

void define_properties(const TypeBuilder& type) {
  type.property("protocol", nullptr, [](Context& self) { return self.protocol; });
  type.property("security_level", nullptr,
                [](Context& self) { return SSL_CTX_get_security_level(self.get()); });
  type.property("verify_mode", nullptr, named<verification>, named<set_verification>);
  type.property(
      "check_hostname", nullptr, [](Context& self) { return self.checks_hostname; },
      [](Thread& thread, Context& self, std::optional<bool> checks) {
        return checks ? set_hostname_check(thread, self, *checks)
                      : raise(thread, AttributeError, "cannot delete attribute");
      });
  type.property(
      "options", nullptr, [](Context& self) { return SSL_CTX_get_options(self.get()); },
      named<set_options>);
  type.property(
      "num_tickets", nullptr, [](Context& self) { return SSL_CTX_get_num_tickets(self.get()); },
      named<set_ticket_count>);
  type.property(
      "keylog_filename", nullptr, [](Context& self) { return or_none(self.key_log_path); },
      named<set_key_log>);
  type.property(
      "minimum_version", nullptr,
      [](Context& self) {
        const int version = SSL_CTX_get_min_proto_version(self.get());
        return version == 0 ? kLowestVersion : version;
      },
      named<set_version<false>>);
  type.property(
      "maximum_version", nullptr,
      [](Context& self) {
        const int version = SSL_CTX_get_max_proto_version(self.get());
        return version == 0 ? kHighestVersion : version;
      },
      named<set_version<true>>);
  type.property(
      "_host_flags", nullptr, [](Context& self) { return self.host_flags; },
      [](Context& self, int flags) { self.host_flags = flags; });
  type.property(
      "post_handshake_auth", nullptr, [](Context& self) { return self.authenticates_late; },
      [](Thread& thread, Context& self, std::optional<bool> wanted) -> Status {
        if (!wanted) {
          return raise(thread, AttributeError, "cannot delete attribute");
        }
        self.authenticates_late = *wanted;
        return Ok;
      });
  type.property(
      "verify_flags", nullptr,
      [](Context& self) { return X509_VERIFY_PARAM_get_flags(SSL_CTX_get0_param(self.get())); },
      [](Context& self, int64_t flags) {
        X509_VERIFY_PARAM_clear_flags(SSL_CTX_get0_param(self.get()), ~flags);
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(self.get()), flags);
      });
  type.property(
      "sni_callback", nullptr, [](Context& self) { return or_none(self.name_callback); },
      [](Thread& thread, Context& self, Value callback) -> Status {
        if (self.protocol == kClient) {
          return raise(thread, ValueError, "sni_callback cannot be set on TLS_CLIENT context");
        }
        SSL_CTX_set_tlsext_servername_callback(self.get(), on_server_name);
        return set_callback(thread, self.name_callback, callback);
      });
  type.property(
      "_msg_callback", nullptr, [](Context& self) { return or_none(self.message_callback); },
      [](Thread& thread, Context& self, Value callback) {
        SSL_CTX_set_msg_callback(self.get(), on_message);
        return set_callback(thread, self.message_callback, callback);
      });
}

}  // namespace

Status set_callback(Thread& thread, Ref& slot, Value callback) {
  if (!callback.is_none() && !is_callable(callback.or_else(None))) {
    return raise(thread, TypeError, "not a callable object");
  }
  slot = callback.is_none() ? Value() : callback;
  return Ok;
}

void define_context(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Context>(
      "_ssl._SSLContext", "The settings that connections share.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, protocol, /)", named<construct>);
  type.method("_set_alpn_protocols(self, protos, /)", "Set the application protocols.",
              named<set_protocols>);
  type.method("get_ciphers(self, /)", "Describe the ciphers that are allowed.",
              named<list_ciphers>);
  type.method("session_stats(self, /)", "Count connections and sessions.",
              named<session_statistics>);
  type.method("set_ciphers(self, cipherlist, /)", "Allow these ciphers, in OpenSSL's notation.",
              [](Thread& thread, Context& self, CString list) -> Status {
                return SSL_CTX_set_cipher_list(self.get(), list.text) == 1
                           ? Ok
                           : plain_error(thread, "No cipher can be selected.");
              });
  type.method("set_ecdh_curve(self, name, /)", "Exchange keys on this curve alone.",
              [](Thread& thread, Context& self, SystemText name) -> Status {
                int curve = OBJ_sn2nid(name.text);
                if (curve == NID_undef) {
                  return raise(thread, ValueError, "unknown elliptic curve name '{}'", name.text);
                }
                return require(thread, SSL_CTX_set1_groups(self.get(), &curve, 1));
              });
  define_properties(type);
  define_credentials(type);
  define_preshared_keys(type);
  define_connection(module, type);
}

}  // namespace krait::tls
