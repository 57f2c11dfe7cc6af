// Calls of C functions, by the System V convention, and of other compiled code.
#include "x64/emitter.h"
#include "x64/routines.h"

namespace krait::jit {

using namespace Xbyak::util;

void lower_call(Emitter& e, const Node& node) {
  const int for_words[] = {rdi.getIdx(), rsi.getIdx(), rdx.getIdx(),
                           rcx.getIdx(), r8.getIdx(),  r9.getIdx()};
  const int* next_word = for_words;
  int next_float = kFirstFloatRegister;
  std::vector<Move> moves;
  for (const Node* argument : node.inputs) {
    const int target = argument->is_float ? next_float++ : *next_word++;
    moves.push_back({{Location::kRegister, target}, e.registers.location_of(*argument)});
  }
  e.registers.save_for_call(false);
  write_moves(e.a, std::move(moves));
  e.a.call_function(reinterpret_cast<const void*>(node.number));
  if (node.is_float) {
    e.a.movaps(e.registers.define_float(), xmm0);
  } else {
    e.a.mov(e.registers.define(), rax);
  }
}

// The callee leaves its own frame in r14.
void lower_compiled_call(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Location frame = e.registers.location_of(*node.inputs[0]);
  e.registers.save_for_call(true);
  write_move(a, {{Location::kRegister, r14.getIdx()}, frame});
  a.load_number(rax, node.number);
  a.call(qword[rax]);
  static_assert(Outcome::kEnded == 0);
  a.test(edx, edx);
  const uint32_t has_ended = a.skip_if(Flags::kEqual);
  a.call_function(routines.finish_call);
  a.land(has_ended);
  a.mov(r14, e.saved_frame());
  a.mov(e.registers.define(), rax);
}

}  // namespace krait::jit
