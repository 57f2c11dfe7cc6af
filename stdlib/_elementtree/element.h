// An XML element.
#pragma once

#include <krait/system.h>

#include <vector>

namespace krait::etree {

struct Element;
using Elements = std::vector<RefTo<Element>, ReferenceAllocator<RefTo<Element>>>;

// Comparing a tag, or releasing anything, may run Python code that changes `children`. So loops go
// by index, and a child is moved out of the vector before it is released.
struct Element : Object {
  Ref tag = None;
  Ref text = None;
  Ref tail = None;
  Ref attributes;  // a dict; or null, since most elements never need one
  Elements children;

  void add_child(RefTo<Element> child) {
    if (children.capacity() == 0) {
      children.reserve(4);
    }
    children.push_back(std::move(child));
  }

  void traverse(Visitor& visit) {
    visit(tag, text, tail, attributes);
    for (Ref& child : children) {
      visit(child);
    }
  }
};

template <class T>
bool is_exactly(Value value) {
  return value.is_heap() && Value(*value.object()->type) == native_type<T>;
}

// The element shares `attributes`, which may be null.
inline RefTo<Element> make_element(Thread& thread, Value tag, Ref attributes) {
  RefTo<Element> self = KR_TRY(create<Element>(thread));
  self->tag = tag;
  self->attributes = std::move(attributes);
  return self;
}

inline RefTo<Element> check_element(Thread& thread, Value value) {
  if (!is_native<Element>(value)) {
    return raise(thread, TypeError, "expected an Element, not \"{!t}\"", value);
  }
  return value.as<Element>();
}

Result<Elements> to_elements(Thread& thread, Value iterable);

void define_element(const ModuleBuilder& module);
void define_children(const TypeBuilder& type);
void define_searches(const TypeBuilder& type);

}  // namespace krait::etree
