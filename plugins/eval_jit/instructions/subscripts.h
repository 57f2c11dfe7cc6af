// What other instructions share with subscripts.
#pragma once

#include "instructions/guessing.h"

namespace krait::jit {

// The key on top of the stack, as a raw index below `size`. It exits for any other.
Node* check_index(Builder& b, Node* size);

// In arrays.cpp, for a container that `is_array_of_numbers`. The first gives nothing for a format
// that it does not know.
std::optional<Entry> load_array_item(Builder& b);
bool can_store_array_item(Builder& b);
void store_array_item(Builder& b);

// Whether it is likely a str or a small int, so that looking it up in a dict runs no other code.
bool is_plain_key(Builder& b, const Entry& key, const OperandFeedback* seen);
inline bool iterates_plainly(const Type& type) {
  return acts_as(type, KR_KIND_LIST, Special::Iter) || acts_as(type, KR_KIND_TUPLE, Special::Iter);
}
// Of a list or a tuple, at an index that is in range. It is fragile.
Entry item_at(Builder& b, Node* sequence, bool is_list, Node* index);

}  // namespace krait::jit
