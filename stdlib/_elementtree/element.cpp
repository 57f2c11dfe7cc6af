// Element: construction, fields, attributes, copies and pickles.
#include "element.h"

#include <cstdio>

namespace krait::etree {
namespace {

// ---- Construction ----

Status check_attributes(Thread& thread, Value given) {
  return given.is_dict() ? Ok : raise(thread, TypeError, "attrib must be dict, not {!t}", given);
}

Ref copy_dict(Thread& thread, Value dict) {
  Ref copy = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, copy, dict));
  return copy;
}

// What follows the tag in a call: a dict, by position or as `attrib`, and further attributes as
// keywords. The result is a new dict, or null if it would be empty.
Result<Ref> gather_attributes(Thread& thread, Arguments rest) {
  if (rest.size() > 1) {
    return raise(thread, TypeError, "expected at most 1 argument after the tag, got {}",
                 rest.size());
  }
  const Items names = rest.keywords ? tuple_items(rest.keywords) : Items();
  const Value* given = rest.empty() ? nullptr : rest.begin();
  for (size_t i = 0; i < names.size() && given == nullptr; ++i) {
    given = KR_TRY(equals(thread, names[i], "attrib"_name)) ? rest.end() + i : nullptr;
  }
  if (given != nullptr) {
    KR_TRY(check_attributes(thread, *given));
  }
  if (names.empty() && (given == nullptr || dict_size(*given) == 0)) {
    return Ref();
  }
  Ref attributes = KR_TRY(given != nullptr ? copy_dict(thread, *given) : make_dict(thread));
  for (size_t i = 0; i < names.size(); ++i) {
    if (rest.end() + i != given) {
      KR_TRY(dict_set(thread, attributes, names[i], rest.end()[i]));
    }
  }
  return attributes;
}

Status initialize(Thread& thread, Element& self, Value tag, Arguments rest) {
  if (Ref attributes = KR_TRY(gather_attributes(thread, rest))) {
    self.attributes = std::move(attributes);
  }
  self.tag = tag;
  self.text = None;
  self.tail = None;
  return Ok;
}

Ref add_subelement(Thread& thread, Element& parent, Value tag, Arguments rest) {
  RefTo<Element> child = KR_TRY(make_element(thread, tag, KR_TRY(gather_attributes(thread, rest))));
  parent.add_child(child);
  return child;
}

Ref make_sibling(Thread& thread, Element& /*self*/, Value tag, Value attributes) {
  if (!attributes.is_dict()) {
    return raise(thread, TypeError, "makeelement() argument 2 must be dict, not {!t}", attributes);
  }
  return make_element(thread, tag, KR_TRY(gather_attributes(thread, {attributes})));
}

void clear(Element& self) {
  Elements().swap(self.children);
  self.attributes.reset();
  self.text = None;
  self.tail = None;
}

Ref represent(Thread& thread, Element& self) {
  if (KR_TRY(enter_repr(thread, self))) {
    return raise(thread, RuntimeError, "reentrant call inside {!t}.__repr__", Value(self));
  }
  char address[24];
  std::snprintf(address, sizeof address, "%p", static_cast<void*>(&self));
  Ref text = format(thread, "<Element {!r} at {}>", Ref(self.tag), address);
  leave_repr(thread, self);
  return text;
}

// ---- Fields and attributes ----

Status refuse_deletion(Thread& thread, Value value) {
  return value.is_absent() ? raise(thread, AttributeError, "can't delete element attribute") : Ok;
}

template <Ref Element::*kField>
void define_field(const TypeBuilder& type, const char* name, const char* doc) {
  type.property(
      name, doc, [](Element& self) { return self.*kField; },
      [](Thread& thread, Element& self, Value value) -> Status {
        KR_TRY(refuse_deletion(thread, value));
        self.*kField = value;
        return Ok;
      });
}

Ref attributes_of(Thread& thread, Element& self) {
  if (!self.attributes) {
    self.attributes = KR_TRY(make_dict(thread));
  }
  return self.attributes;
}

Status set_attributes(Thread& thread, Element& self, Value value) {
  KR_TRY(refuse_deletion(thread, value));
  KR_TRY(check_attributes(thread, value));
  self.attributes = value;
  return Ok;
}

Ref get(Thread& thread, Element& self, Value key, Value fallback) {
  const Ref found =
      self.attributes ? KR_TRY(dict_get(thread, Ref(self.attributes), key)) : Ref(Absent);
  return found.or_else(fallback.or_else(None));
}

template <bool kWithValues>
Ref list_attributes(Thread& thread, Element& self) {
  Ref list = KR_TRY(make_list(thread, {}));
  Value key;
  Value value;
  for (size_t cursor = 0; self.attributes && dict_next(self.attributes, &cursor, &key, &value);) {
    const Ref item = kWithValues ? KR_TRY(make_tuple(thread, {key, value})) : Ref(key);
    KR_TRY(list_append(thread, list, item));
  }
  return list;
}

void define_fields(const TypeBuilder& type) {
  define_field<&Element::tag>(type, "tag", "The element's name.");
  define_field<&Element::text>(type, "text", "What comes before the first child, or None.");
  define_field<&Element::tail>(type, "tail", "What comes after the end tag, or None.");
  type.property("attrib", "The attributes, as a dict.", named<attributes_of>,
                named<set_attributes>);
  type.method("get(self, /, key, default=None)", "Return an attribute, or the default.",
              named<get>);
  type.method("set(self, key, value, /)", "Set an attribute.",
              [](Thread& thread, Element& self, Value key, Value value) -> Status {
                return dict_set(thread, KR_TRY(attributes_of(thread, self)), key, value);
              });
  type.method("keys(self, /)", "Return a list of the attributes' names.",
              named<list_attributes<false>>);
  type.method("items(self, /)", "Return a list of the attributes, as pairs.",
              named<list_attributes<true>>);
}

// ---- Copies ----

Ref copy_shallowly(Thread& thread, Element& self) {
  RefTo<Element> copy = KR_TRY(make_element(thread, self.tag, self.attributes));
  copy->text = self.text;
  copy->tail = self.tail;
  copy->children = self.children;
  return copy;
}

bool is_atom(Value value) {
  return !value.is_heap() || value.has_exact_kind(KR_KIND_STR);
}

bool holds_only_atoms(Value dict) {
  Value key;
  Value value;
  for (size_t cursor = 0; dict_next(dict, &cursor, &key, &value);) {
    if (!is_atom(key) || !is_atom(value)) {
      return false;
    }
  }
  return true;
}

Ref copy_deeply(Thread& thread, Element& self, Value memo);

// `part` is borrowed from its element. If nothing else refers to it, it cannot come up a second
// time, and so it need not go through `copy.deepcopy` and the memo.
Ref copy_part(Thread& thread, Value part, Value memo) {
  if (is_atom(part)) {
    return part;
  }
  const bool is_unshared = part.object()->reference_count == 1;
  const Ref held = part;
  if (is_unshared && is_exactly<Element>(part)) {
    return copy_deeply(thread, part.as<Element>(), memo);
  }
  if (is_unshared && part.has_exact_kind(KR_KIND_DICT) && holds_only_atoms(part)) {
    return copy_dict(thread, part);
  }
  const Ref module = KR_TRY(import_module(thread, "copy"));
  return call_method(thread, "deepcopy"_name, {module, part, memo});
}

Ref copy_deeply(Thread& thread, Element& self, Value memo) {
  KR_TRY(check_stack(thread, " in Element.__deepcopy__"));
  if (!memo.is_dict()) {
    return raise(thread, TypeError, "__deepcopy__() argument must be dict, not {!t}", memo);
  }
  RefTo<Element> copy = KR_TRY(create<Element>(thread));
  copy->tag = KR_TRY(copy_part(thread, self.tag, memo));
  if (self.attributes) {
    KR_TRY(set_attributes(thread, *copy, KR_TRY(copy_part(thread, self.attributes, memo))));
  }
  copy->text = KR_TRY(copy_part(thread, self.text, memo));
  copy->tail = KR_TRY(copy_part(thread, self.tail, memo));
  copy->children.reserve(self.children.size());
  for (size_t i = 0; i < self.children.size(); ++i) {
    const Ref child = KR_TRY(copy_part(thread, self.children[i], memo));
    copy->add_child(KR_TRY(check_element(thread, child)));
  }
  return copy;
}

// ---- Pickles. The state is the `__dict__` of the Element that is written in Python ----

Ref get_state(Thread& thread, Element& self) {
  Ref state = KR_TRY(make_dict(thread));
  const Ref attributes = self.attributes ? self.attributes : KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, state, "tag"_name, self.tag));
  KR_TRY(dict_set(thread, state, "_children"_name, KR_TRY(make_list(thread, self.children))));
  KR_TRY(dict_set(thread, state, "attrib"_name, attributes));
  KR_TRY(dict_set(thread, state, "text"_name, self.text));
  KR_TRY(dict_set(thread, state, "tail"_name, self.tail));
  return state;
}

Status set_state(Thread& thread, Element& self, Value state) {
  if (!state.has_exact_kind(KR_KIND_DICT)) {
    return raise(thread, TypeError, "Don't know how to unpickle \"{!r}\" as an Element", state);
  }
  const Ref tag = KR_TRY(dict_get(thread, state, "tag"_name));
  if (tag.is_absent()) {
    return raise(thread, TypeError, "tag may not be NULL");
  }
  self.tag = tag;
  self.text = KR_TRY(dict_get(thread, state, "text"_name)).or_else(None);
  self.tail = KR_TRY(dict_get(thread, state, "tail"_name)).or_else(None);
  if (const Ref children = KR_TRY(dict_get(thread, state, "_children"_name)); children.is_list()) {
    KR_TRY(to_elements(thread, children)).swap(self.children);
  } else if (!children.is_absent()) {
    return raise(thread, TypeError, "'_children' is not a list");
  }
  const Ref attributes = KR_TRY(dict_get(thread, state, "attrib"_name));
  return attributes.is_absent() ? Ok : set_attributes(thread, self, attributes);
}

}  // namespace

void define_element(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Element>(
      "xml.etree.ElementTree.Element",
      "Element(tag, attrib={}, **extra): an XML element, which is a sequence of its children.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Element>(thread, cls); });
  type.special("__init__(self, tag, /, *attrib, **extra)", named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__copy__(self, /)", named<copy_shallowly>);
  type.special("__deepcopy__(self, memo, /)", named<copy_deeply>);
  type.special("__getstate__(self, /)", named<get_state>);
  type.special("__setstate__(self, state, /)", named<set_state>);
  type.special("__sizeof__(self, /)", [](Element& self) {
    return sizeof self + self.children.capacity() * sizeof(Value);
  });
  type.method("makeelement(self, tag, attrib, /)", "Return a new element, without a parent.",
              named<make_sibling>);
  type.method("clear(self, /)", "Remove all but the tag.", named<clear>);
  define_fields(type);
  define_children(type);
  define_searches(type);
  module.function("SubElement(parent, tag, /, *attrib, **extra)",
                  "Make an element as Element does, append it to parent, and return it.",
                  named<add_subelement>);
}

}  // namespace krait::etree
