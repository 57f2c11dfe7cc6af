// Which operation each portable instruction becomes. One that is not listed calls its meaning.
#include "operations/operations.h"

namespace krait::quicken {

Recipe recipe_for(KrOpcode opcode, uint32_t argument, const KrCode& code) {
  using enum Recipe::Operands;
  const Form for_call = (argument & 1) != 0 ? kForCall : 0;
  switch (opcode) {
    case KR_POP_TOP:
      return {kInRow, 0, 0, &kDrop};
    case KR_LOAD_FAST_CHECK:
      return {kNamed, 0, kToLocal, &kLoadChecked};
    case KR_LOAD_FAST_AND_CLEAR:
      return {kNamed, 0, 0, &kLoadAndClear};
    case KR_MAKE_CELL:
      return {kNamed, 0, 0, &kMakeCell};
    case KR_LOAD_DEREF:
      return {kNamed, 0, kToLocal, &kLoadCell};
    case KR_STORE_DEREF:
      return {kNamed, kConstantA, 0, &kStoreCell};
    case KR_COPY_FREE_VARS:
      return {kNamed, 0, 0, &kCopyFreeVariables};
    case KR_LOAD_GLOBAL:
      return {kNamed, 0, kToLocal, nullptr, for_call};
    case KR_LOAD_NAME:
      return {kNamed, 0, kToLocal};
    case KR_STORE_GLOBAL:
    case KR_STORE_NAME:
      return {kNamed, kConstantA};

    case KR_BINARY_OP:
      return {kNamed, kConstantA | kConstantB, kToLocal};
    case KR_UNARY_NEGATIVE:
      return {kNamed, 0, kToLocal, &kNegate};
    case KR_UNARY_INVERT:
      return {kNamed, 0, kToLocal, &kInvert};
    case KR_FORMAT_SIMPLE:
      return {kNamed, 0, kToLocal, &kFormat};
    case KR_COMPARE_OP:
      return {kNamed, kConstantB, wants_bool(argument) ? kAnyJump : Form{0}};
    case KR_IS_OP:
      return {kNamed, kConstantB, kAnyJump, argument == 0 ? &kIs : &kIsNot};
    case KR_CONTAINS_OP:
      return {kNamed, kConstantA | kConstantB, kAnyJump, &kContains};
    case KR_TO_BOOL:
      return {kNamed, 0, kAnyJump, &kTestTruth};
    case KR_UNARY_NOT:
      return {kNamed, 0, kAnyJump, &kNot};

    case KR_STORE_SUBSCR:
      return {kNamed, kConstantA | kConstantC};
    case KR_BINARY_SLICE:
      return {kNamed, kConstantB | kConstantC, kToLocal};
    case KR_STORE_SLICE:
      return {kInRow, 0, 0, &kStoreSlice};
    case KR_LOAD_ATTR:
      return {kNamed, 0, kToLocal, nullptr, for_call};
    case KR_LOAD_SUPER_ATTR:
      return {kInRow};
    case KR_STORE_ATTR:
      return {kNamed, kConstantA};

    case KR_BUILD_TUPLE:
      return {kInRow, 0, kToLocal, argument != 0 ? &kBuildTuple : &kMeaningWithResult};
    case KR_BUILD_LIST:
      return {kInRow, 0, kToLocal, &kBuildList};
    case KR_BUILD_MAP:
      return {kInRow, 0, kToLocal, argument == 0 ? &kBuildEmptyDict : &kMeaningWithResult};
    case KR_BUILD_SLICE:
      return {kInRow, 0, 0, &kBuildSlice};
    case KR_LIST_APPEND:
      return {kInRow, 0, 0, &kAppendToList};
    case KR_GET_ITER:
      return {kNamed, 0, 0, &kGetIterator};

    case KR_CALL:
      return {kInRow, 0, kAnyResult};
    case KR_CALL_KW:
      return {kInRow, 0, kAnyResult, &kCallWithKeywords};
    case KR_CALL_FUNCTION_EX:
      return {kInRow, 0, kAnyResult, &kMeaningWithResult};
    case KR_RETURN_VALUE:
      return {kNamed, kConstantA, 0, &return_from(code)};
    case KR_GET_AWAITABLE:
      return {kInRow, 0, 0, &kAwait};
    case KR_GET_YIELD_FROM_ITER:
      return {kInRow, 0, 0, &kDelegate};
    case KR_RETURN_GENERATOR:
      return {kNamed, 0, kDiscard, &kReturnGenerator};
    case KR_YIELD_VALUE:
      return {kNamed, kConstantA, kDiscard, &kYield};
    case KR_END_SEND:
      return {kInRow, 0, kAnyResult, &kEndSend};
    default:
      return pushed_by(opcode, argument) == 1 ? Recipe{kInRow, 0, kToLocal, &kMeaningWithResult}
                                              : Recipe{kInRow, 0, 0, &kMeaning};
  }
}

Family family_of(KrOpcode opcode) {
  switch (opcode) {
    case KR_BINARY_OP:
      return {[](Machine& machine, Site& site) {
                return site.argument == KR_SUBSCRIPT ? choose_subscript(machine, site)
                                                     : choose_arithmetic(machine, site);
              },
              &kAnyBinaryOperation};
    case KR_STORE_SUBSCR:
      return {choose_store_subscript, &kAnyStoreSubscript};
    case KR_BINARY_SLICE:
      return {choose_slice};
    case KR_COMPARE_OP:
      return {choose_comparison, &kAnyComparison};
    case KR_LOAD_GLOBAL:
    case KR_LOAD_NAME:
      return {choose_load_global};
    case KR_STORE_GLOBAL:
    case KR_STORE_NAME:
      return {choose_store_global};
    case KR_LOAD_ATTR:
      return {choose_load_attribute, &kAnyLoadAttribute};
    case KR_LOAD_SUPER_ATTR:
      return {choose_load_super_attribute};
    case KR_STORE_ATTR:
      return {choose_store_attribute, &kAnyStoreAttribute};
    case KR_CALL:
      return {choose_call, &kAnyCall};
    case KR_UNPACK_SEQUENCE:
      return {choose_unpacking};
    case KR_FOR_ITER:
      return {choose_iteration};
    case KR_SEND:
      return {choose_send, &kAnySend};
    default:
      return {};
  }
}

}  // namespace krait::quicken
