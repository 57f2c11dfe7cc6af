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

// Looks for proof that a file has the byte at `last`: anything but zero from there to the end of
// the page, or a further page. It is cut short by a page that is gone.
struct Probe {
  const char* last;
  const char* page_end;  // or the mapping's, if that comes first
  bool has_next_page;
  volatile bool has_page = false;
  volatile bool has_proof = false;

  static void run(void* context) {
    Probe& self = *static_cast<Probe*>(context);
    const char byte = load(self.last);
    self.has_page = true;
    if (byte != 0 || load(self.page_end - 1) != 0) {
      self.has_proof = true;
    } else if (self.has_next_page) {
      load(self.page_end);
      self.has_proof = true;
    } else {  // all are zero if each equals the next
      self.has_proof = std::memcmp(self.last, self.last + 1, self.page_end - self.last - 1) != 0;
    }
  }

  static char load(const volatile char* address) { return *address; }
};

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
    return Ok;
  }
  static const int64_t kPageSize = getpagesize();
  const int64_t next_page = ((end - 1) | (kPageSize - 1)) + 1;
  const int64_t limit = is_regular_file ? size : end;  // a device is never read unasked
  Probe probe{data + end - 1, data + std::min(next_page, limit), next_page < limit};
  touch_mapped_memory(Probe::run, &probe);
  if (!probe.has_page) {
    return raise_lost(thread);
  }
  if (probe.has_proof || !is_regular_file || descriptor < 0) {
    return Ok;
  }
  struct stat status {};
  KR_TRY(check(thread, fstat(descriptor, &status)));
  return status.st_size >= offset + end ? Ok : raise_lost(thread);
}

}  // namespace krait::mapping
