// The module `_socket`, for the internet's families, AF_UNIX, AF_NETLINK and AF_PACKET.
#include <fcntl.h>
#include <krait/exception_class.h>

#include "socket.h"

KRAIT_MODULE(_socket, module) {
  using namespace krait;
  using namespace krait::sockets;
  define_exception_class(module, lookup_error, "socket.gaierror", "A name cannot be looked up.",
                         {builtin_exception(OSError)});
  define_exception_class(module, host_error, "socket.herror", "An address has no name.",
                         {builtin_exception(OSError)});
  module.attribute("error", builtin_exception(OSError));
  module.attribute("timeout", builtin_exception(TimeoutError));
  module.attribute("has_ipv6", true);
  define_socket_constants(module);
  define_socket(module);
  define_hosts(module);
  define_lookups(module);
  module.function("getdefaulttimeout()", "Return the timeout that new sockets get.",
                  [](Thread& thread) { return describe_timeout(thread, default_timeout); });
  module.function("setdefaulttimeout(timeout, /)", "Set the timeout that new sockets get.",
                  [](Thread& thread, Value seconds) -> Status {
                    default_timeout = KR_TRY(timeout_from(thread, seconds));
                    return Ok;
                  });
  module.function("dup(integer, /)", "Return a copy of a socket's descriptor.",
                  [](Thread& thread, int descriptor) {
                    return checked(thread, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
                  });
}
