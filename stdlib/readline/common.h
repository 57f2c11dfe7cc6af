// What the parts of `readline` share. The library has one state for the whole process, so it is
// called only with the GIL, which is given up just while a key is awaited.
#pragma once

#include <krait/system.h>
#include <readline/history.h>
#include <readline/readline.h>

namespace krait {
namespace line_editing {

// A str as the library takes it. Also a parameter type.
struct Text {
  std::string bytes;

  char* data() { return bytes.data(); }

  static Result<Text> of(Thread& thread, Value str) {
    if (!str.is_str()) {
      return raise(thread, TypeError, "expected str, not {!t}", str);
    }
    return Text{KR_TRY(SystemText::of(thread, str)).text};
  }
};

// None for null.
inline Ref decode(Thread& thread, const char* text) {
  return text != nullptr ? decode_system_text(thread, text) : Ref(None);
}

// The file that `given` names; or, for None, no text, which means the library's default.
inline Result<SystemText> file_to_open(Thread& thread, Value given, Value fallback, Value mode) {
  const bool is_default = given.is_absent_or_none();
  SystemText file = is_default ? SystemText() : KR_TRY(SystemText::of(thread, given));
  KR_TRY(
      audit(thread, {"open"_name, is_default ? fallback : given, mode, Value::from_small_int(0)}));
  return file;
}

// For a function that returns zero or an error's number.
inline Status check_number(Thread& thread, int number) {
  return number == 0 ? Ok : os_error(thread, number);
}

// Adds a line that has been entered, unless it repeats the last or the program has said not to.
void remember_line(const char* line);

void define_history(const ModuleBuilder& module);
void define_hooks(const ModuleBuilder& module);

}  // namespace line_editing

template <>
struct Converter<line_editing::Text> : PassByValue<line_editing::Text> {
  static Status load(Thread& thread, Value value, line_editing::Text& out,
                     Parameter /*parameter*/) {
    out = KR_TRY(line_editing::Text::of(thread, value));
    return Ok;
  }
};

}  // namespace krait
