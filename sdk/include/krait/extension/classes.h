// Binding a C++ class. Each function returns the builder, so the calls can be chained.
#pragma once

#include <krait/extension/binding.h>

#include <iterator>
#include <span>

namespace krait {
namespace detail {

// By index, so that it stays safe if the container changes meanwhile.
template <class T>
struct IndexIterator : Object {
  Ref container;  // null at the end
  size_t index = 0;

  void traverse(Visitor& visit) { visit(container); }

  static Ref next(Thread& thread, IndexIterator& self) {
    if (self.container) {
      const T& items = self.container.template as<Instance<T>>().template get<const T>();
      if (self.index < static_cast<size_t>(std::end(items) - std::begin(items))) {
        return make_value(thread, std::begin(items)[self.index++]);
      }
    }
    self.container.reset();
    return Absent;
  }
};

// As in the `struct` module.
template <class Item>
constexpr const char* format_of() {
  static_assert(std::is_arithmetic_v<Item> && sizeof(Item) <= 8, "a buffer holds plain numbers");
  constexpr const char* kSigned[] = {"", "b", "h", "", "i", "", "", "", "q"};
  constexpr const char* kUnsigned[] = {"", "B", "H", "", "I", "", "", "", "Q"};
  if constexpr (std::is_floating_point_v<Item>) {
    return sizeof(Item) == sizeof(float) ? "f" : "d";
  } else {
    return std::is_signed_v<Item> ? kSigned[sizeof(Item)] : kUnsigned[sizeof(Item)];
  }
}

// A class lends memory if it has a method `buffer()` that returns a std::span of numbers.
template <class T>
concept Lender = requires(T object) {
  object.buffer().size_bytes();
};

template <Lender T>
void add_buffer(KrTypeSpec& spec) {
  using Span = decltype(std::declval<T&>().buffer());
  using Item = typename Span::value_type;
  static constexpr uint32_t kCanMove = Span::extent == std::dynamic_extent ? 1 : 0;
  spec.lend_buffer = [](KrObject* object, KrBuffer* buffer) {
    static Item nothing;
    auto& self = *static_cast<Instance<T>*>(object);
    const auto items =
        self.value ? std::span<const Item>(self.value->buffer()) : std::span<const Item>();
    buffer->data = items.empty() ? &nothing : const_cast<Item*>(items.data());
    buffer->size = items.size_bytes();
    buffer->item_size = sizeof(Item);
    buffer->format = format_of<Item>();
    buffer->writable = !std::is_const_v<typename Span::element_type>;
    self.lent_buffers += kCanMove;
  };
  spec.return_buffer = [](KrObject* object) {
    static_cast<Instance<T>*>(object)->lent_buffers -= kCanMove;
  };
}

template <class Operation>
struct Reflected {
  template <class Self, class Other>
  auto operator()(const Self& self, const Other& other) const
      -> decltype(Operation()(other, self)) {
    return Operation()(other, self);
  }
};

}  // namespace detail

template <class T>
class ClassBuilder {
 public:
  // `name` is "module.Name". It and `doc` must last as long as the process.
  ClassBuilder(Value module, const char* name, const char* doc) : module_(module) {
    if (!native_type<Instance>) {
      KrTypeSpec spec = describe_native_type<Instance>(
          name, doc, KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
      if constexpr (detail::Lender<T>) {
        detail::add_buffer<T>(spec);
      }
      native_type<Instance> = make_type(thread(), &spec);
      or_throw(thread(), Status(!is_raising(thread())));
    }
  }

  Value type() const { return native_type<Instance>; }

  // The constructor that takes these types: `init<"__init__(self, x, y=0)", double, double>()`.
  // Without one, Python code cannot make instances.
  template <detail::Literal kSignature, class... Parameters>
  const ClassBuilder& init(const char* doc = nullptr) const {
    static_assert(std::string_view(kSignature.text).starts_with("__init__(self"));
    TypeBuilder(thread(), type())
        .constructor("__new__(cls, /, *args, **kwargs)",
                     [](Thread& thread, Value cls, Arguments /*for __init__*/) {
                       return create<Instance>(thread, cls);
                     });
    or_throw(thread(), Status(!is_raising(thread())));
    return def<kSignature>(initialize<Parameters...>, doc);
  }

  // A method: a member function, or a callable that takes the object first.
  template <detail::Literal kSignature, class Callable>
  const ClassBuilder& def(Callable callable, const char* doc = nullptr) const {
    return add<kSignature>(std::move(callable), doc, KR_ROLE_METHOD);
  }

  template <detail::Literal kSignature, class Callable>
  const ClassBuilder& def_static(Callable callable, const char* doc = nullptr) const {
    return add<kSignature>(std::move(callable), doc, KR_ROLE_FUNCTION);
  }

  // A property that can only be read. The getter may also be a data member.
  template <detail::Literal kName, class Getter>
  const ClassBuilder& property(Getter getter, const char* doc = nullptr) const {
    return add<kName>(std::move(getter), doc, KR_ROLE_GETTER);
  }

  template <detail::Literal kName, class Getter, class Setter>
  requires(!std::is_convertible_v<Setter, const char*>) const ClassBuilder& property(
      Getter getter, Setter setter, const char* doc = nullptr) const {
    property<kName>(std::move(getter), doc);
    return add<kName>(std::move(setter), nullptr, KR_ROLE_SETTER);
  }

  // A data member that can be read and assigned.
  template <detail::Literal kName, class Field, class Class>
  const ClassBuilder& field(Field Class::*member, const char* doc = nullptr) const {
    const auto assign = [member](T& self, Field value) { std::swap(self.*member, value); };
    return property<kName>(member, assign, doc);
  }

  // Whichever arithmetic and comparisons C++ has between T and T, or T and one of `Others`.
  template <class... Others>
  const ClassBuilder& operators() const {
    arithmetic<"__add__(self, other)", "__radd__(self, other)", std::plus<>, Others...>();
    arithmetic<"__sub__(self, other)", "__rsub__(self, other)", std::minus<>, Others...>();
    arithmetic<"__mul__(self, other)", "__rmul__(self, other)", std::multiplies<>, Others...>();
    arithmetic<"__truediv__(self, other)", "__rtruediv__(self, other)", std::divides<>,
               Others...>();
    arithmetic<"__mod__(self, other)", "__rmod__(self, other)", std::modulus<>, Others...>();
    arithmetic<"__and__(self, other)", "__rand__(self, other)", std::bit_and<>, Others...>();
    arithmetic<"__or__(self, other)", "__ror__(self, other)", std::bit_or<>, Others...>();
    arithmetic<"__xor__(self, other)", "__rxor__(self, other)", std::bit_xor<>, Others...>();
    binary<"__eq__(self, other)", std::equal_to<>, T, Others...>();
    binary<"__ne__(self, other)", std::not_equal_to<>, T, Others...>();
    binary<"__lt__(self, other)", std::less<>, T, Others...>();
    binary<"__le__(self, other)", std::less_equal<>, T, Others...>();
    binary<"__gt__(self, other)", std::greater<>, T, Others...>();
    binary<"__ge__(self, other)", std::greater_equal<>, T, Others...>();
    if constexpr (std::is_invocable_v<std::negate<>, const T&>) {
      def<"__neg__(self)">([](const T& self) { return -self; });
    }
    if constexpr (std::is_default_constructible_v<std::hash<T>>) {
      def<"__hash__(self)">([](const T& self) { return std::hash<T>()(self); });
    } else if constexpr (std::is_invocable_v<std::equal_to<>, const T&, const T&>) {
      or_throw(thread(), define_attribute(thread(), type(), "__hash__", None));
    }
    return *this;
  }

  // `__iter__`, from `begin()` and `end()`. Without random access, it goes through a copy.
  const ClassBuilder& iterable() const {
    if constexpr (std::random_access_iterator<decltype(std::begin(std::declval<const T&>()))>) {
      using Iterator = detail::IndexIterator<T>;
      define_native_type<Iterator>(thread(), "iterator", nullptr).iterator(named<Iterator::next>);
      or_throw(thread(), Status(!is_raising(thread())));
      return def<"__iter__(self)">([](Value self) {
        RefTo<Iterator> iterator(or_throw(thread(), create<Iterator>(thread())));
        iterator->container = self;
        return Ref(iterator);
      });
    } else {
      return def<"__iter__(self)">([](const T& self) {
        const Ref list = or_throw(thread(), make_list(thread(), {}));
        for (const auto& item : self) {
          or_throw(thread(), list_append(thread(), list, make_value(thread(), item)));
        }
        return get_iterator(thread(), list);
      });
    }
  }

 private:
  using Instance = detail::Instance<T>;

  static Thread& thread() { return *current_thread(); }

  // Only once, since buffers and running methods may refer to the first object.
  template <class... Parameters>
  static void initialize(Value self, Parameters... arguments) {
    std::optional<T>& value = self.as<Instance>().value;
    if (value) {
      throw PythonError(TypeError, Cast<T>::name() + " cannot be initialized twice");
    }
    if constexpr (std::is_constructible_v<T, Parameters...> && !std::is_aggregate_v<T>) {
      value.emplace(std::forward<Parameters>(arguments)...);
    } else {
      value.emplace(T{std::forward<Parameters>(arguments)...});
    }
  }

  template <detail::Literal kSignature, class Callable>
  const ClassBuilder& add(Callable callable, const char* doc, KrFunctionRole role) const {
    detail::define_binding<kSignature, T>(type(), module_, std::move(callable), doc, role);
    return *this;
  }

  template <detail::Literal kSignature, detail::Literal kReflected, class Operation,
            class... Others>
  void arithmetic() const {
    binary<kSignature, Operation, T, Others...>();
    binary<kReflected, detail::Reflected<Operation>, Others...>();
  }

  template <detail::Literal kSignature, class Operation, class... Operands>
  void binary() const {
    if constexpr ((std::is_invocable_v<Operation, const T&, const Operands&> || ...)) {
      def<kSignature>([](const T& self, Value other) {
        Ref result = NotImplemented;
        (void)(apply<Operation, Operands>(self, other, result) || ...);
        return result;
      });
    }
  }

  template <class Operation, class Operand>
  static bool apply(const T& self, Value other, Ref& result) {
    if constexpr (std::is_invocable_v<Operation, const T&, const Operand&>) {
      if (const auto operand = Cast<Operand>::from_python(thread(), other)) {
        result = make_value(thread(), Operation()(self, static_cast<const Operand&>(*operand)));
        return true;
      }
    }
    return false;
  }

  Value module_;
};

}  // namespace krait
