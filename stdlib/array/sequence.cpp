// The module `array`: making arrays, and the methods that they share with lists.
#include <algorithm>

#include "array.h"

namespace krait::array {
namespace {

Status append_all(Thread& thread, Array& self, Value iterable) {
  return for_each(thread, iterable, [&](Value item) { return append_item(thread, self, item); });
}

// A list or a tuple is indexed as far as its true length, so a subclass's `__iter__` has no say.
Status append_indexed(Thread& thread, Array& self, Value sequence) {
  const Items items = sequence.is_list() ? list_items(sequence) : tuple_items(sequence);
  const auto length = static_cast<int64_t>(items.size());
  for (int64_t i = 0; i < length; ++i) {
    KR_TRY(append_item(thread, self, KR_TRY(get_item(thread, sequence, Value::from_small_int(i)))));
  }
  return Ok;
}

Status fill(Thread& thread, Array& self, Value initial) {
  const bool is_array = is_native<Array>(initial);
  const bool is_text =
      initial.is_str() || (is_array && initial.as<Array>().item_type().holds_text());
  if (is_text && !self.item_type().holds_text()) {
    return raise(thread, TypeError, "cannot use a {} to initialize an array with typecode '{}'",
                 is_array ? "unicode array" : "str", std::string_view(&self.item_type().code, 1));
  }
  if (initial.is_str()) {
    return append_text(thread, self, initial);
  }
  if (initial.is_bytes() || initial.has_kind(KR_KIND_BYTEARRAY)) {
    return append_bytes(thread, self, KR_TRY(Buffer::of(thread, initial)).bytes());
  }
  if (is_array && &initial.as<Array>().item_type() == &self.item_type()) {
    return append_array(thread, self, initial.as<Array>());
  }
  return initial.is_list() || initial.is_tuple() ? append_indexed(thread, self, initial)
                                                 : append_all(thread, self, initial);
}

// A subclass with an `__init__` of its own may be given keywords.
Result<bool> takes_keywords(Thread& thread, Value cls) {
  const Ref own = KR_TRY(get_attribute(thread, cls, "__init__"_name));
  return own != KR_TRY(get_attribute(thread, native_type<Array>, "__init__"_name));
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  if (arguments.keywords && !KR_TRY(takes_keywords(thread, cls))) {
    return raise(thread, TypeError, "array.array() takes no keyword arguments");
  }
  if (arguments.empty() || arguments.size() > 2) {
    return raise(thread, TypeError, "array() takes {} ({} given)",
                 arguments.empty() ? "at least 1 argument" : "at most 2 arguments",
                 arguments.size());
  }
  const uint32_t code = KR_TRY(to_character(thread, arguments[0], "array() argument 1"));
  const Value initial = arguments.size() == 2 ? arguments[1] : None;
  KR_TRY(audit(thread, {"array.__new__"_name, arguments[0], initial}));
  const ItemType* item_type = find_item_type(code);
  if (item_type == nullptr) {
    return raise(thread, ValueError,
                 "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)");
  }
  if (code == 'u') {
    KR_TRY(warn(thread, builtin_exception(DeprecationWarning),
                "The 'u' type code is deprecated and will be removed in Python 3.16"_name));
  }
  RefTo<Array> self = KR_TRY(make_array(thread, *item_type, cls));
  if (arguments.size() == 2) {
    KR_TRY(fill(thread, *self, arguments[1]));
  }
  return self;
}

Ref represent(Thread& thread, Array& self) {
  const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
  const std::string_view code(&self.item_type().code, 1);
  if (self.length() == 0) {
    return format(thread, "{}('{}')", name, code);
  }
  const Ref items =
      KR_TRY(self.item_type().holds_text() ? to_text(thread, self) : to_list(thread, self));
  return format(thread, "{}('{}', {!r})", name, code, items);
}

// The items are numbers and characters, so comparing them runs no Python code.
Ref compare_arrays(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!is_native<Array>(other)) {
    return NotImplemented;
  }
  const Array& left = self.as<Array>();
  const Array& right = other.as<Array>();
  const bool is_equality = comparison == KR_EQUAL || comparison == KR_NOT_EQUAL;
  if (is_equality && left.length() != right.length()) {
    return Value::from_bool(comparison == KR_NOT_EQUAL);
  }
  for (size_t i = 0; i < std::min(left.length(), right.length()); ++i) {
    const Ref first = KR_TRY(left.load(thread, i));
    const Ref second = KR_TRY(right.load(thread, i));
    if (first != second && !KR_TRY(equals(thread, first, second))) {
      return compare(thread, comparison, first, second);
    }
  }
  return Value::from_bool(holds(comparison, left.length(), right.length()));
}

RefTo<Array> copy(Thread& thread, Array& self) {
  RefTo<Array> result = KR_TRY(make_array(thread, self.item_type()));
  KR_TRY(append_array(thread, *result, self));
  return result;
}

Ref concatenate(Thread& thread, Array& self, Value other) {
  if (!is_native<Array>(other)) {
    return raise(thread, TypeError, "can only append array (not \"{!t}\") to array", other);
  }
  if (&other.as<Array>().item_type() != &self.item_type()) {
    return raise(thread, TypeError, "bad argument type for built-in operation");
  }
  RefTo<Array> result = KR_TRY(copy(thread, self));
  KR_TRY(append_array(thread, *result, other.as<Array>()));
  return result;
}

Status extend(Thread& thread, Array& self, Value iterable) {
  if (!is_native<Array>(iterable)) {
    return append_all(thread, self, iterable);
  }
  if (&iterable.as<Array>().item_type() != &self.item_type()) {
    return raise(thread, TypeError, "can only extend with array of same kind");
  }
  return append_array(thread, self, iterable.as<Array>());
}

Ref extend_in_place(Thread& thread, Array& self, Value other) {
  if (!is_native<Array>(other)) {
    return raise(thread, TypeError, "can only extend array with array (not \"{!t}\")", other);
  }
  KR_TRY(extend(thread, self, other));
  return self;
}

Ref repeat_in_place(Thread& thread, Array& self, Value count) {
  if (!count.is_int() && KR_TRY(find_special_method(thread, count, "__index__"_name)).is_absent()) {
    return raise(thread, TypeError, "can't multiply sequence by non-int of type '{!t}'", count);
  }
  const size_t times = std::max<int64_t>(KR_TRY(to_int64(thread, count)), 0);
  size_t filled = self.bytes().size();
  size_t length = 0;
  if (__builtin_mul_overflow(self.length(), times, &length)) {
    return no_memory(thread);
  }
  KR_TRY(resize(thread, self, length));
  for (const size_t size = self.bytes().size(); filled < size; filled *= 2) {
    std::memcpy(self.data() + filled, self.data(), std::min(filled, size - filled));
  }
  return self;
}

Ref repeat(Thread& thread, Array& self, Value count) {
  return repeat_in_place(thread, *KR_TRY(copy(thread, self)), count);
}

// -1 if there is none. `value` may change the array as it is compared.
Result<int64_t> find(Thread& thread, Array& self, Value value, size_t start = 0,
                     size_t stop = SIZE_MAX) {
  for (size_t i = start; i < std::min(stop, self.length()); ++i) {
    if (KR_TRY(equals(thread, KR_TRY(self.load(thread, i)), value))) {
      return static_cast<int64_t>(i);
    }
  }
  return -1;
}

Result<int64_t> count(Thread& thread, Array& self, Value value) {
  int64_t total = 0;
  for (int64_t at = -1; (at = KR_TRY(find(thread, self, value, at + 1))) >= 0;) {
    ++total;
  }
  return total;
}

Result<int64_t> index(Thread& thread, Array& self, Value value, Value start, Value stop) {
  if (start.is_none() || stop.is_none()) {
    return raise(thread, TypeError, "slice indices must be integers or have an __index__ method");
  }
  SliceBounds bounds{};
  const Ref slice = KR_TRY(make_slice(thread, start.or_else(None), stop.or_else(None), None));
  KR_TRY(unpack_slice(thread, slice, &bounds));
  bounds.fit(static_cast<int64_t>(self.length()));
  const int64_t found = KR_TRY(find(thread, self, value, bounds.start, bounds.stop));
  if (found < 0) {
    return raise(thread, ValueError, "array.index(x): x not in array");
  }
  return found;
}

Status remove(Thread& thread, Array& self, Value value) {
  const int64_t found = KR_TRY(find(thread, self, value));
  if (found < 0) {
    return raise(thread, ValueError, "array.remove(x): x not in array");
  }
  return static_cast<size_t>(found) < self.length() ? splice(thread, self, found, 1, 0) : Ok;
}

Status insert(Thread& thread, Array& self, int64_t index, Value value) {
  const RawItem item = KR_TRY(self.item_type().convert(thread, value));
  const auto length = static_cast<int64_t>(self.length());
  const size_t position = std::clamp<int64_t>(index < 0 ? index + length : index, 0, length);
  KR_TRY(splice(thread, self, position, 0, 1));
  self.store(position, item);
  return Ok;
}

Ref pop(Thread& thread, Array& self, std::optional<int64_t> given) {
  const int64_t index = given.value_or(-1);
  const size_t position = index < 0 ? self.length() + index : index;
  if (position >= self.length()) {
    return raise(thread, IndexError,
                 self.length() == 0 ? "pop from empty array" : "pop index out of range");
  }
  Ref item = KR_TRY(self.load(thread, position));
  KR_TRY(splice(thread, self, position, 1, 0));
  return item;
}

void reverse(Array& self) {
  for (size_t i = 0; i < self.length() / 2; ++i) {
    std::swap_ranges(self.at(i), self.at(i + 1), self.at(self.length() - 1 - i));
  }
}

void define_operators(const TypeBuilder& type) {
  type.special("__len__(self, /)", [](Array& self) { return self.length(); });
  type.special("__repr__(self, /)", named<represent>);
  type.comparisons<compare_arrays>();
  type.attribute("__hash__", None);
  type.special("__contains__(self, key, /)",
               [](Thread& thread, Array& self, Value value) -> Result<bool> {
                 return KR_TRY(find(thread, self, value)) >= 0;
               });
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.sequence_operator("__iadd__(self, value, /)", named<extend_in_place>);
  type.sequence_operator("__mul__(self, value, /)", named<repeat>);
  type.sequence_operator("__rmul__(self, value, /)", named<repeat>);
  type.sequence_operator("__imul__(self, value, /)", named<repeat_in_place>);
}

void define_methods(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                    named<make_generic_alias>);
  type.method("__copy__(self, /)", "Return a copy.", named<copy>);
  type.method("__deepcopy__(self, memo, /)", "Return a copy.", named<copy>);
  type.method("append(self, v, /)", "Add v at the end.", named<append_item>);
  type.method("extend(self, iterable, /)", "Add the items at the end.", named<extend>);
  type.method("insert(self, i, v, /)", "Put v before the item at index i.", named<insert>);
  type.method("pop(self, i=-1, /)", "Remove and return the item at index i.", named<pop>);
  type.method("remove(self, v, /)", "Remove the first item that equals v.", named<remove>);
  type.method("clear(self, /)", "Remove all the items.",
              [](Thread& thread, Array& self) { return resize(thread, self, 0); });
  type.method("count(self, v, /)", "Return how many items equal v.", named<count>);
  type.method("index(self, v, start=0, stop=sys.maxsize, /)",
              "Return the index of the first item that equals v.", named<index>);
  type.method("reverse(self, /)", "Reverse the items in place.", named<reverse>);
}

// Without the library there are no abstract classes to join.
Status register_as_sequence(Thread& thread) {
  const Ref classes = import_module(thread, "_collections_abc");
  if (!classes) {
    return Status(catch_exception(thread, ModuleNotFoundError));
  }
  const Ref sequence = KR_TRY(get_attribute(thread, classes, "MutableSequence"_name));
  KR_TRY(call_method(thread, "register"_name, {sequence, native_type<Array>}));
  return Ok;
}

}  // namespace
}  // namespace krait::array

KRAIT_MODULE(array, module) {
  using namespace krait::array;
  module.attribute("__doc__", "Compact sequences of numbers or characters of one C type.");
  module.attribute("typecodes", kTypeCodes);
  const krait::TypeBuilder type = module.type<Array>(
      "array.array",
      "array(typecode, initializer=()): a mutable sequence of C values of one type.\n\n"
      "The codes b, h, i, l and q are ints of 1, 2, 4, 8 and 8 bytes, unsigned if the code is a\n"
      "capital. f and d are floats of 4 and 8 bytes, and w is a Unicode character.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_SEQUENCE);
  module.attribute("ArrayType", type.owner());
  define_operators(type);
  define_methods(type);
  define_subscripts(type);
  define_conversions(module, type);
  if (!krait::is_raising(module.thread())) {
    (void)register_as_sequence(module.thread());
  }
}
