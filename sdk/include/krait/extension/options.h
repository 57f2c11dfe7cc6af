// What may follow the callable in a binding, in any order: a docstring, and these options.
#pragma once

#include <type_traits>

namespace krait {
namespace detail {

enum Option : unsigned {
  kReturnsPart = 1 << 0,
  kReturnsStatic = 1 << 1,
  kReturnsOwned = 1 << 2,
  kKeepsArguments = 1 << 3,
  kResultKeepsArguments = 1 << 4,
  kReleasesGil = 1 << 5,
  kReturnsMember = 1 << 6,  // a part, which is const if its whole is
  kCopiesMember = 1 << 7    // the bound objects in it are const
};

template <unsigned kBits>
struct Options {};

template <class Extra>
inline constexpr unsigned kBitsOf = 0;
template <unsigned kBits>
inline constexpr unsigned kBitsOf<Options<kBits>> = kBits;

template <class T>
concept Extra = std::is_convertible_v<T, const char*> || kBitsOf<T>
!= 0;

template <Extra... Extras>
inline constexpr unsigned kOptionsIn = (kBitsOf<Extras> | ... | 0);

// Null if there is none.
template <Extra... Extras>
const char* doc_in(Extras... extras) {
  const char* doc = nullptr;
  [[maybe_unused]] const auto consider = [&]<class Each>(Each extra) {
    if constexpr (kBitsOf<Each> == 0) {
      doc = extra;
    }
  };
  (consider(extras), ...);
  return doc;
}

}  // namespace detail

// The result is a pointer or a reference, or a container of pointers, to what...
// ...the first argument owns, which is then kept alive;
inline constexpr detail::Options<detail::kReturnsPart> returns_part;
// ...outlives every use;
inline constexpr detail::Options<detail::kReturnsStatic> returns_static;
// ...was made with `new`, and is now Python's to delete.
inline constexpr detail::Options<detail::kReturnsOwned> returns_owned;

// The first argument's object stores pointers to the others, so it keeps them alive.
inline constexpr detail::Options<detail::kKeepsArguments> keeps_arguments;
// The result's object does, as a view or a cursor does.
inline constexpr detail::Options<detail::kResultKeepsArguments> result_keeps_arguments;

// Other threads run during the call. A function that waits for one that calls Python needs this.
inline constexpr detail::Options<detail::kReleasesGil> releases_gil;

namespace detail {

template <class... Parameters>
struct PickChanging {
  template <class R>
  constexpr auto operator()(R (*function)(Parameters...)) const {
    return function;
  }
  template <class R, class Class>
  constexpr auto operator()(R (Class::*method)(Parameters...)) const {
    return method;
  }
};

template <class... Parameters>
struct PickConst {
  template <class R, class Class>
  constexpr auto operator()(R (Class::*method)(Parameters...) const) const {
    return method;
  }
};

}  // namespace detail

// These pick one of C++'s overloads by its parameters: `overload<int>(&Table::find)`.
template <class... Parameters>
inline constexpr detail::PickChanging<Parameters...> overload;
template <class... Parameters>
inline constexpr detail::PickConst<Parameters...> const_overload;

}  // namespace krait
