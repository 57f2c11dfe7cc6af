// No graph is kept with the machine code, so each entry is compiled once more to be shown.
#include "observation/description.h"

#include <semantics/rows.h>

#include "compiler.h"
#include "ir/printer.h"
#include "tiers/arrival.h"

namespace krait::jit {
namespace {

using semantics::add_row;
using semantics::put;

class Describer {
 public:
  Describer(Thread& thread, Value table, const EntryPoint& entry, const Graph& graph,
            const MachineCode& code)
      : thread_(thread), table_(table), entry_(entry), graph_(graph), code_(code) {}

  Status describe() {
    for (const Block* block : graph_.blocks) {
      for (const auto* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) {
          KR_TRY(describe(*node, *block));
        }
      }
    }
    return Ok;
  }

 private:
  // A phi has no code, and nor has the jump of an empty block.
  std::string_view take_bytes_of(const Node& node) {
    if (next_span_ == code_.spans.size() || code_.spans[next_span_].node != &node) {
      return {};
    }
    const uint32_t start = code_.spans[next_span_++].start;
    const uint32_t end =
        next_span_ < code_.spans.size() ? code_.spans[next_span_].start : code_.side_paths_start;
    address_ = start;
    return {reinterpret_cast<const char*>(code_.bytes.data()) + start,
            std::max(start, end) - start};
  }

  Status describe(const Node& node, const Block& block) {
    const Origin origin = node.op == Op::kPhi ? block.nodes[0]->origin : node.origin;
    const Inlining* call = &graph_.inlinings[origin.inlining];
    const Value inlined = origin.inlining != 0 ? Value(call->code->parts.qualified_name) : None;
    uint32_t position = origin.position;
    for (; call != graph_.inlinings.data(); call = &graph_.inlinings[call->caller]) {
      position = call->call_position;
    }
    const Ref bytes = KR_TRY(make_bytes(thread_, take_bytes_of(node)));
    const Ref row = KR_TRY(add_row(thread_, table_, "entry"_name, 2 * entry_.position,
                                   "offset"_name, 2 * position, "block"_name, block.index,
                                   "operation"_name, print(node, block), "inlined"_name, inlined,
                                   "address"_name, address_, "machine_code"_name, Value(bytes)));
    return node.snapshot != nullptr ? put(thread_, row, "exit"_name, facts_of(node.reason).text)
                                    : Ok;
  }

  Thread& thread_;
  const Value table_;
  const EntryPoint& entry_;
  const Graph& graph_;
  const MachineCode& code_;
  size_t next_span_ = 0;
  uint32_t address_ = 0;
};

}  // namespace

Ref describe(Thread& thread, KrCode* code) {
  Ref table = KR_TRY(make_list(thread, {}));
  if (Profile* const profile = find_profile(*code)) {
    for (auto& each : profile->entries) {
      EntryPoint& entry = each.second;
      const auto show = [&](const Graph& graph, const MachineCode& machine_code) {
        (void)Describer(thread, table, entry, graph, machine_code).describe();
      };
      if (entry.address != nullptr && rehearse(entry, show) && is_raising(thread)) {
        return Error{};
      }
    }
  }
  const auto describe_warm = optional_entry(*warm_backend, &KrBackend::describe);
  return table.as<List>().size != 0 ? table
         : describe_warm != nullptr ? Ref::adopt(describe_warm(&thread, code))
                                    : Ref(None);
}

}  // namespace krait::jit
