// Walks through a tree, and searches among an element's children.
#include "element.h"

namespace krait::etree {
namespace {

Result<bool> has_tag(Thread& thread, const Element& element, Value tag) {
  return element.tag == tag ? Result<bool>(true) : equals(thread, Ref(element.tag), tag);
}

// ---- Walks ----

// Goes through a tree in document order. The path down to its place is a vector, so depth costs no
// native stack, and the tree may change meanwhile.
struct Walk : Object {
  struct Level {
    RefTo<Element> element;
    size_t next_child;
  };
  struct Step {
    RefTo<Element> element;  // null at the end
    bool is_entry = false;
  };

  RefTo<Element> root;  // until it has been entered
  std::vector<Level> path;
  Ref tag = None;  // that of the wanted elements; None for all
  bool yields_text = false;

  // Enters the next element, or leaves the present one.
  Step advance() {
    if (root) {
      path.push_back({std::move(root), 0});
      return {path.back().element, true};
    }
    if (path.empty()) {
      return {};
    }
    Level& level = path.back();
    if (level.next_child < level.element->children.size()) {
      RefTo<Element> child = level.element->children[level.next_child++];
      path.push_back({child, 0});
      return {std::move(child), true};
    }
    Step step{std::move(level.element), false};
    path.pop_back();
    return step;
  }

  void traverse(Visitor& visit) {
    visit(root, tag);
    for (Level& level : path) {
      visit(level.element);
    }
  }
};

Ref next_element(Thread& thread, Walk& self) {
  while (true) {
    Walk::Step step = self.advance();
    if (!step.element) {
      return Absent;
    }
    if (step.is_entry) {
      if (self.tag.is_none() || KR_TRY(has_tag(thread, *step.element, self.tag))) {
        return std::move(step.element);
      }
      KR_TRY(poll_interrupts(thread));  // a tree that holds itself has no end
    }
  }
}

Ref next_text(Thread& thread, Walk& self) {
  while (true) {
    const Walk::Step step = self.advance();
    if (!step.element || self.path.empty()) {  // the root's tail lies outside it
      return Absent;
    }
    // The tag of a comment or an instruction is a function, and its content does not count.
    const bool has_content = step.element->tag.is_str() || step.element->tag.is_none();
    Ref text = step.is_entry ? step.element->text : step.element->tail;
    if ((has_content || !step.is_entry) && KR_TRY(is_true(thread, text))) {
      return text;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Ref walk_elements(Thread& thread, Element& root, Value tag) {
  const bool is_star =
      tag.is_str() ? str_characters(tag).length == 1 && KR_TRY(equals(thread, tag, "*"_name))
                   : tag.is_bytes() && bytes_data(tag) == "*";
  RefTo<Walk> walk = KR_TRY(create<Walk>(thread));
  walk->root = root;
  walk->tag = is_star ? None : tag.or_else(None);
  return walk;
}

Ref walk_text(Thread& thread, Element& root) {
  RefTo<Walk> walk = KR_TRY(create<Walk>(thread));
  walk->root = root;
  walk->yields_text = true;
  return walk;
}

// ---- Searches. A plain tag is looked for here; other paths go to the module ElementPath ----

template <class Character>
bool is_plain_tag(const Character* begin, size_t length) {
  const auto starts_with = [&](std::string_view prefix) {
    return length >= prefix.size() && std::equal(prefix.begin(), prefix.end(), begin);
  };
  bool is_in_namespace = false;
  for (size_t i = 0; i < length; ++i) {
    const Character next = begin[i];
    if (next == '{' || next == '}') {
      is_in_namespace = next == '{';
    } else if (!is_in_namespace &&
               (next == '/' || next == '*' || next == '[' || next == '@' || next == '.')) {
      return false;
    }
  }
  return !starts_with("{}") && !starts_with("{*}");
}

bool is_plain_search(Value path, Value namespaces) {
  if (!namespaces.is_absent_or_none()) {
    return false;
  }
  if (!path.is_str()) {
    return path.is_bytes() && is_plain_tag(bytes_data(path).data(), bytes_data(path).size());
  }
  const KrCharacters text = str_characters(path);
  if (text.width == 1) {
    return is_plain_tag(static_cast<const uint8_t*>(text.data), text.length);
  }
  return text.width == 2 ? is_plain_tag(static_cast<const uint16_t*>(text.data), text.length)
                         : is_plain_tag(static_cast<const char32_t*>(text.data), text.length);
}

Ref follow_path(Thread& thread, Value function, Arguments arguments) {
  const Ref module = KR_TRY(import_module(thread, "xml.etree.ElementPath"));
  return call(thread, KR_TRY(get_attribute(thread, module, function)), arguments);
}

// The next child with this tag, from `position` on; or None. Moves `position` past it.
Ref next_child(Thread& thread, Element& self, Value tag, size_t& position) {
  while (position < self.children.size()) {
    RefTo<Element> child = self.children[position++];
    if (KR_TRY(has_tag(thread, *child, tag))) {
      return child;
    }
  }
  return None;
}

Ref find(Thread& thread, Element& self, Value path, Value namespaces) {
  size_t position = 0;
  return is_plain_search(path, namespaces)
             ? next_child(thread, self, path, position)
             : follow_path(thread, "find"_name, {self, path, namespaces.or_else(None)});
}

Ref find_text(Thread& thread, Element& self, Value path, Value fallback, Value namespaces) {
  if (!is_plain_search(path, namespaces)) {
    return follow_path(thread, "findtext"_name,
                       {self, path, fallback.or_else(None), namespaces.or_else(None)});
  }
  size_t position = 0;
  const Ref child = KR_TRY(next_child(thread, self, path, position));
  if (child.is_none()) {
    return fallback.or_else(None);
  }
  const Value text = child.as<Element>().text;
  return text.is_none() ? ""_name : text;
}

Ref find_all(Thread& thread, Element& self, Value path, Value namespaces) {
  if (!is_plain_search(path, namespaces)) {
    return follow_path(thread, "findall"_name, {self, path, namespaces.or_else(None)});
  }
  Ref found = KR_TRY(make_list(thread, {}));
  for (size_t position = 0;;) {
    const Ref child = KR_TRY(next_child(thread, self, path, position));
    if (child.is_none()) {
      return found;
    }
    KR_TRY(list_append(thread, found, child));
  }
}

}  // namespace

void define_searches(const TypeBuilder& type) {
  define_native_type<Walk>(type.thread(), "_elementtree._element_iterator", nullptr)
      .iterator([](Thread& thread, Walk& self) {
        return self.yields_text ? next_text(thread, self) : next_element(thread, self);
      });
  type.method("iter(self, /, tag=None)",
              "Iterate over the element and all below it, or over those with one tag.",
              named<walk_elements>);
  type.method("itertext(self, /)", "Iterate over all the text inside the element.",
              named<walk_text>);
  type.method("find(self, /, path, namespaces=None)", "Return the first match, or None.",
              named<find>);
  type.method("findtext(self, /, path, default=None, namespaces=None)",
              "Return the text of the first match, or the default.", named<find_text>);
  type.method("findall(self, /, path, namespaces=None)", "Return a list of the matches.",
              named<find_all>);
  type.method("iterfind(self, /, path, namespaces=None)", "Iterate over the matches.",
              [](Thread& thread, Value self, Value path, Value namespaces) {
                return follow_path(thread, "iterfind"_name, {self, path, namespaces.or_else(None)});
              });
}

}  // namespace krait::etree
