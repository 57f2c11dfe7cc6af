// A KrCompileHost as a compiler stage written in C++ sees it.
//
// A failure throws Stopped, once the host knows the reason. `run_stage` catches it at the entry,
// since no exception may cross the ABI.
#pragma once

#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "krait/abi/compilation.h"

namespace krait::compiler {

struct Stopped {};

inline constexpr KrSpan kNoSpan = {-1, -1, -1, -1};

constexpr std::string_view view(KrText text) {
  return {text.data, text.size};
}
constexpr KrText text(std::string_view view) {
  return {view.data(), view.size()};
}

// The items of any list in the tree.
template <typename List>
auto each(const List& list) {
  return std::span(list.items, list.count);
}

inline std::string join(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (std::string_view part : parts) {
    joined += part;
  }
  return joined;
}

class Host {
 public:
  explicit Host(KrCompileHost* host) : host_(host) {}

  KrCompileHost* raw() const { return host_; }

  // Calls a host function that cannot fail, or whose zero is an answer.
  template <auto Function, typename... Arguments>
  auto ask(Arguments... arguments) const {
    return (host_->*Function)(host_, arguments...);
  }

  // Calls a host function that returns zero on failure.
  template <auto Function, typename... Arguments>
  auto require(Arguments... arguments) const {
    auto result = ask<Function>(arguments...);
    if (!result) {
      throw Stopped();
    }
    return result;
  }

  [[noreturn]] void fail(KrDiagnostic kind, std::string_view message, KrSpan span) const {
    host_->fail(host_, kind, text(message), span);
    throw Stopped();
  }

  [[noreturn]] void syntax_error(KrSpan span, std::initializer_list<std::string_view> parts) const {
    fail(KR_SYNTAX_ERROR, join(parts), span);
  }

  void warn(KrSpan span, std::initializer_list<std::string_view> parts) const {
    require<&KrCompileHost::warn>(text(join(parts)), span);
  }

  void check_stack() const {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < host_->stack_limit) [[unlikely]] {
      fail(KR_TOO_DEEP, "maximum recursion depth exceeded during compilation", kNoSpan);
    }
  }

  // Zeroed, and never destroyed.
  template <typename T>
  T* allocate(size_t count = 1) const {
    return count == 0 ? nullptr
                      : static_cast<T*>(require<&KrCompileHost::allocate>(sizeof(T) * count));
  }

  // A copy that lasts as long as the compilation.
  std::string_view keep(std::string_view original) const {
    char* copy = allocate<char>(original.size() + 1);
    original.copy(copy, original.size());
    return {copy, original.size()};
  }

  KrConstant none() const { return require<&KrCompileHost::make_singleton>(KR_CONSTANT_NONE); }
  KrConstant boolean(bool value) const {
    return require<&KrCompileHost::make_singleton>(value ? KR_CONSTANT_TRUE : KR_CONSTANT_FALSE);
  }
  KrConstant integer(int64_t value) const { return require<&KrCompileHost::make_int>(value); }
  KrConstant str(std::string_view value) const {
    return require<&KrCompileHost::make_str>(text(value));
  }
  KrConstant collection(KrConstantKind kind, std::span<const KrConstant> items) const {
    return require<&KrCompileHost::make_collection>(kind, items.data(), items.size());
  }
  KrConstant tuple(std::span<const KrConstant> items) const {
    return collection(KR_CONSTANT_TUPLE, items);
  }

  KrConstantKind kind_of(KrConstant constant) const {
    return ask<&KrCompileHost::kind_of>(constant);
  }
  bool is_true(KrConstant constant) const { return ask<&KrCompileHost::is_true>(constant); }
  std::string_view text_of(KrConstant constant) const {
    return checked(ask<&KrCompileHost::text_of>(constant));
  }
  std::string_view repr(KrConstant constant) const {
    return checked(ask<&KrCompileHost::repr>(constant));
  }
  std::span<const KrConstant> items_of(KrConstant tuple) const {
    size_t count = 0;
    const KrConstant* items = ask<&KrCompileHost::items_of>(tuple, &count);
    if (items == nullptr && count != 0) {
      throw Stopped();
    }
    return {items, count};
  }

 private:
  static std::string_view checked(KrText result) {
    if (result.data == nullptr) {
      throw Stopped();
    }
    return view(result);
  }

  KrCompileHost* host_;
};

// The result of `stage(Host)`, or zero if it stopped.
template <typename Stage>
auto run_stage(KrCompileHost* host, Stage stage) noexcept -> decltype(stage(Host(host))) {
  try {
    return stage(Host(host));
  } catch (const Stopped&) {
    return {};
  } catch (const std::bad_alloc&) {
    host->fail(host, KR_OUT_OF_MEMORY, text(""), kNoSpan);
    return {};
  }
}

}  // namespace krait::compiler
