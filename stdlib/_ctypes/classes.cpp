// The metaclasses, which work out a C type from a class's `_type_`, `_length_` and the like.
#include "ctypes.h"

namespace krait::ctypes {
namespace {

Value base_metaclass;
Value root_classes[6];

// It follows the layout of `type`.
struct ClassData {
  TypeInfo* info;
  KrValue pointer_class;
};

ClassData& data_of(Value cls) {
  return *static_cast<ClassData*>(instance_data(cls, base_metaclass));
}

void traverse_class(KrObject* cls, KrVisitor* visitor) {
  Visitor& visit = *static_cast<Visitor*>(visitor);
  visit(data_of(*cls).pointer_class);
  if (TypeInfo* info = data_of(*cls).info) {
    visit(info->element, info->array_types, info->prototype.argument_types,
          info->prototype.result_type);
    for (Ref& field : info->fields) {
      visit(field);
    }
  }
}

void destroy_class(KrObject* cls) {
  replace(data_of(*cls).pointer_class, {});
  delete data_of(*cls).info;
}

void size_as(TypeInfo& info, const ffi_type& type) {
  info.size = type.size;
  info.alignment = type.alignment;
  info.has_pointers = &type == &ffi_type_pointer;
}

// Makes the class that has the other byte order. Its own `__init__` is not run, or it would too.
Status add_swapped_twin(Thread& thread, Value cls, Arguments arguments, const TypeInfo& info) {
  const Ref name = KR_TRY(format(thread, "{}_be", arguments[0]));
  const Ref members = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, members, arguments[2]));
  KR_TRY(dict_pop(thread, members, "__classcell__"_name));
  KR_TRY(dict_pop(thread, members, "__classdictcell__"_name));
  const Ref twin =
      KR_TRY(call_method(thread, "__new__"_name,
                         {builtin_type(KR_KIND_TYPE), type_of(cls), name, arguments[1], members}));
  TypeInfo& swapped = *(data_of(twin).info = new TypeInfo(info));
  swapped.is_swapped = true;
  swapped.format[0] = '>';
  for (const Value each : {cls, Value(twin)}) {
    KR_TRY(set_attribute(thread, each, "__ctype_le__"_name, cls));
    KR_TRY(set_attribute(thread, each, "__ctype_be__"_name, twin));
  }
  return Ok;
}

Status describe_simple(Thread& thread, Value cls, TypeInfo& info) {
  const Ref given = KR_TRY(find_attribute(thread, cls, "_type_"_name));
  if (given.is_absent()) {
    return raise(thread, AttributeError, "class must define a '_type_' attribute");
  }
  if (!given.is_str()) {
    return raise(thread, TypeError, "class must define a '_type_' string attribute");
  }
  const std::string_view code = KR_TRY(str_text(thread, given));
  if (code.size() != 1) {
    return raise(thread, ValueError,
                 "class must define a '_type_' attribute which must be a string of length 1");
  }
  if (simple_type(code[0]) == nullptr) {
    return raise(thread, AttributeError,
                 "class must define a '_type_' attribute which must be\na single character string "
                 "containing one of the\nsupported types: 'cbBhHiIlLdDFGfuzZqQP?Og'.");
  }
  info.code = code[0];
  info.is_fundamental =
      KR_TRY(get_attribute(thread, cls, "__base__"_name)) == root_class(Kind::kSimple);
  size_as(info, *simple_type(info.code));
  // With "<" a long would mean four bytes.
  info.format = {'<', info.code == 'l' ? 'q' : (info.code == 'L' ? 'Q' : info.code)};
  return Ok;
}

// These three have `from_param` as a method of the class, where a subclass's `super()` finds it.
Status add_converter(Thread& thread, Value cls, const TypeInfo& info) {
  const Ref members = KR_TRY(get_attribute(thread, cls, "__dict__"_name));
  if (!info.is_fundamental || std::strchr("zZP", info.code) == nullptr ||
      KR_TRY(contains(thread, members, "from_param"_name))) {
    return Ok;
  }
  const Ref own = KR_TRY(get_attribute(thread, base_metaclass, "__dict__"_name));
  const Ref method = KR_TRY(get_item(thread, own, "from_param"_name));
  const Ref builtins = KR_TRY(import_module(thread, "builtins"));
  return set_attribute(thread, cls, "from_param"_name,
                       KR_TRY(call_method(thread, "classmethod"_name, {builtins, method})));
}

Status describe_array(Thread& thread, Value cls, TypeInfo& info) {
  const Ref length = KR_TRY(find_attribute(thread, cls, "_length_"_name));
  if (length.is_absent()) {
    return raise(thread, AttributeError, "class must define a '_length_' attribute");
  }
  if (!length.is_int()) {
    return raise(thread, TypeError, "The '_length_' attribute must be an integer");
  }
  if (uint64_t scratch = 0; int_limbs(length, &scratch).negative) {
    return raise(thread, ValueError, "The '_length_' attribute must not be negative");
  }
  info.length = KR_TRY(to_int64(thread, length));
  info.element = KR_TRY(find_attribute(thread, cls, "_type_"_name));
  if (info.element.is_absent()) {
    return raise(thread, AttributeError, "class must define a '_type_' attribute");
  }
  TypeInfo& item = *KR_TRY(require_info(thread, info.element, "_type_ must have storage info"));
  if (item.size != 0 && info.length > INT64_MAX / item.size) {
    return raise(thread, OverflowError, "array too large");
  }
  item.is_final = true;
  info.size = item.size * info.length;
  info.alignment = item.alignment;
  info.format = item.format;
  info.shape = item.shape;
  info.shape.insert(info.shape.begin(), static_cast<int64_t>(info.length));
  info.has_pointers = item.has_pointers;
  return add_text_attributes(thread, cls, item.code);
}

Status point_at(Thread& thread, Value cls, TypeInfo& info, Value target) {
  if (!target.is_type()) {
    return raise(thread, TypeError, "_type_ must be a type");
  }
  if (!has_type(target, base_metaclass) || find_info(target) == nullptr) {
    return raise(thread, TypeError, "{!r} must have storage info", target);
  }
  info.element = target;
  const TypeInfo& pointee = *find_info(target);
  std::string lengths;
  for (const int64_t length : pointee.shape) {
    lengths += (lengths.empty() ? "(" : ",") + std::to_string(length);
  }
  info.format = "&" + lengths + (lengths.empty() ? "" : ")") + pointee.format;
  if (!Value(data_of(target).pointer_class)) {
    replace(data_of(target).pointer_class, cls);
  }
  return Ok;
}

Status describe(Thread& thread, Value cls, TypeInfo& info) {
  switch (info.kind) {
    case Kind::kSimple:
      return describe_simple(thread, cls, info);
    case Kind::kArray:
      return describe_array(thread, cls, info);
    case Kind::kPointer: {
      size_as(info, ffi_type_pointer);
      const Ref target = KR_TRY(find_attribute(thread, cls, "_type_"_name));
      return target.is_absent() ? Ok : point_at(thread, cls, info, target);
    }
    case Kind::kFunction:
      size_as(info, ffi_type_pointer);
      return describe_function(thread, cls, info);
    default:
      return describe_aggregate(thread, cls, info);
  }
}

template <Kind kKind>
Status initialize(Thread& thread, Value cls, Arguments arguments) {
  if (!root_class(kKind) ||
      KR_TRY(contains(thread, KR_TRY(get_attribute(thread, cls, "__dict__"_name)),
                      "_abstract_"_name))) {
    return Ok;
  }
  if (data_of(cls).info != nullptr || arguments.size() != 3) {
    return raise(thread, SystemError, "StgInfo of '{}' is already initialized.", type_name(cls));
  }
  if (!is_subtype(cls, root_class(kKind))) {
    return raise(thread, TypeError, "class must derive from {}", type_name(root_class(kKind)));
  }
  auto described = std::make_unique<TypeInfo>(TypeInfo{kKind});
  KR_TRY(describe(thread, cls, *described));
  const TypeInfo& info = *described;
  delete std::exchange(data_of(cls).info, described.release());
  if (info.is_aggregate()) {
    const Ref fields = KR_TRY(call_method(
        thread, "get"_name,
        {KR_TRY(get_attribute(thread, cls, "__dict__"_name)), "_fields_"_name, NotImplemented}));
    return fields == NotImplemented ? Ok : set_attribute(thread, cls, "_fields_"_name, fields);
  }
  if (info.code == '?') {
    KR_TRY(set_attribute(thread, cls, "__ctype_le__"_name, cls));
    return set_attribute(thread, cls, "__ctype_be__"_name, cls);
  }
  const bool has_byte_order = info.code != 0 && std::strchr("hHiIlLqQfdFD", info.code) != nullptr;
  return has_byte_order ? add_swapped_twin(thread, cls, arguments, info)
                        : add_converter(thread, cls, info);
}

// `type.__setattr__`, with Absent to delete.
Status set_plainly(Thread& thread, Value cls, Value name, Value value) {
  const Ref method = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_TYPE), "__setattr__"_name));
  return Status(static_cast<bool>(call(thread, method, {cls, name, value})));
}

Status set_in_aggregate(Thread& thread, Value cls, Value name, Value value) {
  if (KR_TRY(equals(thread, name, "_fields_"_name))) {
    KR_TRY(set_fields(thread, cls, value));
  }
  return set_plainly(thread, cls, name, value);
}

Ref pointer_class_of(Thread& thread, Value cls) {
  const Value known = data_of(cls).pointer_class;
  return known ? Ref(known)
               : raise(thread, AttributeError, "{!r} has no attribute '__pointer_type__'", cls);
}

Value make_metaclass(Thread& thread, const char* name, Value base, size_t data_size = 0) {
  KrTypeSpec spec{
      sizeof(KrTypeSpec), KR_TYPE_SUBCLASSABLE, name, "The metaclass of some C types.", base,
      data_size};
  if (data_size != 0) {
    spec.traverse = traverse_class;
    spec.destroy = destroy_class;
  }
  return is_raising(thread) ? Value() : make_type(thread, &spec);
}

Ref make_root(Thread& thread, Value metaclass, Value name, const char* doc) {
  const Ref members = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, members, "__module__"_name, "_ctypes"_name));
  KR_TRY(dict_set(thread, members, "__doc__"_name, KR_TRY(make_str(thread, doc))));
  KR_TRY(dict_set(thread, members, "__slots__"_name, KR_TRY(make_tuple(thread, {}))));
  return call(thread, metaclass, {name, KR_TRY(make_tuple(thread, {native_type<Data>})), members});
}

// Returns the metaclass.
template <Kind kKind>
TypeBuilder define_root(Thread& thread, const char* metaclass_name, Value name, const char* doc) {
  const TypeBuilder metaclass(thread, make_metaclass(thread, metaclass_name, base_metaclass));
  metaclass.special("__init__(self, /, *args, **kwargs)", named<initialize<kKind>>);
  if (!is_raising(thread)) {
    root_class(kKind) = make_root(thread, metaclass.owner(), name, doc).leak();
  }
  return metaclass;
}

void define_metaclasses(Thread& thread) {
  base_metaclass =
      make_metaclass(thread, "_ctypes.CType_Type", builtin_type(KR_KIND_TYPE), sizeof(ClassData));
  const TypeBuilder base(thread, base_metaclass);
  base.sequence_operator("__mul__(self, value, /)", named<array_class>);
  base.sequence_operator("__rmul__(self, value, /)", named<array_class>);
  base.method("from_param(self, value, /)", "Convert an argument for a call.",
              named<convert_parameter>);
  base.property(
      "__pointer_type__", "The class of pointers to this one.", named<pointer_class_of>,
      [](Value cls, Value pointer) { replace(data_of(cls).pointer_class, pointer.or_else({})); });
  define_constructors(base);

  define_root<Kind::kSimple>(thread, "_ctypes.PyCSimpleType", "_SimpleCData"_name,
                             "A number, a character or an address.");
  define_root<Kind::kArray>(thread, "_ctypes.PyCArrayType", "Array"_name,
                            "_length_ items of _type_.");
  define_root<Kind::kFunction>(thread, "_ctypes.PyCFuncPtrType", "CFuncPtr"_name,
                               "A pointer to a C function.");
  define_root<Kind::kStructure>(thread, "_ctypes.PyCStructType", "Structure"_name,
                                "A C struct of the _fields_.")
      .special("__setattr__(self, name, value, /)", named<set_in_aggregate>);
  define_root<Kind::kUnion>(thread, "_ctypes.UnionType", "Union"_name, "A C union of the _fields_.")
      .special("__setattr__(self, name, value, /)", named<set_in_aggregate>);
  define_root<Kind::kPointer>(thread, "_ctypes.PyCPointerType", "_Pointer"_name,
                              "A pointer to _type_.")
      .method("set_type(self, type, /)", "Say what the pointers lead to.",
              [](Thread& thread, Value cls, Value target) -> Status {
                KR_TRY(point_at(thread, cls, *KR_TRY(require_info(thread, cls, "abstract class")),
                                target));
                return set_plainly(thread, cls, "_type_"_name, target);
              });
}

}  // namespace

Value& root_class(Kind kind) {
  return root_classes[static_cast<size_t>(kind)];
}

TypeInfo* find_info(Value cls) {
  return cls && has_type(cls, base_metaclass) ? data_of(cls).info : nullptr;
}

TypeInfo* require_info(Thread& thread, Value cls, const char* complaint) {
  TypeInfo* info = find_info(cls);
  if (info == nullptr) {
    raise(thread, TypeError, complaint);
  }
  return info;
}

char code_of(Value cls) {
  const TypeInfo* info = find_info(cls);
  return info != nullptr ? info->code : 0;
}

// The same length gives the same class, for as long as anything uses that.
Ref array_class(Thread& thread, Value element, int64_t length) {
  if (length < 0) {
    return raise(thread, ValueError, "Array length must be >= 0, not {}", length);
  }
  TypeInfo& info = *KR_TRY(require_info(thread, element, "_type_ must have storage info"));
  if (!info.array_types) {
    info.array_types = KR_TRY(make_dict(thread));
  }
  const Ref key = KR_TRY(make_int(thread, length));
  const Ref known = KR_TRY(dict_get(thread, info.array_types, key));
  if (Ref cls = known.is_absent() ? Ref(None) : call(thread, known, {}); !cls.is_none()) {
    return cls;
  }
  const Ref members = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, members, "_length_"_name, key));
  KR_TRY(dict_set(thread, members, "_type_"_name, element));
  const Ref name = KR_TRY(format(thread, "{}_Array_{}", type_name(element), length));
  const Value root = root_class(Kind::kArray);
  Ref cls =
      KR_TRY(call(thread, type_of(root), {name, KR_TRY(make_tuple(thread, {root})), members}));
  const Ref weak = KR_TRY(import_module(thread, "_weakref"));
  KR_TRY(dict_set(thread, info.array_types, key,
                  KR_TRY(call_method(thread, "ref"_name, {weak, cls}))));
  return cls;
}

void define_classes(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  if (!base_metaclass) {
    define_metaclasses(thread);
  }
  for (const Value cls : root_classes) {
    module.attribute(cls ? type_name(cls) : "", cls);
  }
  define_simple({thread, root_class(Kind::kSimple)});
  define_array({thread, root_class(Kind::kArray)});
  define_pointer({thread, root_class(Kind::kPointer)});
}

}  // namespace krait::ctypes
