// Pickles the built-in values that have instructions of their own.
#include <bit>
#include <cstdio>

#include "saver.h"

namespace krait::pickle {

Status Saver::find_hooks() {
  persistent_id_ = KR_TRY(get_attribute(thread_, pickler_, "persistent_id"_name));
  if (type_of(pickler_) == native_type<Pickler> &&
      !KR_TRY(contains(thread_, KR_TRY(get_attribute(thread_, pickler_, "__dict__"_name)),
                       "persistent_id"_name))) {
    persistent_id_ = Absent;
  }
  reducer_override_ = KR_TRY(find_attribute(thread_, pickler_, "reducer_override"_name));
  dispatch_table_ = KR_TRY(find_attribute(thread_, pickler_, "dispatch_table"_name));
  return Ok;
}

Status Saver::dump(Value object) {
  if (protocol_ >= 2) {
    out_.put(kProtocol, protocol_, 1);
  }
  if (protocol_ >= 4) {
    out_.start_framing();
  }
  KR_TRY(save(object));
  out_.put(kStop);
  return out_.finish();
}

Status Saver::save(Value object) {
  KR_TRY(out_.finish_if_full());
  if (persistent_id_.is_absent()) [[likely]] {
    return save_by_value(object);
  }
  const Ref id = KR_TRY(call(thread_, persistent_id_, {object}));
  return id.is_none() ? save_by_value(object) : save_persistent_id(id);
}

Status Saver::save_persistent_id(Value id) {
  if (protocol_ > 0) {
    KR_TRY(save_by_value(id));
    out_.put(kPersistentId);
    return Ok;
  }
  const Ref text = KR_TRY(str_of(thread_, id));
  if (KR_TRY(call_method(thread_, "isascii"_name, {text})) != True) {
    return raise(thread_, pickling_error, "persistent IDs in protocol 0 must be ASCII strings");
  }
  out_.put_line(kPersistentIdLine, KR_TRY(str_text(thread_, text)));
  return Ok;
}

Status Saver::save_by_value(Value object) {
  if (object.is_none()) {
    out_.put(kNone);
    return Ok;
  }
  if (object.is_bool()) {
    protocol_ >= 2 ? out_.put(object == True ? kTrue : kFalse)
                   : out_.put_line(kIntLine, object == True ? "01" : "00");
    return Ok;
  }
  if (object.is_exact_int() || object.is_exact_float()) {
    return object.is_int() ? save_int(object) : save_float(object);
  }
  if (const int64_t number = pickler_.memo.find(object); number >= 0) {
    put_get(number);
    return Ok;
  }
  KR_TRY(check_stack(thread_, " while pickling an object"));
  switch (object.is_heap() ? true_kind(object) : uint8_t{KR_KIND_OTHER}) {
    case KR_KIND_STR:
      return save_str(object);
    case KR_KIND_BYTES:
      return save_bytes(object, bytes_data(object));
    case KR_KIND_BYTEARRAY:
      return save_byte_array(object, KR_TRY(Buffer::of(thread_, object)).bytes());
    case KR_KIND_TUPLE:
      return save_tuple(object);
    case KR_KIND_SET:
      return save_set(object);
    case KR_KIND_FROZENSET:
      return save_frozen_set(object);
    case KR_KIND_LIST:
      return save_list(object);
    case KR_KIND_DICT:
      return save_dict(object);
    default:
      return is_native<PickleBuffer>(object) ? save_buffer(object.as<PickleBuffer>())
                                             : save_object(object);
  }
}

// ---- The memo ----

Status Saver::remember(Value object) {
  if (pickler_.skips_memo) {
    return Ok;
  }
  const size_t number = pickler_.memo.size();
  pickler_.memo.set(object, static_cast<int64_t>(number));
  if (protocol_ >= 4) {
    out_.put(kMemoize);
  } else if (protocol_ == 0) {
    out_.put_line(kPutLine, std::to_string(number));
  } else {
    number <= UINT8_MAX ? out_.put(kPut1, number, 1) : out_.put(kPut4, number, 4);
  }
  return Ok;
}

void Saver::put_get(int64_t number) {
  if (protocol_ == 0) {
    out_.put_line(kGetLine, std::to_string(number));
  } else {
    number <= UINT8_MAX ? out_.put(kGet1, number, 1) : out_.put(kGet4, number, 4);
  }
}

// Saving an object's parts may save the object, through a cycle. Then the parts are dropped again.
bool Saver::replace_if_remembered(Value object, Opcode discard, size_t count) {
  const int64_t number = pickler_.memo.find(object);
  if (number >= 0) {
    out_.put(std::string(count, static_cast<char>(discard)));
    put_get(number);
  }
  return number >= 0;
}

// ---- Numbers, text and bytes ----

Status Saver::save_int(Value number) {
  if (const int64_t small = number.small_int();
      number.is_small_int() && small >= INT32_MIN && small <= INT32_MAX) {
    if (protocol_ == 0) {
      out_.put_line(kIntLine, std::to_string(small));
    } else if (small < 0 || small > UINT16_MAX) {
      out_.put(kInt4, small, 4);
    } else {
      small <= UINT8_MAX ? out_.put(kInt1, small, 1) : out_.put(kInt2, small, 2);
    }
    return Ok;
  }
  if (protocol_ < 2) {
    const Ref text = KR_TRY(format(thread_, "{}L", number));
    out_.put_line(kLongLine, KR_TRY(str_text(thread_, text)));
    return Ok;
  }
  // The shortest two's complement. That of a negative number is the inverse of its inverse's.
  uint64_t scratch = 0;
  const bool is_negative = int_limbs(number, &scratch).negative;
  const Ref magnitude =
      KR_TRY(unary_operation(thread_, is_negative ? KR_INVERT : KR_POSITIVE, number));
  const KrLimbs limbs = int_limbs(magnitude, &scratch);
  std::string bytes((64 * limbs.count - std::countl_zero(limbs.data[limbs.count - 1])) / 8 + 1, 0);
  for (size_t index = 0; index < bytes.size(); ++index) {
    const uint64_t limb = index / 8 < limbs.count ? limbs.data[index / 8] : 0;
    bytes[index] = static_cast<char>((is_negative ? ~limb : limb) >> (index % 8 * 8));
  }
  if (bytes.size() > INT32_MAX) {
    return raise(thread_, OverflowError, "int too large to pickle");
  }
  bytes.size() <= UINT8_MAX ? out_.put(kLong1, bytes.size(), 1) : out_.put(kLong4, bytes.size(), 4);
  out_.put(bytes);
  return Ok;
}

Status Saver::save_float(Value number) {
  if (protocol_ == 0) {
    const Ref text = KR_TRY(repr_of(thread_, number));
    out_.put_line(kFloatLine, KR_TRY(str_text(thread_, text)));
  } else {  // the format's one big-endian number
    out_.put(kFloat, __builtin_bswap64(std::bit_cast<uint64_t>(KR_TRY(to_double(thread_, number)))),
             8);
  }
  return Ok;
}

Status Saver::save_str(Value text) {
  if (protocol_ == 0) {
    Ref escaped = text;
    for (const char special : {'\\', '\0', '\n', '\r', '\x1a'}) {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", special);
      const Ref from = KR_TRY(make_str(thread_, {&special, 1}));
      escaped = KR_TRY(
          call_method(thread_, "replace"_name, {escaped, from, KR_TRY(make_str(thread_, escape))}));
    }
    const Ref line =
        KR_TRY(call_method(thread_, "encode"_name, {escaped, "raw-unicode-escape"_name}));
    out_.put_line(kStrLine, bytes_data(line));
    return remember(text);
  }
  Result<std::string_view> strict = str_text(thread_, text);
  Ref lenient;
  if (catch_exception(thread_, UnicodeEncodeError)) {
    lenient =
        KR_TRY(call_method(thread_, "encode"_name, {text, "utf-8"_name, "surrogatepass"_name}));
  }
  const std::string_view bytes = lenient ? bytes_data(lenient) : KR_TRY(strict);
  if (bytes.size() <= UINT8_MAX && protocol_ >= 4) {
    KR_TRY(out_.put_sized(kStr1, 1, bytes, lenient));
  } else if (bytes.size() <= UINT32_MAX) {
    KR_TRY(out_.put_sized(kStr4, 4, bytes, lenient));
  } else if (protocol_ >= 4) {
    KR_TRY(out_.put_sized(kStr8, 8, bytes, lenient));
  } else {
    return raise(thread_, OverflowError,
                 "serializing a string larger than 4 GiB requires pickle protocol 4 or higher");
  }
  return remember(text);
}

Status Saver::save_bytes(Value object, std::string_view bytes) {
  if (protocol_ < 3) {  // Python 2 has no bytes, so they travel as a call
    if (bytes.empty()) {
      return save_call(object, builtin_type(KR_KIND_BYTES), {});
    }
    const Ref text = KR_TRY(str_from_characters(thread_, {bytes.data(), bytes.size(), 1}));
    return save_call(object, KR_TRY(imported(thread_, "codecs", "encode"_name)),
                     {text, "latin1"_name});
  }
  if (bytes.size() <= UINT8_MAX) {
    KR_TRY(out_.put_sized(kBytes1, 1, bytes, object));
  } else if (bytes.size() <= UINT32_MAX) {
    KR_TRY(out_.put_sized(kBytes4, 4, bytes, object));
  } else if (protocol_ >= 4) {
    KR_TRY(out_.put_sized(kBytes8, 8, bytes, object));
  } else {
    return raise(
        thread_, OverflowError,
        "serializing a bytes object larger than 4 GiB requires pickle protocol 4 or higher");
  }
  return remember(object);
}

Status Saver::save_byte_array(Value object, std::string_view bytes) {
  if (protocol_ < 5) {
    const Ref copy = KR_TRY(make_bytes(thread_, bytes));
    return save_call(object, builtin_type(KR_KIND_BYTEARRAY), Items(&copy, bytes.empty() ? 0 : 1));
  }
  KR_TRY(out_.put_sized(kByteArray8, 8, bytes, object));
  return remember(object);
}

Status Saver::save_buffer(PickleBuffer& buffer) {
  if (protocol_ < 5) {
    return raise(thread_, pickling_error, "PickleBuffer can only be pickled with protocol >= 5");
  }
  const Ref view = raw_view(thread_, buffer);
  if (catch_exception(thread_, BufferError)) {
    return raise(thread_, pickling_error,
                 "PickleBuffer can not be pickled when pointing to a non-contiguous buffer");
  }
  const Buffer memory = KR_TRY(Buffer::of(thread_, KR_TRY(view)));
  if (pickler_.buffer_callback.is_none() ||
      KR_TRY(is_true(thread_, KR_TRY(call(thread_, pickler_.buffer_callback, {buffer}))))) {
    return memory.writable ? save_byte_array(buffer, memory.bytes())
                           : save_bytes(buffer, memory.bytes());
  }
  out_.put(kNextBuffer);
  if (!memory.writable) {
    out_.put(kReadOnlyBuffer);
  }
  return Ok;
}

// ---- Containers ----

Status Saver::save_tuple(Value tuple) {
  const Items items = tuple_items(tuple);
  if (items.empty()) {
    out_.put(protocol_ > 0 ? ")" : "(t");
    return Ok;
  }
  const bool is_marked = protocol_ < 2 || items.size() > 3;
  if (is_marked) {
    out_.put(kMark);
  }
  int64_t index = 0;
  for (const Value item : items) {
    KR_TRY(save_part(item, tuple, "item {}", Value::from_small_int(index++)));
  }
  if (is_marked && protocol_ > 0
          ? replace_if_remembered(tuple, kPopMark, 1)
          : replace_if_remembered(tuple, kPop, items.size() + (is_marked ? 1 : 0))) {
    return Ok;
  }
  out_.put(is_marked ? kTuple : static_cast<Opcode>(kTuple1 + items.size() - 1));
  return remember(tuple);
}

// Items are added in batches, which bounds the reader's stack. `count_ahead` need only tell none
// from one and from more.
template <class CountAhead, class SaveNext>
Status Saver::save_batches(std::optional<Opcode> single, Opcode several, CountAhead count_ahead,
                           SaveNext save_next) {
  while (const size_t ahead = KR_TRY(count_ahead())) {
    if (single && (protocol_ == 0 || ahead == 1)) {
      KR_TRY(save_next());
      out_.put(*single);
      continue;
    }
    out_.put(kMark);
    size_t batched = 0;
    do {
      KR_TRY(save_next());
    } while (++batched < kBatchSize && KR_TRY(count_ahead()) != 0);
    out_.put(several);
  }
  return Ok;
}

template <class SaveItem>
Status Saver::save_iterated(Value iterable, std::optional<Opcode> single, Opcode several,
                            SaveItem save_item) {
  const Ref iterator = KR_TRY(get_iterator(thread_, iterable));
  Ref item = KR_TRY(next_item(thread_, iterator));
  Ref following;  // null until it is needed
  const auto count_ahead = [&]() -> Result<size_t> {
    if (!following) {
      following = item.is_absent() ? item : KR_TRY(next_item(thread_, iterator));
    }
    return (item.is_absent() ? 0 : 1) + (following.is_absent() ? 0 : 1);
  };
  return save_batches(single, several, count_ahead,
                      [&] { return save_item(std::exchange(item, std::move(following))); });
}

Status Saver::save_list(Value list) {
  protocol_ > 0 ? out_.put(kEmptyList) : out_.put("(l");
  KR_TRY(remember(list));
  const size_t size = list_items(list).size();
  size_t index = 0;
  Items items;  // saving one may change the list
  const auto count_ahead = [&]() -> Result<size_t> {
    items = list_items(list);
    const size_t end = protocol_ == 0 ? items.size() : size;
    return end - std::min(index, end);
  };
  return save_batches(kAppend, kAppends, count_ahead, [&]() -> Status {
    const Ref item = items[index];
    KR_TRY(save_part(item, list, "item {}", Value::from_small_int(static_cast<int64_t>(index++))));
    // As in CPython, protocol 0 follows any change, and a lone item is taken as it was.
    if (protocol_ > 0 && size > 1 && list_items(list).size() != size) {
      return raise(thread_, RuntimeError, "list changed size during iteration");
    }
    return Ok;
  });
}

Status Saver::save_dict(Value dict) {
  protocol_ > 0 ? out_.put(kEmptyDict) : out_.put("(d");
  KR_TRY(remember(dict));
  const size_t size = dict_size(dict);
  size_t left = size;
  size_t cursor = 0;
  const auto raise_changed = [&] {
    return raise(thread_, RuntimeError, "dictionary changed size during iteration");
  };
  const auto save_next = [&]() -> Status {
    Value key;
    Value value;
    --left;
    return dict_next(dict, &cursor, &key, &value) ? save_entry(dict, Ref(key), Ref(value))
                                                  : raise_changed();
  };
  KR_TRY(save_batches(
      kSetItem, kSetItems, [&] { return Result<size_t>(left); }, save_next));
  return dict_size(dict) == size ? Ok : raise_changed();
}

Status Saver::save_entry(Value owner, Value key, Value value) {
  KR_TRY(save(key));
  return save_part(value, owner, "item {!r}", key);
}

Status Saver::save_appends(Value owner, Value items) {
  int64_t index = 0;
  return save_iterated(items, kAppend, kAppends, [&](Value item) {
    return save_part(item, owner, "item {}", Value::from_small_int(index++));
  });
}

Status Saver::save_entries(Value owner, Value pairs) {
  return save_iterated(pairs, kSetItem, kSetItems, [&](Value pair) -> Status {
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread_, TypeError, "dict items iterator must return 2-tuples");
    }
    return save_entry(owner, tuple_items(pair)[0], tuple_items(pair)[1]);
  });
}

Status Saver::save_set(Value set) {
  if (protocol_ < 4) {
    return save_call(set, type_of(set), {KR_TRY(call(thread_, builtin_type(KR_KIND_LIST), {set}))});
  }
  out_.put(kEmptySet);
  KR_TRY(remember(set));
  return save_iterated(set, std::nullopt, kAddItems,
                       [&](Value item) { return save_part(item, set, "element"); });
}

Status Saver::save_frozen_set(Value set) {
  if (protocol_ < 4) {
    return save_set(set);
  }
  out_.put(kMark);
  KR_TRY(for_each(thread_, set, [&](Value item) { return save_part(item, set, "element"); }));
  if (replace_if_remembered(set, kPopMark, 1)) {
    return Ok;
  }
  out_.put(kFrozenSet);
  return remember(set);
}

}  // namespace krait::pickle
