// Only built-in types that have not been subclassed are asked for anything. Everything else is read
// through the SDK's views, or through descriptors that are known to be native.
#include "display.h"

#include <krait/utf8.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace krait::recorder {
namespace {

constexpr size_t kLongest = 120;  // bytes, after which a container or a text is cut short
constexpr size_t kMostLimbs = 6;
constexpr int kDeepest = 3;

void append_character(std::string& text, uint32_t character) {
  if (character >= 0xd800 && character <= 0xdfff) {
    char escape[8];
    text.append(escape, std::snprintf(escape, sizeof escape, "\\u%04x", character));
    return;
  }
  append_utf8(text, character);
}

class Display {
 public:
  explicit Display(Thread& thread) : thread_(thread) {}

  Status add(Value value, int depth) {
    if (!value || value.is_absent()) {
      return put("NULL");
    }
    if (!value.is_heap()) {
      return put_repr(value);
    }
    const uint8_t kind = value.object()->kind & ~KR_KIND_SUBCLASS;
    const bool is_container = kind == KR_KIND_TUPLE || kind == KR_KIND_LIST || kind == KR_KIND_DICT;
    if (value.has_exact_kind(kind) || kind == KR_KIND_TYPE || kind == KR_KIND_EXCEPTION) {
      return add_built_in(value, kind, depth);
    }
    if (!is_container && kind != KR_KIND_STR) {
      return add_instance(value, depth);
    }
    text += std::string(class_name(value)) + "(";
    KR_TRY(add_built_in(value, kind, depth));
    return put(")");
  }

  std::string text;

 private:
  static const char* class_name(Value value) { return type_name(type_of(value)); }

  Status put(std::string_view piece) {
    text += piece;
    return Ok;
  }

  Status put_repr(Value value) { return put(text_of(KR_TRY(repr_of(thread_, value)))); }

  Status put_named(const char* what, Value name) {
    return put(std::string("<") + what + " " + (name.is_str() ? text_of(name) : "?") + ">");
  }

  Status put_attribute(const char* what, Value value, Value attribute) {
    return put_named(what, KR_TRY(get_attribute(thread_, value, attribute)));
  }

  Status add_built_in(Value value, uint8_t kind, int depth) {
    switch (kind) {
      case KR_KIND_INT:
        return add_int(value);
      case KR_KIND_FLOAT:
      case KR_KIND_COMPLEX:
      case KR_KIND_RANGE:
        return put_repr(value);
      case KR_KIND_STR:
        return add_str(value);
      case KR_KIND_BYTES:
      case KR_KIND_BYTEARRAY:
        return add_bytes(value);
      case KR_KIND_TUPLE:
        return add_items("(", tuple_items(value), tuple_items(value).size() == 1 ? ",)" : ")",
                         depth);
      case KR_KIND_LIST:
        return add_items("[", list_items(value), "]", depth);
      case KR_KIND_DICT:
        text += "{";
        KR_TRY(add_entries(value, false, depth));
        return put("}");
      case KR_KIND_SET:
      case KR_KIND_FROZENSET:
        return add_set(value, depth);
      case KR_KIND_TYPE:
        return put(std::string("<class ") + type_name(value) + ">");
      case KR_KIND_EXCEPTION:
        return add_exception(value, depth);
      case KR_KIND_CELL:
        return add_items("<cell ", Items(&value.as<KrCell>().value, 1), ">", depth);
      case KR_KIND_METHOD:
        return add_items("<bound ", {value.as<KrMethod>().function}, ">", depth);
      case KR_KIND_CODE:
        return put_attribute("code", value, "co_qualname"_name);
      case KR_KIND_MODULE:
        return put_named(
            "module",
            find_entry(KR_TRY(get_attribute(thread_, value, "__dict__"_name)), "__name__"_name));
      case KR_KIND_FUNCTION:
      case KR_KIND_GENERATOR:
      case KR_KIND_COROUTINE:
      case KR_KIND_ASYNC_GENERATOR:
        return put_attribute(class_name(value), value, "__qualname__"_name);
      default:
        return add_instance(value, depth);
    }
  }

  Status add_int(Value value) {
    uint64_t scratch = 0;
    const size_t limbs = int_limbs(value, &scratch).count;
    return limbs <= kMostLimbs ? put_repr(value)
                               : put("<int of about " + std::to_string(64 * limbs) + " bits>");
  }

  Status add_str(Value value) {
    KrCharacters head = str_characters(value);
    const bool is_cut = std::exchange(head.length, std::min(head.length, kLongest)) > kLongest;
    KR_TRY(put_repr(KR_TRY(str_from_characters(thread_, head))));
    return put(is_cut ? "…" : "");
  }

  Status add_bytes(Value value) {
    const Buffer buffer = KR_TRY(Buffer::of(thread_, value));
    text += value.is_bytes() ? "" : "bytearray(";
    KR_TRY(put_repr(KR_TRY(make_bytes(thread_, buffer.bytes().substr(0, kLongest / 2)))));
    text += buffer.size > kLongest / 2 ? "…" : "";
    return put(value.is_bytes() ? "" : ")");
  }

  // False, after writing an ellipsis, if no more is to be shown.
  bool start_item(bool is_first, int depth) {
    text += is_first ? "" : ", ";
    const bool has_room = text.size() < kLongest && depth < kDeepest;
    text += has_room ? "" : "…";
    return has_room;
  }

  Status add_items(std::string_view opening, Items items, const char* closing, int depth) {
    text += opening;
    for (size_t i = 0; i < items.size() && start_item(i == 0, depth); ++i) {
      KR_TRY(add(items[i], depth + 1));
    }
    return put(closing);
  }

  Status add_entries(Value dict, bool are_attributes, int depth) {
    size_t cursor = 0;
    bool is_first = true;
    for (Value key, item; dict_next(dict, &cursor, &key, &item) &&
                          start_item(std::exchange(is_first, false), depth);) {
      const bool is_name = are_attributes && key.is_str();
      KR_TRY(is_name ? put(text_of(key)) : add(key, depth + 1));
      text += is_name ? "=" : ": ";
      KR_TRY(add(item, depth + 1));
    }
    return Ok;
  }

  Status add_set(Value value, int depth) {
    const Ref items = KR_TRY(to_tuple(thread_, value));
    if (tuple_items(items).empty()) {
      return put(std::string(class_name(value)) + "()");
    }
    const bool is_frozen = value.has_kind(KR_KIND_FROZENSET);
    return add_items(is_frozen ? "frozenset({" : "{", tuple_items(items), is_frozen ? "})" : "}",
                     depth);
  }

  // What the built-in `owner` itself defines, whatever a subclass or a metaclass has put over it.
  Ref read_native_attribute(Value owner, Value name, Value instance) {
    const Ref attributes = KR_TRY(get_attribute(thread_, owner, "__dict__"_name));
    const Ref descriptor = KR_TRY(get_item(thread_, attributes, name));
    return call_method(thread_, "__get__"_name, {descriptor, instance});
  }

  Status add_exception(Value value, int depth) {
    const Ref arguments =
        KR_TRY(read_native_attribute(builtin_exception(BaseException), "args"_name, value));
    return add_items(std::string(class_name(value)) + "(", tuple_items(arguments), ")", depth);
  }

  // By identity, since a lookup could call the `__eq__` of some other key.
  static Value find_entry(Value dict, Value name) {
    size_t cursor = 0;
    for (Value key, item; dict_next(dict, &cursor, &key, &item);) {
      if (key == name) {
        return item;
      }
    }
    return None;
  }

  // The instance's `__dict__`; or None, if it has none, or if its class has replaced the
  // descriptor.
  Ref find_attributes(Value instance) {
    const Value type = builtin_type(KR_KIND_TYPE);
    const Ref native =
        KR_TRY(get_attribute(thread_, builtin_exception(BaseException), "args"_name));
    const Ref ancestors = KR_TRY(read_native_attribute(type, "__mro__"_name, type_of(instance)));
    for (const Value ancestor : tuple_items(ancestors)) {
      const Ref members = KR_TRY(read_native_attribute(type, "__dict__"_name, ancestor));
      const Ref pairs =
          KR_TRY(to_tuple(thread_, KR_TRY(call_method(thread_, "items"_name, {members}))));
      for (const Value pair : tuple_items(pairs)) {
        if (const Items entry = tuple_items(pair); entry[0] == "__dict__"_name) {
          return type_of(entry[1]) == type_of(native)
                     ? call_method(thread_, "__get__"_name, {entry[1], instance})
                     : Ref(None);
        }
      }
    }
    return None;
  }

  Status add_instance(Value value, int depth) {
    const Value type = type_of(value);
    const Ref function =
        KR_TRY(get_attribute(thread_, builtin_type(KR_KIND_DICT), "fromkeys"_name));
    const Ref method = KR_TRY(get_attribute(thread_, builtin_type(KR_KIND_DICT), "keys"_name));
    if (type == type_of(function) || type == type_of(method)) {
      return put_attribute("built-in", value, "__qualname__"_name);
    }
    text += std::string("<") + type_name(type);
    if (const Ref attributes = KR_TRY(find_attributes(value));
        attributes.is_dict() && dict_size(attributes) != 0) {
      text += " ";
      KR_TRY(add_entries(attributes, true, depth));
    }
    return put(">");
  }

  Thread& thread_;
};

}  // namespace

std::string display(Thread& thread, Value value) {
  Display shown(thread);
  if (shown.add(value, 0).ok()) {
    return std::move(shown.text);
  }
  take_exception(thread);
  return std::string("<") + type_name(type_of(value)) + ">";
}

std::string text_of(Value str) {
  const KrCharacters characters = str_characters(str);
  std::string text;
  for (size_t i = 0; i < characters.length; ++i) {
    uint32_t character = 0;
    std::memcpy(&character, static_cast<const char*>(characters.data) + i * characters.width,
                characters.width);
    append_character(text, character);
  }
  return text;
}

}  // namespace krait::recorder
