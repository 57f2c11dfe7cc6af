// memoryview: its shape, its life, and casting it.
#include "buffers/buffers.h"

namespace krait {

Status check_not_released(Thread& thread, const MemoryView& view) {
  if (!view.loan) {
    return raise(thread, ValueError, "operation forbidden on released memoryview object");
  }
  return Ok;
}

Status release_memory_view(Thread& thread, MemoryView& view) {
  if (view.loans != 0) {
    return raise(thread, BufferError, "memoryview has {} exported buffer{}", view.loans,
                 view.loans == 1 ? "" : "s");
  }
  view.loan.reset();
  return Ok;
}

RefTo<MemoryView> derive_view(Thread& thread, const MemoryView& source) {
  KR_TRY(check_not_released(thread, source));
  RefTo<MemoryView> view = KR_TRY(allocate<MemoryView>(thread));
  view->loan = source.loan;
  view->start = source.start;
  view->dimensions = source.dimensions;
  view->format = source.format;
  view->item_size = source.item_size;
  view->is_writable = source.is_writable;
  return view;
}

namespace {

bool is_byte_format(std::string_view format) {
  const std::string_view code = plain_format(format);
  return code == "B" || code == "b" || code == "c";
}

Status reshape(Thread& thread, MemoryView& view, Items shape) {
  const size_t byte_count = view.byte_count();
  view.dimensions.resize(shape.size());
  auto stride = static_cast<int64_t>(view.item_size);
  for (size_t i = shape.size(); i-- > 0;) {
    if (!shape[i].is_int()) {
      return raise(thread, TypeError, "memoryview.cast(): elements of shape must be integers");
    }
    view.dimensions[i] = {KR_TRY(to_int64(thread, shape[i])), stride};
    if (view.dimensions[i].length <= 0) {
      return raise(thread, ValueError, "memoryview.cast(): elements of shape must be integers > 0");
    }
    if (__builtin_mul_overflow(stride, view.dimensions[i].length, &stride)) {
      return raise(thread, ValueError, "memoryview.cast(): product(shape) > SSIZE_MAX");
    }
  }
  if (static_cast<size_t>(stride) != byte_count) {
    return raise(thread, TypeError, "memoryview: product(shape) * itemsize != buffer size");
  }
  return Ok;
}

// The shape as a tuple, or Absent.
Ref check_cast(Thread& thread, MemoryView& self, Value shape) {
  KR_TRY(check_not_released(thread, self));
  if (!self.is_contiguous()) {
    return raise(thread, TypeError, "memoryview: casts are restricted to C-contiguous views");
  }
  const bool has_no_items = std::ranges::count(self.dimensions, 0, &Dimension::length) != 0;
  if ((!shape.is_absent() || self.dimensions.size() != 1) && has_no_items) {
    return raise(thread, TypeError, "memoryview: cannot cast view with zeros in shape or strides");
  }
  if (shape.is_absent()) {
    return Absent;
  }
  if (!shape.is_list() && !shape.is_tuple()) {
    return raise(thread, TypeError, "shape must be a list or a tuple");
  }
  Ref lengths =
      KR_TRY(make_tuple(thread, shape.is_list() ? list_items(shape) : tuple_items(shape)));
  if (tuple_items(lengths).size() > KR_MOST_DIMENSIONS) {
    return raise(thread, ValueError, "memoryview: number of dimensions must not exceed {}",
                 KR_MOST_DIMENSIONS);
  }
  if (self.dimensions.size() != 1 && tuple_items(lengths).size() != 1) {
    return raise(thread, TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
  }
  return lengths;
}

Ref cast(Thread& thread, MemoryView& self, std::string_view format, Value given_shape) {
  const Ref shape = KR_TRY(check_cast(thread, self, given_shape));
  const size_t item_size = size_of_format(format);
  if (item_size == 0) {
    return raise(thread, ValueError,
                 "memoryview: destination format must be a native single character format prefixed "
                 "with an optional '@'");
  }
  if (!is_byte_format(format) && !is_byte_format(self.format)) {
    return raise(thread, TypeError, "memoryview: cannot cast between two non-byte formats");
  }
  if (self.byte_count() % item_size != 0) {
    return raise(thread, TypeError, "memoryview: length is not a multiple of itemsize");
  }
  RefTo<MemoryView> view = KR_TRY(derive_view(thread, self));
  view->format = format;
  view->item_size = item_size;
  view->dimensions = {
      {static_cast<int64_t>(self.byte_count() / item_size), static_cast<int64_t>(item_size)}};
  if (!shape.is_absent()) {
    KR_TRY(reshape(thread, *view, tuple_items(shape)));
  }
  return view;
}

Ref to_bytes(Thread& thread, MemoryView& self, Value given) {
  KR_TRY(check_not_released(thread, self));
  if (!given.is_absent_or_none() && !given.is_str()) {
    return raise(thread, TypeError, "tobytes() argument 'order' must be str or None, not {!t}",
                 given);
  }
  const std::string_view order = given.is_str() ? KR_TRY(str_text(thread, given)) : "C";
  if (order != "C" && order != "F" && order != "A") {
    return raise(thread, ValueError, "order must be 'C', 'F' or 'A'");
  }
  return self.gather(thread, order == "F" || (order == "A" && self.is_contiguous(true)));
}

Result<int64_t> hash(Thread& thread, MemoryView& self) {
  if (self.hash != -1) {
    return self.hash;
  }
  KR_TRY(check_not_released(thread, self));
  if (self.is_writable) {
    return raise(thread, ValueError, "cannot hash writable memoryview object");
  }
  if (!is_byte_format(self.format)) {
    return raise(thread, ValueError,
                 "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
  }
  // The loan keeps the lender's `__hash__` from releasing this view.
  ++self.loans;
  const bool is_hashable = hash_of(thread, lender_of(self)).ok();
  --self.loans;
  KR_TRY(Status(is_hashable));
  self.hash = KR_TRY(hash_of(thread, KR_TRY(to_bytes(thread, self, None))));
  return self.hash;
}

template <int64_t Dimension::*kMember>
Ref list_dimensions(Thread& thread, MemoryView& self) {
  RefVector numbers;
  for (const Dimension& dimension : self.dimensions) {
    numbers.push_back(KR_TRY(make_int(thread, dimension.*kMember)));
  }
  return make_tuple(thread, numbers);
}

// A property that a released view does not have.
template <class Getter>
void define_fact(const TypeBuilder& type, const char* name, const char* doc, Getter /*getter*/) {
  type.property(name, doc, [](Thread& thread, MemoryView& self) -> Ref {
    KR_TRY(check_not_released(thread, self));
    if constexpr (std::is_invocable_v<Getter, MemoryView&>) {
      return to_python(thread, Getter{}(self));
    } else {
      return Getter{}(thread, self);
    }
  });
}

void define_facts(const TypeBuilder& type) {
  define_fact(type, "obj", "The object whose memory this is.", named<lender_of>);
  define_fact(type, "nbytes", "The bytes in all the items.",
              [](MemoryView& self) { return self.byte_count(); });
  define_fact(type, "readonly", "Whether writing is forbidden.",
              [](MemoryView& self) { return !self.is_writable; });
  define_fact(type, "itemsize", "The bytes in one item.",
              [](MemoryView& self) { return self.item_size; });
  define_fact(type, "format", "An item's format, as for `struct`.",
              [](MemoryView& self) { return self.format; });
  define_fact(type, "ndim", "The number of dimensions.",
              [](MemoryView& self) { return self.dimensions.size(); });
  define_fact(type, "shape", "The length of each dimension.",
              named<list_dimensions<&Dimension::length>>);
  define_fact(type, "strides", "The bytes between neighbours in each dimension.",
              named<list_dimensions<&Dimension::stride>>);
  define_fact(type, "suboffsets", "Always empty.",
              [](MemoryView& /*self*/) { return world().empty_tuple; });
  define_fact(type, "c_contiguous", "Whether the items lie row by row, without gaps.",
              [](MemoryView& self) { return self.is_contiguous(); });
  define_fact(type, "f_contiguous", "Whether they lie column by column, without gaps.",
              [](MemoryView& self) { return self.is_contiguous(true); });
  define_fact(type, "contiguous", "Whether they lie in either way.",
              [](MemoryView& self) { return self.is_contiguous() || self.is_contiguous(true); });
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<MemoryView>(
      thread, "memoryview", "Shows the memory of a bytes-like object, without copying it.",
      KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_SEQUENCE);
  publish(type);
  make_generic(type);
  define_facts(type);
  define_view_items(type);
  type.constructor("__new__(cls, /, object)", [](Thread& thread, Value /*cls*/, Value object) {
    return make_memory_view(thread, object);
  });
  type.class_method("_from_flags(cls, /, object, flags)",
                    "Return a view, asked for with these flags.",
                    [](Thread& thread, Value /*cls*/, Value object, int64_t flags) {
                      return make_memory_view(thread, object, static_cast<uint32_t>(flags));
                    });
  type.special("__repr__(self, /)", [](Thread& thread, MemoryView& self) {
    return format(thread, "<{}memory at {}>", self.loan ? "" : "released ", address_of(self));
  });
  type.special("__hash__(self, /)", named<hash>);
  type.special("__enter__(self, /)", [](Thread& thread, MemoryView& self) -> Ref {
    KR_TRY(check_not_released(thread, self));
    return self;
  });
  type.special("__exit__(self, /, *exc_info)", named<release_memory_view>);
  type.method("release(self, /)", "Give the memory back. The view is useless afterwards.",
              named<release_memory_view>);
  type.method("cast(self, /, format, shape=<unrepresentable>)",
              "Return a view with another format or shape.", named<cast>);
  type.method("tobytes(self, /, order='C')", "Return a copy, by rows ('C') or by columns ('F').",
              named<to_bytes>);
  type.method("hex(self, /, *args, **kwargs)",
              "As bytes.hex.\n\n"
              ">>> memoryview(b'abc')[1:].hex()\n'6263'",
              [](Thread& thread, MemoryView& self, Arguments arguments) -> Ref {
                const Ref bytes = KR_TRY(to_bytes(thread, self, None));
                const Ref method = KR_TRY(get_attribute(thread, bytes, "hex"_name));
                ++self.loans;  // reading the arguments must not release the view
                Ref text = call(thread, method, arguments);
                --self.loans;
                return text;
              });
  type.method("toreadonly(self, /)", "Return a view that forbids writing.",
              [](Thread& thread, MemoryView& self) -> Ref {
                RefTo<MemoryView> view = KR_TRY(derive_view(thread, self));
                view->is_writable = false;
                return view;
              });
}

}  // namespace krait
