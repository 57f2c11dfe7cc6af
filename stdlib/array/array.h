// An array is a run of C values of one kind, which its ItemType converts to and from Python.
#pragma once

#include <krait/module.h>
#include <support/array_storage.h>

#include <cstdlib>

namespace krait::array {

// The bytes of one item, at the start of a word.
using RawItem = uint64_t;

struct ItemType : ArrayItemFacts {
  uint8_t machine_format;  // how a pickle names this representation
  const char* buffer_format;
  Ref (*load)(Thread& thread, const char* items, size_t index);
  // May run Python code, so it does not write into the array.
  Result<RawItem> (*convert)(Thread& thread, Value value);

  bool holds_text() const { return code == 'u' || code == 'w'; }
};

inline constexpr std::string_view kTypeCodes = "bBuwhHiIlLqQfd";

// Null if there is none.
const ItemType* find_item_type(uint32_t code);

struct Array : ArrayHead {
  ~Array() { std::free(at_home.data); }

  size_t loans = 0;  // while a buffer is lent out, the length is fixed

  const ItemType& item_type() const { return *static_cast<const ItemType*>(storage->item_type); }
  char* data() const { return storage->data; }
  size_t length() const { return storage->length; }

  char* at(size_t index) const { return data() + index * item_type().size; }
  std::string_view bytes() const {
    return {data() != nullptr ? data() : "", length() * item_type().size};
  }
  Ref load(Thread& thread, size_t index) const { return item_type().load(thread, data(), index); }

  // Each size has its own copy, so that it is one instruction.
  void store(size_t index, RawItem item) const {
    switch (item_type().size) {
      case 8:
        std::memcpy(data() + index * 8, &item, 8);
        break;
      case 4:
        std::memcpy(data() + index * 4, &item, 4);
        break;
      case 2:
        std::memcpy(data() + index * 2, &item, 2);
        break;
      default:
        std::memcpy(data() + index, &item, 1);
    }
  }

  void lend_buffer(KrBuffer& buffer);
  void return_buffer() { --loans; }
};

// ---- Storage. None of these runs Python code, apart from `append_item` ----

RefTo<Array> make_array(Thread& thread, const ItemType& item_type, Value cls = native_type<Array>);
// Any new items are left unset.
Status resize(Thread& thread, Array& self, size_t length);
// Turns the `removed` items at `start` into `added` unset ones.
Status splice(Thread& thread, Array& self, size_t start, size_t removed, size_t added);
// `bytes` must not be the array's own.
Status append_bytes(Thread& thread, Array& self, std::string_view bytes);
// `other` has the same item type, and may be `self`.
Status append_array(Thread& thread, Array& self, const Array& other);
Status append_item(Thread& thread, Array& self, Value value);

// ---- Conversions ----

Status append_text(Thread& thread, Array& self, Value text);
Ref to_list(Thread& thread, Array& self);
Ref to_text(Thread& thread, Array& self);
// Reads a parameter that is one character.
Result<uint32_t> to_character(Thread& thread, Value value, const char* subject);

void define_subscripts(const TypeBuilder& type);
void define_conversions(const ModuleBuilder& module, const TypeBuilder& type);

}  // namespace krait::array
