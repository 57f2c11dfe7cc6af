// The module `mmap`.
//
// Converting an argument may run Python code that closes or shrinks the mapping, so each method
// converts everything first, and only then checks that it is open and how long it is.
#pragma once

#include <krait/system.h>
#include <krait/view.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace krait::mapping {

enum Access { kDefault, kRead, kWrite, kCopy };

// As a parameter, an int that may be omitted or None.
struct Bound : std::optional<int64_t> {};

struct Mapping;

// What a borrower touches the memory through.
struct Guard : KrGuard {
  explicit Guard(Mapping& mapping);

  Mapping& mapping;
};

// A watched mapping is put in order in the child of a fork.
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
  bool is_regular_file = false;
  bool has_withheld_pages = false;  // by MADV_DONTFORK
  size_t loans = 0;
  std::atomic<int> waits = 0;  // system calls that use the mapping without the GIL
  Guard guard{*this};

  ~Mapping() {
    stop_watching(*this);
    unmap(data, size, descriptor);
  }

  static void unmap(char* data, int64_t size, int descriptor) {
    if (descriptor >= 0) {
      close(descriptor);
    }
    if (data != nullptr) {
      munmap(data, size);
    }
  }

  // The file may shrink at any time, so `data` is only touched inside these two. They raise OSError
  // if any of the bytes is gone, and `touch` is as KrGuard says.
  template <class Touch>
  Status read(Thread& thread, int64_t start, int64_t count, Touch touch) {
    return access_memory(thread, &guard, data + start, count, false, touch);
  }
  template <class Touch>
  Status write(Thread& thread, int64_t start, int64_t count, Touch touch) {
    return access_memory(thread, &guard, data + start, count, true, touch);
  }
  // Raises OSError unless the file still has the bytes before `end`.
  Status check_present(Thread& thread, int64_t end) const;

  Status lend_view(Thread& thread, uint32_t request, KrView& view) {
    KR_TRY(check_open(thread));
    KR_TRY(asks_for(request, KR_VIEW_GUARDED) ? Ok : check_present(thread, size));
    view.data = data;
    view.byte_count = size;
    view.guard = &guard;
    view.writable = access != kRead;
    ++loans;
    return Ok;
  }
  void return_view(void* /*receipt*/) { --loans; }

  Status check_open(Thread& thread) const {
    return data ? Ok : raise(thread, ValueError, "mmap closed or invalid");
  }

  Status check_writable(Thread& thread) const {
    KR_TRY(check_open(thread));
    return access == kRead ? raise(thread, TypeError, "mmap can't modify a readonly memory map.")
                           : Ok;
  }

  bool covers(int64_t start, int64_t count) const {
    return start >= 0 && count >= 0 && start <= size && count <= size - start;
  }
};

// Reading, writing, searching and indexing.
void define_access(const TypeBuilder& type);

}  // namespace krait::mapping

template <>
struct krait::Converter<krait::mapping::Bound> : PassByValue<mapping::Bound> {
  static Status load(Thread& thread, Value value, mapping::Bound& out, Parameter /*parameter*/) {
    if (!value.is_absent_or_none()) {
      out.emplace(KR_TRY(to_int64(thread, value)));
    }
    return Ok;
  }
};
