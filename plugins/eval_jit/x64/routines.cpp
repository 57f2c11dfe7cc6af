#include "x64/routines.h"

#include "runtime/calls.h"
#include "runtime/exits.h"
#include "x64/assembler.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

void write_enter(Assembler& a) {
  const Xbyak::Reg64 kept[] = {rbx, rbp, r12, r13, r14, r15, rax};  // the last aligns the stack
  for (const Xbyak::Reg64& each : kept) {
    a.push(each);
  }
  a.mov(r15, rdi);
  a.mov(r14, rsi);
  a.call(rdx);
  a.pop(rcx);
  for (size_t i = std::size(kept) - 1; i-- > 0;) {
    a.pop(kept[i]);
  }
  a.ret();
}

void write_not_compiled(Assembler& a) {
  a.mov(edx, Outcome::kNotCompiled);
  a.ret();
}

void write_finish_call(Assembler& a) {
  a.mov(rdi, r15);
  a.mov(rsi, r14);
  a.mov(ecx, edx);
  a.mov(rdx, rax);
  a.mov(rax, reinterpret_cast<uintptr_t>(&finish_call));
  a.jmp(rax);
}

void write_leave(Assembler& a) {
  constexpr int kCount = 16;
  constexpr int kSize = (2 * kCount + 1) * 8;
  a.sub(rsp, kSize);
  for (int i = 0; i < kCount; ++i) {
    a.mov(qword[rsp + i * 8], Xbyak::Reg64(i));
    a.movsd(qword[rsp + (kCount + i) * 8], Xbyak::Xmm(i));
  }
  a.mov(rdi, r15);
  a.mov(esi, ecx);
  a.mov(rdx, rsp);
  a.lea(rcx, ptr[rsp + kSize + 8]);
  a.mov(r8, qword[rsp + kSize]);
  a.call_function(reinterpret_cast<const void*>(&leave));
  a.add(rsp, kSize);
  a.ret();
}

bool install_routines() {
  if (!reserve_code_memory()) {
    return false;
  }
  Assembler a;
  std::vector<uint32_t> offsets;
  for (const auto write : {write_enter, write_not_compiled, write_finish_call, write_leave}) {
    a.nop(-a.offset() % 16);
    offsets.push_back(a.offset());
    write(a);
  }
  uint8_t* const start = install_code(a.finish(), a.relocations).data();
  if (start != nullptr) {
    routines = {reinterpret_cast<decltype(Routines::enter)>(start), start + offsets[1],
                start + offsets[2], start + offsets[3]};
  }
  return start != nullptr;
}

}  // namespace

bool make_routines() {
  static const bool are_made = install_routines();
  return are_made;
}

}  // namespace krait::jit
