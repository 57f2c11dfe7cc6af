// What the parts of `_socket` share.
#pragma once

#include <krait/system.h>
#include <netdb.h>
#include <sys/socket.h>

#include <memory>

namespace krait::sockets {

inline constexpr double kNoTimeout = -1;

inline double default_timeout = kNoTimeout;
inline Value lookup_error;  // `gaierror`
inline Value host_error;    // `herror`

struct Address {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  static Address of(const addrinfo& answer) {
    Address address{.size = answer.ai_addrlen};
    std::memcpy(&address.storage, answer.ai_addr, address.size);
    return address;
  }

  sockaddr* data() { return reinterpret_cast<sockaddr*>(&storage); }
  template <class T>
  T& as() {
    return *reinterpret_cast<T*>(&storage);
  }
};

struct FreeAnswers {
  void operator()(addrinfo* first) const { freeaddrinfo(first); }
};
using Answers = std::unique_ptr<addrinfo, FreeAnswers>;

// `getaddrinfo`. There is at least one answer.
Result<Answers> ask_resolver(Thread& thread, const char* host, const char* service,
                             const addrinfo& hints);
// Between an address and what stands for it in Python. `caller` is for messages.
Result<Address> address_from(Thread& thread, int family, int protocol, Value given,
                             const char* caller);
Ref describe_address(Thread& thread, Address& address, int protocol = 0);
// Their parts for the families that only Linux has.
Result<Address> linux_address_from(Thread& thread, int family, int protocol, Value given,
                                   const char* caller);
Ref describe_linux_address(Thread& thread, Address& address, int protocol);
// The address of a host's name or numbers, with no port.
Result<Address> resolve_host(Thread& thread, int family, const std::string& host);
// The bytes of a host's name. A str goes through IDNA, which also refuses empty and overlong
// labels.
Result<std::string> host_from(Thread& thread, Value given);
// Raises one of the two errors above.
Error raise_lookup_error(Thread& thread, Value type, int code, const char* reason);
// For a result of `getaddrinfo` or `getnameinfo`.
Status check_lookup(Thread& thread, int status);

// An IPv4 or IPv6 address in its usual notation.
Ref text_of(Thread& thread, int family, const void* packed);

Result<double> timeout_from(Thread& thread, Value given);

inline Ref describe_timeout(Thread& thread, double seconds) {
  return seconds < 0 ? Ref(None) : make_float(thread, seconds);
}

void define_socket(const ModuleBuilder& module);
void define_hosts(const ModuleBuilder& module);
void define_lookups(const ModuleBuilder& module);
void define_socket_constants(const ModuleBuilder& module);

}  // namespace krait::sockets
