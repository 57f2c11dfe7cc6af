// Sending and receiving plain bytes.
#include <memory>

#include "waiter.h"

namespace krait::sockets {
namespace {

// Asking for no bytes neither waits nor drops a datagram, unless its sender is wanted.
template <bool kNamesSender>
Result<int64_t> receive(Thread& thread, Socket& self, void* data, size_t size, int given_flags,
                        Address& from) {
  if (size == 0 && !kNamesSender) {
    return 0;
  }
  return Waiter(thread, self).run(POLLIN, given_flags, [&](int descriptor, int flags) {
    return recvfrom(descriptor, data, size, flags, from.data(), &from.size);
  });
}

template <bool kNamesSender>
Ref with_sender(Thread& thread, const Socket& self, Ref result, Address& sender) {
  if (!kNamesSender || !result) {
    return result;
  }
  return make_tuple(thread, {result, KR_TRY(describe_address(thread, sender, self.protocol))});
}

template <bool kNamesSender>
Ref receive_bytes(Thread& thread, Socket& self, int64_t size, std::optional<int> flags) {
  if (size < 0) {
    return raise(thread, ValueError, "negative buffersize in recv{}", kNamesSender ? "from" : "");
  }
  const auto data = std::make_unique_for_overwrite<char[]>(size);
  Address sender;
  const int64_t count =
      KR_TRY(receive<kNamesSender>(thread, self, data.get(), size, flags.value_or(0), sender));
  const std::string_view bytes(data.get(), std::min(count, size));
  return with_sender<kNamesSender>(thread, self, make_bytes(thread, bytes), sender);
}

template <bool kNamesSender>
Ref receive_into(Thread& thread, Socket& self, WritableBuffer buffer, std::optional<int64_t> size,
                 std::optional<int> flags) {
  if (size.value_or(0) < 0) {
    return raise(thread, ValueError, "negative buffersize in recv{}_into",
                 kNamesSender ? "from" : "");
  }
  const size_t wanted = size.value_or(0) != 0 ? *size : buffer.size;
  if (wanted > buffer.size) {
    return raise(thread, ValueError,
                 kNamesSender ? "nbytes is greater than the length of the buffer"
                              : "buffer too small for requested bytes");
  }
  Address sender;
  const int64_t count =
      KR_TRY(receive<kNamesSender>(thread, self, buffer.data, wanted, flags.value_or(0), sender));
  return with_sender<kNamesSender>(thread, self, make_int(thread, count), sender);
}

Result<int64_t> send_once(const Waiter& waiter, std::string_view bytes, int given_flags,
                          Address* to = nullptr) {
  return waiter.run(POLLOUT, given_flags, [&](int descriptor, int flags) {
    return sendto(descriptor, bytes.data(), bytes.size(), flags,
                  to != nullptr ? to->data() : nullptr, to != nullptr ? to->size : 0);
  });
}

Status send_all(Thread& thread, Socket& self, Buffer data, std::optional<int> flags) {
  const Waiter waiter(thread, self);
  std::string_view left = data.bytes();
  do {
    left.remove_prefix(KR_TRY(send_once(waiter, left, flags.value_or(0))));
    KR_TRY(poll_interrupts(thread));
    KR_TRY(left.empty() ? Ok : waiter.check_time());
  } while (!left.empty());
  return Ok;
}

Result<int64_t> send_to(Thread& thread, Socket& self, Buffer data, Value second, Value third) {
  const int flags = third.is_absent() ? 0 : KR_TRY(to_c_int(thread, second));
  Address address =
      KR_TRY(address_from(thread, self.family, self.protocol, third.or_else(second), "sendto"));
  KR_TRY(audit(thread, {"socket.sendto"_name, self, third.or_else(second)}));
  return send_once(Waiter(thread, self), data.bytes(), flags, &address);
}

}  // namespace

void define_transfers(const TypeBuilder& type) {
  type.method("recv(self, bufsize, flags=0, /)", "Return up to bufsize bytes.",
              named<receive_bytes<false>>);
  type.method("recvfrom(self, bufsize, flags=0, /)", "Return bytes, and their sender.",
              named<receive_bytes<true>>);
  type.method("recv_into(self, /, buffer, nbytes=0, flags=0)",
              "Fill a buffer, and return the count.", named<receive_into<false>>);
  type.method("recvfrom_into(self, /, buffer, nbytes=0, flags=0)",
              "Fill a buffer, and return the count and the sender.", named<receive_into<true>>);
  type.method("send(self, data, flags=0, /)", "Send some of the bytes, and return how many.",
              [](Thread& thread, Socket& self, Buffer data, std::optional<int> flags) {
                return send_once(Waiter(thread, self), data.bytes(), flags.value_or(0));
              });
  type.method("sendall(self, data, flags=0, /)", "Send all of the bytes.", named<send_all>);
  type.method("sendto(self, data, flags, address=<unrepresentable>, /)",
              "Send bytes to an address. The flags may be left out.", named<send_to>);
}

}  // namespace krait::sockets
