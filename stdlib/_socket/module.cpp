// The module `_socket`, for the internet's families and AF_UNIX.
#include <fcntl.h>
#include <krait/exception_class.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "socket.h"

namespace krait::sockets {

void define_socket_constants(const ModuleBuilder& module) {
  define_constants(module, {KR_NAMED(AF_INET),
                            KR_NAMED(AF_INET6),
                            KR_NAMED(AF_UNIX),
                            KR_NAMED(AF_UNSPEC),
                            KR_NAMED(SOCK_CLOEXEC),
                            KR_NAMED(SOCK_DGRAM),
                            KR_NAMED(SOCK_NONBLOCK),
                            KR_NAMED(SOCK_RAW),
                            KR_NAMED(SOCK_RDM),
                            KR_NAMED(SOCK_SEQPACKET),
                            KR_NAMED(SOCK_STREAM),
                            KR_NAMED(SOL_SOCKET),
                            KR_NAMED(SOL_IP),
                            KR_NAMED(SOL_TCP),
                            KR_NAMED(SOL_UDP),
                            KR_NAMED(SOMAXCONN),
                            KR_NAMED(SO_ACCEPTCONN),
                            KR_NAMED(SO_BINDTODEVICE),
                            KR_NAMED(SO_BROADCAST),
                            KR_NAMED(SO_DEBUG),
                            KR_NAMED(SO_DOMAIN),
                            KR_NAMED(SO_DONTROUTE),
                            KR_NAMED(SO_ERROR),
                            KR_NAMED(SO_KEEPALIVE),
                            KR_NAMED(SO_LINGER),
                            KR_NAMED(SO_MARK),
                            KR_NAMED(SO_OOBINLINE),
                            KR_NAMED(SO_PASSCRED),
                            KR_NAMED(SO_PEERCRED),
                            KR_NAMED(SO_PRIORITY),
                            KR_NAMED(SO_PROTOCOL),
                            KR_NAMED(SO_RCVBUF),
                            KR_NAMED(SO_RCVLOWAT),
                            KR_NAMED(SO_RCVTIMEO),
                            KR_NAMED(SO_REUSEADDR),
                            KR_NAMED(SO_REUSEPORT),
                            KR_NAMED(SO_SNDBUF),
                            KR_NAMED(SO_SNDLOWAT),
                            KR_NAMED(SO_SNDTIMEO),
                            KR_NAMED(SO_TYPE),
                            KR_NAMED(SHUT_RD),
                            KR_NAMED(SHUT_RDWR),
                            KR_NAMED(SHUT_WR),
                            KR_NAMED(MSG_CTRUNC),
                            KR_NAMED(MSG_DONTROUTE),
                            KR_NAMED(MSG_DONTWAIT),
                            KR_NAMED(MSG_EOR),
                            KR_NAMED(MSG_ERRQUEUE),
                            KR_NAMED(MSG_FASTOPEN),
                            KR_NAMED(MSG_MORE),
                            KR_NAMED(MSG_NOSIGNAL),
                            KR_NAMED(MSG_OOB),
                            KR_NAMED(MSG_PEEK),
                            KR_NAMED(MSG_TRUNC),
                            KR_NAMED(MSG_WAITALL),
                            KR_NAMED(IPPROTO_ICMP),
                            KR_NAMED(IPPROTO_ICMPV6),
                            KR_NAMED(IPPROTO_IP),
                            KR_NAMED(IPPROTO_IPV6),
                            KR_NAMED(IPPROTO_RAW),
                            KR_NAMED(IPPROTO_MPTCP),
                            KR_NAMED(IPPROTO_SCTP),
                            KR_NAMED(IPPROTO_TCP),
                            KR_NAMED(IPPROTO_UDP),
                            KR_NAMED(INADDR_ANY),
                            KR_NAMED(INADDR_BROADCAST),
                            KR_NAMED(INADDR_LOOPBACK),
                            KR_NAMED(INADDR_NONE),
                            KR_NAMED(IP_ADD_MEMBERSHIP),
                            KR_NAMED(IP_DROP_MEMBERSHIP),
                            KR_NAMED(IP_BIND_ADDRESS_NO_PORT),
                            KR_NAMED(IP_FREEBIND),
                            KR_NAMED(IP_HDRINCL),
                            KR_NAMED(IP_OPTIONS),
                            KR_NAMED(IP_PKTINFO),
                            KR_NAMED(IP_RECVERR),
                            KR_NAMED(IP_RECVTOS),
                            KR_NAMED(IP_TRANSPARENT),
                            KR_NAMED(IP_MULTICAST_IF),
                            KR_NAMED(IP_MULTICAST_LOOP),
                            KR_NAMED(IP_MULTICAST_TTL),
                            KR_NAMED(IP_TOS),
                            KR_NAMED(IP_TTL),
                            KR_NAMED(IPV6_JOIN_GROUP),
                            KR_NAMED(IPV6_LEAVE_GROUP),
                            KR_NAMED(IPV6_MULTICAST_HOPS),
                            KR_NAMED(IPV6_MULTICAST_IF),
                            KR_NAMED(IPV6_MULTICAST_LOOP),
                            KR_NAMED(IPV6_PKTINFO),
                            KR_NAMED(IPV6_RECVERR),
                            KR_NAMED(IPV6_RECVPKTINFO),
                            KR_NAMED(IPV6_TCLASS),
                            KR_NAMED(IPV6_UNICAST_HOPS),
                            KR_NAMED(IPV6_V6ONLY),
                            KR_NAMED(TCP_CORK),
                            KR_NAMED(TCP_CONGESTION),
                            KR_NAMED(TCP_DEFER_ACCEPT),
                            KR_NAMED(TCP_FASTOPEN),
                            KR_NAMED(TCP_INFO),
                            KR_NAMED(TCP_KEEPCNT),
                            KR_NAMED(TCP_KEEPIDLE),
                            KR_NAMED(TCP_KEEPINTVL),
                            KR_NAMED(TCP_MAXSEG),
                            KR_NAMED(TCP_NODELAY),
                            KR_NAMED(TCP_NOTSENT_LOWAT),
                            KR_NAMED(TCP_SYNCNT),
                            KR_NAMED(TCP_QUICKACK),
                            KR_NAMED(TCP_USER_TIMEOUT),
                            KR_NAMED(AI_ADDRCONFIG),
                            KR_NAMED(AI_ALL),
                            KR_NAMED(AI_CANONNAME),
                            KR_NAMED(AI_NUMERICHOST),
                            KR_NAMED(AI_NUMERICSERV),
                            KR_NAMED(AI_PASSIVE),
                            KR_NAMED(AI_V4MAPPED),
                            KR_NAMED(NI_DGRAM),
                            KR_NAMED(NI_MAXHOST),
                            KR_NAMED(NI_MAXSERV),
                            KR_NAMED(NI_NAMEREQD),
                            KR_NAMED(NI_NOFQDN),
                            KR_NAMED(NI_NUMERICHOST),
                            KR_NAMED(NI_NUMERICSERV),
                            KR_NAMED(EAI_ADDRFAMILY),
                            KR_NAMED(EAI_AGAIN),
                            KR_NAMED(EAI_BADFLAGS),
                            KR_NAMED(EAI_FAIL),
                            KR_NAMED(EAI_FAMILY),
                            KR_NAMED(EAI_MEMORY),
                            KR_NAMED(EAI_NODATA),
                            KR_NAMED(EAI_NONAME),
                            KR_NAMED(EAI_OVERFLOW),
                            KR_NAMED(EAI_SERVICE),
                            KR_NAMED(EAI_SOCKTYPE),
                            KR_NAMED(EAI_SYSTEM)});
}

}  // namespace krait::sockets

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
