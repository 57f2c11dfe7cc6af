// `a[b]`, `a[b:c]` and `b[c] = a`.
#include "machine/frames.h"
#include "operations/meaning.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// False unless `index` is a small int that lies within `size`, counted from either end.
KR_ALWAYS_INLINE bool find_index(Value index, size_t size, size_t& place) {
  place = index.small_int();
  if (place >= size) [[unlikely]] {
    place += size;
    return index.is_small_int() && index.small_int() < 0 && place < size;
  }
  return index.is_small_int();
}

template <class Sequence>
struct LoadItem {
  static constexpr const char* kName =
      std::is_same_v<Sequence, List> ? "BINARY_OP_SUBSCR_LIST_INT" : "BINARY_OP_SUBSCR_TUPLE_INT";
  static constexpr Form kForms = kOwnedA | kConstantA | kConstantB | kToLocal;
  KR_OPERATION run(auto& self) {
    const Value sequence = self.a();
    size_t place = 0;
    if (!is_exactly<Sequence>(sequence) ||
        !find_index(self.b(), sequence.as<Sequence>().size, place)) {
      return kDeclined;
    }
    return self.finish(retained(sequence.as<Sequence>().items()[place]), sequence);
  }
};

struct LoadCharacter {
  static constexpr const char* kName = "BINARY_OP_SUBSCR_STR_INT";
  static constexpr Form kForms = kOwnedA | kConstantA | kConstantB | kToLocal;
  KR_OPERATION run(auto& self) {
    const Value str = self.a();
    size_t place = 0;
    if (!is_exactly<Str>(str) || !find_index(self.b(), str.as<Str>().length, place)) {
      return kDeclined;
    }
    return self.finish_or_raise(str_from_character(*self.thread, str.as<Str>().at(place)), str);
  }
};

struct SearchDict {
  KR_OPERATION run(auto& self) {
    const Value dict = self.a();
    const Value key = self.b();
    if (!is_exactly<Dict>(dict)) {
      return kDeclined;
    }
    Ref value = dict_get(self.calling_out(), dict, key);
    if (value.is_absent()) [[unlikely]] {
      value = raise_with(*self.thread, KeyError, key);
    }
    return self.finish_or_raise(std::move(value), dict, key);
  }
};

struct LoadFromDict {
  static constexpr const char* kName = "BINARY_OP_SUBSCR_DICT";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantB | kToLocal;
  using Otherwise = SearchDict;
  KR_OPERATION run(auto& self) {
    const Value dict = self.a();
    const Value key = self.b();
    DictEntry* entry = nullptr;
    if (!is_exactly<Dict>(dict) || !find_quickly(dict.as<Dict>(), key, entry) || entry == nullptr) {
      return kDeclined;
    }
    return self.finish(retained(entry->value), dict, key);
  }
};

struct LoadByte {
  static constexpr const char* kName = "BINARY_OP_SUBSCR_BYTES_INT";
  static constexpr Form kForms = kOwnedA | kConstantA | kConstantB | kToLocal;
  KR_OPERATION run(auto& self) {
    const Value bytes = self.a();
    size_t place = 0;
    if (!is_exactly<Bytes>(bytes) || !find_index(self.b(), bytes.as<Bytes>().size, place)) {
      return kDeclined;
    }
    const auto byte = static_cast<uint8_t>(bytes.as<Bytes>().data()[place]);
    return self.finish(Value::from_small_int(byte), bytes);
  }
};

struct LoadNatively {
  static constexpr const char* kName = "BINARY_OP_SUBSCR_NATIVE";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantA | kConstantB | kToLocal;
  using Cache = TypeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value container = self.a();
    const Value key = self.b();
    if (!cache.suits(container)) {
      return kDeclined;
    }
    const KrNativeBody body = class_of(container).special(Special::GetItem);
    return self.finish_or_raise(call_body(self, body, {container, key}), container, key);
  }
};

struct CallGetItem {
  static constexpr const char* kName = "BINARY_OP_SUBSCR_GETITEM";
  static constexpr Form kForms = kOwnedA | kOwnedB | kConstantB | kToLocal;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    Callee callee(self);
    if (!cache.suits(self.a()) || !callee.prepare(cache.member, 2)) {
      return kDeclined;
    }
    retained(cache.member);
    callee.parameters()[0] = self.take_a();
    callee.parameters()[1] = self.take_b();
    return callee.enter(2);
  }
};

struct LoadAnySlice {
  KR_OPERATION run(auto& self) {
    const Value container = self.a();
    const Value start = self.b();
    const Value stop = self.c();
    Ref result = make_slice(*self.thread, start, stop, None);
    if (result) {
      result = get_item(self.calling_out(), container, result);
    }
    return self.finish_or_raise(std::move(result), container, start, stop);
  }
};

struct LoadSlice {
  static constexpr const char* kName = "BINARY_SLICE_SEQUENCE";
  static constexpr Form kForms = kAnyOwned | kConstantB | kConstantC | kToLocal;
  using Otherwise = LoadAnySlice;
  KR_OPERATION run(auto& self) {
    const Value sequence = self.a();
    int64_t start = 0;
    int64_t stop = 0;
    if (!(is_exactly<List>(sequence) || is_exactly<Str>(sequence) || is_exactly<Tuple>(sequence)) ||
        !read_bound(self.b(), 0, start) || !read_bound(self.c(), INT64_MAX, stop)) {
      return kDeclined;
    }
    return self.finish_or_raise(slice_sequence(*self.thread, sequence, start, stop), sequence);
  }
};

// [ items | list | start | stop ]
struct StoreSlice {
  static constexpr const char* kName = "STORE_SLICE";
  static constexpr Form kForms = 0;
  using Otherwise = CallMeaning<false>;
  KR_OPERATION run(auto& self) {
    const Value* const operands = self.slots_from(self.ip->a);
    const Value source = operands[0];
    const Value list = operands[1];
    int64_t start = 0;
    int64_t stop = 0;
    if (!is_exactly<List>(list) || !is_exactly<List>(source) || source == list ||
        !read_bound(operands[2], 0, start) || !read_bound(operands[3], INT64_MAX, stop)) {
      return kDeclined;
    }
    const Status status =
        assign_run(self.calling_out(), list.as<List>(), start, stop, source.as<List>().items());
    self.drop(list);
    self.drop(source);
    return status.ok() ? self.proceed() : self.fail();
  }
};

constexpr Form kStoreForms = kOwnedA | kOwnedB | kOwnedC | kConstantA | kConstantC;

struct StoreInList {
  static constexpr const char* kName = "STORE_SUBSCR_LIST_INT";
  static constexpr Form kForms = kStoreForms & ~kOwnedC;
  KR_OPERATION run(auto& self) {
    const Value list = self.b();
    size_t place = 0;
    if (!is_exactly<List>(list) || !find_index(self.c(), list.as<List>().size, place)) {
      return kDeclined;
    }
    self.drop(std::exchange(list.as<List>().slots[place], self.take_a()));
    return self.proceed(None, list);
  }
};

struct AddToDict {
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    const Value dict = self.b();
    const Value key = self.c();
    if (!is_exactly<Dict>(dict)) {
      return kDeclined;
    }
    return dict_set(self.calling_out(), dict, key, value).ok() ? self.proceed(value, dict, key)
                                                               : self.fail(value, dict, key);
  }
};

struct StoreInDict {
  static constexpr const char* kName = "STORE_SUBSCR_DICT";
  static constexpr Form kForms = kStoreForms;
  using Otherwise = AddToDict;
  KR_OPERATION run(auto& self) {
    const Value dict = self.b();
    const Value key = self.c();
    DictEntry* entry = nullptr;
    if (!is_exactly<Dict>(dict) || !find_quickly(dict.as<Dict>(), key, entry) || entry == nullptr ||
        dict.as<Dict>().is_observed()) {
      return kDeclined;
    }
    self.drop(std::exchange(entry->value, self.take_a()));
    return self.proceed(None, dict, key);
  }
};

struct StoreNatively {
  static constexpr const char* kName = "STORE_SUBSCR_NATIVE";
  static constexpr Form kForms = kStoreForms;
  using Cache = TypeCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value value = self.a();
    const Value container = self.b();
    const Value key = self.c();
    if (!cache.suits(container)) {
      return kDeclined;
    }
    const KrNativeBody body = class_of(container).special(Special::SetItem);
    return call_body(self, body, {container, key, value}) ? self.proceed(value, container, key)
                                                          : self.fail(value, container, key);
  }
};

struct CallSetItem {
  static constexpr const char* kName = "STORE_SUBSCR_SETITEM";
  static constexpr Form kForms = kStoreForms;
  using Cache = MemberCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    Callee callee(self);
    if (!cache.suits(self.b()) || !callee.prepare(cache.member, 3)) {
      return kDeclined;
    }
    retained(cache.member);
    callee.parameters()[0] = self.take_b();
    callee.parameters()[1] = self.take_c();
    callee.parameters()[2] = self.take_a();
    return callee.enter(3, kForEffect);
  }
};

// Its member is null if the container has no such method.
MemberCache find_method(Value container, Value name) {
  Type& type = class_of(container);
  return MemberCache::of(type, find_in_type(type, name));
}

}  // namespace

const Specialization kStoreSlice = kSpecialization<StoreSlice>;

Choice choose_subscript(Machine& machine, Site& /*site*/) {
  const Value container = machine.operand_a();
  if (machine.operand_b().is_small_int()) {
    if (container.is_exact<List>()) {
      return choose<LoadItem<List>>();
    }
    if (container.is_exact<Tuple>()) {
      return choose<LoadItem<Tuple>>();
    }
    if (container.is_exact<Str>()) {
      return choose<LoadCharacter>();
    }
    if (container.is_exact<Bytes>()) {
      return choose<LoadByte>();
    }
  }
  if (container.is_exact<Dict>()) {
    return choose<LoadFromDict>();
  }
  const MemberCache cache = find_method(container, "__getitem__"_name);
  if (!cache.member) {
    return give_up(container.is_type() ? "a class's __class_getitem__ is looked up each time"
                                       : "it has no __getitem__, so it raises");
  }
  return is_plain_function(cache.member, 2) ? choose<CallGetItem>(cache)
                                            : choose<LoadNatively>(cache);
}

Choice choose_slice(Machine& /*machine*/, Site& /*site*/) {
  return choose<LoadSlice>();
}

Choice choose_store_subscript(Machine& machine, Site& /*site*/) {
  const Value container = machine.operand_b();
  if (container.is_exact<List>() && machine.operand_c().is_small_int()) {
    return choose<StoreInList>();
  }
  if (container.is_exact<Dict>()) {
    return choose<StoreInDict>();
  }
  const MemberCache cache = find_method(container, "__setitem__"_name);
  if (!cache.member) {
    return give_up("it has no __setitem__, so it raises");
  }
  return is_plain_function(cache.member, 3) ? choose<CallSetItem>(cache)
                                            : choose<StoreNatively>(cache);
}

}  // namespace krait::quicken
