// The module `mmap`.
//
// Converting an argument may run Python code that closes or shrinks the mapping, so each method
// converts everything first, and only then asks for `contents`.
#pragma once

#include <krait/system.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace krait::mapping {

enum Access { kDefault, kRead, kWrite, kCopy };

inline constexpr const char* kLostPages =
    "the mapped file has shrunk, or its disk is full or faulty";

struct Mapping;

// While a mapping is watched, touching a page that its file no longer has raises an OSError.
void watch(Mapping& mapping);
void stop_watching(Mapping& mapping);

struct Mapping : Object {
  char* data = nullptr;  // null once closed
  int64_t size = 0;
  int64_t position = 0;
  int64_t offset = 0;
  int descriptor = -1;
  int flags = 0;
  int access = kDefault;
  bool tracks_descriptor = true;
  std::atomic<bool> has_lost_pages = false;
  size_t loans = 0;

  ~Mapping() { close(); }

  void close() {
    if (descriptor >= 0) {
      ::close(std::exchange(descriptor, -1));
    }
    if (data != nullptr) {
      stop_watching(*this);
      munmap(std::exchange(data, nullptr), std::exchange(size, 0));
    }
  }

  // Lending cannot fail, so a closed mapping lends no bytes.
  void lend_buffer(KrBuffer& buffer) {
    static char nothing;
    buffer = {buffer.owner, data ? data : &nothing, static_cast<size_t>(size), 1,
              "B",          access != kRead};
    ++loans;
  }
  void return_buffer() { --loans; }

  Status check_open(Thread& thread) const {
    if (data != nullptr && has_lost_pages) {
      return raise(thread, OSError, kLostPages);
    }
    return data ? Ok : raise(thread, ValueError, "mmap closed or invalid");
  }

  Status check_writable(Thread& thread) const {
    KR_TRY(check_open(thread));
    return access == kRead ? raise(thread, TypeError, "mmap can't modify a readonly memory map.")
                           : Ok;
  }

  Result<std::string_view> contents(Thread& thread) const {
    KR_TRY(check_open(thread));
    return std::string_view(data, size);
  }

  bool covers(int64_t start, int64_t count) const {
    return start >= 0 && count >= 0 && start <= size && count <= size - start;
  }
};

// Reading, writing, searching and indexing.
void define_access(const TypeBuilder& type);

}  // namespace krait::mapping
