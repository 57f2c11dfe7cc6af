// An Element as the sequence of its children.
//
// As in CPython it has no `__iter__`, and loops go through `__getitem__`. Programs tell an element
// from a collection of elements by that.
#include <iterator>

#include "element.h"

namespace krait::etree {
namespace {

using Children = Elements;

// `message` is a str that exists already: every loop over an element ends with this error.
Result<size_t> position_of(Thread& thread, Element& self, Value key, Value message) {
  if (!key.is_int() && KR_TRY(find_special_method(thread, key, "__index__"_name)).is_absent()) {
    return raise(thread, TypeError, "element indices must be integers");
  }
  Result<int64_t> index = key.is_small_int() ? key.small_int() : to_int64(thread, key);
  if (!index.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, IndexError, "cannot fit '{!t}' into an index-sized integer", key);
  }
  const size_t size = self.children.size();
  const size_t position = KR_TRY(index) < 0 ? size + index.value() : index.value();
  if (position >= size) {
    return raise_with(thread, IndexError, message);
  }
  return position;
}

Ref get_slice(Thread& thread, Element& self, Value slice) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  std::vector<Value> chosen(bounds.fit(std::ssize(self.children)));
  for (int64_t i = 0; i < std::ssize(chosen); ++i) {
    chosen[i] = self.children[bounds.start + i * bounds.step];
  }
  return make_list(thread, chosen);
}

Ref get(Thread& thread, Element& self, Value key) {
  if (key.has_kind(KR_KIND_SLICE)) {
    return get_slice(thread, self, key);
  }
  return self.children[KR_TRY(position_of(thread, self, key, "child index out of range"_name))];
}

Ref take_out(Element& self, size_t position) {
  Ref child = std::move(self.children[position]);
  self.children.erase(self.children.begin() + static_cast<ptrdiff_t>(position));
  return child;
}

// A `value` of Absent deletes.
Status set_slice(Thread& thread, Element& self, Value slice, Value value) {
  SliceBounds bounds{};
  KR_TRY(unpack_slice(thread, slice, &bounds));
  Children added = value.is_absent() ? Children() : KR_TRY(to_elements(thread, value));
  Children& children = self.children;
  const int64_t count = bounds.fit(std::ssize(children));
  if (bounds.step != 1 && !value.is_absent() && count != std::ssize(added)) {
    return raise(thread, ValueError,
                 "attempt to assign sequence of size {} to extended slice of size {}", added.size(),
                 count);
  }
  // With room made first, nothing can fail while the children have gaps.
  if (const size_t needed = children.size() - count + added.size(); needed > children.capacity()) {
    children.reserve(std::max(needed, 2 * children.size()));
  }
  Children removed(count);
  for (int64_t i = 0; i < count; ++i) {
    removed[i] = std::move(children[bounds.start + i * bounds.step]);
  }
  if (count == std::ssize(added)) {
    for (int64_t i = 0; i < count; ++i) {
      children[bounds.start + i * bounds.step] = std::move(added[i]);
    }
    return Ok;
  }
  if (count != 0) {
    const int64_t lowest = std::min(bounds.start, bounds.start + (count - 1) * bounds.step);
    children.erase(std::remove(children.begin() + lowest, children.end(), Value()), children.end());
  }
  if (!added.empty()) {
    children.insert(children.begin() + bounds.start, std::make_move_iterator(added.begin()),
                    std::make_move_iterator(added.end()));
  }
  return Ok;
}

Status set(Thread& thread, Element& self, Value key, Value value) {
  if (key.has_kind(KR_KIND_SLICE)) {
    return set_slice(thread, self, key, value);
  }
  const size_t position =
      KR_TRY(position_of(thread, self, key, "child assignment index out of range"_name));
  if (value.is_absent()) {
    take_out(self, position);
  } else {
    self.children[position] = KR_TRY(check_element(thread, value));
  }
  return Ok;
}

Status extend(Thread& thread, Element& self, Value iterable) {
  for (RefTo<Element>& child : KR_TRY(to_elements(thread, iterable))) {
    self.add_child(std::move(child));
  }
  return Ok;
}

void insert(Element& self, int64_t index, Element& child) {
  const int64_t size = std::ssize(self.children);
  const int64_t position = std::clamp<int64_t>(index < 0 ? index + size : index, 0, size);
  self.children.emplace(self.children.begin() + position, child);
}

Status remove(Thread& thread, Element& self, Element& unwanted) {
  for (size_t i = 0; i < self.children.size(); ++i) {
    const Ref child = self.children[i];
    const bool is_plain = is_exactly<Element>(child) && is_exactly<Element>(unwanted);
    if (is_plain ? child == Value(unwanted) : KR_TRY(equals(thread, child, unwanted))) {
      if (i < self.children.size()) {
        take_out(self, i);
      }
      return Ok;
    }
  }
  return raise(thread, ValueError, "Element.remove(x): element not found");
}

Result<bool> has_children(Thread& thread, Element& self) {
  const Ref message = KR_TRY(make_str(
      thread,
      "Testing an element's truth value will always return True in future versions.  Use specific "
      "'len(elem)' or 'elem is not None' test instead."));
  KR_TRY(warn(thread, builtin_exception(DeprecationWarning), message));
  return !self.children.empty();
}

}  // namespace

Result<Children> to_elements(Thread& thread, Value iterable) {
  if (is_exactly<Element>(iterable)) {
    return iterable.as<Element>().children;
  }
  Children elements;
  KR_TRY(for_each(thread, iterable, [&](Value item) -> Status {
    elements.push_back(KR_TRY(check_element(thread, item)));
    return Ok;
  }));
  return elements;
}

void define_children(const TypeBuilder& type) {
  type.special("__len__(self, /)", [](Element& self) { return self.children.size(); });
  type.special("__bool__(self, /)", named<has_children>);
  type.special("__getitem__(self, key, /)", named<get>);
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", named<set>);
  type.method("append(self, subelement, /)", "Add a child at the end.",
              [](Element& self, Element& child) { self.add_child(child); });
  type.method("extend(self, elements, /)", "Add children at the end.", named<extend>);
  type.method("insert(self, index, subelement, /)", "Put a child before the index.", named<insert>);
  type.method("remove(self, subelement, /)", "Remove a child.", named<remove>);
}

}  // namespace krait::etree
