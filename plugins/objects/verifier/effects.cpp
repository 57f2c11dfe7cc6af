#include "verifier/effects.h"

namespace krait::verifier {
namespace {

constexpr uint32_t kDict = kIsValue | kIsPrivateDictOrNull;
constexpr uint32_t kAnnotationsAttribute = 4;
constexpr uint32_t kClosureAttribute = 8;

class Effect {
 public:
  Effect(const Code& code, const Instruction& instruction, AbstractFrame& frame)
      : code_(code),
        instruction_(instruction),
        argument_(instruction.argument),
        frame_(frame),
        stack_(frame.stack),
        intact_(stack_.size()) {}

  size_t apply() {
    switch (instruction_.opcode) {
      case KR_LOAD_CONST:
        push(entry_for(code_.constants[argument_]));
        break;
      case KR_PUSH_NULL:
        push(entry_for(Value()));
        break;
      case KR_POP_TOP:
        pop(kIsHeld);
        intact_ = stack_.size() + 1;
        break;
      case KR_COPY:
        // A dict with two references is no longer private.
        if (peek(argument_, kIsHeld).has(kIsNotNull)) {
          peek(argument_).facts &= ~uint32_t{kIsPrivateDictOrNull};
        }
        push(peek(argument_, kIsHeld));
        break;
      case KR_SWAP:
        std::swap(peek(1, kIsHeld), peek(argument_, kIsHeld));
        break;
      case KR_LOAD_GLOBAL:
      case KR_LOAD_ATTR:
      case KR_LOAD_SUPER_ATTR:
        pop_values(popped());
        push({});
        if ((argument_ & 1) != 0) {
          push(instruction_.opcode == KR_LOAD_GLOBAL ? entry_for(Value()) : Entry{kIsHeld});
        }
        break;
      case KR_LOAD_SPECIAL:
        pop();
        push({});
        push({kIsHeld});
        break;
      default:
        if (!apply_to_variables() && !apply_to_functions() && !apply_to_displays() &&
            !apply_to_control()) {
          replace_operands();
        }
    }
    return intact_;
  }

 private:
  // Each of these four returns false for an instruction that is not of its family.

  bool apply_to_variables() {
    const uint32_t first = argument_ >> 4;
    const uint32_t second = argument_ & 15;
    switch (instruction_.opcode) {
      case KR_LOAD_FAST:
      case KR_LOAD_FAST_BORROW:
        load(argument_);
        return true;
      case KR_STORE_FAST:
        store(argument_);
        return true;
      case KR_LOAD_FAST_LOAD_FAST:
      case KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW:
        load(first);
        load(second);
        return true;
      case KR_STORE_FAST_LOAD_FAST:
        store(first);
        load(second);
        return true;
      case KR_STORE_FAST_STORE_FAST:
        store(first);
        store(second);
        return true;
      case KR_LOAD_FAST_CHECK:
        set_variable(argument_, frame_.variable(argument_).facts | kIsValue);
        load(argument_);
        return true;
      case KR_LOAD_FAST_AND_CLEAR:
        push(frame_.variable(argument_));
        set_variable(argument_, kIsHeld);
        return true;
      case KR_DELETE_FAST:
        set_variable(argument_, kIsHeld);
        return true;
      case KR_MAKE_CELL:
        set_variable(argument_, kIsValue | kIsCell);
        return true;
      case KR_COPY_FREE_VARS:
        for (uint32_t i = code_.variable_count - argument_; i < code_.variable_count; ++i) {
          set_variable(i, kIsValue | kIsCell);
        }
        return true;
      case KR_LOAD_DEREF:
      case KR_STORE_DEREF:
      case KR_DELETE_DEREF:
      case KR_LOAD_FROM_DICT_OR_DEREF:
        require(frame_.variable(argument_).has(kIsCell), "names a variable that may be no cell");
        replace_operands();
        return true;
      default:
        return false;
    }
  }

  bool apply_to_functions() {
    switch (instruction_.opcode) {
      case KR_CALL_KW:
        require(pop(kIsNames).count <= argument_, "has more names than arguments");
        [[fallthrough]];
      case KR_CALL:
        pop_values(argument_);
        finish_call();
        return true;
      case KR_CALL_FUNCTION_EX:
        pop(kIsPrivateDictOrNull);
        pop();
        finish_call();
        return true;
      case KR_MAKE_FUNCTION: {
        const uint32_t free_count = pop(kIsCode).count;
        require(free_count == 0 || sets_closure_next(), "is not followed by the closure");
        push({kIsValue | kIsFunction, free_count});
        return true;
      }
      case KR_SET_FUNCTION_ATTRIBUTE: {
        const Entry function = pop(kIsFunction);
        if (argument_ == kClosureAttribute) {
          require(pop(kIsCells).count == function.count, "has a closure of the wrong length");
        } else {
          pop(argument_ == kAnnotationsAttribute ? kDict : uint32_t{kIsValue});
        }
        push(function);
        return true;
      }
      default:
        return false;
    }
  }

  bool apply_to_displays() {
    switch (instruction_.opcode) {
      case KR_BUILD_TUPLE: {
        uint32_t common = kIsCell;
        for (uint32_t i = 0; i < argument_; ++i) {
          common &= pop().facts;
        }
        push({kIsValue | kIsTuple | (common != 0 ? uint32_t{kIsCells} : 0U), argument_});
        return true;
      }
      case KR_CALL_INTRINSIC_1:
        return replace_operands_by(argument_ == KR_INTRINSIC_LIST_TO_TUPLE ? kIsTuple : 0);
      case KR_BUILD_LIST:
        return replace_operands_by(kIsList);
      case KR_BUILD_SET:
        return replace_operands_by(kIsSet);
      case KR_BUILD_MAP:
        return replace_operands_by(kDict);
      case KR_LIST_APPEND:
      case KR_LIST_EXTEND:
        return add_to_container(1, kIsList);
      case KR_SET_ADD:
        return add_to_container(1, kIsValue);
      case KR_SET_UPDATE:
        return add_to_container(1, kIsSet);
      case KR_MAP_ADD:
        return add_to_container(2, kDict);
      case KR_DICT_MERGE:
        peek(argument_ + 4);  // the callable, for messages
        [[fallthrough]];
      case KR_DICT_UPDATE:
        return add_to_container(1, kDict);
      case KR_BUILD_STRING:
        for (uint32_t distance = 1; distance <= argument_; ++distance) {
          peek(distance, kIsStr);
        }
        return replace_operands_by(kIsStr);
      case KR_FORMAT_WITH_SPEC:
        peek(1, kIsStr);
        [[fallthrough]];
      case KR_FORMAT_SIMPLE:
      case KR_CONVERT_VALUE:
        return replace_operands_by(kIsStr);
      case KR_BUILD_INTERPOLATION:
        peek(1, kIsStr);
        peek(popped() - 1, kIsStr);
        return replace_operands_by(0);
      default:
        return false;
    }
  }

  bool apply_to_control() {
    switch (instruction_.opcode) {
      case KR_MATCH_KEYS:
        peek(1, kIsTuple);
        peek(2);
        push({});
        return true;
      case KR_MATCH_CLASS:
        peek(1, kIsNames);
        return replace_operands_by(0);
      case KR_FOR_ITER:
      case KR_GET_ANEXT:
      case KR_GET_LEN:
      case KR_IMPORT_FROM:
      case KR_MATCH_MAPPING:
      case KR_MATCH_SEQUENCE:
        peek(1);
        push({});
        return true;
      case KR_SEND:
      case KR_CHECK_EXC_MATCH:
        pop();
        peek(1);
        push({});
        return true;
      case KR_WITH_EXCEPT_START:
        peek(1);
        peek(4, kIsHeld);
        peek(5);
        push({});
        return true;
      case KR_RERAISE:
        peek(argument_ + 1);
        pop();
        return true;
      case KR_END_FOR:
        pop(kIsLoopEnd);
        return true;
      case KR_RETURN_GENERATOR:
        require(!frame_.is_in_generator && stack_.empty(), "is not at the start of a function");
        frame_.is_in_generator = true;
        push({});
        return true;
      case KR_YIELD_VALUE:
        require(frame_.is_in_generator, "is outside a generator");
        peek(argument_ != 0 ? 2 : 1);  // the delegate
        peek(1) = {};
        return true;
      case KR_PUSH_EXC_INFO:
        peek(1) = {};
        push({});
        return true;
      default:
        return false;
    }
  }

  void require(bool holds, const char* reason) const {
    if (!holds) [[unlikely]] {
      throw Fault{instruction_.position, reason};
    }
  }

  uint32_t popped() const { return popped_by(instruction_.opcode, argument_); }

  // One is the top.
  Entry& peek(size_t distance, uint32_t wanted = kIsValue) {
    require(distance <= stack_.size(), "reads below the stack");
    Entry& entry = stack_[stack_.size() - distance];
    require(entry.has(wanted), "may get an operand of the wrong kind");
    return entry;
  }

  Entry pop(uint32_t wanted = kIsValue) {
    const Entry entry = peek(1, wanted);
    stack_.pop_back();
    intact_ = std::min(intact_, stack_.size());
    return entry;
  }

  void pop_values(size_t count) {
    while (count-- > 0) {
      pop();
    }
  }

  void push(Entry entry) {
    require(stack_.size() < code_.stack_size, "needs a larger co_stacksize");
    stack_.push_back(entry);
  }

  // As the instruction table says, for an instruction that takes and gives any values.
  void replace_operands() {
    pop_values(popped());
    for (uint32_t left = pushed_by(instruction_.opcode, argument_); left > 0; --left) {
      push({});
    }
  }

  bool replace_operands_by(uint32_t facts) {
    pop_values(popped());
    push({kIsValue | facts});
    return true;
  }

  bool add_to_container(size_t operands, uint32_t wanted) {
    pop_values(operands);
    peek(argument_, wanted);
    return true;
  }

  void finish_call() {
    pop(kIsHeld);
    pop();
    push({});
  }

  // The code ends in a zero byte, like all bytes, so the next opcode can always be read.
  bool sets_closure_next() const {
    const uint8_t* next = code_.bytecode + size_t{2} * instruction_.next();
    return next[0] == KR_SET_FUNCTION_ATTRIBUTE && next[1] == kClosureAttribute;
  }

  void set_variable(uint32_t index, uint32_t facts) { frame_.set_variable(code_, index, {facts}); }

  void load(uint32_t index) {
    require(frame_.variable(index).has(kIsValue), "reads a variable that may be unbound");
    push(frame_.variable(index));
  }

  // A store cannot fail.
  void store(uint32_t index) {
    const size_t intact = intact_;
    set_variable(index, pop(kIsHeld).facts);
    intact_ = intact;
  }

  const Code& code_;
  const Instruction& instruction_;
  const uint32_t argument_;
  AbstractFrame& frame_;
  std::vector<Entry>& stack_;
  size_t intact_;
};

}  // namespace

size_t apply(const Code& code, const Instruction& instruction, AbstractFrame& frame) {
  return Effect(code, instruction, frame).apply();
}

}  // namespace krait::verifier
