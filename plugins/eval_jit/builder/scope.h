// One compilation, and the functions in it: the one that is entered, and each call that is inlined.
#pragma once

#include <krait/instructions.h>

#include <set>

#include "builder/flow_graph.h"
#include "builder/state.h"
#include "tiers/version.h"

namespace krait::jit {

// What is taken to hold at a loop's header. It starts out hopeful. If the back edge belies it, it
// is widened, and the graph is built again.
struct LoopGuess {
  struct Value {
    bool varies = false;
    bool is_boxed = false;
    std::optional<Fact> fact;
  };

  // This one starts out true for a loop with calls, and is cleared if they all turn out inlined.
  bool runs_other_code = false;
  bool is_sure_of_other_code = false;
  bool makes_everything = false;
  Regions written = kFixed;
  std::vector<Value> values;  // in the order of `list_leaves`
};

// What lasts from one attempt at building the graph to the next.
struct Compilation {
  using LoopKey = std::tuple<uint64_t, uint32_t, uint32_t>;  // scope, header, which copy of it

  explicit Compilation(EntryPoint& entry);

  EntryPoint& entry;
  Profile& profile;
  const FlowGraph flow;
  bool is_at_start;               // so only the parameters have values
  bool has_boxed_floats = false;  // if not, each float that is stored is guarded to be immediate
  bool leaves_out_unseen = true;
  std::map<LoopKey, LoopGuess> loop_guesses;
  std::map<const Code*, FlowGraph> inlined_flows;
};

// And what does not.
struct Attempt {
  bool has_guessed_wrong = false;
  bool runs_other_code = false;
  size_t inlined_units = 0;
  size_t frame_words = 0;  // these two are the most that inlined calls and callees take
  size_t call_depth = 0;
  std::map<std::pair<uint64_t, uint32_t>, uint32_t> loop_copies;
  std::set<Dependency> dependencies;
  std::vector<Ref> kept;
  // Room for the snapshot that is being taken.
  std::vector<FrameRecord> recorded_frames;
  std::vector<Step> recorded_steps;
};

struct Scope {
  Code& code;
  Profile& profile;
  Scope* caller = nullptr;
  Function* function = nullptr;  // if it is a constant
  uint64_t key = 0;              // the same in each attempt
  uint16_t inlining = 0;         // as in Origin
  int32_t frame_offset = 0;      // in bytes, beyond the frames that there were at the entry
  Instruction instruction{};     // the one being built

  const FlowGraph* flow = nullptr;
  std::vector<Edges> pending;     // for each stretch
  std::vector<bool> bound_names;  // those that it stores or deletes as globals; made when needed
  Edges returns;                  // of an inlined call, each complete in its caller
};

}  // namespace krait::jit
