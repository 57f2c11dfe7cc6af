// How a connection's bytes move, and how OpenSSL calls back into Python meanwhile.
#include <poll.h>
#include <sys/socket.h>

#include <chrono>
#include <cmath>

#include "tls.h"

namespace krait::tls {
namespace {

Connection& connection_of(BIO* stream) {
  return *static_cast<Connection*>(BIO_get_data(stream));
}

int finish_transfer(BIO* stream, ssize_t count, int direction) {
  BIO_clear_retry_flags(stream);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
    BIO_set_flags(stream, BIO_FLAGS_SHOULD_RETRY | direction);
  }
  return static_cast<int>(count);
}

// Unlike OpenSSL's own socket stream, this does not block even if the socket does.
BIO_METHOD* make_socket_method() {
  BIO_METHOD* method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "socket");
  BIO_meth_set_read(method, [](BIO* stream, char* data, int size) {
    Connection& connection = connection_of(stream);
    const ssize_t count = recv(connection.descriptor, data, size, MSG_DONTWAIT);
    connection.has_read_end = count == 0;
    return finish_transfer(stream, count, BIO_FLAGS_READ);
  });
  BIO_meth_set_write(method, [](BIO* stream, const char* data, int size) {
    return finish_transfer(
        stream, send(connection_of(stream).descriptor, data, size, MSG_DONTWAIT | MSG_NOSIGNAL),
        BIO_FLAGS_WRITE);
  });
  BIO_meth_set_ctrl(method, [](BIO* stream, int command, long /*number*/, void* /*data*/) -> long {
    return command == BIO_CTRL_FLUSH ||
           (command == BIO_CTRL_EOF && connection_of(stream).has_read_end);
  });
  return method;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Another thread may have closed the socket, and its number may be some other file's by now.
Status refresh_descriptor(Thread& thread, Connection& connection, Value socket) {
  if (socket.is_none()) {
    return library_error(thread, "Underlying socket connection gone");
  }
  connection.descriptor =
      KR_TRY(to_c_int(thread, KR_TRY(call_method(thread, "fileno"_name, {socket}))));
  return connection.descriptor < 0 ? library_error(thread, "Underlying socket has been closed.")
                                   : Ok;
}

Status wait(Thread& thread, int descriptor, bool reads, double deadline, const char* activity) {
  pollfd request{descriptor, static_cast<int16_t>(reads ? POLLIN : POLLOUT), 0};
  if (now() >= deadline) {
    return raise(thread, TimeoutError, "The {} operation timed out", activity);
  }
  return perform(thread, [&] {
    return poll(&request, 1,
                static_cast<int>(std::clamp(std::ceil((deadline - now()) * 1000), 0.0, 1e9)));
  });
}

Ref callback_subject(Thread& thread, Connection& connection) {
  return connection.owner || connection.socket
             ? referent(thread, connection.owner ? connection.owner : connection.socket)
             : Ref(connection);
}

}  // namespace

Result<BIO*> make_socket_stream(Thread& thread, Connection& connection) {
  static const BIO_METHOD* const method = make_socket_method();
  BIO* stream = BIO_new(method);
  KR_TRY(require(thread, stream != nullptr));
  BIO_set_data(stream, &connection);
  BIO_set_init(stream, 1);
  return stream;
}

Ref referent(Thread& thread, Value reference) {
  return reference ? call(thread, reference, {}) : Ref(None);
}

Result<bool> drive(Thread& thread, Connection& connection, const char* activity,
                   const std::function<int()>& operation) {
  const Ref socket = KR_TRY(referent(thread, connection.socket));
  double timeout = 0;
  if (!socket.is_none()) {
    const Ref given = KR_TRY(call_method(thread, "gettimeout"_name, {socket}));
    timeout = given.is_none() ? INFINITY : KR_TRY(to_double(thread, given));
  }
  const double deadline = now() + timeout;
  while (true) {
    KR_TRY(connection.socket ? refresh_descriptor(thread, connection, socket) : Ok);
    if (connection.driver != nullptr) {
      return raise(thread, RuntimeError, "the TLS connection is in use by a callback");
    }
    ERR_clear_error();
    errno = 0;
    connection.driver = &thread;
    const int result = operation();
    connection.driver = nullptr;
    if (connection.callback_error) {
      return restore_exception(thread, std::exchange(connection.callback_error, {}));
    }
    if (result > 0) {
      return true;
    }
    const int kind = SSL_get_error(connection.get(), result);
    if (kind == SSL_ERROR_ZERO_RETURN) {
      return false;
    }
    if (timeout == 0 || (kind != SSL_ERROR_WANT_READ && kind != SSL_ERROR_WANT_WRITE)) {
      return connection_error(thread, connection, kind);
    }
    KR_TRY(wait(thread, connection.descriptor, kind == SSL_ERROR_WANT_READ, deadline, activity));
  }
}

int on_server_name(SSL* ssl, int* alert, void* /*unused*/) {
  Connection& connection = Connection::of(ssl);
  const RefTo<Context> context = connection.context;
  const Ref callback = context->name_callback;
  if (!callback) {
    return SSL_TLSEXT_ERR_OK;
  }
  Thread& thread = *connection.driver;
  const Ref subject = callback_subject(thread, connection);
  if (subject.is_none()) {
    *alert = SSL_AD_INTERNAL_ERROR;
    return SSL_TLSEXT_ERR_ALERT_FATAL;
  }
  const Ref verdict = [&]() -> Ref {
    const Ref name =
        KR_TRY(text_or_none(thread, SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name)));
    return call(thread, callback, {KR_TRY(subject), name, context});
  }();
  if (verdict.is_none()) {
    return SSL_TLSEXT_ERR_OK;
  }
  Result<int> number = verdict ? to_c_int(thread, verdict) : Error{};
  *alert = number.ok() ? number.value()
           : verdict   ? SSL_AD_INTERNAL_ERROR
                       : SSL_AD_HANDSHAKE_FAILURE;
  if (!number.ok()) {
    report_unraisable(thread, "Exception ignored in ssl servername callback"_name);
  }
  return SSL_TLSEXT_ERR_ALERT_FATAL;
}

void on_message(int is_written, int version, int content, const void* data, size_t size, SSL* ssl,
                void* /*unused*/) {
  Connection& connection = Connection::of(ssl);
  const Ref callback = connection.context->message_callback;
  if (!callback || connection.driver == nullptr || size == 0) {
    return;
  }
  const auto* bytes = static_cast<const uint8_t*>(data);
  int kind = content == SSL3_RT_ALERT && size > 1 ? bytes[1] : bytes[0];
  if (content == SSL3_RT_CHANGE_CIPHER_SPEC) {
    kind = SSL3_MT_CHANGE_CIPHER_SPEC;
  } else if (content == SSL3_RT_HEADER && size > 2) {
    version = bytes[1] << 8 | bytes[2];
  }
  Thread& thread = *connection.driver;
  const auto report = [&]() -> Ref {
    return call(
        thread, callback,
        {KR_TRY(callback_subject(thread, connection)), is_written ? "write"_name : "read"_name,
         Value::from_small_int(version), Value::from_small_int(content),
         Value::from_small_int(kind), KR_TRY(bytes_of(thread, data, size))});
  };
  if (!report()) {
    connection.callback_error = take_exception(thread);
  }
}

void define_memory_bio(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<MemoryBio>("_ssl.MemoryBIO", "A queue of bytes that stands in for a socket.");
  type.constructor("__new__(cls, /)", [](Thread& thread, Value cls) -> Ref {
    RefTo<MemoryBio> self = KR_TRY(create<MemoryBio>(thread, cls));
    self->stream.reset(BIO_new(BIO_s_mem()));
    KR_TRY(require(thread, self->stream != nullptr));
    BIO_set_mem_eof_return(self->stream.get(), -1);  // empty means "not yet"
    BIO_set_retry_read(self->stream.get());
    return self;
  });
  type.method("read(self, size=-1, /)", "Take up to size bytes.",
              [](Thread& thread, MemoryBio& self, std::optional<int> most) {
                std::string bytes(
                    std::min<size_t>(most.value_or(-1), BIO_ctrl_pending(self.stream.get())), '\0');
                size_t count = 0;
                BIO_read_ex(self.stream.get(), bytes.data(), bytes.size(), &count);
                return bytes_of(thread, bytes.data(), count);
              });
  type.method("write(self, b, /)", "Add bytes.",
              [](Thread& thread, MemoryBio& self, Buffer data) -> Result<size_t> {
                if (BIO_test_flags(self.stream.get(), BIO_FLAGS_IN_EOF)) {
                  return library_error(thread, "cannot write() after write_eof()");
                }
                size_t count = 0;
                KR_TRY(require(thread, data.size == 0 || BIO_write_ex(self.stream.get(), data.data,
                                                                      data.size, &count)));
                return count;
              });
  type.method("write_eof(self, /)", "Say that no more bytes will come.", [](MemoryBio& self) {
    BIO_set_flags(self.stream.get(), BIO_FLAGS_IN_EOF);
    BIO_clear_retry_flags(self.stream.get());
    BIO_set_mem_eof_return(self.stream.get(), 0);
  });
  type.property("pending", "How many bytes wait.",
                [](MemoryBio& self) { return BIO_ctrl_pending(self.stream.get()); });
  type.property("eof", "Whether all bytes have come, and been read.", [](MemoryBio& self) {
    return BIO_ctrl_pending(self.stream.get()) == 0 &&
           BIO_test_flags(self.stream.get(), BIO_FLAGS_IN_EOF) != 0;
  });
}

}  // namespace krait::tls
