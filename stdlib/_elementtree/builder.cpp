// TreeBuilder. A factory may return any object, so only an exact Element is reached by its fields.
#include "builder.h"

namespace krait::etree {
namespace {

// What `_set_factories` gave, or null. They live as long as the process.
Value default_comment_factory;
Value default_instruction_factory;

Status append_child(Thread& thread, Value parent, Value child) {
  if (!is_exactly<Element>(parent)) {
    return Status(static_cast<bool>(call_method(thread, "append"_name, {Ref(parent), child})));
  }
  parent.as<Element>().add_child(KR_TRY(check_element(thread, child)));
  return Ok;
}

Ref null_for_none(Value value) {
  return value.is_absent_or_none() ? Value() : value;
}

void initialize(TreeBuilder& self, Value element_factory, Value comment_factory,
                Value instruction_factory, std::optional<bool> inserts_comments,
                std::optional<bool> inserts_instructions) {
  self.element_factory = null_for_none(element_factory);
  self.comment_factory =
      comment_factory.is_absent_or_none() ? default_comment_factory : comment_factory;
  self.instruction_factory =
      instruction_factory.is_absent_or_none() ? default_instruction_factory : instruction_factory;
  self.inserts_comments = self.comment_factory && inserts_comments.value_or(false);
  self.inserts_instructions = self.instruction_factory && inserts_instructions.value_or(false);
}

Ref set_factories(Thread& thread, Value comment_factory, Value instruction_factory) {
  const auto check = [&](const char* kind, Value factory) {
    return factory.is_none() || is_callable(factory)
               ? Ok
               : raise(thread, TypeError, "{} factory must be callable, not {!t}", kind, factory);
  };
  KR_TRY(check("Comment", comment_factory));
  KR_TRY(check("PI", instruction_factory));
  Ref former = KR_TRY(
      make_tuple(thread, {default_comment_factory ? default_comment_factory : None,
                          default_instruction_factory ? default_instruction_factory : None}));
  replace(default_comment_factory, null_for_none(comment_factory));
  replace(default_instruction_factory, null_for_none(instruction_factory));
  return former;
}

}  // namespace

void TreeBuilder::traverse(Visitor& visit) {
  visit(element_factory, comment_factory, instruction_factory, root, last, enqueue);
  for (RefVector* references : {&open_elements, &text_pieces}) {
    for (Ref& reference : *references) {
      visit(reference);
    }
  }
  for (Ref& name : event_names) {
    visit(name);
  }
}

Status TreeBuilder::report(Thread& thread, Event event, Value subject) {
  if (event_names[event]) {
    const Ref pair = KR_TRY(make_tuple(thread, {event_names[event], subject}));
    KR_TRY(call(thread, Ref(enqueue), {pair}));
  }
  return Ok;
}

// ---- Text ----

Status TreeBuilder::add_text(Thread& thread, Value piece) {
  if (!text_bytes.empty()) {
    text_pieces.push_back(KR_TRY(make_str(thread, std::exchange(text_bytes, {}))));
  }
  if (last) {
    text_pieces.emplace_back(piece);
  }
  return Ok;
}

Ref TreeBuilder::take_text(Thread& thread) {
  Ref ending = KR_TRY(make_str(thread, text_bytes));
  if (text_pieces.empty()) {
    text_bytes.clear();
    return ending;
  }
  RefVector pieces = std::exchange(text_pieces, {});
  if (!std::exchange(text_bytes, {}).empty()) {
    pieces.push_back(std::move(ending));
  }
  return pieces.size() == 1
             ? pieces[0]
             : call_method(thread, "join"_name, {""_name, KR_TRY(make_list(thread, pieces))});
}

Status TreeBuilder::flush_text(Thread& thread) {
  if (text_bytes.empty() && text_pieces.empty()) {
    return Ok;
  }
  const Ref owner = last;
  const bool is_tail = is_after_last;
  Ref text = KR_TRY(take_text(thread));
  if (is_exactly<Element>(owner)) {
    Ref& field = is_tail ? owner.as<Element>().tail : owner.as<Element>().text;
    if (field.is_none()) {
      field = std::move(text);
      return Ok;
    }
  }
  const Value name = is_tail ? "tail"_name : "text"_name;
  if (const Ref former = KR_TRY(get_attribute(thread, owner, name)); !former.is_none()) {
    text = KR_TRY(binary_operation(thread, KR_ADD, former, text));
  }
  return set_attribute(thread, owner, name, text);
}

// ---- Elements ----

Ref TreeBuilder::start(Thread& thread, Value tag, Ref attributes) {
  KR_TRY(flush_text(thread));
  Ref element;
  if (element_factory) {
    const Ref dict = attributes ? attributes : KR_TRY(make_dict(thread));
    element = KR_TRY(call(thread, Ref(element_factory), {tag, dict}));
  } else {
    element = KR_TRY(make_element(thread, tag, std::move(attributes)));
  }
  if (!open_elements.empty()) {
    KR_TRY(append_child(thread, open_elements.back(), element));
  } else if (root) {
    return raise(thread, parse_error, "multiple elements on top level");
  } else {
    root = element;
  }
  open_elements.push_back(element);
  is_after_last = false;
  last = element;
  KR_TRY(report(thread, kStart, element));
  return element;
}

Ref TreeBuilder::end(Thread& thread) {
  KR_TRY(flush_text(thread));
  if (open_elements.empty()) {
    return raise(thread, IndexError, "pop from empty stack");
  }
  Ref element = std::move(open_elements.back());
  open_elements.pop_back();
  is_after_last = true;
  last = element;
  KR_TRY(report(thread, kEnd, element));
  return element;
}

Ref TreeBuilder::add_leaf(Thread& thread, Event event, Ref leaf, bool is_inserted) {
  if (is_inserted) {
    KR_TRY(flush_text(thread));
    if (!open_elements.empty()) {
      KR_TRY(append_child(thread, open_elements.back(), leaf));
      is_after_last = true;
      last = leaf;
    }
  }
  KR_TRY(report(thread, event, leaf));
  return leaf;
}

Ref TreeBuilder::comment(Thread& thread, Value text) {
  Ref leaf = comment_factory ? KR_TRY(call(thread, Ref(comment_factory), {text})) : Ref(text);
  return add_leaf(thread, kComment, std::move(leaf), inserts_comments);
}

Ref TreeBuilder::instruction(Thread& thread, Value target, Value text) {
  Ref leaf = KR_TRY(instruction_factory ? call(thread, Ref(instruction_factory), {target, text})
                                        : make_tuple(thread, {target, text}));
  return add_leaf(thread, kInstruction, std::move(leaf), inserts_instructions);
}

void define_builder(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<TreeBuilder>(
      "xml.etree.ElementTree.TreeBuilder",
      "Builds a tree of elements from calls of start, data and end.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<TreeBuilder>(thread, cls); });
  type.special(
      "__init__(self, /, element_factory=None, *, comment_factory=None, pi_factory=None, "
      "insert_comments=False, insert_pis=False)",
      named<initialize>);
  type.method("start(self, tag, attrs, /)", "Open an element, and return it.",
              [](Thread& thread, TreeBuilder& self, Value tag, Value attributes) -> Ref {
                if (!attributes.is_dict()) {
                  return raise(thread, TypeError, "start() argument 2 must be dict, not {!t}",
                               attributes);
                }
                // As in CPython, elements share the caller's dict only if it holds something.
                const bool is_unneeded = !self.element_factory && dict_size(attributes) == 0;
                return self.start(thread, tag, is_unneeded ? Value() : attributes);
              });
  type.method("end(self, tag, /)", "Close the innermost open element, and return it.",
              [](Thread& thread, TreeBuilder& self) { return self.end(thread); });
  type.method(
      "data(self, data, /)", "Add text.",
      [](Thread& thread, TreeBuilder& self, Value text) { return self.add_text(thread, text); });
  type.method(
      "comment(self, comment, /)", "Make a comment, and return it.",
      [](Thread& thread, TreeBuilder& self, Value text) { return self.comment(thread, text); });
  type.method("pi(self, target, text=None, /)", "Make a processing instruction, and return it.",
              [](Thread& thread, TreeBuilder& self, Value target, Value text) {
                return self.instruction(thread, target, text.or_else(None));
              });
  type.method("close(self, /)", "Return the root element.",
              [](TreeBuilder& self) { return self.result(); });
  module.function("_set_factories(comment_factory, pi_factory, /)",
                  "Set what makes comments and instructions by default; return the former pair.",
                  named<set_factories>);
}

}  // namespace krait::etree
