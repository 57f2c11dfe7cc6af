// The signatures of native functions, which say how arguments reach the body.
#include <krait/signature.h>

#include "calls/natives.h"
#include "calls/spelling.h"
#include "model.h"
#include "text/text_view.h"

namespace krait {

struct Parameters {
  struct Parameter {
    std::string_view name;
    bool is_optional;
  };
  static constexpr size_t kMost = KR_MOST_PARAMETERS;

  Parameter named[kMost];
  size_t count = 0;
  size_t positional_only = 0;
  size_t positional = 0;
  size_t required_positional = 0;
  bool takes_rest = false;
  bool takes_keywords = false;
  bool has_too_many = false;
};

namespace {

// Every start does this for every built-in function, so it looks at each character once.
Parameters parse(const char* signature) {
  Parameters parameters;
  bool is_keyword_only = false;
  for (SignatureReader reader(signature); reader.advance();) {
    const std::string_view name = reader.name;
    const bool is_optional = !reader.default_value.empty();
    if (name == "/") {
      parameters.positional_only = parameters.count;
    } else if (name.starts_with("**")) {
      parameters.takes_keywords = true;
    } else if (name.starts_with('*')) {
      parameters.takes_rest = name.size() > 1;
      is_keyword_only = true;
    } else if (parameters.count == Parameters::kMost) {
      parameters.has_too_many = true;
    } else {
      parameters.named[parameters.count++] = {name, is_optional};
      parameters.positional += is_keyword_only ? 0 : 1;
      parameters.required_positional += is_keyword_only || is_optional ? 0 : 1;
    }
  }
  return parameters;
}

// A constructor is known to its callers by the name of its class.
std::string title_of(const Native& native) {
  const bool is_constructor = native.name == "__new__"_name || native.name == "__init__"_name;
  const Value name =
      is_constructor && native.owner.is_type() ? Value(native.owner.as<Type>().name) : native.name;
  return {static_cast<const char*>(name.as<Str>().data()), name.as<Str>().length};
}

// "list.append", "math.sqrt" or "len".
std::string full_title_of(const Native& native) {
  if (!native.owner.is_str() || native.owner == "builtins"_name) {
    return qualified_name_of(native);
  }
  return std::string(TextView(native.owner.as<Str>()).bytes()) + "." + qualified_name_of(native);
}

// Counts leave out `self`, as the caller sees them.
Error raise_wrong_count(Thread& thread, const Native& native, const Parameters& parameters,
                        size_t count) {
  const size_t hidden = native.role == KR_ROLE_FUNCTION ? 0 : 1;
  const size_t given = count - hidden;
  const size_t fewest = parameters.required_positional - hidden;
  const size_t most = parameters.positional - hidden;
  const bool is_exact = fewest == most && !parameters.takes_rest;
  const bool is_plain = parameters.positional_only == parameters.count;
  if (is_exact && most <= 1 && parameters.count == parameters.positional &&
      (is_plain || most == 0)) {
    return raise(thread, TypeError, "{}() takes {} ({} given)", full_title_of(native),
                 most == 0 ? "no arguments" : "exactly one argument", given);
  }
  const size_t limit = given < fewest ? fewest : most;
  const char* bound = given < fewest ? "at least " : "at most ";
  const char* plural = limit == 1 ? "" : "s";
  if (is_plain) {
    return raise(thread, TypeError, "{} expected {}{} argument{}, got {}", title_of(native),
                 is_exact ? "" : bound, limit, plural, given);
  }
  const bool has_keyword_only = parameters.count != parameters.positional;
  return raise(thread, TypeError, "{}() takes {}{} {}argument{} ({} given)", title_of(native),
               is_exact && (has_keyword_only || given < fewest) ? "exactly " : bound, limit,
               has_keyword_only || given < fewest ? "positional " : "", plural, given);
}

// Sorts a correct call's arguments into `values`, where there is neither `*args` nor `**kwargs`.
// It allocates nothing, and leaves all other calls, and the words for mistakes, to the Matcher.
bool match_plain_call(const Parameters& parameters, Arguments arguments, KrValue* values) {
  if (parameters.takes_rest || parameters.takes_keywords ||
      arguments.size() > parameters.positional) {
    return false;
  }
  for (size_t i = 0; i < parameters.count; ++i) {
    values[i] = i < arguments.size() ? arguments[i] : Absent;
  }
  const Value* given = arguments.end();
  for (const Value name : arguments.keywords ? tuple_items(arguments.keywords) : Items()) {
    const std::string_view text = TextView(name.as<Str>()).bytes();
    size_t index = std::max(parameters.positional_only, arguments.size());
    while (index < parameters.count && parameters.named[index].name != text) {
      ++index;
    }
    if (index == parameters.count || text.size() != name.as<Str>().length ||
        !Value(std::exchange(values[index], *given++)).is_absent()) {
      return false;
    }
  }
  for (size_t i = arguments.size(); i < parameters.count; ++i) {
    if (Value(values[i]).is_absent() && !parameters.named[i].is_optional) {
      return false;
    }
  }
  return true;
}

class Matcher {
 public:
  Matcher(Thread& thread, const Native& native, Arguments arguments)
      : thread_(thread),
        native_(native),
        parameters_(*native.parsed),
        arguments_(arguments),
        values_(parameters_.count + arguments.size() + keyword_count(arguments)) {}

  Ref call() {
    if (arguments_.keywords && !parameters_.takes_keywords &&
        parameters_.positional_only == parameters_.count) {
      return raise(thread_, TypeError, "{}() takes no keyword arguments", full_title_of(native_));
    }
    KR_TRY(match_positional());
    const size_t count = filled_;
    for (size_t i = 0; i < keyword_count(arguments_); ++i) {
      KR_TRY(match_keyword(tuple_items(arguments_.keywords)[i], arguments_.end()[i]));
    }
    KR_TRY(check_required());
    const Ref keywords = unmatched_.empty() ? Ref() : KR_TRY(make_tuple(thread_, unmatched_));
    return Ref::adopt(native_.call(thread_, values_.data(), count, keywords));
  }

 private:
  Status match_positional() {
    const size_t taken = std::min(arguments_.size(), parameters_.positional);
    if (taken < arguments_.size() && !parameters_.takes_rest) {
      return raise_wrong_count(thread_, native_, parameters_, arguments_.size());
    }
    for (; filled_ < parameters_.count; ++filled_) {
      values_[filled_] = filled_ < taken ? arguments_[filled_] : Absent;
    }
    for (const Value rest : arguments_.from(taken)) {
      values_[filled_++] = rest;
    }
    return Ok;
  }

  Status match_keyword(Value name, Value value) {
    const std::string_view text = KR_TRY(str_text(thread_, name));
    for (size_t i = parameters_.positional_only; i < parameters_.count; ++i) {
      if (parameters_.named[i].name != text) {
        continue;
      }
      if (!std::exchange(values_[i], value).is_absent()) {
        return raise(thread_, TypeError, "argument for {}() given by name ('{}') and position ({})",
                     title_of(native_), text, position_of(i));
      }
      return Ok;
    }
    if (!parameters_.takes_keywords) {
      return raise_unexpected(text);
    }
    unmatched_.push_back(name);
    values_[filled_++] = value;
    return Ok;
  }

  Error raise_unexpected(std::string_view name) const {
    std::vector<std::string_view> known;
    for (size_t i = parameters_.positional_only; i < parameters_.count; ++i) {
      known.push_back(parameters_.named[i].name);
    }
    return raise(thread_, TypeError, "{}() got an unexpected keyword argument '{}'{}",
                 title_of(native_), name, spelling_hint(name, known));
  }

  Status check_required() {
    for (size_t i = 0; i < parameters_.count; ++i) {
      if (!values_[i].is_absent() || parameters_.named[i].is_optional) {
        continue;
      }
      if (i < parameters_.positional_only) {
        return raise_wrong_count(thread_, native_, parameters_, arguments_.size());
      }
      return raise(thread_, TypeError, "{}() missing required argument '{}' (pos {})",
                   title_of(native_), parameters_.named[i].name, position_of(i));
    }
    return Ok;
  }

  size_t position_of(size_t index) const {
    return native_.role == KR_ROLE_FUNCTION ? index + 1 : index;
  }

  Thread& thread_;
  const Native& native_;
  const Parameters& parameters_;
  Arguments arguments_;
  CallValues values_;
  size_t filled_ = 0;
  std::vector<Value> unmatched_;
};

}  // namespace

Status study_signature(Thread& thread, Native& native) {
  const Parameters parameters = parse(native.signature);
  if (parameters.has_too_many) {
    return raise(thread, SystemError, "{}() has more than {} named parameters", native.name,
                 Parameters::kMost);
  }
  const bool has_keyword_only = parameters.count != parameters.positional;
  const bool requires_keyword =
      std::any_of(parameters.named + parameters.positional, parameters.named + parameters.count,
                  [](const Parameters::Parameter& parameter) { return !parameter.is_optional; });
  native.fewest_direct = requires_keyword ? UINT32_MAX : parameters.required_positional;
  native.most_direct =
      parameters.takes_rest && !has_keyword_only ? UINT32_MAX : parameters.positional;
  // With an optional parameter omitted, the body could not tell where the keywords' values start.
  native.forwards_keywords = parameters.takes_keywords &&
                             parameters.positional_only == parameters.count &&
                             parameters.required_positional == parameters.count;
  return Ok;
}

void forget_signature(Native& native) {
  delete std::exchange(native.parsed, nullptr);
}

Ref match_and_call(Thread& thread, Native& native, Arguments arguments) {
  if (native.parsed == nullptr) {
    native.parsed = new Parameters(parse(native.signature));
  }
  if (KrValue values[Parameters::kMost]; match_plain_call(*native.parsed, arguments, values)) {
    return Ref::adopt(native.call(thread, values, native.parsed->count));
  }
  return Matcher(thread, native, arguments).call();
}

void raise_wrong_argument(Thread& thread, const char* signature, size_t index, const char* expected,
                          Value value) {
  const std::string_view text = signature;
  const std::string_view name = text.substr(0, text.find('('));
  if (name == text) {
    raise(thread, TypeError, "{} must be {}, not {!t}", name, expected, value);
    return;
  }
  const Parameters parameters = parse(signature);
  const bool has_self = parameters.named[0].name == "self" || parameters.named[0].name == "cls";
  const size_t hidden = has_self ? 1 : 0;
  const char* actual = value.is_none() ? "None" : type_name(type_of(value));
  if (index >= parameters.positional_only && index < parameters.count) {
    raise(thread, TypeError, "{}() argument '{}' must be {}, not {}", name,
          parameters.named[index].name, expected, actual);
  } else if (parameters.count == hidden + 1) {
    raise(thread, TypeError, "{}() argument must be {}, not {}", name, expected, actual);
  } else {
    raise(thread, TypeError, "{}() argument {} must be {}, not {}", name, index + 1 - hidden,
          expected, actual);
  }
}

}  // namespace krait
