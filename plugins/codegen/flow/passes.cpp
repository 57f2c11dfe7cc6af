#include "flow/passes.h"

#include <algorithm>

#include "assembly/assembler.h"
#include "assembly/frame_layout.h"

namespace krait::codegen {
namespace {

// The first constant always stays: it may be the docstring.
std::pmr::vector<KrConstant> keep_used_constants(Graph& graph, const ConstantPool& pool) {
  std::pmr::vector<Instruction*> loads(&graph.memory());
  loads.reserve(2 * static_cast<size_t>(pool.size()));
  std::pmr::vector<int> numbers(pool.size(), &graph.memory());
  for (Block& block : graph) {
    for (Instruction& instruction : block.instructions) {
      if (instruction.opcode == KR_LOAD_CONST) {
        loads.push_back(&instruction);
        numbers[instruction.argument] = 1;
      }
    }
  }
  std::pmr::vector<KrConstant> kept(&graph.memory());
  kept.reserve(pool.size());
  for (int number = 0; number < pool.size(); ++number) {
    if (number == 0 || numbers[number] != 0) {
      numbers[number] = static_cast<int>(kept.size());
      kept.push_back(pool[number]);
    }
  }
  for (Instruction* load : loads) {
    load->argument = numbers[load->argument];
  }
  return kept;
}

void optimize(Host host, Graph& graph, Code& code) {
  inline_small_exits(graph);
  remove_unreachable_blocks(graph);
  resolve_lines(graph);
  simplify_instructions(host, graph, code.constants);
  remove_discarded_loads(graph);
  remove_unreachable_blocks(graph);
  remove_redundant_nops_and_jumps(graph);
  check_unbound_locals(graph, code);
  form_superinstructions(graph);
  move_cold_blocks_to_end(graph);
  resolve_lines(graph);
}

}  // namespace

KrConstant finish_code(Host host, Code& code, KrText filename, Memory& memory) {
  Graph graph(code, memory);
  assign_handlers(graph);
  optimize(host, graph, code);
  std::pmr::vector<KrConstant> constants = keep_used_constants(graph, code.constants);

  expand_value_jumps(graph);
  int stack_size = measure_stack(host, graph);
  FrameLayout frame = lay_out_frame(graph, code);
  lower_pseudo_instructions(graph);
  make_branches_go_forward(graph);
  Assembly assembly = assemble(graph, code.first_line);

  std::span<KrText> names = allocate<KrText>(memory, code.names.size());
  std::ranges::transform(code.names.keys(), names.begin(), text);
  KrCodeDescription description = {
      .size = sizeof(KrCodeDescription),
      .flags = code.flags,
      .argument_count = code.argument_count,
      .positional_only_count = code.positional_only_count,
      .keyword_only_count = code.keyword_only_count,
      .stack_size = static_cast<uint32_t>(std::max(stack_size, 1)),
      .first_line = code.first_line,
      .name = text(code.name),
      .qualified_name = text(code.qualified_name),
      .filename = filename,
      .bytecode = text(assembly.bytecode),
      .location_table = text(assembly.location_table),
      .exception_table = text(assembly.exception_table),
      .constants = constants.data(),
      .constant_count = constants.size(),
      .names = names.data(),
      .name_count = names.size(),
      .variable_names = frame.names.data(),
      .variable_kinds = frame.kinds.data(),
      .variable_count = frame.names.size(),
  };
  return host.require<&KrCompileHost::make_code>(&description);
}

}  // namespace krait::codegen
