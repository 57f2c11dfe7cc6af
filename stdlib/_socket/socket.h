// What the parts of `_socket` share.
#pragma once

#include <krait/system.h>
#include <netdb.h>
#include <sys/socket.h>

namespace krait::sockets {

inline constexpr double kNoTimeout = -1;

inline double default_timeout = kNoTimeout;
inline Value lookup_error;  // `gaierror`
inline Value host_error;    // `herror`

struct Address {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* data() { return reinterpret_cast<sockaddr*>(&storage); }
  template <class T>
  T& as() {
    return *reinterpret_cast<T*>(&storage);
  }
};

// Between an address and what stands for it in Python. `caller` is for messages.
Result<Address> address_from(Thread& thread, int family, Value given, const char* caller);
Ref describe_address(Thread& thread, Address& address);
// The address of a host's name or numbers, with no port.
Result<Address> resolve_host(Thread& thread, int family, const std::string& host);
// The bytes of a host's name: a str goes through IDNA.
Result<std::string> host_from(Thread& thread, Value given);
// For a result of `getaddrinfo` or `getnameinfo`.
Status check_lookup(Thread& thread, int status);

Result<double> timeout_from(Thread& thread, Value given);

inline Ref describe_timeout(Thread& thread, double seconds) {
  return seconds < 0 ? Ref(None) : make_float(thread, seconds);
}

void define_socket(const ModuleBuilder& module);
void define_lookups(const ModuleBuilder& module);
void define_socket_constants(const ModuleBuilder& module);

}  // namespace krait::sockets
