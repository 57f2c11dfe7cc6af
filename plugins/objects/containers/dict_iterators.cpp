// The iterators over the keys, the values and the items of a dict, in both directions.
#include "containers/common.h"
#include "containers/dict.h"

namespace krait {
namespace {

struct DictCursor : Object {
  static constexpr uint32_t kSpoiled = UINT32_MAX;

  Ref dict;               // null once the iterator is exhausted
  uint32_t position = 0;  // between entries: the next is at it, or in reverse before it
  uint32_t expected_size = 0;
  uint32_t remaining = 0;

  void traverse(Visitor& visit) { visit(dict); }
};

template <DictPart kPart, bool kReverse>
struct DictIterator : DictCursor {};

// Null at the end.
template <bool kReverse>
const DictEntry* step(DictCursor& cursor, const Dict& dict) {
  if (kReverse && cursor.position > dict.used) {
    return nullptr;  // the table was rebuilt, so the position means nothing
  }
  while (kReverse ? cursor.position > 0 : cursor.position < dict.used) {
    const DictEntry& entry = dict.entries[kReverse ? --cursor.position : cursor.position++];
    if (entry.key) {
      return &entry;
    }
  }
  return nullptr;
}

// Null at the end.
template <bool kReverse>
KR_ALWAYS_INLINE Result<const DictEntry*> next_entry(Thread& thread, DictCursor& self) {
  if (!self.dict) {
    return nullptr;
  }
  const Dict& dict = self.dict.as<Dict>();
  if (dict.size != self.expected_size) {
    self.expected_size = DictCursor::kSpoiled;
    return raise(thread, RuntimeError, "dictionary changed size during iteration");
  }
  const DictEntry* entry = step<kReverse>(self, dict);
  if (entry == nullptr || self.remaining == 0) {
    self.dict.reset();
    if (entry == nullptr) {
      return nullptr;
    }
    return raise(thread, RuntimeError, "dictionary keys changed during iteration");
  }
  --self.remaining;
  return entry;
}

template <DictPart kPart, bool kReverse>
Ref next(Thread& thread, DictCursor& self) {
  const DictEntry* entry = KR_TRY(next_entry<kReverse>(thread, self));
  if (entry == nullptr) {
    return Absent;
  }
  if constexpr (kPart == DictPart::kItems) {
    return make_pair(thread, entry->key, entry->value);
  } else {
    return kPart == DictPart::kKeys ? entry->key : entry->value;
  }
}

Result<bool> next_pair(Thread& thread, KrObject& self, Value* pair) {
  const DictEntry* entry = KR_TRY(next_entry<false>(thread, static_cast<DictCursor&>(self)));
  if (entry != nullptr) {
    pair[0] = Ref(entry->key).leak();
    pair[1] = Ref(entry->value).leak();
  }
  return entry != nullptr;
}

uint32_t count_remaining(DictCursor& self) {
  return self.dict && dict_size(self.dict) == self.expected_size ? self.remaining : 0;
}

Ref reduce(Thread& thread, DictCursor& self) {
  const RefTo<DictCursor> copy = KR_TRY(allocate_builtin<DictCursor>(thread, class_of(self)));
  copy->dict = self.dict;
  copy->position = self.position;
  copy->expected_size = self.expected_size;
  copy->remaining = self.remaining;
  return reduce_to_remainder(thread, copy);
}

template <DictPart kPart, bool kReverse>
void define_iterator(Thread& thread, const char* name) {
  const TypeBuilder type = define_type<DictIterator<kPart, kReverse>>(thread, name, nullptr);
  type.iterator(named<next<kPart, kReverse>>);
  type.special("__length_hint__(self, /)", named<count_remaining>);
  type.special("__reduce__(self, /)", named<reduce>);
}

}  // namespace

template <DictPart kPart>
Ref make_dict_iterator(Thread& thread, Dict& dict, bool reverse) {
  Type& type =
      reverse ? builtin<DictIterator<kPart, true>>() : builtin<DictIterator<kPart, false>>();
  RefTo<DictCursor> iterator = KR_TRY(allocate_builtin<DictCursor>(thread, type));
  iterator->dict = dict;
  iterator->position = reverse ? dict.used : 0;
  iterator->expected_size = dict.size;
  iterator->remaining = dict.size;
  return iterator;
}

template Ref make_dict_iterator<DictPart::kKeys>(Thread&, Dict&, bool);
template Ref make_dict_iterator<DictPart::kValues>(Thread&, Dict&, bool);
template Ref make_dict_iterator<DictPart::kItems>(Thread&, Dict&, bool);

KR_AT_BOOT(thread) {
  define_iterator<DictPart::kKeys, false>(thread, "dict_keyiterator");
  define_iterator<DictPart::kValues, false>(thread, "dict_valueiterator");
  define_iterator<DictPart::kItems, false>(thread, "dict_itemiterator");
  builtin<DictIterator<DictPart::kItems, false>>().layout.next_pair = next_pair;
  define_iterator<DictPart::kKeys, true>(thread, "dict_reversekeyiterator");
  define_iterator<DictPart::kValues, true>(thread, "dict_reversevalueiterator");
  define_iterator<DictPart::kItems, true>(thread, "dict_reverseitemiterator");
}

}  // namespace krait
