// The blocks in turn, and then what seldom runs.
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

constexpr uint32_t kOpenSize = 0x1000;  // too large for the short form of an instruction
constexpr uint32_t kLoopAlignment = 16;

bool has_compiled_calls(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block* block) {
    return std::ranges::count(block->nodes, Op::kCallCompiled, &Node::op) != 0;
  });
}

void lower_node(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  switch (node.op) {
    case Op::kLoad:
      return lower_load(e, node);
    case Op::kStore:
      return lower_store(e, node);
    case Op::kTest:
      return lower_test(e, node);
    case Op::kGuard:
      return lower_guard(e, node);
    case Op::kGuardValid:
      a.compare_discard_flag_with_zero();
      return a.jump_if(Flags::kNotEqual, e.exit_for(node));
    case Op::kRetain:
      return lower_retain(e, node);
    case Op::kRelease:
      return lower_release(e, node);
    case Op::kNoteAdded:
      return lower_note_added(e, node);
    case Op::kCall:
      return lower_call(e, node);
    case Op::kCallCompiled:
      return lower_compiled_call(e, node);
    case Op::kJump:
      write_moves(a, e.registers.moves_to(*e.block, *e.block->next[0]));
      return a.jump(e.label_of(*e.block->next[0]));
    case Op::kBranch:
      return lower_branch(e, node);
    case Op::kExit:
      return a.jump(e.exit_for(node));
    case Op::kReturn:
      write_move(a,
                 {{Location::kRegister, rax.getIdx()}, e.registers.location_of(*node.inputs[0])});
      a.mov(edx, node.number);
      return e.write_return();
    default:
      return node.op < Op::kFloatAdd ? lower_integer_operation(e, node)
                                     : lower_float_operation(e, node);
  }
}

// A block that would only jump on is another name for its target.
bool skip_if_empty(Emitter& e, const Block& block) {
  if (block.index == 0 || block.nodes.size() != 1 || block.nodes[0]->op != Op::kJump ||
      block.is_loop_header()) {
    return false;
  }
  e.registers.start_node(*block.nodes[0]);
  if (!e.registers.moves_to(block, *block.next[0]).empty()) {
    return false;
  }
  e.a.make_alias(e.label_of(block), e.label_of(*block.next[0]));
  return true;
}

void lower_block(Emitter& e, const Block& block, std::vector<MachineCode::Span>& spans) {
  e.block = &block;
  e.registers.start_block(block);
  if (skip_if_empty(e, block)) {
    return;
  }
  e.a.bind(e.label_of(block));
  if (block.is_loop_header()) {
    e.a.nop(-e.a.offset() % kLoopAlignment);
    e.a.bind(e.label_of(block));
  }
  for (const Node* node : block.nodes) {
    spans.push_back({node, e.a.offset()});
    e.mark_origin(node->origin);
    e.registers.start_node(*node);
    lower_node(e, *node);
    e.registers.end_node();
  }
}

std::optional<MachineCode> lower_all(Emitter& e) {
  Assembler& a = e.a;
  MachineCode code;
  a.sub(rsp, kOpenSize);
  e.frame_size_uses.push_back(a.offset() - 4);
  if (has_compiled_calls(e.graph)) {
    a.mov(e.saved_frame(), r14);
  }
  for (const Block* block : e.graph.blocks) {
    lower_block(e, *block, code.spans);
  }
  code.side_paths_start = a.offset();
  for (const Emitter::SidePath& path : e.side_paths) {
    a.bind(path.start);
    e.mark_origin(path.origin);
    path.write();
  }
  e.write_exits();
  // With the return address, that is a multiple of 16 bytes.
  const uint32_t words = e.registers.word_count() | 1;
  for (const uint32_t use : e.frame_size_uses) {
    a.patch(use, static_cast<int32_t>(words * sizeof(Value)));
  }
  code.bytes = a.finish();
  code.relocations = std::move(a.relocations);
  code.tables = std::move(e.tables);
  code.tables.inlinings = e.graph.inlinings;
  return e.is_too_large ? std::nullopt : std::optional(std::move(code));
}

}  // namespace

Emitter::Emitter(Graph& graph)
    : graph(graph), liveness(graph), registers(a, graph, liveness, graph.scratch_words + 1) {
  for (size_t i = 0; i < graph.blocks.size(); ++i) {
    a.make_label();
  }
  abandon = a.make_label();
}

Label Emitter::later(std::function<void()> write) {
  return side_paths.emplace_back(SidePath{a.make_label(), origin, std::move(write)}).start;
}

// A jump may have been taken back since the last mark.
void Emitter::mark_origin(Origin next) {
  origin = next;
  std::vector<OriginMark>& marks = tables.origins;
  while (!marks.empty() && marks.back().offset >= a.offset()) {
    marks.pop_back();
  }
  if (marks.empty() || marks.back().origin != next) {
    marks.push_back({marks.empty() ? 0 : a.offset(), next});
  }
}

void Emitter::write_return() {
  a.add(rsp, kOpenSize);
  frame_size_uses.push_back(a.offset() - 4);
  a.ret();
}

std::optional<MachineCode> lower(Graph& graph) {
  try {
    Emitter emitter(graph);
    return lower_all(emitter);
  } catch (const Xbyak::Error& error) {
    if (error != Xbyak::ERR_CODE_IS_TOO_BIG) {
      throw;
    }
    return std::nullopt;
  }
}

}  // namespace krait::jit
