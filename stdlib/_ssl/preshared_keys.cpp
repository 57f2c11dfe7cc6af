// Handshakes in which both ends prove that they know a key, and need no certificate.
#include "tls.h"

namespace krait::tls {
namespace {

// Returns the key's size. Zero makes the handshake fail, and so does a key that does not fit.
Result<unsigned> copy_key(Thread& thread, Value given, unsigned char* target, unsigned room) {
  const Buffer key = KR_TRY(Buffer::of(thread, given));
  return key.size > room ? 0 : key.bytes().copy(reinterpret_cast<char*>(target), room);
}

// Nothing if the peer's text is not UTF-8, which is no fault of the program's.
std::optional<Ref> decode_name(Thread& thread, const char* text) {
  if (text == nullptr || *text == '\0') {
    return Ref(None);
  }
  const Ref bytes = make_bytes(thread, text);
  Ref name = bytes ? call_method(thread, "decode"_name, {bytes}) : Ref();
  return catch_exception(thread, UnicodeDecodeError) ? std::nullopt : std::optional(name);
}

// Calls back with the peer's name for the key. `take(thread, answer)` gives the key's size.
template <class Take>
unsigned ask_for_key(SSL* ssl, Ref Context::*field, const char* peer_name, Take take) {
  const Connection& connection = Connection::of(ssl);
  const Ref callback = (*connection.context).*field;
  if (!callback) {
    return 0;
  }
  Thread& thread = *connection.driver;
  const auto ask = [&]() -> Result<unsigned> {
    const std::optional<Ref> name = decode_name(thread, peer_name);
    return name ? take(thread, KR_TRY(call(thread, callback, {KR_TRY(*name)}))) : 0;
  };
  Result<unsigned> size = ask();
  if (!size.ok()) {
    report_unraisable(thread, "Exception ignored in ssl PSK callback"_name);
    return 0;
  }
  return size.value();
}

// The callback answers with (identity, key).
unsigned on_client_key(SSL* ssl, const char* hint, char* identity, unsigned identity_room,
                       unsigned char* key, unsigned key_room) {
  const auto take = [&](Thread& thread, Value answer) -> Result<unsigned> {
    const Items parts = answer.is_tuple() ? tuple_items(answer) : Items();
    if (parts.size() != 2 || (!parts[0].is_str() && !parts[0].is_none())) {
      return raise(thread, TypeError, "the PSK callback must return (identity or None, key)");
    }
    const std::string_view name = parts[0].is_none() ? "" : KR_TRY(str_text(thread, parts[0]));
    if (name.size() >= identity_room) {
      return 0;
    }
    identity[name.copy(identity, name.size())] = '\0';
    return copy_key(thread, parts[1], key, key_room);
  };
  return ask_for_key(ssl, &Context::client_key_callback, hint, take);
}

unsigned on_server_key(SSL* ssl, const char* identity, unsigned char* key, unsigned key_room) {
  const auto take = [&](Thread& thread, Value answer) {
    return copy_key(thread, answer, key, key_room);
  };
  return ask_for_key(ssl, &Context::server_key_callback, identity, take);
}

Status set_client_callback(Thread& thread, Context& self, Value callback) {
  if (self.protocol == kServer) {
    return plain_error(thread, "Cannot add PSK client callback to a PROTOCOL_TLS_SERVER context");
  }
  KR_TRY(set_callback(thread, self.client_key_callback, callback));
  SSL_CTX_set_psk_client_callback(self.get(), callback.is_none() ? nullptr : on_client_key);
  return Ok;
}

Status set_server_callback(Thread& thread, Context& self, Value callback, Value given_hint) {
  if (!given_hint.is_absent_or_none() && !given_hint.is_str()) {
    return raise(thread, TypeError, "identity_hint must be str or None, not {!t}", given_hint);
  }
  const CString hint = given_hint.is_str() ? KR_TRY(CString::of(thread, given_hint)) : CString();
  if (self.protocol == kClient) {
    return plain_error(thread, "Cannot add PSK server callback to a PROTOCOL_TLS_CLIENT context");
  }
  if (SSL_CTX_use_psk_identity_hint(self.get(), hint.text) != 1) {
    ERR_clear_error();
    return raise(thread, ValueError, "failed to set server identity hint");
  }
  KR_TRY(set_callback(thread, self.server_key_callback, callback));
  SSL_CTX_set_psk_server_callback(self.get(), callback.is_none() ? nullptr : on_server_key);
  return Ok;
}

}  // namespace

void define_preshared_keys(const TypeBuilder& context) {
  context.method("set_psk_client_callback(self, /, callback)",
                 "Set what gives (identity, key) for a server's hint.", named<set_client_callback>);
  context.method("set_psk_server_callback(self, /, callback, identity_hint=None)",
                 "Set what gives the key for a client's identity.", named<set_server_callback>);
}

}  // namespace krait::tls
