#include "threads/context_values.h"

#include <bit>

namespace krait {
namespace {

constexpr int kBitsPerLevel = 5;
constexpr size_t kWidth = 1 << kBitsPerLevel;

Items parts_of(Value node) {
  return node.as<Tuple>().items();
}

bool is_branch(Value node) {
  return parts_of(node)[0].is_small_int();
}

// Where a variable belongs in a branch.
struct Position {
  Position(Value branch, const ContextVariable& variable, int shift)
      : bitmap(parts_of(branch)[0].small_int()),
        bit(uint64_t{1} << (variable.serial >> shift) % kWidth),
        index(1 + std::popcount(bitmap & (bit - 1))) {}

  bool is_taken() const { return (bitmap & bit) != 0; }

  uint64_t bitmap;
  uint64_t bit;
  size_t index;
};

// A copy of the branch with another child at that position; or, for None, with none. None if that
// leaves it empty.
Ref replace_child(Thread& thread, Value branch, Position position, Value child) {
  const uint64_t bitmap =
      child.is_none() ? position.bitmap & ~position.bit : position.bitmap | position.bit;
  if (bitmap == 0) {
    return None;
  }
  const Items before = parts_of(branch);
  const Items later = before.from(position.index + (position.is_taken() ? 1 : 0));
  Value parts[1 + kWidth];
  Value* end = std::copy_n(before.begin(), position.index, parts);
  if (!child.is_none()) {
    *end++ = child;
  }
  end = std::copy(later.begin(), later.end(), end);
  parts[0] = Value::from_small_int(static_cast<int64_t>(bitmap));
  return make_tuple(thread, Items(parts, end - parts));
}

// A node like `node`, in which the variable has `entry`. Any of the three may be None, for nothing.
Ref replace_entry(Thread& thread, Value node, const ContextVariable& variable, Value entry,
                  int shift) {
  if (node.is_none() || parts_of(node)[0] == Value(variable)) {
    return entry;
  }
  Ref branch = node;
  if (!is_branch(node)) {
    const uint64_t serial = parts_of(node)[0].as<ContextVariable>().serial;
    const Value bitmap = Value::from_small_int(int64_t{1} << (serial >> shift) % kWidth);
    branch = KR_TRY(make_tuple(thread, {bitmap, node}));
  }
  const Position position(branch, variable, shift);
  const Value child = position.is_taken() ? parts_of(branch)[position.index] : None;
  return replace_child(
      thread, branch, position,
      KR_TRY(replace_entry(thread, child, variable, entry, shift + kBitsPerLevel)));
}

Status add_entries(Thread& thread, Value dict, Value node) {
  if (!is_branch(node)) {
    return dict_set(thread, dict, parts_of(node)[0], parts_of(node)[1]);
  }
  for (const Value child : parts_of(node).from(1)) {
    KR_TRY(add_entries(thread, dict, child));
  }
  return Ok;
}

}  // namespace

Value ContextValues::find(const ContextVariable& variable) const {
  Value node = root;
  for (int shift = 0; node && is_branch(node); shift += kBitsPerLevel) {
    const Position position(node, variable, shift);
    node = position.is_taken() ? parts_of(node)[position.index] : Value();
  }
  return node && parts_of(node)[0] == Value(variable) ? parts_of(node)[1] : Absent;
}

Result<ContextValues> ContextValues::with(Thread& thread, const ContextVariable& variable,
                                          Value value) const {
  const size_t others = size - (find(variable).is_absent() ? 0 : 1);
  const Ref entry = value.is_absent() ? Ref(None) : KR_TRY(make_tuple(thread, {variable, value}));
  Ref node = KR_TRY(replace_entry(thread, root ? Value(root) : None, variable, entry, 0));
  return ContextValues{node.is_none() ? Ref() : std::move(node),
                       others + (value.is_absent() ? 0 : 1)};
}

Ref ContextValues::to_dict(Thread& thread) const {
  Ref dict = KR_TRY(make_dict(thread));
  KR_TRY(root ? add_entries(thread, dict, root) : Ok);
  return dict;
}

}  // namespace krait
