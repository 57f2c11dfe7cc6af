// Replacing matches: by a fixed text, by a template with references to groups, or by a function.
#include "objects.h"

namespace krait::sre {
namespace {

// Literal texts, with the number of a group between each two.
struct Template : Object {
  RefVector literals;
  std::vector<int64_t> groups;

  void traverse(Visitor& visit) {
    for (Ref& literal : literals) {
      visit(literal);
    }
  }
};

Ref make_template(Thread& thread, Value /*pattern*/, Value list) {
  if (!list.is_list()) {
    return raise(thread, TypeError, "template() argument 2 must be list, not {!t}", list);
  }
  const Ref tuple = KR_TRY(to_tuple(thread, list));
  const Items items = tuple_items(tuple);
  RefTo<Template> self = KR_TRY(create<Template>(thread));
  for (size_t i = 0; i < items.size(); ++i) {
    if (i % 2 == 0) {
      self->literals.emplace_back(items[i]);
    } else if (items[i].is_int()) {
      self->groups.push_back(KR_TRY(to_int64(thread, items[i])));
    } else {
      return raise(thread, TypeError, "an integer is required");
    }
  }
  if (items.size() % 2 == 0 || std::ranges::any_of(self->groups, [](int64_t n) { return n < 0; })) {
    return raise(thread, TypeError, "invalid template");
  }
  return self;
}

// `re` parses the text, and caches the result under it. So it is given a plain str or bytes.
RefTo<Template> compile_template(Thread& thread, const Pattern& pattern, Value text) {
  Ref plain = text;
  if (Result<Subject> subject = Subject::of(thread, text); subject.ok()) {
    plain = KR_TRY(subject.value().slice(thread, {0, subject.value().length()}));
  } else {
    take_exception(thread);
  }
  const Ref re = KR_TRY(import_module(thread, "re"));
  Ref result = KR_TRY(call_method(thread, "_compile_template"_name, {re, pattern, plain}));
  if (!is_native<Template>(result)) {
    return raise(thread, RuntimeError, "the result of compiling a replacement string is {!t}",
                 result);
  }
  return RefTo<Template>(std::move(result));
}

// Collects the pieces of a result.
class Joiner {
 public:
  void add(Ref piece) { pieces_.push_back(std::move(piece)); }

  Status add(Thread& thread, const Subject& subject, Span span) {
    if (span.start < span.end) {
      add(KR_TRY(subject.slice(thread, span)));
    }
    return Ok;
  }

  Ref join(Thread& thread, bool as_str) const {
    if (as_str && std::ranges::all_of(pieces_, &Value::is_str)) {
      return concatenate_strs(thread, pieces_);
    }
    const Ref nothing = KR_TRY(as_str ? make_str(thread, "") : make_bytes(thread, ""));
    return call_method(thread, "join"_name, {nothing, KR_TRY(make_list(thread, pieces_))});
  }

 private:
  RefVector pieces_;
};

// Whether a replacement stands for itself.
bool is_literal(Thread& thread, Value replacement) {
  Result<Subject> subject = Subject::of(thread, replacement);
  if (!subject.ok()) {
    take_exception(thread);
    return false;
  }
  // A wide character may hold the same byte. Then the template's parser finds out the truth.
  const KrCharacters text = subject.value().characters();
  const std::string_view bytes(static_cast<const char*>(text.data), text.length * text.width);
  return bytes.find('\\') == std::string_view::npos;
}

Status fill(Thread& thread, const Template& form, const Pattern& pattern, const Subject& subject,
            const Matcher& matcher, Joiner& result) {
  for (size_t i = 0; i < form.groups.size(); ++i) {
    if (static_cast<size_t>(form.groups[i]) > pattern.program.group_count) {
      return raise(thread, IndexError, "no such group");
    }
    result.add(form.literals[i]);
    KR_TRY(result.add(thread, subject, matcher.group(form.groups[i])));
  }
  result.add(form.literals.back());
  return Ok;
}

}  // namespace

Ref expand_template(Thread& thread, const Pattern& pattern, Value match, Value text) {
  const RefTo<Template> form = KR_TRY(compile_template(thread, pattern, text));
  Joiner result;
  for (size_t i = 0; i < form->groups.size(); ++i) {
    result.add(form->literals[i]);
    if (Ref group = KR_TRY(group_text(thread, match, form->groups[i], None)); !group.is_none()) {
      result.add(std::move(group));
    }
  }
  result.add(form->literals.back());
  return result.join(thread, form->literals[0].is_str());
}

Ref substitute(Thread& thread, const Pattern& pattern, Value replacement, Value string,
               int64_t most, int64_t& done) {
  const bool is_function = is_callable(replacement);
  RefTo<Template> form;
  if (!is_function && !is_literal(thread, replacement)) {
    form = KR_TRY(compile_template(thread, pattern, replacement));
  }
  const Subject subject = KR_TRY(Subject::of(thread, string, pattern));
  const Span whole{0, subject.length()};
  Matcher matcher(pattern.program);
  Cursor cursor(whole);
  Joiner result;
  int64_t position = 0;
  for (; (most == 0 || done < most) && KR_TRY(cursor.advance(thread, matcher, subject)); ++done) {
    KR_TRY(result.add(thread, subject, {position, matcher.group(0).start}));
    position = matcher.group(0).end;
    if (is_function) {
      const Ref match = KR_TRY(make_match(thread, pattern, string, whole, matcher));
      if (Ref piece = KR_TRY(call(thread, replacement, {match})); !piece.is_none()) {
        result.add(std::move(piece));
      }
    } else if (form) {
      KR_TRY(fill(thread, *form, pattern, subject, matcher, result));
    } else {
      result.add(replacement);
    }
  }
  if (done == 0) {
    return subject.slice(thread, whole);
  }
  KR_TRY(result.add(thread, subject, {position, whole.end}));
  return result.join(thread, string.is_str());
}

void define_templates(const ModuleBuilder& module) {
  define_native_type<Template>(module.thread(), "_sre.SRE_Template", nullptr);
  module.function("template(pattern, items, /)",
                  "Make a template from texts that alternate with the numbers of groups.",
                  named<make_template>);
}

}  // namespace krait::sre
