// What the child of a fork does with the mappings that it inherits.
#include <pthread.h>

#include <unordered_set>

#include "mapping.h"

namespace krait::mapping {
namespace {

// Never destroyed, since daemon threads outlive the static objects.
auto& watched = *new std::unordered_set<Mapping*>;

// MADV_DONTFORK leaves holes, where other memory would come to lie and be taken for the mapping's.
// Each is filled with pages of an empty file, which count as lost.
void fill_holes(char* start, size_t page_count, int empty_file) {
  const size_t page_size = getpagesize();
  const size_t size = page_count * page_size;
  const bool is_whole = msync(start, size, MS_ASYNC) == 0;
  if (is_whole || mmap(start, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
                       empty_file, 0) != MAP_FAILED) {
    return;
  }
  if (errno == EEXIST && page_count > 1) {
    const size_t half = page_count / 2;
    fill_holes(start, half, empty_file);
    fill_holes(start + half * page_size, page_count - half, empty_file);
  }
}

void enter_child() {
  for (Mapping* mapping : watched) {
    mapping->waits = 0;  // those threads stayed behind
    if (mapping->has_withheld_pages && mapping->data != nullptr) {
      const int empty_file = memfd_create("withheld", MFD_CLOEXEC);
      fill_holes(mapping->data, (mapping->size - 1) / getpagesize() + 1, empty_file);
      close(empty_file);
    }
  }
}

}  // namespace

void watch(Mapping& mapping) {
  [[maybe_unused]] static const int kRegistration = pthread_atfork(nullptr, nullptr, enter_child);
  watched.insert(&mapping);
}

void stop_watching(Mapping& mapping) {
  watched.erase(&mapping);
}

}  // namespace krait::mapping
