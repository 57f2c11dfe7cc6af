#include "observation/location.h"

#include "operation.h"

namespace krait::quicken {
namespace {

size_t locate(uintptr_t address, CodePosition* positions, size_t room) {
  const KrFrame* frame = world().thread->frame;
  const Translation* translation =
      frame != nullptr && frame->backend == &backend ? find_translation(*frame->code) : nullptr;
  if (translation == nullptr || !translation->is_made || room == 0) {
    return 0;
  }
  const std::vector<Operation>& operations = translation->operations;
  const size_t index =
      (address - reinterpret_cast<uintptr_t>(operations.data())) / sizeof(Operation);
  if (index >= operations.size()) {
    return 0;
  }
  positions[0] = {frame->code, operations[index].position};
  return 1;
}

}  // namespace

const MachineCodeService location_table{KR_MACHINE_CODE_SERVICE, locate};

}  // namespace krait::quicken
