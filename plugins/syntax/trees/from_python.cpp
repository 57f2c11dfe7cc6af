// From instances of the classes of `_ast` to the stages' structs. Reading an attribute may run
// Python code, which may change the tree, so whatever is being converted is owned meanwhile.
#include "trees/trees.h"

namespace krait {
namespace {

class Importer {
 public:
  explicit Importer(Compilation& host) : host_(host), thread_(host.thread) {}

  // `object` is not None, unless it is a constant or a record.
  Status store(AstSlot slot, Value object) {
    switch (slot.type) {
      case AstType::Identifier:
      case AstType::String:
        slot.as<KrText>() = KR_TRY(text(object, slot.type));
        return Ok;
      case AstType::Int:
        slot.as<int32_t>() = KR_TRY(integer(object));
        return Ok;
      case AstType::Constant:
        slot.as<KrConstant>() = KR_TRY(constant(object)).bits;
        return Ok;
      default:
        if (layout_of(slot.type).form == AstForm::Enum) {
          slot.as<int32_t>() = KR_TRY(variant_of(slot.type, object)) + 1;
        } else {
          slot.as<void*>() = KR_TRY(node(slot.type, object));
        }
        return Ok;
    }
  }

 private:
  Result<size_t> variant_of(AstType type, Value object) {
    const std::vector<NodeClass>& variants = node_classes.of(type);
    const auto exact = std::ranges::find(variants, type_of(object), &NodeClass::type);
    if (exact != variants.end()) {
      return exact - variants.begin();
    }
    for (size_t i = 0; i < variants.size(); ++i) {
      if (KR_TRY(is_instance(thread_, object, variants[i].type))) {
        return i;
      }
    }
    return raise(thread_, TypeError, "expected some sort of {}, but got {!r}", layout_of(type).name,
                 object);
  }

  Result<void*> node(AstType type, Value object) {
    KR_TRY(check_stack(thread_, " while traversing a syntax tree"));
    const AstLayout& layout = layout_of(type);
    const AstNode result{type, KR_TRY(host_.allocate(&host_, layout.size))};
    const bool is_choice = layout.form == AstForm::Choice;
    if (is_choice) {
      KR_TRY(position(result, object));
      result.as<int32_t>() = KR_TRY(variant_of(type, object)) + 1;
    }
    const Value* name =
        tuple_items(node_classes.of(type)[result.variant_index()].field_names).data();
    for (const AstField& each : result.variant().fields) {
      const Ref value = KR_TRY(find_attribute(thread_, object, *name++));
      KR_TRY(each.is_list ? list(result, each, value) : field(result, each, value));
    }
    KR_TRY(is_choice ? Ok : position(result, object));
    return result.address;
  }

  Error missing(Value name, const char* owner) {
    return raise(thread_, TypeError, "required field \"{}\" missing from {}", name, owner);
  }

  // An end that is left out is the start.
  Status position(AstNode node, Value object) {
    const AstLayout& layout = layout_of(node.type);
    if (!layout.is_located) {
      return Ok;
    }
    const std::array names = position_names();
    std::array<int32_t, 4> parts{};
    for (size_t i = 0; i < parts.size(); ++i) {
      const Ref value = KR_TRY(find_attribute(thread_, object, names[i]));
      if (i >= 2 && layout.end_is_optional && value.is_absent_or_none()) {
        parts[i] = parts[i - 2];
      } else if (value.is_absent()) {
        return missing(names[i], layout.name);
      } else {
        parts[i] = KR_TRY(integer(value));
      }
    }
    node.span() = std::bit_cast<KrSpan>(parts);
    return Ok;
  }

  // Whether None leaves a slot of this type empty. Validation then says if it may be.
  static bool may_be_empty(AstType type) {
    return layout_of(type).form == AstForm::Choice || type == AstType::Identifier;
  }

  Status field(AstNode node, const AstField& field, Value value) {
    if (field.is_optional && value.is_absent_or_none()) {
      return Ok;
    }
    if (value.is_absent()) {
      return missing(KR_TRY(make_str(thread_, field.name)), node.variant().name);
    }
    if (value.is_none() && may_be_empty(field.type)) {
      return raise(thread_, ValueError, "field '{}' is required for {}", field.name,
                   node.variant().name);
    }
    return store(node.slot(field), value);
  }

  Status list(AstNode node, const AstField& field, Value value) {
    if (value.is_absent()) {
      return Ok;
    }
    if (!value.is_list()) {
      return raise(thread_, TypeError, "{} field \"{}\" must be a list, not a {!t}",
                   node.variant().name, field.name, value);
    }
    const size_t count = list_items(value).size();
    void* items = KR_TRY(host_.allocate(&host_, (count + 1) * layout_of(field.type).slot_size()));
    node.as<AstList>(field.offset) = {static_cast<char*>(items), count};
    for (size_t i = 0; i < count; ++i) {
      const Ref item = list_items(value)[i];
      KR_TRY(item.is_none() && may_be_empty(field.type) ? Ok : store(node.slot(field, i), item));
      if (list_items(value).size() != count) {
        return raise(thread_, RuntimeError, "{} field \"{}\" changed size during iteration",
                     node.variant().name, field.name);
      }
    }
    return Ok;
  }

  Result<KrText> text(Value object, AstType type) {
    if (type == AstType::String && object.has_exact_kind(KR_KIND_BYTES)) {
      return text(KR_TRY(str_from_system(thread_, bytes_data(object))), type);
    }
    if (!object.is_exact<Str>()) {
      return raise(thread_, TypeError, "AST {} must be of type str", layout_of(type).name);
    }
    const KrText result =
        object.as<Str>().is_ascii ? host_.keep_text(object) : host_.text_of(&host_, object.bits);
    KR_TRY(result.data);
    return result;
  }

  Result<int32_t> integer(Value object) {
    if (!object.is_int()) {
      return raise(thread_, ValueError, "invalid integer value: {!r}", object);
    }
    const int64_t number = KR_TRY(to_int64(thread_, object));
    if (!std::in_range<int32_t>(number)) {
      return raise(thread_, OverflowError, "Python int too large to convert to C int");
    }
    return number;
  }

  // The pool's own object for a constant.
  Result<Value> constant(Value object) {
    KR_TRY(check_stack(thread_, " during compilation"));
    if (object == NotImplemented) {
      return reject_constant(object);
    }
    switch (object.is_heap() ? object.object()->kind : uint8_t{KR_KIND_INT}) {
      case KR_KIND_TUPLE:
        return collection(KR_CONSTANT_TUPLE, object);
      case KR_KIND_FROZENSET:
        return collection(KR_CONSTANT_FROZENSET, KR_TRY(to_tuple(thread_, object)));
      case KR_KIND_INT:
      case KR_KIND_FLOAT:
      case KR_KIND_COMPLEX:
      case KR_KIND_STR:
      case KR_KIND_BYTES:
        return KR_TRY(host_.keep_constant(object));
      default:
        return reject_constant(object);
    }
  }

  Result<Value> collection(KrConstantKind kind, Value tuple) {
    std::vector<KrConstant> items;
    for (const Value item : tuple_items(tuple)) {
      items.push_back(KR_TRY(constant(item)).bits);
    }
    return KR_TRY(
        Value::from_bits(host_.make_collection(&host_, kind, items.data(), items.size())));
  }

  Error reject_constant(Value object) {
    return raise(thread_, TypeError, "got an invalid type in Constant: {!t}", object);
  }

  Compilation& host_;
  Thread& thread_;
};

Result<KrAstMod*> import_tree(Compilation& host, Value object, KrCompileMode mode) {
  constexpr KrAstModKind kRoots[] = {KR_AST_MODULE, KR_AST_EXPRESSION, KR_AST_INTERACTIVE,
                                     KR_AST_FUNCTION_TYPE};
  const Value expected = node_classes.of(AstType::Mod)[kRoots[mode] - 1].type;
  if (!KR_TRY(is_instance(host.thread, object, expected))) {
    return raise(host.thread, TypeError, "expected {} node, got {!t}", type_name(expected), object);
  }
  KrAstMod* tree = nullptr;
  KR_TRY(Importer(host).store({AstType::Mod, reinterpret_cast<char*>(&tree)}, object));
  if (tree->kind != kRoots[mode]) {  // its class has two bases
    return raise(host.thread, TypeError, "expected {} node, got {!t}", type_name(expected), object);
  }
  return tree;
}

}  // namespace

KrAstMod* tree_from_python(Compilation& host, Value object, KrCompileMode mode) {
  return import_tree(host, object, mode).value();
}

}  // namespace krait
