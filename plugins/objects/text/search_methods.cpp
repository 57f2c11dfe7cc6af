// The methods that look for one text in another.
#include "numbers/int.h"
#include "text/text.h"

namespace krait {
namespace {

enum class Search : uint8_t { kFind, kFindLast, kIndex, kIndexLast, kCount };

constexpr const char* kRequirements[] = {
    "find() argument 1 must be str", "rfind() argument 1 must be str",
    "index() argument 1 must be str", "rindex() argument 1 must be str",
    "count() argument 1 must be str"};

// The `start` and `end` of a search. `start` may lie past `stop`; then not even "" is found.
struct Window {
  size_t start;
  size_t stop;
};

KR_ALWAYS_INLINE Result<size_t> to_bound(Thread& thread, Value bound, size_t length,
                                         size_t fallback) {
  if (bound.is_absent_or_none()) {
    return fallback;
  }
  if (!has_special(bound, Special::Index)) {
    return raise(thread, TypeError,
                 "slice indices must be integers or None or have an __index__ method");
  }
  const int64_t index =
      bound.is_small_int() ? bound.small_int() : clamp_to_int64(KR_TRY(to_index(thread, bound)));
  return index >= 0 ? index : std::max<int64_t>(index + static_cast<int64_t>(length), 0);
}

Result<Window> to_window(Thread& thread, size_t length, Value start, Value stop) {
  const size_t first = KR_TRY(to_bound(thread, start, length, 0));
  return Window{first, std::min(KR_TRY(to_bound(thread, stop, length, length)), length)};
}

// In bytes, an int stands for one byte. `holder` keeps that alive.
Status load_needle(Thread& thread, Text& needle, Ref& holder, const Text& self, Value value,
                   const char* requirement) {
  if (!self.is_str() && !is_bytes_like(value) && has_special(value, Special::Index)) {
    const auto byte = static_cast<char>(KR_TRY(to_byte(thread, value)));
    holder = KR_TRY(make_bytes(thread, std::string_view(&byte, 1)));
    value = holder;
  }
  return needle.load_argument(thread, self, value, requirement);
}

Result<int64_t> search(Thread& thread, Search kind, const Text& self, Value wanted, Value start,
                       Value stop) {
  if (!self.is_str() && !is_bytes_like(wanted) && !has_special(wanted, Special::Index)) {
    return raise(thread, TypeError, "argument should be integer or bytes-like object, not '{!t}'",
                 wanted);
  }
  Ref holder;
  Text needle;
  KR_TRY(load_needle(thread, needle, holder, self, wanted, kRequirements[static_cast<int>(kind)]));
  const Window window = KR_TRY(to_window(thread, self.length, start, stop));
  if (window.start <= window.stop) {
    const TextView haystack = self.slice(window.start, window.stop);
    if (kind == Search::kCount) {
      return static_cast<int64_t>(haystack.count(needle));
    }
    const bool is_forward = kind == Search::kFind || kind == Search::kIndex;
    const size_t index = is_forward ? haystack.find(needle) : haystack.find_last(needle);
    if (index != kNotFound) {
      return static_cast<int64_t>(window.start + index);
    }
  }
  if (kind == Search::kIndex || kind == Search::kIndexLast) {
    return raise(thread, ValueError, "{} not found", self.is_str() ? "substring" : "subsection");
  }
  return kind == Search::kCount ? 0 : -1;
}

template <Search kKind>
Result<int64_t> search_method(Thread& thread, Self self, Value wanted, Value start, Value stop) {
  return search(thread, kKind, *self, wanted, start, stop);
}

Result<bool> has_part(Thread& thread, Self self, Value wanted) {
  Ref holder;
  Text needle;
  KR_TRY(load_needle(thread, needle, holder, *self, wanted,
                     "'in <string>' requires string as left operand"));
  return self->find(needle) != kNotFound;
}

template <bool kAtStart>
Result<bool> has_affix(Thread& thread, Self self, Value affixes, Value start, Value stop) {
  const Window window = KR_TRY(to_window(thread, self->length, start, stop));
  const bool is_tuple = affixes.is_tuple();
  if (!is_tuple && !(self->is_str() ? affixes.is_str() : is_bytes_like(affixes))) {
    const char* type = self->is_str() ? "str" : "bytes";
    return raise(thread, TypeError, "{} first arg must be {} or a tuple of {}, not {!t}",
                 kAtStart ? "startswith" : "endswith", type, type, affixes);
  }
  for (const Value candidate : is_tuple ? affixes.as<Tuple>().items() : Items(&affixes, 1)) {
    Text affix;
    KR_TRY(affix.load_argument(thread, *self, candidate,
                               kAtStart ? "tuple for startswith must only contain str"
                                        : "tuple for endswith must only contain str"));
    if (window.start <= window.stop) {
      const TextView text = self->slice(window.start, window.stop);
      if (kAtStart ? text.starts_with(affix) : text.ends_with(affix)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void define_search_methods(const TypeBuilder& type) {
  type.special("__contains__(self, key, /)", named<has_part>);
  type.method("find(self, sub, start=None, end=None, /)",
              "Return the index where sub first occurs, or -1.",
              named<search_method<Search::kFind>>);
  type.method("rfind(self, sub, start=None, end=None, /)",
              "Return the index where sub last occurs, or -1.",
              named<search_method<Search::kFindLast>>);
  type.method("index(self, sub, start=None, end=None, /)",
              "Return the index where sub first occurs, or raise ValueError.",
              named<search_method<Search::kIndex>>);
  type.method("rindex(self, sub, start=None, end=None, /)",
              "Return the index where sub last occurs, or raise ValueError.",
              named<search_method<Search::kIndexLast>>);
  type.method("count(self, sub, start=None, end=None, /)",
              "Count the occurrences of sub that do not overlap.",
              named<search_method<Search::kCount>>);
  type.method("startswith(self, prefix, start=None, end=None, /)",
              "Return whether the text starts with prefix, or with any in a tuple.",
              named<has_affix<true>>);
  type.method("endswith(self, suffix, start=None, end=None, /)",
              "Return whether the text ends with suffix, or with any in a tuple.",
              named<has_affix<false>>);
}

}  // namespace krait
