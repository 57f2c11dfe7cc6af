// The cell that a function shares a variable through.
#include "model.h"

namespace krait {
namespace {

Ref contents(Thread& thread, Cell& self) {
  return Value(self.value) ? Ref(self.value) : raise(thread, ValueError, "Cell is empty");
}

// An empty cell comes before any other.
Ref compare_cells(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!other.is<Cell>()) {
    return NotImplemented;
  }
  const Ref left = self.as<Cell>().value;
  const Ref right = other.as<Cell>().value;
  if (left && right) {
    return compare(thread, comparison, left, right);
  }
  return Value::from_bool(holds(comparison, static_cast<bool>(left), static_cast<bool>(right)));
}

Ref repr(Thread& thread, Cell& self) {
  if (const Value value = self.value) {
    return format(thread, "<cell at {}: {!t} object at {}>", address_of(self), value,
                  address_of(value));
  }
  return format(thread, "<cell at {}: empty>", address_of(self));
}

}  // namespace

Ref make_cell(Thread& thread, Value value) {
  RefTo<Cell> cell = KR_TRY(allocate<Cell>(thread));
  cell->value = Ref(value).leak();
  return cell;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Cell>(thread, "cell", "A variable that functions share.");
  type.constructor("__new__(cls, contents=<empty>, /)",
                   [](Thread& thread, Value /*cls*/, Value value) {
                     return make_cell(thread, value.or_else({}));
                   });
  type.comparisons<compare_cells>();
  type.attribute("__hash__", None);
  type.special("__repr__(self, /)", named<repr>);
  type.property("cell_contents", nullptr, named<contents>,
                [](Cell& self, Value value) { replace(self.value, value.or_else({})); });
}

}  // namespace krait
