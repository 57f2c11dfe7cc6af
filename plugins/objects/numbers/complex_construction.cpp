// Making a complex from a str, from another number or from two parts.
#include "numbers/float.h"

namespace krait {
namespace {

// Takes a term such as "+2.5" or "-j" off the front.
bool read_term(std::string_view& text, double& value, bool& is_imaginary) {
  const std::optional<double> number = read_double(text);
  value = number.value_or(text.starts_with('-') ? -1 : 1);
  if (!number && (text.starts_with('-') || text.starts_with('+'))) {
    text.remove_prefix(1);
  }
  is_imaginary = text.starts_with('j') || text.starts_with('J');
  text.remove_prefix(is_imaginary ? 1 : 0);
  return number || is_imaginary;
}

Ref parse(Thread& thread, Value str) {
  std::string ascii = KR_TRY(number_text(thread, str));
  if (!remove_underscores(ascii)) {
    return raise(thread, ValueError, "could not convert string to complex: {!r}", str);
  }
  if (ascii.starts_with('(') && ascii.ends_with(')')) {
    const Ref inside = KR_TRY(make_str(thread, ascii.substr(1, ascii.size() - 2)));
    ascii = KR_TRY(number_text(thread, inside));
  }
  std::string_view text = ascii;
  double first = 0;
  double second = 0;
  bool is_imaginary = false;
  if (read_term(text, first, is_imaginary)) {
    if (text.empty()) {
      return is_imaginary ? make_complex(thread, 0, first) : make_complex(thread, first, 0);
    }
    if (!is_imaginary && (text[0] == '+' || text[0] == '-') &&
        read_term(text, second, is_imaginary) && is_imaginary && text.empty()) {
      return make_complex(thread, first, second);
    }
  }
  return raise(thread, ValueError, "complex() arg is a malformed string");
}

Status deprecate(Thread& thread, const Ref& message) {
  return message ? warn(thread, builtin_exception(DeprecationWarning), message) : Error{};
}

// What `__complex__` returns, or the value itself if it has no such method.
Ref through_complex_method(Thread& thread, Value value) {
  const Ref method = KR_TRY(find_special_method(thread, value, "__complex__"_name));
  if (method.is_absent()) {
    return value;
  }
  Ref result = KR_TRY(call(thread, method, {}));
  if (!result.is<Complex>()) {
    return raise(thread, TypeError, "__complex__ returned non-complex (type {!t})", result);
  }
  if (!result.is_exact<Complex>()) {
    KR_TRY(deprecate(thread, format(thread,
                                    "__complex__ returned non-complex (type {!t}).  The ability to "
                                    "return an instance of a strict subclass of complex is "
                                    "deprecated, and may be removed in a future version of Python.",
                                    result)));
  }
  return result;
}

Ref from_number(Thread& thread, Value number) {
  if (number.is_exact<Complex>()) {
    return number;
  }
  if (number.is<Complex>()) {
    return make_complex(thread, number.as<Complex>().real, number.as<Complex>().imaginary);
  }
  return make_complex(thread, KR_TRY(to_double(thread, number)), 0);
}

Ref from_one(Thread& thread, Value value) {
  if (value.is_str()) {
    return parse(thread, value);
  }
  const Ref number = KR_TRY(through_complex_method(thread, value));
  if (!number.is<Complex>() && !is_real_number(number)) {
    return raise(thread, TypeError, "complex() argument must be a string or a number, not {!t}",
                 value);
  }
  return from_number(thread, number);
}

// `number` is what `given` stands for.
Status check_part(Thread& thread, const char* name, Value given, Value number) {
  if (is_real_number(given)) {
    return Ok;
  }
  const char* pattern = "complex() argument '{}' must be a real number, not {!t}";
  return number.is<Complex>() ? deprecate(thread, format(thread, pattern, name, given))
                              : raise(thread, TypeError, pattern, name, given);
}

// `first + second * 1j`. A complex part is deprecated, but still works.
Ref from_two(Thread& thread, Value first, Value second) {
  const Ref converted = KR_TRY(through_complex_method(thread, first));
  KR_TRY(check_part(thread, "real", first, converted));
  if (second.is_absent()) {
    return from_number(thread, converted);
  }
  KR_TRY(check_part(thread, "imag", second, second));
  const RefTo<Complex> left(KR_TRY(from_number(thread, converted)));
  const RefTo<Complex> right(KR_TRY(from_number(thread, second)));
  return make_complex(thread, second.is<Complex>() ? left->real - right->imaginary : left->real,
                      converted.is<Complex>() ? right->real + left->imaginary : right->real);
}

// A lone positional argument means more than the keyword `real` does, so this matches its own.
Ref from_arguments(Thread& thread, Arguments given) {
  if (given.size() == 1 && !given.keywords) {
    return from_one(thread, given[0]);
  }
  const Items names = given.keywords ? tuple_items(given.keywords) : Items();
  if (given.size() + names.size() > 2) {
    return raise(thread, TypeError, "complex() takes at most 2 arguments ({} given)",
                 given.size() + names.size());
  }
  Value parts[] = {Value::from_small_int(0), Absent};
  std::copy(given.begin(), given.end(), parts);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = KR_TRY(str_text(thread, names[i]));
    if (name != "real" && name != "imag") {
      return raise(thread, TypeError, "complex() got an unexpected keyword argument '{}'", name);
    }
    if (name == "real" && !given.empty()) {
      return raise(thread, TypeError,
                   "argument for complex() given by name ('real') and position (1)");
    }
    parts[name == "real" ? 0 : 1] = given[given.size() + i];
  }
  if (parts[0].is_exact_float() && parts[1].is_exact_float()) {
    return make_complex(thread, float_value(parts[0]), float_value(parts[1]));
  }
  return from_two(thread, parts[0], parts[1]);
}

Ref construct(Thread& thread, Value cls, Arguments given) {
  RefTo<Complex> exact(KR_TRY(from_arguments(thread, given)));
  if (cls == builtin<Complex>()) {
    return exact;
  }
  RefTo<Complex> instance = KR_TRY(allocate_as<Complex>(thread, cls));
  instance->real = exact->real;
  instance->imaginary = exact->imaginary;
  return instance;
}

}  // namespace

void define_complex_constructors(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.class_method("from_number(cls, number, /)", "Convert a number, but not a str.",
                    [](Thread& thread, Value cls, Value value) -> Ref {
                      const Ref number = value.is<Complex>()
                                             ? Ref(value)
                                             : KR_TRY(through_complex_method(thread, value));
                      Ref exact = KR_TRY(from_number(thread, number));
                      return cls == builtin<Complex>() ? exact : call(thread, cls, {exact});
                    });
}

}  // namespace krait
