#include "newlines.h"

namespace krait::io {
namespace {

enum Ending : uint8_t { kSawReturn = 1, kSawLineFeed = 2, kSawBoth = 4 };

// By Newline, from kAny on.
constexpr std::string_view kSpellings[] = {"", "\n", "\r", "\r\n"};

template <class Character>
Ref filter(Thread& thread, NewlineFilter& state, const Character* first, size_t length,
           bool is_final) {
  std::vector<Character> text(std::exchange(state.holds_return, false) ? 1 : 0, '\r');
  text.insert(text.end(), first, first + length);
  if (!is_final && text.back() == '\r') {
    state.holds_return = true;
    text.pop_back();
  }
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    Character character = text[i];
    if (character == '\n') {
      state.seen |= kSawLineFeed;
    } else if (character == '\r') {
      const bool is_pair = i + 1 < text.size() && text[i + 1] == '\n';
      state.seen |= is_pair ? kSawBoth : kSawReturn;
      i += is_pair ? 1 : 0;
      character = '\n';
    }
    if (state.translates) {
      text[kept++] = character;
    }
  }
  if (text.empty()) {
    return ""_name;
  }
  return str_from_characters(
      thread, {text.data(), state.translates ? kept : text.size(), sizeof(Character)});
}

struct NewlineDecoder : Object {
  Ref decoder;  // None if the input is text already; null before `__init__`
  NewlineFilter filter;

  void traverse(Visitor& visit) { visit(decoder); }
};

Ref decoder_of(Thread& thread, const NewlineDecoder& self) {
  return self.decoder
             ? self.decoder
             : raise(thread, ValueError, "IncrementalNewlineDecoder.__init__() not called");
}

Ref decode(Thread& thread, NewlineDecoder& self, Value input, std::optional<bool> given) {
  const bool is_final = given.value_or(false);
  const Ref decoder = KR_TRY(decoder_of(thread, self));
  Ref text = decoder.is_none() ? Ref(input)
                               : KR_TRY(call_method(thread, "decode"_name,
                                                    {decoder, input, Value::from_bool(is_final)}));
  if (!text.is_str()) {
    return raise(thread, TypeError, "decoder should return a string result, not '{!t}'", text);
  }
  return self.filter.apply(thread, std::move(text), is_final);
}

Result<Items> split_state(Thread& thread, Value state) {
  if (!state.is_tuple() || tuple_items(state).size() != 2 || !tuple_items(state)[1].is_int()) {
    return raise(thread, TypeError, "illegal decoder state");
  }
  return tuple_items(state);
}

// The state's number is the inner decoder's, with one more bit for a \r that is held back.
Ref get_state(Thread& thread, NewlineDecoder& self) {
  const Ref decoder = KR_TRY(decoder_of(thread, self));
  const Ref state =
      KR_TRY(decoder.is_none() ? make_tuple(thread, {KR_TRY(make_bytes(thread, "")), False})
                               : call_method(thread, "getstate"_name, {decoder}));
  const Items parts = KR_TRY(split_state(thread, state));
  const uint64_t flags = KR_TRY(to_int64(thread, parts[1]));
  return make_tuple(
      thread,
      {parts[0], KR_TRY(make_unsigned(thread, flags * 2 + (self.filter.holds_return ? 1 : 0)))});
}

Status set_state(Thread& thread, NewlineDecoder& self, Value state) {
  const Ref decoder = KR_TRY(decoder_of(thread, self));
  const Items parts = KR_TRY(split_state(thread, state));
  const int64_t flags = KR_TRY(to_int64(thread, parts[1]));
  self.filter.holds_return = (flags & 1) != 0;
  if (!decoder.is_none()) {
    const Ref inner = KR_TRY(make_tuple(thread, {parts[0], Value::from_small_int(flags >> 1)}));
    KR_TRY(call_method(thread, "setstate"_name, {decoder, inner}));
  }
  return Ok;
}

Ref reset(Thread& thread, NewlineDecoder& self) {
  const Ref decoder = KR_TRY(decoder_of(thread, self));
  self.filter = {self.filter.translates};
  return decoder.is_none() ? decoder : call_method(thread, "reset"_name, {decoder});
}

}  // namespace

Result<Newline> to_newline(Thread& thread, Value value) {
  if (value.is_none()) {
    return Newline::kTranslated;
  }
  const auto* found =
      std::find(std::begin(kSpellings), std::end(kSpellings), KR_TRY(str_text(thread, value)));
  if (found == std::end(kSpellings)) {
    return raise(thread, ValueError, "illegal newline value: {}", value);
  }
  return static_cast<Newline>(found - kSpellings + 1);
}

Ref from_newline(Thread& thread, Newline newline) {
  return newline == Newline::kTranslated
             ? Ref(None)
             : make_str(thread, kSpellings[static_cast<int>(newline) - 1]);
}

Ref translate_for_writing(Thread& thread, Value text, Newline newline) {
  if (newline < Newline::kReturn || !Characters::of(text).contains('\n')) {
    return text;
  }
  const Ref replace = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_STR), "replace"_name));
  return call(thread, replace, {text, "\n"_name, KR_TRY(from_newline(thread, newline))});
}

size_t find_other_line_end(Characters text, Newline newline) {
  return text.visit([&](const auto* first) -> size_t {
    for (size_t i = 0; i < text.length; ++i) {
      if (first[i] > '\r') [[likely]] {
        continue;
      }
      const bool is_pair = first[i] == '\r' && i + 1 < text.length && first[i + 1] == '\n';
      if (is_pair && newline != Newline::kReturn) {
        return i + 2;
      }
      if (first[i] == '\r' ? newline != Newline::kReturnAndLineFeed
                           : first[i] == '\n' && newline == Newline::kAny) {
        return i + 1;
      }
    }
    return 0;
  });
}

Ref NewlineFilter::apply(Thread& thread, Ref text, bool is_final) {
  const Characters characters = Characters::of(text);
  if (!holds_return && !characters.contains('\r')) [[likely]] {
    seen |= characters.contains('\n') ? kSawLineFeed : 0;
    return text;
  }
  return characters.visit(
      [&](const auto* first) { return filter(thread, *this, first, characters.length, is_final); });
}

Ref NewlineFilter::describe_seen(Thread& thread) const {
  const Value spellings[] = {"\r"_name, "\n"_name, "\r\n"_name};
  std::vector<Value> endings;
  for (size_t i = 0; i < 3; ++i) {
    if ((seen >> i & 1) != 0) {
      endings.push_back(spellings[i]);
    }
  }
  return endings.size() > 1 ? make_tuple(thread, endings)
                            : Ref(endings.empty() ? None : endings[0]);
}

void define_newline_decoder(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<NewlineDecoder>(
      "_io.IncrementalNewlineDecoder",
      "IncrementalNewlineDecoder(decoder, translate, errors='strict'): notes line endings.\n\n"
      "It never splits \\r\\n, and if translate is true it turns every ending into \\n.\n"
      "decoder is an incremental decoder to apply first, or None.",
      KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<NewlineDecoder>(thread, cls); });
  type.special("__init__(self, /, decoder, translate, errors='strict')",
               [](NewlineDecoder& self, Value decoder, bool translates) {
                 self.filter = {translates};
                 self.decoder = decoder;
               });
  type.method("decode(self, /, input, final=False)", "Decode the next piece.", named<decode>);
  type.method("getstate(self, /)", "The undecoded bytes, and a number for the rest of the state.",
              named<get_state>);
  type.method("setstate(self, state, /)", "Go back to a state from getstate.", named<set_state>);
  type.method("reset(self, /)", "Go back to the first state.", named<reset>);
  type.property("newlines", "The kinds of line ending seen so far.",
                [](Thread& thread, NewlineDecoder& self) -> Ref {
                  KR_TRY(decoder_of(thread, self));
                  return self.filter.describe_seen(thread);
                });
}

}  // namespace krait::io
