// From the parser's structs to instances of the classes of `_ast`.
#include "trees/trees.h"

namespace krait {
namespace {

Ref convert(Thread& thread, AstNode node);

Ref convert(Thread& thread, AstSlot slot) {
  switch (slot.type) {
    case AstType::Identifier:
    case AstType::String: {
      const KrText text = slot.as<KrText>();
      return text.data == nullptr ? Ref(None) : intern(thread, view_of(text));
    }
    case AstType::Int:
      return Value::from_small_int(slot.as<int32_t>());
    case AstType::Constant:
      return Value::from_bits(slot.as<KrConstant>());
    default:
      if (layout_of(slot.type).form == AstForm::Enum) {
        return node_classes.of(slot.type)[slot.as<int32_t>() - 1].singleton;
      }
      return slot.as<void*>() == nullptr ? Ref(None) : convert(thread, AstNode::in(slot));
  }
}

Ref convert(Thread& thread, AstNode node, const AstField& field) {
  if (!field.is_list) {
    return convert(thread, node.slot(field));
  }
  Ref list = KR_TRY(make_list(thread, {}));
  for (size_t i = 0; i < node.slot_count(field); ++i) {
    KR_TRY(list_append(thread, list, KR_TRY(convert(thread, node.slot(field, i)))));
  }
  return list;
}

Ref convert(Thread& thread, AstNode node) {
  KR_TRY(check_stack(thread, " during ast construction"));
  const NodeClass& own = node_classes.of(node.type)[node.variant_index()];
  Ref object = KR_TRY(allocate_instance(thread, own.type));
  const Value* name = tuple_items(own.field_names).data();
  for (const AstField& field : node.variant().fields) {
    KR_TRY(set_attribute(thread, object, *name++, KR_TRY(convert(thread, node, field))));
  }
  if (layout_of(node.type).is_located) {
    const auto parts = std::bit_cast<std::array<int32_t, 4>>(node.span());
    const std::array names = position_names();
    for (size_t i = 0; i < parts.size(); ++i) {
      KR_TRY(set_attribute(thread, object, names[i], Value::from_small_int(parts[i])));
    }
  }
  return object;
}

}  // namespace

Ref tree_to_python(Thread& thread, KrAstMod& tree) {
  KR_TRY(make_node_classes(thread));
  return convert(thread, AstNode{AstType::Mod, &tree});
}

}  // namespace krait
