// The module `_ast`: a class for each type of the schema, and a subclass for each of its variants.
#include "trees/trees.h"

namespace krait {
namespace {

using compiler::layouts::kAll;

// The class of each type: the abstract base of its variants, or the one class of a record.
std::vector<Value> type_classes;

// As in `Name(identifier id, expr_context ctx)`.
std::string signature_of(const AstVariant& variant) {
  std::string text = variant.name;
  for (const AstField& field : variant.fields) {
    text.append(&field == variant.fields.data() ? "(" : ", ").append(layout_of(field.type).name);
    text.append(field.is_optional ? "?" : "").append(field.is_list ? "* " : " ").append(field.name);
  }
  return variant.fields.empty() ? text : text + ")";
}

std::string signature_of(const AstLayout& layout) {
  const std::string separator = layout.form == AstForm::Enum
                                    ? " | "
                                    : "\n" + std::string(std::strlen(layout.name), ' ') + " | ";
  std::string text = layout.name;
  for (const AstVariant& variant : layout.variants) {
    text.append(&variant == layout.variants.data() ? " = " : separator);
    text.append(signature_of(variant));
  }
  return text;
}

Result<NodeClass> make_class(Thread& thread, const AstVariant& variant, Value base, Value doc) {
  const Ref members = KR_TRY(make_dict(thread));
  RefVector names;
  for (const AstField& field : variant.fields) {
    names.push_back(KR_TRY(intern(thread, field.name)));
    if (field.is_optional && !field.is_list) {
      KR_TRY(dict_set(thread, members, names.back(), None));
    }
  }
  Ref field_names = KR_TRY(make_tuple(thread, Items(names)));
  KR_TRY(dict_set(thread, members, "_fields"_name, field_names));
  KR_TRY(dict_set(thread, members, "__match_args__"_name, field_names));
  KR_TRY(dict_set(thread, members, "__module__"_name, "ast"_name));
  KR_TRY(dict_set(thread, members, "__doc__"_name, doc));
  const Ref name = KR_TRY(intern(thread, variant.name));
  const Ref bases = KR_TRY(base ? make_tuple(thread, {base}) : make_tuple(thread, {}));
  Ref type = KR_TRY(call(thread, builtin_type(KR_KIND_TYPE), {name, bases, members}));
  return NodeClass{type.leak(), field_names.leak()};
}

Status add_attributes(Thread& thread, Value type, const AstLayout& layout) {
  const std::array names = position_names();
  const Ref tuple =
      KR_TRY(make_tuple(thread, {names.data(), layout.is_located ? names.size() : 0}));
  KR_TRY(set_attribute(thread, type, "_attributes"_name, tuple));
  if (layout.end_is_optional) {
    KR_TRY(set_attribute(thread, type, names[2], None));
    KR_TRY(set_attribute(thread, type, names[3], None));
  }
  return Ok;
}

Result<Value> make_classes_of(Thread& thread, const AstLayout& layout, Value root,
                              std::vector<NodeClass>& variants) {
  Value base = root;
  if (layout.form != AstForm::Record) {
    const Ref doc = KR_TRY(make_str(thread, signature_of(layout)));
    base = KR_TRY(make_class(thread, {layout.name}, root, doc)).type;
  }
  for (const AstVariant& variant : layout.variants) {
    const Ref doc = KR_TRY(make_str(thread, signature_of(variant)));
    NodeClass& made = variants.emplace_back(KR_TRY(make_class(thread, variant, base, doc)));
    if (layout.form == AstForm::Enum) {
      made.singleton = KR_TRY(allocate_instance(thread, made.type)).leak();
    }
  }
  const Value own = layout.form == AstForm::Record ? variants[0].type : base;
  KR_TRY(add_attributes(thread, own, layout));
  return own;
}

Value python_type(AstType type, Value root) {
  switch (type) {
    case AstType::Identifier:
    case AstType::String:
      return builtin_type(KR_KIND_STR);
    case AstType::Int:
      return builtin_type(KR_KIND_INT);
    case AstType::Constant:
      return *root.as<Type>().base;
    default:
      return type_classes[static_cast<size_t>(type)];
  }
}

Status annotate(Thread& thread, const AstVariant& variant, const NodeClass& made, Value root) {
  const Ref types = KR_TRY(make_dict(thread));
  const Value* name = tuple_items(made.field_names).data();
  for (const AstField& field : variant.fields) {
    Ref type = python_type(field.type, root);
    if (field.is_list) {
      type = KR_TRY(make_generic_alias(thread, builtin_type(KR_KIND_LIST), type));
    } else if (field.is_optional) {
      type = KR_TRY(binary_operation(thread, KR_OR, type, None));
    }
    KR_TRY(dict_set(thread, types, *name++, type));
  }
  KR_TRY(set_attribute(thread, made.type, "_field_types"_name, types));
  return set_attribute(thread, made.type, "__annotations__"_name, types);
}

}  // namespace

Status make_node_classes(Thread& thread) {
  if (node_classes.root) {
    return Ok;
  }
  NodeClasses made;
  made.root = KR_TRY(make_class(thread, {"AST"}, Value(), None)).type;
  made.root.as<Type>().display_name = "ast.AST";
  KR_TRY(add_attributes(thread, made.root, {}));
  define_node_methods(TypeBuilder(thread, made.root));
  KR_TRY(Status(!is_raising(thread)));
  type_classes.clear();
  for (size_t i = 0; kAll[i].form != AstForm::Primitive; ++i) {
    type_classes.push_back(KR_TRY(make_classes_of(thread, kAll[i], made.root, made.variants[i])));
  }
  for (size_t i = 0; i < type_classes.size(); ++i) {
    for (size_t j = 0; j < kAll[i].variants.size(); ++j) {
      KR_TRY(annotate(thread, kAll[i].variants[j], made.variants[i][j], made.root));
    }
  }
  node_classes = std::move(made);
  return Ok;
}

Result<bool> is_tree(Thread& thread, Value object) {
  return node_classes.root ? is_instance(thread, object, node_classes.root) : false;
}

void define_ast(const ModuleBuilder& module) {
  if (!make_node_classes(module.thread()).ok()) {
    return;
  }
  module.attribute("AST", node_classes.root);
  module.attribute("PyCF_ALLOW_TOP_LEVEL_AWAIT", int{KR_ALLOW_TOP_LEVEL_AWAIT});
  module.attribute("PyCF_ONLY_AST", int{KR_ONLY_TREE});
  module.attribute("PyCF_TYPE_COMMENTS", int{KR_KEEP_TYPE_COMMENTS});
  module.attribute("PyCF_OPTIMIZED_AST", KR_OPTIMIZE_TREE | KR_ONLY_TREE);
  for (size_t i = 0; i < type_classes.size(); ++i) {
    module.attribute(kAll[i].name, type_classes[i]);
    for (size_t j = 0; j < kAll[i].variants.size(); ++j) {
      module.attribute(kAll[i].variants[j].name, node_classes.variants[i][j].type);
    }
  }
}

}  // namespace krait
