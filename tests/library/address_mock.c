/* Stands in for the kernel, so that a test sees the addresses of families that it never opens.
 * `bind` keeps an address and `getsockname` gives it back. What `bind` and `sendmsg` are given goes
 * to the descriptor, which is one end of the test's own pair of local sockets. */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct sockaddr_storage kept;
static socklen_t kept_size;

int bind(int descriptor, const struct sockaddr* address, socklen_t size) {
  memcpy(&kept, address, size);
  kept_size = size;
  return write(descriptor, address, size) < 0 ? -1 : 0;
}

int getsockname(int descriptor, struct sockaddr* address, socklen_t* size) {
  (void)descriptor;
  memcpy(address, &kept, kept_size);
  *size = kept_size;
  return 0;
}

ssize_t sendmsg(int descriptor, const struct msghdr* message, int flags) {
  (void)flags;
  return write(descriptor, message->msg_control, message->msg_controllen);
}
