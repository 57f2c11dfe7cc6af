// What a class's `traverse` may list beside an Any: smart pointers, std::function, and containers
// of them. What C++ shares with another holder is not shown, so it stays alive.
#pragma once

#include <krait/extension/callbacks.h>
#include <krait/extension/pointers.h>

namespace krait {

template <class T>
struct Holdings {
  template <class Holder>
  static void traverse(Holder& holder, Visitor& visit) {
    if constexpr (Traversable<T>) {
      holder.traverse(visit);
    } else if constexpr (detail::Mapping<T>) {
      for (auto& [key, item] : holder) {
        visit(item);
      }
    } else if constexpr (requires { holder.has_value(); }) {
      if (holder) {
        visit(*holder);
      }
    } else {
      static_assert(
          requires { holder.begin(); }, "the collector cannot look into this type");
      for (auto& item : holder) {
        visit(item);
      }
    }
  }
};

template <class T>
struct Holdings<std::unique_ptr<T>> {
  static void traverse(const std::unique_ptr<T>& pointer, Visitor& visit) {
    if (!pointer) {
      return;
    }
    if constexpr (std::is_polymorphic_v<T>) {
      const auto* link = dynamic_cast<const detail::OverriderLink*>(pointer.get());
      if (link != nullptr && link->held_half) {
        link->python_half->traverse_object(visit);
        return link->held_half->traverse(visit);
      }
    }
    if constexpr (Traversable<T>) {
      pointer->traverse(visit);
    }
  }
};

template <class T>
struct Holdings<std::shared_ptr<T>> {
  static void traverse(const std::shared_ptr<T>& pointer, Visitor& visit) {
    if (!pointer || pointer.use_count() != 1) {
      return;
    }
    if (const auto* share = std::get_deleter<detail::InstanceShare>(pointer)) {
      share->pin->traverse(visit);
    }
  }
};

template <class Signature>
struct Holdings<std::function<Signature>> {
  static void traverse(const std::function<Signature>& function, Visitor& visit) {
    const auto* callback = function.template target<detail::Callback<Signature>>();
    if (callback != nullptr && callback->callable.use_count() == 1) {
      callback->callable->traverse(visit);
    }
  }
};

}  // namespace krait
