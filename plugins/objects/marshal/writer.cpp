// Values to bytes, and the module `marshal`.
#include <compiler_support/index.h>
#include <krait/byte_buffer.h>
#include <support/system_text.h>

#include <bit>

#include "marshal/format.h"

namespace krait::marshal {
namespace {

class Writer {
 public:
  Writer(Thread& thread, int64_t version, bool allows_code)
      : thread_(thread), version_(version), allows_code_(allows_code) {}

  Status write(Value value) {
    if (++depth_ > kDeepest) {
      return raise(thread_, ValueError, "object too deeply nested to marshal");
    }
    KR_TRY(check_stack(thread_));
    KR_TRY(value.is_heap() ? write_object(value) : write_immediate(value));
    --depth_;
    return Ok;
  }

  ByteBuffer bytes;

 private:
  template <class Number>
  void put(Number number) {
    std::memcpy(bytes.extend(sizeof number), &number, sizeof number);
  }

  Status put_tag(Tag tag) {
    put<uint8_t>(tag | std::exchange(flag_, 0));
    return Ok;
  }

  Status put_sized(Tag tag, size_t size, bool is_short = false) {
    if (size > INT32_MAX) {
      return refuse();
    }
    KR_TRY(put_tag(tag));
    is_short ? put<uint8_t>(size) : put<int32_t>(size);
    return Ok;
  }

  Status put_text(Tag tag, std::string_view text, bool is_short = false) {
    KR_TRY(put_sized(tag, text.size(), is_short));
    bytes += text;
    return Ok;
  }

  Error refuse() const { return raise(thread_, ValueError, "unmarshallable object"); }

  Status write_immediate(Value value) {
    switch (value.bits) {
      case KR_NONE_BITS:
        return put_tag(kNone);
      case KR_FALSE_BITS:
        return put_tag(kFalse);
      case KR_TRUE_BITS:
        return put_tag(kTrue);
      case KR_ELLIPSIS_BITS:
        return put_tag(kEllipsis);
      default:
        if (value.is_small_int()) {
          return write_int(value);
        }
        return value.is_immediate_float() ? write_floats(kFloat, kTextFloat, {value}) : refuse();
    }
  }

  // Only an object with several references can come up again.
  Status write_object(Value value) {
    if (value == builtin_exception(StopIteration)) {
      return put_tag(kStopIteration);
    }
    const bool is_interned = value.is_str() && value.as<Str>().is_interned;
    const bool is_made_last = value.is<Code>() || value.is<Slice>();
    if (version_ >= 3 && (value.object()->reference_count > 1 || is_interned)) {
      if (is_made_last && std::ranges::count(unfinished_, value) != 0) {
        return raise(thread_, ValueError, "cannot marshal a {!t} object that contains itself",
                     value);
      }
      if (const size_t index = indices_.add(value.bits); index < referable_.size()) {
        return put_sized(kReference, index);
      }
      referable_.emplace_back(value);
      flag_ = kIsReferable;
    }
    const Ref keep = value;
    if (!is_made_last) {
      return write_contents(value);
    }
    unfinished_.push_back(value);
    KR_TRY(write_contents(value));
    unfinished_.pop_back();
    return Ok;
  }

  Status write_contents(Value value) {
    switch (true_kind(value)) {
      case KR_KIND_INT:
        return write_int(value);
      case KR_KIND_FLOAT:
        return write_floats(kFloat, kTextFloat, {value});
      case KR_KIND_COMPLEX:
        return write_floats(kComplex, kTextComplex,
                            {KR_TRY(get_attribute(thread_, value, "real"_name)),
                             KR_TRY(get_attribute(thread_, value, "imag"_name))});
      case KR_KIND_STR:
        return write_str(value.as<Str>());
      case KR_KIND_TUPLE: {
        const Items items = tuple_items(value);
        const bool is_short = version_ >= 4 && items.size() <= UINT8_MAX;
        KR_TRY(put_sized(is_short ? kShortTuple : kTuple, items.size(), is_short));
        return write_each(items);
      }
      case KR_KIND_LIST:
        return write_list(value);
      case KR_KIND_DICT:
        return write_dict(value);
      case KR_KIND_SET:
      case KR_KIND_FROZENSET:
        return write_set(value.has_kind(KR_KIND_SET) ? kSet : kFrozenSet, value);
      case KR_KIND_SLICE:
        KR_TRY(version_ >= 5 ? put_tag(kSlice) : refuse());
        return write_each(
            {value.as<Slice>().start, value.as<Slice>().stop, value.as<Slice>().step});
      case KR_KIND_CODE:
        return write_code(value.as<Code>());
      default: {
        Result<Buffer> buffer = Buffer::of(thread_, value);
        take_exception(thread_);
        return buffer.ok() ? put_text(kBytes, buffer.value().bytes()) : refuse();
      }
    }
  }

  Status write_each(Items items) {
    for (const Value item : items) {
      KR_TRY(write(item));
    }
    return Ok;
  }

  Status write_int(Value value) {
    if (value.is_small_int() && value.small_int() == static_cast<int32_t>(value.small_int())) {
      KR_TRY(put_tag(kInt32));
      put<int32_t>(value.small_int());
      return Ok;
    }
    uint64_t scratch = 0;
    const KrLimbs limbs = int_limbs(value, &scratch);
    const size_t bits = 64 * limbs.count - std::countl_zero(limbs.data[limbs.count - 1]);
    const auto digits = static_cast<int32_t>((bits + kDigitBits - 1) / kDigitBits);
    KR_TRY(put_tag(kLargeInt));
    put<int32_t>(limbs.negative ? -digits : digits);
    for (size_t bit = 0; bit < bits; bit += kDigitBits) {
      const size_t limb = bit / 64;
      const __uint128_t above = limb + 1 < limbs.count ? limbs.data[limb + 1] : 0;
      put<uint16_t>((above << 64 | limbs.data[limb]) >> bit % 64 & ((1 << kDigitBits) - 1));
    }
    return Ok;
  }

  Status write_floats(Tag binary, Tag textual, Items numbers) {
    KR_TRY(put_tag(version_ > 1 ? binary : textual));
    for (const Value number : numbers) {
      if (version_ > 1) {
        put(float_value(number));
        continue;
      }
      const Ref text = KR_TRY(repr_of(thread_, number));
      put<uint8_t>(text.as<Str>().length);
      bytes += KR_TRY(str_text(thread_, text));
    }
    return Ok;
  }

  Status write_str(const Str& str) {
    if (version_ < 4 || !str.is_ascii) {
      return put_text(version_ >= 3 && str.is_interned ? kInternedStr : kStr,
                      KR_TRY(lossless_text(thread_, str)));
    }
    const std::string_view text(static_cast<const char*>(str.data()), str.length);
    if (text.size() <= UINT8_MAX) {
      return put_text(str.is_interned ? kShortInternedAscii : kShortAscii, text, true);
    }
    return put_text(str.is_interned ? kInternedAscii : kAscii, text);
  }

  // An item's `__buffer__` could change the list.
  Status write_list(Value list) {
    const size_t size = list_items(list).size();
    KR_TRY(put_sized(kList, size));
    for (size_t i = 0; i < size; ++i) {
      const Items items = list_items(list);
      KR_TRY(i < items.size() ? write(items[i]) : refuse());
    }
    return Ok;
  }

  Status write_dict(Value dict) {
    KR_TRY(put_tag(kDict));
    size_t cursor = 0;
    for (Value key, value; dict_next(dict, &cursor, &key, &value);) {
      KR_TRY(write_each({key, Ref(value)}));
    }
    return put_tag(kEnd);
  }

  // The items go in the order of their own bytes, so that equal sets give equal output. It is
  // apart, so that its Writer takes no stack at each level of other nesting.
  [[gnu::noinline]] Status write_set(Tag tag, Value set) {
    const Ref items = KR_TRY(to_tuple(thread_, set));
    std::vector<std::pair<std::string, Value>> sorted;
    for (const Value item : tuple_items(items)) {
      Writer alone(thread_, std::min<int64_t>(version_, kVersion), allows_code_);
      alone.depth_ = depth_;
      KR_TRY(tuple_items(items).size() > 1 ? alone.write(item) : Ok);
      sorted.emplace_back(alone.bytes.view(), item);
    }
    std::ranges::sort(sorted, {}, &std::pair<std::string, Value>::first);
    KR_TRY(put_sized(tag, sorted.size()));
    for (const auto& [key, item] : sorted) {
      KR_TRY(write(item));
    }
    return Ok;
  }

  Status write_code(const Code& code) {
    if (!allows_code_) {
      return raise(thread_, ValueError, "marshalling code objects is disallowed");
    }
    KR_TRY(put_tag(kCode));
    for (const uint32_t number : {code.argument_count, code.positional_only_count,
                                  code.keyword_only_count, code.stack_size, code.flags}) {
      put(number);
    }
    const CodeParts& parts = code.parts;
    KR_TRY(write_each({parts.bytecode, parts.constants, parts.names, parts.variable_names,
                       parts.variable_kinds, parts.filename, parts.name, parts.qualified_name}));
    put(parts.first_line);
    return write_each({parts.location_table, parts.exception_table});
  }

  Thread& thread_;
  int64_t version_;
  bool allows_code_;
  int depth_ = 0;
  uint8_t flag_ = 0;                   // for the next tag
  compiler::Index<uint64_t> indices_;  // numbered as `referable_`
  std::vector<Value> unfinished_;      // those that a reader can make only after their parts
  RefVector referable_;  // so that no other object comes to have one of their addresses
};

Ref dump_to_bytes(Thread& thread, Value value, std::optional<int64_t> version,
                  std::optional<bool> allows_code) {
  KR_TRY(audit(
      thread, {"marshal.dumps"_name, value, KR_TRY(make_int(thread, version.value_or(kVersion)))}));
  return dump(thread, value, version.value_or(kVersion), allows_code.value_or(true));
}

Ref dump_to_file(Thread& thread, Value value, Value file, std::optional<int64_t> version,
                 std::optional<bool> allows_code) {
  return call_method(thread, "write"_name,
                     {file, KR_TRY(dump_to_bytes(thread, value, version, allows_code))});
}

CodePolicy policy_for(std::optional<bool> allows_code) {
  return allows_code.value_or(true) ? CodePolicy::kVerify : CodePolicy::kRefuse;
}

}  // namespace

Ref dump(Thread& thread, Value value, int64_t version, bool allows_code) {
  Writer writer(thread, version, allows_code);
  KR_TRY(writer.write(value));
  return make_bytes(thread, writer.bytes.view());
}

KR_BUILTIN_MODULE(marshal, module) {
  module.attribute("version", kVersion);
  module.function("dumps(value, version=5, /, *, allow_code=True)",
                  "Return the bytes that stand for a value.", named<dump_to_bytes>);
  module.function("dump(value, file, version=5, /, *, allow_code=True)",
                  "Write a value to a binary file.", named<dump_to_file>);
  module.function(
      "loads(bytes, /, *, allow_code=True)", "Return the value that bytes start with.",
      [](Thread& thread, Buffer data, std::optional<bool> allows_code) -> Ref {
        if (is_audited()) {
          KR_TRY(audit(thread, {"marshal.loads"_name, KR_TRY(make_bytes(thread, data.bytes()))}));
        }
        return load(thread, data.bytes(), {}, policy_for(allows_code));
      });
  module.function("load(file, /, *, allow_code=True)", "Read one value from a binary file.",
                  [](Thread& thread, Value file, std::optional<bool> allows_code) -> Ref {
                    KR_TRY(audit(thread, {"marshal.load"_name}));
                    return load(thread, {}, file, policy_for(allows_code));
                  });
}

}  // namespace krait::marshal
