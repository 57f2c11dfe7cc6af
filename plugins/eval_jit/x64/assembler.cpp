#include "x64/assembler.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace krait::jit {
namespace {

constexpr uint32_t kJumpSize = 5;

// Its pages cost nothing until they are written.
uint8_t* shared_buffer() {
  static uint8_t* const buffer = new uint8_t[Assembler::kMostBytes];
  return buffer;
}

}  // namespace

Assembler::Assembler() : CodeGenerator(kMostBytes, shared_buffer()) {}

Label Assembler::make_label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

uint32_t Assembler::resolve(uint32_t label) const {
  while (labels_[label].alias != kNone) {
    label = labels_[label].alias;
  }
  return label;
}

void Assembler::bind(Label label) {
  const auto index = static_cast<uint32_t>(label);
  if (std::exchange(end_of_last_jump_, kNone) == offset() &&
      resolve(label_uses_.back().index) == index) {
    label_uses_.pop_back();
    setSize(offset() - kJumpSize);
  }
  labels_[index].offset = offset();
}

void Assembler::make_alias(Label label, Label target) {
  labels_[static_cast<uint32_t>(label)].alias = static_cast<uint32_t>(target);
}

void Assembler::jump(Label target) {
  db(0xe9);
  label_uses_.push_back({offset(), static_cast<uint32_t>(target)});
  dd(0);
  end_of_last_jump_ = offset();
}

void Assembler::jump_if(Flags flags, Label target) {
  db(0x0f);
  db(0x80 | static_cast<int>(flags));
  label_uses_.push_back({offset(), static_cast<uint32_t>(target)});
  dd(0);
}

uint32_t Assembler::skip_if(Flags flags) {
  db(0x70 | static_cast<int>(flags));
  db(0);
  return offset();
}

void Assembler::land(uint32_t skip) {
  assert(offset() - skip <= INT8_MAX);
  end_of_last_jump_ = kNone;
  rewrite(skip - 1, offset() - skip, 1);
}

void Assembler::call_function(const void* function) {
  if (is_within_reach(function)) {
    db(0xe8);
    relocations.push_back({offset(), offset() + 4, function});
    dd(0);
  } else {
    mov(rax, reinterpret_cast<uintptr_t>(function));
    call(rax);
  }
}

void Assembler::compare_discard_flag_with_zero() {
  cmp(byte[rip + 0], 0);
  relocations.push_back({offset() - 5, offset(), nullptr});
}

Xbyak::Address Assembler::literal(uint64_t bits) {
  const auto index = static_cast<uint32_t>(std::ranges::find(literals_, bits) - literals_.begin());
  if (index == literals_.size()) {
    literals_.push_back(bits);
  }
  literal_uses_.push_back({kNone, index});
  return qword[rip + 0];
}

// It leaves the flags as they are.
void Assembler::load_number(const Xbyak::Reg64& target, int64_t number) {
  mov(target, static_cast<uint64_t>(number));
}

void Assembler::patch(uint32_t at, int32_t number) {
  rewrite(at, static_cast<uint32_t>(number), 4);
}

std::vector<uint8_t> Assembler::finish() {
  for (const auto [at, label] : label_uses_) {
    assert(labels_[resolve(label)].offset != kNone);
    patch(at, static_cast<int32_t>(labels_[resolve(label)].offset - (at + 4)));
  }
  while (offset() % sizeof(uint64_t) != 0) {
    int3();
  }
  for (const auto [at, index] : literal_uses_) {
    patch(at, static_cast<int32_t>(offset() + index * sizeof(uint64_t) - (at + 4)));
  }
  for (const uint64_t bits : literals_) {
    dq(bits);
  }
  return {getCode(), getCode() + getSize()};
}

}  // namespace krait::jit
