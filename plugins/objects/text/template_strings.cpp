// The objects that a t-string makes.
#include "containers/common.h"

namespace krait {
namespace {

struct Interpolation : Object {
  Ref value;
  Ref expression;
  Ref conversion;
  Ref specification;

  void traverse(Visitor& visit) { visit(value, expression, conversion, specification); }
};

// Two tuples. There is a string before, between and after the interpolations.
struct Template : Object {
  Ref strings;
  Ref interpolations;

  void traverse(Visitor& visit) { visit(strings, interpolations); }
};

// Gathers strings and interpolations in any order, and joins neighbouring strings.
class TemplateParts {
 public:
  Status add(Thread& thread, Value part) {
    if (part.is_str()) {
      strings_.back() = KR_TRY(concatenate_strs(thread, {strings_.back(), part}));
    } else if (is_native<Interpolation>(part)) {
      interpolations_.emplace_back(part);
      strings_.emplace_back(""_name);
    } else {
      return raise(thread, TypeError,
                   "Template.__new__ *args need to be of type 'str' or 'Interpolation', got {!t}",
                   part);
    }
    return Ok;
  }

  Ref finish(Thread& thread) const {
    const Ref strings = KR_TRY(make_tuple(thread, strings_));
    return make_template(thread, strings, KR_TRY(make_tuple(thread, interpolations_)));
  }

 private:
  RefVector strings_{Ref(""_name)};
  RefVector interpolations_;
};

Ref construct_template(Thread& thread, Value /*cls*/, Arguments given) {
  TemplateParts parts;
  for (const Value part : given) {
    KR_TRY(parts.add(thread, part));
  }
  return parts.finish(thread);
}

// In order, without the empty strings.
std::vector<Value> parts_of(const Template& self) {
  const Items strings = tuple_items(self.strings);
  std::vector<Value> parts;
  for (size_t i = 0; i < strings.size(); ++i) {
    if (i != 0) {
      parts.push_back(tuple_items(self.interpolations)[i - 1]);
    }
    if (strings[i].as<Str>().length != 0) {
      parts.push_back(strings[i]);
    }
  }
  return parts;
}

Ref concatenate(Thread& thread, Template& self, Value other) {
  if (!is_native<Template>(other)) {
    return raise(thread, TypeError,
                 "can only concatenate string.templatelib.Template (not \"{!t}\") to "
                 "string.templatelib.Template",
                 other);
  }
  std::vector<Value> parts = parts_of(self);
  const std::vector<Value> more = parts_of(other.as<Template>());
  parts.insert(parts.end(), more.begin(), more.end());
  return construct_template(thread, None, Items(parts));
}

Ref values(Thread& thread, Template& self) {
  std::vector<Value> found;
  for (const Value interpolation : tuple_items(self.interpolations)) {
    found.push_back(interpolation.as<Interpolation>().value);
  }
  return make_tuple(thread, found);
}

Status expect_str(Thread& thread, const char* parameter, Value value) {
  if (!value.is_absent() && !value.is_str()) {
    return raise(thread, TypeError, "Interpolation() argument '{}' must be str, not {!t}",
                 parameter, value);
  }
  return Ok;
}

Ref construct_interpolation(Thread& thread, Value /*cls*/, Value value, Value expression,
                            Value conversion, Value specification) {
  KR_TRY(expect_str(thread, "expression", expression));
  size_t number = 0;
  if (!conversion.is_absent_or_none()) {
    KR_TRY(expect_str(thread, "conversion", conversion));
    const Str& letter = conversion.as<Str>();
    number = letter.length == 1 ? std::u32string_view(U"sra").find(letter.at(0)) + 1 : 0;
    if (number == 0) {
      return raise(thread, ValueError,
                   "Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'");
    }
  }
  KR_TRY(expect_str(thread, "format_spec", specification));
  return make_interpolation(thread, value, expression.or_else(""_name), number,
                            specification.or_else({}));
}

Ref reduce_template(Thread& thread, Template& self) {
  const Ref library = KR_TRY(import_module(thread, "string.templatelib"));
  const Ref rebuild = KR_TRY(get_attribute(thread, library, "_template_unpickle"_name));
  return make_reduction(thread, rebuild, {self.strings, self.interpolations});
}

void define_interpolation(Thread& thread) {
  const TypeBuilder type = define_type<Interpolation>(thread, "string.templatelib.Interpolation",
                                                      "One replacement field of a t-string.");
  make_generic(type);
  type.constructor("__new__(cls, /, value, expression='', conversion=None, format_spec='')",
                   named<construct_interpolation>);
  type.special("__reduce__(self, /)", [](Thread& thread, Interpolation& self) {
    return make_reduction(thread, class_of(self),
                          {self.value, self.expression, self.conversion, self.specification});
  });
  type.attribute("__match_args__", make_tuple(thread, {"value"_name, "expression"_name,
                                                       "conversion"_name, "format_spec"_name}));
  type.property("value", nullptr, [](Interpolation& self) { return self.value; });
  type.property("expression", nullptr, [](Interpolation& self) { return self.expression; });
  type.property("conversion", nullptr, [](Interpolation& self) { return self.conversion; });
  type.property("format_spec", nullptr, [](Interpolation& self) { return self.specification; });
  type.special("__repr__(self, /)", [](Thread& thread, Interpolation& self) {
    return format(thread, "Interpolation({!r}, {!r}, {!r}, {!r})", self.value, self.expression,
                  self.conversion, self.specification);
  });
}

bool alternate(Value strings, Value interpolations) {
  return strings.is_tuple() && interpolations.is_tuple() &&
         tuple_items(strings).size() == tuple_items(interpolations).size() + 1 &&
         std::ranges::all_of(tuple_items(strings), &Value::is_str) &&
         std::ranges::all_of(tuple_items(interpolations), is_native<Interpolation>);
}

}  // namespace

Ref make_interpolation(Thread& thread, Value value, Value source, uint32_t conversion,
                       Value specification) {
  const Value conversions[] = {None, "s"_name, "r"_name, "a"_name};
  RefTo<Interpolation> interpolation = KR_TRY(allocate<Interpolation>(thread));
  interpolation->value = value;
  interpolation->expression = source;
  interpolation->conversion = conversions[conversion % std::size(conversions)];
  interpolation->specification = specification ? specification : ""_name;
  return interpolation;
}

Ref make_template(Thread& thread, Value strings, Value interpolations) {
  if (!alternate(strings, interpolations)) {
    return raise(thread, SystemError, "bad bytecode: wrong parts for a template");
  }
  RefTo<Template> result = KR_TRY(allocate<Template>(thread));
  result->strings = strings;
  result->interpolations = interpolations;
  return result;
}

KR_AT_BOOT(thread) {
  define_interpolation(thread);
  const TypeBuilder type =
      define_type<Template>(thread, "string.templatelib.Template", "What a t-string makes.");
  make_generic(type);
  type.constructor("__new__(cls, /, *args)", named<construct_template>);
  type.special("__reduce__(self, /)", named<reduce_template>);
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.special("__iter__(self, /)", [](Thread& thread, Template& self) -> Ref {
    return get_iterator(thread, KR_TRY(krait::make_tuple(thread, parts_of(self))));
  });
  type.special("__repr__(self, /)", [](Thread& thread, Template& self) {
    return format(thread, "Template(strings={!r}, interpolations={!r})", self.strings,
                  self.interpolations);
  });
  type.property("strings", nullptr, [](Template& self) { return self.strings; });
  type.property("interpolations", nullptr, [](Template& self) { return self.interpolations; });
  type.property("values", "The value of each interpolation.", named<values>);
}

}  // namespace krait
