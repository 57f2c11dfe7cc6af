// Python constants and code objects as plain C++ data, for testing the compiler without a runtime.
#pragma once

#include <charconv>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "krait/abi/codegen.h"
#include "krait/compiler/host.h"

namespace krait::test {

// A KrCodeDescription that owns its parts.
struct FakeCode {
  explicit FakeCode(const KrCodeDescription& code)
      : flags(code.flags),
        argument_count(code.argument_count),
        positional_only_count(code.positional_only_count),
        keyword_only_count(code.keyword_only_count),
        stack_size(code.stack_size),
        first_line(code.first_line),
        name(compiler::view(code.name)),
        qualified_name(compiler::view(code.qualified_name)),
        bytecode(bytes(code.bytecode)),
        location_table(bytes(code.location_table)),
        exception_table(bytes(code.exception_table)),
        constants(code.constants, code.constants + code.constant_count),
        names(strings({code.names, code.name_count})),
        variable_names(strings({code.variable_names, code.variable_count})),
        variable_kinds(code.variable_kinds, code.variable_kinds + code.variable_count) {}

  uint32_t flags;
  uint32_t argument_count;
  uint32_t positional_only_count;
  uint32_t keyword_only_count;
  uint32_t stack_size;
  int32_t first_line;
  std::string name;
  std::string qualified_name;
  std::vector<uint8_t> bytecode;
  std::vector<uint8_t> location_table;
  std::vector<uint8_t> exception_table;
  std::vector<KrConstant> constants;
  std::vector<std::string> names;
  std::vector<std::string> variable_names;
  std::vector<uint8_t> variable_kinds;

 private:
  static std::vector<uint8_t> bytes(KrText text) { return {text.data, text.data + text.size}; }
  static std::vector<std::string> strings(std::span<const KrText> texts) {
    std::vector<std::string> copies;
    for (KrText text : texts) {
      copies.emplace_back(compiler::view(text));
    }
    return copies;
  }
};

struct FakeConstant {
  KrConstantKind kind;
  std::string repr;  // close to Python's; an int beyond 64 bits stays in the base of its literal
  bool is_true = true;
  bool is_small_int = false;  // a bool too
  int64_t integer = 0;
  double real = 0;  // of a float, or the imaginary part of a complex
  std::string text;
  std::vector<KrConstant> items;
  const FakeCode* code = nullptr;
};

// Constants that print alike have one handle, so every handle is canonical.
class FakeConstants {
 public:
  const FakeConstant& operator[](KrConstant handle) const { return constants_.at(handle - 1); }

  KrConstant singleton(KrConstantKind kind) {
    constexpr const char* kNames[] = {"None", "True", "False", "Ellipsis"};
    return intern({.kind = kind,
                   .repr = kNames[kind],
                   .is_true = kind == KR_CONSTANT_TRUE || kind == KR_CONSTANT_ELLIPSIS,
                   .is_small_int = kind == KR_CONSTANT_TRUE || kind == KR_CONSTANT_FALSE,
                   .integer = kind == KR_CONSTANT_TRUE});
  }

  KrConstant integer(int64_t value) {
    return intern({KR_CONSTANT_INT, std::to_string(value), value != 0, true, value});
  }

  KrConstant big_integer(std::string_view digits, int base) {
    int64_t value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value, base).ec == std::errc()) {
      return integer(value);
    }
    const char* prefix = base == 16 ? "0x" : base == 8 ? "0o" : base == 2 ? "0b" : "";
    return intern({KR_CONSTANT_INT, compiler::join({prefix, digits})});
  }

  // A float, or an imaginary number.
  KrConstant number(KrConstantKind kind, double value) {
    char buffer[32];
    std::string repr(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
    if (kind == KR_CONSTANT_COMPLEX) {
      repr += 'j';
    } else if (repr.find_first_of(".en") == std::string::npos) {
      repr += ".0";
    }
    return intern({.kind = kind, .repr = repr, .is_true = value != 0, .real = value});
  }

  // A str or a bytes.
  KrConstant string(KrConstantKind kind, std::string_view text) {
    std::string repr = kind == KR_CONSTANT_BYTES ? "b'" : "'";
    for (char character : text) {
      repr += escaped(character, kind == KR_CONSTANT_BYTES);
    }
    return intern(
        {.kind = kind, .repr = repr + "'", .is_true = !text.empty(), .text = std::string(text)});
  }

  KrConstant collection(KrConstantKind kind, std::span<const KrConstant> items) {
    std::string repr = listed(items);
    if (kind == KR_CONSTANT_TUPLE) {
      repr = "(" + repr + (items.size() == 1 ? ",)" : ")");
    } else {
      repr = kind == KR_CONSTANT_SLICE ? "slice(" + repr + ")" : "frozenset({" + repr + "})";
    }
    return intern({.kind = kind,
                   .repr = repr,
                   .is_true = !items.empty(),
                   .items = {items.begin(), items.end()}});
  }

  KrConstant code(const KrCodeDescription& description) {
    const FakeCode& code = codes_.emplace_back(description);
    constants_.push_back(
        {.kind = KR_CONSTANT_CODE, .repr = "<code " + code.name + ">", .code = &code});
    return constants_.size();
  }

  // Their reprs, separated by commas.
  std::string listed(std::span<const KrConstant> items) const {
    std::string list;
    for (KrConstant item : items) {
      list += list.empty() ? "" : ", ";
      list += (*this)[item].repr;
    }
    return list;
  }

  // Each comes after those that are defined in it.
  const std::deque<FakeCode>& codes() const { return codes_; }

 private:
  static std::string escaped(char character, bool only_ascii) {
    constexpr std::string_view kSpecial = "\\'\n\r\t";
    constexpr std::string_view kHexDigits = "0123456789abcdef";
    auto byte = static_cast<uint8_t>(character);
    if (size_t position = kSpecial.find(character); position != std::string_view::npos) {
      return {'\\', "\\'nrt"[position]};
    }
    if (byte < ' ' || byte == 0x7f || (byte > 0x7f && only_ascii)) {
      return {'\\', 'x', kHexDigits[byte >> 4], kHexDigits[byte & 15]};
    }
    return {character};
  }

  KrConstant intern(FakeConstant constant) {
    auto [entry, is_new] = handles_.try_emplace(constant.repr, constants_.size() + 1);
    if (is_new) {
      constants_.push_back(std::move(constant));
    }
    return entry->second;
  }

  std::deque<FakeConstant> constants_;
  std::deque<FakeCode> codes_;
  std::unordered_map<std::string, KrConstant> handles_;
};

}  // namespace krait::test
