// Reads the parameters of a signature such as "split(self, /, sep=None, *, limit=-1)".
#pragma once

#include <string_view>

namespace krait {

class SignatureReader {
 public:
  constexpr explicit SignatureReader(const char* signature) : next_(signature) {
    while (*next_ != '(' && *next_ != '\0') {
      ++next_;
    }
  }

  // Moves to the next parameter; false at the end. A slash and a lone star count as parameters.
  constexpr bool advance() {
    if (*next_ != '(' && *next_ != ',') {
      return false;
    }
    do {
      ++next_;
    } while (*next_ == ' ');
    name = read_name();
    default_value = *next_ == '=' ? read_default() : std::string_view();
    return !name.empty();
  }

  std::string_view name;           // with its stars
  std::string_view default_value;  // Python source; empty if there is none

 private:
  constexpr std::string_view read_name() {
    const char* start = next_;
    while (*next_ != ',' && *next_ != '=' && *next_ != ')' && *next_ != '\0') {
      ++next_;
    }
    return {start, next_};
  }

  // It may hold commas, in quotes or in brackets.
  constexpr std::string_view read_default() {
    const char* start = ++next_;
    for (int depth = 0; *next_ != '\0' && (depth > 0 || (*next_ != ',' && *next_ != ')'));) {
      const char character = *next_++;
      if (character == '\'' || character == '"') {
        skip_past(character);
      } else if (character == '(' || character == '[' || character == '{') {
        ++depth;
      } else if (character == ')' || character == ']' || character == '}') {
        --depth;
      }
    }
    return {start, next_};
  }

  constexpr void skip_past(char quote) {
    for (bool is_escaped = false; *next_ != '\0';) {
      const char character = *next_++;
      if (character == quote && !is_escaped) {
        return;
      }
      is_escaped = character == '\\' && !is_escaped;
    }
  }

  const char* next_;
};

}  // namespace krait
