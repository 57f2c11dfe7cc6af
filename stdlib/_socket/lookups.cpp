// Names to numbers and back: of hosts, services, protocols and interfaces.
#include <arpa/inet.h>
#include <net/if.h>
#include <unistd.h>

#include <limits>
#include <memory>

#include "socket.h"

namespace krait::sockets {
namespace {

using Answers = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Result<std::optional<std::string>> service_from(Thread& thread, Value port) {
  if (port.is_none()) {
    return std::optional<std::string>();
  }
  if (!port.is_str() && !port.is_bytes() && !KR_TRY(has_index(thread, port))) {
    return raise(thread, OSError, "Int or String expected");
  }
  const Ref text = port.is_str() || port.is_bytes()
                       ? Ref(port)
                       : KR_TRY(str_of(thread, KR_TRY(to_index(thread, port))));
  return std::optional(KR_TRY(host_from(thread, text)));
}

Ref look_up(Thread& thread, Value host, Value port, std::optional<int> family,
            std::optional<int> type, std::optional<int> protocol, std::optional<int> flags) {
  const std::string name = host.is_none() ? "" : KR_TRY(host_from(thread, host));
  const std::optional<std::string> service = KR_TRY(service_from(thread, port));
  const addrinfo hints{flags.value_or(0), family.value_or(0), type.value_or(0),
                       protocol.value_or(0)};
  addrinfo* first = nullptr;
  KR_TRY(check_lookup(thread, without_gil(thread, [&] {
                        return getaddrinfo(host.is_none() ? nullptr : name.c_str(),
                                           service ? service->c_str() : nullptr, &hints, &first);
                      })));
  const Answers answers(first, freeaddrinfo);
  Ref list = KR_TRY(make_list(thread, {}));
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    Address address{.size = each->ai_addrlen};
    std::memcpy(&address.storage, each->ai_addr, address.size);
    const auto number = Value::from_small_int;
    const Ref canonical = KR_TRY(make_str(thread, each->ai_canonname ? each->ai_canonname : ""));
    const Ref entry = KR_TRY(make_tuple(
        thread, {number(each->ai_family), number(each->ai_socktype), number(each->ai_protocol),
                 canonical, KR_TRY(describe_address(thread, address))}));
    KR_TRY(list_append(thread, list, entry));
  }
  return list;
}

Ref names_of(Thread& thread, Address& address, int flags) {
  char host[NI_MAXHOST];
  char service[NI_MAXSERV];
  KR_TRY(check_lookup(thread, without_gil(thread, [&] {
                        return getnameinfo(address.data(), address.size, host, sizeof host, service,
                                           sizeof service, flags);
                      })));
  return make_tuple(thread,
                    {KR_TRY(decode_system_text(thread, host)), KR_TRY(make_str(thread, service))});
}

Ref get_names(Thread& thread, Value given, int flags) {
  if (!given.is_tuple() || tuple_items(given).empty()) {
    return raise(thread, TypeError, "getnameinfo() argument 1 must be a tuple");
  }
  const std::string host = KR_TRY(host_from(thread, tuple_items(given)[0]));
  const bool is_version_6 = std::ranges::count(host, ':') != 0;
  Address address =
      KR_TRY(address_from(thread, is_version_6 ? AF_INET6 : AF_INET, given, "getnameinfo"));
  return names_of(thread, address, flags);
}

Ref numbers_of(Thread& thread, Address& address) {
  return tuple_items(KR_TRY(describe_address(thread, address)))[0];
}

Ref host_by_name(Thread& thread, Value name) {
  Address address = KR_TRY(resolve_host(thread, AF_INET, KR_TRY(host_from(thread, name))));
  return numbers_of(thread, address);
}

// `getaddrinfo` gives no aliases, except that the name asked for may be one.
Ref describe_host(Thread& thread, Value given) {
  const Ref answers = KR_TRY(look_up(thread, given, None, AF_INET, SOCK_STREAM, 0, AI_CANONNAME));
  const Value name = tuple_items(list_items(answers)[0])[3];
  const Ref addresses = KR_TRY(make_list(thread, {}));
  KR_TRY(for_each(thread, answers, [&](Value answer) -> Status {
    const Value numbers = tuple_items(tuple_items(answer)[4])[0];
    return KR_TRY(contains(thread, addresses, numbers)) ? Ok
                                                        : list_append(thread, addresses, numbers);
  }));
  const bool is_alias = given.is_str() && !KR_TRY(equals(thread, given, name));
  return make_tuple(thread,
                    {name, KR_TRY(make_list(thread, Items(&given, is_alias ? 1 : 0))), addresses});
}

Ref host_by_address(Thread& thread, Value given) {
  Address address = KR_TRY(resolve_host(thread, AF_UNSPEC, KR_TRY(host_from(thread, given))));
  const Ref names = names_of(thread, address, NI_NAMEREQD);
  if (!names) {
    take_exception(thread);
    const Value code = Value::from_small_int(HOST_NOT_FOUND);
    raise_exception(thread, KR_TRY(call(thread, host_error, {code, "Unknown host"_name})));
    return Error{};
  }
  return make_tuple(thread, {tuple_items(names)[0], KR_TRY(make_list(thread, {})),
                             KR_TRY(make_list(thread, {KR_TRY(numbers_of(thread, address))}))});
}

Ref own_name(Thread& thread) {
  char name[HOST_NAME_MAX + 1]{};
  KR_TRY(check(thread, gethostname(name, HOST_NAME_MAX)));
  return decode_system_text(thread, name);
}

const char* text_or_null(const std::optional<SystemText>& text) {
  return text ? text->text : nullptr;
}

Result<int> port_of_service(Thread& thread, SystemText name, std::optional<SystemText> protocol) {
  const servent* found = getservbyname(name.text, text_or_null(protocol));
  return found != nullptr ? Result<int>(ntohs(found->s_port))
                          : raise(thread, OSError, "service/proto not found");
}

Ref service_at_port(Thread& thread, int port, std::optional<SystemText> protocol) {
  if (port < 0 || port > UINT16_MAX) {
    return raise(thread, OverflowError, "getservbyport: port must be 0-65535.");
  }
  const servent* found = getservbyport(htons(port), text_or_null(protocol));
  return found != nullptr ? make_str(thread, found->s_name)
                          : raise(thread, OSError, "port/proto not found");
}

Result<int> protocol_named(Thread& thread, SystemText name) {
  const protoent* found = getprotobyname(name.text);
  return found != nullptr ? Result<int>(found->p_proto)
                          : raise(thread, OSError, "protocol not found");
}

Ref pack(Thread& thread, int family, SystemText text) {
  char packed[sizeof(in6_addr)];
  if (KR_TRY(checked(thread, inet_pton(family, text.text, packed))) == 0) {
    return raise(thread, OSError, "illegal IP address string passed to inet_pton");
  }
  return make_bytes(thread, {packed, family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr)});
}

Ref unpack(Thread& thread, int family, Buffer packed) {
  if (family != AF_INET && family != AF_INET6) {
    return raise(thread, ValueError, "unknown address family {}", family);
  }
  if (packed.size != (family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr))) {
    return raise(thread, ValueError, "invalid length of packed IP address string");
  }
  char text[INET6_ADDRSTRLEN];
  return make_str(thread, inet_ntop(family, packed.data, text, sizeof text));
}

Ref pack_loosely(Thread& thread, SystemText text) {
  in_addr packed{};
  if (inet_aton(text.text, &packed) == 0) {
    return raise(thread, OSError, "illegal IP address string passed to inet_aton");
  }
  return make_bytes(thread, {reinterpret_cast<const char*>(&packed), sizeof packed});
}

Ref unpack_version_4(Thread& thread, Buffer packed) {
  return packed.size == sizeof(in_addr) ? unpack(thread, AF_INET, std::move(packed))
                                        : raise(thread, OSError, "packed IP wrong length");
}

template <class Number>
Result<Number> swap_bytes(Thread& thread, int64_t number) {
  if (number < 0) {
    return raise(thread, ValueError, "value must be positive");
  }
  if (number > std::numeric_limits<Number>::max()) {
    return raise(thread, OverflowError, "Python int too large for C uint{}_t", 8 * sizeof(Number));
  }
  return static_cast<Number>(sizeof(Number) == 2 ? htons(number) : htonl(number));
}

Result<unsigned> interface_named(Thread& thread, SystemText name) {
  const unsigned index = if_nametoindex(name.text);
  return index != 0 ? Result<unsigned>(index) : os_error(thread);
}

Ref name_of_interface(Thread& thread, int index) {
  char name[IF_NAMESIZE];
  return if_indextoname(index, name) != nullptr ? decode_system_text(thread, name)
                                                : os_error(thread);
}

Ref list_interfaces(Thread& thread) {
  const std::unique_ptr<struct if_nameindex, decltype(&if_freenameindex)> all(if_nameindex(),
                                                                              if_freenameindex);
  if (!all) {
    return os_error(thread);
  }
  Ref list = KR_TRY(make_list(thread, {}));
  for (const auto* each = all.get(); each->if_index != 0; ++each) {
    const Ref name = KR_TRY(decode_system_text(thread, each->if_name));
    KR_TRY(list_append(thread, list,
                       KR_TRY(make_tuple(thread, {Value::from_small_int(each->if_index), name}))));
  }
  return list;
}

}  // namespace

void define_lookups(const ModuleBuilder& module) {
  module.function(
      "getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)",
      "Return (family, type, proto, canonname, address) for each way to reach a service.",
      named<look_up>);
  module.function("getnameinfo(sockaddr, flags, /)", "Return an address's host and service.",
                  named<get_names>);
  module.function("gethostbyname(host, /)", "Return a host's IPv4 address.", named<host_by_name>);
  module.function("gethostbyname_ex(host, /)", "Return (name, aliases, IPv4 addresses).",
                  named<describe_host>);
  module.function("gethostbyaddr(host, /)", "Return (name, aliases, addresses).",
                  named<host_by_address>);
  module.function("gethostname()", "Return this machine's name.", named<own_name>);
  module.function("getservbyname(servicename, protocolname=None, /)", "Return a service's port.",
                  named<port_of_service>);
  module.function("getservbyport(port, protocolname=None, /)", "Return a port's service.",
                  named<service_at_port>);
  module.function("getprotobyname(name, /)", "Return a protocol's number.", named<protocol_named>);
  module.function("inet_pton(af, ip, /)", "Return an address as bytes.", named<pack>);
  module.function("inet_ntop(af, packed_ip, /)", "Return an address as text.", named<unpack>);
  module.function("inet_aton(ip_addr, /)", "Return an IPv4 address as bytes.", named<pack_loosely>);
  module.function("inet_ntoa(packed_ip, /)", "Return an IPv4 address as text.",
                  named<unpack_version_4>);
  module.function("htons(integer, /)", "Put 16 bits in network order.",
                  named<swap_bytes<uint16_t>>);
  module.function("ntohs(integer, /)", "Put 16 bits in host order.", named<swap_bytes<uint16_t>>);
  module.function("htonl(integer, /)", "Put 32 bits in network order.",
                  named<swap_bytes<uint32_t>>);
  module.function("ntohl(integer, /)", "Put 32 bits in host order.", named<swap_bytes<uint32_t>>);
  module.function("if_nameindex()", "Return each interface's index and name.",
                  named<list_interfaces>);
  module.function("if_nametoindex(oname, /)", "Return an interface's index.",
                  named<interface_named>);
  module.function("if_indextoname(if_index, /)", "Return an interface's name.",
                  named<name_of_interface>);
}

}  // namespace krait::sockets
