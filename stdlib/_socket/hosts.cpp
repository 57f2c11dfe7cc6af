// The names of hosts, and their addresses.
#include <netinet/in.h>
#include <unistd.h>

#include "../support/c_string.h"
#include "../support/name_service.h"
#include "socket.h"

namespace krait::sockets {
namespace {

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
  return std::optional<std::string>(KR_TRY(SystemText::of(thread, text)).text);
}

Ref look_up(Thread& thread, Value host, Value port, std::optional<int> family,
            std::optional<int> type, std::optional<int> protocol, std::optional<int> flags) {
  const std::string name = host.is_none() ? "" : KR_TRY(host_from(thread, host));
  const std::optional<std::string> service = KR_TRY(service_from(thread, port));
  const addrinfo hints{flags.value_or(0), family.value_or(0), type.value_or(0),
                       protocol.value_or(0)};
  constexpr auto number = Value::from_small_int;
  KR_TRY(audit(thread, {"socket.getaddrinfo"_name, host, port, number(hints.ai_family),
                        number(hints.ai_socktype), number(hints.ai_protocol)}));
  const Answers answers = KR_TRY(ask_resolver(thread, host.is_none() ? nullptr : name.c_str(),
                                              service ? service->c_str() : nullptr, hints));
  Ref list = KR_TRY(make_list(thread, {}));
  for (const addrinfo* each = answers.get(); each != nullptr; each = each->ai_next) {
    Address address = Address::of(*each);
    const Ref canonical = KR_TRY(make_str(thread, each->ai_canonname ? each->ai_canonname : ""));
    const Ref entry = KR_TRY(make_tuple(
        thread, {number(each->ai_family), number(each->ai_socktype), number(each->ai_protocol),
                 canonical, KR_TRY(describe_address(thread, address))}));
    KR_TRY(list_append(thread, list, entry));
  }
  return list;
}

// From (host, port[, flowinfo[, scope_id]]), where the host is in numbers.
Ref get_names(Thread& thread, Value given, int flags) {
  if (!given.is_tuple() || tuple_items(given).size() < 2 || !tuple_items(given)[0].is_str()) {
    return raise(thread, TypeError, "getnameinfo() argument 1 must be a tuple (host, port)");
  }
  const CString numbers = KR_TRY(CString::of(thread, tuple_items(given)[0]));
  KR_TRY(audit(thread, {"socket.getnameinfo"_name, given}));
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_DGRAM};
  const int family = KR_TRY(ask_resolver(thread, numbers.text, nullptr, hints))->ai_family;
  if (family == AF_INET && tuple_items(given).size() != 2) {
    return raise(thread, OSError, "IPv4 sockaddr must be 2 tuple");
  }
  Address address = KR_TRY(address_from(thread, family, 0, given, "getnameinfo"));
  char host[NI_MAXHOST];
  char service[NI_MAXSERV];
  KR_TRY(check_lookup(thread, without_gil(thread, [&] {
                        return getnameinfo(address.data(), address.size, host, sizeof host, service,
                                           sizeof service, flags);
                      })));
  return make_tuple(thread,
                    {KR_TRY(decode_system_text(thread, host)), KR_TRY(make_str(thread, service))});
}

Result<std::string> audited_host(Thread& thread, Value event, Value given) {
  std::string host = KR_TRY(host_from(thread, given));
  KR_TRY(audit(thread, {event, given}));
  return host;
}

Ref host_by_name(Thread& thread, Value given) {
  const std::string host = KR_TRY(audited_host(thread, "socket.gethostbyname"_name, given));
  Address address = KR_TRY(resolve_host(thread, AF_INET, host));
  return text_of(thread, AF_INET, &address.as<sockaddr_in>().sin_addr);
}

// (name, aliases, addresses). Only the old interface to the resolver gives aliases.
template <class Function, class... Keys>
Ref describe_host(Thread& thread, Function function, Keys... keys) {
  int error = HOST_NOT_FOUND;
  NameServiceEntry<hostent> entry;
  const hostent* found = entry.find(
      thread, [&](auto... arguments) { return function(arguments..., &error); }, keys...);
  if (found == nullptr) {
    return raise_lookup_error(thread, host_error, error, hstrerror(error));
  }
  const Ref addresses = KR_TRY(make_list(thread, {}));
  for (char** each = found->h_addr_list; *each != nullptr; ++each) {
    KR_TRY(list_append(thread, addresses, KR_TRY(text_of(thread, found->h_addrtype, *each))));
  }
  return make_tuple(thread, {KR_TRY(decode_system_text(thread, found->h_name)),
                             KR_TRY(list_of_names(thread, found->h_aliases)), addresses});
}

Ref entry_by_name(Thread& thread, Value given) {
  const std::string host = KR_TRY(audited_host(thread, "socket.gethostbyname"_name, given));
  KR_TRY(resolve_host(thread, AF_INET, host));  // an unknown name is a `gaierror`
  return describe_host(thread, gethostbyname_r, host.c_str());
}

Ref entry_by_address(Thread& thread, Value given) {
  const std::string host = KR_TRY(audited_host(thread, "socket.gethostbyaddr"_name, given));
  Address address = KR_TRY(resolve_host(thread, AF_UNSPEC, host));
  if (address.storage.ss_family == AF_INET) {
    return describe_host(thread, gethostbyaddr_r, &address.as<sockaddr_in>().sin_addr,
                         sizeof(in_addr), AF_INET);
  }
  return describe_host(thread, gethostbyaddr_r, &address.as<sockaddr_in6>().sin6_addr,
                       sizeof(in6_addr), AF_INET6);
}

Status set_own_name(Thread& thread, SystemText name) {
  KR_TRY(audit(thread, {"socket.sethostname"_name, name.bytes}));
  return check(thread, sethostname(name.text, std::strlen(name.text)));
}

Ref own_name(Thread& thread) {
  KR_TRY(audit(thread, {"socket.gethostname"_name}));
  char name[HOST_NAME_MAX + 1]{};
  KR_TRY(check(thread, gethostname(name, sizeof name)));
  return decode_system_text(thread, name);
}

}  // namespace

void define_hosts(const ModuleBuilder& module) {
  module.function(
      "getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)",
      "Return (family, type, proto, canonname, address) for each way to reach a service.",
      named<look_up>);
  module.function("getnameinfo(sockaddr, flags, /)", "Return an address's host and service.",
                  named<get_names>);
  module.function("gethostbyname(host, /)", "Return a host's IPv4 address.", named<host_by_name>);
  module.function("gethostbyname_ex(host, /)", "Return (name, aliases, IPv4 addresses).",
                  named<entry_by_name>);
  module.function("gethostbyaddr(host, /)", "Return (name, aliases, addresses).",
                  named<entry_by_address>);
  module.function("gethostname()", "Return this machine's name.", named<own_name>);
  module.function("sethostname(name, /)", "Set this machine's name.", named<set_own_name>);
}

}  // namespace krait::sockets
