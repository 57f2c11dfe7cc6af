#include "engine.h"

namespace krait::multibyte {
namespace {

// A run of the input that cannot be converted.
struct Problem {
  size_t start;
  size_t stop;
  const char* reason;
};

constexpr const char* kIllegalReason = "illegal multibyte sequence";

size_t size_of(Value input) {
  return input.is_str() ? str_characters(input).length : bytes_data(input).size();
}

Ref make_error(Thread& thread, const Codec& codec, Value input, Problem problem) {
  return call(thread, builtin_exception(input.is_str() ? UnicodeEncodeError : UnicodeDecodeError),
              {KR_TRY(make_str(thread, codec.name)), input, Value::from_small_int(problem.start),
               Value::from_small_int(problem.stop), KR_TRY(make_str(thread, problem.reason))});
}

Error raise_problem(Thread& thread, const Codec& codec, Value input, Problem problem) {
  if (const Ref error = make_error(thread, codec, input, problem)) {
    raise_exception(thread, error);
  }
  return {};
}

// Returns the handler's replacement, and sets `problem.stop` to where it wants to go on.
Ref call_handler(Thread& thread, const Codec& codec, std::string_view errors, Value input,
                 Problem& problem) {
  if (errors == "strict") {
    return raise_problem(thread, codec, input, problem);
  }
  const Ref name = KR_TRY(make_str(thread, errors));
  const Ref registry = KR_TRY(import_module(thread, "_codecs"));
  const Ref handler = KR_TRY(call_method(thread, "lookup_error"_name, {registry, name}));
  const Ref answer =
      KR_TRY(call(thread, handler, {KR_TRY(make_error(thread, codec, input, problem))}));
  const Items parts = answer.is_tuple() ? tuple_items(answer) : Items();
  if (parts.size() != 2 || !parts[1].is_int() ||
      !(parts[0].is_str() || (parts[0].is_bytes() && input.is_str()))) {
    return raise(thread, TypeError, "{} error handler must return (str, int) tuple",
                 input.is_str() ? "encoding" : "decoding");
  }
  const Ref index = KR_TRY(to_index(thread, parts[1]));
  const auto size = static_cast<int64_t>(size_of(input));
  if (!index.is_small_int() || index.small_int() < -size || index.small_int() > size) {
    return raise(thread, IndexError, "position {} from error handler out of bounds", index);
  }
  problem.stop = index.small_int() + (index.small_int() < 0 ? size : 0);
  return parts[0];
}

char32_t character_at(const KrCharacters& text, size_t index) {
  switch (text.width) {
    case 1:
      return static_cast<const uint8_t*>(text.data)[index];
    case 2:
      return static_cast<const uint16_t*>(text.data)[index];
    default:
      return static_cast<const uint32_t*>(text.data)[index];
  }
}

// Returns how many characters it has read. `after` stands for what follows the last.
Result<size_t> encode(Thread& thread, Coder& coder, std::string_view errors, Value text,
                      char32_t after, std::string& out) {
  const Codec& codec = *coder.codec;
  const KrCharacters characters = str_characters(text);
  size_t position = 0;
  while (position < characters.length) {
    const char32_t next =
        position + 1 < characters.length ? character_at(characters, position + 1) : after;
    const Step step = encode_one(codec, coder.state, character_at(characters, position), next, out);
    if (step.outcome == Step::kIncomplete) {
      break;
    }
    if (step.outcome == Step::kDone || errors == "ignore") {
      position += step.length;
    } else if (errors == "replace") {
      position += encode_one(codec, coder.state, '?', kEndOfText, out).length;
    } else {
      Problem problem{position, position + step.length, kIllegalReason};
      const Ref replacement = KR_TRY(call_handler(thread, codec, errors, text, problem));
      if (replacement.is_bytes()) {
        out += bytes_data(replacement);
      } else {
        KR_TRY(encode(thread, coder, "strict", replacement, kEndOfText, out));
      }
      position = problem.stop;
    }
  }
  return position;
}

// Returns the position up to which it has read.
Result<size_t> decode(Thread& thread, Coder& coder, std::string_view bytes, size_t start,
                      bool is_final, std::u32string& out) {
  const std::string errors = coder.errors;
  Ref input;  // `bytes` as an object, once a handler has needed one
  std::string_view rest = bytes.substr(start);
  while (true) {
    const Step step = decode_run(*coder.codec, coder.state, rest, out);
    const size_t position = bytes.size() - rest.size();
    if (step.outcome == Step::kDone || (step.outcome == Step::kIncomplete && !is_final)) {
      return position;
    }
    Problem problem = step.outcome == Step::kIllegal
                          ? Problem{position, position + step.length, kIllegalReason}
                          : Problem{position, bytes.size(), "incomplete multibyte sequence"};
    if (errors == "replace") {
      out.push_back(U'\uFFFD');
    } else if (errors != "ignore") {
      if (!input) {
        input = KR_TRY(make_bytes(thread, bytes));
      }
      const Ref replacement = KR_TRY(call_handler(thread, *coder.codec, errors, input, problem));
      const KrCharacters characters = str_characters(replacement);
      for (size_t i = 0; i < characters.length; ++i) {
        out.push_back(character_at(characters, i));
      }
    }
    rest = bytes.substr(problem.stop);
  }
}

}  // namespace

Ref encode_piece(Thread& thread, Coder& coder, Value text, bool is_final) {
  Ref whole = text;
  if (!coder.pending.empty()) {
    whole = KR_TRY(concatenate_strs(thread, {KR_TRY(make_str(thread, coder.pending)), text}));
  }
  const KrCharacters characters = str_characters(whole);
  const std::string errors = coder.errors;
  std::string out;
  out.reserve(characters.length);
  const size_t read =
      KR_TRY(encode(thread, coder, errors, whole, is_final ? kEndOfText : kNotYetKnown, out));
  coder.pending.clear();
  if (read < characters.length) {
    const char32_t held = character_at(characters, read);
    const Ref as_str = KR_TRY(str_from_characters(thread, {&held, 1, sizeof held}));
    coder.pending = KR_TRY(str_text(thread, as_str));
  }
  if (is_final) {
    reset_encoder(*coder.codec, coder.state, out);
  }
  return make_bytes(thread, out);
}

Ref decode_piece(Thread& thread, Coder& coder, std::string_view bytes, bool is_final) {
  std::string joined = std::exchange(coder.pending, {});
  const size_t held_size = joined.size();
  if (held_size != 0) {
    bytes = joined.append(bytes);
  }
  std::u32string out;
  out.reserve(bytes.size());
  size_t read = KR_TRY(decode(thread, coder, bytes, 0, false, out));
  if (is_final && read < bytes.size()) {
    coder.pending = joined.substr(0, held_size);  // after a failure, more input can complete it
    read = KR_TRY(decode(thread, coder, bytes, read, true, out));
  }
  if (bytes.size() - read > kMostPendingBytes) {
    return raise_about(thread, *coder.codec, KR_TRY(make_bytes(thread, bytes)),
                       "pending buffer overflow");
  }
  coder.pending = bytes.substr(read);
  return str_from_characters(thread, {out.data(), out.size(), sizeof(char32_t)});
}

Error raise_about(Thread& thread, const Codec& codec, Value input, const char* reason) {
  return raise_problem(thread, codec, input, {0, size_of(input), reason});
}

}  // namespace krait::multibyte
