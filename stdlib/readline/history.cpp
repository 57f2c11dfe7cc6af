// The lines that have been entered, and the file that keeps them.
#include "common.h"

namespace krait::line_editing {
namespace {

bool remembers_lines = true;
int most_saved_lines = -1;

// `index` starts at zero.
const char* line_at(int64_t index) {
  return index >= 0 && index < history_length ? history_list()[index]->line : nullptr;
}

Status discard(Thread& thread, int index, HIST_ENTRY* entry) {
  if (index < 0) {
    return raise(thread, ValueError, "History index cannot be negative");
  }
  if (entry == nullptr) {
    return raise(thread, ValueError, "No history item at position {}", index);
  }
  free_history_entry(entry);
  return Ok;
}

// `write(file)` returns zero or an error's number.
template <class Write>
Status save(Thread& thread, Value given, Value mode, Write write) {
  const SystemText file = KR_TRY(file_to_open(thread, given, "~/.history"_name, mode));
  KR_TRY(check_number(thread, write(file.text)));
  if (most_saved_lines >= 0) {
    history_truncate_file(file.text, most_saved_lines);
  }
  return Ok;
}

Status append(Thread& thread, int count, Value given) {
  if (count < 0) {
    return raise(thread, ValueError, "nelements must be positive");
  }
  return save(thread, given, "a"_name,
              [&](const char* file) { return append_history(count, file); });
}

}  // namespace

void remember_line(const char* line) {
  const char* last = line_at(history_length - 1);
  if (remembers_lines && *line != '\0' && (last == nullptr || std::strcmp(last, line) != 0)) {
    add_history(line);
  }
}

void define_history(const ModuleBuilder& module) {
  using_history();
  module.function("add_history(string, /)", "Add a line to the history.",
                  [](Text line) { add_history(line.data()); });
  module.function("clear_history()", "Forget all lines.", [] { clear_history(); });
  module.function("get_current_history_length()", "Return how many lines the history has.",
                  [] { return history_length; });
  module.function("get_history_item(index, /)", "Return a line, counting from 1; or None.",
                  [](Thread& thread, int index) { return decode(thread, line_at(index - 1L)); });
  module.function(
      "remove_history_item(pos, /)", "Remove a line, counting from 0.",
      [](Thread& thread, int index) { return discard(thread, index, remove_history(index)); });
  module.function("replace_history_item(pos, line, /)", "Replace a line, counting from 0.",
                  [](Thread& thread, int index, Text line) {
                    return discard(thread, index,
                                   replace_history_entry(index, line.data(), nullptr));
                  });
  module.function("set_auto_history(enabled, /)", "Set whether entered lines go into the history.",
                  [](bool is_enabled) { remembers_lines = is_enabled; });
  module.function("get_history_length()", "Return the most lines that are saved, or -1.",
                  [] { return most_saved_lines; });
  module.function("set_history_length(length, /)", "Set that number. If negative, it is no limit.",
                  [](int length) { most_saved_lines = length; });
  module.function(
      "read_history_file(filename=None, /)", "Add the lines of a file, or of ~/.history.",
      [](Thread& thread, Value given) -> Status {
        const SystemText file = KR_TRY(file_to_open(thread, given, "~/.history"_name, "r"_name));
        return check_number(thread, read_history(file.text));
      });
  module.function(
      "write_history_file(filename=None, /)", "Save the history in a file.",
      [](Thread& thread, Value given) { return save(thread, given, "w"_name, write_history); });
  module.function("append_history_file(nelements, filename=None, /)",
                  "Add the last lines of the history to a file.", named<append>);
}

}  // namespace krait::line_editing
