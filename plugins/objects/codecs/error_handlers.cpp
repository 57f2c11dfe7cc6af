// Error handlers: the built-in ones, their registry, and how a codec calls one.
#include "codecs/codecs.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

// The run of the input that a UnicodeError is about.
struct Fault {
  Ref input;
  size_t start = 0;
  size_t stop = 0;

  bool is_text() const { return input.is_str(); }
  TextView rest() const {
    return (is_text() ? TextView(input.as<Str>()) : TextView(bytes_data(input))).from(start);
  }
  TextView run() const { return rest().slice(0, std::max(start, stop) - start); }
};

bool is_a(Value error, KrBuiltinException type) {
  return has_type(error, builtin_exception(type));
}

Error raise_unhandled(Thread& thread, Value error) {
  return raise(thread, TypeError, "don't know how to handle {!t} in error callback", error);
}

Ref input_of(Thread& thread, Value error) {
  Ref input = KR_TRY(get_attribute(thread, error, "object"_name));
  const bool wants_bytes = is_a(error, UnicodeDecodeError);
  if (wants_bytes ? !input.is_bytes() : !input.is_str()) {
    return raise(thread, TypeError, "UnicodeError 'object' attribute must be a {}",
                 wants_bytes ? "bytes" : "string");
  }
  return input;
}

Result<Fault> read_fault(Thread& thread, Value error,
                         std::initializer_list<KrBuiltinException> accepted) {
  if (std::none_of(accepted.begin(), accepted.end(),
                   [&](auto type) { return is_a(error, type); })) {
    return raise_unhandled(thread, error);
  }
  Fault fault{KR_TRY(input_of(thread, error))};
  const auto length = static_cast<int64_t>(fault.rest().length);
  const int64_t start =
      KR_TRY(to_int64(thread, KR_TRY(get_attribute(thread, error, "start"_name))));
  const int64_t stop = KR_TRY(to_int64(thread, KR_TRY(get_attribute(thread, error, "end"_name))));
  fault.start = std::max<int64_t>(std::min(start, length - 1), 0);
  fault.stop = std::min(std::max<int64_t>(stop, 1), length);
  return fault;
}

Result<Fault> read_any_fault(Thread& thread, Value error) {
  return read_fault(thread, error, {UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError});
}

Ref resume_at(Thread& thread, const Ref& replacement, size_t position) {
  return make_tuple(thread, {KR_TRY(Value(replacement)), Value::from_small_int(position)});
}

Ref strict(Thread& thread, Value error) {
  if (!error.is<ExceptionObject>()) {
    return raise(thread, TypeError, "codec must pass exception instance");
  }
  raise_exception(thread, error);
  return {};
}

Ref ignore(Thread& thread, Value error) {
  return resume_at(thread, ""_name, KR_TRY(read_any_fault(thread, error)).stop);
}

Ref substitute(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_any_fault(thread, error));
  StrBuilder out;
  out.append_repeated(is_a(error, UnicodeEncodeError) ? '?' : kReplacementCharacter,
                      fault.is_text() ? fault.run().length : 1);
  return resume_at(thread, out.finish(thread), fault.stop);
}

// `spell(out, character)` returns a Status.
template <class Spell>
Ref spell_out(Thread& thread, const Fault& fault, Spell spell) {
  StrBuilder out;
  for (size_t i = 0; i < fault.run().length; ++i) {
    KR_TRY(spell(out, fault.run()[i]));
  }
  return resume_at(thread, out.finish(thread), fault.stop);
}

Ref use_escapes(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_any_fault(thread, error));
  return spell_out(thread, fault, [](StrBuilder& out, uint32_t character) {
    out.append_escape(character);
    return Ok;
  });
}

Ref use_references(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_fault(thread, error, {UnicodeEncodeError}));
  return spell_out(thread, fault, [](StrBuilder& out, uint32_t character) {
    out.append("&#");
    out.append_integer(character);
    out.append(";");
    return Ok;
  });
}

Ref use_names(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_fault(thread, error, {UnicodeEncodeError}));
  const Ref database = KR_TRY(import_module(thread, "unicodedata"));
  return spell_out(thread, fault, [&](StrBuilder& out, uint32_t character) -> Status {
    const Ref text = KR_TRY(str_from_character(thread, character));
    const Ref name = KR_TRY(call_method(thread, "name"_name, {database, text, None}));
    if (name.is_str()) {
      out.append(KR_TRY(format(thread, "\\N{{{}}}", name)).as<Str>());
    } else {
      out.append_escape(character);
    }
    return Ok;
  });
}

Ref escape_surrogates(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_fault(thread, error, {UnicodeEncodeError, UnicodeDecodeError}));
  const TextView run = fault.run();
  StrBuilder out;
  if (fault.is_text()) {
    for (size_t i = 0; i < run.length; ++i) {
      if (run[i] < 0xDC80 || run[i] > 0xDCFF) {
        return strict(thread, error);
      }
      out.append_character(run[i] & 0xFF);
    }
    return resume_at(thread, out.finish_bytes(thread), fault.stop);
  }
  while (out.length() < std::min<size_t>(run.length, 4) && run[out.length()] >= 0x80) {
    out.append_character(0xDC00 + run[out.length()]);
  }
  return out.length() == 0 ? strict(thread, error)
                           : resume_at(thread, out.finish(thread), fault.start + out.length());
}

// The built-in codecs know how to let a surrogate through, so this asks the one that failed.
Ref pass_surrogates(Thread& thread, Value error) {
  const Fault fault = KR_TRY(read_fault(thread, error, {UnicodeEncodeError, UnicodeDecodeError}));
  const Ref encoding = KR_TRY(get_attribute(thread, error, "encoding"_name));
  const Codec* codec = encoding.is_str() ? find_codec(KR_TRY(str_text(thread, encoding))) : nullptr;
  if (codec == nullptr || !codec->is_unicode()) {
    return strict(thread, error);
  }
  const char* name = codec->has_byte_order_mark ? with_byte_order(*codec, false).name : codec->name;
  if (fault.is_text()) {
    for (size_t i = 0; i < fault.run().length; ++i) {
      if (!is_surrogate(fault.run()[i])) {
        return strict(thread, error);
      }
    }
    const Ref run = KR_TRY(str_from_view(thread, fault.run()));
    return resume_at(thread, encode_str(thread, run, name, "surrogatepass"), fault.stop);
  }
  const uint32_t surrogate = read_surrogate(*find_codec(name), fault.rest().bytes());
  if (surrogate == 0) {
    return strict(thread, error);
  }
  return resume_at(thread, str_from_character(thread, surrogate),
                   fault.start + (codec->is_utf8() ? 3 : codec->unit_size));
}

constexpr const char* kBuiltinHandlers[][2] = {
    {"strict", "strict_errors"},
    {"ignore", "ignore_errors"},
    {"replace", "replace_errors"},
    {"xmlcharrefreplace", "xmlcharrefreplace_errors"},
    {"backslashreplace", "backslashreplace_errors"},
    {"namereplace", "namereplace_errors"},
    {"surrogateescape", "surrogateescape"},
    {"surrogatepass", "surrogatepass"},
};

void define_builtin_handlers(const Builder& holder) {
  holder.function("strict_errors(exc, /)", "Raise the error.", named<strict>);
  holder.function("ignore_errors(exc, /)", "Skip the bad input.", named<ignore>);
  holder.function("replace_errors(exc, /)", "Put ? or U+FFFD in its place.", named<substitute>);
  holder.function("xmlcharrefreplace_errors(exc, /)", "Write &#number; for each character.",
                  named<use_references>);
  holder.function("backslashreplace_errors(exc, /)", "Write a backslash escape for each unit.",
                  named<use_escapes>);
  holder.function("namereplace_errors(exc, /)", "Write \\N{name} for each character.",
                  named<use_names>);
  holder.function("surrogateescape(exc, /)", "Keep bad bytes as lone surrogates, and back.",
                  named<escape_surrogates>);
  holder.function("surrogatepass(exc, /)", "Treat a lone surrogate as any other character.",
                  named<pass_surrogates>);
}

// The dict of handlers by name, made at the first need. Borrowed.
Ref handlers(Thread& thread) {
  static Value table;
  if (!table) {
    const Ref holder = KR_TRY(make_module(thread, "builtins"_name));
    define_builtin_handlers(Builder(thread, holder));
    KR_TRY(Status(!is_raising(thread)));
    Ref filled = KR_TRY(make_dict(thread));
    for (const auto& [name, function] : kBuiltinHandlers) {
      const Ref handler = KR_TRY(get_attribute(thread, holder, KR_TRY(intern(thread, function))));
      KR_TRY(dict_set(thread, filled, KR_TRY(intern(thread, name)), handler));
    }
    table = filled.leak();
  }
  return table;
}

Status add_handler(Thread& thread, std::string_view name, Value handler) {
  if (!is_callable(handler)) {
    return raise(thread, TypeError, "handler must be callable");
  }
  return dict_set(thread, KR_TRY(handlers(thread)), KR_TRY(make_str(thread, name)), handler);
}

Result<bool> remove_handler(Thread& thread, std::string_view name) {
  for (const auto& names : kBuiltinHandlers) {
    if (name == names[0]) {
      return raise(thread, ValueError, "cannot un-register built-in error handler '{}'", name);
    }
  }
  const Ref key = KR_TRY(make_str(thread, name));
  return !KR_TRY(dict_pop(thread, KR_TRY(handlers(thread)), key)).is_absent();
}

Ref make_codec_error(Thread& thread, const char* encoding, Value input, CodecProblem problem) {
  const Ref name = KR_TRY(make_str(thread, encoding));
  const Ref reason = KR_TRY(make_str(thread, problem.reason));
  return call(thread, builtin_exception(input.is_str() ? UnicodeEncodeError : UnicodeDecodeError),
              {name, input, Value::from_small_int(static_cast<int64_t>(problem.start)),
               Value::from_small_int(static_cast<int64_t>(problem.stop)), reason});
}

}  // namespace

Ref find_error_handler(Thread& thread, std::string_view name) {
  Ref handler = KR_TRY(dict_get(thread, KR_TRY(handlers(thread)), KR_TRY(make_str(thread, name))));
  if (handler.is_absent()) {
    return raise(thread, LookupError, "unknown error handler name '{}'", name);
  }
  return handler;
}

Error raise_codec_error(Thread& thread, const char* encoding, Value input, CodecProblem problem) {
  raise_exception(thread, KR_TRY(make_codec_error(thread, encoding, input, problem)));
  return {};
}

Ref call_error_handler(Thread& thread, const char* encoding, Ref& input, CodecProblem& problem,
                       std::string_view errors) {
  const bool encodes = input.is_str();
  const Ref handler = KR_TRY(find_error_handler(thread, errors));
  const Ref error = KR_TRY(make_codec_error(thread, encoding, input, problem));
  const Ref pair = KR_TRY(call(thread, handler, {error}));
  const bool is_pair = pair.is_tuple() && tuple_items(pair).size() == 2;
  const Value replacement = is_pair ? tuple_items(pair)[0] : None;
  if (!replacement.is_str() && !(encodes && replacement.is_bytes())) {
    return raise(thread, TypeError, "{} error handler must return ({}, int) tuple",
                 encodes ? "encoding" : "decoding", encodes ? "str/bytes" : "str");
  }
  const int64_t position = KR_TRY(to_int64(thread, tuple_items(pair)[1]));
  if (!encodes) {
    input = KR_TRY(input_of(thread, error));
  }
  const size_t length = encodes ? input.as<Str>().length : input.as<Bytes>().size;
  problem.stop = position < 0 ? position + length : position;
  if (problem.stop > length) {
    return raise(thread, IndexError, "position {} from error handler out of bounds", problem.stop);
  }
  return replacement;
}

void define_error_handlers(const Builder& module) {
  module.function("register_error(errors, handler, /)",
                  "Name a function that takes a UnicodeError and returns (replacement, position).",
                  named<add_handler>);
  module.function("_unregister_error(errors, /)",
                  "Remove a handler, and return whether it existed.", named<remove_handler>);
  module.function("lookup_error(name, /)", "Return the error handler that has this name.",
                  named<find_error_handler>);
}

}  // namespace krait
