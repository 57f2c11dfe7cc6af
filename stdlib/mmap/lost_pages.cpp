// The kernel answers a touch of a page beyond the end of its file with SIGBUS. The handler here
// puts blank pages in its place, so that the code that touched it can finish, and has an OSError
// follow.
#include <csignal>
#include <mutex>
#include <unordered_set>

#include "mapping.h"

namespace krait::mapping {
namespace {

// The handler may take the lock, since no code that holds it touches a mapping.
struct Watched {
  std::mutex lock;
  std::unordered_set<Mapping*> mappings;
  struct sigaction former_action {};
};

// Never destroyed, since daemon threads outlive the static objects.
Watched& watched = *new Watched;

bool replace_lost_pages(const char* address) {
  const std::scoped_lock held(watched.lock);
  for (Mapping* mapping : watched.mappings) {
    if (mapping->data <= address && address < mapping->data + mapping->size) {
      const int64_t kept = (address - mapping->data) / getpagesize() * getpagesize();
      mapping->has_lost_pages = true;
      return mmap(mapping->data + kept, mapping->size - kept, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
    }
  }
  return false;
}

void on_bus_error(int number, siginfo_t* details, void* /*context*/) {
  if (details->si_code == BUS_ADRERR && replace_lost_pages(static_cast<char*>(details->si_addr))) {
    post_error(builtin_exception(OSError), kLostPages);
    return;
  }
  // The former handler has only one turn, since it may pass the signal back to this one.
  const struct sigaction former = std::exchange(watched.former_action, {});
  sigaction(number, &former, nullptr);
  std::raise(number);
}

}  // namespace

// The handler is set each time, in case `faulthandler` has taken its place.
void watch(Mapping& mapping) {
  struct sigaction action {};
  struct sigaction former {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  const std::scoped_lock held(watched.lock);
  if (sigaction(SIGBUS, &action, &former) == 0 && former.sa_sigaction != on_bus_error) {
    watched.former_action = former;
  }
  watched.mappings.insert(&mapping);
}

void stop_watching(Mapping& mapping) {
  const std::scoped_lock held(watched.lock);
  watched.mappings.erase(&mapping);
}

}  // namespace krait::mapping
