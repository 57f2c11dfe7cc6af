// Where the System V ABI for x86-64 puts a structure or a union that is passed by value.
//
// Each word of one with at most two gets a class from the members that lie in it, and goes in a
// register of that class. If a member is misaligned, or registers run short, the whole is copied to
// the stack.
#include "calls.h"

namespace krait::ctypes {
namespace {

constexpr size_t kWord = 8;

enum Class { kPadding, kFloats, kIntegers, kLongDoubleLow, kLongDoubleHigh, kMemory };
using Classes = std::array<Class, 2>;

constexpr Classes kInMemory = {kMemory, kMemory};

Class merge(Class left, Class right) {
  if (left == right || left == kPadding || right == kPadding) {
    return std::max(left, right);
  }
  const bool has_integers = left == kIntegers || right == kIntegers;
  return has_integers && left != kMemory && right != kMemory ? kIntegers : kMemory;
}

// Gives the class to each word that has some of these bits.
Classes cover(size_t first_bit, size_t bit_count, Class kind) {
  return {first_bit < 8 * kWord ? kind : kPadding,
          first_bit + bit_count > 8 * kWord ? kind : kPadding};
}

Classes classify_scalar(const TypeInfo& info, size_t offset) {
  if (offset % info.alignment != 0) {
    return kInMemory;
  }
  if (info.code == 'g') {
    return {kLongDoubleLow, kLongDoubleHigh};
  }
  const bool is_float = info.code != 0 && std::strchr("fdFD", info.code) != nullptr;
  return cover(8 * offset, 8 * info.size, is_float ? kFloats : kIntegers);
}

Classes classify_bits(const Field& field, size_t offset) {
  const size_t first = find_info(field.cls)->is_swapped
                           ? 8 * field.size - field.bit_offset - field.bit_count
                           : field.bit_offset;
  return cover(8 * offset + first, field.bit_count, kIntegers);
}

Result<Classes> classify(Thread& thread, const TypeInfo& info, size_t offset);

// As GCC does, this looks at the first item alone, and repeats its words.
Result<Classes> classify_array(Thread& thread, const TypeInfo& info, size_t offset) {
  Classes classes = KR_TRY(classify(thread, *find_info(info.element), offset));
  if (offset + find_info(info.element)->size <= kWord && offset + info.size > kWord) {
    classes[1] = classes[0];
  }
  return classes;
}

// What a member at this offset makes of the words of the whole.
Result<Classes> classify(Thread& thread, const TypeInfo& info, size_t offset) {
  KR_TRY(check_stack(thread));
  if (info.size == 0 || offset + info.size > 2 * kWord) {
    return info.size == 0 ? Classes{} : kInMemory;
  }
  if (!info.is_aggregate()) {
    return info.kind == Kind::kArray ? classify_array(thread, info, offset)
                                     : classify_scalar(info, offset);
  }
  Classes whole{};
  for (const Value each : info.fields) {
    const Field& field = each.as<Field>();
    const Classes part =
        field.bit_count != 0
            ? classify_bits(field, offset + field.offset)
            : KR_TRY(classify(thread, *find_info(field.cls), offset + field.offset));
    whole = {merge(whole[0], part[0]), merge(whole[1], part[1])};
  }
  const bool is_torn = whole[1] == kLongDoubleHigh && whole[0] != kLongDoubleLow;
  return is_torn || whole[0] == kMemory || whole[1] == kMemory ? kInMemory : whole;
}

// libffi puts an aggregate in memory if a member is this large, whatever the size of the whole.
ffi_type* no_members[] = {nullptr};
ffi_type large_member{64 * kWord, 1, FFI_TYPE_STRUCT, no_members};
ffi_type* large_members[] = {&large_member, nullptr};

Status describe_for_calls(Thread& thread, TypeInfo& info) {
  if (info.alignment > 2 * kWord) {  // libffi aligns the stack no further
    return raise(thread, TypeError, "a type aligned to {} bytes cannot be passed by value",
                 info.alignment);
  }
  const Classes classes = KR_TRY(classify(thread, info, 0));
  const auto alignment = static_cast<uint16_t>(info.alignment);
  Aggregate& aggregate = info.aggregate.emplace();
  static_cast<ffi_type&>(aggregate) = {info.size, alignment, FFI_TYPE_STRUCT, large_members};
  aggregate.is_long_double = classes[0] == kLongDoubleLow;
  aggregate.suits_registers = classes[0] <= kIntegers;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] != kPadding) {
      aggregate.words[i] = classes[i] == kFloats ? &ffi_type_double : &ffi_type_uint64;
    }
  }
  const size_t size = aggregate.words[1] != nullptr ? 2 * kWord : kWord;
  aggregate.in_registers = {size, kWord, FFI_TYPE_STRUCT, aggregate.words.data()};
  info.is_final = true;
  return Ok;
}

Aggregate* as_aggregate(ffi_type* type) {
  return type->type == FFI_TYPE_STRUCT ? static_cast<Aggregate*>(type) : nullptr;
}

}  // namespace

ffi_type* passing_type(Thread& thread, TypeInfo& info) {
  if (!info.is_aggregate()) {
    return info.code != 0 ? simple_type(info.code) : &ffi_type_pointer;
  }
  return info.aggregate || describe_for_calls(thread, info).ok() ? &*info.aggregate : nullptr;
}

ffi_type* returning_type(Thread& thread, Value type) {
  if (TypeInfo* info = find_info(type)) {
    return passing_type(thread, *info);
  }
  return type.is_none() ? &ffi_type_void : &ffi_type_sint;
}

Ref copy_out(Thread& thread, Value cls, const char* memory) {
  const TypeInfo& info = *find_info(cls);
  if (is_fundamental(cls)) {
    return load_simple(thread, info.code, info.is_swapped, memory);
  }
  if (info.kind == Kind::kArray) {  // C passes the address of one
    char* items = nullptr;
    std::memcpy(static_cast<void*>(&items), memory, sizeof items);
    return items != nullptr ? Ref(make_view(thread, cls, items, {})) : Ref(None);
  }
  RefTo<Data> copy = KR_TRY(make_data(thread, cls));
  std::copy_n(memory, copy->size, copy->memory);
  return copy;
}

bool Signature::take_registers(int integers, int floats) {
  if (integers > free_integers_ || floats > free_floats_) {
    return false;
  }
  free_integers_ -= integers;
  free_floats_ -= floats;
  return true;
}

void Signature::add(size_t argument, ffi_type* type) {
  if (const Aggregate* aggregate = as_aggregate(type)) {
    const auto count = [&](const ffi_type& kind) {
      return static_cast<int>(std::ranges::count(aggregate->words, &kind));
    };
    if (aggregate->suits_registers &&
        take_registers(count(ffi_type_uint64), count(ffi_type_double))) {
      for (size_t offset = 0; offset < type->size; offset += kWord) {
        if (ffi_type* word = aggregate->words[offset / kWord]) {
          types_.push_back(word);
          pieces_.push_back({argument, offset, std::min(kWord, type->size - offset)});
        }
      }
      return;
    }
  } else if (type == &ffi_type_float || type == &ffi_type_double ||
             type == &ffi_type_complex_float || type == &ffi_type_complex_double) {
    take_registers(0, type->size > kWord ? 2 : 1);
  } else if (type->size <= kWord) {
    take_registers(1, 0);
  }
  types_.push_back(type);
  pieces_.push_back({argument});
}

Status Signature::prepare(Thread& thread, ffi_type* result, const std::vector<ffi_type*>& arguments,
                          size_t fixed_count) {
  if (Aggregate* aggregate = as_aggregate(result)) {
    if (aggregate->is_long_double || aggregate->size == 0) {
      result = aggregate->size == 0 ? &ffi_type_void : &ffi_type_longdouble;
    } else if (aggregate->suits_registers) {
      result = &aggregate->in_registers;
    } else {
      take_registers(1, 0);  // for the address of the result
    }
  }
  types_.reserve(arguments.size());
  pieces_.reserve(arguments.size());
  size_t fixed_pieces = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    add(i, arguments[i]);
    fixed_pieces = i < fixed_count ? types_.size() : fixed_pieces;
  }
  if (fixed_pieces == 0 || fixed_pieces == types_.size()) {
    return ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), result, types_.data()) ==
                   FFI_OK
               ? Ok
               : raise(thread, RuntimeError, "ffi_prep_cif failed");
  }
  return ffi_prep_cif_var(&interface_, FFI_DEFAULT_ABI, fixed_pieces, types_.size(), result,
                          types_.data()) == FFI_OK
             ? Ok
             : raise(thread, RuntimeError, "ffi_prep_cif_var failed");
}

}  // namespace krait::ctypes
