// What the iterators share. Each is a struct with a `construct` and a `next` function.
//
// A subclass's `__del__` also runs if `construct` fails, so whatever `next` cannot do without is
// got before the object is made.
//
// Taking an item from another iterator runs Python code, which may call `next` on this one again.
// So a field that `next` ever resets is copied to a local Ref before it is used.
#pragma once

#include <krait/module.h>

#include <vector>

namespace krait::itertools {

// For a constructor that takes only positional arguments, from `fewest` to `most` of them. A
// subclass with an `__init__` of its own may be given keywords.
Status check_arguments(Thread& thread, Value base, Value cls, const Arguments& arguments,
                       size_t fewest, size_t most);

template <class T>
RefTo<T> create_checked(Thread& thread, Value cls, const Arguments& arguments, size_t fewest,
                        size_t most) {
  KR_TRY(check_arguments(thread, native_type<T>, cls, arguments, fewest, most));
  return create<T>(thread, cls);
}

// Defines a subclassable iterator type in the module.
template <class T, auto Construct, auto Next>
TypeBuilder define_iterator(const ModuleBuilder& module, const char* name, const char* constructor,
                            const char* doc) {
  const TypeBuilder type = module.type<T>(name, doc, KR_TYPE_SUBCLASSABLE);
  type.constructor(constructor, named<Construct>);
  type.iterator(named<Next>);
  return type;
}

inline constexpr const char* kAnyArguments = "__new__(cls, /, *args, **kwargs)";

inline void visit_all(Visitor& visit, RefVector& values) {
  for (Ref& value : values) {
    visit(value);
  }
}

// Whether `next_item` gave an item, rather than the end or an error.
inline bool is_item(Value result) {
  return result && !result.is_absent();
}

// The items of a tuple to be. A short row needs no allocation.
class Row {
 public:
  explicit Row(size_t size) : size_(size), many_(size > kFew ? size : 0) {}

  Ref& operator[](size_t index) { return size_ > kFew ? many_[index] : few_[index]; }
  Ref to_tuple(Thread& thread) { return make_tuple(thread, Items(&(*this)[0], size_)); }

 private:
  static constexpr size_t kFew = 4;

  size_t size_;
  Ref few_[kFew];
  RefVector many_;
};

void define_filters(const ModuleBuilder& module);
void define_joins(const ModuleBuilder& module);
void define_groups(const ModuleBuilder& module);
void define_combinatorics(const ModuleBuilder& module);

}  // namespace krait::itertools
