// The standard containers, which are copied as they cross:
//
//   vector, deque, list         from any iterable but text; to a list
//   set, unordered_set          likewise; to a set
//   map, unordered_map          from and to a dict
//   pair, tuple, array          from a tuple or a list of that length; to a tuple
#pragma once

#include <krait/extension/casts.h>

#include <algorithm>
#include <tuple>

namespace krait {
namespace detail {

template <class T>
concept Collection = requires(T items, typename T::value_type item) {
  items.insert(items.end(), std::move(item));
  typename T::allocator_type;
}
&&!requires {
  typename T::traits_type;
};

template <class T>
concept Mapping = Collection<T> && requires {
  typename T::mapped_type;
};

template <class T>
concept TupleLike = requires {
  std::tuple_size<T>::value;
};

// The items are in a copy that is soon gone, so they must not be borrowed.
template <class T>
T item_from_python(Thread& thread, Value item) {
  static_assert(
      !std::is_same_v<T, Value> && !std::is_same_v<T, std::string_view> && !std::is_pointer_v<T>,
      "a container must own its items: use Any, std::string or a class by value");
  check_nested_parameter<T>();
  return from_python<T>(thread, item, "hold");
}

// Whether iterating over it leaves it as it was, and is sure to end.
inline bool is_builtin_collection(Value value) {
  return value.is_list() || value.is_tuple() || value.has_kind(KR_KIND_SET) ||
         value.has_kind(KR_KIND_FROZENSET);
}

// That of the item that suits least.
template <class Item>
int cost_of_items(Thread& thread, Value collection) {
  const Ref items = or_throw(thread, to_tuple(thread, collection));
  int worst = kExactFit;
  for (const Value item : tuple_items(items)) {
    worst = std::max(worst, cost_of<Item>(thread, item));
  }
  return worst;
}

inline bool is_iterable_of_items(Thread& thread, Value value) {
  return !value.is_str() && !value.is_bytes() && has_special(thread, value, "__iter__"_name);
}

}  // namespace detail

template <class T>
requires detail::Collection<T> &&(!detail::Mapping<T>)struct Cast<T> {
  using Item = typename T::value_type;
  static constexpr bool kIsSet = requires { typename T::key_type; };

  static std::string name() { return "an iterable of " + Cast<Item>::name(); }

  static std::string annotation(Flow flow) {
    const char* result = kIsSet ? "set[" : "list[";
    return (flow == Flow::kToPython ? result : "collections.abc.Iterable[") +
           detail::annotation_of<Item>(flow) + "]";
  }

  static int cost(Thread& thread, Value value) {
    if (detail::is_builtin_collection(value)) {
      return detail::cost_of_items<Item>(thread, value) + (value.is_list() != kIsSet ? 0 : 1);
    }
    return detail::is_iterable_of_items(thread, value) ? kAnyValue / 2 : kNoFit;
  }

  static std::optional<T> from_python(Thread& thread, Value value) {
    if (!detail::is_iterable_of_items(thread, value)) {
      return std::nullopt;
    }
    const Ref items = or_throw(thread, to_tuple(thread, value));
    T result;
    for (const Value item : tuple_items(items)) {
      result.insert(result.end(), detail::item_from_python<Item>(thread, item));
    }
    return result;
  }

  template <class Source = T, class Make = detail::MakeItem>
  static Ref to_python(Thread& thread, Source&& items, Make make = {}) {
    Ref result = or_throw(thread, kIsSet ? make_set(thread) : make_list(thread, {}));
    // A std::vector<bool> has no items to refer to.
    using Place = std::conditional_t<std::is_same_v<Item, bool>, bool, decltype(*items.begin())>;
    for (Place item : items) {
      const Ref value = make(thread, detail::item_to_pass<Source>(item));
      or_throw(thread,
               kIsSet ? set_add(thread, result, value) : list_append(thread, result, value));
    }
    return result;
  }
};

template <class T>
requires detail::Mapping<T>
struct Cast<T> {
  using Key = typename T::key_type;
  using Item = typename T::mapped_type;

  static std::string name() {
    return "dict[" + Cast<Key>::name() + ", " + Cast<Item>::name() + "]";
  }

  static std::string annotation(Flow flow) {
    return "dict[" + detail::annotation_of<Key>(flow) + ", " + detail::annotation_of<Item>(flow) +
           "]";
  }

  static int cost(Thread& thread, Value value) {
    if (!value.is_dict()) {
      return kNoFit;
    }
    const Ref items =
        or_throw(thread, call_method(thread, "values"_name, {builtin_type(KR_KIND_DICT), value}));
    return std::max(detail::cost_of_items<Key>(thread, value),
                    detail::cost_of_items<Item>(thread, items));
  }

  static std::optional<T> from_python(Thread& thread, Value value) {
    if (!value.is_dict()) {
      return std::nullopt;
    }
    const Ref copy = or_throw(thread, make_dict(thread));  // converting an item may run Python code
    or_throw(thread, dict_update(thread, copy, value));
    T result;
    size_t cursor = 0;
    for (Value key, item; dict_next(copy, &cursor, &key, &item);) {
      result.emplace(detail::item_from_python<Key>(thread, key),
                     detail::item_from_python<Item>(thread, item));
    }
    return result;
  }

  template <class Source = T, class Make = detail::MakeItem>
  static Ref to_python(Thread& thread, Source&& items, Make make = {}) {
    Ref result = or_throw(thread, make_dict(thread));
    for (auto&& [key, item] : items) {
      or_throw(thread, dict_set(thread, result, make(thread, key),
                                make(thread, detail::item_to_pass<Source>(item))));
    }
    return result;
  }
};

template <class T>
requires detail::TupleLike<T>
struct Cast<T> {
  static constexpr size_t kSize = std::tuple_size_v<T>;

  static std::string name() { return "a tuple of " + std::to_string(kSize); }

  static std::string annotation(Flow flow) {
    const auto list = [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return detail::join({detail::annotation_of<std::tuple_element_t<kIndices, T>>(flow)...},
                          ", ");
    };
    return kSize == 0 ? "tuple[()]" : "tuple[" + list(std::make_index_sequence<kSize>()) + "]";
  }

  static int cost(Thread& thread, Value value) {
    if (!value.is_tuple() && !value.is_list()) {
      return kNoFit;
    }
    const Ref copy = or_throw(thread, to_tuple(thread, value));
    const Items items = tuple_items(copy);
    const auto worst = [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return std::max({int{kExactFit}, detail::cost_of<std::tuple_element_t<kIndices, T>>(
                                           thread, items[kIndices])...});
    };
    return items.size() == kSize
               ? worst(std::make_index_sequence<kSize>()) + (value.is_tuple() ? 0 : 1)
               : kNoFit;
  }

  static std::optional<T> from_python(Thread& thread, Value value) {
    if (!value.is_tuple() && !value.is_list()) {
      return std::nullopt;
    }
    const Ref copy = or_throw(thread, to_tuple(thread, value));
    const Items items = tuple_items(copy);
    if (items.size() != kSize) {
      throw CastError(TypeError, "must hold " + std::to_string(kSize) + " items, not " +
                                     std::to_string(items.size()));
    }
    return from_items(thread, items, std::make_index_sequence<kSize>());
  }

  template <class Source = T, class Make = detail::MakeItem>
  static Ref to_python(Thread& thread, Source&& items, Make make = {}) {
    const auto pack = [&](auto&... each) {
      return krait::make_tuple(thread,
                               {Value(make(thread, detail::item_to_pass<Source>(each)))...});
    };
    return or_throw(thread, std::apply(pack, items));
  }

 private:
  template <size_t... kIndices>
  static T from_items(Thread& thread, Items items, std::index_sequence<kIndices...> /*indices*/) {
    return {
        detail::item_from_python<std::tuple_element_t<kIndices, T>>(thread, items[kIndices])...};
  }
};

}  // namespace krait
