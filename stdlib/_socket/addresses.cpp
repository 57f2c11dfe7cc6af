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

// Spares ASCII, and so every numeric address, the import of the codec.
Result<std::string> plain_host_from(Thread& thread, Value given) {
  if (given.has_exact_kind(KR_KIND_STR)) {
    const std::string_view text = KR_TRY(str_text(thread, given));
    if (std::ranges::all_of(text, [](uint8_t byte) { return byte > 0 && byte < 0x80; })) {
      return std::string(text);
    }
  }
  return host_from(thread, given);
}

// Numbers need no resolver.
std::optional<Address> parse_numbers(int family, const char* host) {
  Address address;
  if (family != AF_INET6 && inet_pton(AF_INET, host, &address.as<sockaddr_in>().sin_addr) == 1) {
    address.storage.ss_family = AF_INET;
    address.size = sizeof(sockaddr_in);
    return address;
  }
  if (family != AF_INET && inet_pton(AF_INET6, host, &address.as<sockaddr_in6>().sin6_addr) == 1) {
    address.storage.ss_family = AF_INET6;
    address.size = sizeof(sockaddr_in6);
    return address;
  }
  return std::nullopt;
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
  const std::string host = KR_TRY(plain_host_from(thread, parts[0]));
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

}  // namespace

Ref text_of(Thread& thread, int family, const void* packed) {
  char text[INET6_ADDRSTRLEN];
  return make_str(thread, inet_ntop(family, packed, text, sizeof text));
}

Result<std::string> host_from(Thread& thread, Value given) {
  if (!given.is_str() && !given.is_bytes() && !given.has_kind(KR_KIND_BYTEARRAY)) {
    return raise(thread, TypeError, "str, bytes or bytearray expected, not {!t}", given);
  }
  Ref bytes = given;
  if (given.is_str()) {
    const Value type = builtin_type(KR_KIND_STR);
    bytes = KR_TRY(call_method(thread, "encode"_name, {type, given, "idna"_name}));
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
  return raise_lookup_error(thread, lookup_error, status, gai_strerror(status));
}

Error raise_lookup_error(Thread& thread, Value type, int code, const char* reason) {
  const Ref text = KR_TRY(decode_system_text(thread, reason));
  raise_exception(thread, KR_TRY(call(thread, type, {Value::from_small_int(code), text})));
  return {};
}

Result<Answers> ask_resolver(Thread& thread, const char* host, const char* service,
                             const addrinfo& hints) {
  addrinfo* first = nullptr;
  KR_TRY(check_lookup(
      thread, without_gil(thread, [&] { return getaddrinfo(host, service, &hints, &first); })));
  return Answers(first);
}

Result<Address> resolve_host(Thread& thread, int family, const std::string& host) {
  const addrinfo hints{.ai_flags = AI_PASSIVE, .ai_family = family, .ai_socktype = SOCK_DGRAM};
  const char* name = host == "<broadcast>" ? "255.255.255.255" : host.c_str();
  if (const std::optional<Address> numbers = parse_numbers(family, name)) {
    return *numbers;
  }
  return Address::of(*KR_TRY(ask_resolver(thread, host.empty() ? nullptr : name, "0", hints)));
}

Result<Address> address_from(Thread& thread, int family, int protocol, Value given,
                             const char* caller) {
  if (family == AF_UNIX) {
    return local_address(thread, given);
  }
  if (family == AF_INET || family == AF_INET6 || family == AF_RDS) {
    return internet_address(thread, family == AF_RDS ? AF_INET : family, given, caller);
  }
  return linux_address_from(thread, family, protocol, given, caller);
}

Ref describe_address(Thread& thread, Address& address, int protocol) {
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
      return describe_linux_address(thread, address, protocol);
  }
}

}  // namespace krait::sockets
