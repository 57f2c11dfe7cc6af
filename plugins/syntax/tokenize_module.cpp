// The module `_tokenize`: the parser's tokens, as the tuples that `tokenize` wraps.
//
// The parser sees lines that all end in "\n", and gives byte positions. The text of each token is
// cut from the lines as they were read, and its columns are counted in characters.
#include <support/lines.h>

#include "syntax.h"

namespace krait {
namespace {

// In the order of their numbers in `token`, from LPAR on.
constexpr int kFirstOperator = 7;
constexpr std::string_view kOperators[] = {
    "(",  ")",   "[",   "]",   ":",  ",",   ";",  "+",  "-",  "*",   "/",  "|",
    "&",  "<",   ">",   "=",   ".",  "%",   "{",  "}",  "==", "!=",  "<=", ">=",
    "~",  "^",   "<<",  ">>",  "**", "+=",  "-=", "*=", "/=", "%=",  "&=", "|=",
    "^=", "<<=", ">>=", "**=", "//", "//=", "@",  "@=", "->", "...", ":=", "!"};

int exact_type(std::string_view spelling) {
  // One that is not there gets the number after the last, which is OP.
  return kFirstOperator + (std::ranges::find(kOperators, spelling) - kOperators);
}

struct TokenIterator : Object, KrLineReader {
  ~TokenIterator() { close(); }

  void close() {
    if (stream != nullptr) {
      parser->close_tokens(std::exchange(stream, nullptr));
    }
  }

  // The lines from `first` to `last`, counted from one.
  std::string_view lines(int32_t first, int32_t last) const {
    const auto start_of = [&](size_t index) {
      return index < line_starts.size() ? line_starts[index] : source.size();
    };
    const size_t start = start_of(first - 1);
    return std::string_view(source).substr(start, last < first ? 0 : start_of(last) - start);
  }

  void traverse(Visitor& visit) { visit(readline, encoding); }

  Ref readline;
  Ref encoding;  // Absent if the lines are strs
  bool keeps_trivia = false;
  KrTokenStream* stream = nullptr;  // null after the end or an error
  Compilation* running = nullptr;

  std::string source;  // all that has been read
  std::vector<size_t> line_starts;
  size_t lines_given = 0;
  std::string given_line;

  // Of the latest token. They make a long line cost no more than several short ones.
  int32_t line = 0;
  Ref line_text;
  int32_t bytes_counted = 0;
  int64_t characters_counted = 0;
};

Status read_more(Thread& thread, TokenIterator& self) {
  Ref text = call(thread, self.readline, {});
  if (!text) {
    return Status(catch_exception(thread, StopIteration));
  }
  if (self.encoding.is_absent() ? !text.is_str() : !text.is_bytes()) {
    return raise(thread, TypeError, "readline() returned a non-{} object",
                 self.encoding.is_absent() ? "string" : "bytes");
  }
  if (text.is_bytes()) {
    text = KR_TRY(call_method(thread, "decode"_name, {text, self.encoding, "replace"_name}));
  }
  const Ref encoded = KR_TRY(encode_str(thread, text, "utf-8", "strict"));
  for (std::string_view rest = bytes_data(encoded); !rest.empty();) {
    const size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    self.line_starts.push_back(self.source.size());
    self.source.append(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return Ok;
}

// Without its line end.
std::string_view content_of(std::string_view line) {
  line.remove_suffix(line.ends_with('\n') ? 1 : 0);
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return line;
}

KrText give_line(KrLineReader* reader) noexcept {
  auto& self = static_cast<TokenIterator&>(*reader);
  Thread& thread = self.running->thread;
  try {
    if (self.lines_given == self.line_starts.size() && !read_more(thread, self).ok()) {
      return {};
    }
    self.running->source.text = self.source;
    if (self.lines_given == self.line_starts.size()) {
      return text_from("");
    }
    ++self.lines_given;
    self.given_line = content_of(self.lines(self.lines_given, self.lines_given));
    return text_from(self.given_line += '\n');
  } catch (const std::bad_alloc&) {
    raise_no_memory(thread);
    return {};
  }
}

Ref make_iterator(Thread& thread, Value cls, Value readline, bool keeps_trivia, Value encoding) {
  if (!encoding.is_absent() && !encoding.is_str()) {
    return raise(thread, TypeError, "tokenizeriter() argument 'encoding' must be str, not {!t}",
                 encoding);
  }
  RefTo<TokenIterator> self = KR_TRY(create<TokenIterator>(thread, cls));
  self->read_line = give_line;
  self->readline = readline;
  self->encoding = encoding;
  self->keeps_trivia = keeps_trivia;
  const auto host = open_compilation(thread, {"", false, "<string>"_name}, {});
  self->stream = KR_TRY(parser->open_tokens(host.get(), &*self, keeps_trivia));
  return self;
}

// A token as `tokenize` has it. Its columns are in characters.
struct Described {
  int type;
  std::string_view spelling;
  KrSpan span;
  Ref line;
};

Ref to_tuple(Thread& thread, const Described& token) {
  const auto pair = [&](int32_t line, int32_t column) {
    return make_tuple(thread, {Value::from_small_int(line), Value::from_small_int(column)});
  };
  const Ref spelling = KR_TRY(make_str(thread, token.spelling));
  const Ref start = KR_TRY(pair(token.span.line, token.span.column));
  const Ref end = KR_TRY(pair(token.span.end_line, token.span.end_column));
  return make_tuple(thread, {Value::from_small_int(token.type), spelling, start, end, token.line});
}

// `column` is on the latest token's line, and not before any that was asked for there.
int32_t count_characters(TokenIterator& self, int32_t column) {
  const std::string_view line = self.lines(self.line, self.line);
  self.characters_counted += characters_before(
      line.substr(std::min<size_t>(self.bytes_counted, line.size())), column - self.bytes_counted);
  self.bytes_counted = column;
  return self.characters_counted;
}

Status move_to_line(Thread& thread, TokenIterator& self, int32_t line) {
  if (line != self.line || !self.line_text) {
    self.line = line;
    self.line_text = KR_TRY(make_str(thread, self.lines(line, line)));
    self.bytes_counted = 0;
    self.characters_counted = 0;
  }
  return Ok;
}

// An indent, a dedent or the end.
Result<Described> describe_layout(Thread& thread, TokenIterator& self, KrToken token) {
  const int32_t line = token.span.line;
  const std::string_view text = self.lines(line, line);
  if (static_cast<size_t>(token.span.column) > content_of(text).size() || self.source.empty()) {
    const int32_t last = self.line_starts.size();
    const KrSpan span =
        self.keeps_trivia ? KrSpan{last + 1, 0, last + 1, 0} : KrSpan{last, -1, last, -1};
    const std::string_view shown = self.keeps_trivia ? "" : self.lines(last, last);
    return Described{token.kind, "", span, KR_TRY(make_str(thread, shown))};
  }
  KR_TRY(move_to_line(thread, self, line));
  Described result{token.kind, "", token.span, self.line_text};
  if (!self.keeps_trivia) {
    result.span = {line, -1, line, -1};
  } else if (token.kind == KR_TOKEN_INDENT) {
    result.spelling = text.substr(0, token.span.column);
    result.span.column = 0;
  }
  return result;
}

Result<Described> describe(Thread& thread, TokenIterator& self, KrToken token) {
  const KrSpan bytes = token.span;
  const std::string_view lines = self.lines(bytes.line, bytes.end_line);
  const std::string_view last_line = self.lines(bytes.end_line, bytes.end_line);
  const size_t end = lines.size() - last_line.size() + bytes.end_column;
  Described result{token.kind, lines.substr(bytes.column, end - bytes.column), bytes};
  KR_TRY(move_to_line(thread, self, bytes.line));
  result.span.column = count_characters(self, bytes.column);
  result.line = bytes.line == bytes.end_line ? self.line_text : KR_TRY(make_str(thread, lines));
  KR_TRY(move_to_line(thread, self, bytes.end_line));
  result.span.end_column = count_characters(self, bytes.end_column);

  if (token.kind == KR_TOKEN_OPERATOR && !self.keeps_trivia) {
    result.type = exact_type(result.spelling);
  } else if (token.kind == KR_TOKEN_NEWLINE && !self.keeps_trivia) {
    result.spelling = lines.substr(bytes.column);
    result.spelling.remove_suffix(lines.ends_with('\n') ? 1 : 0);
    result.span.end_column += lines.ends_with("\r\n") ? 0 : -1;
  } else if (token.kind == KR_TOKEN_NEWLINE || token.kind == KR_TOKEN_LINE_BREAK) {
    // A missing line end takes a column too.
    result.spelling = lines.ends_with('\n') ? lines.substr(bytes.column) : "";
    result.span.end_column = result.span.column + std::max<int32_t>(1, result.spelling.size());
  }
  return result;
}

Ref next_token(Thread& thread, TokenIterator& self) {
  if (self.running != nullptr) {
    return raise(thread, RuntimeError, "the tokenizer is already running");
  }
  if (self.stream == nullptr) {
    return Absent;
  }
  const auto host = open_compilation(thread, {self.source, false, "<string>"_name}, {});
  KrToken token{};
  self.running = host.get();
  const bool has_token = parser->next_token(host.get(), self.stream, &token);
  self.running = nullptr;
  if (!has_token || token.kind == KR_TOKEN_END) {
    self.close();
  }
  KR_TRY(Status(has_token));
  const bool is_layout =
      token.kind == KR_TOKEN_END || token.kind == KR_TOKEN_INDENT || token.kind == KR_TOKEN_DEDENT;
  return to_tuple(thread, KR_TRY((is_layout ? describe_layout : describe)(thread, self, token)));
}

}  // namespace

void define_tokenize(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<TokenIterator>(
      "_tokenize.TokenizerIter", "Yields (type, text, start, end, line) for each token.");
  type.constructor("__new__(cls, readline, /, *, extra_tokens, encoding='utf-8')",
                   named<make_iterator>);
  type.iterator(named<next_token>);
}

}  // namespace krait
