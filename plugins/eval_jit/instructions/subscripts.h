// What other instructions share with subscripts.
#pragma once

#include "instructions/guessing.h"

namespace krait::jit {

// Whether it is likely a str or a small int, so that looking it up in a dict runs no other code.
bool is_plain_key(Builder& b, const Entry& key, const OperandFeedback* seen);
// Of an exact list or a tuple, at an index that is in range. It is fragile.
Entry item_at(Builder& b, Node* sequence, bool is_list, Node* index);

}  // namespace krait::jit
