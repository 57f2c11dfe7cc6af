#include "translator/builder.h"

#include "settings.h"

namespace krait::quicken {
namespace {

// Each site lists the deferred entries, so a limit keeps translation linear.
constexpr size_t kMostDeferred = 8;

// Makes a deferred entry operand number `which`.
void read_from(Operation& operation, size_t which, const Deferred& entry) {
  if (entry.is_constant) {
    operation.form |= kConstantA << which;
    operation.set_constant(entry.constant);
  }
  *std::array{&operation.a, &operation.b, &operation.c}[which] = entry.variable;
}

// Such an operation only prepares for its site's instruction, or follows it up.
bool is_auxiliary(const Specialization* kind) {
  return kind == &kMove || kind == &kMoveTwo || kind == &kSwap || kind == &kJump;
}

}  // namespace

Deferred* Builder::find(Slot slot) {
  const auto found = std::ranges::find(deferred_, slot, &Deferred::slot);
  return found != deferred_.end() ? &*found : nullptr;
}

void Builder::start_block(size_t depth) {
  deferred_.clear();
  depth_ = depth;
  seal();
}

void Builder::push(Deferred entry) {
  if (deferred_.size() == kMostDeferred) {
    settle_below(0);
  }
  entry.slot = bottom_ + depth_++;
  deferred_.push_back(entry);
}

void Builder::pop(size_t count) {
  depth_ -= count;
  std::erase_if(deferred_, [&](const Deferred& entry) { return entry.slot >= slot_at(0); });
}

void Builder::copy(size_t distance) {
  if (const Deferred* original = find(slot_at(distance))) {
    return push(*original);
  }
  append_move({.result = slot_at(0), .a = slot_at(distance)}, kMove);
  ++depth_;
}

// A deferred entry has nothing in its slot, so it moves for free.
void Builder::swap(size_t distance) {
  const Slot upper = slot_at(1);
  const Slot lower = slot_at(distance);
  Deferred* const in_upper = find(upper);
  Deferred* const in_lower = find(lower);
  if (in_upper == nullptr && in_lower == nullptr) {
    append_move({.a = lower, .b = upper}, kSwap);
  } else if (in_upper == nullptr) {
    move_temporary(upper, lower);
  } else if (in_lower == nullptr) {
    move_temporary(lower, upper);
  }
  if (in_upper != nullptr) {
    in_upper->slot = lower;
  }
  if (in_lower != nullptr) {
    in_lower->slot = upper;
  }
  std::ranges::sort(deferred_, {}, &Deferred::slot);
}

// If the last operation made the value, it can just as well put it in the right place.
void Builder::move_temporary(Slot from, Slot to) {
  if (is_result_movable_ && translation_.operations.back().result == from) {
    translation_.operations.back().result = to;
  } else {
    append_move({.result = to, .a = from, .form = kOwnedA}, kMove);
  }
}

template <class Predicate>
void Builder::settle_where(Predicate predicate) {
  for (size_t i = 0; i < deferred_.size();) {
    const Deferred first = deferred_[i];
    if (!predicate(first)) {
      ++i;
      continue;
    }
    Operation move{.result = first.slot};
    read_from(move, 0, first);
    const Deferred* second = find(first.slot + 1);
    const bool is_pair =
        second != nullptr && predicate(*second) && !(first.is_constant && second->is_constant);
    if (is_pair) {
      read_from(move, 1, *second);
    }
    append_move(move, is_pair ? kMoveTwo : kMove);
    deferred_.erase(deferred_.begin() + i, deferred_.begin() + i + (is_pair ? 2 : 1));
  }
}

void Builder::settle_top(size_t count) {
  settle_where([&](const Deferred& entry) { return entry.slot >= slot_at(count); });
}

void Builder::settle_below(size_t count) {
  settle_where([&](const Deferred& entry) { return entry.slot < slot_at(count); });
}

void Builder::settle_readers_of(Slot variable, size_t spared) {
  settle_where([&](const Deferred& entry) {
    return !entry.is_constant && entry.variable == variable && entry.slot < slot_at(spared);
  });
}

void Builder::name_operands(Operation& operation, size_t count, Form constants) {
  for (size_t which = count; which-- > 0;) {
    const Slot own = slot_at(count - which);
    const bool may_be_constant =
        (constants & kConstantA << which) != 0 && (operation.form & kAnyConstant) == 0;
    settle_where([&](const Deferred& entry) {
      return entry.slot == own && entry.is_constant && !(may_be_constant && entry.constant);
    });
    if (const Deferred* entry = find(own)) {
      read_from(operation, which, *entry);
    } else {
      read_from(operation, which, {own, false, own});
      operation.form |= kOwnedA << which;
    }
  }
}

void Builder::append(Operation operation, const Specialization* fixed, size_t consumed,
                     bool has_result) {
  // Neighbouring sites mostly have the same entries deferred, or some of the same.
  std::vector<Deferred>& listed = translation_.deferred;
  auto known = std::search(listed.end() - std::min(listed.size(), kMostDeferred), listed.end(),
                           deferred_.begin(), deferred_.end());
  if (known == listed.end()) {
    known = listed.insert(known, deferred_.begin(), deferred_.end());
  }
  translation_.sites.push_back(
      {.specialization = fixed,
       .argument = step_.argument,
       .first_deferred = static_cast<uint32_t>(known - listed.begin()),
       .countdown = settings.first_countdown,
       .depth = static_cast<uint16_t>(depth_),
       .floor = static_cast<uint16_t>(depth_ - consumed),
       .opcode = step_.opcode,
       .deferred_count = static_cast<uint8_t>(deferred_.size()),
       .has_result = has_result,
       .is_boundary = static_cast<int32_t>(depth_) == step_.depth && !step_.is_second_half &&
                      !std::exchange(has_begun_step_, true),
       .has_feedback =
           !is_auxiliary(fixed) && feedback_source(step_.opcode).kind != FeedbackSource::kNone});
  operation.position = step_.position;
  operation.handler = handler_of(operation, translation_.sites.back());
  translation_.operations.push_back(operation);
  pop(consumed);
  is_result_movable_ = has_result && (operation.form & (kAnyResult | kAnyJump)) == 0;
}

void Builder::append_move(Operation operation, const Specialization& move) {
  const bool had_begun = std::exchange(has_begun_step_, true);
  append(operation, &move, 0);
  has_begun_step_ = had_begun;
}

}  // namespace krait::quicken
