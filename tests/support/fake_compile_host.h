// A KrCompileHost on plain C++ data, which also runs the stages: they are loaded through the core.
//
// Its knowledge is small on purpose. It decodes only Latin-1, knows only the few characters named
// below, and folds only signs and the +, - and * of 64-bit ints.
#pragma once

#include <memory_resource>
#include <optional>
#include <stdexcept>

#include "krait/abi/core.h"
#include "krait/abi/parser.h"
#include "krait/abi/symtable.h"
#include "support/fake_constants.h"

namespace krait::test {

template <typename Service>
const Service& load_service(const char* plugin, const KrService& wanted) {
  std::string file = compiler::join({KRAIT_PLUGIN_DIR "/", plugin, ".so"});
  const void* service = kr_host()->find_service(file.c_str(), &wanted);
  if (service == nullptr) {
    throw std::runtime_error(kr_host()->last_error());
  }
  return *static_cast<const Service*>(service);
}

struct Diagnostic {
  KrDiagnostic kind;
  std::string message;
  KrSpan span;

  // Such as "1:4-1:7 message", with the columns of a KrSpan.
  std::string describe() const {
    return std::to_string(span.line) + ":" + std::to_string(span.column) + "-" +
           std::to_string(span.end_line) + ":" + std::to_string(span.end_column) + " " + message;
  }
};

class FakeCompileHost {
 public:
  FakeCompileHost() {
    table_.size = sizeof(KrCompileHost);
    table_.owner = this;
    table_.stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackBudget;
    provide_memory_and_diagnostics();
    provide_unicode();
    provide_making();
    provide_folding();
    provide_reading();
  }
  FakeCompileHost(const FakeCompileHost&) = delete;
  FakeCompileHost& operator=(const FakeCompileHost&) = delete;

  // A test may replace a function in it, to make that one fail.
  KrCompileHost* table() { return &table_; }

  // Each of these runs the stages up to its own. It returns null if one fails, and sets `error`.
  KrAstMod* parse(std::string_view source, bool is_bytes = false) {
    KrText kept = compiler::text(compiler::Host(table()).keep(source));
    return load_service<KrParserService>("parser", KR_PARSER_SERVICE)
        .parse(table(), &options, kept, is_bytes);
  }
  const KrScopeTable* analyze(std::string_view source) { return analyze(parse(source)); }
  const FakeCode* compile(std::string_view source) {
    KrAstMod* tree = parse(source);
    const KrScopeTable* scopes = analyze(tree);
    if (scopes == nullptr) {
      return nullptr;
    }
    KrConstant code = load_service<KrCodegenService>("codegen", KR_CODEGEN_SERVICE)
                          .generate(table(), &options, tree, scopes);
    return code == 0 ? nullptr : constants[code].code;
  }

  KrCompileOptions options = {
      .size = sizeof(KrCompileOptions), .mode = KR_MODE_EXEC, .filename = compiler::text("<test>")};
  bool warnings_are_errors = false;

  FakeConstants constants;
  std::optional<Diagnostic> error;
  std::vector<Diagnostic> warnings;

 private:
  using Self = KrCompileHost*;
  static constexpr uintptr_t kStackBudget = 4 << 20;

  struct Table : KrCompileHost {
    FakeCompileHost* owner;
  };
  static FakeCompileHost& of(Self host) { return *static_cast<Table*>(host)->owner; }
  static FakeConstants& pool(Self host) { return of(host).constants; }

  const KrScopeTable* analyze(KrAstMod* tree) {
    if (tree == nullptr) {
      return nullptr;
    }
    return load_service<KrSymtableService>("symtable", KR_SYMTABLE_SERVICE)
        .analyze(table(), &options, tree);
  }

  void provide_memory_and_diagnostics() {
    table_.allocate = [](Self host, size_t size) {
      return std::memset(of(host).memory_.allocate(size, 8), 0, size);
    };
    table_.fail = [](Self host, KrDiagnostic kind, KrText message, KrSpan span) {
      of(host).error = {kind, std::string(compiler::view(message)), span};
    };
    table_.warn = [](Self host, KrText message, KrSpan span) {
      of(host).warnings.push_back({KR_SYNTAX_ERROR, std::string(compiler::view(message)), span});
      if (of(host).warnings_are_errors) {
        of(host).error = of(host).warnings.back();
      }
      return !of(host).warnings_are_errors;
    };
  }

  static KrText decode(Self host, KrText encoding, KrText bytes) {
    std::string_view name = compiler::view(encoding);
    if (name != "latin-1" && name != "iso-8859-1") {
      std::string message = compiler::join({"unknown encoding: ", name});
      host->fail(host, KR_SYNTAX_ERROR, compiler::text(message), compiler::kNoSpan);
      return {};
    }
    std::string decoded;
    for (unsigned char byte : compiler::view(bytes)) {
      if (byte >= 0x80) {
        decoded += static_cast<char>(0xc0 | byte >> 6);
        byte &= 0xbf;
      }
      decoded += static_cast<char>(byte);
    }
    return compiler::text(compiler::Host(host).keep(decoded));
  }

  void provide_unicode() {
    table_.decode = decode;
    table_.is_identifier_character = [](Self, uint32_t character, bool first) {
      return std::u32string_view(U"éπ名ﬁ").find(character) != std::u32string_view::npos ||
             (!first && character == U'·');
    };
    table_.is_printable = [](Self, uint32_t character) {
      return character >= ' ' && (character < 0x7f || character > 0xa0);
    };
    table_.normalize_nfkc = [](Self host, KrText name) {
      constexpr std::string_view kLigature = "ﬁ";
      std::string normal(compiler::view(name));
      for (size_t at = 0; (at = normal.find(kLigature, at)) != std::string::npos;) {
        normal.replace(at, kLigature.size(), "fi");
      }
      return compiler::text(compiler::Host(host).keep(normal));
    };
    table_.character_named = [](Self, KrText name) {
      return compiler::view(name) == "SNAKE" ? 0x1f40d : -1;
    };
  }

  void provide_making() {
    table_.make_singleton = [](Self host, KrConstantKind kind) {
      return pool(host).singleton(kind);
    };
    table_.make_int = [](Self host, int64_t value) { return pool(host).integer(value); };
    table_.make_big_int = [](Self host, KrText digits, int base, KrSpan) {
      return pool(host).big_integer(compiler::view(digits), base);
    };
    table_.make_float = [](Self host, double value) {
      return pool(host).number(KR_CONSTANT_FLOAT, value);
    };
    table_.make_imaginary = [](Self host, double value) {
      return pool(host).number(KR_CONSTANT_COMPLEX, value);
    };
    table_.make_str = [](Self host, KrText text) {
      return pool(host).string(KR_CONSTANT_STR, compiler::view(text));
    };
    table_.make_bytes = [](Self host, KrText bytes) {
      return pool(host).string(KR_CONSTANT_BYTES, compiler::view(bytes));
    };
    table_.make_collection = [](Self host, KrConstantKind kind, const KrConstant* items,
                                size_t count) {
      return pool(host).collection(kind, {items, count});
    };
    table_.make_code = [](Self host, const KrCodeDescription* description) {
      return pool(host).code(*description);
    };
  }

  static KrConstant fold_binary(Self host, int operation, KrConstant left, KrConstant right) {
    const FakeConstant& first = pool(host)[left];
    const FakeConstant& second = pool(host)[right];
    int64_t result = 0;
    bool overflows = true;
    if (operation == KR_ADD) {
      overflows = __builtin_add_overflow(first.integer, second.integer, &result);
    } else if (operation == KR_SUBTRACT) {
      overflows = __builtin_sub_overflow(first.integer, second.integer, &result);
    } else if (operation == KR_MULTIPLY) {
      overflows = __builtin_mul_overflow(first.integer, second.integer, &result);
    }
    return first.is_small_int && second.is_small_int && !overflows ? pool(host).integer(result) : 0;
  }

  void provide_folding() {
    table_.fold_binary = fold_binary;
    table_.fold_unary = [](Self host, KrUnaryOperator operation, KrConstant operand) {
      const FakeConstant& value = pool(host)[operand];
      if (operation == KR_NEGATIVE && value.kind == KR_CONSTANT_FLOAT) {
        return pool(host).number(KR_CONSTANT_FLOAT, -value.real);
      }
      KrConstant left = pool(host).integer(operation == KR_INVERT ? -1 : 0);
      return fold_binary(host, operation == KR_POSITIVE ? KR_ADD : KR_SUBTRACT, left, operand);
    };
  }

  void provide_reading() {
    table_.kind_of = [](Self host, KrConstant constant) { return pool(host)[constant].kind; };
    table_.is_true = [](Self host, KrConstant constant) { return pool(host)[constant].is_true; };
    table_.int_value = [](Self host, KrConstant constant, int64_t* value) {
      *value = pool(host)[constant].integer;
      return pool(host)[constant].is_small_int;
    };
    table_.text_of = [](Self host, KrConstant constant) {
      return compiler::text(pool(host)[constant].text);
    };
    table_.items_of = [](Self host, KrConstant constant, size_t* count) {
      *count = pool(host)[constant].items.size();
      return pool(host)[constant].items.data();
    };
    table_.repr = [](Self host, KrConstant constant) {
      return compiler::text(pool(host)[constant].repr);
    };
    table_.canonical = [](Self, KrConstant constant) { return constant; };
    table_.equal = [](Self host, KrConstant left, KrConstant right) {
      const FakeConstant& first = pool(host)[left];
      const FakeConstant& second = pool(host)[right];
      return left == right ||
             (first.is_small_int && second.is_small_int && first.integer == second.integer);
    };
  }

  Table table_{};
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace krait::test
