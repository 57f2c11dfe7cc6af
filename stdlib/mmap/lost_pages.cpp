// Telling that a file no longer has what was mapped.
//
// A page that lies wholly past the file's end faults when it is touched, and the runtime turns that
// into a failure. The page in which the file ends does not: its tail reads as zeros, and what is
// written there is dropped. Only the file's size tells that, but asking for it takes a system call,
// so cheaper proof comes first.
#include <sys/stat.h>

#include "mapping.h"

namespace krait::mapping {
namespace {

Error raise_lost(Thread& thread) {
  return raise(thread, OSError,
               "this part of the mapping is gone: the file has shrunk, its disk is full or faulty, "
               "or the part was kept from this child process");
}

// The byte, or -1 if its page is gone.
int peek(const char* address) {
  struct Probe {
    const volatile char* address;
    int byte;
  } probe{address, -1};
  const auto load = [](void* context) {
    Probe& self = *static_cast<Probe*>(context);
    self.byte = static_cast<uint8_t>(*self.address);
  };
  return touch_mapped_memory(load, &probe) ? probe.byte : -1;
}

// A write is checked first, or it would be its own proof. A read is checked last, in case the file
// shrinks meanwhile.
bool access_mapping(KrGuard* guard, KrThread* thread, const void* start, size_t size, bool writes,
                    void (*touch)(void*), void* context) {
  const Mapping& mapping = static_cast<Guard*>(guard)->mapping;
  const int64_t end = size == 0 ? 0 : static_cast<const char*>(start) + size - mapping.data;
  if (writes && !mapping.check_present(*thread, end).ok()) {
    return false;
  }
  if (!touch_mapped_memory(touch, context)) {
    raise_lost(*thread);
    return false;
  }
  return writes || mapping.check_present(*thread, end).ok();
}

}  // namespace

Guard::Guard(Mapping& mapping) : KrGuard{access_mapping}, mapping(mapping) {}

Status Mapping::check_present(Thread& thread, int64_t end) const {
  if (end == 0 || (!is_regular_file && !has_withheld_pages)) {
    return Ok;  // and a device is never read unasked
  }
  const int last = peek(data + end - 1);
  if (last != 0 || !is_regular_file) {
    return last >= 0 ? Ok : raise_lost(thread);
  }
  // Anything but zero further on, or a further page, shows that the file goes on.
  static const int64_t kPageSize = getpagesize();
  const int64_t next_page = ((end - 1) | (kPageSize - 1)) + 1;
  if (peek(data + std::min(next_page, size) - 1) > 0 ||
      (next_page < size && peek(data + next_page) >= 0) || descriptor < 0) {
    return Ok;
  }
  struct stat status {};
  KR_TRY(check(thread, fstat(descriptor, &status)));
  return status.st_size >= offset + end ? Ok : raise_lost(thread);
}

}  // namespace krait::mapping
