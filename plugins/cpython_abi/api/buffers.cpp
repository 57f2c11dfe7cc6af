// The buffer protocol in both directions, and memoryview.
#include <krait/view.h>

#include "api/api.h"
#include "forms/form.h"
#include "types/slots.h"

using namespace krait;
using namespace krait::cpython;

namespace {

static_assert(KR_VIEW_ANY == PyBUF_FULL_RO && KR_VIEW_BY_COLUMNS == PyBUF_F_CONTIGUOUS);

// All that a Py_buffer points to, since its holder may move that.
struct Description {
  std::string format;
  std::vector<Py_ssize_t> shape;
  std::vector<Py_ssize_t> strides;

  void describe(const View& view, Py_buffer& buffer, int request) {
    format = view.format;
    for (size_t i = 0; i < view.dimension_count; ++i) {
      shape.push_back(view.length(i));
      strides.push_back(view.stride(i));
    }
    const bool has_shape = asks_for(request, KR_VIEW_SHAPE);
    buffer = {.buf = view.data,
              .len = static_cast<Py_ssize_t>(view.byte_count),
              .itemsize = static_cast<Py_ssize_t>(view.item_size),
              .readonly = view.writable ? 0 : 1,
              .ndim = has_shape ? static_cast<int>(view.dimension_count) : 1,
              .format = asks_for(request, KR_VIEW_FORMAT) ? format.data() : nullptr,
              .shape = has_shape ? shape.data() : nullptr,
              .strides = asks_for(request, KR_VIEW_STRIDES) ? strides.data() : nullptr,
              .internal = this};
  }
};

struct Loan : Description {
  View view;
};

void describe_in_krait(const Py_buffer& buffer, bool has_shape, KrView& view) {
  view.data = buffer.buf;
  view.byte_count = buffer.len;
  view.writable = buffer.readonly == 0;
  if (has_shape || buffer.format != nullptr) {
    view.item_size = buffer.itemsize;
    view.format = buffer.format != nullptr ? buffer.format : "B";
  }
  if (has_shape && (buffer.shape != nullptr || buffer.ndim == 0)) {
    view.dimension_count = buffer.ndim;
    view.shape = buffer.shape;
    view.strides = buffer.strides;
  }
}

// It passes over a subclass's `__buffer__`, which may be what is asking. Null if there is none.
getbufferproc find_lending_slot(const Type& type) {
  for (const Value ancestor : tuple_items(type.mro)) {
    const auto* const twin = static_cast<PyTypeObject*>(ancestor.as<Type>().twin);
    if (ancestor.as<Type>().has(kForeign)) {
      const auto slot = reinterpret_cast<getbufferproc>(slot_of(twin, Py_bf_getbuffer));
      if (slot != nullptr && slot != lend_krait_buffer) {
        return slot;
      }
    }
  }
  return nullptr;
}

Status borrow_from_c(Thread& thread, KrObject& object, uint32_t request, KrView& view) {
  auto buffer = std::make_unique<Py_buffer>();
  Excursion excursion(thread);
  const auto flags = static_cast<int>(request & ~uint32_t{KR_VIEW_GUARDED});
  PyObject* const lender = KR_TRY(borrow_twin(thread, object));
  const getbufferproc lend = find_lending_slot(heap_type_of(object));
  if (lend == nullptr) {
    return raise(thread, TypeError, "a bytes-like object is required, not '{!t}'", Value(object));
  }
  KR_TRY(excursion.status(lend(lender, buffer.get(), flags)));
  const std::span detours(buffer->suboffsets, buffer->suboffsets != nullptr ? buffer->ndim : 0);
  if (std::ranges::any_of(detours, [](Py_ssize_t each) { return each >= 0; })) {
    PyBuffer_Release(buffer.get());
    return raise(thread, BufferError, "a buffer with suboffsets can only be used from C");
  }
  describe_in_krait(*buffer, asks_for(request, KR_VIEW_SHAPE), view);
  view.receipt = buffer.release();
  return Ok;
}

void return_to_c(KrObject* /*object*/, void* receipt) {
  const std::unique_ptr<Py_buffer> buffer(static_cast<Py_buffer*>(receipt));
  Thread& thread = running_thread();
  const ExceptionAside aside(thread);
  const Excursion excursion(thread);
  PyBuffer_Release(buffer.get());
}

// Memory that no object owns, for a memoryview of it.
struct BareMemory : Object {
  Py_buffer buffer{};
  Description description;

  Status lend_view(Thread& /*thread*/, uint32_t /*request*/, KrView& view) const {
    describe_in_krait(buffer, true, view);
    return Ok;
  }
};

Ref view_bare_memory(Thread& thread, const Py_buffer& given) {
  define_native_type<BareMemory>(thread, "_cpython_abi.memory", "Memory that an extension lends.");
  KR_TRY(Status(!is_raising(thread)));
  const RefTo<BareMemory> memory = KR_TRY(create<BareMemory>(thread));
  View view;
  view.dimension_count = 1;
  describe_in_krait(given, true, view);
  memory->description.describe(view, memory->buffer, PyBUF_FULL_RO);
  return call(thread, KR_TRY(builtin_function(thread, "memoryview"_name)), {memory});
}

// The twin only describes the memory. If it held a loan, the view could not be released.
Status fill_memory_view(Thread& thread, Value value, PyObject* object) {
  Result<View> view = View::of(thread, value);
  if (!view.ok()) {
    return Status(catch_exception(thread, ValueError));
  }
  Py_buffer& buffer = as<PyMemoryViewObject>(object).view;
  (new Description)->describe(view.value(), buffer, PyBUF_FULL_RO);
  const Ref lender = KR_TRY(get_attribute(thread, value, "obj"_name));
  buffer.obj = lender.is_heap() ? KR_TRY(borrow_twin(thread, lender)) : nullptr;
  return Ok;
}

// Calls `copy(item)` for each item, in the given order.
template <class Copy>
void for_each_item(const Py_buffer& buffer, char order, Copy copy) {
  std::vector<Py_ssize_t> indices(buffer.ndim);
  for (Py_ssize_t left = buffer.len / buffer.itemsize; left > 0; --left) {
    copy(PyBuffer_GetPointer(&buffer, indices.data()));
    for (int i = 0; i < buffer.ndim; ++i) {
      const int axis = order == 'F' ? i : buffer.ndim - 1 - i;
      if (++indices[axis] < buffer.shape[axis]) {
        break;
      }
      indices[axis] = 0;
    }
  }
}

// It goes by way of a copy, since the two may overlap.
int copy_items(const Py_buffer& target, const Py_buffer& source) {
  if (target.len < source.len) {
    return fail(BufferError, "destination is too small to receive data from source");
  }
  const std::unique_ptr<char[]> items(new (std::nothrow) char[source.len]);
  if (items == nullptr) {
    return fail_no_memory();
  }
  const bool is_by_columns =
      PyBuffer_IsContiguous(&target, 'F') != 0 && PyBuffer_IsContiguous(&source, 'F') != 0;
  const char order = is_by_columns ? 'F' : 'C';
  PyBuffer_ToContiguous(items.get(), &source, source.len, order);
  return PyBuffer_FromContiguous(&target, items.get(), source.len, order);
}

}  // namespace

namespace krait::cpython {

const Form kMemoryViewForm{
    .size = sizeof(PyMemoryViewObject),
    .nests = true,
    .fill = fill_memory_view,
    .release = [](PyObject* object) {
      delete static_cast<Description*>(as<PyMemoryViewObject>(object).view.internal);
    }};

int lend_krait_buffer(PyObject* object, Py_buffer* buffer, int request) {
  if (buffer == nullptr) {
    return fail(BufferError, "view==NULL argument is obsolete");
  }
  buffer->obj = nullptr;
  return api(
      [&](Thread& thread, Value lender) -> Status {
        auto loan = std::make_unique<Loan>();
        loan->view = KR_TRY(View::of(thread, lender, request));
        loan->describe(loan->view, *buffer, request);
        buffer->obj = Py_NewRef(object);
        buffer->internal = loan.release();
        return Ok;
      },
      object);
}

void return_krait_buffer(PyObject* /*object*/, Py_buffer* buffer) {
  delete static_cast<Loan*>(std::exchange(buffer->internal, nullptr));
}

void lend_c_buffers(Layout& layout) {
  layout.lend_buffer = nullptr;
  layout.return_buffer = nullptr;
  layout.return_view = return_to_c;
  layout.lend_view = [](KrThread* thread, KrObject* object, uint32_t request, KrView* view) {
    try {
      return borrow_from_c(*thread, *object, request, *view).ok();
    } catch (const std::bad_alloc&) {
      raise_no_memory(*thread);
      return false;
    }
  };
}

}  // namespace krait::cpython

int PyObject_CheckBuffer(PyObject* object) {
  return slot_of(Py_TYPE(object), Py_bf_getbuffer) != nullptr;
}

int PyObject_GetBuffer(PyObject* object, Py_buffer* buffer, int request) {
  if (PyObject_CheckBuffer(object) == 0) {
    return fail(TypeError, "a bytes-like object is required, not '{}'", type_name_of(object));
  }
  return Py_TYPE(object)->tp_as_buffer->bf_getbuffer(object, buffer, request);
}

void PyBuffer_Release(Py_buffer* buffer) {
  if (PyObject* const lender = buffer->obj) {
    if (slot_of(Py_TYPE(lender), Py_bf_releasebuffer) != nullptr) {
      Py_TYPE(lender)->tp_as_buffer->bf_releasebuffer(lender, buffer);
    }
    Py_CLEAR(buffer->obj);
  }
}

int PyBuffer_FillInfo(Py_buffer* buffer, PyObject* lender, void* memory, Py_ssize_t size,
                      int is_read_only, int request) {
  if (buffer == nullptr) {
    return fail(BufferError, "PyBuffer_FillInfo: view==NULL argument is obsolete");
  }
  if (is_read_only != 0 && asks_for(request, KR_VIEW_WRITABLE)) {
    return fail(BufferError, "Object is not writable.");
  }
  *buffer = {.buf = memory,
             .obj = Py_XNewRef(lender),
             .len = size,
             .itemsize = 1,
             .readonly = is_read_only,
             .ndim = 1,
             .format = asks_for(request, KR_VIEW_FORMAT) ? const_cast<char*>("B") : nullptr,
             .shape = asks_for(request, KR_VIEW_SHAPE) ? &buffer->len : nullptr,
             .strides = asks_for(request, KR_VIEW_STRIDES) ? &buffer->itemsize : nullptr};
  return 0;
}

int PyBuffer_IsContiguous(const Py_buffer* buffer, char order) {
  if (order == 'A') {
    return PyBuffer_IsContiguous(buffer, 'C') != 0 || PyBuffer_IsContiguous(buffer, 'F') != 0;
  }
  if (buffer->suboffsets != nullptr || (order != 'C' && order != 'F')) {
    return 0;
  }
  const std::span shape(buffer->shape, buffer->shape != nullptr ? buffer->ndim : 0);
  if (buffer->len == 0 || buffer->strides == nullptr) {
    return buffer->len == 0 || order == 'C' ||
           std::ranges::count_if(shape, [](Py_ssize_t each) { return each > 1; }) <= 1;
  }
  Py_ssize_t expected = buffer->itemsize;
  for (size_t i = 0; i < shape.size(); ++i) {
    const size_t axis = order == 'F' ? i : shape.size() - 1 - i;
    if (shape[axis] > 1 && buffer->strides[axis] != expected) {
      return 0;
    }
    expected *= shape[axis];
  }
  return 1;
}

void* PyBuffer_GetPointer(const Py_buffer* buffer, const Py_ssize_t* indices) {
  char* item = static_cast<char*>(buffer->buf);
  for (int axis = 0; axis < buffer->ndim; ++axis) {
    item += indices[axis] * buffer->strides[axis];
    if (buffer->suboffsets != nullptr && buffer->suboffsets[axis] >= 0) {
      item = *reinterpret_cast<char**>(item) + buffer->suboffsets[axis];
    }
  }
  return item;
}

int PyBuffer_ToContiguous(void* target, const Py_buffer* source, Py_ssize_t size, char order) {
  if (size != source->len) {
    return fail(ValueError, "PyBuffer_ToContiguous: len != view->len");
  }
  if (PyBuffer_IsContiguous(source, order) != 0) {
    std::memcpy(target, source->buf, size);
    return 0;
  }
  for_each_item(*source, order,
                [&](const void* item) { target = mempcpy(target, item, source->itemsize); });
  return 0;
}

int PyBuffer_FromContiguous(const Py_buffer* target, const void* source, Py_ssize_t size,
                            char order) {
  std::string_view rest(static_cast<const char*>(source), std::min(size, target->len));
  if (PyBuffer_IsContiguous(target, order) != 0) {
    rest.copy(static_cast<char*>(target->buf), rest.size());
    return 0;
  }
  for_each_item(*target, order, [&](void* item) {
    rest.remove_prefix(rest.copy(static_cast<char*>(item), target->itemsize));
  });
  return 0;
}

int PyObject_CopyData(PyObject* target, PyObject* source) {
  if (PyObject_CheckBuffer(target) == 0 || PyObject_CheckBuffer(source) == 0) {
    return fail(TypeError, "both destination and source must be bytes-like objects");
  }
  Py_buffer to{};
  Py_buffer from{};
  const bool has_both = PyObject_GetBuffer(target, &to, PyBUF_FULL) == 0 &&
                        PyObject_GetBuffer(source, &from, PyBUF_FULL_RO) == 0;
  const int status = has_both ? copy_items(to, from) : -1;
  PyBuffer_Release(&from);
  PyBuffer_Release(&to);
  return status;
}

void PyBuffer_FillContiguousStrides(int count, Py_ssize_t* shape, Py_ssize_t* strides,
                                    int item_size, char order) {
  Py_ssize_t stride = item_size;
  for (int i = 0; i < count; ++i) {
    const int axis = order == 'F' ? i : count - 1 - i;
    strides[axis] = std::exchange(stride, stride * shape[axis]);
  }
}

Py_ssize_t PyBuffer_SizeFromFormat(const char* format) {
  return api([&](Thread& thread) -> Result<int64_t> {
    const Ref function = KR_TRY(import_attribute(thread, "struct", "calcsize"_name));
    return to_int64(thread, KR_TRY(call(thread, function, {KR_TRY(make_str(thread, format))})));
  });
}

PyObject* PyMemoryView_FromObject(PyObject* object) {
  return PyObject_CallOneArg(as_object(&PyMemoryView_Type), object);
}

PyObject* PyMemoryView_FromBuffer(const Py_buffer* buffer) {
  if (buffer->buf == nullptr) {
    return fail(ValueError, "PyMemoryView_FromBuffer(): info->buf must not be NULL");
  }
  return api([&](Thread& thread) { return view_bare_memory(thread, *buffer); });
}

PyObject* PyMemoryView_FromMemory(char* memory, Py_ssize_t size, int access) {
  Py_buffer buffer;
  PyBuffer_FillInfo(&buffer, nullptr, memory, size, access == PyBUF_WRITE ? 0 : 1, PyBUF_FULL_RO);
  return api([&](Thread& thread) { return view_bare_memory(thread, buffer); });
}

// A copy keeps its items' format, but is flat if it is in Fortran's order.
PyObject* PyMemoryView_GetContiguous(PyObject* object, int access, char order) {
  Owned view(PyMemoryView_FromObject(object));
  if (view == nullptr) {
    return nullptr;
  }
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.get());
  if (access == PyBUF_WRITE && buffer.readonly != 0) {
    return fail(BufferError, "underlying buffer is not writable");
  }
  if (PyBuffer_IsContiguous(&buffer, order) != 0) {
    return view.leak();
  }
  if (access == PyBUF_WRITE) {
    return fail(BufferError, "writable contiguous buffer requested for a non-contiguous object.");
  }
  const Owned bytes(PyObject_CallMethod(view, "tobytes", "s", order == 'F' ? "F" : "C"));
  Owned copy(bytes != nullptr ? PyMemoryView_FromObject(bytes) : nullptr);
  if (copy == nullptr) {
    return nullptr;
  }
  const Owned shape(order == 'F' ? Py_BuildValue("(n)", buffer.len / buffer.itemsize)
                                 : PyObject_GetAttrString(view, "shape"));
  return shape != nullptr ? PyObject_CallMethod(copy, "cast", "sO", buffer.format, shape.get())
                          : nullptr;
}
