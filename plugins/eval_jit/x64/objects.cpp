// Reference counts, and the order of inline values.
#include "runtime/exits.h"
#include "x64/emitter.h"

namespace krait::jit {
namespace {

using namespace Xbyak::util;

// Writes what `write` does for an object, and jumps over it for any other value.
void if_object(Assembler& a, const Xbyak::Reg64& value, Fact fact, auto write) {
  std::optional<uint32_t> is_immediate;
  std::optional<uint32_t> is_null;
  if (!fact.is(Fact::kObject | Fact::kNull)) {
    a.test(value.cvt8(), 7);
    is_immediate = a.skip_if(Flags::kNotEqual);
  }
  if (fact.may_be(Fact::kNull)) {
    a.test(value, value);
    is_null = a.skip_if(Flags::kEqual);
  }
  write();
  for (const std::optional<uint32_t> skip : {is_immediate, is_null}) {
    if (skip) {
      a.land(*skip);
    }
  }
}

Label destroy_directly(Emitter& e, const Node& node, const Xbyak::Reg64& object, Label done) {
  Assembler& a = e.a;
  const std::optional<Label> exit =
      node.snapshot != nullptr ? std::optional(e.exit_for(node)) : std::nullopt;
  return e.later([=, &a, detour = e.registers.plan_detour(false)] {
    write_moves(a, detour.before);
    a.mov(rdi, object);
    a.mov(rax, qword[rdi + offsetof(KrObject, type)]);
    a.call(qword[rax + offsetof(KrType, destroy)]);
    write_moves(a, detour.after);
    if (exit) {
      a.compare_discard_flag_with_zero();
      a.jump_if(Flags::kNotEqual, *exit);
    }
    a.jump(done);
  });
}

Label destroy_with_listener(Emitter& e, const Node& node, const Xbyak::Reg64& object, Label done) {
  Assembler& a = e.a;
  const uint32_t exit = e.record_exit(node, true);
  return e.later([=, &a, abandon = e.abandon, detour = e.registers.plan_detour(true)] {
    write_moves(a, detour.before);
    a.mov(rdx, object);
    a.mov(rdi, r15);
    a.mov(esi, exit);
    a.mov(rcx, rsp);
    a.call_function(reinterpret_cast<const void*>(&destroy_unprepared));
    static_assert(Outcome::kEnded == 0);
    a.test(edx, edx);
    a.jump_if(Flags::kNotEqual, abandon);
    write_moves(a, detour.after);
    a.jump(done);
  });
}

}  // namespace

void lower_retain(Emitter& e, const Node& node) {
  const Xbyak::Reg64 value = e.registers.read(*node.inputs[0], rcx);
  if_object(e.a, value, node.fact, [&] { e.a.inc(dword[value]); });
}

void lower_release(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Reg64 value = e.registers.read(*node.inputs[0], rcx);
  if (node.snapshot == nullptr) {
    e.registers.end_node();  // so that the detour need not keep the value
  }
  const Label done = a.make_label();
  const bool is_unprepared = static_cast<Readiness>(node.number) == Readiness::kUnprepared;
  const Label death = is_unprepared ? destroy_with_listener(e, node, value, done)
                                    : destroy_directly(e, node, value, done);
  if_object(a, value, node.fact, [&] {
    a.dec(dword[value]);
    a.jump_if(Flags::kEqual, death);
  });
  a.bind(done);
}

// See InlineValues.
void lower_note_added(Emitter& e, const Node& node) {
  Assembler& a = e.a;
  const Xbyak::Reg64 old = e.registers.read(*node.inputs[1], rax);
  const Xbyak::Reg64 instance = e.registers.read(*node.inputs[0], rcx);
  const int64_t first = node.number - node.scale * int64_t{sizeof(Value)};
  const Label done = a.make_label();
  const Label note = e.later([=, &a, index = node.scale] {
    a.movzx(eax, byte[instance + offsetof(KrObject, inline_capacity)]);
    a.lea(rax, ptr[instance + rax * sizeof(Value) + first]);
    a.inc(byte[rax]);
    a.movzx(ecx, byte[rax]);
    a.mov(byte[rax + rcx], index);
    a.jump(done);
  });
  a.test(old, old);
  a.jump_if(Flags::kEqual, note);
  a.bind(done);
}

}  // namespace krait::jit
