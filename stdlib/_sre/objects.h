// What Python sees of the engine: patterns and matches, and the texts that they work on.
#pragma once

#include "matcher.h"

namespace krait::sre {

struct Pattern : Object {
  Ref source;       // a str or bytes; or None, for a pattern that takes either kind of text
  Ref group_index;  // a dict from names to numbers
  Ref group_names;  // a tuple with each group's name, or None
  int64_t flags = 0;
  std::vector<Word> code;  // kept for comparing patterns
  Program program;

  void traverse(Visitor& visit) { visit(source, group_index, group_names); }
};

// A str or a bytes-like object, whose characters stay in place for as long as this does.
class Subject {
 public:
  static Result<Subject> of(Thread& thread, Value string);
  // Also checks that it is the pattern's kind of text.
  static Result<Subject> of(Thread& thread, Value string, const Pattern& pattern);

  Value string() const { return string_; }
  KrCharacters characters() const { return characters_; }
  int64_t length() const { return static_cast<int64_t>(characters_.length); }

  // The part to search, from the arguments `pos` and `endpos`.
  Span clip(std::optional<int64_t> start, std::optional<int64_t> end) const;
  // A str or bytes. An unset span gives an empty one.
  Ref slice(Thread& thread, Span span) const;

  void traverse(Visitor& visit) { visit(string_); }

 private:
  Ref string_;
  Buffer buffer_;
  KrCharacters characters_{};
};

// Goes from each match to the next one that does not overlap it.
class Cursor {
 public:
  explicit Cursor(Span range = {}) : range_(range) {}

  Result<bool> advance(Thread& thread, Matcher& matcher, const Subject& subject,
                       Goal goal = Goal::kSearch);

 private:
  Span range_;  // its start passes its end once a search has failed
  bool follows_empty_match_ = false;
};

// The latest match of `matcher`, in a search of `range`.
Ref make_match(Thread& thread, const Pattern& pattern, Value string, Span range,
               const Matcher& matcher);
// The text of a group; `fallback` if it took no part. Raises IndexError if there is no such group.
Ref group_text(Thread& thread, Value match, int64_t index, Value fallback);

Ref expand_template(Thread& thread, const Pattern& pattern, Value match, Value text);
// Returns the new string, and counts the replacements in `done`.
Ref substitute(Thread& thread, const Pattern& pattern, Value replacement, Value string,
               int64_t most, int64_t& done);

// Lets a type take part in `copy` and in annotations, as an immutable one.
void define_immutable_generic(const TypeBuilder& type);

void define_match(Thread& thread);
void define_searches(const TypeBuilder& pattern);
void define_templates(const ModuleBuilder& module);

}  // namespace krait::sre
