#include "memory/reference_limit.h"

namespace krait {

bool note_reference_memory(int64_t change) {
  if (change < 0) {
    reference_limit.note_freed(-change);
    return true;
  }
  if (!reference_limit.has_room_for(change)) {
    return false;
  }
  reference_limit.note_taken(change);
  return true;
}

void limit_reference_memory(size_t bytes) {
  reference_limit.set(bytes);
}

}  // namespace krait
