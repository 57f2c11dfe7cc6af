// str.format and str.format_map.
#include "numbers/formatting.h"
#include "text/text.h"

namespace krait {
namespace {

// {name!conversion:specification}
struct Field {
  TextView name;
  uint32_t conversion = 0;
  TextView specification;
};

// The length of the text before the first of two characters.
size_t length_before(TextView text, uint32_t first, uint32_t second) {
  size_t length = 0;
  while (length < text.length && text[length] != first && text[length] != second) {
    ++length;
  }
  return length;
}

TextView take_front(TextView& text, size_t length) {
  return std::exchange(text, text.from(length)).slice(0, length);
}

Result<TextView> take_name(Thread& thread, TextView& rest) {
  for (size_t i = 0; i < rest.length; ++i) {
    const uint32_t character = rest[i];
    if (character == '}' || character == ':' || character == '!') {
      return take_front(rest, i);
    }
    if (character == '{') {
      return raise(thread, ValueError, "unexpected '{{' in field name");
    }
    if (character == '[') {
      i = std::min(rest.find(']', i), rest.length);
    }
  }
  return raise(thread, ValueError, "expected '}}' before end of string");
}

// `rest` starts after the opening brace.
Result<Field> take_field(Thread& thread, TextView& rest) {
  Field field;
  field.name = KR_TRY(take_name(thread, rest));
  if (rest[0] == '!') {
    if (rest.length == 1) {
      return raise(thread, ValueError, "end of string while looking for conversion specifier");
    }
    field.conversion = take_front(rest, 2)[1];
    if (!rest.empty() && rest[0] != '}' && rest[0] != ':') {
      return raise(thread, ValueError, "expected ':' after conversion specifier");
    }
  }
  size_t depth = 0;
  for (size_t i = 0; i < rest.length; ++i) {
    if (rest[i] == '}' && depth-- == 0) {
      field.specification = take_front(rest, i + 1).slice(std::min<size_t>(i, 1), i);
      return field;
    }
    depth += rest[i] == '{' ? 1 : 0;
  }
  return raise(thread, ValueError, "unmatched '{{' in format spec");
}

class Formatter {
 public:
  // With a mapping, there are no arguments.
  Formatter(Thread& thread, Arguments arguments, Value mapping)
      : thread_(thread), arguments_(arguments), mapping_(mapping) {}

  Ref run(const Str& pattern) {
    StrBuilder out;
    KR_TRY(expand(out, pattern, 0));
    return out.finish(thread_);
  }

 private:
  // A specification may hold fields, but theirs may not.
  static constexpr int kDeepest = 1;

  Status expand(StrBuilder& out, TextView rest, int depth) {
    if (depth > kDeepest) {
      return raise(thread_, ValueError, "Max string recursion exceeded");
    }
    while (true) {
      out.append(take_front(rest, length_before(rest, '{', '}')));
      if (rest.empty()) {
        return Ok;
      }
      const uint32_t brace = take_front(rest, 1)[0];
      if (!rest.empty() && rest[0] == brace) {
        out.append(take_front(rest, 1));
      } else if (brace == '}' || rest.empty()) {
        return raise(thread_, ValueError, "Single '{}' encountered in format string",
                     brace == '}' ? "}" : "{");
      } else {
        KR_TRY(write_field(out, KR_TRY(take_field(thread_, rest)), depth));
      }
    }
  }

  Status write_field(StrBuilder& out, Field field, int depth) {
    const Ref value = KR_TRY(convert(KR_TRY(resolve(field.name)), field.conversion));
    if (field.specification.find('{') == kNotFound) {
      return write_value(out, value, field.specification);
    }
    StrBuilder specification;
    KR_TRY(expand(specification, field.specification, depth + 1));
    return write_value(out, value, KR_TRY(specification.view(thread_)));
  }

  Status write_value(StrBuilder& out, Value value, TextView specification) {
    if (value.is_exact<Str>() || value.is_exact_int() || value.is_exact_float()) {
      if (specification.empty()) {
        return out.append_str(thread_, value);
      }
      if (value.is_str()) {
        return write_formatted_str(thread_, out, value, specification);
      }
      return value.is_float() ? write_formatted_float(thread_, out, value, specification)
                              : write_formatted_int(thread_, out, value, specification);
    }
    const Ref text = KR_TRY(str_from_view(thread_, specification));
    out.append(KR_TRY(format_value(thread_, value, text)));
    return Ok;
  }

  Ref convert(Value value, uint32_t conversion) {
    switch (conversion) {
      case 0:
        return value;
      case 'r':
        return repr_of(thread_, value);
      case 's':
        return str_of(thread_, value);
      case 'a':
        return ascii_of(thread_, value);
      default:
        return raise(thread_, ValueError, "Unknown conversion specifier {}",
                     KR_TRY(show_format_code(thread_, conversion)));
    }
  }

  // An argument, followed by any number of `.attribute` and `[key]`.
  Ref resolve(TextView path) {
    Ref value = KR_TRY(argument(take_front(path, length_before(path, '.', '['))));
    while (!path.empty()) {
      const uint32_t mark = take_front(path, 1)[0];
      if (mark != '.' && mark != '[') {
        return raise(thread_, ValueError,
                     "Only '.' or '[' may follow ']' in format field specifier");
      }
      const size_t length = mark == '.' ? length_before(path, '.', '[') : path.find(']');
      if (length == 0 || length == kNotFound) {
        return raise(thread_, ValueError, "{} in format string",
                     length == 0 ? "Empty attribute" : "Missing ']'");
      }
      const TextView step = take_front(path, length);
      if (mark == '.') {
        const Ref name = KR_TRY(intern_str(thread_, KR_TRY(str_from_view(thread_, step))));
        value = KR_TRY(get_attribute(thread_, value, name));
      } else {
        path = path.from(1);
        value = KR_TRY(get_item(thread_, value, KR_TRY(to_key(step))));
      }
    }
    return value;
  }

  // An int if the text is all digits, or else a str.
  Ref to_key(TextView text) {
    TextView rest = text;
    const int64_t number = KR_TRY(take_decimal(thread_, rest));
    return rest.empty() ? make_int(thread_, number) : str_from_view(thread_, text);
  }

  Ref argument(TextView name) {
    TextView rest = name;
    int64_t index = KR_TRY(take_decimal(thread_, rest));
    if (!rest.empty()) {
      return keyword(name);
    }
    if (name.empty() ? has_numbered_fields_ : next_index_ != 0) {
      const char* manual = "manual field specification";
      const char* automatic = "automatic field numbering";
      return raise(thread_, ValueError, "cannot switch from {} to {}",
                   name.empty() ? manual : automatic, name.empty() ? automatic : manual);
    }
    has_numbered_fields_ = !name.empty();
    index = name.empty() ? next_index_++ : index;
    if (mapping_) {
      return raise(thread_, ValueError, "Format string contains positional fields");
    }
    if (static_cast<size_t>(index) >= arguments_.size()) {
      return raise(thread_, IndexError,
                   "Replacement index {} out of range for positional args tuple", index);
    }
    return arguments_[index];
  }

  Ref keyword(TextView name) {
    const Items names = arguments_.keywords ? tuple_items(arguments_.keywords) : Items();
    for (size_t i = 0; i < names.size(); ++i) {
      if (name == names[i].as<Str>()) {
        return arguments_[arguments_.size() + i];
      }
    }
    const Ref key = KR_TRY(str_from_view(thread_, name));
    return mapping_ ? get_item(thread_, mapping_, key) : raise_with(thread_, KeyError, key);
  }

  Thread& thread_;
  Arguments arguments_;
  Value mapping_;
  int64_t next_index_ = 0;
  bool has_numbered_fields_ = false;
};

}  // namespace

void define_str_format_methods(const TypeBuilder& type) {
  type.method("format(self, /, *args, **kwargs)", "Fill the fields in braces from the arguments.",
              [](Thread& thread, Str& self, Arguments arguments) {
                return Formatter(thread, arguments, Value()).run(self);
              });
  type.method("format_map(self, mapping, /)", "Fill the fields in braces from a mapping.",
              [](Thread& thread, Str& self, Value mapping) {
                return Formatter(thread, Arguments(), mapping).run(self);
              });
}

}  // namespace krait
