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

struct View : Object {
  Ref dict;
  Part part = Part::kKeys;

  void traverse(Visitor& visit) { visit(dict); }
};

template <Part kPart>
struct ViewOf : View {};

template <Part kPart>
Ref make_view(Thread& thread, Value self) {
  RefTo<ViewOf<kPart>> view = KR_TRY(create<ViewOf<kPart>>(thread));
  view->dict = self;
  view->part = kPart;
  return view;
}

// The dict's own view of the same entries, which answers whatever does not depend on their order.
Ref plain_view(Thread& thread, const View& view) {
  const Value names[] = {"keys"_name, "values"_name, "items"_name};
  return call_dict_method(thread, names[static_cast<size_t>(view.part)], {view.dict});
}

template <detail::Literal Name>
Ref ask_plain_view(Thread& thread, View& self, Value other) {
  const bool is_view =
      is_native<ViewOf<Part::kKeys>>(other) || is_native<ViewOf<Part::kItems>>(other);
  const Ref operand = is_view ? KR_TRY(plain_view(thread, other.as<View>())) : Ref(other);
  return call_method(thread, operator""_name<Name>(), {KR_TRY(plain_view(thread, self)), operand});
}

std::string signature_of(std::string name) {
  return name.append("(self, value, /)");
}

template <detail::Literal... Names>
void define_by_plain_view(const TypeBuilder& type) {
  static const std::string signatures[] = {signature_of(Names.text)...};
  const std::string* signature = signatures;
  (type.special((signature++)->c_str(), named<ask_plain_view<Names>>), ...);
}

// Without Python's library there is no abstract class to tell.
Status register_view(Thread& thread, Value type, Value abstract_name) {
  const Ref classes = import_module(thread, "_collections_abc");
  if (!classes) {
    return Status(catch_exception(thread, ImportError));
  }
  const Ref abstract = KR_TRY(get_attribute(thread, classes, abstract_name));
  KR_TRY(call_method(thread, "register"_name, {abstract, type}));
  return Ok;
}

void define_view(const TypeBuilder& type, Value abstract_name, bool is_set_like) {
  type.special("__len__(self, /)", [](View& self) { return dict_size(self.dict); });
  type.special("__iter__(self, /)", [](Thread& thread, View& self) {
    return iterate(thread, Cursor::start(self.dict, self.part, false));
  });
  type.special("__reversed__(self, /)", [](Thread& thread, View& self) {
    return iterate(thread, Cursor::start(self.dict, self.part, true));
  });
  type.special("__repr__(self, /)", [](Thread& thread, Value self) {
    return guarded_repr(thread, self, "..."_name, [&]() -> Ref {
      return format(thread, "{!t}({!r})", self, KR_TRY(to_list(thread, self)));
    });
  });
  type.property("mapping", "A read-only proxy of the dict.", [](Thread& thread, View& self) -> Ref {
    return get_attribute(thread, KR_TRY(plain_view(thread, self)), "mapping"_name);
  });
  if (is_set_like) {
    define_by_plain_view<"__contains__", "isdisjoint", "__eq__", "__ne__", "__lt__", "__le__",
                         "__gt__", "__ge__", "__and__", "__rand__", "__or__", "__ror__", "__sub__",
                         "__rsub__", "__xor__", "__rxor__">(type);
    type.attribute("__hash__", None);
  }
  if (!is_raising(type.thread())) {
    (void)register_view(type.thread(), type.owner(), abstract_name);
  }
}

}  // namespace

void define_ordered_views(const TypeBuilder& dict) {
  Thread& thread = dict.thread();
  define_iterator(thread);
  define_view(define_native_type<ViewOf<Part::kKeys>>(thread, "odict_keys", nullptr),
              "KeysView"_name, true);
  define_view(define_native_type<ViewOf<Part::kValues>>(thread, "odict_values", nullptr),
              "ValuesView"_name, false);
  define_view(define_native_type<ViewOf<Part::kItems>>(thread, "odict_items", nullptr),
              "ItemsView"_name, true);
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
