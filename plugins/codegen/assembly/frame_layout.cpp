#include "assembly/frame_layout.h"

namespace krait::codegen {
namespace {

void mark_parameters(const Code& code, std::span<uint8_t> kinds) {
  size_t slot = 0;
  auto mark = [&](uint32_t count, uint8_t kind) {
    for (; count > 0; --count) {
      kinds[slot++] |= kind;
    }
  };
  mark(code.positional_only_count, KR_VARIABLE_POSITIONAL);
  mark(code.argument_count - code.positional_only_count,
       KR_VARIABLE_POSITIONAL | KR_VARIABLE_KEYWORD);
  mark(code.keyword_only_count, KR_VARIABLE_KEYWORD);
  mark((code.flags & KR_CODE_VARARGS) != 0, KR_VARIABLE_VARIADIC | KR_VARIABLE_POSITIONAL);
  mark((code.flags & KR_CODE_VARKEYWORDS) != 0, KR_VARIABLE_VARIADIC | KR_VARIABLE_KEYWORD);
}

bool refers_to_cell(Opcode opcode) {
  return opcode == kLoadClosure || (opcode < kLabel && has_trait(opcode, KR_USES_CELL));
}

void add_prologue(Block& entry, const Code& code, const FrameLayout& frame) {
  std::vector<Instruction> prologue;
  if (code.free.size() != 0) {
    prologue.push_back({KR_COPY_FREE_VARS, code.free.size(), kNoSpan});
  }
  for (size_t slot = 0; slot < frame.kinds.size(); ++slot) {
    if ((frame.kinds[slot] & KR_VARIABLE_CELL) != 0) {
      prologue.push_back({KR_MAKE_CELL, static_cast<int>(slot), kNoSpan});
    }
  }
  if (code.is_resumable()) {
    KrSpan span = {code.first_line, -1, code.first_line, -1};
    prologue.push_back({KR_RETURN_GENERATOR, 0, span});
    prologue.push_back({KR_POP_TOP, 0, span});
  }
  entry.prepend(prologue);
}

}  // namespace

FrameLayout lay_out_frame(Graph& graph, const Code& code) {
  FrameLayout frame(graph.memory());
  size_t capacity = code.locals.size() + code.cells.size() + code.free.size();
  frame.names.reserve(capacity);
  frame.kinds.reserve(capacity);
  auto add = [&frame](Name name, uint8_t kind) {
    frame.names.push_back(text(name));
    frame.kinds.push_back(kind);
    return static_cast<int>(frame.names.size()) - 1;
  };
  for (Name name : code.locals.keys()) {
    add(name, KR_VARIABLE_LOCAL | (code.hides_locals ? KR_VARIABLE_HIDDEN : 0));
  }
  mark_parameters(code, frame.kinds);
  // The dot keeps annotations from referring to this parameter. Its signature shows it without.
  if (code.name == "__annotate__" && code.locals.find(".format") == 0) {
    frame.names[0] = text("format");
  }

  std::vector<int> slots;
  for (Name name : code.cells.keys()) {
    int local = code.locals.find(name);
    slots.push_back(local != NameIndex::kAbsent ? local : add(name, 0));
    frame.kinds[slots.back()] |= KR_VARIABLE_CELL;
  }
  for (Name name : code.free.keys()) {
    slots.push_back(add(name, KR_VARIABLE_FREE));
  }
  if (!slots.empty()) {
    for (Block& block : graph) {
      for (Instruction& instruction : block.instructions) {
        if (refers_to_cell(instruction.opcode)) {
          instruction.argument = slots[instruction.argument];
        }
      }
    }
  }
  add_prologue(graph.entry(), code, frame);
  return frame;
}

}  // namespace krait::codegen
