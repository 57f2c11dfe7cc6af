// Making built-in and native types.
#include "buffers/buffers.h"
#include "calls/natives.h"
#include "model.h"
#include "types/hierarchy.h"
#include "types/instance_attributes.h"

namespace krait {
namespace {

// Every type that is never freed. The list is not destroyed either.
std::vector<Type*>& permanent_types() {
  static auto* const types = new std::vector<Type*>;
  return *types;
}

bool has_booted = false;

Status set_default(Thread& thread, Type& type, Value name, Value value) {
  return find_name(type.attributes, name) ? Ok : dict_set(thread, type.attributes, name, value);
}

Type& make_permanent_type(Thread& thread, Type& base) {
  Type& type = awaken(thread, *new Type());
  inherit_layout(type, base);
  return type;
}

// What the spec offers replaces what the base does.
void adopt_lending(Layout& layout, const KrTypeSpec& spec) {
  const bool lends_views = spec.lend_view != nullptr;
  if (lends_views || spec.lend_buffer != nullptr) {
    layout.lend_buffer = lends_views ? nullptr : spec.lend_buffer;
    layout.return_buffer = lends_views ? nullptr : spec.return_buffer;
    layout.lend_view = spec.lend_view;
    layout.return_view = lends_views ? spec.return_view : nullptr;
  }
}

Status check_size(Thread& thread, const KrTypeSpec& spec) {
  if (spec.size < offsetof(KrTypeSpec, traverse)) {
    return raise(thread, SystemError, "the size of a KrTypeSpec cannot be {}", spec.size);
  }
  return Ok;
}

// A tuple that is not empty.
Ref bases_in(Thread& thread, const KrTypeSpec& spec) {
  const Value bases = spec.bases;
  if (!bases) {
    return make_tuple(thread, {Value(spec.base) ? Value(spec.base) : builtin<Object>()});
  }
  if (!bases.is_tuple() || tuple_items(bases).empty() || Value(spec.base)) {
    return raise(thread, SystemError, "{} needs either a base or a tuple of bases", spec.name);
  }
  return make_tuple(thread, tuple_items(bases));
}

RefTo<Type> start_from_spec(Thread& thread, const KrTypeSpec& spec, bool is_heap) {
  const Ref bases = KR_TRY(bases_in(thread, spec));
  const Items items = tuple_items(bases);
  Type& base = Value(spec.bases) ? *KR_TRY(best_base(thread, items)) : items[0].as<Type>();
  for (const Value each : is_heap || !Value(spec.bases) ? Items() : items) {
    if (each.as<Type>().has(kHeapType)) {
      return raise(thread, TypeError, "the immutable type {} cannot have the mutable base {}",
                   spec.name, type_name(each));
    }
  }
  const Value wanted = Value(spec.metaclass) ? Value(spec.metaclass) : builtin<Type>();
  if (!wanted.is_type() || !is_subtype(wanted, builtin<Type>())) {
    return raise(thread, TypeError, "the metaclass of {} must be a subclass of type", spec.name);
  }
  return start_type(thread, KR_TRY(winning_metaclass(thread, wanted, items)), bases, base, is_heap);
}

// As a class does, it keeps its names and its docstring in objects of its own.
Status copy_description(Thread& thread, Type& type, const KrTypeSpec& spec) {
  const char* dot = std::strrchr(spec.name, '.');
  type.name = KR_TRY(intern(thread, dot != nullptr ? dot + 1 : spec.name));
  type.qualified_name = type.name;
  type.display_name = KR_TRY(str_text(thread, type.name)).data();
  const Ref module =
      KR_TRY(dot != nullptr ? make_str(thread, {spec.name, dot}) : Ref("builtins"_name));
  KR_TRY(dict_set(thread, type.attributes, "__module__"_name, module));
  const Ref doc = spec.doc != nullptr ? KR_TRY(make_str(thread, spec.doc)) : Ref(None);
  return dict_set(thread, type.attributes, "__doc__"_name, doc);
}

Ref make_from_spec(Thread& thread, const KrTypeSpec& spec, bool is_heap) {
  const RefTo<Type> made = KR_TRY(start_from_spec(thread, spec, is_heap));
  Type& type = *made;
  type.instance_size += round_up_to_word(spec.data_size);
  type.layers.push_back({spec.traverse, spec.destroy, spec.clear});
  type.flags |= spec.traits & (kHeapType - 1);
  if (spec.traverse != nullptr) {
    type.flags |= kTrackedInstances;
  }
  if (type.has(KR_TYPE_HAS_DICT)) {
    if (type.has_shape) {
      return raise(thread, TypeError, "{} asks for a __dict__, which its base has", spec.name);
    }
    type.flags |= kTrackedInstances;
    type.dict_offset = type.data_offset;
    type.slot_offsets.push_back(type.dict_offset);
  }
  adopt_lending(type.layout, spec);
  if (is_heap) {
    KR_TRY(copy_description(thread, type, spec));
    KR_TRY(finish_type(thread, type));
  } else {
    describe_type(thread, type, spec.name, spec.doc, 0, type.base);
  }
  if (type.has(KR_TYPE_HAS_DICT)) {
    define_dict_property({thread, type});
  }
  return is_raising(thread) ? Ref() : Ref(type);
}

}  // namespace

RefTo<Type> start_type(Thread& thread, Value metaclass, Value bases, Type& base, bool is_heap) {
  Ref attributes = KR_TRY(make_dict(thread));
  RefTo<Type> type = is_heap || metaclass != builtin<Type>()
                         ? KR_TRY(allocate_as<Type>(thread, metaclass))
                         : RefTo<Type>(awaken(thread, *new Type()));
  type->version = ++world().last_version;
  type->attributes = std::move(attributes);
  type->bases = bases;
  if (is_heap) {
    type->flags = kHeapType | kNativeHeapType | kTrackedInstances;
  } else {
    type->header.reference_count = kImmortalCount;
  }
  inherit_layout(*type, base);
  return type;
}

Status finish_type(Thread& thread, Type& type) {
  if (type.mro) {
    return Ok;
  }
  if (lends_natively(type) && (type.base->layout.lend_buffer != type.layout.lend_buffer ||
                               type.base->layout.lend_view != type.layout.lend_view)) {
    define_buffer_methods({thread, type});
  }
  if (!type.bases) {
    type.bases =
        KR_TRY(type.base != nullptr ? make_tuple(thread, {*type.base}) : Ref(world().empty_tuple));
  }
  for (const Value base : type.bases.as<Tuple>().items()) {
    KR_TRY(finish_type(thread, base.as<Type>()));
  }
  const Ref doc = type.doc != nullptr ? KR_TRY(make_str(thread, type.doc)) : Ref(None);
  KR_TRY(set_default(thread, type, "__doc__"_name, doc));
  return ready_type(thread, type);
}

Type& awaken(Thread& thread, Type& type) {
  if (type.header.type == nullptr) {
    type.header = {kImmortalCount, KR_KIND_TYPE, 0, 0, 0, &builtin<Type>()};
    type.attributes = make_dict(thread);
    type.version = ++world().last_version;
    permanent_types().push_back(&type);
  }
  return type;
}

TypeBuilder describe_type(Thread& thread, Type& type, const char* name, const char* doc,
                          uint32_t traits, Type* base) {
  awaken(thread, type);
  if (&type != &builtin<Object>()) {
    type.base = &awaken(thread, base != nullptr ? *base : builtin<Object>());
  }
  const char* dot = std::strrchr(name, '.');
  type.flags |= traits;
  type.display_name = name;
  type.doc = doc;
  type.name = intern(thread, dot != nullptr ? dot + 1 : name);
  type.qualified_name = type.name;
  if (has_booted && !is_raising(thread)) {
    (void)finish_type(thread, type);
  }
  return {thread, type};
}

Status finish_builtin_types(Thread& thread) {
  for (Type* type : permanent_types()) {
    if (type->display_name != nullptr) {
      KR_TRY(finish_type(thread, *type));
    }
  }
  has_booted = true;
  return Ok;
}

Type* define_subtype(Thread& thread, const char* name, const char* doc, Type& base) {
  Type& type = make_permanent_type(thread, base);
  describe_type(thread, type, name, doc, KR_TYPE_SUBCLASSABLE, &base);
  return is_raising(thread) ? nullptr : &type;
}

uint32_t define_field(Thread& thread, Type& type, const char* name) {
  const uint32_t offset = type.instance_size;
  type.instance_size += sizeof(Value);
  type.slot_offsets.push_back(offset);
  const Ref interned = intern(thread, name);
  if (const Ref field = interned ? make_slot_descriptor(thread, type, interned, offset) : Ref()) {
    field.as<SlotDescriptor>().defaults_to_none = true;
    (void)define_attribute(thread, type, name, field);
  }
  return offset;
}

void publish(const TypeBuilder& type) {
  builtins_module(type.thread()).attribute(type_name(type.owner()), type.owner());
}

Value make_type(Thread& thread, const KrTypeSpec* given) {
  return check_size(thread, *given).ok() ? make_from_spec(thread, read_sized(given), false).leak()
                                         : Value();
}

Ref make_heap_type(Thread& thread, const KrTypeSpec* given) {
  KR_TRY(check_size(thread, *given));
  return make_from_spec(thread, read_sized(given), true);
}

Status define_attribute(Thread& thread, Value owner, const char* name, Value value) {
  const Ref key = KR_TRY(intern(thread, name));
  if (owner.is<Module>()) {
    return dict_set(thread, owner.as<Module>().attributes, key, value);
  }
  KR_TRY(store_in_type(thread, owner.as<Type>(), key, value));
  return Ok;
}

Ref allocate_instance(Thread& thread, Value type) {
  return Ref::adopt(Value(*KR_TRY(allocate_subclass_instance(thread, type.as<Type>(), 0))));
}

void* instance_data(Value instance, Value type) {
  return &field_at<char>(*instance.object(), type.as<Type>().data_offset);
}

}  // namespace krait
