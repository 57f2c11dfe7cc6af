// The operands of CALL and CALL_KW:
//
//   [ callable | its first argument, or null | `count` further arguments | the keywords' names ]
#pragma once

#include "instructions/guessing.h"

namespace krait::jit {

// The builder's state is replaced as paths are split, so this keeps no reference into it.
struct CallSite {
  Entry& callable() const { return b.peek(size); }
  Entry& self() const { return b.peek(size - 1); }
  Entry& argument(size_t index) const { return b.peek(size - 2 - index); }
  bool has_self() const { return !b.fact(self()).is(Fact::kNull); }
  Items names() const { return keywords ? keywords.as<Tuple>().items() : Items(); }

  // What has been seen as one of the first two arguments.
  uint8_t forms_of(size_t index) const {
    return number_forms(b, argument(index), seen != nullptr ? seen->arguments[index].forms : 0);
  }
  // Its built-in class, if that is known, or has always been the same; else null.
  Type* class_of_argument(size_t index) const;

  void finish_with(Entry result) const { b.replace_top(size, std::move(result)); }
  // Empties the stack of the operands, and returns the arguments, `self` among them.
  std::vector<Entry> pop_arguments(Entry& callable) const;

  Builder& b;
  size_t count;
  size_t size;     // of all the operands
  Value keywords;  // null for CALL
  const CallFeedback* seen;
};

// Each of these finishes the instruction.

// In native_calls.cpp. `self` is null unless the native has a receiver, which has been checked.
void call_native(const CallSite& call, const Native& native, Node* self);
// In constructors.cpp. The callable has been checked to be that class.
void call_class(const CallSite& call, Type& type);
// In builtins.cpp: those whose work is done in line. False, with nothing changed, for any other.
bool call_known_native(const CallSite& call, const Native& native, Node* self);
bool call_known_class(const CallSite& call, Type& type);
bool is_known_native(const Native& native);
// In calls.cpp.
void call_generally(const CallSite& call);

}  // namespace krait::jit
