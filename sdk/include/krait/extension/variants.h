// std::variant. An argument becomes the alternative that it suits best: the first, among equals.
#pragma once

#include <krait/extension/objects.h>

#include <algorithm>
#include <array>
#include <variant>

namespace krait::detail {

template <>
struct DefaultCast<std::monostate> {
  static std::string name() { return "None"; }
  static std::string annotation(Flow /*flow*/) { return name(); }
  static std::optional<std::monostate> from_python(Thread& /*thread*/, Value value) {
    return value.is_none() ? std::optional(std::monostate()) : std::nullopt;
  }
  static Ref to_python(Thread& /*thread*/, std::monostate /*nothing*/) { return None; }
};

template <class... Alternatives>
struct DefaultCast<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;

  static std::string name() { return join({Cast<Alternatives>::name()...}, " or "); }
  static std::string annotation(Flow flow) {
    return join({annotation_of<Alternatives>(flow)...}, " | ");
  }
  static int cost(Thread& thread, Value value) {
    return std::min({cost_of<Alternatives>(thread, value)...});
  }

  static std::optional<Variant> from_python(Thread& thread, Value value) {
    const std::array costs{cost_of<Alternatives>(thread, value)...};
    const auto best = std::ranges::min_element(costs);
    if (*best >= kNoFit) {
      return std::nullopt;
    }
    return convert(thread, value, static_cast<size_t>(best - costs.begin()));
  }

  template <class Source = Variant, class Make = MakeItem>
  static Ref to_python(Thread& thread, Source&& variant, Make make = {}) {
    return std::visit([&](auto& held) { return make(thread, item_to_pass<Source>(held)); },
                      variant);
  }

 private:
  template <size_t kIndex = 0>
  static Variant convert(Thread& thread, Value value, size_t index) {
    if constexpr (kIndex + 1 < sizeof...(Alternatives)) {
      if (index != kIndex) {
        return convert<kIndex + 1>(thread, value, index);
      }
    }
    using Alternative = std::variant_alternative_t<kIndex, Variant>;
    check_nested_parameter<Alternative>();
    return Variant(std::in_place_index<kIndex>, krait::from_python<Alternative>(thread, value));
  }
};

}  // namespace krait::detail
