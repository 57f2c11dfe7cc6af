// What the parts of `_curses` share.
#pragma once

#include <array>
#include <span>

#include "../support/curses_window.h"

namespace krait::curses {

// ---- Calls that take only numbers, and so are rows of a table ----

enum class Gives : uint8_t { kStatus, kNothing, kTruth, kNumber, kNumberOrError, kByte };

// A parameter that is named `flag` takes a truth value, and `attr` all 32 bits. One that has a
// default is then 1.
struct PlainCall {
  const char* signature;
  const char* doc;
  int (*function)(WINDOW* self, const int* numbers);
  Gives gives = Gives::kStatus;
};

// Methods of the window, or functions of the module that need `initscr`. The rows are static.
void define_plain_calls(const Builder& owner, std::span<const PlainCall> calls);

// ---- Arguments ----

// A row, a column or a count of them. curses adds these up unchecked, so one that no window can
// have is brought to just beyond what any can.
Result<int> to_place(Thread& thread, Value given);
Result<attr_t> to_attributes(Thread& thread, Value given);  // A_NORMAL if it is Absent
// An int, or bytes or a str of length 1. `window` has the encoding, and may be null.
Result<chtype> to_cell(Thread& thread, const Window* window, Value given);

// The arguments of a method that may start with `y, x`. Those that were left out are Absent.
struct Placed {
  std::optional<std::pair<int, int>> place;
  std::array<Value, 3> rest{Absent, Absent, Absent};

  // The method takes `fewest` more, and perhaps one after those if `has_option`.
  static Result<Placed> of(Thread& thread, const char* method, Items given, size_t fewest,
                           bool has_option = true);
  // Moves the cursor there, as C's `mv` functions do first.
  bool move(const Window& window) const {
    return !place || wmove(window.handle, place->first, place->second) != ERR;
  }
};

template <size_t kCount>
Result<std::array<int, kCount>> to_numbers(Thread& thread, Items given,
                                           Result<int> (*convert)(Thread&, Value) = to_place) {
  std::array<int, kCount> numbers{};
  for (size_t index = 0; index < std::min(kCount, given.size()); ++index) {
    numbers[index] = KR_TRY(convert(thread, given[index]));
  }
  return numbers;
}

// ---- Results ----

Ref make_numbers(Thread& thread, std::initializer_list<int64_t> numbers);
// Takes the handle over, and raises if that is null.
Ref make_window(Thread& thread, WINDOW* handle, const Window* parent = nullptr);
// Sets an attribute of `_curses` that is known only once the terminal is.
Status publish(Thread& thread, std::string_view name, int64_t number);

// The longest text that `getstr` and `instr` give.
inline constexpr int kLongestText = 2047;
Result<int> to_text_limit(Thread& thread, Value given);

void define_window(const TypeBuilder& type);
void define_drawing(const TypeBuilder& type);
void define_keyboard(const ModuleBuilder& module, const TypeBuilder& type);
void define_colors(const ModuleBuilder& module);
void define_terminal(const ModuleBuilder& module);
void define_curses_constants(const ModuleBuilder& module);
Status publish_line_characters(Thread& thread);

}  // namespace krait::curses
