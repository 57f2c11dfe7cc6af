// One code object in the making: its instructions and the tables that they refer to.
#pragma once

#include <vector>

#include "compiler_support/index.h"
#include "instruction.h"
#include "krait/abi/codegen.h"

namespace krait::codegen {

using Name = std::string_view;

class ConstantPool {
 public:
  explicit ConstantPool(Host host) : host_(host) {}

  int add(KrConstant constant) {
    return constants_.add(host_.require<&KrCompileHost::canonical>(constant));
  }
  // Code objects of different scopes differ in their positions, which saves comparing them.
  int add_code(KrConstant code) { return constants_.add(code); }

  KrConstant operator[](int number) const { return constants_[number]; }
  int size() const { return constants_.size(); }

 private:
  Host host_;
  Index<KrConstant> constants_;
};

struct Code {
  explicit Code(Host host) : constants(host) {}

  Name name;
  Name qualified_name;
  int first_line = 0;
  uint32_t flags = 0;
  uint32_t positional_only_count = 0;
  uint32_t argument_count = 0;  // with those that are positional only
  uint32_t keyword_only_count = 0;
  int parameter_count = 0;

  std::vector<Instruction> instructions;
  std::vector<uint8_t> is_label_used;  // by a jump or a setup

  ConstantPool constants;
  NameIndex names;
  NameIndex locals;
  bool hides_locals = false;  // those of a module or a class belong to inlined comprehensions
  // Until the frame is laid out, a cell instruction counts through the cells, then the free.
  NameIndex cells;
  NameIndex free;

  bool is_resumable() const {
    return (flags & (KR_CODE_GENERATOR | KR_CODE_COROUTINE | KR_CODE_ASYNC_GENERATOR)) != 0;
  }
};

}  // namespace krait::codegen
