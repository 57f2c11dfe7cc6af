// std::function: from any callable, and to a native function.
#pragma once

#include <krait/extension/binding.h>

namespace krait {
namespace detail {

// "function(a, b, /)".
template <size_t kCount>
constexpr auto positional_signature() {
  static_assert(kCount <= KR_MOST_PARAMETERS);
  char text[sizeof "function(/)" + 3 * kCount] = "function(";
  char* next = text + sizeof "function(" - 1;
  for (size_t i = 0; i < kCount; ++i) {
    next = std::ranges::copy(std::array{static_cast<char>('a' + i), ',', ' '}, next).out;
  }
  std::ranges::copy(std::string_view(kCount != 0 ? "/)" : ")"), next);
  return Literal(text);
}

}  // namespace detail

template <class R, class... Parameters>
struct Cast<std::function<R(Parameters...)>> {
  using Function = std::function<R(Parameters...)>;
  using Callback = detail::Callback<R(Parameters...)>;

  static std::string name() { return "callable"; }
  static int cost(Thread& /*thread*/, Value value) {
    return is_callable(value) ? kConversion : kNoFit;
  }

  static std::string annotation(Flow flow) {
    [[maybe_unused]] const Flow back =
        flow == Flow::kToPython ? Flow::kFromPython : Flow::kToPython;
    const bool is_ignored = std::is_void_v<R> && flow == Flow::kFromPython;
    return "collections.abc.Callable[[" +
           detail::join({detail::annotation_of<Parameters>(back)...}, ", ") + "], " +
           (is_ignored ? "object" : detail::annotation_of<R>(flow)) + "]" +
           (flow == Flow::kToPython ? " | None" : "");
  }

  static std::optional<Function> from_python(Thread& /*thread*/, Value value) {
    if (!is_callable(value)) {
      return std::nullopt;
    }
    return Function(Callback{std::make_shared<detail::Held>(value)});
  }

  // An empty one gives None, and one that came from Python gives what it was.
  static Ref to_python(Thread& thread, Function function) {
    if (!function) {
      return None;
    }
    if (const auto* callback = function.template target<Callback>()) {
      return callback->callable->value();
    }
    constexpr auto kSignature = detail::positional_signature<sizeof...(Parameters)>();
    auto binding = detail::make_binding<kSignature, void, 0>(std::move(function));
    const KrClosureSpec spec = binding->describe();
    (void)binding.release();
    return or_throw(thread, make_closure(thread, None, &spec));
  }
};

}  // namespace krait
