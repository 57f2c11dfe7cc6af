// The iterator and the views of an OrderedDict.
#include "ordered_dict.h"

namespace krait::collections {
namespace {

enum class Part : uint8_t { kKeys, kValues, kItems };

struct Cursor {
  Ref dict;  // null after the end
  Position position = kNowhere;
  uint64_t version = 0;
  size_t size = 0;
  Part part = Part::kKeys;
  bool backward = false;

  static Cursor start(Value dict, Part part, bool backward) {
    const KeyOrder& order = order_of(dict);
    return {dict, order.end(backward), order.version(), dict_size(dict), part, backward};
  }

  Ref next(Thread& thread) {
    if (position == kNowhere) {
      dict.reset();
      return Absent;
    }
    const Ref held = dict;  // a key's `__hash__` may exhaust this very cursor
    const KeyOrder& order = order_of(held);
    if (order.version() != version) {
      position = kNowhere;
      return raise_reordered(thread);
    }
    if (dict_size(held) != size) {
      return raise(thread, RuntimeError, "OrderedDict changed size during iteration");
    }
    Ref key = order.key(std::exchange(position, order.step(position, backward)));
    if (part == Part::kKeys) {
      return key;
    }
    Ref value = KR_TRY(or_key_error(thread, key, dict_get(thread, held, key)));
    return part == Part::kValues ? std::move(value) : make_tuple(thread, {key, value});
  }
};

struct OrderedIterator : Object {
  Cursor cursor;

  void traverse(Visitor& visit) { visit(cursor.dict); }
};

Ref iterate(Thread& thread, Cursor cursor) {
  RefTo<OrderedIterator> iterator = KR_TRY(create<OrderedIterator>(thread));
  iterator->cursor = std::move(cursor);
  return iterator;
}

Ref to_list(Thread& thread, Value iterable) {
  return call(thread, builtin_type(KR_KIND_LIST), {iterable});
}

void define_iterator(Thread& thread) {
  const TypeBuilder type = define_native_type<OrderedIterator>(thread, "odict_iterator", nullptr);
  type.iterator([](Thread& thread, OrderedIterator& self) { return self.cursor.next(thread); });
  type.special("__reduce__(self, /)", [](Thread& thread, OrderedIterator& self) -> Ref {
    const Ref rest = KR_TRY(to_list(thread, KR_TRY(iterate(thread, self.cursor))));
    const Ref builtins = KR_TRY(import_module(thread, "builtins"));
    const Ref function = KR_TRY(get_attribute(thread, builtins, "iter"_name));
    return make_tuple(thread, {function, KR_TRY(make_tuple(thread, {rest}))});
  });
}

// Each view is a subclass of the dict's own, which answers whatever does not depend on the order.
// This is the layout of those, and they look after the reference.
struct View : Object {
  KrValue dict;
};

template <Part kPart>
Value view_type;

template <Part kPart>
Ref make_view(Thread& thread, Value self) {
  Ref view = KR_TRY(allocate_instance(thread, view_type<kPart>));
  replace(view.as<View>().dict, self);
  return view;
}

Value make_view_type(Thread& thread, const char* name, Value method) {
  const Ref dict = is_raising(thread) ? Ref() : make_dict(thread);
  const Ref plain_view = dict ? call_method(thread, method, {dict}) : Ref();
  if (!plain_view) {
    return {};
  }
  const KrTypeSpec spec{sizeof(KrTypeSpec), 0, name, nullptr, type_of(plain_view)};
  return make_type(thread, &spec);
}

template <Part kPart>
void define_view(Thread& thread, const char* name, Value method) {
  view_type<kPart> = make_view_type(thread, name, method);
  const TypeBuilder type(thread, view_type<kPart>);
  type.special("__iter__(self, /)", [](Thread& thread, View& self) {
    return iterate(thread, Cursor::start(self.dict, kPart, false));
  });
  type.special("__reversed__(self, /)", [](Thread& thread, View& self) {
    return iterate(thread, Cursor::start(self.dict, kPart, true));
  });
}

}  // namespace

void define_ordered_views(const TypeBuilder& dict) {
  Thread& thread = dict.thread();
  define_iterator(thread);
  define_view<Part::kKeys>(thread, "odict_keys", "keys"_name);
  define_view<Part::kValues>(thread, "odict_values", "values"_name);
  define_view<Part::kItems>(thread, "odict_items", "items"_name);
  dict.special("__iter__(self, /)", [](Thread& thread, Value self) {
    return iterate(thread, Cursor::start(self, Part::kKeys, false));
  });
  dict.special("__reversed__(self, /)", [](Thread& thread, Value self) {
    return iterate(thread, Cursor::start(self, Part::kKeys, true));
  });
  dict.method("keys(self, /)", "Return a live, set-like view of the keys.",
              named<make_view<Part::kKeys>>);
  dict.method("values(self, /)", "Return a live view of the values.",
              named<make_view<Part::kValues>>);
  dict.method("items(self, /)", "Return a live, set-like view of the (key, value) pairs.",
              named<make_view<Part::kItems>>);
}

}  // namespace krait::collections
