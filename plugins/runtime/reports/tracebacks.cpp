// Lays out an exception as Python does: its causes, its traceback and then its message.
#include <unordered_set>

#include "reports/reports.h"
#include "reports/source_lines.h"

namespace krait {
namespace {

constexpr size_t kMostRepeats = 3;
constexpr size_t kDeepestGroup = 10;

// A line without its indentation, and carets under the characters from `start` up to `end`.
std::string quote(std::string_view line, int64_t start, int64_t end, bool marks_whole_line) {
  const size_t indentation = line.find_first_not_of(kIndentation);
  if (indentation == std::string_view::npos) {
    return {};
  }
  line = line.substr(indentation, line.find_last_not_of(" \t\r\n") + 1 - indentation);
  const int64_t width = characters_before(line, static_cast<int64_t>(line.size()));
  start = std::min<int64_t>(start - indentation, width);
  end = std::max(std::min<int64_t>(end - indentation, width), start + 1);
  std::string text = "    " + std::string(line) + "\n";
  if (start >= 0 && (marks_whole_line || end - start < width)) {
    text += std::string(4 + start, ' ') + std::string(end - start, '^') + "\n";
  }
  return text;
}

std::string indent(std::string_view text, std::string_view margin) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    result.append(margin).append(line);
    text.remove_prefix(line.size());
  }
  return result;
}

class Report {
 public:
  explicit Report(Thread& thread) : thread_(thread) {}

  // The chain is followed in a loop, since a program can make it as long as it likes.
  std::string describe_chain(Ref exception, size_t group_depth) {
    std::vector<std::string> parts;
    while (true) {
      seen_.insert(exception.bits);
      parts.push_back(describe_one(exception, group_depth));
      const auto& self = exception.as<ExceptionObject>();
      const bool has_cause = self.cause.is<ExceptionObject>();
      Ref earlier = has_cause || self.suppress_context ? self.cause : self.context;
      if (!earlier.is<ExceptionObject>() || seen_.contains(earlier.bits)) {
        break;
      }
      parts.emplace_back(
          has_cause ? "\nThe above exception was the direct cause of the following exception:\n\n"
                    : "\nDuring handling of the above exception, another exception occurred:\n\n");
      exception = std::move(earlier);
    }
    std::string text;
    std::for_each(parts.rbegin(), parts.rend(), [&](const std::string& part) { text += part; });
    return text;
  }

 private:
  // Null if it is missing, None or fails.
  Ref attribute(Value object, Value name) {
    Ref value = find_attribute(thread_, object, name);
    take_exception(thread_);
    return value.is_absent_or_none() ? Ref() : value;
  }

  int64_t number(Value object, Value name) {
    const Ref value = attribute(object, name);
    return value.is_small_int() ? value.small_int() : -1;
  }

  std::string text(Value value) { return text_or(thread_, value, "<unknown>"); }

  std::string describe_one(Value exception, size_t group_depth) {
    std::string result = describe_traceback(exception.as<ExceptionObject>().traceback);
    Ref message = exception;
    if (exception_matches(exception, builtin_exception(SyntaxError))) {
      result += describe_syntax_error(exception);
      message = attribute(exception, "msg"_name);
    }
    const std::string detail = text_or(thread_, message, "<exception str() failed>");
    result += name_of_class(type_of(exception)) + (detail.empty() ? "" : ": ") + detail + "\n";
    if (const Ref notes = attribute(exception, "__notes__"_name); notes.is_list()) {
      for (size_t i = 0; i < list_items(notes).size(); ++i) {
        result += text(Ref(list_items(notes)[i])) + "\n";
      }
    }
    if (exception_matches(exception, builtin_exception(BaseExceptionGroup))) {
      result += describe_members(attribute(exception, "exceptions"_name), group_depth + 1);
    }
    return result;
  }

  std::string name_of_class(const Ref& type) {
    const std::string module = text(attribute(type, "__module__"_name));
    const std::string name = text(attribute(type, "__qualname__"_name));
    return module == "builtins" || module == "__main__" ? name : module + "." + name;
  }

  std::string describe_members(const Ref& members, size_t depth) {
    if (!members.is_tuple() || depth > kDeepestGroup) {
      return "  | ...\n";
    }
    std::string result;
    size_t count = 0;
    for (const Value member : tuple_items(members)) {
      if (member.is<ExceptionObject>()) {
        result += "  +---------------- " + std::to_string(++count) + " ----------------\n";
        result += indent(describe_chain(member, depth), "  | ");
      }
    }
    return result + "  +------------------------------------\n";
  }

  std::string describe_syntax_error(Value error) {
    const int64_t line = number(error, "lineno"_name);
    if (line < 0) {
      return {};
    }
    const int64_t start = number(error, "offset"_name) - 1;
    const int64_t end =
        number(error, "end_lineno"_name) > line ? INT32_MAX : number(error, "end_offset"_name) - 1;
    return "  File \"" + text_or(thread_, attribute(error, "filename"_name), "<string>") +
           "\", line " + std::to_string(line) + "\n" +
           quote(text_or(thread_, attribute(error, "text"_name), ""), start, end, true);
  }

  std::string describe_traceback(Ref entry) {
    std::string result = entry.is<Traceback>() ? "Traceback (most recent call last):\n" : "";
    std::string previous;
    size_t repeats = 0;
    const auto end_repeats = [&] {
      if (const size_t count = std::exchange(repeats, 0); count > kMostRepeats) {
        result += "  [Previous line repeated " + std::to_string(count - kMostRepeats) +
                  (count == kMostRepeats + 1 ? " more time]\n" : " more times]\n");
      }
    };
    for (; entry.is<Traceback>(); entry = entry.as<Traceback>().next) {
      const Traceback& traceback = entry.as<Traceback>();
      const Code& code = traceback.frame.as<FrameObject>().code.as<Code>();
      const int64_t line = number(entry, "tb_lineno"_name);
      std::string heading = "  File \"" + text(code.parts.filename) + "\", line " +
                            std::to_string(line) + ", in " + text(code.parts.name) + "\n";
      if (heading != previous) {
        end_repeats();
      }
      if (++repeats <= kMostRepeats) {
        result += heading + quote_span(code, line, span_at(code, traceback.position()));
      }
      previous = std::move(heading);
    }
    end_repeats();
    return result;
  }

  std::string quote_span(const Code& code, int64_t line, KrSpan span) {
    const std::string source = line_of_file(thread_, code.parts.filename, line);
    if (span.line != line || span.column < 0) {
      return quote(source, -1, -1, false);
    }
    const int64_t end =
        span.end_line > line ? INT32_MAX : characters_before(source, span.end_column);
    return quote(source, characters_before(source, span.column), end, false);
  }

  Thread& thread_;
  std::unordered_set<uint64_t> seen_;
};

}  // namespace

std::string describe_exception(Thread& thread, Value exception) {
  return Report(thread).describe_chain(exception, 0);
}

}  // namespace krait
