// Showing where threads are, when the process has crashed or hangs.
//
// That happens in a signal handler or in a watchdog thread, so these take no lock, allocate nothing
// and only read.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace krait {

// Up to a few hundred bytes.
template <class... Values>
void print_raw(int descriptor, const char* pattern, Values... values) {
  char text[512];
  const int size = std::snprintf(text, sizeof text, pattern, values...);
  [[maybe_unused]] const ssize_t written =
      write(descriptor, text, std::min<size_t>(size, sizeof text - 1));
}

void dump_python_stacks(int descriptor, bool shows_all_threads);
// The calling thread's. Call `prepare_native_dumps` first, outside any signal handler.
void dump_native_stack(int descriptor);
void prepare_native_dumps();
// Names the native modules that are not Krait's own, which are the usual cause of a crash.
void dump_extension_names(int descriptor);

}  // namespace krait
