// The type `socket`.
#include <sys/ioctl.h>
#include <unistd.h>

#include "waiter.h"

namespace krait::sockets {
namespace {

Status set_timeout(Thread& thread, Socket& self, double seconds) {
  self.timeout = seconds;
  int is_non_blocking = seconds >= 0 ? 1 : 0;
  return check(thread, ioctl(self.descriptor, FIONBIO, &is_non_blocking));
}

Result<int> read_option(Thread& thread, int descriptor, int level, int option) {
  int number = 0;
  socklen_t size = sizeof number;
  KR_TRY(check(thread, getsockopt(descriptor, level, option, &number, &size)));
  return number;
}

Status adopt(Thread& thread, Socket& self, int descriptor, int family, int type, int protocol) {
  const auto known = [&](int given, int option) -> Result<int> {
    return given != -1 ? given : read_option(thread, descriptor, SOL_SOCKET, option);
  };
  const int own_type = KR_TRY(read_option(thread, descriptor, SOL_SOCKET, SO_TYPE));
  self.family = KR_TRY(known(family, SO_DOMAIN));
  self.protocol = KR_TRY(known(protocol, SO_PROTOCOL));
  self.type = type != -1 ? type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC) : own_type;
  self.descriptor = descriptor;
  self.timeout = type != -1 && (type & SOCK_NONBLOCK) != 0 ? 0 : default_timeout;
  return self.timeout >= 0 ? set_timeout(thread, self, self.timeout) : Ok;
}

Status initialize(Thread& thread, Socket& self, std::optional<int> given_family,
                  std::optional<int> given_type, std::optional<int> given_protocol, Value given) {
  int family = given_family.value_or(-1);
  int type = given_type.value_or(-1);
  int protocol = given_protocol.value_or(-1);
  constexpr auto number = Value::from_small_int;
  KR_TRY(
      audit(thread, {"socket.__new__"_name, self, number(family), number(type), number(protocol)}));
  if (!given.is_absent_or_none()) {
    const int descriptor = KR_TRY(to_c_int(thread, given));
    return descriptor < 0 ? raise(thread, ValueError, "negative file descriptor")
                          : adopt(thread, self, descriptor, family, type, protocol);
  }
  family = family != -1 ? family : AF_INET;
  type = type != -1 ? type : SOCK_STREAM;
  protocol = protocol != -1 ? protocol : 0;
  const int descriptor = KR_TRY(checked(thread, socket(family, type | SOCK_CLOEXEC, protocol)));
  return adopt(thread, self, descriptor, family, type, protocol);
}

Ref make_pair(Thread& thread, std::optional<int> given_family, std::optional<int> given_type,
              std::optional<int> protocol) {
  const int family = given_family.value_or(AF_UNIX);
  const int type = given_type.value_or(SOCK_STREAM);
  const RefTo<Socket> ends[] = {KR_TRY(create<Socket>(thread)), KR_TRY(create<Socket>(thread))};
  int descriptors[2];
  KR_TRY(check(thread, socketpair(family, type | SOCK_CLOEXEC, protocol.value_or(0), descriptors)));
  for (size_t i = 0; i < 2; ++i) {
    KR_TRY(adopt(thread, *ends[i], descriptors[i], family, type, protocol.value_or(0)));
  }
  return make_tuple(thread, {ends[0], ends[1]});
}

Status close_descriptor(Thread& thread, int descriptor) {
  const int result = without_gil(thread, [&] { return close(descriptor); });
  return result == 0 || errno == ECONNRESET ? Ok : os_error(thread);
}

Status close_socket(Thread& thread, Socket& self) {
  return self.descriptor < 0 ? Ok : close_descriptor(thread, self.descriptor.exchange(-1));
}

Status finalize(Thread& thread, Socket& self) {
  if (self.descriptor >= 0) {
    warn_of_resource(thread, format(thread, "unclosed {!r}", Value(self)));
  }
  return close_socket(thread, self);
}

// Returns the error's number, or zero. An interrupted attempt goes on in the background.
Result<int> try_to_connect(Thread& thread, Socket& self, Value given, const char* caller) {
  Address address = KR_TRY(address_from(thread, self.family, self.protocol, given, caller));
  KR_TRY(audit(thread, {"socket.connect"_name, self, given}));
  const Waiter waiter(thread, self);
  const auto start = [&] { return connect(self.descriptor, address.data(), address.size); };
  if (without_gil(thread, start) == 0) {
    return 0;
  }
  const int number = errno;
  KR_TRY(number == EINTR ? handle_interrupts(thread) : Ok);
  if (self.timeout == 0 || (number != EINTR && (number != EINPROGRESS || self.timeout < 0))) {
    return number;
  }
  KR_TRY(waiter.wait(POLLOUT));
  return self.descriptor < 0 ? EBADF : read_option(thread, self.descriptor, SOL_SOCKET, SO_ERROR);
}

// The name of a local socket is a file, which may be slow to make.
Status bind_to(Thread& thread, Socket& self, Value given) {
  Address address = KR_TRY(address_from(thread, self.family, self.protocol, given, "bind"));
  KR_TRY(audit(thread, {"socket.bind"_name, self, given}));
  return perform(thread, [&] { return bind(self.descriptor, address.data(), address.size); });
}

Ref accept_connection(Thread& thread, Socket& self) {
  const Waiter waiter(thread, self);
  KR_TRY(self.timeout > 0 ? waiter.wait(POLLIN) : Ok);  // `accept` has no flag against waiting
  Address peer;
  const int64_t accepted = KR_TRY(waiter.run(POLLIN, 0, [&](int descriptor, int /*flags*/) {
    return accept4(descriptor, peer.data(), &peer.size, SOCK_CLOEXEC);
  }));
  return make_tuple(thread, {Value::from_small_int(accepted),
                             KR_TRY(describe_address(thread, peer, self.protocol))});
}

template <int (*Get)(int, sockaddr*, socklen_t*)>
Ref get_address(Thread& thread, Socket& self) {
  Address address;
  KR_TRY(check(thread, Get(self.descriptor, address.data(), &address.size)));
  return describe_address(thread, address, self.protocol);
}

bool has_wide_options(const Socket& self, int level) {
  return self.family == AF_VSOCK && level == AF_VSOCK;
}

Ref get_option(Thread& thread, Socket& self, int level, int option, std::optional<int> length) {
  if (length.value_or(0) == 0 && has_wide_options(self, level)) {
    uint64_t number = 0;
    socklen_t size = sizeof number;
    KR_TRY(check(thread, getsockopt(self.descriptor, level, option, &number, &size)));
    return make_unsigned(thread, number);
  }
  if (length.value_or(0) == 0) {
    return make_int(thread, KR_TRY(read_option(thread, self.descriptor, level, option)));
  }
  char data[1024];
  socklen_t size = *length;
  if (size > sizeof data) {
    return raise(thread, OSError, "getsockopt buflen out of range");
  }
  KR_TRY(check(thread, getsockopt(self.descriptor, level, option, data, &size)));
  return make_bytes(thread, {data, size});
}

Status set_option(Thread& thread, Socket& self, int level, int option, Value value,
                  std::optional<int> length) {
  const auto set = [&](const void* data, size_t size) {
    return check(thread, setsockopt(self.descriptor, level, option, data, size));
  };
  if (length) {
    return value.is_none()
               ? set(nullptr, *length)
               : raise(thread, TypeError, "setsockopt() takes a length only after None");
  }
  if (value.is_int() && has_wide_options(self, level)) {
    const int64_t number = KR_TRY(to_int64(thread, value));
    return set(&number, sizeof number);
  }
  if (KR_TRY(has_index(thread, value))) {
    const int number = KR_TRY(to_c_int(thread, value));
    return set(&number, sizeof number);
  }
  const Buffer data = KR_TRY(Buffer::of(thread, value));
  return set(data.data, data.size);
}

void define_connections(const TypeBuilder& type) {
  type.method("bind(self, address, /)", "Give the socket its own address.", named<bind_to>);
  type.method("listen(self, backlog=128, /)", "Start to take connections.",
              [](Thread& thread, Socket& self, std::optional<int> backlog) {
                return check(thread, listen(self.descriptor, std::max(backlog.value_or(128), 0)));
              });
  type.method("_accept(self, /)", "Return the descriptor and the address of the next connection.",
              named<accept_connection>);
  type.method("connect(self, address, /)", "Connect to an address.",
              [](Thread& thread, Socket& self, Value address) -> Status {
                const int number = KR_TRY(try_to_connect(thread, self, address, "connect"));
                return number == 0 ? Ok : os_error(thread, number);
              });
  type.method("connect_ex(self, address, /)", "Connect, and return an error's number or zero.",
              [](Thread& thread, Socket& self, Value address) -> Result<int> {
                Result<int> number = try_to_connect(thread, self, address, "connect_ex");
                return catch_exception(thread, TimeoutError) ? EAGAIN : number;
              });
  type.method("shutdown(self, how, /)", "Stop receiving, sending or both.",
              [](Thread& thread, Socket& self, int how) {
                return check(thread, shutdown(self.descriptor, how));
              });
  type.method("getsockname(self, /)", "Return this end's address.",
              named<get_address<getsockname>>);
  type.method("getpeername(self, /)", "Return the other end's address.",
              named<get_address<getpeername>>);
}

void define_settings(const TypeBuilder& type) {
  type.method("settimeout(self, timeout, /)", "Limit each operation to some seconds, or None.",
              [](Thread& thread, Socket& self, Value seconds) -> Status {
                return set_timeout(thread, self, KR_TRY(timeout_from(thread, seconds)));
              });
  const auto get_timeout = [](Thread& thread, Socket& self) {
    return describe_timeout(thread, self.timeout);
  };
  type.method("gettimeout(self, /)", "Return that limit.", get_timeout);
  type.property("timeout", nullptr, get_timeout);
  type.method("setblocking(self, flag, /)", "Set the timeout to None, or to zero.",
              [](Thread& thread, Socket& self, bool blocks) {
                return set_timeout(thread, self, blocks ? kNoTimeout : 0);
              });
  type.method("getblocking(self, /)", "Return whether operations wait.",
              [](Socket& self) { return self.timeout != 0; });
  type.method("getsockopt(self, level, option, buffersize=0, /)", "Return an option's value.",
              named<get_option>);
  type.method("setsockopt(self, level, option, value, optlen=<unrepresentable>, /)",
              "Set an option.", named<set_option>);
  type.property("family", nullptr, [](Socket& self) { return self.family; });
  type.property("type", nullptr, [](Socket& self) { return self.type; });
  type.property("proto", nullptr, [](Socket& self) { return self.protocol; });
}

}  // namespace

Result<double> timeout_from(Thread& thread, Value given) {
  const double seconds =
      given.is_none() ? kNoTimeout : KR_TRY(to_timeout(thread, given, Deadline::kMostSeconds));
  if (!given.is_none() && seconds < 0) {
    return raise(thread, ValueError, "Timeout value out of range");
  }
  return given.is_none() ? kNoTimeout : std::ceil(std::abs(seconds) * 1e9) / 1e9;  // in nanoseconds
}

void define_socket(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Socket>("_socket.socket", "One end of a connection.", KR_TYPE_SUBCLASSABLE);
  module.attribute("SocketType", type.owner());
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Socket>(thread, cls); });
  type.special("__init__(self, /, family=-1, type=-1, proto=-1, fileno=None)", named<initialize>);
  type.special("__del__(self, /)", named<finalize>);
  type.special("__repr__(self, /)", [](Thread& thread, Socket& self) {
    return format(thread, "<socket object, fd={}, family={}, type={}, proto={}>",
                  self.descriptor.load(), self.family, self.type, self.protocol);
  });
  type.method("close(self, /)", "Close the socket.", named<close_socket>);
  type.method("fileno(self, /)", "Return the descriptor, or -1.",
              [](Socket& self) { return self.descriptor.load(); });
  type.method("detach(self, /)", "Return the descriptor, and forget it without closing it.",
              [](Socket& self) { return self.descriptor.exchange(-1); });
  define_connections(type);
  define_transfers(type);
  define_settings(type);
  define_messages(module, type);
  module.function("socketpair(family=1, type=1, proto=0, /)", "Return two connected sockets.",
                  named<make_pair>);
  module.function("close(integer, /)", "Close a socket's descriptor.", named<close_descriptor>);
}

}  // namespace krait::sockets
