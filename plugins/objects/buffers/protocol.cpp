// Borrowing an object's memory: from a native type directly, and from a class through `__buffer__`.
#include "buffers/buffers.h"

namespace krait {
namespace {

// Null if there is no such method, or it only stands for the type's native lending.
Value override_of(Value object, Value name) {
  Type& type = class_of(object);
  if (!lends_natively(type)) {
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
  Status lend_view(Thread& thread, uint32_t request, KrView& lent) const {
    return view->lend_view(thread, request, lent);
  }
  void return_view(void* receipt);
};

void Intermediary::return_view(void* receipt) {
  view->return_view(receipt);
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

bool is_contiguous(const View& view, bool as_fortran) {
  if (view.strides == nullptr && !as_fortran) {
    return true;
  }
  return has_no_gaps(view.item_size, view.dimension_count, as_fortran, [&](size_t i) {
    return Dimension{view.length(i), view.stride(i)};
  });
}

// What keeps a view from being as requested; or null.
const char* shortcoming_of(const View& view, uint32_t request) {
  if (asks_for(request, KR_VIEW_WRITABLE) && !view.writable) {
    return "writable";
  }
  if ((asks_for(request, KR_VIEW_BY_ROWS) || !asks_for(request, KR_VIEW_STRIDES)) &&
      !is_contiguous(view, false)) {
    return "C-contiguous";
  }
  if (asks_for(request, KR_VIEW_BY_COLUMNS) && !is_contiguous(view, true)) {
    return "Fortran contiguous";
  }
  if (asks_for(request, KR_VIEW_CONTIGUOUS) && !is_contiguous(view, false) &&
      !is_contiguous(view, true)) {
    return "contiguous";
  }
  return nullptr;
}

// Borrows what `owner` lends natively, in either of the two ways.
Status borrow(Thread& thread, Value owner, uint32_t request, View& view) {
  if (!lends_natively(class_of(owner))) {  // it got the method by a change of its bases
    return raise(thread, TypeError, "a bytes-like object is required, not '{!t}'", owner);
  }
  const Layout& layout = class_of(owner).layout;
  view.dimension_count = 1;
  view.item_size = 1;
  view.format = "B";
  if (layout.lend_view != nullptr) {
    KR_TRY(Status(layout.lend_view(&thread, owner.object(), request, &view)));
  } else {
    KrBuffer buffer{};
    layout.lend_buffer(owner.object(), &buffer);
    view.data = buffer.data;
    view.byte_count = buffer.size;
    view.item_size = buffer.item_size;
    view.format = buffer.format;
    view.writable = buffer.writable;
  }
  view.owner = Ref(owner).leak();
  if (view.dimension_count > KR_MOST_DIMENSIONS) {
    return raise(thread, ValueError, "memoryview: number of dimensions must not exceed {}",
                 KR_MOST_DIMENSIONS);
  }
  if (const char* missing = shortcoming_of(view, request)) {
    const bool is_view = is_memory_view(owner) || &class_of(owner) == &builtin<Intermediary>();
    return raise(thread, BufferError,
                 is_view ? "memoryview: underlying buffer is not {}" : "Object is not {}.",
                 missing);
  }
  return Ok;
}

void give_back(Value owner, void* receipt) {
  announce_other_code();
  const Layout& layout = class_of(owner).layout;
  if (layout.return_buffer != nullptr) {
    layout.return_buffer(owner.object());
  } else if (layout.return_view != nullptr) {
    layout.return_view(owner.object(), receipt);
  }
}

// A memoryview of all that `owner` lends natively.
RefTo<MemoryView> view_of_native(Thread& thread, Value owner, uint32_t request) {
  RefTo<Loan> loan = KR_TRY(allocate<Loan>(thread));
  RefTo<MemoryView> view = KR_TRY(allocate<MemoryView>(thread));
  View& memory = loan->memory;
  KR_TRY(borrow(thread, owner, request | KR_VIEW_GUARDED, memory));
  view->start = static_cast<char*>(memory.data);
  view->item_size = memory.item_size;
  view->format = memory.format;
  view->is_writable = memory.writable;
  for (size_t i = 0; i < memory.dimension_count; ++i) {
    view->dimensions.push_back({memory.length(i), memory.stride(i)});
  }
  view->loan = std::move(loan);
  return view;
}

RefTo<MemoryView> ask_for_view(Thread& thread, Value object, uint32_t request) {
  if (!override_of(object, "__buffer__"_name)) {
    return view_of_native(thread, object, request);
  }
  const Ref method = KR_TRY(find_special_method(thread, object, "__buffer__"_name));
  const auto flags = static_cast<int32_t>(request & ~uint32_t{KR_VIEW_GUARDED});
  Ref view = KR_TRY(call(thread, method, {Value::from_small_int(flags)}));
  if (!is_memory_view(view)) {
    return raise(thread, TypeError, "__buffer__ returned non-memoryview object");
  }
  KR_TRY(check_not_released(thread, view.as<MemoryView>()));
  return RefTo<MemoryView>(std::move(view));
}

// The object that is to own a loan of this one's memory.
Ref owner_for(Thread& thread, Value object, uint32_t request) {
  if (!override_of(object, "__buffer__"_name) && !override_of(object, "__release_buffer__"_name)) {
    return object;
  }
  RefTo<MemoryView> view = KR_TRY(ask_for_view(thread, object, request));
  RefTo<Intermediary> intermediary = KR_TRY(allocate<Intermediary>(thread));
  intermediary->lender = object;
  intermediary->is_own_memory = lender_of(*view) == object;
  intermediary->view = std::move(view);
  return intermediary;
}

// Never `__buffer__` again: a subclass's method may be what is calling.
Ref lend_natively(Thread& thread, Value self, int64_t flags) {
  if (flags < INT32_MIN || flags > INT32_MAX) {
    return raise(thread, OverflowError, "buffer flags out of range");
  }
  return view_of_native(thread, self, static_cast<uint32_t>(flags));
}

Status take_back(Thread& thread, Value self, Value view) {
  if (!is_memory_view(view)) {
    return raise(thread, TypeError, "expected a memoryview object");
  }
  if (!view.as<MemoryView>().loan) {
    return raise(thread, ValueError, "memoryview's buffer has already been released");
  }
  if (lender_of(view.as<MemoryView>()) != self) {
    return raise(thread, ValueError, "memoryview's buffer does not point to this object");
  }
  return release_memory_view(thread, view.as<MemoryView>());
}

}  // namespace

Status acquire_view(Thread& thread, Value value, uint32_t request, KrView* view) {
  if (!is_bytes_like(value)) {
    return raise(thread, TypeError, "a bytes-like object is required, not '{!t}'", value);
  }
  View borrowed;
  KR_TRY(borrow(thread, KR_TRY(owner_for(thread, value, request)), request, borrowed));
  *view = std::exchange<KrView>(borrowed, {});
  return Ok;
}

void release_view(KrView* view) {
  give_back(Ref::adopt(std::exchange(view->owner, Value())), view->receipt);
}

Status acquire_buffer(Thread& thread, Value value, KrBuffer* buffer) {
  if (value.is_exact<Bytes>() || value.has_exact_kind(KR_KIND_BYTEARRAY)) [[likely]] {
    class_of(value).layout.lend_buffer(value.object(), buffer);
    buffer->owner = Ref(value).leak();
    return Ok;
  }
  View view;
  KR_TRY(acquire_view(thread, value, KR_VIEW_BYTES, &view));
  KrBuffer run{view.owner, view.data, view.byte_count, view.item_size, view.format, view.writable};
  if (view.receipt == nullptr) {
    view.owner = Value();
  } else {  // a KrBuffer has no room for the receipt
    RefTo<Loan> loan = KR_TRY(allocate<Loan>(thread));
    loan->memory = std::move(view);
    run.owner = loan.leak();
  }
  *buffer = run;
  return Ok;
}

void release_buffer(KrBuffer* buffer) {
  give_back(Ref::adopt(std::exchange(buffer->owner, Value())), nullptr);
}

RefTo<MemoryView> make_memory_view(Thread& thread, Value object, uint32_t request) {
  if (is_memory_view(object)) {
    return derive_view(thread, object.as<MemoryView>());
  }
  if (!is_bytes_like(object)) {
    return raise(thread, TypeError, "memoryview: a bytes-like object is required, not '{!t}'",
                 object);
  }
  // A native type's `__buffer__` passes on another object's memory, and the view is of that object.
  const Type& type = class_of(object);
  if (!type.is_written_in_python() && !lends_natively(type)) {
    return derive_view(thread, *KR_TRY(ask_for_view(thread, object, request)));
  }
  return view_of_native(thread, KR_TRY(owner_for(thread, object, request)), request);
}

Value lender_of(const MemoryView& view) {
  return view.loan->memory.owner;
}

Ref copy_of_buffer(Thread& thread, Value object) {
  const Type& type = class_of(object);
  if (type.layout.lend_buffer != nullptr && !type.has(kHeapType)) {
    return make_bytes(thread, KR_TRY(Buffer::of(thread, object)).bytes());
  }
  return KR_TRY(make_memory_view(thread, object))->gather(thread);
}

void define_buffer_methods(const TypeBuilder& type) {
  type.method("__buffer__(self, flags, /)", "Return a view of the object's memory.",
              named<lend_natively>);
  const Layout& layout = type.owner().as<Type>().layout;
  if (layout.return_buffer != nullptr || layout.return_view != nullptr) {
    type.method("__release_buffer__(self, buffer, /)", "Release a view from __buffer__.",
                named<take_back>);
  }
}

KR_AT_BOOT(thread) {
  define_type<Loan>(thread, "managedbuffer", nullptr);
  define_type<Intermediary>(thread, "_buffer_wrapper", nullptr);
}

}  // namespace krait
