// typing.Union: `int | None` and the like.
#include "model.h"
#include "types/hierarchy.h"
#include "typing/typing.h"

namespace krait {
namespace {

struct Union : Object {
  Ref members;  // a tuple of two or more, all different

  void traverse(Visitor& visit) { visit(members); }
};

bool is_unionable(Value value) {
  return value.is_none() || value.is_type() || class_of(value).has(kUnionableInstances);
}

Ref unite(Thread& thread, Items operands) {
  const Ref members = KR_TRY(make_list(thread, {}));
  for (const Value& operand : operands) {
    const Value nested = union_members(operand);
    for (const Value item : nested ? tuple_items(nested) : Items(&operand, 1)) {
      const Value member = item.is_none() ? builtin<NoneType>() : item;
      if (!KR_TRY(contains(thread, members, member))) {
        KR_TRY(list_append(thread, members, member));
      }
    }
  }
  if (list_items(members).size() == 1) {
    return list_items(members)[0];
  }
  Ref tuple = KR_TRY(to_tuple(thread, members));
  RefTo<Union> result = KR_TRY(allocate<Union>(thread));
  result->members = std::move(tuple);
  return result;
}

Ref subscript(Thread& thread, Value /*cls*/, Value item) {
  const Items operands = item.is_tuple() ? tuple_items(item) : Items(&item, 1);
  if (operands.empty()) {
    return raise(thread, TypeError, "Cannot take a Union of no types.");
  }
  return unite(thread, operands);
}

Ref equal(Thread& thread, Union& self, Value other) {
  const Value theirs = union_members(other);
  if (!theirs) {
    return NotImplemented;
  }
  for (const Value member : tuple_items(self.members)) {
    if (!KR_TRY(contains(thread, theirs, member))) {
      return False;
    }
  }
  return Value::from_bool(tuple_items(theirs).size() == tuple_items(self.members).size());
}

}  // namespace

Value union_members(Value value) {
  return &class_of(value) == &builtin<Union>() ? Value(value.as<Union>().members) : Value();
}

Ref make_union(Thread& thread, Value left, Value right) {
  return is_unionable(left) && is_unionable(right) ? unite(thread, {left, right})
                                                   : Ref(NotImplemented);
}

void make_unionable(const TypeBuilder& type) {
  type.owner().as<Type>().flags |= kUnionableInstances;
  type.binary_operator<make_union>("__or__(self, value, /)", "__ror__(self, value, /)");
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Union>(
      thread, "typing.Union", "Any of several types, such as int | str.", KR_TYPE_WEAKLY_REFERABLE);
  make_unionable(type);
  type.class_method("__class_getitem__(cls, item, /)", "Return the union of the types.",
                    named<subscript>);
  type.special("__eq__(self, value, /)", named<equal>);
  type.special("__hash__(self, /)", [](Thread& thread, Union& self) -> Result<int64_t> {
    return hash_of(thread, KR_TRY(call(thread, builtin_type(KR_KIND_FROZENSET), {self.members})));
  });
  type.special("__repr__(self, /)", [](Thread& thread, Union& self) -> Ref {
    StrBuilder text;
    KR_TRY(append_annotations(thread, text, tuple_items(self.members), " | "));
    return text.finish(thread);
  });
  type.property("__args__", nullptr, [](Union& self) { return self.members; });
  type.property("__origin__", nullptr, [] { return Value(builtin<Union>()); });
}

}  // namespace krait
