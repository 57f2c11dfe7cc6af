// Making, resizing and closing a mapping.
#include "mapping.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace krait::mapping {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// Runs a system call on an open mapping without the GIL. Meanwhile it is not closed or moved.
template <class Function>
Status wait_for(Thread& thread, Mapping& self, Function function) {
  watch(self);
  ++self.waits;
  return check(thread, without_gil(thread, [&] {
                 const int result = function();
                 const int number = errno;
                 --self.waits;
                 self.waits.notify_all();
                 errno = number;
                 return result;
               }));
}

// Other threads may run, so call this before anything is checked.
void let_waits_end(Thread& thread, Mapping& self) {
  while (const int count = self.waits) {
    release_gil(thread);
    self.waits.wait(count);
    acquire_gil(thread);
  }
}

// A length of zero means the rest of the file.
Result<int64_t> length_within_file(Thread& thread, const struct stat& status, int64_t length,
                                   int64_t offset) {
  if (length == 0 && status.st_size == 0) {
    return raise(thread, ValueError, "cannot mmap an empty file");
  }
  if (length == 0 && offset >= status.st_size) {
    return raise(thread, ValueError, "mmap offset is greater than file size");
  }
  if (offset > status.st_size || status.st_size - offset < length) {
    return raise(thread, ValueError, "mmap length is greater than file size");
  }
  return length == 0 ? status.st_size - offset : length;
}

Ref construct(Thread& thread, Value cls, int descriptor, int64_t length,
              std::optional<int> given_flags, std::optional<int> given_protection,
              std::optional<int> given_access, std::optional<int64_t> given_offset,
              std::optional<bool> tracks) {
  int flags = given_flags.value_or(MAP_SHARED);
  int protection = given_protection.value_or(kReadWrite);
  int access = given_access.value_or(kDefault);
  const int64_t offset = given_offset.value_or(0);
  if (length < 0 || offset < 0) {
    return raise(thread, OverflowError, "memory mapped {} must be positive",
                 length < 0 ? "length" : "offset");
  }
  if (access < kDefault || access > kCopy) {
    return raise(thread, ValueError, "mmap invalid access parameter.");
  }
  if (access != kDefault) {
    if (flags != MAP_SHARED || protection != kReadWrite) {
      return raise(thread, ValueError, "mmap can't specify both access and flags, prot.");
    }
    flags = access == kCopy ? MAP_PRIVATE : MAP_SHARED;
    protection = access == kRead ? PROT_READ : kReadWrite;
  } else if ((protection & kReadWrite) != kReadWrite) {
    access = (protection & PROT_WRITE) != 0 ? kWrite : kRead;
  }
  KR_TRY(audit(thread, {"mmap.__new__"_name, Value::from_small_int(descriptor),
                        KR_TRY(make_int(thread, length)), Value::from_small_int(access),
                        KR_TRY(make_int(thread, offset))}));
  RefTo<Mapping> self = KR_TRY(create<Mapping>(thread, cls));
  struct stat status {};
  self->is_regular_file = descriptor != -1 &&
                          without_gil(thread, [&] { return fstat(descriptor, &status); }) == 0 &&
                          S_ISREG(status.st_mode);
  if (self->is_regular_file) {
    length = KR_TRY(length_within_file(thread, status, length, offset));
  }
  self->offset = offset;
  self->access = access;
  self->flags = descriptor == -1 ? flags | MAP_ANONYMOUS : flags;
  self->tracks_descriptor = tracks.value_or(true);
  if (descriptor != -1 && self->tracks_descriptor) {
    self->descriptor =
        static_cast<int>(KR_TRY(checked(thread, fcntl(descriptor, F_DUPFD_CLOEXEC, 0))));
  }
  // A borrower of the bytes cannot be told not to read them.
  flags = self->flags;
  void* address = without_gil(thread, [&] {
    return mmap(nullptr, length, protection | PROT_READ, flags, descriptor, offset);
  });
  if (address == MAP_FAILED) {
    return os_error(thread);
  }
  self->data = static_cast<char*>(address);
  self->size = length;
  return self;
}

Status close_mapping(Thread& thread, Mapping& self) {
  let_waits_end(thread, self);
  if (self.loans > 0) {
    return raise(thread, BufferError, "cannot close exported pointers exist");
  }
  char* const data = std::exchange(self.data, nullptr);
  const int64_t size = std::exchange(self.size, 0);
  const int descriptor = std::exchange(self.descriptor, -1);
  release_gil(thread);
  Mapping::unmap(data, size, descriptor);
  acquire_gil(thread);
  return Ok;
}

// This keeps the GIL, since nobody may touch or borrow the memory while it moves.
Status resize(Thread& thread, Mapping& self, int64_t size) {
  let_waits_end(thread, self);
  KR_TRY(self.check_open(thread));
  if (self.loans > 0) {
    return raise(thread, BufferError, "mmap can't resize with extant buffers exported.");
  }
  if (!self.tracks_descriptor) {
    return raise(thread, ValueError, "mmap can't resize with trackfd=False.");
  }
  if (self.access == kRead || self.access == kCopy) {
    return raise(thread, TypeError, "mmap can't resize a readonly or copy-on-write memory map.");
  }
  if (size < 0 || size > INT64_MAX - self.offset) {
    return raise(thread, ValueError, "new size out of range");
  }
  // Linux would grant this, and then fault on the new pages.
  if (self.descriptor == -1 && (self.flags & MAP_PRIVATE) == 0 && size > self.size) {
    return raise(thread, ValueError, "mmap: can't expand a shared anonymous mapping on Linux");
  }
  if (size == 0) {  // before the file is cut from under the mapping
    return os_error(thread, EINVAL);
  }
  if (self.descriptor != -1) {
    KR_TRY(check(thread, ftruncate(self.descriptor, self.offset + size)));
  }
  void* address = mremap(self.data, self.size, size, MREMAP_MAYMOVE);
  if (address == MAP_FAILED) {
    return os_error(thread);
  }
  self.data = static_cast<char*>(address);
  self.size = size;
  return Ok;
}

Status flush(Thread& thread, Mapping& self, std::optional<int64_t> start, Bound count) {
  KR_TRY(self.check_open(thread));
  if (!self.covers(start.value_or(0), count.value_or(self.size))) {
    return raise(thread, ValueError, "flush values out of range");
  }
  if (self.access == kRead || self.access == kCopy) {
    return Ok;
  }
  char* const first = self.data + start.value_or(0);
  const int64_t size = count.value_or(self.size);
  return wait_for(thread, self, [=] { return msync(first, size, MS_SYNC); });
}

Status advise(Thread& thread, Mapping& self, int advice, std::optional<int64_t> given_start,
              Bound given_count) {
  KR_TRY(self.check_open(thread));
  const int64_t start = given_start.value_or(0);
  const int64_t count = given_count.value_or(self.size);
  if (!self.covers(start, 1)) {
    return raise(thread, ValueError, "madvise start out of bounds");
  }
  if (count < 0) {
    return raise(thread, ValueError, "madvise length invalid");
  }
  if (count > INT64_MAX - start) {
    return raise(thread, OverflowError, "madvise length too large");
  }
  self.has_withheld_pages |= advice == MADV_DONTFORK;
  char* const first = self.data + start;
  const int64_t size = std::min(count, self.size - start);
  return wait_for(thread, self, [=] { return madvise(first, size, advice); });
}

Result<int64_t> file_size(Thread& thread, Mapping& self) {
  KR_TRY(self.check_open(thread));
  struct stat status {};
  const int descriptor = self.descriptor;
  KR_TRY(wait_for(thread, self, [&] { return fstat(descriptor, &status); }));
  return status.st_size;
}

Ref represent(Thread& thread, Mapping& self) {
  constexpr const char* kAccessNames[] = {"DEFAULT", "READ", "WRITE", "COPY"};
  if (self.data == nullptr) {
    return format(thread, "<{!t} closed=True>", Value(self));
  }
  return format(thread, "<{!t} closed=False, access=ACCESS_{}, length={}, pos={}, offset={}>",
                Value(self), kAccessNames[self.access], self.size, self.position, self.offset);
}

}  // namespace
}  // namespace krait::mapping

KRAIT_MODULE(mmap, module) {
  using namespace krait;
  using namespace krait::mapping;
  const TypeBuilder type = module.type<Mapping>(
      "mmap.mmap", "A file, or with fileno -1 fresh pages, mapped into memory.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor(
      "__new__(cls, /, fileno, length, flags=MAP_SHARED, prot=3, "
      "access=ACCESS_DEFAULT, offset=0, *, trackfd=True)",
      named<construct>);
  type.method("close(self, /)", "Remove the mapping.", named<close_mapping>);
  type.method("resize(self, newsize, /)", "Resize the mapping and its file.", named<resize>);
  type.method("flush(self, offset=0, size=None, /)", "Write changes to the file.", named<flush>);
  type.method("madvise(self, option, start=0, length=None, /)",
              "Tell the kernel how pages will be used.", named<advise>);
  type.method("size(self, /)", "The size of the file.", named<file_size>);
  type.property("closed", "Whether the mapping is gone.",
                [](Mapping& self) { return self.data == nullptr; });
  type.special("__repr__(self, /)", named<represent>);
  type.special("__enter__(self, /)", [](Thread& thread, Mapping& self) -> Ref {
    KR_TRY(self.check_open(thread));
    return self;
  });
  type.special("__exit__(self, exc_type, exc_value, traceback, /)", named<close_mapping>);
  define_access(type);
  module.attribute("error", builtin_exception(OSError));
  define_constants(module, {{"PAGESIZE", getpagesize()},  {"ALLOCATIONGRANULARITY", getpagesize()},
                            {"ACCESS_DEFAULT", kDefault}, {"ACCESS_READ", kRead},
                            {"ACCESS_WRITE", kWrite},     {"ACCESS_COPY", kCopy},
                            KR_NAMED(PROT_EXEC),          KR_NAMED(PROT_READ),
                            KR_NAMED(PROT_WRITE),         KR_NAMED(MAP_SHARED),
                            KR_NAMED(MAP_PRIVATE),        KR_NAMED(MAP_DENYWRITE),
                            KR_NAMED(MAP_EXECUTABLE),     KR_NAMED(MAP_ANON),
                            KR_NAMED(MAP_ANONYMOUS),      KR_NAMED(MAP_POPULATE),
                            KR_NAMED(MAP_STACK),          KR_NAMED(MAP_NORESERVE),
                            KR_NAMED(MADV_NORMAL),        KR_NAMED(MADV_RANDOM),
                            KR_NAMED(MADV_SEQUENTIAL),    KR_NAMED(MADV_WILLNEED),
                            KR_NAMED(MADV_DONTNEED),      KR_NAMED(MADV_FREE),
                            KR_NAMED(MADV_REMOVE),        KR_NAMED(MADV_DONTFORK),
                            KR_NAMED(MADV_DOFORK),        KR_NAMED(MADV_HWPOISON),
                            KR_NAMED(MADV_MERGEABLE),     KR_NAMED(MADV_UNMERGEABLE),
                            KR_NAMED(MADV_HUGEPAGE),      KR_NAMED(MADV_NOHUGEPAGE),
                            KR_NAMED(MADV_DONTDUMP),      KR_NAMED(MADV_DODUMP),
                            KR_NAMED(MAP_32BIT)});
}
