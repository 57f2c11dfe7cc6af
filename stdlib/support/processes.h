// What `posix` and `_posixsubprocess` share.
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

namespace krait {

// Closes those from `first` to `last` that the kernel lists. False if it gives no whole list.
inline bool close_listed_descriptors(int first, int last) {
  const int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) {
    return false;
  }
  dirent64 entries[8];  // as long as the longest name each, so many more fit
  ssize_t size = 0;
  while ((size = getdents64(folder, entries, sizeof entries)) > 0) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry =
          reinterpret_cast<const dirent64*>(reinterpret_cast<const char*>(entries) + offset);
      int descriptor = -1;
      std::from_chars(entry->d_name, entry->d_name + std::strlen(entry->d_name), descriptor);
      if (descriptor >= first && descriptor <= last && descriptor != folder) {
        close(descriptor);
      }
      offset += entry->d_reclen;
    }
  }
  close(folder);
  return size == 0;
}

// Closes each descriptor from `first` to `last`. Linux before 5.9 has no `close_range`, and many
// containers forbid it. This makes only system calls, so it is safe after `vfork`.
inline void close_descriptors(int first, int last) {
  if (close_range(first, last, 0) == 0 || close_listed_descriptors(first, last)) {
    return;
  }
  const int highest = std::min(last, getdtablesize() - 1);
  for (int descriptor = first; descriptor <= highest; ++descriptor) {
    close(descriptor);
  }
}

// For a child that starts while other threads run: `setenv` moves the array, though it never frees
// a string.
inline std::vector<char*> copy_environment() {
  std::vector<char*> copy;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    copy.push_back(*entry);
  }
  copy.push_back(nullptr);
  return copy;
}

}  // namespace krait
