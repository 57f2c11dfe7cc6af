// PyArg_ParseTupleAndKeywords and its family, for arguments that may be given by name.
#include "api/arguments/units.h"
#include "api/containers/containers.h"

extern "C" {

PyAPI_FUNC(int)
    _PyArg_ParseStackAndKeywords(PyObject* const*, Py_ssize_t, PyObject*, _PyArg_Parser*, ...);
PyAPI_FUNC(PyObject* const*)
    _PyArg_UnpackKeywords(PyObject* const*, Py_ssize_t, PyObject*, PyObject*, _PyArg_Parser*, int,
                          int, int, int, PyObject**);
}

using namespace krait;
using namespace krait::cpython;

namespace {

// Parameters come in this order: positional only, either way, and by name only.
struct Signature {
  Signature(const char* function, const char* const* names) : function(function), names(names) {
    for (; names[count] != nullptr; ++count) {
      unnamed += *names[count] == '\0' ? 1 : 0;
    }
    required = count;
    positional = count;
  }

  const char* function;  // may be null
  const char* const* names;
  Py_ssize_t count = 0;
  Py_ssize_t unnamed = 0;
  Py_ssize_t required;    // how many of the first ones are
  Py_ssize_t positional;  // likewise
  bool has_optional = false;
  bool takes_more = false;
};

// Finds the argument for each parameter in turn.
class Matcher {
 public:
  // The keywords are in `dict`; or `names` has theirs, and their values follow the others in
  // memory. Either may be null.
  Matcher(Objects positional, PyObject* dict, PyObject* names) : positional_(positional) {
    PyObject* name = nullptr;
    PyObject* value = nullptr;
    keywords_.reserve(dict != nullptr ? PyDict_Size(dict) : 0);
    for (Py_ssize_t cursor = 0;
         dict != nullptr && PyDict_Next(dict, &cursor, &name, &value) != 0;) {
      keywords_.push_back({Owned::retain(name), Owned::retain(value)});
    }
    for (Py_ssize_t i = 0; names != nullptr && i < Py_SIZE(names); ++i) {
      keywords_.push_back({Owned::retain(array_of(names)[i]),
                           Owned::retain(positional.data()[positional.size() + i])});
    }
  }

  bool check_counts(const Signature& signature) const {
    const Py_ssize_t given = std::ssize(positional_);
    const Py_ssize_t total = given + std::ssize(keywords_);
    if (total > signature.count && !signature.takes_more) {
      return refuse(TypeError, "{} takes at most {} {}argument{} ({} given)",
                    title_of(signature.function), signature.count, given == 0 ? "keyword " : "",
                    plural(signature.count), total);
    }
    const Py_ssize_t fewest = std::min(signature.unnamed, signature.required);
    const Py_ssize_t most = signature.takes_more ? PY_SSIZE_T_MAX : signature.positional;
    if (given >= fewest && given <= most) [[likely]] {
      return true;
    }
    if (most == 0) {
      return refuse(TypeError, "{} takes no positional arguments", title_of(signature.function));
    }
    const bool is_exact = given < fewest ? fewest == most : !signature.has_optional;
    const char* const bound = given < fewest ? "at least" : "at most";
    const Py_ssize_t limit = given < fewest ? fewest : most;
    return refuse(TypeError, "{} takes {} {} positional argument{} ({} given)",
                  title_of(signature.function), is_exact ? "exactly" : bound, limit, plural(limit),
                  given);
  }

  // Whether no argument is left for the parameters from this one on.
  bool is_spent(Py_ssize_t index) const {
    return index >= std::ssize(positional_) && keywords_.empty();
  }

  // Borrowed from the call; null if it was not given.
  PyObject* take(const Signature& signature, Py_ssize_t index) {
    if (index < std::min(std::ssize(positional_), signature.positional)) {
      return positional_[index];
    }
    const auto found = index >= signature.unnamed ? find(signature.names[index]) : keywords_.end();
    if (found == keywords_.end()) {
      return nullptr;
    }
    PyObject* const value = found->value;
    keywords_.erase(found);
    return value;
  }

  bool check_leftovers(const Signature& signature) {
    if (keywords_.empty()) [[likely]] {
      return true;
    }
    for (Py_ssize_t i = signature.unnamed; i < signature.count; ++i) {
      if (find(signature.names[i]) != keywords_.end()) {
        return refuse(TypeError, "argument for {} given by name ('{}') and position ({})",
                      title_of(signature.function), signature.names[i], i + 1);
      }
    }
    api([&](Thread& thread, Value name) { return raise_unknown(thread, signature, name); },
        keywords_.front().name.get());
    return false;
  }

 private:
  struct Keyword {
    Owned name;
    Owned value;
  };

  std::vector<Keyword>::iterator find(const char* name) {
    return std::ranges::find_if(keywords_, [&](const Keyword& keyword) {
      return PyUnicode_Check(keyword.name.get()) && PyUnicode_EqualToUTF8(keyword.name, name) != 0;
    });
  }

  static Status raise_unknown(Thread& thread, const Signature& signature, Value name) {
    if (!name.is_str()) {
      return raise(thread, TypeError, "keywords must be strings");
    }
    const Ref known = KR_TRY(make_list(thread, {}));
    for (Py_ssize_t i = signature.unnamed; i < signature.count; ++i) {
      KR_TRY(list_append(thread, known, KR_TRY(make_str(thread, signature.names[i]))));
    }
    const Ref suggest =
        KR_TRY(import_attribute(thread, "_suggestions", "_generate_suggestions"_name));
    Ref nearest = call(thread, suggest, {known, name});
    if (!nearest) {
      KR_TRY(Status(catch_exception(thread, UnicodeEncodeError)));
      nearest = None;
    }
    return raise(thread, TypeError,
                 nearest.is_none()
                     ? "{} got an unexpected keyword argument '{}'"
                     : "{} got an unexpected keyword argument '{}'. Did you mean '{}'?",
                 title_of(signature.function, "this function"), name, nearest);
  }

  Objects positional_;
  std::vector<Keyword> keywords_;  // those not yet taken
};

int refuse_missing(const Signature& signature, Py_ssize_t index) {
  return refuse(TypeError, "{} missing required argument '{}' (pos {})",
                title_of(signature.function), signature.names[index], index + 1);
}

// Finds the marks '|' and '$'. Returns what is wrong with them or with the names, or null.
const char* read_marks(const char* format, Signature& signature) {
  bool has_dollar = false;
  for (Py_ssize_t index = 0; !ends_units(*format) && index < signature.count;) {
    if (*format == '|' && (std::exchange(signature.has_optional, true) || has_dollar)) {
      return has_dollar ? "Invalid format string ($ before |)"
                        : "Invalid format string (| specified twice)";
    }
    if (*format == '$' && std::exchange(has_dollar, true)) {
      return "Invalid format string ($ specified twice)";
    }
    if (*format == '|' || *format == '$') {
      (*format++ == '|' ? signature.required : signature.positional) = index;
    } else if (index < signature.unnamed && *signature.names[index] != '\0') {
      return "Empty keyword parameter name";
    } else {
      format = end_of_unit(format);
      ++index;
    }
  }
  return signature.positional < signature.unnamed ? "Empty parameter name after $" : nullptr;
}

// Some extensions list more or fewer names than units, which shows only if a call gets that far.
int parse(Objects positional, PyObject* dict, PyObject* given_names, const char* format,
          const char* const* names, va_list targets) try {
  UnitReader reader(format, targets);
  Signature signature(reader.ending(':'), names);
  if (const char* const fault = read_marks(format, signature)) {
    return refuse(SystemError, "{}", fault);
  }
  Matcher matcher(positional, dict, given_names);
  if (!matcher.check_counts(signature)) {
    return 0;
  }
  Py_ssize_t index = 0;
  for (; index < signature.count && (index < signature.required || !matcher.is_spent(index));
       ++index) {
    reader.accept('|');
    reader.accept('$');
    if (ends_units(*reader.rest())) {
      return refuse(SystemError, "More keyword list entries ({}) than format specifiers ({})",
                    signature.count, index);
    }
    if (PyObject* const argument = matcher.take(signature, index)) {
      if (!reader.read(argument, index + 1)) {
        return 0;
      }
    } else if (index < signature.required) {
      return refuse_missing(signature, index);
    } else {
      reader.skip();
    }
  }
  if (const char next = *reader.rest();
      index == signature.count && !ends_units(next) && next != '|' && next != '$') {
    return refuse(SystemError,
                  "more argument specifiers than keyword list entries (remaining format:'{}')",
                  reader.rest());
  }
  if (!matcher.check_leftovers(signature)) {
    return 0;
  }
  reader.keep();
  return 1;
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
  return 0;
}

}  // namespace

int PyArg_VaParseTupleAndKeywords(PyObject* arguments, PyObject* keywords, const char* format,
                                  const char* const* names, va_list targets) {
  if (arguments == nullptr || !PyTuple_Check(arguments) || format == nullptr || names == nullptr ||
      (keywords != nullptr && !PyDict_Check(keywords))) {
    fail_bad_call();
    return 0;
  }
  return parse(array_of(arguments), keywords, nullptr, format, names, targets);
}

int PyArg_ParseTupleAndKeywords(PyObject* arguments, PyObject* keywords, const char* format,
                                const char* const* names, ...) {
  va_list targets;
  va_start(targets, names);
  const int outcome = PyArg_VaParseTupleAndKeywords(arguments, keywords, format, names, targets);
  va_end(targets);
  return outcome;
}

int _PyArg_ParseTupleAndKeywordsFast(PyObject* arguments, PyObject* keywords, _PyArg_Parser* parser,
                                     ...) {
  va_list targets;
  va_start(targets, parser);
  const int outcome =
      PyArg_VaParseTupleAndKeywords(arguments, keywords, parser->format, parser->keywords, targets);
  va_end(targets);
  return outcome;
}

int _PyArg_ParseStackAndKeywords(PyObject* const* arguments, Py_ssize_t count, PyObject* names,
                                 _PyArg_Parser* parser, ...) {
  va_list targets;
  va_start(targets, parser);
  const int outcome =
      parse(Objects(arguments, count), nullptr, names, parser->format, parser->keywords, targets);
  va_end(targets);
  return outcome;
}

// For code from Argument Clinic. It puts an argument or null in `slots` for each parameter.
PyObject* const* _PyArg_UnpackKeywords(PyObject* const* arguments, Py_ssize_t count, PyObject* dict,
                                       PyObject* names, _PyArg_Parser* parser, int required,
                                       int positional, int required_by_name, int takes_more,
                                       PyObject** slots) try {
  Signature signature(parser->fname, parser->keywords);
  signature.required = required;
  signature.positional = positional;
  signature.has_optional = required < positional;
  signature.takes_more = takes_more != 0;
  Matcher matcher(Objects(arguments, count), dict, names);
  if (!matcher.check_counts(signature)) {
    return nullptr;
  }
  for (Py_ssize_t i = 0; i < signature.count; ++i) {
    slots[i] = matcher.take(signature, i);
    const bool is_required = i < required || (i >= positional && i < positional + required_by_name);
    if (slots[i] == nullptr && is_required) {
      refuse_missing(signature, i);
      return nullptr;
    }
  }
  return matcher.check_leftovers(signature) ? slots : nullptr;
} catch (const std::bad_alloc&) {
  return fail_no_memory();
}

int PyArg_ValidateKeywordArguments(PyObject* keywords) {
  if (!PyDict_Check(keywords)) {
    fail_bad_call();
    return 0;
  }
  PyObject* name = nullptr;
  for (Py_ssize_t cursor = 0; PyDict_Next(keywords, &cursor, &name, nullptr) != 0;) {
    if (!PyUnicode_Check(name)) {
      return refuse(TypeError, "keywords must be strings");
    }
  }
  return 1;
}

// What modules for the stable ABI import, if they were built before 3.13.
extern "C" {
[[gnu::alias(
    "PyArg_ParseTupleAndKeywords")]] Py_EXPORTED_SYMBOL decltype(PyArg_ParseTupleAndKeywords)
    _PyArg_ParseTupleAndKeywords_SizeT;
[[gnu::alias(
    "PyArg_VaParseTupleAndKeywords")]] Py_EXPORTED_SYMBOL decltype(PyArg_VaParseTupleAndKeywords)
    _PyArg_VaParseTupleAndKeywords_SizeT;
}
