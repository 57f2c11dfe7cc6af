// Arrays of numbers with any number of dimensions, which cross without a copy.
#pragma once

#include <krait/extension/any.h>
#include <krait/view.h>

#include <array>

namespace krait {

// As a parameter, the memory of any object that lends items of just this type; they are writable
// unless Item is const. As a result, a `memoryview`. Copies refer to the same items.
template <class Item, size_t kDimensions>
struct Array {
  static_assert(std::is_arithmetic_v<Item> && sizeof(Item) <= 8, "a buffer holds plain numbers");
  using Lengths = std::array<int64_t, kDimensions>;

  // Of items that lie row by row.
  Array(Item* data, Lengths shape, std::shared_ptr<const void> owner = {})
      : data(data), shape(shape), owner(std::move(owner)) {
    int64_t step = sizeof(Item);
    for (size_t i = kDimensions; i-- > 0;) {
      strides[i] = step;
      if (shape[i] < 0 || __builtin_mul_overflow(step, shape[i], &step)) {
        throw std::invalid_argument("an array cannot have this shape");
      }
    }
  }

  // A new one.
  static Array zeros(Lengths shape) {
    Array array(nullptr, shape);
    const std::shared_ptr<Item[]> items(new Item[array.size()]());
    array.data = items.get();
    array.owner = items;
    return array;
  }

  size_t size() const {
    size_t count = 1;
    for (const int64_t length : shape) {
      count *= static_cast<size_t>(length);
    }
    return count;
  }

  // The indices are not checked.
  template <std::integral... Indices>
  requires(sizeof...(Indices) == kDimensions) Item& operator()(Indices... indices) const {
    int64_t offset = 0;
    [[maybe_unused]] const int64_t* stride = strides.data();
    ((offset += static_cast<int64_t>(indices) * *stride++), ...);
    using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
    return *reinterpret_cast<Item*>(reinterpret_cast<Byte*>(data) + offset);
  }

  Item* data;
  Lengths shape;
  Lengths strides{};                  // in bytes
  std::shared_ptr<const void> owner;  // keeps the items alive; any thread may drop it
};

namespace detail {

// As in the `struct` module.
template <class Item>
constexpr const char* format_of() {
  constexpr const char* kSigned[] = {"", "b", "h", "", "i", "", "", "", "q"};
  constexpr const char* kUnsigned[] = {"", "B", "H", "", "I", "", "", "", "Q"};
  if constexpr (std::is_same_v<Item, bool>) {
    return "?";
  } else if constexpr (std::is_floating_point_v<Item>) {
    return sizeof(Item) == sizeof(float) ? "f" : "d";
  } else {
    return std::is_signed_v<Item> ? kSigned[sizeof(Item)] : kUnsigned[sizeof(Item)];
  }
}

// Whether two formats are of one kind of number, in this machine's byte order.
inline bool is_same_kind(std::string_view format, char wanted) {
  format.remove_prefix(format.find_first_of("@=<") == 0 ? 1 : 0);
  for (const std::string_view kind : {"bhilqn", "BHILQN", "fd", "?"}) {
    if (kind.find(wanted) != std::string_view::npos) {
      return format.size() == 1 && kind.find(format[0]) != std::string_view::npos;
    }
  }
  return false;
}

// An Array of any type, as it is lent.
struct LentArray {
  LentArray() = default;

  template <class Item, size_t kDimensions>
  explicit LentArray(const Array<Item, kDimensions>& array)
      : data(const_cast<std::remove_const_t<Item>*>(array.data)),
        byte_count(array.size() * sizeof(Item)),
        item_size(sizeof(Item)),
        format(format_of<std::remove_const_t<Item>>()),
        is_writable(!std::is_const_v<Item>),
        shape(array.shape.begin(), array.shape.end()),
        strides(array.strides.begin(), array.strides.end()),
        owner(array.owner) {}

  template <class Item, size_t kExtent>
  explicit LentArray(std::span<Item, kExtent> items)
      : LentArray(Array<Item, 1>(items.data(), {static_cast<int64_t>(items.size())})) {
    can_move = kExtent == std::dynamic_extent;
  }

  void describe(KrView& view) const {
    view.data = data != nullptr ? data : view.data;
    view.byte_count = byte_count;
    view.item_size = item_size;
    view.format = format;
    view.writable = is_writable;
    view.dimension_count = static_cast<uint32_t>(shape.size());
    view.shape = shape.data();
    view.strides = strides.data();
  }

  void* data = nullptr;
  size_t byte_count = 0;
  size_t item_size = 1;
  const char* format = "B";
  bool is_writable = false;
  bool can_move = true;
  std::vector<int64_t> shape{0};
  std::vector<int64_t> strides{1};
  std::shared_ptr<const void> owner;
};

// Makes an instance of one of the binder's own small types, and the type at the first need.
template <class T>
KRAIT_PER_MODULE RefTo<T> create_helper(Thread& thread, const char* name) {
  static Value type;
  if (!type) {
    const KrTypeSpec spec = describe_native_type<T>(name, nullptr, 0);
    const Ref made = or_throw(thread, Ref(make_type(thread, &spec)));
    if constexpr (requires { &T::next; }) {
      TypeBuilder(thread, made).iterator(named<T::next>);
      or_throw(thread, Status(!is_raising(thread)));
    }
    type = made;
  }
  return RefTo<T>(or_throw(thread, create<T>(thread, type)));
}

// The Python object behind an Array that goes to Python, and behind one that has come from it.
struct ArrayLender : Object {
  Status lend_view(Thread& /*thread*/, uint32_t /*request*/, KrView& view) const {
    array.describe(view);
    return Ok;
  }

  LentArray array;
};

struct ArrayBorrower : Object {
  View view;
};

template <class Item, size_t kDimensions>
struct DefaultCast<Array<Item, kDimensions>> {
  static constexpr const char* kFormat = format_of<std::remove_const_t<Item>>();

  static std::string name() {
    return std::string(std::is_const_v<Item> ? "a " : "a writable ") + std::to_string(kDimensions) +
           "-dimensional buffer of '" + kFormat + "'";
  }
  static std::string annotation(Flow flow) {
    return flow == Flow::kToPython ? "memoryview" : "collections.abc.Buffer";
  }

  static std::optional<Array<Item, kDimensions>> from_python(Thread& thread, Value value) {
    const auto borrower = create_helper<ArrayBorrower>(thread, "krait.array_borrower");
    const View& view = borrower->view;
    const Status status =
        acquire_view(thread, value, KR_VIEW_STRIDES | KR_VIEW_FORMAT, &borrower->view);
    if (catch_exception(thread, TypeError)) {
      return std::nullopt;
    }
    or_throw(thread, status);
    if (view.dimension_count != kDimensions || view.item_size != sizeof(Item) ||
        !is_same_kind(view.format, kFormat[0]) || !(view.writable || std::is_const_v<Item>)) {
      throw CastError(TypeError, "must be " + name() + ", not a " +
                                     (view.writable ? "" : "read-only ") +
                                     std::to_string(view.dimension_count) +
                                     "-dimensional one of '" + view.format + "'");
    }
    Array<Item, kDimensions> array(static_cast<Item*>(view.data), {},
                                   std::make_shared<Held>(borrower));
    auto offsets = reinterpret_cast<uintptr_t>(view.data);
    for (size_t i = 0; i != kDimensions; ++i) {
      array.shape[i] = view.length(i);
      array.strides[i] = view.stride(i);
      offsets |= static_cast<uintptr_t>(array.strides[i]);
    }
    if (offsets % alignof(Item) != 0 && array.size() != 0) {
      throw CastError(ValueError, "must have aligned items");
    }
    return array;
  }

  static Ref to_python(Thread& thread, const Array<Item, kDimensions>& array) {
    if (!array.owner) {
      throw PythonError(ValueError, "a krait::Array that goes to Python needs an owner");
    }
    const auto lender = create_helper<ArrayLender>(thread, "krait.array");
    lender->array = LentArray(array);
    return import("builtins").attribute("memoryview")(Value(lender));
  }
};

// ---- Bound classes that lend memory ----

// What `buffer()` or its stand-in returns is a std::span or an Array.
struct CallsBuffer {
  template <class T>
  auto operator()(T& object) const -> decltype(object.buffer()) {
    return object.buffer();
  }
};

template <class T, class Lend>
concept Lends = requires(T& object) {
  LentArray(Lend()(object));
};

// While it lasts, the object stays with its instance; and is not changed, if its memory could move.
class BufferLoan {
 public:
  BufferLoan(Instance& self, LentArray array)
      : array(std::move(array)), self_(self), root_(self.root()) {
    ++self_.pins;
    root_.count_lent_buffers(this->array.can_move ? 1 : 0);
  }
  BufferLoan(const BufferLoan&) = delete;
  ~BufferLoan() {
    --self_.pins;
    root_.count_lent_buffers(array.can_move ? -1 : 0);
  }

  const LentArray array;

 private:
  Instance& self_;
  Instance& root_;
};

template <class T, class Lend>
LentArray array_of(Instance& self) {
  if (self.state == Instance::kEmpty) {
    return {};
  }
  const T* object = object_in<const T>(self);
  if (object == nullptr || self.is_temporary()) {
    throw CastError(BufferError, "cannot lend its memory, since C++ has only lent it");
  }
  LentArray array(Lend()(const_cast<T&>(*object)));
  if (array.can_move && self.root().changing_calls != 0) {
    throw CastError(BufferError, "cannot lend its memory during a call that may change it");
  }
  array.is_writable = array.is_writable && !self.is_const;
  return array;
}

template <class T, class Lend>
void add_lending(KrTypeSpec& spec) {
  spec.lend_view = [](KrThread* thread, KrObject* object, uint32_t /*request*/, KrView* view) {
    try {
      auto& self = *static_cast<Instance*>(object);
      auto* const loan = new BufferLoan(self, array_of<T, Lend>(self));
      loan->array.describe(*view);
      view->receipt = loan;
      return true;
    } catch (...) {
      raise_cpp_exception(*thread);
      return false;
    }
  };
  spec.return_view = [](KrObject* /*object*/, void* loan) {
    delete static_cast<BufferLoan*>(loan);
  };
}

}  // namespace detail
}  // namespace krait
