// How a connection's bytes move, and how OpenSSL calls back into Python meanwhile.
#include <krait/waiting.h>
#include <poll.h>
#include <sys/socket.h>

#include "tls.h"

namespace krait::tls {
namespace {

Connection& connection_of(BIO* stream) {
  return *static_cast<Connection*>(BIO_get_data(stream));
}

// Methods of `_socket.socket` itself, which run no Python code: a subclass's must not be asked.
Value fileno_method;
Value gettimeout_method;

Status find_socket_methods(Thread& thread) {
  const Ref type =
      KR_TRY(get_attribute(thread, KR_TRY(import_module(thread, "_socket")), "socket"_name));
  replace(fileno_method, KR_TRY(get_attribute(thread, type, "fileno"_name)));
  replace(gettimeout_method, KR_TRY(get_attribute(thread, type, "gettimeout"_name)));
  return Ok;
}

// -1 if the socket is closed. Any wait or callback may close it, and the next file to be opened
// then takes its number, so this is asked for each system call.
int descriptor_of(Thread& thread, const Connection& connection) {
  const Ref socket = referent(thread, connection.socket);
  const Ref number = socket ? call(thread, fileno_method, {socket}) : Ref();
  if (!number.is_small_int()) {
    take_exception(thread);
    return -1;
  }
  return static_cast<int>(number.small_int());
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
    const int descriptor = descriptor_of(*connection.driver, connection);
    const ssize_t count = recv(descriptor, data, size, MSG_DONTWAIT);
    connection.has_read_end = count == 0;
    return finish_transfer(stream, count, BIO_FLAGS_READ);
  });
  BIO_meth_set_write(method, [](BIO* stream, const char* data, int size) {
    const Connection& connection = connection_of(stream);
    const int descriptor = descriptor_of(*connection.driver, connection);
    return finish_transfer(stream, send(descriptor, data, size, MSG_DONTWAIT | MSG_NOSIGNAL),
                           BIO_FLAGS_WRITE);
  });
  BIO_meth_set_ctrl(method, [](BIO* stream, int command, long /*number*/, void* /*data*/) -> long {
    return command == BIO_CTRL_FLUSH ||
           (command == BIO_CTRL_EOF && connection_of(stream).has_read_end);
  });
  return method;
}

// In seconds: zero for memory, which cannot be waited for, and negative for ever.
Result<double> timeout_of(Thread& thread, const Connection& connection, Value socket) {
  if (!connection.socket) {
    return 0;
  }
  if (socket.is_none()) {
    return plain_error(thread, "Underlying socket connection gone");
  }
  const Ref seconds = KR_TRY(call(thread, gettimeout_method, {socket}));
  return seconds.is_none() ? -1 : to_double(thread, seconds);
}

// It may return early. `poll` knows a socket by its number alone, and would sleep on if that were
// closed and given to another.
Status wait(Thread& thread, int descriptor, bool reads, Deadline deadline) {
  constexpr int kLongestSleep = 1000;
  pollfd request{descriptor, static_cast<int16_t>(reads ? POLLIN : POLLOUT), 0};
  const int left = deadline.milliseconds_left();
  const int sleep = left < 0 ? kLongestSleep : std::min(left, kLongestSleep);
  if (without_gil(thread, [&] { return poll(&request, 1, sleep); }) < 0 && errno != EINTR) {
    return os_error(thread);
  }
  return poll_interrupts(thread);
}

// What `SSL_get_error` says of one try.
Result<int> try_once(Thread& thread, Connection& connection,
                     const std::function<int()>& operation) {
  const auto guard = KR_TRY(connection.call_lock.acquire(thread, connection));
  if (connection.socket && descriptor_of(thread, connection) < 0) {
    return plain_error(thread, "Underlying socket has been closed.");
  }
  ERR_clear_error();
  errno = 0;
  connection.driver = &thread;
  const int result = operation();
  connection.driver = nullptr;
  if (connection.callback_error) {
    return restore_exception(thread, std::exchange(connection.callback_error, {}));
  }
  return SSL_get_error(connection.get(), result);
}

Ref callback_subject(Thread& thread, Connection& connection) {
  return connection.owner || connection.socket
             ? referent(thread, connection.owner ? connection.owner : connection.socket)
             : Ref(connection);
}

}  // namespace

Result<BIO*> make_socket_stream(Thread& thread, Connection& connection, Value socket) {
  KR_TRY(gettimeout_method ? Ok : find_socket_methods(thread));
  KR_TRY(call(thread, fileno_method, {socket}));  // raises TypeError for any other object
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
  const double timeout = KR_TRY(timeout_of(thread, connection, socket));
  const Deadline deadline(timeout);
  while (true) {
    const int kind = KR_TRY(try_once(thread, connection, operation));
    if (kind == SSL_ERROR_NONE || kind == SSL_ERROR_ZERO_RETURN) {
      return kind == SSL_ERROR_NONE;
    }
    if (timeout == 0 || (kind != SSL_ERROR_WANT_READ && kind != SSL_ERROR_WANT_WRITE)) {
      return connection_error(thread, connection, kind);
    }
    if (deadline.has_passed()) {
      return raise(thread, TimeoutError, "The {} operation timed out", activity);
    }
    KR_TRY(wait(thread, descriptor_of(thread, connection), kind == SSL_ERROR_WANT_READ, deadline));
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
                  return plain_error(thread, "cannot write() after write_eof()");
                }
                if (data.size > INT_MAX) {  // OpenSSL would take a part
                  return raise(thread, OverflowError, "string longer than {} bytes", INT_MAX);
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
