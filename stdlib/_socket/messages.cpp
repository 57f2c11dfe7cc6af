// `sendmsg` and `recvmsg`, whose ancillary data can carry file descriptors between processes.
#include <linux/if_alg.h>

#include <memory>
#include <span>
#include <vector>

#include "waiter.h"

namespace krait::sockets {
namespace {

template <bool kIsPadded>
Result<size_t> size_of_item(Thread& thread, int64_t length) {
  if (length < 0 ||
      length > INT_MAX - static_cast<int64_t>(kIsPadded ? CMSG_SPACE(1) : CMSG_LEN(0))) {
    return raise(thread, OverflowError, "CMSG_{}() argument out of range",
                 kIsPadded ? "SPACE" : "LEN");
  }
  return kIsPadded ? CMSG_SPACE(length) : CMSG_LEN(length);
}

// From (level, type, data) triples.
Result<std::string> pack_ancillary(Thread& thread, Value items) {
  std::string packed;
  KR_TRY(for_each(thread, items, [&](Value item) -> Status {
    const Ref triple = KR_TRY(to_tuple(thread, item));
    const Items parts = tuple_items(triple);
    if (parts.size() != 3) {
      return raise(thread, TypeError, "sendmsg() ancillary data items must have 3 parts");
    }
    const int level = KR_TRY(to_c_int(thread, parts[0]));
    const int type = KR_TRY(to_c_int(thread, parts[1]));
    const Buffer data = KR_TRY(Buffer::of(thread, parts[2]));
    const cmsghdr header{CMSG_LEN(data.size), level, type};
    packed.append(reinterpret_cast<const char*>(&header), sizeof header).append(data.bytes());
    packed.append(CMSG_SPACE(data.size) - header.cmsg_len, '\0');
    return Ok;
  }));
  return packed;
}

Ref unpack_ancillary(Thread& thread, msghdr& message) {
  Ref items = KR_TRY(make_list(thread, {}));
  for (cmsghdr* each = CMSG_FIRSTHDR(&message); each != nullptr;
       each = CMSG_NXTHDR(&message, each)) {
    const Ref data = KR_TRY(make_bytes(
        thread, {reinterpret_cast<char*>(CMSG_DATA(each)), each->cmsg_len - CMSG_LEN(0)}));
    const Ref item = KR_TRY(make_tuple(thread, {Value::from_small_int(each->cmsg_level),
                                                Value::from_small_int(each->cmsg_type), data}));
    KR_TRY(list_append(thread, items, item));
  }
  return items;
}

Result<int64_t> send_message(Thread& thread, Socket& self, Value given, Value ancillary,
                             std::optional<int> flags, Value destination) {
  std::vector<Buffer, ReferenceAllocator<Buffer>> buffers;
  std::vector<iovec> parts;
  KR_TRY(for_each(thread, given, [&](Value item) -> Status {
    const Buffer& buffer = buffers.emplace_back(KR_TRY(Buffer::of(thread, item)));
    parts.push_back({buffer.data, buffer.size});
    return Ok;
  }));
  std::string control = ancillary.is_absent() ? "" : KR_TRY(pack_ancillary(thread, ancillary));
  Address address =
      destination.is_absent_or_none()
          ? Address{.size = 0}
          : KR_TRY(address_from(thread, self.family, self.protocol, destination, "sendmsg"));
  KR_TRY(audit(thread, {"socket.sendmsg"_name, self, destination.or_else(None)}));
  const msghdr message{address.size != 0 ? address.data() : nullptr,
                       address.size,
                       parts.data(),
                       parts.size(),
                       control.data(),
                       control.size()};
  return Waiter(thread, self).run(POLLOUT, flags.value_or(0), [&](int descriptor, int all_flags) {
    return sendmsg(descriptor, &message, all_flags);
  });
}

// A parameter for the kernel's cipher: a number, and then any bytes that it counts.
Status add_cipher_item(Thread& thread, Value items, int type, int64_t number,
                       std::string_view bytes = {}) {
  if (!std::in_range<uint32_t>(number)) {
    return raise(thread, TypeError, "op and assoclen must be positive");
  }
  const auto word = static_cast<uint32_t>(number);
  const Ref data = KR_TRY(make_bytes(
      thread, std::string(reinterpret_cast<const char*>(&word), sizeof word).append(bytes)));
  const Ref item = KR_TRY(
      make_tuple(thread, {Value::from_small_int(SOL_ALG), Value::from_small_int(type), data}));
  return list_append(thread, items, item);
}

Result<int64_t> send_to_cipher(Thread& thread, Socket& self, Value given,
                               std::optional<int> operation, std::optional<Buffer> vector,
                               std::optional<int> associated_size, std::optional<int> flags) {
  if (self.family != AF_ALG) {
    return raise(thread, OSError, "algset is only supported for AF_ALG");
  }
  if (!operation) {
    return raise(thread, TypeError, "Invalid or missing argument 'op'");
  }
  const Ref items = KR_TRY(make_list(thread, {}));
  KR_TRY(add_cipher_item(thread, items, ALG_SET_OP, *operation));
  if (vector) {
    KR_TRY(
        add_cipher_item(thread, items, ALG_SET_IV, std::ssize(vector->bytes()), vector->bytes()));
  }
  if (associated_size) {
    KR_TRY(add_cipher_item(thread, items, ALG_SET_AEAD_ASSOCLEN, *associated_size));
  }
  const Ref nothing = KR_TRY(make_tuple(thread, {}));
  return send_message(thread, self, given.or_else(nothing), items, flags, None);
}

// `describe(count)` makes the first item of the result.
template <class Describe>
Ref receive_parts(Thread& thread, Socket& self, std::span<iovec> parts,
                  std::optional<int> ancillary_size, std::optional<int> flags, Describe describe) {
  if (ancillary_size.value_or(0) < 0) {
    return raise(thread, ValueError, "invalid ancillary data buffer length");
  }
  std::vector<char> control(ancillary_size.value_or(0));
  Address sender;
  msghdr message{sender.data(), sender.size,    parts.data(),
                 parts.size(),  control.data(), control.size()};
  const auto receive = [&](int descriptor, int all_flags) {
    return recvmsg(descriptor, &message, all_flags);
  };
  const int64_t count = KR_TRY(Waiter(thread, self).run(POLLIN, flags.value_or(0), receive));
  sender.size = message.msg_namelen;
  const Ref first = KR_TRY(describe(count));
  const Ref items = KR_TRY(unpack_ancillary(thread, message));
  return make_tuple(thread, {first, items, Value::from_small_int(message.msg_flags),
                             KR_TRY(describe_address(thread, sender, self.protocol))});
}

Ref receive_message(Thread& thread, Socket& self, int64_t size, std::optional<int> ancillary_size,
                    std::optional<int> flags) {
  if (size < 0) {
    return raise(thread, ValueError, "negative buffer size in recvmsg()");
  }
  const auto data = std::make_unique_for_overwrite<char[]>(size);
  iovec part{data.get(), static_cast<size_t>(size)};
  return receive_parts(thread, self, {&part, 1}, ancillary_size, flags, [&](int64_t count) {
    return make_bytes(thread, std::string_view(data.get(), std::min(count, size)));
  });
}

Ref receive_message_into(Thread& thread, Socket& self, Value given,
                         std::optional<int> ancillary_size, std::optional<int> flags) {
  std::vector<Buffer, ReferenceAllocator<Buffer>> buffers;
  std::vector<iovec> parts;
  KR_TRY(for_each(thread, given, [&](Value item) -> Status {
    const Buffer& buffer = buffers.emplace_back(KR_TRY(Buffer::of(thread, item)));
    parts.push_back({buffer.data, buffer.size});
    return buffer.writable ? Ok : raise(thread, TypeError, "recvmsg_into() needs writable buffers");
  }));
  return receive_parts(thread, self, parts, ancillary_size, flags,
                       [&](int64_t count) { return make_int(thread, count); });
}

}  // namespace

void define_messages(const ModuleBuilder& module, const TypeBuilder& type) {
  type.method("sendmsg(self, buffers, ancdata=(), flags=0, address=None, /)",
              "Send bytes with (level, type, data) items, and return how many were sent.",
              named<send_message>);
  type.method(
      "sendmsg_afalg(self, /, msg=(), *, op=<unrepresentable>, iv=<unrepresentable>, "
      "assoclen=<unrepresentable>, flags=0)",
      "Send bytes to one of the kernel's ciphers, with what it is to do.", named<send_to_cipher>);
  type.method("recvmsg(self, bufsize, ancbufsize=0, flags=0, /)",
              "Return (data, ancdata, msg_flags, address).", named<receive_message>);
  type.method("recvmsg_into(self, buffers, ancbufsize=0, flags=0, /)",
              "As recvmsg, but fill the buffers, and give the count of bytes in place of the data.",
              named<receive_message_into>);
  module.function("CMSG_LEN(length, /)", "Return the size of an ancillary item.",
                  named<size_of_item<false>>);
  module.function("CMSG_SPACE(length, /)", "Return that size with padding.",
                  named<size_of_item<true>>);
  define_constants(module,
                   {KR_NAMED(SCM_RIGHTS), KR_NAMED(SCM_CREDENTIALS), KR_NAMED(MSG_CMSG_CLOEXEC)});
}

}  // namespace krait::sockets
