// The module's errors, constants and plain functions.
#include <krait/exception_class.h>
#include <openssl/rand.h>

#include "tls.h"

namespace krait::tls {
namespace {

constexpr int kErrorEof = 8;

Value base_error, verification_error, closed_error, want_read_error, want_write_error, system_error,
    eof_error;

// OpenSSL's "wrong version number" is Python's WRONG_VERSION_NUMBER.
std::string to_identifier(std::string text) {
  for (char& character : text) {
    character = std::isalnum(character) ? static_cast<char>(std::toupper(character)) : '_';
  }
  return text;
}

Ref make_error(Thread& thread, Value type, int kind, const char* fallback,
               const std::string& detail = "") {
  const auto code = ERR_peek_last_error();
  ERR_clear_error();
  const char* reason_text = code ? ERR_reason_error_string(code) : nullptr;
  const char* library_text = code ? ERR_lib_error_string(code) : nullptr;
  const std::string reason = to_identifier(reason_text ? reason_text : "");
  std::string library = to_identifier(library_text ? library_text : "");
  library.resize(std::min(library.size(), library.find('_')));
  // A reason that all of OpenSSL's parts share, such as "PEM lib", has no name in Python.
  const bool is_named = reason_text != nullptr && !ERR_COMMON_ERROR(code);
  const Ref message =
      KR_TRY(reason_text ? format(thread, "[{}{}] {}{}", library, is_named ? ": " + reason : "",
                                  type == eof_error ? fallback : reason_text, detail)
                         : make_str(thread, fallback));
  Ref error = KR_TRY(call(thread, type, {Value::from_small_int(kind), message}));
  KR_TRY(set_attribute(thread, error, "reason"_name,
                       KR_TRY(text_or_none(thread, is_named ? reason.c_str() : nullptr))));
  KR_TRY(set_attribute(thread, error, "library"_name,
                       KR_TRY(text_or_none(thread, library_text ? library.c_str() : nullptr))));
  return error;
}

Error throw_error(Thread& thread, Value error) {
  raise_exception(thread, KR_TRY(error));
  return {};
}

Ref make_verification_error(Thread& thread, const Connection& connection) {
  const int64_t code = SSL_get_verify_result(connection.get());
  const bool is_host = code == X509_V_ERR_HOSTNAME_MISMATCH;
  const Ref message =
      KR_TRY(is_host || code == X509_V_ERR_IP_ADDRESS_MISMATCH
                 ? format(thread, "{} mismatch, certificate is not valid for '{}'.",
                          is_host ? "Hostname" : "IP address", or_none(connection.hostname))
                 : make_str(thread, X509_verify_cert_error_string(code)));
  const std::string detail = ": " + std::string(KR_TRY(str_text(thread, message)));
  Ref error = KR_TRY(make_error(thread, verification_error, SSL_ERROR_SSL, "", detail));
  KR_TRY(set_attribute(thread, error, "verify_code"_name, Value::from_small_int(code)));
  KR_TRY(set_attribute(thread, error, "verify_message"_name, message));
  return error;
}

void define_errors(const ModuleBuilder& module) {
  if (!base_error) {
    const KrTypeSpec spec{sizeof(KrTypeSpec), KR_TYPE_SUBCLASSABLE,       "ssl.SSLError",
                          "TLS failed.",      builtin_exception(OSError), 0};
    base_error = make_type(module.thread(), &spec);
    TypeBuilder(module.thread(), base_error)
        .special("__str__(self, /)", [](Thread& thread, Value self) -> Ref {
          const Ref text = KR_TRY(get_attribute(thread, self, "strerror"_name));
          return str_of(thread,
                        text.is_str() ? text : KR_TRY(get_attribute(thread, self, "args"_name)));
        });
  }
  module.attribute("SSLError", base_error);
  define_exception_class(module, verification_error, "ssl.SSLCertVerificationError",
                         "A certificate is not to be trusted.",
                         {base_error, builtin_exception(ValueError)});
  define_exception_class(module, closed_error, "ssl.SSLZeroReturnError",
                         "The peer closed the connection.", {base_error});
  define_exception_class(module, want_read_error, "ssl.SSLWantReadError",
                         "Try again once there is data to read.", {base_error});
  define_exception_class(module, want_write_error, "ssl.SSLWantWriteError",
                         "Try again once there is room to write.", {base_error});
  define_exception_class(module, system_error, "ssl.SSLSyscallError", "The transport failed.",
                         {base_error});
  define_exception_class(module, eof_error, "ssl.SSLEOFError", "The connection was cut short.",
                         {base_error});
}

Ref describe_identifier(Thread& thread, const ASN1_OBJECT* object) {
  const int number = OBJ_obj2nid(object);
  if (number == NID_undef) {
    return raise(thread, ValueError, "Unknown object");
  }
  char dotted[256] = "";
  OBJ_obj2txt(dotted, sizeof dotted, object, 1);
  return make_tuple(
      thread, {Value::from_small_int(number), KR_TRY(text_or_none(thread, OBJ_nid2sn(number))),
               KR_TRY(text_or_none(thread, OBJ_nid2ln(number))),
               KR_TRY(text_or_none(thread, *dotted ? dotted : nullptr))});
}

void define_functions(const ModuleBuilder& module) {
  module.function("txt2obj(txt, name=False)", "Look up an object identifier by its text.",
                  [](Thread& thread, CString given, std::optional<bool> by_name) {
                    const Owned<ASN1_OBJECT, ASN1_OBJECT_free> object(
                        OBJ_txt2obj(given.text, !by_name.value_or(false)));
                    ERR_clear_error();
                    return object ? describe_identifier(thread, object.get())
                                  : raise(thread, ValueError, "unknown object '{}'", given.text);
                  });
  module.function("nid2obj(nid, /)", "Look up an object identifier by OpenSSL's number.",
                  [](Thread& thread, int number) {
                    const ASN1_OBJECT* object = number < 0 ? nullptr : OBJ_nid2obj(number);
                    ERR_clear_error();
                    return object ? describe_identifier(thread, object)
                                  : raise(thread, ValueError, "unknown NID {}", number);
                  });
  module.function("RAND_status()", "Whether the generator is seeded.",
                  [] { return RAND_status() == 1; });
  module.function(
      "RAND_add(string, entropy, /)", "Mix data into the generator.",
      [](Thread& thread, Value data, double entropy) -> Status {
        const Buffer buffer = KR_TRY(Buffer::of(
            thread, data.is_str() ? KR_TRY(encode_system_text(thread, data)) : Ref(data)));
        RAND_add(buffer.data, static_cast<int>(std::min<size_t>(buffer.size, INT_MAX)), entropy);
        return Ok;
      });
  module.function("RAND_bytes(n, /)", "Bytes that are fit for keys.",
                  [](Thread& thread, int count) -> Ref {
                    if (count < 0) {
                      return raise(thread, ValueError, "num must be positive");
                    }
                    std::string bytes(count, '\0');
                    KR_TRY(require(thread, RAND_bytes(writable_data(bytes), count) == 1));
                    return make_bytes(thread, bytes);
                  });
  module.function(
      "get_default_verify_paths()", "Where OpenSSL looks for trusted certificates.",
      [](Thread& thread) -> Ref {
        RefVector parts;
        for (const char* part : {X509_get_default_cert_file_env(), X509_get_default_cert_file(),
                                 X509_get_default_cert_dir_env(), X509_get_default_cert_dir()}) {
          parts.push_back(KR_TRY(decode_system_text(thread, part)));
        }
        return krait::make_tuple(thread, parts);
      });
}

Ref version_parts(Thread& thread, int64_t version) {
  constexpr auto part = Value::from_small_int;
  return make_tuple(thread,
                    {part(version >> 28), part(version >> 20 & 0xff), part(version >> 12 & 0xff),
                     part(version >> 4 & 0xff), part(version & 0xf)});
}

#define ALERT(name) (IntegerConstant{"ALERT_DESCRIPTION_" #name, SSL_AD_##name})
#define OPTION(name) (IntegerConstant{"OP_" #name, SSL_OP_##name})
#define HOST_FLAG(name) (IntegerConstant{"HOSTFLAG_" #name, X509_CHECK_FLAG_##name})

void define_numbers(const ModuleBuilder& module) {
  define_constants(module, {KR_NAMED(SSL_ERROR_ZERO_RETURN),
                            KR_NAMED(SSL_ERROR_WANT_READ),
                            KR_NAMED(SSL_ERROR_WANT_WRITE),
                            KR_NAMED(SSL_ERROR_WANT_X509_LOOKUP),
                            KR_NAMED(SSL_ERROR_SYSCALL),
                            KR_NAMED(SSL_ERROR_SSL),
                            KR_NAMED(SSL_ERROR_WANT_CONNECT),
                            {"SSL_ERROR_EOF", kErrorEof},
                            {"SSL_ERROR_INVALID_ERROR_CODE", 10}});
  define_constants(module, {ALERT(CLOSE_NOTIFY),
                            ALERT(UNEXPECTED_MESSAGE),
                            ALERT(BAD_RECORD_MAC),
                            ALERT(RECORD_OVERFLOW),
                            ALERT(DECOMPRESSION_FAILURE),
                            ALERT(HANDSHAKE_FAILURE),
                            ALERT(BAD_CERTIFICATE),
                            ALERT(UNSUPPORTED_CERTIFICATE),
                            ALERT(CERTIFICATE_REVOKED),
                            ALERT(CERTIFICATE_EXPIRED),
                            ALERT(CERTIFICATE_UNKNOWN),
                            ALERT(CERTIFICATE_UNOBTAINABLE),
                            ALERT(ILLEGAL_PARAMETER),
                            ALERT(UNKNOWN_CA),
                            ALERT(ACCESS_DENIED),
                            ALERT(DECODE_ERROR),
                            ALERT(DECRYPT_ERROR),
                            ALERT(PROTOCOL_VERSION),
                            ALERT(INSUFFICIENT_SECURITY),
                            ALERT(INTERNAL_ERROR),
                            ALERT(USER_CANCELLED),
                            ALERT(NO_RENEGOTIATION),
                            ALERT(UNSUPPORTED_EXTENSION),
                            ALERT(UNRECOGNIZED_NAME),
                            ALERT(BAD_CERTIFICATE_STATUS_RESPONSE),
                            ALERT(BAD_CERTIFICATE_HASH_VALUE),
                            ALERT(UNKNOWN_PSK_IDENTITY)});
  define_constants(
      module,
      {OPTION(ALL), OPTION(NO_SSLv2), OPTION(NO_SSLv3), OPTION(NO_TLSv1), OPTION(NO_TLSv1_1),
       OPTION(NO_TLSv1_2), OPTION(NO_TLSv1_3), OPTION(NO_TICKET), OPTION(NO_COMPRESSION),
       OPTION(NO_RENEGOTIATION), OPTION(CIPHER_SERVER_PREFERENCE), OPTION(SINGLE_DH_USE),
       OPTION(LEGACY_SERVER_CONNECT), OPTION(SINGLE_ECDH_USE), OPTION(ENABLE_MIDDLEBOX_COMPAT),
       OPTION(IGNORE_UNEXPECTED_EOF), OPTION(ENABLE_KTLS)});
  define_constants(module, {HOST_FLAG(ALWAYS_CHECK_SUBJECT), HOST_FLAG(NEVER_CHECK_SUBJECT),
                            HOST_FLAG(NO_WILDCARDS), HOST_FLAG(NO_PARTIAL_WILDCARDS),
                            HOST_FLAG(MULTI_LABEL_WILDCARDS), HOST_FLAG(SINGLE_LABEL_SUBDOMAINS)});
  define_constants(module,
                   {{"CERT_NONE", kNoCertificate},
                    {"CERT_OPTIONAL", kOptionalCertificate},
                    {"CERT_REQUIRED", kRequiredCertificate},
                    {"VERIFY_DEFAULT", 0},
                    {"VERIFY_CRL_CHECK_LEAF", X509_V_FLAG_CRL_CHECK},
                    {"VERIFY_CRL_CHECK_CHAIN", X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL},
                    {"VERIFY_X509_STRICT", X509_V_FLAG_X509_STRICT},
                    {"VERIFY_ALLOW_PROXY_CERTS", X509_V_FLAG_ALLOW_PROXY_CERTS},
                    {"VERIFY_X509_TRUSTED_FIRST", X509_V_FLAG_TRUSTED_FIRST},
                    {"VERIFY_X509_PARTIAL_CHAIN", X509_V_FLAG_PARTIAL_CHAIN},
                    {"PROTOCOL_SSLv23", kAnyTls},
                    {"PROTOCOL_TLS", kAnyTls},
                    {"PROTOCOL_TLS_CLIENT", kClient},
                    {"PROTOCOL_TLS_SERVER", kServer},
                    {"PROTOCOL_TLSv1", kTls1},
                    {"PROTOCOL_TLSv1_1", kTls11},
                    {"PROTOCOL_TLSv1_2", kTls12},
                    {"PROTO_MINIMUM_SUPPORTED", kLowestVersion},
                    {"PROTO_MAXIMUM_SUPPORTED", kHighestVersion},
                    {"PROTO_SSLv3", SSL3_VERSION},
                    {"PROTO_TLSv1", TLS1_VERSION},
                    {"PROTO_TLSv1_1", TLS1_1_VERSION},
                    {"PROTO_TLSv1_2", TLS1_2_VERSION},
                    {"PROTO_TLSv1_3", TLS1_3_VERSION},
                    {"ENCODING_PEM", X509_FILETYPE_PEM},
                    {"ENCODING_DER", X509_FILETYPE_ASN1}});
}

}  // namespace

Error plain_error(Thread& thread, const char* message) {
  ERR_clear_error();
  return throw_error(thread, make_error(thread, base_error, 0, message));
}

Error library_error(Thread& thread) {
  const auto first = ERR_peek_error();
  if (ERR_SYSTEM_ERROR(first)) {  // such as a missing file
    ERR_clear_error();
    return os_error(thread, ERR_GET_REASON(first));
  }
  return throw_error(thread, make_error(thread, base_error, ERR_GET_REASON(ERR_peek_last_error()),
                                        "unknown error"));
}

Error connection_error(Thread& thread, const Connection& connection, int kind) {
  const int reason = ERR_GET_REASON(ERR_peek_last_error());
  const auto fail = [&](Value type, const char* text) {
    return throw_error(thread, make_error(thread, type, kind, text));
  };
  if (kind == SSL_ERROR_ZERO_RETURN) {
    return fail(closed_error, "TLS/SSL connection has been closed (EOF)");
  }
  if (kind == SSL_ERROR_WANT_READ) {
    return fail(want_read_error, "The operation did not complete (read)");
  }
  if (kind == SSL_ERROR_WANT_WRITE) {
    return fail(want_write_error, "The operation did not complete (write)");
  }
  if (kind == SSL_ERROR_SYSCALL && reason == 0 && errno != 0) {
    return os_error(thread);
  }
  if (reason == SSL_R_UNEXPECTED_EOF_WHILE_READING || (kind == SSL_ERROR_SYSCALL && reason == 0)) {
    kind = kErrorEof;
    return fail(eof_error, "EOF occurred in violation of protocol");
  }
  if (reason == SSL_R_CERTIFICATE_VERIFY_FAILED) {
    return throw_error(thread, make_verification_error(thread, connection));
  }
  return fail(kind == SSL_ERROR_SYSCALL ? system_error : base_error,
              "A failure in the SSL library occurred");
}

}  // namespace krait::tls

KRAIT_MODULE(_ssl, module) {
  using namespace krait;
  using namespace krait::tls;
  define_errors(module);
  define_functions(module);
  define_numbers(module);
  define_certificates(module);
  define_memory_bio(module);
  define_context(module);
  for (const char* name : {"HAS_SNI", "HAS_TLS_UNIQUE", "HAS_ECDH", "HAS_ALPN", "HAS_TLSv1",
                           "HAS_TLSv1_1", "HAS_TLSv1_2", "HAS_TLSv1_3", "HAS_PHA", "HAS_PSK"}) {
    module.attribute(name, true);
  }
  for (const char* name : {"HAS_NPN", "HAS_SSLv2", "HAS_SSLv3"}) {
    module.attribute(name, false);
  }
  module.attribute("_DEFAULT_CIPHERS", kDefaultCiphers);
  module.attribute("OPENSSL_VERSION", OpenSSL_version(OPENSSL_VERSION));
  module.attribute("OPENSSL_VERSION_NUMBER", OpenSSL_version_num());
  module.attribute("OPENSSL_VERSION_INFO",
                   version_parts(module.thread(), static_cast<int64_t>(OpenSSL_version_num())));
  module.attribute("_OPENSSL_API_VERSION", version_parts(module.thread(), OPENSSL_VERSION_NUMBER));
}
