// Names to numbers and back: of services, protocols, interfaces and addresses.
#include <arpa/inet.h>
#include <net/if.h>

#include <memory>

#include "../support/c_string.h"
#include "../support/name_service.h"
#include "socket.h"

namespace krait::sockets {
namespace {

const char* text_or_null(std::optional<CString> given) {
  return given ? given->text : nullptr;
}

Status audit_service(Thread& thread, Value event, Value key, std::optional<CString> protocol) {
  const Ref name = protocol ? KR_TRY(make_str(thread, protocol->text)) : Ref(None);
  return audit(thread, {event, key, name});
}

Result<int> port_of_service(Thread& thread, CString name, std::optional<CString> protocol) {
  KR_TRY(audit_service(thread, "socket.getservbyname"_name, KR_TRY(make_str(thread, name.text)),
                       protocol));
  NameServiceEntry<servent> entry;
  const servent* found = entry.find(thread, getservbyname_r, name.text, text_or_null(protocol));
  return found != nullptr ? Result<int>(ntohs(found->s_port))
                          : raise(thread, OSError, "service/proto not found");
}

Ref service_at_port(Thread& thread, int port, std::optional<CString> protocol) {
  if (port < 0 || port > UINT16_MAX) {
    return raise(thread, OverflowError, "getservbyport: port must be 0-65535.");
  }
  KR_TRY(audit_service(thread, "socket.getservbyport"_name, Value::from_small_int(port), protocol));
  NameServiceEntry<servent> entry;
  const servent* found = entry.find(thread, getservbyport_r, htons(port), text_or_null(protocol));
  return found != nullptr ? make_str(thread, found->s_name)
                          : raise(thread, OSError, "port/proto not found");
}

Result<int> protocol_named(Thread& thread, CString name) {
  NameServiceEntry<protoent> entry;
  const protoent* found = entry.find(thread, getprotobyname_r, name.text);
  return found != nullptr ? Result<int>(found->p_proto)
                          : raise(thread, OSError, "protocol not found");
}

Ref pack(Thread& thread, int family, CString text) {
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
  return text_of(thread, family, packed.data);
}

Ref pack_loosely(Thread& thread, CString text) {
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
Result<Number> to_unsigned(Thread& thread, Value given) {
  const Ref number = KR_TRY(to_index(thread, given));
  if (uint64_t scratch = 0; int_limbs(number, &scratch).negative) {
    return raise(thread, ValueError, "value must be positive");
  }
  if (!number.is_small_int() || !std::in_range<Number>(number.small_int())) {
    return raise(thread, OverflowError, "Python int too large for C uint{}_t", 8 * sizeof(Number));
  }
  return static_cast<Number>(number.small_int());
}

template <class Number>
Result<Number> swap_bytes(Thread& thread, Value given) {
  const Number number = KR_TRY(to_unsigned<Number>(thread, given));
  return static_cast<Number>(sizeof(Number) == 2 ? htons(number) : htonl(number));
}

Result<unsigned> interface_named(Thread& thread, SystemText name) {
  const unsigned index = if_nametoindex(name.text);
  return index != 0 ? Result<unsigned>(index) : os_error(thread);
}

Ref name_of_interface(Thread& thread, Value given) {
  const uint32_t index = KR_TRY(to_unsigned<uint32_t>(thread, given));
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
