#include "bridge/twin_table.h"

namespace krait::cpython {

TwinTable& twin_table = *new TwinTable;

// A leaf is emptied only while it is recent, and is freed when it gives up its place there.
void TwinTable::make_recent(Recent& recent, uintptr_t page) {
  const auto key_of = [](uintptr_t number) { return reinterpret_cast<void*>(number * kPageSize); };
  Leaf* leaf = leaves_.find(key_of(page));
  if (leaf == nullptr) {
    auto made = std::make_unique_for_overwrite<Leaf>();
    leaves_[key_of(page)] = made.get();
    leaf = made.release();
  }
  if (recent.leaf != nullptr && recent.leaf->count == 0) {
    leaves_.erase(key_of(recent.page));
    delete recent.leaf;
  }
  recent = {page, leaf};
}

}  // namespace krait::cpython
