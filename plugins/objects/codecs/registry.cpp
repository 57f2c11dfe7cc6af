// The registry of codecs: search functions, and what they have found.
#include "codecs/codecs.h"
#include "exceptions/exception.h"

namespace krait {
namespace {

// Both are made at the first need, and last as long as the process.
Value search_functions;
Value found_codecs;
bool has_imported_encodings = false;

Status start_registry(Thread& thread) {
  if (!found_codecs) {
    search_functions = KR_TRY(make_list(thread, {})).leak();
    found_codecs = KR_TRY(make_dict(thread)).leak();
  }
  return Ok;
}

// The library's package `encodings` registers itself. Without the library, nothing does.
Status import_encodings(Thread& thread) {
  if (!has_imported_encodings) {
    has_imported_encodings = static_cast<bool>(import_module(thread, "encodings"));
    KR_TRY(Status(has_imported_encodings || catch_exception(thread, ModuleNotFoundError)));
  }
  return start_registry(thread);
}

Ref look_up(Thread& thread, std::string_view encoding) {
  if (encoding.find('\0') != kNotFound) {
    return raise(thread, ValueError, "embedded null character");
  }
  KR_TRY(import_encodings(thread));
  const Ref name = KR_TRY(intern(thread, normalize_encoding(encoding)));
  if (Ref known = KR_TRY(dict_get(thread, found_codecs, name)); !known.is_absent()) {
    return known;
  }
  const Ref functions = KR_TRY(to_tuple(thread, search_functions));
  for (const Value function : tuple_items(functions)) {
    Ref codec = KR_TRY(call(thread, function, {name}));
    if (codec.is_none()) {
      continue;
    }
    if (!codec.is_tuple() || tuple_items(codec).size() != 4) {
      return raise(thread, TypeError, "codec search functions must return 4-tuples");
    }
    KR_TRY(dict_set(thread, found_codecs, name, codec));
    return codec;
  }
  return raise(thread, LookupError, "unknown encoding: {}", encoding);
}

Status add_search_function(Thread& thread, Value function) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "argument must be callable");
  }
  KR_TRY(start_registry(thread));
  return list_append(thread, search_functions, function);
}

Status remove_search_function(Thread& thread, Value function) {
  KR_TRY(start_registry(thread));
  const Items functions = list_items(search_functions);
  const size_t index = std::find(functions.begin(), functions.end(), function) - functions.begin();
  if (index < functions.size()) {
    KR_TRY(set_item(thread, search_functions, Value::from_small_int(index), Absent));
    KR_TRY(call_method(thread, "clear"_name, {found_codecs}));
  }
  return Ok;
}

const char* stem_of(Direction direction) {
  return direction == Direction::kEncode ? "encod" : "decod";
}

Ref apply(Thread& thread, Direction direction, Value codec, Value input, std::string_view encoding,
          OptionalName errors) {
  const Value function = tuple_items(codec)[direction == Direction::kEncode ? 0 : 1];
  const Ref handler = errors ? KR_TRY(make_str(thread, *errors)) : Ref();
  const Ref pair =
      handler ? call(thread, function, {input, handler}) : call(thread, function, {input});
  if (!pair) {
    return raise_with_note(thread, "{}ing with '{}' codec failed", stem_of(direction), encoding);
  }
  if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
    return raise(thread, TypeError, "{}er must return a tuple (object, integer)",
                 stem_of(direction));
  }
  return tuple_items(pair)[0];
}

template <Direction kDirection>
Ref convert(Thread& thread, Value input, OptionalName given_encoding, OptionalName errors) {
  const std::string_view encoding = given_encoding.value_or("utf-8");
  return apply(thread, kDirection, KR_TRY(look_up(thread, encoding)), input, encoding, errors);
}

}  // namespace

Status check_names_in_development(Thread& thread, std::string_view encoding,
                                  std::string_view errors) {
  const bool is_usual = errors == "strict" || errors == "surrogateescape" || errors == "replace";
  if (is_usual && find_codec(encoding) != nullptr) [[likely]] {
    return Ok;
  }
  if (option_level("dev_mode") == 1) {
    KR_TRY(find_codec(encoding) != nullptr ? Ref(None) : look_up(thread, encoding));
    KR_TRY(find_error_handler(thread, errors));
  }
  return Ok;
}

Ref call_library_codec(Thread& thread, Value input, std::string_view encoding,
                       std::string_view errors) {
  const Direction direction = input.is_str() ? Direction::kEncode : Direction::kDecode;
  const char* stem = stem_of(direction);
  const Ref codec = KR_TRY(look_up(thread, encoding));
  const Ref is_text = KR_TRY(find_attribute(thread, codec, "_is_text_encoding"_name));
  if (!KR_TRY(is_true(thread, is_text.or_else(True)))) {
    return raise(thread, LookupError,
                 "'{}' is not a text encoding; use codecs.{}e() to handle arbitrary codecs",
                 encoding, stem);
  }
  Ref result = KR_TRY(apply(thread, direction, codec, input, encoding, errors));
  if (input.is_str() ? !result.is_bytes() : !result.is_str()) {
    return raise(thread, TypeError,
                 "'{}' {}er returned '{!t}' instead of '{}'; use codecs.{}e() to {}e to arbitrary "
                 "types",
                 encoding, stem, result, input.is_str() ? "bytes" : "str", stem, stem);
  }
  return result;
}

void define_codec_registry(const Builder& module) {
  module.function("register(search_function, /)",
                  "Add a function that returns the CodecInfo for an encoding's name, or None.",
                  named<add_search_function>);
  module.function("unregister(search_function, /)",
                  "Remove a search function, and forget the codecs found so far.",
                  named<remove_search_function>);
  module.function("lookup(encoding, /)", "Return the CodecInfo of an encoding.", named<look_up>);
  module.function("encode(obj, encoding='utf-8', errors='strict')",
                  "Encode any object with a registered codec.", named<convert<Direction::kEncode>>);
  module.function("decode(obj, encoding='utf-8', errors='strict')",
                  "Decode any object with a registered codec.", named<convert<Direction::kDecode>>);
}

}  // namespace krait
