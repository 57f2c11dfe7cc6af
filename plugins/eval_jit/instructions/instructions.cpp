#include "instructions/instructions.h"

namespace krait::jit {
namespace {

// `quicken` records each of these whenever it runs, so one that has no record has not run.
bool is_unseen(Builder& b) {
  switch (b.instruction().opcode) {
    case KR_BINARY_OP:
    case KR_CALL:
    case KR_CALL_KW:
    case KR_COMPARE_OP:
    case KR_LOAD_ATTR:
    case KR_STORE_ATTR:
    case KR_STORE_SUBSCR:
      return b.compilation.leaves_out_unseen && b.scope().profile.has_feedback() &&
             !b.scope().code.feedback->sites.contains(b.instruction().position);
    default:
      return false;
  }
}

void swap_with_top(Builder& b, size_t distance) {
  std::swap(b.peek(), b.peek(distance));
  b.peek().is_stored = false;
  b.peek(distance).is_stored = false;
}

// False for any other instruction.
bool move_values(Builder& b) {
  const uint32_t argument = b.argument();
  switch (b.instruction().opcode) {
    case KR_NOP:
    case KR_NOT_TAKEN:
      break;
    case KR_END_FOR:
    case KR_POP_ITER:
    case KR_POP_TOP:
      b.drop_top(1);
      break;
    case KR_END_SEND:
      swap_with_top(b, 2);
      b.drop_top(1);
      break;
    case KR_PUSH_NULL:
      b.push(b.watched(Value()));
      break;
    case KR_COPY:
      b.push(b.share(b.peek(argument)));
      break;
    case KR_SWAP:
      swap_with_top(b, argument);
      break;
    case KR_LOAD_CONST:
      b.push(b.constant_of_code(b.scope().code.constants[argument]));
      break;
    case KR_LOAD_SMALL_INT:
      b.push(b.watched(Value::from_small_int(argument)));
      break;
    case KR_LOAD_COMMON_CONSTANT:
      b.push(b.watched(common_constant(argument)));
      break;
    case KR_LOAD_FAST_LOAD_FAST:
    case KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW:
      // Making an object can exit, which must come before the first push.
      for (const uint32_t index : {argument >> 4, argument & 15}) {
        b.share(b.load_variable(b.frame(), index));
      }
      load_variable(b, argument >> 4);
      load_variable(b, argument & 15);
      break;
    default:
      return false;
  }
  return true;
}

void store_and_load(Builder& b) {
  b.share(b.load_variable(b.frame(), b.argument() & 15));
  store_variable(b, b.argument() >> 4);
  load_variable(b, b.argument() & 15);
}

void store_twice(Builder& b) {
  b.share(b.peek(2));
  store_variable(b, b.argument() >> 4);
  store_variable(b, b.argument() & 15);
}

}  // namespace

void build_instruction(Builder& b) {
  constexpr uint32_t kAfterYieldFrom = 2;
  const Instruction instruction = b.instruction();
  if (is_unseen(b)) {
    return b.exit(Reason::kUnseen);
  }
  if (move_values(b)) {
    return;
  }
  switch (instruction.opcode) {
    case KR_LOAD_FAST:
    case KR_LOAD_FAST_BORROW:
      return load_variable(b, instruction.argument);
    case KR_LOAD_FAST_CHECK:
      return load_checked_variable(b);
    case KR_LOAD_FAST_AND_CLEAR:
      return load_and_clear_variable(b);
    case KR_STORE_FAST:
      return store_variable(b, instruction.argument);
    case KR_STORE_FAST_LOAD_FAST:
      return store_and_load(b);
    case KR_STORE_FAST_STORE_FAST:
      return store_twice(b);
    case KR_DELETE_FAST:
      return delete_variable(b);
    case KR_MAKE_CELL:
      return make_cell(b);
    case KR_COPY_FREE_VARS:
      return copy_free_variables(b);
    case KR_LOAD_DEREF:
      return load_from_cell(b);
    case KR_STORE_DEREF:
      return store_in_cell(b);
    case KR_LOAD_GLOBAL:
    case KR_LOAD_NAME:
      return load_global(b);
    case KR_STORE_GLOBAL:
    case KR_STORE_NAME:
      return store_global(b);

    case KR_BINARY_OP:
      return instruction.argument == KR_SUBSCRIPT ? load_item(b) : binary_operation(b);
    case KR_UNARY_NEGATIVE:
    case KR_UNARY_INVERT:
      return unary_operation(b);
    case KR_COMPARE_OP:
      return compare(b);
    case KR_FORMAT_SIMPLE:
      return format_simply(b);
    case KR_BUILD_STRING:
      return build_str(b);

    case KR_TO_BOOL:
      return test_truth(b);
    case KR_UNARY_NOT:
      return negate_truth(b);
    case KR_IS_OP:
      return test_identity(b);
    case KR_CONTAINS_OP:
      return test_membership(b);
    case KR_POP_JUMP_IF_FALSE:
    case KR_POP_JUMP_IF_TRUE:
    case KR_POP_JUMP_IF_NONE:
    case KR_POP_JUMP_IF_NOT_NONE:
      return jump_if(b);
    case KR_JUMP_BACKWARD:
      poll(b);
      [[fallthrough]];
    case KR_JUMP_BACKWARD_NO_INTERRUPT:
    case KR_JUMP_FORWARD:
      return b.jump(instruction.target());
    case KR_RESUME:  // an inlined call is no recursion, and its loops poll
      return b.scope().caller == nullptr && (instruction.argument & 3) < kAfterYieldFrom ? poll(b)
                                                                                         : void();

    case KR_LOAD_ATTR:
      return load_attribute(b);
    case KR_LOAD_SUPER_ATTR:
      return load_super_attribute(b);
    case KR_STORE_ATTR:
      return store_attribute(b);
    case KR_STORE_SUBSCR:
      return store_item(b);
    case KR_BINARY_SLICE:
      return load_slice(b);
    case KR_STORE_SLICE:
      return store_slice(b);

    case KR_BUILD_TUPLE:
      return build_display(b, Unmade::kTuple, instruction.argument);
    case KR_BUILD_LIST:
      return build_display(b, Unmade::kList, instruction.argument);
    case KR_BUILD_MAP:
      return build_dict(b);
    case KR_BUILD_SLICE:
      return build_slice(b);
    case KR_UNPACK_SEQUENCE:
      return unpack_sequence(b);
    case KR_LIST_APPEND:
    case KR_SET_ADD:
    case KR_MAP_ADD:
      return add_to_display(b);
    case KR_GET_ITER:
      return get_iterator(b);
    case KR_FOR_ITER:
      return next_in_loop(b);

    case KR_CALL:
    case KR_CALL_KW:
      return call(b);
    case KR_RETURN_VALUE:
      return return_value(b);
    case KR_RETURN_GENERATOR:
      return return_generator(b);
    case KR_YIELD_VALUE:
      return yield_value(b);
    case KR_GET_AWAITABLE:
      return get_awaitable(b);
    case KR_SEND:
      return send(b);
    case KR_RAISE_VARARGS:
    case KR_RERAISE:
    case KR_CLEANUP_THROW:
    case KR_END_ASYNC_FOR:
      return b.exit(Reason::kRaise);
    default:
      return run_in_place(b);
  }
}

}  // namespace krait::jit
