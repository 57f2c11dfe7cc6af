// typing.Union: `int | None` and the like.
#include "types/hierarchy.h"
#include "typing/typing.h"

namespace krait {
namespace {

struct Union : Object {
  Ref members;     // a tuple of two or more, all different
  Ref hashable;    // a frozenset of those that could be hashed
  Ref unhashable;  // a tuple of the rest

  void traverse(Visitor& visit) { visit(members, hashable, unhashable); }
};

bool is_unionable(Value value) {
  return value.is_none() || value.is_type() || class_of(value).has(kUnionableInstances);
}

// Gathers members. Those that can be hashed are told apart as a set would.
class UnionBuilder {
 public:
  explicit UnionBuilder(Thread& thread) : thread_(thread) {}

  // With `converts`, an operand that is no type goes through `typing`, which may refuse it.
  Ref unite(Items operands, bool converts) {
    hashable_ = KR_TRY(make_dict(thread_));
    unhashable_ = KR_TRY(make_list(thread_, {}));
    for (const Value& operand : operands) {
      const Value nested = union_members(operand);
      for (const Value item : nested ? tuple_items(nested) : Items(&operand, 1)) {
        const bool is_ready = nested || !converts || is_unionable(item);
        const Value message = "Union[arg, ...]: each arg must be a type."_name;
        KR_TRY(add(is_ready ? Ref(item)
                            : KR_TRY(call_typing(thread_, "_type_check"_name, {item, message}))));
      }
    }
    if (members_.size() <= 1) {
      return members_.empty() ? raise(thread_, TypeError, "Cannot take a Union of no types.")
                              : members_[0];
    }
    RefTo<Union> result = KR_TRY(allocate<Union>(thread_));
    result->members = KR_TRY(make_tuple(thread_, members_));
    result->hashable = KR_TRY(call(thread_, builtin_type(KR_KIND_FROZENSET), {hashable_}));
    result->unhashable = KR_TRY(to_tuple(thread_, unhashable_));
    return result;
  }

 private:
  Status add(Value item) {
    const Value member = item.is_none() ? builtin<NoneType>() : item;
    const bool has_hash = hash_of(thread_, member).ok();
    take_exception(thread_);
    if (KR_TRY(contains(thread_, has_hash ? hashable_ : unhashable_, member))) {
      return Ok;
    }
    members_.emplace_back(member);
    return has_hash ? dict_set(thread_, hashable_, member, None)
                    : list_append(thread_, unhashable_, member);
  }

  Thread& thread_;
  RefVector members_;
  Ref hashable_;
  Ref unhashable_;
};

Ref subscript(Thread& thread, Value /*cls*/, Value item) {
  return UnionBuilder(thread).unite(item.is_exact<Tuple>() ? tuple_items(item) : Items(&item, 1),
                                    true);
}

Result<bool> includes(Thread& thread, Value container, Items members) {
  for (const Value member : members) {
    if (!KR_TRY(contains(thread, container, member))) {
      return false;
    }
  }
  return true;
}

Ref equal(Thread& thread, Union& self, Value other) {
  if (!union_members(other)) {
    return NotImplemented;
  }
  const Union& that = other.as<Union>();
  return Value::from_bool(KR_TRY(equals(thread, self.hashable, that.hashable)) &&
                          KR_TRY(includes(thread, self.unhashable, tuple_items(that.unhashable))) &&
                          KR_TRY(includes(thread, that.unhashable, tuple_items(self.unhashable))));
}

Result<int64_t> hash(Thread& thread, Union& self) {
  const Items unhashable = tuple_items(self.unhashable);
  for (const Value member : unhashable) {
    KR_TRY(hash_of(thread, member));
  }
  if (!unhashable.empty()) {
    return raise(thread, TypeError, "union contains {} unhashable elements", unhashable.size());
  }
  return hash_of(thread, self.hashable);
}

}  // namespace

Value union_members(Value value) {
  return &class_of(value) == &builtin<Union>() ? Value(value.as<Union>().members) : Value();
}

Ref make_union(Thread& thread, Value left, Value right) {
  return is_unionable(left) && is_unionable(right)
             ? UnionBuilder(thread).unite({left, right}, false)
             : Ref(NotImplemented);
}

Ref make_checked_union(Thread& thread, Value left, Value right) {
  return UnionBuilder(thread).unite({left, right}, true);
}

Value union_type() {
  return builtin<Union>();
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
  type.binary_operator<make_checked_union>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__hash__(self, /)", named<hash>);
  type.special("__getitem__(self, key, /)", [](Thread& thread, Union& self, Value given) -> Ref {
    return subscript(thread, None,
                     KR_TRY(substitute_type_parameters(thread, self, self.members, given)));
  });
  type.attribute("__iter__", None);  // or `__getitem__` would make it iterable
  type.special("__mro_entries__(self, bases, /)", [](Thread& thread, Value self) -> Status {
    return raise(thread, TypeError, "Cannot subclass {!r}", self);
  });
  type.special("__repr__(self, /)", [](Thread& thread, Union& self) -> Ref {
    StrBuilder text;
    KR_TRY(append_annotations(thread, text, tuple_items(self.members), " | "));
    return text.finish(thread);
  });
  type.property("__args__", nullptr, [](Union& self) { return self.members; });
  type.property("__origin__", nullptr, named<union_type>);
  type.property("__parameters__", "The type variables in the members.",
                [](Thread& thread, Union& self) {
                  return collect_type_parameters(thread, tuple_items(self.members));
                });
  type.attribute("__module__", "typing"_name);
  for (const char* name : {"__name__", "__qualname__"}) {
    type.property(name, nullptr, [] { return "Union"_name; });
  }
}

}  // namespace krait
