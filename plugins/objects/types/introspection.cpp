// The facts about layouts and signatures that `inspect`, `copyreg` and `sys.getsizeof` read.
#include "calls/natives.h"
#include "containers/dict.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

// `__flags__` uses CPython's bits.
int64_t public_flags(Type& type) {
  const auto is_a = [&](KrKind kind) { return (type.instance_kind & ~KR_KIND_SUBCLASS) == kind; };
  const bool is_instantiable =
      type.has(kPlainNew) ||
      find_in_type(type, "__new__"_name) != find_in_type(builtin<Object>(), "__new__"_name);
  const std::pair<bool, int64_t> flags[] = {
      {type.has(kHeapType) && type.dict_offset != 0, 1 << 4},  // a managed dict
      {type.has(KR_TYPE_SEQUENCE), kPublicSequenceFlag},
      {type.has(KR_TYPE_MAPPING), kPublicMappingFlag},
      {!is_instantiable, 1 << 7},
      {!type.has(kHeapType), 1 << 8},  // immutable
      {type.has(kHeapType), 1 << 9},
      {type.has(KR_TYPE_SUBCLASSABLE), 1 << 10},
      {true, 1 << 12},  // ready
      {type.has(kTrackedInstances), 1 << 14},
      {type.has(kAbstract), 1 << 20},
      {type.has(KR_TYPE_MATCHES_SELF), 1 << 22},
      {is_subtype(type, builtin<Int>()), 1 << 24},
      {is_a(KR_KIND_LIST), 1 << 25},
      {is_a(KR_KIND_TUPLE), 1 << 26},
      {is_a(KR_KIND_BYTES), 1 << 27},
      {is_a(KR_KIND_STR), 1 << 28},
      {is_a(KR_KIND_DICT), 1 << 29},
      {is_a(KR_KIND_EXCEPTION), 1 << 30},
      {is_a(KR_KIND_TYPE), int64_t{1} << 31}};
  int64_t bits = 0;
  for (const auto& [is_set, bit] : flags) {
    bits |= is_set ? bit : 0;
  }
  return bits;
}

size_t item_size(Type& type) {
  switch (type.instance_kind & ~KR_KIND_SUBCLASS) {
    case KR_KIND_INT:
      return sizeof(uint64_t);
    case KR_KIND_TUPLE:
      return sizeof(Value);
    case KR_KIND_BYTES:
      return 1;
    default:
      return 0;
  }
}

size_t size_of(Value self) {
  const Type& type = class_of(self);
  const bool has_payload = self.is_heap() && type.layout.payload_size != nullptr;
  return type.instance_size + (has_payload ? type.layout.payload_size(self.object()) : 0);
}

// From a docstring that starts as "name(parameters): ..."; or None.
Ref documented_signature(Thread& thread, const Type& type) {
  const std::string_view doc = type.doc != nullptr && !type.has(kHeapType) ? type.doc : "";
  const std::string_view name = KR_TRY(str_text(thread, type.name));
  const size_t end = doc.find("): ");
  if (!doc.starts_with(name) || doc.find('(') != name.size() || end == std::string_view::npos ||
      doc.find("...") < end || doc.find(") or ") < end) {
    return None;
  }
  return make_str(thread, doc.substr(name.size(), end + 1 - name.size()));
}

// That of a native type's constructor, unless it takes anything and sorts it out itself.
Ref class_signature(Thread& thread, Type& type) {
  if (&type == &builtin<Object>()) {
    return "()"_name;
  }
  for (const Value name : {"__new__"_name, "__init__"_name}) {
    const Value method = type.is_written_in_python() ? Value() : find_name(type.attributes, name);
    if (!method.is<NativeFunction>() && !method.is<NativeMethod>()) {
      continue;
    }
    const std::string_view signature =
        (method.is<NativeMethod>() ? method.as<NativeMethod>().native
                                   : method.as<NativeFunction>().native)
            ->signature;
    std::string_view rest = signature.substr(signature.find_first_of(",)"));
    rest.remove_prefix(rest.find_first_not_of("/, "));
    if (!rest.starts_with("*args")) {
      return format(thread, "({}", rest);
    }
  }
  return documented_signature(thread, type);
}

}  // namespace

Ref text_signature_of(Thread& thread, const Native& native) {
  const std::string_view signature = native.signature;
  const std::string_view parameters = signature.substr(signature.find('(') + 1);
  if (native.name == "__new__"_name) {
    return "($type, *args, **kwargs)"_name;
  }
  if (native.role == KR_ROLE_FUNCTION) {
    return format(thread, "({}", parameters);
  }
  const std::string_view rest = parameters.substr(parameters.find_first_of(",)"));
  return format(thread, "(${}{}", native.role == KR_ROLE_CLASS_METHOD ? "type" : "self", rest);
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = extend_type<Type>(thread);
  type.property("__flags__", nullptr, named<public_flags>);
  type.property("__basicsize__", nullptr, [](Type& self) { return self.instance_size; });
  type.property("__itemsize__", nullptr, named<item_size>);
  type.property("__dictoffset__", nullptr, [](Type& self) -> int64_t {
    return self.has(kHeapType) && self.dict_offset != 0 ? -1 : int64_t{self.dict_offset};
  });
  // Weak references live in a table, so all that can be said is whether there may be any.
  type.property("__weakrefoffset__", nullptr,
                [](Type& self) { return self.has(KR_TYPE_WEAKLY_REFERABLE) ? -1 : 0; });
  type.property("__text_signature__", nullptr, named<class_signature>);

  static constexpr const char* kSignature = "__sizeof__(self, /)";
  static constexpr const char* kDoc =
      "Return the bytes that the object takes, without what it refers to.";
  extend_type<Object>(thread).method(kSignature, kDoc, named<size_of>);
  extend_type<List>(thread).method(
      kSignature, kDoc, [](List& self) { return size_of(self) + self.capacity * sizeof(Value); });
  extend_type<Dict>(thread).method(kSignature, kDoc,
                                   [](Dict& self) { return size_of(self) + table_size(self); });
}

}  // namespace krait
