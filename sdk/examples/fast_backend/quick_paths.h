// The commonest cases of the commonest instructions. Each checks before it changes anything, and
// declines what it does not know. The frame stays in portable form all along.
#pragma once

#include <layouts/arithmetic.h>

#include "sites.h"

namespace cached {

class QuickPaths {
 public:
  QuickPaths(Thread& thread, KrFrame& frame, KrValue* top)
      : thread_(thread), frame_(frame), top_(static_cast<Value*>(top)) {}

  KrValue* top() const { return top_; }

  // Returns the first site that needs its general meaning.
  KR_ALWAYS_INLINE Site* run(Site* site) {
    while (true) {
      frame_.position = site->position;
      Site* const next = step(*site);
      if (next == nullptr) {
        return site;
      }
      site = next;
    }
  }

 private:
  // Null if the instruction has been declined.
  KR_ALWAYS_INLINE Site* step(Site& site) {
    const uint32_t argument = site.argument;
    Site* const next = &site + 1;
    switch (site.opcode) {
      case KR_NOP:
      case KR_NOT_TAKEN:
        return next;
      case KR_RESUME:
        return is_interrupted(thread_) ? nullptr : next;
      case KR_JUMP_BACKWARD:  // `backend_word` is not zero if the frame is only lent
        return is_interrupted(thread_) || frame_.backend_word != 0 ? nullptr : site.target;
      case KR_JUMP_FORWARD:
        return site.target;
      case KR_POP_JUMP_IF_FALSE:
        return *--top_ == False ? site.target : next;
      case KR_POP_JUMP_IF_TRUE:
        return *--top_ == True ? site.target : next;
      case KR_TO_BOOL:
        return top_[-1].is_bool() ? next : nullptr;
      case KR_LOAD_FAST:
      case KR_LOAD_FAST_BORROW:
        push(frame_.slots[argument]);
        return next;
      case KR_LOAD_FAST_LOAD_FAST:
      case KR_LOAD_FAST_BORROW_LOAD_FAST_BORROW:
        push(frame_.slots[argument >> 4]);
        push(frame_.slots[argument & 15]);
        return next;
      case KR_STORE_FAST:
        replace(frame_.slots[argument], pop());
        return next;
      case KR_LOAD_CONST:
        push(frame_.code->constants[argument]);
        return next;
      case KR_LOAD_SMALL_INT:
        *top_++ = Value::from_small_int(argument);
        return next;
      case KR_POP_TOP:
        pop();
        return next;
      case KR_COPY:
        push(*(top_ - argument));
        return next;
      case KR_SWAP:
        std::swap(top_[-1], *(top_ - argument));
        return next;
      case KR_LOAD_GLOBAL:
        return load_global(site) ? next : nullptr;
      case KR_LOAD_ATTR:
        return load_attribute(site) ? next : nullptr;
      case KR_STORE_ATTR:
        return store_attribute(site) ? next : nullptr;
      case KR_BINARY_OP:
        return operate(argument) ? next : nullptr;
      case KR_COMPARE_OP:
        return compare(static_cast<KrComparison>(argument >> 5)) ? next : nullptr;
      case KR_STORE_SUBSCR:
        return store_item() ? next : nullptr;
      case KR_FOR_ITER:
        return advance() ? next : nullptr;
      default:
        return nullptr;
    }
  }

  KR_ALWAYS_INLINE void push(Value borrowed) { *top_++ = Ref(borrowed).leak(); }
  KR_ALWAYS_INLINE Ref pop() { return Ref::adopt(*--top_); }

  KR_ALWAYS_INLINE bool load_global(Site& site) {
    const Value value = find_global(site, frame_);
    if (!value) {
      return false;
    }
    push(value);
    if ((site.argument & 1) != 0) {
      *top_++ = Value();
    }
    return true;
  }

  // The word that holds the attribute; or null, if it is elsewhere or is not set.
  KR_ALWAYS_INLINE static Value* find_word(const Place& place, Value owner) {
    const bool is_word =
        place.kind == Place::kSlot ||
        (place.kind == Place::kInline && place.index < owner.object()->inline_capacity);
    return is_word && word_of(owner, place.word) ? &word_of(owner, place.word) : nullptr;
  }

  KR_ALWAYS_INLINE bool load_attribute(Site& site) {
    const Value owner = top_[-1];
    const Value name = frame_.code->names[site.argument >> 1];
    const Place& place = place_of(site, owner, name, Access::kLoad);
    if ((site.argument & 1) != 0) {
      if (place.kind != Place::kMethod || has_dict(owner)) {
        return false;
      }
      top_[-1] = Ref(place.value).leak();
      *top_++ = owner;
      return true;
    }
    const Value* word = find_word(place, owner);
    if (word != nullptr) {
      replace(top_[-1], *word);
    }
    return word != nullptr;
  }

  KR_ALWAYS_INLINE bool store_attribute(Site& site) {
    const Value name = frame_.code->names[site.argument];
    Value* word = find_word(place_of(site, top_[-1], name, Access::kStore), top_[-1]);
    if (word != nullptr) {
      const Ref owner = pop();
      replace(*word, pop());
    }
    return word != nullptr;
  }

  KR_ALWAYS_INLINE bool operate(uint32_t operation) {
    using namespace arithmetic;
    if (operation == KR_SUBSCRIPT) {
      const Value* item = find_item();
      if (item != nullptr) {
        --top_;
        replace(top_[-1], *item);
      }
      return item != nullptr;
    }
    switch (operation % KR_IN_PLACE) {
      case KR_ADD:
        return calculate<Add>();
      case KR_SUBTRACT:
        return calculate<Subtract>();
      case KR_MULTIPLY:
        return calculate<Multiply>();
      case KR_TRUE_DIVIDE:
        return calculate<TrueDivide>();
      case KR_FLOOR_DIVIDE:
        return calculate<FloorDivide>();
      case KR_REMAINDER:
        return calculate<Remainder>();
      default:
        return false;
    }
  }

  // Immediate numbers have no reference counts.
  template <class Operator>
  KR_ALWAYS_INLINE bool calculate() {
    Value result;
    bool is_done = false;
    if (arithmetic::are_small_ints(top_[-2], top_[-1])) {
      is_done = Operator::ints(top_[-2], top_[-1], result);
    } else if constexpr (requires { Operator::floats(0, 0); }) {
      double left = 0;
      double right = 0;
      is_done = arithmetic::read_number(top_[-2], left) &&
                arithmetic::read_number(top_[-1], right) &&
                kr_float_to_immediate(Operator::floats(left, right), &result);
    }
    if (is_done) {
      --top_;
      top_[-1] = result;
    }
    return is_done;
  }

  KR_ALWAYS_INLINE bool compare(KrComparison comparison) {
    double left = 0;
    double right = 0;
    if (!arithmetic::read_number(top_[-2], left) || !arithmetic::read_number(top_[-1], right)) {
      return false;
    }
    --top_;
    top_[-1] = Value::from_bool(holds(comparison, left, right));
    return true;
  }

  // For a list below an index; else null.
  KR_ALWAYS_INLINE Value* find_item() const {
    const Value list = top_[-2];
    const auto index = static_cast<size_t>(top_[-1].small_int());
    const bool is_there =
        list.is_exact<List>() && top_[-1].is_small_int() && index < list.as<List>().size;
    return is_there ? &list.as<List>().slots[index] : nullptr;
  }

  KR_ALWAYS_INLINE bool store_item() {
    Value* item = find_item();
    if (item != nullptr) {
      --top_;
      const Ref list = pop();
      replace(*item, pop());
    }
    return item != nullptr;
  }

  KR_ALWAYS_INLINE bool advance() {
    if (!top_[-1].is_exact<RangeIterator>() || top_[-1].as<RangeIterator>().remaining == 0) {
      return false;
    }
    RangeIterator& range = top_[-1].as<RangeIterator>();
    --range.remaining;
    *top_++ = Value::from_small_int(std::exchange(range.next, range.next + range.step));
    return true;
  }

  Thread& thread_;
  KrFrame& frame_;
  Value* top_;
};

}  // namespace cached
