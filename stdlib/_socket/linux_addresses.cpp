// Addresses of Linux's own families.
#include <arpa/inet.h>
#include <linux/can.h>
#include <linux/if_alg.h>
#include <linux/netlink.h>
#include <linux/tipc.h>
#include <linux/vm_sockets.h>
#include <net/if.h>
#include <netpacket/packet.h>

#include "socket.h"

namespace krait::sockets {
namespace {

constexpr auto number = Value::from_small_int;

// `form` is for the message.
Result<Items> parts_of(Thread& thread, Value given, size_t fewest, size_t most, const char* caller,
                       const char* form) {
  const Items parts = given.is_tuple() ? tuple_items(given) : Items();
  if (parts.size() < fewest || parts.size() > most) {
    return raise(thread, TypeError, "{}(): {}", caller, form);
  }
  return parts;
}

// As in CPython, a number that is too large wraps. A part that was left out is zero.
Result<uint32_t> word_at(Thread& thread, Items parts, size_t index) {
  return index < parts.size() ? static_cast<uint32_t>(KR_TRY(to_int64(thread, parts[index]))) : 0;
}

template <class Own>
Address blank(int family) {
  return {.storage = {.ss_family = static_cast<sa_family_t>(family)}, .size = sizeof(Own)};
}

Result<int> interface_index(Thread& thread, Value name) {
  const auto index = static_cast<int>(if_nametoindex(KR_TRY(SystemText::of(thread, name)).text));
  return index != 0 ? Result<int>(index) : os_error(thread);
}

Ref interface_name(Thread& thread, int index) {
  char name[IF_NAMESIZE] = "";
  if_indextoname(index, name);
  return decode_system_text(thread, name);
}

Result<Address> kernel_address(Thread& thread, Value given, const char* caller) {
  const Items parts = KR_TRY(
      parts_of(thread, given, 2, 2, caller, "AF_NETLINK address must be a pair (pid, groups)"));
  Address address = blank<sockaddr_nl>(AF_NETLINK);
  address.as<sockaddr_nl>().nl_pid = KR_TRY(word_at(thread, parts, 0));
  address.as<sockaddr_nl>().nl_groups = KR_TRY(word_at(thread, parts, 1));
  return address;
}

Result<Address> machine_address(Thread& thread, Value given, const char* caller) {
  const Items parts =
      KR_TRY(parts_of(thread, given, 2, 2, caller, "AF_VSOCK address must be a pair (cid, port)"));
  Address address = blank<sockaddr_vm>(AF_VSOCK);
  address.as<sockaddr_vm>().svm_cid = KR_TRY(word_at(thread, parts, 0));
  address.as<sockaddr_vm>().svm_port = KR_TRY(word_at(thread, parts, 1));
  return address;
}

// (interface, protocol[, packet type[, hardware type[, hardware address]]])
Result<Address> link_address(Thread& thread, Value given, const char* caller) {
  const Items parts = KR_TRY(parts_of(thread, given, 2, 5, caller,
                                      "AF_PACKET address must be a tuple of two to five elements"));
  Address address = blank<sockaddr_ll>(AF_PACKET);
  auto& own = address.as<sockaddr_ll>();
  own.sll_ifindex = KR_TRY(interface_index(thread, parts[0]));
  const int64_t protocol = KR_TRY(to_int64(thread, parts[1]));
  if (protocol < 0 || protocol > UINT16_MAX) {
    return raise(thread, OverflowError, "{}(): proto must be 0-65535.", caller);
  }
  own.sll_protocol = htons(protocol);
  own.sll_pkttype = KR_TRY(word_at(thread, parts, 2));
  own.sll_hatype = KR_TRY(word_at(thread, parts, 3));
  const Buffer hardware = parts.size() > 4 ? KR_TRY(Buffer::of(thread, parts[4])) : Buffer();
  if (hardware.size > sizeof own.sll_addr) {
    return raise(thread, ValueError, "Hardware address must be 8 bytes or less");
  }
  own.sll_halen = hardware.bytes().copy(reinterpret_cast<char*>(own.sll_addr), hardware.size);
  return address;
}

Ref describe_link_address(Thread& thread, const sockaddr_ll& own) {
  const std::string_view hardware(reinterpret_cast<const char*>(own.sll_addr),
                                  std::min<size_t>(own.sll_halen, sizeof own.sll_addr));
  return make_tuple(thread, {KR_TRY(interface_name(thread, own.sll_ifindex)),
                             number(ntohs(own.sll_protocol)), number(own.sll_pkttype),
                             number(own.sll_hatype), KR_TRY(make_bytes(thread, hardware))});
}

// An empty name stands for all interfaces.
Result<Address> bus_address(Thread& thread, int protocol, Value given, const char* caller) {
  if (protocol != CAN_RAW && protocol != CAN_BCM && protocol != CAN_ISOTP) {
    return raise(thread, OSError, "{}(): unsupported CAN protocol", caller);
  }
  const size_t count = protocol == CAN_ISOTP ? 3 : 1;
  const Items parts =
      KR_TRY(parts_of(thread, given, count, count, caller,
                      count == 1 ? "AF_CAN address must be a tuple (interface, )"
                                 : "AF_CAN address must be a tuple (interface, rx_addr, tx_addr)"));
  Address address = blank<sockaddr_can>(AF_CAN);
  auto& own = address.as<sockaddr_can>();
  if (*KR_TRY(SystemText::of(thread, parts[0])).text != '\0') {
    own.can_ifindex = KR_TRY(interface_index(thread, parts[0]));
  }
  own.can_addr.tp.rx_id = KR_TRY(word_at(thread, parts, 1));
  own.can_addr.tp.tx_id = KR_TRY(word_at(thread, parts, 2));
  return address;
}

Ref describe_bus_address(Thread& thread, int protocol, const sockaddr_can& own) {
  const Ref name = KR_TRY(interface_name(thread, own.can_ifindex));
  const auto [receiver, sender] = own.can_addr.tp;
  return protocol == CAN_ISOTP ? make_tuple(thread, {name, number(receiver), number(sender)})
                               : make_tuple(thread, {name});
}

// Only a range of names has a use for the third value.
Result<Address> cluster_address(Thread& thread, Value given, const char* caller) {
  const Items parts =
      KR_TRY(parts_of(thread, given, 4, 5, caller,
                      "AF_TIPC address must be a tuple (addr_type, v1, v2, v3[, scope])"));
  const uint32_t type = KR_TRY(word_at(thread, parts, 0));
  const uint32_t first = KR_TRY(word_at(thread, parts, 1));
  const uint32_t second = KR_TRY(word_at(thread, parts, 2));
  const uint32_t third = KR_TRY(word_at(thread, parts, 3));
  Address address = blank<sockaddr_tipc>(AF_TIPC);
  auto& own = address.as<sockaddr_tipc>();
  own.addrtype = type;
  own.scope = static_cast<int8_t>(parts.size() > 4 ? KR_TRY(word_at(thread, parts, 4))
                                                   : uint32_t{TIPC_CLUSTER_SCOPE});
  if (type == TIPC_ADDR_NAMESEQ) {
    own.addr.nameseq = {.type = first, .lower = second, .upper = third};
  } else if (type == TIPC_ADDR_NAME) {
    own.addr.name.name = {.type = first, .instance = second};
  } else if (type == TIPC_ADDR_ID) {
    own.addr.id = {.ref = second, .node = first};
  } else {
    return raise(thread, TypeError, "Invalid address type");
  }
  return address;
}

Ref describe_cluster_address(Thread& thread, const sockaddr_tipc& own) {
  const auto describe = [&](uint32_t first, uint32_t second, uint32_t third) {
    return make_tuple(thread, {number(own.addrtype), number(first), number(second), number(third),
                               number(own.scope)});
  };
  switch (own.addrtype) {
    case TIPC_ADDR_NAMESEQ:
      return describe(own.addr.nameseq.type, own.addr.nameseq.lower, own.addr.nameseq.upper);
    case TIPC_ADDR_NAME:
      return describe(own.addr.name.name.type, own.addr.name.name.instance,
                      own.addr.name.name.instance);
    case TIPC_ADDR_ID:
      return describe(own.addr.id.node, own.addr.id.ref, 0);
    default:
      return raise(thread, ValueError, "Invalid address type");
  }
}

template <size_t kSize>
Status copy_name(Thread& thread, uint8_t (&field)[kSize], Value given, const char* what) {
  if (!given.is_str()) {
    return raise(thread, TypeError, "AF_ALG {} must be str, not {!t}", what, given);
  }
  const std::string_view text = KR_TRY(str_text(thread, given));
  if (text.size() >= kSize) {
    return raise(thread, ValueError, "AF_ALG {} too long.", what);
  }
  std::ranges::copy(text, field);
  return Ok;
}

template <size_t kSize>
Ref read_name(Thread& thread, const uint8_t (&field)[kSize]) {
  const auto* text = reinterpret_cast<const char*>(field);
  return make_str(thread, {text, strnlen(text, kSize)});
}

Result<Address> algorithm_address(Thread& thread, Value given, const char* caller) {
  const Items parts = KR_TRY(parts_of(
      thread, given, 2, 4, caller, "AF_ALG address must be a tuple (type, name[, feat[, mask]])"));
  Address address = blank<sockaddr_alg>(AF_ALG);
  auto& own = address.as<sockaddr_alg>();
  KR_TRY(copy_name(thread, own.salg_type, parts[0], "type"));
  KR_TRY(copy_name(thread, own.salg_name, parts[1], "name"));
  own.salg_feat = KR_TRY(word_at(thread, parts, 2));
  own.salg_mask = KR_TRY(word_at(thread, parts, 3));
  return address;
}

}  // namespace

Result<Address> linux_address_from(Thread& thread, int family, int protocol, Value given,
                                   const char* caller) {
  switch (family) {
    case AF_NETLINK:
      return kernel_address(thread, given, caller);
    case AF_VSOCK:
      return machine_address(thread, given, caller);
    case AF_PACKET:
      return link_address(thread, given, caller);
    case AF_CAN:
      return bus_address(thread, protocol, given, caller);
    case AF_TIPC:
      return cluster_address(thread, given, caller);
    case AF_ALG:
      return algorithm_address(thread, given, caller);
    default:
      return raise(thread, OSError, "{}(): bad family", caller);
  }
}

Ref describe_linux_address(Thread& thread, Address& address, int protocol) {
  switch (address.storage.ss_family) {
    case AF_NETLINK: {
      const auto& own = address.as<sockaddr_nl>();
      return make_tuple(thread, {number(own.nl_pid), number(own.nl_groups)});
    }
    case AF_VSOCK: {
      const auto& own = address.as<sockaddr_vm>();
      return make_tuple(thread, {number(own.svm_cid), number(own.svm_port)});
    }
    case AF_PACKET:
      return describe_link_address(thread, address.as<sockaddr_ll>());
    case AF_CAN:
      return describe_bus_address(thread, protocol, address.as<sockaddr_can>());
    case AF_TIPC:
      return describe_cluster_address(thread, address.as<sockaddr_tipc>());
    case AF_ALG: {
      const auto& own = address.as<sockaddr_alg>();
      const Ref type = KR_TRY(read_name(thread, own.salg_type));
      return make_tuple(thread, {type, KR_TRY(read_name(thread, own.salg_name)),
                                 number(own.salg_feat), number(own.salg_mask)});
    }
    default:
      const std::string_view data(address.data()->sa_data, sizeof address.data()->sa_data);
      return make_tuple(thread,
                        {number(address.storage.ss_family), KR_TRY(make_bytes(thread, data))});
  }
}

}  // namespace krait::sockets
