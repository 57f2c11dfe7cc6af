// `re.Match`. It keeps positions, and cuts a group's text out of the string when asked.
#include "objects.h"

namespace krait::sre {
namespace {

struct Match : Object {
  static constexpr size_t kFew = 4;

  RefTo<Pattern> pattern;
  Ref string;
  Span range;
  int64_t last_group = kUnset;
  Span first_groups[kFew];
  std::vector<Span> further_groups;

  size_t group_count() const { return pattern->program.group_count; }
  Span& group(size_t index) {
    return index < kFew ? first_groups[index] : further_groups[index - kFew];
  }
  void traverse(Visitor& visit) { visit(pattern, string); }
};

Result<size_t> check_group(Thread& thread, const Match& self, int64_t index) {
  if (index < 0 || static_cast<size_t>(index) > self.group_count()) {
    return raise(thread, IndexError, "no such group");
  }
  return index;
}

// `key` is a number or a name; or Absent, for the whole match.
Result<size_t> find_group(Thread& thread, const Match& self, Value key) {
  Ref number = key.or_else(Value::from_small_int(0));
  if (!number.is_small_int()) {
    const bool is_number = !key.has_exact_kind(KR_KIND_STR) &&
                           !KR_TRY(find_special_method(thread, key, "__index__"_name)).is_absent();
    number = KR_TRY(is_number ? to_index(thread, key)
                              : dict_get(thread, self.pattern->group_index, key));
  }
  return check_group(thread, self, number.is_small_int() ? number.small_int() : -1);
}

Ref text_of(Thread& thread, Match& self, size_t index, Value fallback) {
  const Span span = self.group(index);
  if (span.start == kUnset) {
    return fallback;
  }
  return KR_TRY(Subject::of(thread, self.string)).slice(thread, span);
}

Ref get_group(Thread& thread, Match& self, Value key) {
  return text_of(thread, self, KR_TRY(find_group(thread, self, key)), None);
}

Ref get_groups_by_key(Thread& thread, Match& self, Arguments keys) {
  if (keys.size() <= 1) {
    return get_group(thread, self, keys.empty() ? Absent : keys[0]);
  }
  RefVector texts;
  for (const Value key : keys) {
    texts.push_back(KR_TRY(get_group(thread, self, key)));
  }
  return make_tuple(thread, texts);
}

Ref get_groups(Thread& thread, Match& self, Value fallback) {
  RefVector texts(self.group_count());
  for (size_t i = 0; i < texts.size(); ++i) {
    texts[i] = KR_TRY(text_of(thread, self, i + 1, fallback.or_else(None)));
  }
  return make_tuple(thread, texts);
}

Ref get_named_groups(Thread& thread, Match& self, Value fallback) {
  Ref texts = KR_TRY(make_dict(thread));
  Value key;
  Value number;
  for (size_t cursor = 0; dict_next(self.pattern->group_index, &cursor, &key, &number);) {
    const Ref name = key;
    const size_t index = KR_TRY(find_group(thread, self, name));
    const Ref text = KR_TRY(text_of(thread, self, index, fallback.or_else(None)));
    KR_TRY(dict_set(thread, texts, name, text));
  }
  return texts;
}

Ref to_tuple(Thread& thread, Span span) {
  return make_tuple(thread, {Value::from_small_int(span.start), Value::from_small_int(span.end)});
}

Ref get_all_spans(Thread& thread, Match& self) {
  RefVector spans;
  for (size_t i = 0; i <= self.group_count(); ++i) {
    spans.push_back(KR_TRY(to_tuple(thread, self.group(i))));
  }
  return make_tuple(thread, spans);
}

Value last_group_name(Match& self) {
  const Items names = tuple_items(self.pattern->group_names);
  return static_cast<size_t>(self.last_group) < names.size() ? names[self.last_group] : None;
}

Ref represent(Thread& thread, Match& self) {
  const Ref text = KR_TRY(text_of(thread, self, 0, None));
  const Ref whole = KR_TRY(repr_of(thread, text));
  KrCharacters shown = str_characters(whole);
  shown.length = std::min<size_t>(shown.length, 50);
  return format(thread, "<re.Match object; span=({}, {}), match={}>", self.group(0).start,
                self.group(0).end, KR_TRY(str_from_characters(thread, shown)));
}

}  // namespace

Ref make_match(Thread& thread, const Pattern& pattern, Value string, Span range,
               const Matcher& matcher) {
  RefTo<Match> self = KR_TRY(create<Match>(thread));
  self->pattern = pattern;
  self->string = string;
  self->range = range;
  self->last_group = matcher.last_group();
  const size_t count = self->group_count() + 1;
  if (count > Match::kFew) {
    self->further_groups.resize(count - Match::kFew);
  }
  for (size_t i = 0; i < count; ++i) {
    self->group(i) = matcher.group(i);
  }
  return self;
}

Ref group_text(Thread& thread, Value match, int64_t index, Value fallback) {
  Match& self = match.as<Match>();
  return text_of(thread, self, KR_TRY(check_group(thread, self, index)), fallback);
}

void define_match(Thread& thread) {
  const TypeBuilder type = define_native_type<Match>(
      thread, "re.Match", "Where a pattern and its groups matched. It is always true.",
      KR_TYPE_ONLY_INDEXED);
  define_immutable_generic(type);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__getitem__(self, key, /)", named<get_group>);
  type.method("group(self, /, *groups)",
              "Return the text of the match, of one group, or a tuple for several groups.",
              named<get_groups_by_key>);
  type.method("groups(self, /, default=None)", "Return a tuple of the texts of all the groups.",
              named<get_groups>);
  type.method("groupdict(self, /, default=None)", "Return a dict of the named groups' texts.",
              named<get_named_groups>);
  type.method("start(self, group=0, /)", "Return where the group starts, or -1.",
              [](Thread& thread, Match& self, Value key) -> Result<int64_t> {
                return self.group(KR_TRY(find_group(thread, self, key))).start;
              });
  type.method("end(self, group=0, /)", "Return where the group ends, or -1.",
              [](Thread& thread, Match& self, Value key) -> Result<int64_t> {
                return self.group(KR_TRY(find_group(thread, self, key))).end;
              });
  type.method("span(self, group=0, /)", "Return (start, end) for the group.",
              [](Thread& thread, Match& self, Value key) -> Ref {
                return to_tuple(thread, self.group(KR_TRY(find_group(thread, self, key))));
              });
  type.method("expand(self, /, template)", "Fill the groups into the template, as sub() does.",
              [](Thread& thread, Match& self, Value text) {
                return expand_template(thread, *self.pattern, self, text);
              });
  type.property("re", "The pattern.", [](Match& self) -> Value { return self.pattern; });
  type.property("string", "The string that was searched.",
                [](Match& self) -> Value { return self.string; });
  type.property("pos", "Where the search began.", [](Match& self) { return self.range.start; });
  type.property("endpos", "How far the search could go.",
                [](Match& self) { return self.range.end; });
  type.property("regs", "The span of each group.", named<get_all_spans>);
  type.property("lastindex", "The number of the group that closed last.", [](Match& self) {
    return self.last_group == kUnset ? None : Value::from_small_int(self.last_group);
  });
  type.property("lastgroup", "The name of the group that closed last.", named<last_group_name>);
}

}  // namespace krait::sre
