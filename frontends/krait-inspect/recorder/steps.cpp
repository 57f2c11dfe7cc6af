#include "steps.h"

#include <unistd.h>

#include <cstdio>
#include <vector>

#include "display.h"

namespace krait::recorder {
namespace {

constexpr size_t kMostNames = 100;
constexpr size_t kMostCallers = 24;

std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\' || static_cast<uint8_t>(character) < ' ') {
      char escape[8];
      json.append(escape, std::snprintf(escape, sizeof escape, "\\u%04x", character));
    } else {
      json += character;
    }
  }
  return json + "\"";
}

std::string array(const std::vector<std::string>& items) {
  std::string json = "[";
  for (const std::string& item : items) {
    json.append(json.size() > 1 ? "," : "").append(item);
  }
  return json + "]";
}

std::string binding(Thread& thread, const std::string& name, Value value) {
  return array({quoted(name), quoted(display(thread, value))});
}

// What the runtime puts in every module would only hide what the program does.
bool is_boilerplate(Value name) {
  for (const Value each :
       {"__name__"_name, "__doc__"_name, "__package__"_name, "__loader__"_name, "__spec__"_name,
        "__file__"_name, "__cached__"_name, "__builtins__"_name}) {
    if (name == each) {
      return true;
    }
  }
  return false;
}

// Another kind of mapping could be read only by running its code. Of many names, the newest count.
std::vector<std::string> bindings_in(Thread& thread, Value mapping, bool is_module) {
  std::vector<std::pair<Value, Value>> entries;
  size_t cursor = 0;
  for (Value name, value; mapping.is_dict() && dict_next(mapping, &cursor, &name, &value);) {
    if (name.is_str() && !(is_module && is_boilerplate(name))) {
      entries.emplace_back(name, value);
    }
  }
  std::vector<std::string> bindings;
  const size_t omitted = entries.size() - std::min(entries.size(), kMostNames);
  if (omitted != 0) {
    bindings.push_back(array({quoted("…"), quoted(std::to_string(omitted) + " earlier names")}));
  }
  for (size_t i = omitted; i < entries.size(); ++i) {
    bindings.push_back(binding(thread, text_of(entries[i].first), entries[i].second));
  }
  return bindings;
}

std::string locals_of(Thread& thread, const KrFrame& frame) {
  const bool is_module = Value(frame.locals) == Value(frame.globals);
  std::vector<std::string> bindings = bindings_in(thread, is_module ? None : frame.locals, false);
  for (size_t i = 0; i < frame.code->variable_count && bindings.size() < kMostNames; ++i) {
    if (const Value value = frame.slots[i]) {
      bindings.push_back(binding(thread, text_of(frame.code->variable_names[i]), value));
    }
  }
  return array(bindings);
}

std::string stack_of(Thread& thread, const KrFrame& frame) {
  std::vector<std::string> values;
  for (const Value value : Items(frame.slots + frame.code->variable_count, frame.stack_depth)) {
    values.push_back(quoted(display(thread, value)));
  }
  return array(values);
}

// A code object is known by its address, which is what `id` gives.
std::string identity_of(const KrCode& code) {
  return std::to_string(Value(code).bits);
}

// The members that tell of the recorded calls which wait for this one, innermost first.
std::string callers_of(const KrFrame& frame) {
  std::vector<std::string> codes;
  std::vector<std::string> offsets;
  size_t depth = 0;
  for (const KrFrame* each = frame.caller; each != nullptr; each = each->caller) {
    if (each->backend == frame.backend && ++depth <= kMostCallers) {
      codes.push_back(identity_of(*each->code));
      offsets.push_back(std::to_string(2 * each->position));
    }
  }
  return "\"callers\":" + array(codes) + ",\"caller_offsets\":" + array(offsets) +
         ",\"depth\":" + std::to_string(depth);
}

}  // namespace

std::string describe_step(Thread& thread, const KrFrame& frame, uint32_t position,
                          Outcome outcome) {
  std::string note = outcome.verb != nullptr ? outcome.verb : "";
  note += outcome.subject ? " " + display(thread, outcome.subject) : "";
  // The inspector makes the standard output an unbuffered file, so its size is what was printed.
  const off_t printed = lseek(STDOUT_FILENO, 0, SEEK_CUR);
  return "{\"code\":" + identity_of(*frame.code) + ",\"offset\":" + std::to_string(2 * position) +
         ",\"note\":" + quoted(note) + "," + callers_of(frame) +
         ",\"stack\":" + stack_of(thread, frame) + ",\"locals\":" + locals_of(thread, frame) +
         ",\"globals\":" + array(bindings_in(thread, frame.globals, true)) +
         ",\"printed\":" + std::to_string(printed) + "}\n";
}

}  // namespace krait::recorder
