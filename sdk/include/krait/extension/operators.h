// Python's operators and iteration, from those that a C++ class has.
#pragma once

#include <krait/extension/arrays.h>
#include <krait/extension/binding.h>

#include <iterator>

namespace krait::detail {

// Any value, which stubs describe as `Describe` says.
template <std::string (*kDescribe)(Flow), class Base = Ref>
struct Described : Base {
  explicit Described(Base value) : Base(std::move(value)) {}

  static std::string annotation(Flow flow) { return kDescribe(flow); }
};

// C++ may have an operator whose result nobody binds, and which is then never used.
template <class T>
std::string annotation_if_bound(Flow flow) {
  if constexpr (BoundClass<std::decay_t<T>>) {
    return record_of<std::decay_t<T>>.type ? CastOf<T>::name() : "typing.Any";
  } else {
    return annotation_of<T>(flow);
  }
}

template <class Operation>
struct Reflected {
  template <class Self, class Other>
  auto operator()(const Self& self, const Other& other) const
      -> decltype(Operation()(other, self)) {
    return Operation()(other, self);
  }
};

// Applies the operation to the first of `Operands` that the other value converts to.
template <class T, class Operation, class... Operands>
class BinaryOperator {
  template <class Operand>
  static constexpr bool kTakes = std::is_invocable_v<Operation, const T&, const Operand&>;

  template <class Operand>
  static void annotate_one(Flow flow, std::string& text) {
    if constexpr (kTakes<Operand>) {
      using R = std::invoke_result_t<Operation, const T&, const Operand&>;
      const std::string own = flow == Flow::kToPython ? annotation_if_bound<R>(flow)
                                                      : annotation_if_bound<Operand>(flow);
      text = text.empty() || text == own ? own : text + " | " + own;
    }
  }

  static std::string annotate(Flow flow) {
    if (flow == Flow::kFromPython && (std::is_same_v<Operation, std::equal_to<>> ||
                                      std::is_same_v<Operation, std::not_equal_to<>>)) {
      return "object";
    }
    std::string text;
    (annotate_one<Operands>(flow, text), ...);
    return text;
  }

  template <class Operand>
  KR_ALWAYS_INLINE static bool apply(Thread& thread, const T& self, Value other, Value& result) {
    if constexpr (kTakes<Operand>) {
      if (const auto operand = Cast<Operand>::from_python(thread, other)) {
        result =
            make_value(thread, Operation()(self, static_cast<const Operand&>(*operand))).leak();
        return true;
      }
    }
    return false;
  }

 public:
  static constexpr bool kExists = (kTakes<Operands> || ...);

  KR_ALWAYS_INLINE Described<annotate> operator()(const T& self, Described<annotate, Value> other,
                                                  Thread& thread) const {
    Value result = NotImplemented;
    (void)(apply<Operands>(thread, self, other, result) || ...);
    return Described<annotate>(Ref::adopt(result));
  }
};

// By index, so that it stays safe if the container changes meanwhile.
struct IndexIterator : Object {
  Ref container;  // null at the end
  size_t index = 0;
  Ref (*item_at)(Thread& thread, Value container, size_t index) = nullptr;  // Absent past the end

  void traverse(Visitor& visit) { visit(container); }

  static Ref next(Thread& thread, IndexIterator& self) {
    Ref item = self.container ? self.item_at(thread, self.container, self.index++) : Ref(Absent);
    if (item.is_absent()) {
      self.container.reset();
    }
    return item;
  }
};

// `__iter__`. Without random access, it goes through a copy.
template <class T, unsigned kOptions>
class Iterate {
  using Iterator = decltype(std::begin(std::declval<const T&>()));

  static std::string annotate(Flow flow) {
    return "collections.abc.Iterator[" + annotation_of<decltype(*std::declval<Iterator>())>(flow) +
           "]";
  }

  template <class Item>
  static Ref convert(Thread& thread, Item&& item, Value container) {
    if constexpr (kOptions == kResultKeepsArguments) {
      Ref copy = make_value(thread, std::forward<Item>(item));
      keep_alive(copy, {&container, 1});
      return copy;
    } else if constexpr (kOptions != 0) {
      return refer_to_result<kOptions>(thread, std::forward<Item>(item), container);
    } else {
      return make_value(thread, std::forward<Item>(item));
    }
  }

  static Ref item_at(Thread& thread, Value container, size_t index) {
    const T& items = from_python<T>(thread, container);
    const bool is_there = index < static_cast<size_t>(std::end(items) - std::begin(items));
    return is_there ? convert(thread, std::begin(items)[index], container) : Ref(Absent);
  }

 public:
  Described<annotate> operator()(Thread& thread, Value self) const {
    if constexpr (std::random_access_iterator<Iterator>) {
      auto iterator = create_helper<IndexIterator>(thread, "iterator");
      iterator->container = self;
      iterator->item_at = item_at;
      return Described<annotate>(std::move(iterator));
    } else {
      const Ref list = or_throw(thread, make_list(thread, {}));
      const T& items = from_python<T>(thread, self);
      for (const auto& item : items) {
        or_throw(thread, list_append(thread, list, convert(thread, item, self)));
      }
      return Described<annotate>(get_iterator(thread, list));
    }
  }
};

}  // namespace krait::detail
