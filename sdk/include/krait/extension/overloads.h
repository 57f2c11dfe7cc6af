// The data of a bound function, which no template need know the types of. Binding a name again adds
// an overload, and a call takes the one that its arguments suit best: the first, among equals.
#pragma once

#include <krait/extension/any.h>
#include <krait/signature.h>

#include <array>

namespace krait::detail {

struct Signature {
  struct Named {
    std::string_view name;
    std::string_view default_value;
  };

  constexpr explicit Signature(const char* source) : text(source), name(source) {
    name = name.substr(0, name.find('('));
    bool is_keyword_only = false;
    for (SignatureReader reader(source); reader.advance();) {
      is_plain = is_plain && reader.name.find_first_of(": ") == std::string_view::npos;
      if (reader.name == "/") {
        positional_only = count;
      } else if (reader.name.starts_with("**")) {
        takes_keywords = true;
      } else if (reader.name.starts_with('*')) {
        takes_positional = reader.name != "*";
        is_keyword_only = true;
      } else {
        named.at(count++) = {reader.name, reader.default_value};
        positional += is_keyword_only ? 0 : 1;
      }
    }
  }

  constexpr bool is_property() const { return name == text; }
  constexpr bool takes_rest() const { return takes_positional || takes_keywords; }

  // Such a method gives NotImplemented for an operand of a wrong type.
  constexpr bool is_binary_operator() const {
    if (count != 2 || !name.starts_with("__") || !name.ends_with("__")) {
      return false;
    }
    const std::string_view stem = name.substr(2, name.size() - 4);
    for (const std::string_view each :
         {"add",    "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift",
          "rshift", "and", "or",  "xor",    "eq",      "ne",       "lt",  "le",     "gt",  "ge"}) {
      if (stem == each || ((stem[0] == 'r' || stem[0] == 'i') && stem.substr(1) == each)) {
        return true;
      }
    }
    return false;
  }

  const char* text;
  std::string_view name;
  std::array<Named, KR_MOST_PARAMETERS> named{};
  size_t count = 0;
  size_t positional_only = 0;
  size_t positional = 0;
  bool takes_positional = false;  // `*args`
  bool takes_keywords = false;    // `**kwargs`
  bool is_plain = true;
};

struct ParameterType {
  const std::type_info* identity;  // null for the thread, and for `*args`
  int (*cost)(Thread& thread, Value value);
  std::string (*annotation)(Flow flow);
};

// The arguments of a call, in the order in which a body takes them: see KrNativeBody.
struct Arrangement {
  std::vector<Value> values;
  std::vector<Value> other_keywords;
};

class Overload {
 public:
  Overload(const char* text, KrClosureBody body, std::initializer_list<ParameterType> types,
           std::string (*result)(Flow))
      : signature(text), body(body), result(result) {
    for (const ParameterType& type : types) {
      if (type.identity != nullptr) {
        parameters.push_back(type);
      }
    }
  }
  Overload(const Overload&) = delete;
  virtual ~Overload() = default;

  // Null if the value is not one of this module's bindings.
  static Overload* behind(Value value) {
    const KrClosureSpec* spec = closure_spec(value);
    return spec != nullptr && spec->destroy == destroy ? static_cast<Overload*>(spec->data)
                                                       : nullptr;
  }

  // The closure for this overload and the earlier ones. Its strings last as long as this does.
  KrClosureSpec describe() {
    KrClosureSpec spec{sizeof spec, role, signature.text, doc ? doc->c_str() : nullptr,
                       body,        this, traverse,       destroy,
                       list};
    if (earlier != nullptr) {
      joint_signature_ = std::string(signature.name) +
                         (role == KR_ROLE_FUNCTION ? "(" : "(self, /, ") + "*args, **kwargs)";
      for (const Overload* each : in_order()) {
        joint_doc_ += (joint_doc_.empty() ? "" : "\n") + std::string(each->signature.text) +
                      (each->doc ? "\n    " + *each->doc : "");
      }
      spec.signature = joint_signature_.c_str();
      spec.doc = joint_doc_.c_str();
      spec.body = choose_and_call;
    }
    return spec;
  }

  // Whether no call could tell the two apart.
  bool hides(const Overload& other) const {
    const auto is_same = [&](size_t index) {
      return *parameters[index].identity == *other.parameters[index].identity &&
             (index < signature.positional ||
              signature.named[index].name == other.signature.named[index].name);
    };
    bool is_hidden = signature.count == other.signature.count &&
                     signature.takes_rest() == other.signature.takes_rest();
    for (size_t i = first_given(); is_hidden && i < signature.count; ++i) {
      is_hidden = is_same(i);
    }
    return is_hidden;
  }

  // These raise the error for an argument that does not suit its parameter.
  [[gnu::cold, gnu::noinline]] Error blame(Thread& thread, size_t index,
                                           const CastError& error) const {
    error.raise_about(thread, subject(index));
    return {};
  }
  [[gnu::cold, gnu::noinline]] Error blame_type(Thread& thread, size_t index,
                                                std::string (*expected)(), Value actual) const {
    return blame(thread, index, wrong_type("be", expected(), actual));
  }

  const Signature signature;
  const KrClosureBody body;
  std::string (*const result)(Flow flow);
  std::vector<ParameterType> parameters;
  std::vector<Ref> defaults;  // null where there is none
  KrFunctionRole role = KR_ROLE_FUNCTION;
  Value owner;  // the bound class, or null
  std::optional<std::string> doc;
  Ref earlier_function;  // which owns `earlier`
  const Overload* earlier = nullptr;
  const Overload* setter = nullptr;  // of the same property

 private:
  // "Vector.scale() argument 'factor'", for a complaint.
  [[gnu::cold]] std::string subject(size_t index) const {
    if (owner && index == 0 && (signature.is_property() || signature.named[0].name == "self")) {
      return "this " + owner_name();
    }
    return signature.is_property()
               ? title()
               : title() + "() argument '" + std::string(signature.named[index].name) + "'";
  }

  size_t first_given() const { return role == KR_ROLE_FUNCTION ? 0 : 1; }
  std::string owner_name() const { return std::strrchr(type_name(owner), '.') + 1; }

  std::string title() const {
    const std::string name(signature.name);
    if (!owner) {
      return name;
    }
    return name == "__init__" ? owner_name() : owner_name() + "." + name;
  }

  std::vector<const Overload*> in_order() const {
    std::vector<const Overload*> all = earlier != nullptr ? earlier->in_order() : decltype(all)();
    all.push_back(this);
    return all;
  }

  // ---- Choosing ----

  bool takes_as_given(const Arguments& given) const {
    return !given.keywords && given.size() <= signature.positional;
  }

  // False if there are too many arguments, or one comes twice or under an unknown name.
  bool arrange(Thread& thread, const Arguments& given, Arrangement& out) const {
    const size_t taken = std::min(given.size(), signature.positional);
    out.values.assign(given.begin(), given.begin() + taken);
    out.values.resize(signature.count, Absent);
    out.values.insert(out.values.end(), given.begin() + taken, given.end());
    const Value* value = given.end();
    for (const Value name : given.keywords ? tuple_items(given.keywords) : Items()) {
      const std::string_view text = or_throw(thread, str_text(thread, name));
      size_t index = signature.positional_only;
      while (index < signature.count && signature.named[index].name != text) {
        ++index;
      }
      if (index == signature.count) {
        out.other_keywords.push_back(name);
        out.values.push_back(*value++);
      } else if (!std::exchange(out.values[index], *value++).is_absent()) {
        return false;
      }
    }
    return (taken == given.size() || signature.takes_positional) &&
           (out.other_keywords.empty() || signature.takes_keywords);
  }

  int cost_of_values(Thread& thread, Items values) const {
    int total = values.size() > signature.count ? kAnyValue : kExactFit;
    for (size_t i = first_given(); i < signature.count && total < kNoFit; ++i) {
      if (i < values.size() && !values[i].is_absent()) {
        total += parameters[i].cost(thread, values[i]);
      } else if (!defaults[i]) {
        return kNoFit;
      }
    }
    return total;
  }

  int cost_of_call(Thread& thread, const Arguments& given) const {
    if (takes_as_given(given)) {
      return cost_of_values(thread, given);
    }
    Arrangement arranged;
    return arrange(thread, given, arranged) ? cost_of_values(thread, arranged.values) : kNoFit;
  }

  KrValue call(Thread& thread, const Arguments& given) const {
    const KrClosure closure{const_cast<Overload*>(this)};
    if (takes_as_given(given)) {
      return body(&thread, given.data(), given.size(), Value(), &closure);
    }
    Arrangement arranged;
    arrange(thread, given, arranged);
    const auto& [values, names] = arranged;
    const Ref keywords = names.empty() ? Ref() : or_throw(thread, krait::make_tuple(thread, names));
    return body(&thread, values.data(), values.size() - names.size(), keywords, &closure);
  }

  static KrValue choose_and_call(KrThread* thread, const KrValue* values, size_t count,
                                 KrValue keywords, const KrClosure* closure) noexcept {
    try {
      const Arguments given(values, count, keywords);
      const auto* latest = static_cast<const Overload*>(closure->data);
      const Overload* best = nullptr;
      int lowest = kNoFit - 1;
      for (const Overload* each = latest; each != nullptr; each = each->earlier) {
        if (const int cost = each->cost_of_call(*thread, given); cost <= lowest) {
          best = each;
          lowest = cost;
        }
      }
      return best != nullptr ? best->call(*thread, given) : latest->refuse(given);
    } catch (...) {
      raise_cpp_exception(*thread);
    }
    return Value();
  }

  [[gnu::cold]] Value refuse(const Arguments& given) const {
    if (signature.is_binary_operator() && given.size() == 2) {
      return NotImplemented;
    }
    const Items names = given.keywords ? tuple_items(given.keywords) : Items();
    std::string message = "no overload of " + title() + "() takes (";
    for (size_t i = first_given(); i < given.size() + names.size(); ++i) {
      message += i > first_given() ? ", " : "";
      message += i < given.size() ? "" : Any(names[i - given.size()]).str() + "=";
      message += type_name(type_of(given[i]));
    }
    message += "). There are:";
    for (const Overload* each : in_order()) {
      message += "\n  " + each->annotated();
    }
    throw PythonError(TypeError, message);
  }

  // ---- Describing ----

  // "scale(self, factor: float = 1.0) -> None".
  std::string annotated() const {
    std::string text = std::string(signature.name) + "(";
    if (signature.is_property()) {
      text += role == KR_ROLE_GETTER
                  ? "self"
                  : "self, value: " + parameters[1].annotation(Flow::kFromPython);
    }
    size_t index = 0;
    for (SignatureReader reader(signature.text); reader.advance();) {
      text += (text.back() == '(' ? "" : ", ") + std::string(reader.name);
      if (reader.name.starts_with('*') || reader.name == "/") {
        text += reader.name.size() > 1 ? ": typing.Any" : "";
      } else if (index++ >= first_given()) {
        text += ": " + parameters[index - 1].annotation(Flow::kFromPython);
        text += reader.default_value.empty() ? "" : " = " + std::string(reader.default_value);
      }
    }
    return text + ") -> " + result(Flow::kToPython);
  }

  static KrValue list(KrThread* thread, void* data) noexcept {
    try {
      const auto& latest = *static_cast<const Overload*>(data);
      std::vector<const Overload*> all = latest.in_order();
      if (latest.setter != nullptr) {
        all.push_back(latest.setter);
      }
      Ref rows = or_throw(*thread, make_list(*thread, {}));
      for (const Overload* each : all) {
        const Any row = Any::from(std::pair(each->annotated(), each->doc));
        or_throw(*thread, list_append(*thread, rows, row));
      }
      return rows.leak();
    } catch (...) {
      raise_cpp_exception(*thread);
    }
    return Value();
  }

  static void traverse(void* data, KrVisitor* visitor) {
    auto& self = *static_cast<Overload*>(data);
    auto& visit = *static_cast<Visitor*>(visitor);
    visit(self.earlier_function);
    for (Ref& each : self.defaults) {
      visit(each);
    }
  }

  KRAIT_PER_MODULE static void destroy(void* data) { delete static_cast<Overload*>(data); }

  std::string joint_signature_;
  std::string joint_doc_;
};

}  // namespace krait::detail
