// Guessing what an operand is, from what is known of it and from feedback, and checking the guess.
#pragma once

#include "builder/merging.h"

namespace krait::jit {

// Each of these goes on where the check holds. The other paths are added to `others`; or they exit,
// if that is null.
void check(Builder& b, Test test, Edges* others, Reason reason);
void narrow_to_small_int(Builder& b, Node* value, Edges* others = nullptr);
void narrow_to_immediate_float(Builder& b, Node* value);
void narrow_to_bool(Builder& b, Node* value, Reason reason);
void narrow_to_object(Builder& b, Node* value, Edges* others, Reason reason);
void narrow_to_kind(Builder& b, Node* value, uint8_t kind, Edges* others = nullptr,
                    Reason reason = Reason::kClass);
// A list has no items of its own while a C extension has them.
void check_list_is_home(Builder& b, Node* list);

inline bool is_kind(const Type& type, uint8_t kind) {
  return &type == &type_of_kind(kind);
}
// Whether it is that built-in class, or a subclass that leaves the method alone.
bool acts_as(const Type& type, uint8_t kind, Special method);
// That is so of `__len__` for a list, a tuple, a str, bytes or a dict.
bool has_size_field(const Type& type);
Node* load_size(Builder& b, Node* value, const Type& type);

// OperandFeedback::Form bits. `seen` is used only if nothing is known.
uint8_t number_forms(Builder& b, const Entry& entry, uint8_t seen);

// Among these classes, `int` and `float` stand for their immediate values alone.
struct Guess {
  std::vector<Type*> classes;
  bool is_open = true;  // any other is to be handled too, and not by an exit

  void keep_only(auto accepts) {
    is_open |= std::erase_if(classes, [&](Type* type) { return !accepts(*type); }) != 0;
  }
  Type* only_class() const { return classes.size() == 1 && !is_open ? classes[0] : nullptr; }
};

// Each class is relied on. `seen` may be null.
Guess guess_class(Builder& b, const Entry& entry, const OperandFeedback* seen);
Guess guess_subject(Builder& b, const Entry& entry);
const OperandFeedback* seen_on_left(Builder& b);
const OperandFeedback* seen_on_right(Builder& b);

// One path for each class. The rest are added to `others`, if the guess is open.
Edges split_by_class(Builder& b, Entry& entry, const Guess& guess, Edges& others);
// Exits for any class but those, of a guess that is not open.
void narrow_to_guess(Builder& b, Entry& entry, const Guess& guess);

// Finishes the instruction with `build(Type&)` for each class, and with `otherwise()` for the rest.
void by_class(Builder& b, Entry& entry, const Guess& guess, auto build, auto otherwise) {
  Edges others;
  Edges paths = split_by_class(b, entry, guess, others);
  Join join(b);
  for (size_t i = 0; i < paths.size(); ++i) {
    join.add(std::move(paths[i]), [&] { build(*guess.classes[i]); });
  }
  merge(b, std::move(others));
  join.add(b.park(), otherwise);
  join.end();
}

}  // namespace krait::jit
