// The methods of a pattern that look for matches, and the scanner that finds one at a time.
#include "objects.h"

namespace krait::sre {

Result<Subject> Subject::of(Thread& thread, Value string) {
  Subject subject;
  subject.string_ = string;
  if (string.is_str()) {
    subject.characters_ = str_characters(string);
  } else if (string.is_bytes()) {
    const std::string_view data = bytes_data(string);
    subject.characters_ = {data.data(), data.size(), 1};
  } else if (acquire_buffer(thread, string, &subject.buffer_).ok()) {
    subject.characters_ = {subject.buffer_.data, subject.buffer_.size, 1};
  } else if (is_raising(thread, OSError)) {  // a mapped file has shrunk
    return Error{};
  } else {
    take_exception(thread);
    return raise(thread, TypeError, "expected string or bytes-like object, got '{!t}'", string);
  }
  return subject;
}

Result<Subject> Subject::of(Thread& thread, Value string, const Pattern& pattern) {
  Subject subject = KR_TRY(of(thread, string));
  if (!pattern.source.is_none() && pattern.source.is_str() != string.is_str()) {
    return raise(thread, TypeError,
                 string.is_str() ? "cannot use a bytes pattern on a string-like object"
                                 : "cannot use a string pattern on a bytes-like object");
  }
  return subject;
}

Span Subject::clip(std::optional<int64_t> start, std::optional<int64_t> end) const {
  return {std::clamp<int64_t>(start.value_or(0), 0, length()),
          std::clamp<int64_t>(end.value_or(length()), 0, length())};
}

Ref Subject::slice(Thread& thread, Span span) const {
  // A match may outlive part of a bytearray.
  const auto [start, end] = clip(span.start, span.end);
  if (end - start == length() &&
      (string_.has_exact_kind(KR_KIND_STR) || string_.has_exact_kind(KR_KIND_BYTES))) {
    return string_;
  }
  const char* first = static_cast<const char*>(characters_.data) + start * characters_.width;
  const size_t count = std::max<int64_t>(end - start, 0);
  return string_.is_str() ? str_from_characters(thread, {first, count, characters_.width})
                          : make_bytes(thread, {first, count});
}

Result<bool> Cursor::advance(Thread& thread, Matcher& matcher, const Subject& subject, Goal goal) {
  if (!KR_TRY(matcher.find(thread, subject.characters(), range_, goal, follows_empty_match_))) {
    range_.start = range_.end + 1;
    return false;
  }
  const Span found = matcher.group(0);
  follows_empty_match_ = found.start == found.end;
  range_.start = found.end;
  return true;
}

namespace {

using Index = std::optional<int64_t>;

template <Goal kGoal>
Ref find_one(Thread& thread, Pattern& self, Value string, Index start, Index end) {
  const Subject subject = KR_TRY(Subject::of(thread, string, self));
  const Span range = subject.clip(start, end);
  Matcher matcher(self.program);
  if (!KR_TRY(matcher.find(thread, subject.characters(), range, kGoal, false))) {
    return None;
  }
  return make_match(thread, self, string, range, matcher);
}

Ref find_all(Thread& thread, Pattern& self, Value string, Index start, Index end) {
  const Subject subject = KR_TRY(Subject::of(thread, string, self));
  const size_t group_count = self.program.group_count;
  Ref found = KR_TRY(make_list(thread, {}));
  RefVector groups(group_count > 1 ? group_count : 0);
  Matcher matcher(self.program);
  for (Cursor cursor(subject.clip(start, end)); KR_TRY(cursor.advance(thread, matcher, subject));) {
    for (size_t i = 0; i < groups.size(); ++i) {
      groups[i] = KR_TRY(subject.slice(thread, matcher.group(i + 1)));
    }
    const Ref item = KR_TRY(groups.empty() ? subject.slice(thread, matcher.group(group_count))
                                           : make_tuple(thread, groups));
    KR_TRY(list_append(thread, found, item));
  }
  return found;
}

Ref split(Thread& thread, Pattern& self, Value string, Index most) {
  const Subject subject = KR_TRY(Subject::of(thread, string, self));
  Ref parts = KR_TRY(make_list(thread, {}));
  const auto add = [&](Span span) -> Status {
    const Ref part = span.start == kUnset ? Ref(None) : KR_TRY(subject.slice(thread, span));
    return list_append(thread, parts, part);
  };
  Matcher matcher(self.program);
  Cursor cursor({0, subject.length()});
  int64_t position = 0;
  int64_t remaining = most.value_or(0) == 0 ? INT64_MAX : *most;
  for (; remaining > 0 && KR_TRY(cursor.advance(thread, matcher, subject)); --remaining) {
    KR_TRY(add({position, matcher.group(0).start}));
    for (size_t i = 1; i <= self.program.group_count; ++i) {
      KR_TRY(add(matcher.group(i)));
    }
    position = matcher.group(0).end;
  }
  KR_TRY(add({position, subject.length()}));
  return parts;
}

struct Scanner : Object {
  RefTo<Pattern> pattern;
  Subject subject;
  Span range;
  Cursor cursor;
  bool is_running = false;

  void traverse(Visitor& visit) {
    visit(pattern);
    subject.traverse(visit);
  }
};

Ref make_scanner(Thread& thread, Pattern& pattern, Value string, Index start, Index end) {
  RefTo<Scanner> self = KR_TRY(create<Scanner>(thread));
  self->pattern = pattern;
  self->subject = KR_TRY(Subject::of(thread, string, pattern));
  self->range = self->subject.clip(start, end);
  self->cursor = Cursor(self->range);
  return self;
}

template <Goal kGoal>
Ref scan(Thread& thread, Scanner& self) {
  if (self.is_running) {
    return raise(thread, ValueError, "regular expression scanner already executing");
  }
  struct Running {
    bool& flag;
    ~Running() { flag = false; }
  } const running{self.is_running = true};
  Matcher matcher(self.pattern->program);
  if (!KR_TRY(self.cursor.advance(thread, matcher, self.subject, kGoal))) {
    return None;
  }
  return make_match(thread, *self.pattern, self.subject.string(), self.range, matcher);
}

// `iter(scanner.search, None)`
Ref find_each(Thread& thread, Pattern& self, Value string, Index start, Index end) {
  const Ref scanner = KR_TRY(make_scanner(thread, self, string, start, end));
  const Ref search = KR_TRY(get_attribute(thread, scanner, "search"_name));
  const Ref builtins = KR_TRY(import_module(thread, "builtins"));
  return call_method(thread, "iter"_name, {builtins, search, None});
}

}  // namespace

void define_searches(const TypeBuilder& pattern) {
  pattern.method("match(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return the match that starts at pos, or None.", named<find_one<Goal::kPrefix>>);
  pattern.method("fullmatch(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return the match that covers the whole string, or None.",
                 named<find_one<Goal::kWhole>>);
  pattern.method("search(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return the first match in the string, or None.", named<find_one<Goal::kSearch>>);
  pattern.method("findall(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return a list of the texts of all matches, or of their groups.", named<find_all>);
  pattern.method("finditer(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return an iterator over the matches, which do not overlap.", named<find_each>);
  pattern.method("split(self, /, string, maxsplit=0)",
                 "Return the parts between the matches, with the groups of each.", named<split>);
  pattern.method("scanner(self, /, string, pos=0, endpos=sys.maxsize)",
                 "Return an object that finds one match after another.", named<make_scanner>);

  const TypeBuilder scanner =
      define_native_type<Scanner>(pattern.thread(), "_sre.SRE_Scanner", nullptr);
  scanner.method("match(self, /)", "Return the match that starts where the last one ended.",
                 named<scan<Goal::kPrefix>>);
  scanner.method("search(self, /)", "Return the next match.", named<scan<Goal::kSearch>>);
  scanner.property("pattern", nullptr, [](Scanner& self) -> Value { return self.pattern; });
}

}  // namespace krait::sre
