// mappingproxy: a read-only view of a mapping.
#include "model.h"

namespace krait {
namespace {

struct MappingProxy : Object {
  Ref mapping;

  void traverse(Visitor& visit) { visit(mapping); }
  // A cycle must pass through something mutable, and is broken there.
  void clear_references() {}
};

Value unwrap(Value value) {
  return &class_of(value) == &builtin<MappingProxy>() ? value.as<MappingProxy>().mapping : value;
}

Ref construct(Thread& thread, Value /*cls*/, Value mapping) {
  if (!has_special(mapping, Special::GetItem) || mapping.is_list() || mapping.is_tuple()) {
    return raise(thread, TypeError, "mappingproxy() argument must be a mapping, not {!t}", mapping);
  }
  return make_mapping_proxy(thread, mapping);
}

// Applies `kOperation` to the mapping. That may be a proxy too, to any depth.
template <auto kOperation, class... Operands>
auto delegate(Thread& thread, Value self, Operands... operands)
    -> decltype(kOperation(thread, self, operands...)) {
  KR_TRY(check_stack(thread));
  return kOperation(thread, unwrap(self), operands...);
}

template <detail::Literal kName>
Ref delegate_method(Thread& thread, Value self) {
  KR_TRY(check_stack(thread));
  return call_method(thread, operator""_name<kName>(), {unwrap(self)});
}

Ref get(Thread& thread, Value self, Value key, Value fallback) {
  KR_TRY(check_stack(thread));
  return call_method(thread, "get"_name, {unwrap(self), key, fallback.or_else(None)});
}

// The other operand's methods would be handed the mapping itself. If that is a dict, it may be a
// class's, whose values the caches borrow, so they get a copy.
Ref unwrap_beside(Thread& thread, Value value, Value other) {
  const Value mapping = unwrap(value);
  const bool is_exposed =
      mapping != value && mapping.is_exact<Dict>() && !unwrap(other).is_exact<Dict>();
  return is_exposed ? call_method(thread, "copy"_name, {mapping}) : Ref(mapping);
}

Ref compare_mapping(Thread& thread, KrComparison comparison, Value self, Value other) {
  KR_TRY(check_stack(thread, " in comparison"));
  return compare(thread, comparison, KR_TRY(unwrap_beside(thread, self, other)), other);
}

Ref unite(Thread& thread, Value left, Value right) {
  KR_TRY(check_stack(thread));
  return binary_operation(thread, KR_OR, KR_TRY(unwrap_beside(thread, left, right)),
                          KR_TRY(unwrap_beside(thread, right, left)));
}

}  // namespace

Ref make_mapping_proxy(Thread& thread, Value mapping) {
  RefTo<MappingProxy> proxy = KR_TRY(allocate<MappingProxy>(thread));
  proxy->mapping = mapping;
  return proxy;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<MappingProxy>(
      thread, "mappingproxy", "A read-only view of a mapping.", KR_TYPE_MAPPING);
  make_generic(type);

  type.constructor("__new__(cls, /, mapping)", named<construct>);
  type.special("__repr__(self, /)", [](Thread& thread, Value self) {
    return format(thread, "mappingproxy({!r})", unwrap(self));
  });
  type.special("__str__(self, /)", named<delegate<str_of>>);
  type.special("__hash__(self, /)", named<delegate<hash_of>>);
  type.special("__len__(self, /)", named<delegate<length_of>>);
  type.special("__iter__(self, /)", named<delegate<get_iterator>>);
  type.special("__getitem__(self, key, /)", named<delegate<get_item, Value>>);
  type.special("__contains__(self, key, /)", named<delegate<contains, Value>>);
  type.special("__reversed__(self, /)", named<delegate_method<"__reversed__">>);
  type.comparisons<compare_mapping>();
  type.binary_operator<unite>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__ior__(self, value, /)", [](Thread& thread, Value self, Value /*other*/) -> Ref {
    return raise(thread, TypeError, "'|=' is not supported by {!t}; use '|' instead", self);
  });

  type.method("get(self, key, default=None, /)", "Return the value for key, or else default.",
              named<get>);
  type.method("keys(self, /)", "Return the mapping's keys.", named<delegate_method<"keys">>);
  type.method("values(self, /)", "Return the mapping's values.", named<delegate_method<"values">>);
  type.method("items(self, /)", "Return the mapping's items.", named<delegate_method<"items">>);
  type.method("copy(self, /)", "Return a copy of the mapping.", named<delegate_method<"copy">>);
}

}  // namespace krait
