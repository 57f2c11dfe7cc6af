// What all instances share: their memory, and keeping alive what it points to.
#include <algorithm>

#include "ctypes.h"

namespace krait::ctypes {
namespace {

Data& outermost(Data& data) {
  Data* root = &data;
  while (root->base) {
    root = &root->base.as<Data>();
  }
  return *root;
}

Ref kept_by(Thread& thread, Data& data) {
  Data& root = outermost(data);
  if (!root.kept) {
    root.kept = KR_TRY(make_dict(thread));
  }
  return root.kept;
}

// What a copy of the source must keep alive. It gets its own record, so that later stores into the
// source cannot take anything away; but copying one item of a large array must not cost the whole.
Ref needs_of(Thread& thread, Data& source) {
  constexpr size_t kFew = 16;
  const Ref all = outermost(source).kept;
  if (!all || dict_size(all) <= kFew + source.size) {
    return all ? call_method(thread, "copy"_name, {all}) : Ref(None);
  }
  Ref needs = KR_TRY(make_list(thread, {all}));
  for (size_t offset = 0; offset < source.size; offset += sizeof(void*)) {
    const Ref address = KR_TRY(make_address(thread, source.memory + offset));
    const Ref needed = KR_TRY(dict_get(thread, all, address));
    KR_TRY(needed.is_absent() ? Ok : list_append(thread, needs, needed));
  }
  return needs;
}

// Earlier blocks stay, since parts and buffers may still lie in them.
void allocate(Data& self, size_t size) {
  auto block = std::make_unique<char[]>(size + 1);
  std::copy_n(self.memory, std::min(self.size, size), block.get());
  self.memory = block.get();
  self.size = size;
  self.blocks.push_back(std::move(block));
}

// What is not an instance of the class already.
Status store_foreign(Thread& thread, Data& owner, Value cls, char* memory, Value value) {
  const TypeInfo& info = *find_info(cls);
  if (info.kind == Kind::kSimple && !is_native<Data>(value)) {
    const Ref needed = KR_TRY(store_simple(thread, info.code, info.is_swapped, memory, value));
    return info.has_pointers ? keep(thread, owner, memory, needed) : Ok;
  }
  if (value.is_tuple()) {
    KR_TRY(check_stack(thread));
    const Ref made = call(thread, cls, tuple_items(value));
    if (!made) {
      const Ref cause = take_exception(thread);
      return raise(thread, RuntimeError, "({}) {!t}: {}", type_name(cls), cause, cause);
    }
    return store(thread, owner, cls, memory, made);
  }
  const TypeInfo* given = find_info(type_of(value));
  const bool decays =
      given != nullptr && given->kind == Kind::kArray && given->element == info.element;
  if (info.kind == Kind::kPointer && (value.is_none() || decays)) {
    const char* target = decays ? value.as<Data>().memory : nullptr;
    std::memcpy(memory, &target, sizeof target);
    return keep(thread, owner, memory, value);
  }
  return given != nullptr
             ? raise(thread, TypeError, "incompatible types, {!t} instance instead of {} instance",
                     value, type_name(cls))
             : raise(thread, TypeError, "expected {} instance, got {!t}", type_name(cls), value);
}

Result<char*> locate(Thread& thread, Value cls, const Buffer& buffer,
                     std::optional<int64_t> given) {
  const size_t size = KR_TRY(require_info(thread, cls, "abstract class"))->size;
  const int64_t offset = given.value_or(0);
  if (offset < 0) {
    return raise(thread, ValueError, "offset cannot be negative");
  }
  if (size + offset > buffer.size) {
    return raise(thread, ValueError, "Buffer size too small ({} instead of at least {} bytes)",
                 buffer.size, size + offset);
  }
  if (is_audited()) {
    KR_TRY(audit(thread,
                 {"ctypes.cdata/buffer"_name, KR_TRY(make_address(thread, buffer.data)),
                  KR_TRY(make_unsigned(thread, buffer.size)), KR_TRY(make_int(thread, offset))}));
  }
  return static_cast<char*>(buffer.data) + offset;
}

RefTo<Data> from_address(Thread& thread, Value cls, void* address) {
  KR_TRY(audit(thread, {"ctypes.cdata"_name, KR_TRY(make_address(thread, address))}));
  return make_view(thread, cls, static_cast<char*>(address), {});
}

// A memoryview holds the loan for as long as the instance lives.
Ref from_buffer(Thread& thread, Value cls, Value source, std::optional<int64_t> offset) {
  const Ref view = KR_TRY(memory_view_of(thread, source));
  if (KR_TRY(get_attribute(thread, view, "c_contiguous"_name)) != True) {
    return raise(thread, TypeError, "underlying buffer is not C contiguous");
  }
  const Buffer buffer = KR_TRY(Buffer::of(thread, view));
  if (!buffer.writable) {
    return raise(thread, TypeError, "underlying buffer is not writable");
  }
  RefTo<Data> self = KR_TRY(from_address(thread, cls, KR_TRY(locate(thread, cls, buffer, offset))));
  KR_TRY(keep(thread, *self, nullptr, view));
  return self;
}

Ref from_buffer_copy(Thread& thread, Value cls, Buffer buffer, std::optional<int64_t> offset) {
  const char* source = KR_TRY(locate(thread, cls, buffer, offset));
  RefTo<Data> self = KR_TRY(make_data(thread, cls));
  std::copy_n(source, self->size, self->memory);
  return self;
}

Ref reduce(Thread& thread, Data& self) {
  if (self.info().has_pointers) {
    return raise(thread, ValueError, "ctypes objects containing pointers cannot be pickled");
  }
  const Ref attributes = KR_TRY(get_attribute(thread, self, "__dict__"_name));
  const Ref state = KR_TRY(
      make_tuple(thread, {attributes, KR_TRY(make_bytes(thread, {self.memory, self.size}))}));
  const Ref rebuild =
      KR_TRY(get_attribute(thread, KR_TRY(import_module(thread, "_ctypes")), "_unpickle"_name));
  return make_tuple(thread, {rebuild, KR_TRY(make_tuple(thread, {type_of(self), state}))});
}

Status set_state(Thread& thread, Data& self, Value attributes, Buffer bytes) {
  bytes.bytes().copy(self.memory, self.size);
  return Status(static_cast<bool>(call_method(
      thread, "update"_name, {KR_TRY(get_attribute(thread, self, "__dict__"_name)), attributes})));
}

Ref unpickle(Thread& thread, Value cls, Value state) {
  Ref self = KR_TRY(call_method(thread, "__new__"_name, {cls, cls}));
  const Ref method = KR_TRY(get_attribute(thread, self, "__setstate__"_name));
  KR_TRY(call(thread, method, tuple_items(KR_TRY(to_tuple(thread, state)))));
  return self;
}

Status resize(Thread& thread, Data& self, int64_t size) {
  if (size < 0 || static_cast<size_t>(size) < self.info().size) {
    return raise(thread, ValueError, "minimum size is {}", self.info().size);
  }
  if (self.blocks.empty()) {
    return raise(thread, ValueError, "Memory cannot be resized because this object doesn't own it");
  }
  allocate(self, size);
  return Ok;
}

TypeInfo* info_of_either(Thread& thread, Value given, const char* complaint) {
  return require_info(thread, given.is_type() ? given : type_of(given), complaint);
}

Ref buffer_info(Thread& thread, Value given) {
  const TypeInfo* info = KR_TRY(info_of_either(thread, given, "not a ctypes type or object"));
  const Ref format = KR_TRY(make_str(thread, info->format));
  RefVector shape;
  for (const int64_t length : info->shape) {
    shape.push_back(KR_TRY(make_int(thread, length)));
  }
  return make_tuple(thread, {format, Value::from_small_int(shape.size()),
                             KR_TRY(make_tuple(thread, Items(shape)))});
}

}  // namespace

Status Data::lend_view(Thread& thread, uint32_t request, KrView& view) const {
  const TypeInfo& whole = *KR_TRY(require_info(thread, type_of(*this), "abstract class"));
  const TypeInfo* item = &whole;
  while (item->kind == Kind::kArray) {
    item = find_info(item->element);
  }
  view.data = memory;
  view.byte_count = size;
  view.writable = true;
  // What `resize` added fits no shape, so then the memory is a row of items, or else of bytes.
  const bool has_shape = size == whole.size && (request & KR_VIEW_SHAPE) != 0;
  if (has_shape) {
    view.dimension_count = whole.shape.size();
    view.shape = whole.shape.data();
  }
  if (has_shape || (item->size != 0 && size % item->size == 0)) {
    view.item_size = item->size;
    view.format = whole.format.c_str();
  }
  return Ok;
}

RefTo<Data> make_view(Thread& thread, Value cls, char* memory, Value base) {
  TypeInfo& info = *KR_TRY(require_info(thread, cls, "abstract class"));
  info.is_final = true;
  RefTo<Data> self = KR_TRY(create<Data>(thread, cls));
  self->memory = memory;
  self->size = info.size;
  self->base = base;
  return self;
}

RefTo<Data> make_data(Thread& thread, Value cls) {
  RefTo<Data> self = KR_TRY(make_view(thread, cls, nullptr, {}));
  allocate(*self, std::exchange(self->size, 0));
  return self;
}

Status keep(Thread& thread, Data& owner, const char* place, Value needed) {
  if (!needed.is_heap() && !outermost(owner).kept) {
    return Ok;
  }
  const Ref key = KR_TRY(make_address(thread, place));
  return dict_set(thread, KR_TRY(kept_by(thread, owner)), key, needed);
}

Ref make_address(Thread& thread, const void* address) {
  return make_unsigned(thread, reinterpret_cast<uintptr_t>(address));
}

bool is_fundamental(Value cls) {
  return code_of(cls) != 0 && find_info(cls)->is_fundamental;
}

Ref load(Thread& thread, Data& owner, Value cls, char* memory) {
  if (is_fundamental(cls)) {
    return load_simple(thread, code_of(cls), find_info(cls)->is_swapped, memory);
  }
  return make_view(thread, cls, memory, owner);
}

Status store(Thread& thread, Data& owner, Value cls, char* memory, Value value) {
  if (!has_type(value, cls)) {
    return store_foreign(thread, owner, cls, memory, value);
  }
  Data& source = value.as<Data>();
  const size_t size = std::min(source.size, find_info(cls)->size);
  std::memmove(memory, source.memory, size);
  if (!find_info(cls)->has_pointers) {
    return Ok;
  }
  const Ref needed = KR_TRY(needs_of(thread, source));
  if (size == sizeof(void*)) {
    return keep(thread, owner, memory, needed);
  }
  // The address alone is also the key of the first member, which may be stored anew by itself.
  const Ref key = KR_TRY(make_tuple(
      thread, {KR_TRY(make_address(thread, memory)), KR_TRY(make_unsigned(thread, size))}));
  return dict_set(thread, KR_TRY(kept_by(thread, owner)), key, needed);
}

Ref memory_view_of(Thread& thread, Value object) {
  return call_method(thread, "memoryview"_name,
                     {KR_TRY(import_module(thread, "builtins")), object});
}

void define_data(const ModuleBuilder& module) {
  const TypeBuilder type = define_native_type<Data>(module.thread(), "_ctypes._CData", "A C value.",
                                                    KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<make_data>);
  type.special("__hash__(self, /)", [](Thread& thread) -> Status {
    return raise(thread, TypeError, "unhashable type");
  });
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__setstate__(self, dict, data, /)", named<set_state>);
  type.special("__ctypes_from_outparam__(self, /)", [](Value self) { return self; });
  type.property("_b_base_", "The instance that this is a part of.",
                [](Data& self) { return self.base ? Value(self.base) : None; });
  type.property("_b_needsfree_", "Whether it owns its memory.",
                [](Data& self) { return self.blocks.empty() ? 0 : 1; });
  type.property("_objects", "What it keeps alive.",
                [](Data& self) { return self.kept ? Value(self.kept) : None; });

  module.function("sizeof(obj, /)", "The size of a C type or value, in bytes.",
                  [](Thread& thread, Value given) -> Result<size_t> {
                    return is_native<Data>(given)
                               ? given.as<Data>().size
                               : KR_TRY(require_info(thread, given, "this type has no size"))->size;
                  });
  module.function("alignment(obj, /)", "The alignment of a C type or value.",
                  [](Thread& thread, Value given) -> Result<size_t> {
                    return KR_TRY(info_of_either(thread, given, "no alignment info"))->alignment;
                  });
  module.function("addressof(obj, /)", "The address of a C value.",
                  [](Thread& thread, Data& self) -> Ref {
                    KR_TRY(audit(thread, {"ctypes.addressof"_name, Value(self)}));
                    return make_address(thread, self.memory);
                  });
  module.function("resize(obj, size, /)", "Give a C value more memory than its type needs.",
                  named<resize>);
  module.function("buffer_info(obj, /)", "The format, rank and shape of a C type or value.",
                  named<buffer_info>);
  module.function("_unpickle(cls, state, /)", "Rebuild a pickled C value.", named<unpickle>);
}

void define_constructors(const TypeBuilder& metaclass) {
  metaclass.method("from_address(self, value, /)", "Return the instance at an address.",
                   [](Thread& thread, Value cls, Value address) -> Ref {
                     if (!address.is_int()) {
                       return raise(thread, TypeError, "integer expected");
                     }
                     return from_address(thread, cls,
                                         reinterpret_cast<void*>(KR_TRY(to_bits(thread, address))));
                   });
  metaclass.method("from_buffer(self, obj, offset=0, /)",
                   "Return an instance that shares a writable buffer.", named<from_buffer>);
  metaclass.method("from_buffer_copy(self, buffer, offset=0, /)",
                   "Return an instance copied from a buffer.", named<from_buffer_copy>);
  metaclass.method("in_dll(self, dll, name, /)", "Return the variable that a library exports.",
                   [](Thread& thread, Value cls, Value library, Value name) -> Ref {
                     return from_address(
                         thread, cls, KR_TRY(find_in_library(thread, library, name, ValueError)));
                   });
}

}  // namespace krait::ctypes
