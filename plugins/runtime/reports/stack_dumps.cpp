#include "reports/stack_dumps.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>

#include "threads/threads.h"

namespace krait {
namespace {

constexpr size_t kMostFrames = 100;
constexpr int kMostNativeFrames = 32;
constexpr size_t kLongestName = 500;

void print_name(int descriptor, const Str& name) {
  for (size_t i = 0; i < std::min(name.length, kLongestName); ++i) {
    const uint32_t character = name.at(i);
    const char* escape = character > 0xffff ? "\\U%08x" : character > 0xff ? "\\u%04x" : "\\x%02x";
    print_raw(descriptor, character >= ' ' && character <= '~' ? "%c" : escape, character);
  }
  print_raw(descriptor, "%s", name.length > kLongestName ? "..." : "");
}

void print_frames(int descriptor, const KrFrame* frame) {
  if (frame == nullptr) {
    print_raw(descriptor, "  %s\n", "<no Python frame>");
  }
  for (size_t count = 0; frame != nullptr; frame = frame->caller) {
    if (++count > kMostFrames) {
      return print_raw(descriptor, "  %s\n", "...");
    }
    const auto& code = static_cast<const Code&>(*frame->code);
    print_raw(descriptor, "  %s", "File \"");
    print_name(descriptor, code.parts.filename.as<Str>());
    print_raw(descriptor, "\", line %d in ", span_at(code, frame->position).line);
    print_name(descriptor, code.parts.name.as<Str>());
    print_raw(descriptor, "%c", '\n');
  }
}

void print_heading(int descriptor, pthread_t identity) {
  print_raw(descriptor, "%s 0x%016lx", identity == pthread_self() ? "Current thread" : "Thread",
            identity);
  if (char name[16] = ""; pthread_getname_np(identity, name, sizeof name) == 0 && *name != '\0') {
    print_raw(descriptor, " [%s]", name);
  }
  print_raw(descriptor, " %s\n", "(most recent call first):");
}

void print_native_frame(int descriptor, void* address) {
  Dl_info place{};
  if (dladdr(address, &place) == 0 || place.dli_fname == nullptr) {
    return print_raw(descriptor, "  <unknown at %p>\n", address);
  }
  const bool is_named = place.dli_sname != nullptr;
  const char* start = static_cast<char*>(is_named ? place.dli_saddr : place.dli_fbase);
  print_raw(descriptor, "  Binary file \"%.300s\", at %.100s+0x%tx [%p]\n", place.dli_fname,
            is_named ? place.dli_sname : "", static_cast<char*>(address) - start, address);
}

bool is_from_shared_object(Value module) {
  const Value file = module.is<Module>() ? find_name(globals_of(module), "__file__"_name) : Value();
  if (!file.is_str() || file.as<Str>().length < 3) {
    return false;
  }
  const Str& path = file.as<Str>();
  const size_t end = path.length;
  return path.at(end - 3) == '.' && path.at(end - 2) == 's' && path.at(end - 1) == 'o';
}

}  // namespace

void dump_python_stacks(int descriptor, bool shows_all_threads) {
  for (size_t i = threads.all.size(); i-- > 0;) {
    const PythonThread& thread = *threads.all[i];
    if (shows_all_threads) {
      print_raw(descriptor, "%s", i + 1 < threads.all.size() ? "\n" : "");
      print_heading(descriptor, thread.identity);
    } else if (thread.identity == pthread_self()) {
      print_raw(descriptor, "%s (most recent call first):\n", "Stack");
    } else {
      continue;
    }
    print_frames(descriptor, thread.frame);
  }
}

// The first call loads the unwinder, which allocates.
void prepare_native_dumps() {
  void* address = nullptr;
  backtrace(&address, 1);
}

void dump_native_stack(int descriptor) {
  void* addresses[kMostNativeFrames];
  print_raw(descriptor, "%s (most recent call first):\n", "Current thread's C stack trace");
  const int count = backtrace(addresses, kMostNativeFrames);
  for (void* address : std::span(addresses, count)) {
    print_native_frame(descriptor, address);
  }
  print_raw(descriptor, "%s", count == kMostNativeFrames ? "  <truncated rest of calls>\n" : "");
}

void dump_extension_names(int descriptor) {
  Value name;
  Value module;
  int count = 0;
  for (size_t cursor = 0; dict_next(runtime.modules, &cursor, &name, &module);) {
    if (name.is_str() && is_from_shared_object(module)) {
      print_raw(descriptor, "%s", count++ == 0 ? "\nExtension modules: " : ", ");
      print_name(descriptor, name.as<Str>());
    }
  }
  if (count != 0) {
    print_raw(descriptor, " (total: %d)\n", count);
  }
}

}  // namespace krait
