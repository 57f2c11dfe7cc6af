// Writes operations, and keeps a model of the portable stack meanwhile.
//
// Loading a variable or a constant writes no operation. The entry is *deferred*: whoever reads it
// reads the variable. It is copied to its own slot only when it must be: before the variable is
// assigned (`x + (x := 5)`), where control flow joins, and for operations that need their operands
// side by side.
#pragma once

#include "operations/operations.h"
#include "translator/steps.h"

namespace krait::quicken {

class Builder {
 public:
  Builder(Translation& translation, const KrCode& code)
      : translation_(translation), bottom_(code.variable_count) {}

  // ---- The stack. A distance of one is its top ----

  size_t depth() const { return depth_; }
  Slot slot_at(size_t distance) const { return bottom_ + depth_ - distance; }
  bool is_deferred(size_t distance) { return find(slot_at(distance)) != nullptr; }
  // Starts a block, in which every entry is a temporary.
  void start_block(size_t depth);

  void push_variable(Slot variable) { push({0, false, variable}); }
  void push_constant(Value constant) { push({0, true, 0, constant}); }
  void push_temporaries(size_t count) { depth_ += count; }
  void pop(size_t count);
  void copy(size_t distance);
  void swap(size_t distance);

  // Copies the deferred entries among the top `count`, or below them, to their slots.
  void settle_top(size_t count);
  void settle_below(size_t count);
  // Call this before a variable changes. The top `spared` entries are read before it does.
  void settle_readers_of(Slot variable, size_t spared = 0);

  // ---- Operations ----

  // The instruction that the next operations stand for.
  void stand_for(const Step& step) {
    step_ = step;
    has_begun_step_ = false;
  }
  // Makes the top `count` entries the operands a, b and c of `operation`, and leaves them on the
  // stack. Of those that `constants` does not name, none stays a constant.
  void name_operands(Operation& operation, size_t count, Form constants);
  // Appends an operation. It consumes the top `consumed` entries, which are popped.
  void append(Operation operation, const Specialization* fixed, size_t consumed,
              bool has_result = false);
  size_t next_index() const { return translation_.operations.size(); }
  // Control may arrive at the next operation from elsewhere, so the last one is final.
  void seal() { is_result_movable_ = false; }

 private:
  Deferred* find(Slot slot);
  void push(Deferred entry);
  template <class Predicate>
  void settle_where(Predicate predicate);
  void move_temporary(Slot from, Slot to);
  void append_move(Operation operation, const Specialization& move);

  Translation& translation_;
  const size_t bottom_;
  size_t depth_ = 0;
  std::vector<Deferred> deferred_;  // by slot
  Step step_{};
  bool has_begun_step_ = false;
  bool is_result_movable_ = false;  // the last operation may still be given another result slot
};

}  // namespace krait::quicken
