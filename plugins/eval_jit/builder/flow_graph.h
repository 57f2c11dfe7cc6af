// The blocks and loops of portable bytecode, as compiled code can run through them: without
// exceptions, and only as far as a yield.
#pragma once

#include <krait/abi/frame.h>

#include <vector>

namespace krait::jit {

class FlowGraph {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Stretch {
    uint32_t start;
    uint32_t end = 0;
    uint32_t successors[2] = {kNone, kNone};
    uint32_t rank = kNone;  // in reverse postorder; none if it cannot be reached
    uint32_t loop = 0;      // the innermost
  };

  // The first stands for the whole code, and is no real loop.
  struct Loop {
    uint32_t header = kNone;
    uint32_t parent = 0;
    uint32_t unit_count = 0;
    bool has_inner_loops = false;
    bool has_calls = false;
    // By rank: its own stretches, and the header of each loop that is directly inside it.
    std::vector<uint32_t> members;
    std::vector<bool> assigns;  // for each variable
  };

  // A stretch starts at `entry` too.
  FlowGraph(const KrCode& code, uint32_t entry);

  uint32_t stretch_at(uint32_t position) const;
  bool is_inside(uint32_t stretch, uint32_t loop) const;

  std::vector<Stretch> stretches;  // by position
  std::vector<Loop> loops;

 private:
  void divide(const KrCode& code, uint32_t entry);
  void connect(const KrCode& code);
  std::vector<uint32_t> rank_from(uint32_t entry);
  void find_loops(const std::vector<uint32_t>& ranked);
  void describe_loops(const KrCode& code, const std::vector<uint32_t>& ranked);
};

}  // namespace krait::jit
