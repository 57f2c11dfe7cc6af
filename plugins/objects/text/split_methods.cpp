// The methods that take text apart, and `join`.
#include "text/text.h"

namespace krait {
namespace {

// Collects parts of a text in a list.
class Parts {
 public:
  Parts(Thread& thread, const Text& text, Ref list)
      : thread_(thread), text_(text), list_(std::move(list)) {}

  Status add(size_t start, size_t stop) {
    return list_append(thread_, list_, KR_TRY(text_.part(thread_, start, stop)));
  }
  Ref finish() { return std::move(list_); }
  Ref finish_reversed() {
    List& list = list_.as<List>();
    std::reverse(list.slots, list.slots + list.size);
    return finish();
  }

 private:
  Thread& thread_;
  const Text& text_;
  Ref list_;
};

// The first index from `start` on whose character is, or is not, a space.
KR_ALWAYS_INLINE size_t skip_while(TextView text, size_t start, bool spaces, bool in_str) {
  return with_units(text.data, text.width, [&](auto* units) {
    while (start < text.length && is_space(units[start], in_str) == spaces) {
      ++start;
    }
    return start;
  });
}

size_t skip_back_while(TextView text, size_t stop, bool spaces, bool in_str) {
  while (stop > 0 && is_space(text[stop - 1], in_str) == spaces) {
    --stop;
  }
  return stop;
}

Ref split_words(Parts& parts, const Text& self, size_t limit) {
  const bool in_str = self.is_str();
  for (size_t start = skip_while(self, 0, true, in_str); start < self.length; --limit) {
    const size_t stop = limit == 0 ? self.length : skip_while(self, start, false, in_str);
    KR_TRY(parts.add(start, stop));
    start = skip_while(self, stop, true, in_str);
  }
  return parts.finish();
}

Ref split_words_from_end(Parts& parts, const Text& self, size_t limit) {
  const bool in_str = self.is_str();
  for (size_t stop = skip_back_while(self, self.length, true, in_str); stop > 0; --limit) {
    const size_t start = limit == 0 ? 0 : skip_back_while(self, stop, false, in_str);
    KR_TRY(parts.add(start, stop));
    stop = skip_back_while(self, start, true, in_str);
  }
  return parts.finish_reversed();
}

Ref split_at(Parts& parts, TextView text, TextView separator, size_t limit) {
  size_t start = 0;
  for (size_t index = 0; limit != 0 && (index = text.find(separator, start)) != kNotFound;
       --limit) {
    KR_TRY(parts.add(start, index));
    start = index + separator.length;
  }
  KR_TRY(parts.add(start, text.length));
  return parts.finish();
}

Ref split_at_from_end(Parts& parts, TextView text, TextView separator, size_t limit) {
  for (size_t index = 0; limit != 0 && (index = text.find_last(separator)) != kNotFound; --limit) {
    KR_TRY(parts.add(index + separator.length, text.length));
    text.length = index;
  }
  KR_TRY(parts.add(0, text.length));
  return parts.finish_reversed();
}

Status load_separator(Thread& thread, Text& separator, const Text& self, Value value,
                      const char* requirement) {
  KR_TRY(separator.load_argument(thread, self, value, requirement));
  return separator.empty() ? raise(thread, ValueError, "empty separator") : Ok;
}

template <bool kFromStart>
Ref split(Thread& thread, Self self, Value given, std::optional<int64_t> most_splits) {
  // A negative number becomes one too large to matter.
  const size_t limit = most_splits.value_or(-1);
  Parts parts(thread, *self, KR_TRY(make_list(thread, {})));
  if (given.is_absent_or_none()) {
    return (kFromStart ? split_words : split_words_from_end)(parts, *self, limit);
  }
  Text separator;
  KR_TRY(load_separator(thread, separator, *self, given, "must be str or None"));
  return (kFromStart ? split_at : split_at_from_end)(parts, *self, separator, limit);
}

bool is_line_break(uint32_t character, bool in_str) {
  if (character >= ' ' && character < 0x80) [[likely]] {
    return false;
  }
  return in_str ? characters::has(character, characters::kLineBreak)
                : character == '\n' || character == '\r';
}

Ref split_lines(Thread& thread, Self self, std::optional<bool> keeps_ends) {
  const TextView text = *self;
  const bool in_str = self->is_str();
  Parts parts(thread, *self, KR_TRY(make_list(thread, {})));
  for (size_t start = 0; start < text.length;) {
    size_t stop = start;
    while (stop < text.length && !is_line_break(text[stop], in_str)) {
      ++stop;
    }
    const bool is_pair = stop + 1 < text.length && text[stop] == '\r' && text[stop + 1] == '\n';
    const size_t next = std::min(stop + (is_pair ? 2 : 1), text.length);
    KR_TRY(parts.add(start, keeps_ends.value_or(false) ? next : stop));
    start = next;
  }
  return parts.finish();
}

template <bool kFromStart>
Ref partition(Thread& thread, Self self, Value given) {
  Text separator;
  KR_TRY(load_separator(thread, separator, *self, given, "must be str"));
  size_t start = kFromStart ? self->find(separator) : self->find_last(separator);
  size_t stop = start + separator.length;
  if (start == kNotFound) {
    start = stop = kFromStart ? self->length : 0;
  }
  const Ref before = KR_TRY(self->part(thread, 0, start));
  const Ref middle = KR_TRY(self->part(thread, start, stop));
  return make_tuple(thread, {before, middle, KR_TRY(self->part(thread, stop, self->length))});
}

template <bool kStart, bool kEnd>
Ref strip(Thread& thread, Self self, Value given) {
  const bool in_str = self->is_str();
  size_t start = 0;
  size_t stop = self->length;
  if (given.is_absent_or_none()) {
    stop = kEnd ? skip_back_while(*self, stop, true, in_str) : stop;
    start = kStart ? skip_while(self->slice(0, stop), 0, true, in_str) : 0;
    return self->part(thread, start, stop);
  }
  if (in_str && !given.is_str()) {
    return raise(thread, TypeError, "{}{}strip arg must be None or str", kEnd ? "" : "l",
                 kStart ? "" : "r");
  }
  Text unwanted;
  KR_TRY(unwanted.load_argument(thread, *self, given, "must be str"));
  while (kStart && start < stop && unwanted.find((*self)[start]) != kNotFound) {
    ++start;
  }
  while (kEnd && start < stop && unwanted.find((*self)[stop - 1]) != kNotFound) {
    --stop;
  }
  return self->part(thread, start, stop);
}

Ref join_bytes(Thread& thread, const Text& self, Value sequence) {
  // Borrowing a buffer may run Python code, which could change a list.
  const Ref tuple = KR_TRY(to_tuple(thread, sequence));
  const Items items = tuple_items(tuple);
  StrBuilder joined;
  for (size_t i = 0; i < items.size(); ++i) {
    if (!is_run_of_bytes(items[i])) {
      return raise(thread, TypeError, "sequence item {}: expected a bytes-like object, {!t} found",
                   i, items[i]);
    }
    Text item;
    KR_TRY(item.load_argument(thread, self, items[i], ""));
    joined.append(self.slice(0, i == 0 ? 0 : self.length));
    joined.append(item);
  }
  return self.make(thread, joined);
}

Ref join(Thread& thread, Self self, Value iterable) {
  Ref sequence = iterable;
  if (!iterable.is_exact<List>() && !iterable.is_exact<Tuple>()) {
    const Ref iterator = get_iterator(thread, iterable);
    if (!iterator) {
      return catch_exception(thread, TypeError)
                 ? raise(thread, TypeError, "can only join an iterable")
                 : Error{};
    }
    sequence = KR_TRY(make_list(thread, {}));
    KR_TRY(list_extend(thread, sequence, iterator));
  }
  const Items items = sequence.is_list() ? list_items(sequence) : tuple_items(sequence);
  if (self->owner().is_bytes() && items.size() == 1 && items[0].is_exact<Bytes>()) {
    return items[0];
  }
  if (!self->is_str()) {
    return join_bytes(thread, *self, sequence);
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!items[i].is_str()) {
      return raise(thread, TypeError, "sequence item {}: expected str instance, {!t} found", i,
                   items[i]);
    }
  }
  return join_strs(thread, &self->owner().as<Str>(), items);
}

}  // namespace

void define_split_methods(const TypeBuilder& type) {
  type.method("split(self, /, sep=None, maxsplit=-1)",
              "Return a list of the parts between separators, or between runs of whitespace.",
              named<split<true>>);
  type.method("rsplit(self, /, sep=None, maxsplit=-1)",
              "Split as split() does, but count maxsplit from the end.", named<split<false>>);
  type.method("splitlines(self, /, keepends=False)", "Return a list of the lines.",
              named<split_lines>);
  type.method("partition(self, sep, /)", "Return what precedes the first sep, sep, and the rest.",
              named<partition<true>>);
  type.method("rpartition(self, sep, /)", "Return what precedes the last sep, sep, and the rest.",
              named<partition<false>>);
  type.method("strip(self, chars=None, /)", "Trim whitespace, or chars, from both ends.",
              named<strip<true, true>>);
  type.method("lstrip(self, chars=None, /)", "Trim whitespace, or chars, from the start.",
              named<strip<true, false>>);
  type.method("rstrip(self, chars=None, /)", "Trim whitespace, or chars, from the end.",
              named<strip<false, true>>);
  type.method("join(self, iterable, /)", "Concatenate the items, with this text between them.",
              named<join>);
}

}  // namespace krait
