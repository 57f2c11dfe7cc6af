// Addresses of the families AF_INET, AF_INET6 and AF_UNIX.
#include <arpa/inet.h>
#include <sys/un.h>

#include "socket.h"

namespace krait::sockets {
namespace {

constexpr size_t kPathOffset = offsetof(sockaddr_un, sun_path);

// A path that starts with a zero byte is abstract, and has no terminator.
Result<Address> local_address(Thread& thread, Value given) {
  const Ref encoded = given.is_str() ? KR_TRY(encode_system_text(thread, given)) : Ref(given);
  const Buffer path = KR_TRY(Buffer::of(thread, encoded));
  const size_t size = path.size + (path.size == 0 || path.bytes()[0] == '\0' ? 0 : 1);
  Address address;
  auto& local = address.as<sockaddr_un>();
  if (size > sizeof local.sun_path) {
    return raise(thread, OSError, "AF_UNIX path too long");
  }
  local.sun_family = AF_UNIX;
  path.bytes().copy(local.sun_path, path.size);
  address.size = kPathOffset + size;
  return address;
}

Result<Address> internet_address(Thread& thread, int family, Value given, const char* caller) {
  const char* name = family == AF_INET ? "AF_INET" : "AF_INET6";
  if (!given.is_tuple()) {
    return raise(thread, TypeError, "{}(): {} address must be tuple, not {!t}", caller, name,
                 given);
  }
  const Items parts = tuple_items(given);
  if (parts.size() < 2 || parts.size() > (family == AF_INET ? 2 : 4)) {
    return raise(
        thread, TypeError, "{} address must be a {}", name,
        family == AF_INET ? "pair (host, port)" : "tuple (host, port[, flowinfo[, scopeid]])");
  }
  const std::string host = KR_TRY(host_from(thread, parts[0]));
  const int64_t port = KR_TRY(to_int64(thread, parts[1]));
  const int64_t flow = parts.size() > 2 ? KR_TRY(to_int64(thread, parts[2])) : 0;
  if (port < 0 || port > UINT16_MAX) {
    return raise(thread, OverflowError, "{}(): port must be 0-65535.", caller);
  }
  if (flow < 0 || flow > 0xfffff) {
    return raise(thread, OverflowError, "{}(): flowinfo must be 0-1048575.", caller);
  }
  Address address = KR_TRY(resolve_host(thread, family, host));
  address.as<sockaddr_in>().sin_port = htons(port);  // at the same place in both families
  if (family == AF_INET6) {
    address.as<sockaddr_in6>().sin6_flowinfo = htonl(flow);
    address.as<sockaddr_in6>().sin6_scope_id =
        parts.size() > 3 ? KR_TRY(to_int64(thread, parts[3])) : 0;
  }
  return address;
}

Ref text_of(Thread& thread, int family, const void* packed) {
  char text[INET6_ADDRSTRLEN];
  return make_str(thread, inet_ntop(family, packed, text, sizeof text));
}

}  // namespace

Result<std::string> host_from(Thread& thread, Value given) {
  if (!given.is_str() && !given.is_bytes() && !given.has_kind(KR_KIND_BYTEARRAY)) {
    return raise(thread, TypeError, "str, bytes or bytearray expected, not {!t}", given);
  }
  Ref bytes = given;
  if (given.is_str()) {
    const bool is_ascii = KR_TRY(call_method(thread, "isascii"_name, {given})) == True;
    bytes =
        KR_TRY(call_method(thread, "encode"_name, {given, is_ascii ? "ascii"_name : "idna"_name}));
  }
  std::string host(KR_TRY(Buffer::of(thread, bytes)).bytes());
  if (host.find('\0') != std::string::npos) {
    return raise(thread, TypeError, "host name must not contain null character");
  }
  return host;
}

Status check_lookup(Thread& thread, int status) {
  if (status == 0) {
    return Ok;
  }
  if (status == EAI_SYSTEM) {
    return os_error(thread);
  }
  const Ref reason = KR_TRY(decode_system_text(thread, gai_strerror(status)));
  raise_exception(thread,
                  KR_TRY(call(thread, lookup_error, {Value::from_small_int(status), reason})));
  return Error{};
}

Result<Address> resolve_host(Thread& thread, int family, const std::string& host) {
  const addrinfo hints{.ai_flags = AI_PASSIVE, .ai_family = family, .ai_socktype = SOCK_DGRAM};
  const char* name = host == "<broadcast>" ? "255.255.255.255" : host.c_str();
  addrinfo* found = nullptr;
  KR_TRY(check_lookup(thread, without_gil(thread, [&] {
                        return getaddrinfo(host.empty() ? nullptr : name, "0", &hints, &found);
                      })));
  Address address;
  address.size = found->ai_addrlen;
  std::memcpy(&address.storage, found->ai_addr, address.size);
  freeaddrinfo(found);
  return address;
}

Result<Address> address_from(Thread& thread, int family, Value given, const char* caller) {
  if (family == AF_UNIX) {
    return local_address(thread, given);
  }
  if (family == AF_INET || family == AF_INET6) {
    return internet_address(thread, family, given, caller);
  }
  return raise(thread, OSError, "{}(): bad family", caller);
}

Ref describe_address(Thread& thread, Address& address) {
  const auto number = Value::from_small_int;
  if (address.size == 0) {
    return None;
  }
  switch (address.storage.ss_family) {
    case AF_INET: {
      const auto& own = address.as<sockaddr_in>();
      return make_tuple(
          thread, {KR_TRY(text_of(thread, AF_INET, &own.sin_addr)), number(ntohs(own.sin_port))});
    }
    case AF_INET6: {
      const auto& own = address.as<sockaddr_in6>();
      return make_tuple(
          thread, {KR_TRY(text_of(thread, AF_INET6, &own.sin6_addr)), number(ntohs(own.sin6_port)),
                   number(ntohl(own.sin6_flowinfo)), number(own.sin6_scope_id)});
    }
    case AF_UNIX: {
      const std::string_view path(address.as<sockaddr_un>().sun_path,
                                  std::max<size_t>(address.size, kPathOffset) - kPathOffset);
      return path.starts_with('\0')
                 ? make_bytes(thread, path)
                 : decode_system_text(thread, path.substr(0, strnlen(path.data(), path.size())));
    }
    default:
      const std::string_view data(address.data()->sa_data, sizeof address.data()->sa_data);
      return make_tuple(thread,
                        {number(address.storage.ss_family), KR_TRY(make_bytes(thread, data))});
  }
}

}  // namespace krait::sockets
