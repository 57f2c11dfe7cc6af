// Borrowing an object's memory: from a native type directly, and from a class through `__buffer__`.
#include "buffers/buffers.h"

namespace krait {
namespace {

// Null if there is no such method, or it only stands for the type's native lending.
Value override_of(Value object, Value name) {
  Type& type = class_of(object);
  if (type.layout.lend_buffer == nullptr) {
    return find_in_type(type, name);
  }
  const Value method = type.has(kHeapType) ? find_in_type(type, name) : Value();
  return method.is<NativeMethod>() ? Value() : method;
}

// Stands in as the owner of memory that a class has a say in, and tells it when the loan ends.
struct Intermediary : Object {
  Ref lender;
  RefTo<MemoryView> view;
  bool is_own_memory = false;  // the view is of the lender's native part

  void traverse(Visitor& visit) { visit(lender, view); }
  void clear_references() {}
  void lend_buffer(KrBuffer& buffer) { view->lend_buffer(buffer); }
  void return_buffer();
};

void Intermediary::return_buffer() {
  view->return_buffer();
  Thread& thread = *world().thread;
  Ref pending = take_exception(thread);
  if (override_of(lender, "__release_buffer__"_name)) {
    const Ref method = find_special_method(thread, lender, "__release_buffer__"_name);
    if (!method || !call(thread, method, {view})) {
      report_ignored(thread, "Exception ignored in __release_buffer__ of {!t}", lender);
    }
  }
  if (is_own_memory && view->loans == 0) {
    view->loan.reset();
  }
  restore_exception(thread, std::move(pending));
}

void lend(Value owner, KrBuffer& buffer) {
  class_of(owner).layout.lend_buffer(owner.object(), &buffer);
  buffer.owner = Ref(owner).leak();
}

// A view of all that `owner` lends natively.
RefTo<MemoryView> view_of_native(Thread& thread, Value owner) {
  RefTo<Loan> loan = KR_TRY(allocate<Loan>(thread));
  RefTo<MemoryView> view = KR_TRY(allocate<MemoryView>(thread));
  const Buffer& buffer = loan->buffer;
  lend(owner, loan->buffer);
  view->start = static_cast<char*>(buffer.data);
  view->item_size = buffer.item_size;
  view->format = buffer.format;
  view->is_writable = buffer.writable;
  view->dimensions = {{static_cast<int64_t>(buffer.size / buffer.item_size),
                       static_cast<int64_t>(buffer.item_size)}};
  view->loan = std::move(loan);
  return view;
}

RefTo<MemoryView> ask_for_view(Thread& thread, Value object, int64_t flags) {
  if (!override_of(object, "__buffer__"_name)) {
    return view_of_native(thread, object);
  }
  const Ref method = KR_TRY(find_special_method(thread, object, "__buffer__"_name));
  Ref view = KR_TRY(call(thread, method, {KR_TRY(make_int(thread, flags))}));
  if (!is_memory_view(view)) {
    return raise(thread, TypeError, "__buffer__ returned non-memoryview object");
  }
  KR_TRY(check_not_released(thread, view.as<MemoryView>()));
  return RefTo<MemoryView>(std::move(view));
}

// The object that is to own a loan of this one's memory.
Ref owner_for(Thread& thread, Value object, int64_t flags) {
  if (is_memory_view(object)) {
    KR_TRY(check_not_released(thread, object.as<MemoryView>()));
    return object;
  }
  if (!override_of(object, "__buffer__"_name) && !override_of(object, "__release_buffer__"_name)) {
    return object;
  }
  RefTo<MemoryView> view = KR_TRY(ask_for_view(thread, object, flags));
  RefTo<Intermediary> intermediary = KR_TRY(allocate<Intermediary>(thread));
  intermediary->lender = object;
  intermediary->is_own_memory = lender_of(*view) == object;
  intermediary->view = std::move(view);
  return intermediary;
}

// The view that gives an owner's memory its shape; null if it is a plain run.
const MemoryView* shape_of(Value owner) {
  if (&class_of(owner) == &builtin<Intermediary>()) {
    return &*owner.as<Intermediary>().view;
  }
  return is_memory_view(owner) ? &owner.as<MemoryView>() : nullptr;
}

// Never `__buffer__` again: a subclass's method may be what is calling.
Ref lend_natively(Thread& thread, Value self, int64_t flags) {
  if (flags < INT32_MIN || flags > INT32_MAX) {
    return raise(thread, OverflowError, "buffer flags out of range");
  }
  RefTo<MemoryView> view =
      KR_TRY(is_memory_view(self) ? make_memory_view(thread, self) : view_of_native(thread, self));
  if ((flags & kWantsWritable) != 0 && !view->is_writable) {
    return raise(thread, BufferError, "Object is not writable.");
  }
  return view;
}

Status take_back(Thread& thread, Value self, Value view) {
  if (!is_memory_view(view)) {
    return raise(thread, TypeError, "expected a memoryview object");
  }
  if (!view.as<MemoryView>().loan) {
    return raise(thread, ValueError, "memoryview's buffer has already been released");
  }
  const bool shares_loan =
      is_memory_view(self) && self.as<MemoryView>().loan == view.as<MemoryView>().loan;
  if (lender_of(view.as<MemoryView>()) != self && !shares_loan) {
    return raise(thread, ValueError, "memoryview's buffer does not point to this object");
  }
  return release_view(thread, view.as<MemoryView>());
}

}  // namespace

Status acquire_buffer(Thread& thread, Value value, KrBuffer* buffer) {
  if (value.is_exact<Bytes>() || value.has_exact_kind(KR_KIND_BYTEARRAY)) [[likely]] {
    lend(value, *buffer);
    return Ok;
  }
  if (!is_bytes_like(value)) {
    return raise(thread, TypeError, "a bytes-like object is required, not '{!t}'", value);
  }
  const Ref owner = KR_TRY(owner_for(thread, value, 0));
  Buffer borrowed;
  lend(owner, borrowed);
  if (const MemoryView* view = shape_of(owner); view != nullptr && !view->is_contiguous()) {
    return raise(thread, BufferError, "memoryview: underlying buffer is not C-contiguous");
  }
  *buffer = std::exchange<KrBuffer>(borrowed, {});
  return Ok;
}

void release_buffer(KrBuffer* buffer) {
  const Ref owner = Ref::adopt(std::exchange(buffer->owner, Value()));
  if (const auto give_back = class_of(owner).layout.return_buffer) {
    give_back(owner.object());
  }
}

RefTo<MemoryView> make_memory_view(Thread& thread, Value object, int64_t flags) {
  if (is_memory_view(object)) {
    return derive_view(thread, object.as<MemoryView>());
  }
  if (!is_bytes_like(object)) {
    return raise(thread, TypeError, "memoryview: a bytes-like object is required, not '{!t}'",
                 object);
  }
  // A native type's `__buffer__` passes on another object's memory, and the view is of that object.
  const Type& type = class_of(object);
  const bool passes_on = !type.has(kHeapType) && type.layout.lend_buffer == nullptr;
  const Ref owner = passes_on ? Ref(KR_TRY(ask_for_view(thread, object, flags)))
                              : KR_TRY(owner_for(thread, object, flags));
  RefTo<MemoryView> view = KR_TRY(passes_on ? derive_view(thread, owner.as<MemoryView>())
                                            : view_of_native(thread, owner));
  if (const MemoryView* shaped = shape_of(owner)) {
    view->dimensions = shaped->dimensions;
  }
  if ((flags & kWantsWritable) != 0 && !view->is_writable) {
    return raise(thread, BufferError, "Object is not writable.");
  }
  return view;
}

Value lender_of(const MemoryView& view) {
  return view.loan->buffer.owner;
}

Ref copy_of_buffer(Thread& thread, Value object) {
  if (!is_memory_view(object) && !class_of(object).has(kHeapType)) {
    return make_bytes(thread, KR_TRY(Buffer::of(thread, object)).bytes());
  }
  return make_bytes(thread, KR_TRY(make_memory_view(thread, object))->gather());
}

void define_buffer_methods(const TypeBuilder& type) {
  type.method("__buffer__(self, flags, /)", "Return a view of the object's memory.",
              named<lend_natively>);
  if (type.owner().as<Type>().layout.return_buffer != nullptr) {
    type.method("__release_buffer__(self, buffer, /)", "Release a view from __buffer__.",
                named<take_back>);
  }
}

KR_AT_BOOT(thread) {
  define_type<Loan>(thread, "managedbuffer", nullptr);
  define_type<Intermediary>(thread, "_buffer_wrapper", nullptr);
}

}  // namespace krait
