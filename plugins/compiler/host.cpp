#include "host.h"

#include <krait/abi/unicode.h>
#include <krait/character_tables.h>

namespace krait {
namespace {

// Makes a table entry of a function that takes the Host. No C++ exception may leave it.
template <auto Function>
struct Entry;

template <class R, class... Parameters, R (*Function)(Host&, Parameters...)>
struct Entry<Function> {
  static R call(KrCompileHost* host, Parameters... arguments) noexcept {
    auto& self = static_cast<Host&>(*host);
    try {
      return Function(self, arguments...);
    } catch (const std::bad_alloc&) {
      raise_no_memory(self.thread);
      return R();
    }
  }
};

template <auto Function>
constexpr auto entry = Entry<Function>::call;

Value value_of(KrConstant constant) {
  return Value::from_bits(constant);
}

Items items_from(const KrConstant* constants, size_t count) {
  return {reinterpret_cast<const KrValue*>(constants), count};
}

KrConstant keep(Host& self, Ref value) {
  return self.constants.keep(self.thread, std::move(value)).bits;
}

void* allocate(Host& self, size_t size) {
  return std::memset(self.arena.allocate(size, alignof(uint64_t)), 0, size);
}

void fail(Host& self, KrDiagnostic kind, KrText message, KrSpan span) {
  take_exception(self.thread);
  raise_diagnostic(self, kind, view_of(message), span);
}

bool warn_of_syntax(Host& self, KrText message, KrSpan span) {
  const Ref text = make_str(self.thread, view_of(message));
  if (text && reports
                  .show_warning(self.thread, builtin_exception(SyntaxWarning), text,
                                self.source.filename, span.line)
                  .ok()) {
    return true;
  }
  // The filters have made it an error. A SyntaxError can also show where.
  if (is_raising(self.thread, SyntaxWarning)) {
    fail(self, KR_SYNTAX_ERROR, message, span);
  }
  return false;
}

// ---- Text ----

KrText decode(Host& self, KrText encoding, KrText bytes) {
  Ref text = decode_bytes(self.thread, view_of(bytes), view_of(encoding), "strict");
  if (text) {
    const KrText decoded = self.keep_text(std::move(text));
    self.source.text = view_of(decoded);
    return decoded;
  }
  const KrText reason = self.keep_text(str_of(self.thread, take_exception(self.thread)));
  if (reason.data != nullptr) {
    fail(self, KR_SYNTAX_ERROR, reason, {0, -1, -1, -1});
  }
  return {};
}

bool is_identifier_character(Host& /*self*/, uint32_t character, bool first) {
  return characters::has(character, first ? characters::kXidStart : characters::kXidContinue);
}

bool is_printable(Host& /*self*/, uint32_t character) {
  return characters::has(character, characters::kPrintable);
}

const KrUnicodeService* find_unicode(Thread& thread) {
  return static_cast<const KrUnicodeService*>(load_service(thread, KR_UNICODE_SERVICE));
}

Ref normalized(Thread& thread, std::string_view name) {
  const KrUnicodeService* unicode = KR_TRY(find_unicode(thread));
  const Ref str = KR_TRY(make_str(thread, name));
  std::vector<uint32_t> given(str.as<Str>().length);
  for (size_t i = 0; i < given.size(); ++i) {
    given[i] = str.as<Str>().at(i);
  }
  const size_t length = unicode->normalize(KR_NFKC, given.data(), given.size(), nullptr, 0);
  if (length == SIZE_MAX) {
    return no_memory(thread);
  }
  std::vector<uint32_t> result(length);
  unicode->normalize(KR_NFKC, given.data(), given.size(), result.data(), length);
  return str_from_characters(thread, {result.data(), length, sizeof(uint32_t)});
}

KrText normalize_nfkc(Host& self, KrText name) {
  return self.keep_text(normalized(self.thread, view_of(name)));
}

int32_t character_named(Host& self, KrText name) {
  const KrUnicodeService* unicode = find_unicode(self.thread);
  return unicode != nullptr ? unicode->character_named(name.data, name.size) : -1;
}

// ---- Making constants ----

KrConstant make_singleton(Host& /*self*/, KrConstantKind kind) {
  constexpr Value kSingletons[] = {None, True, False, Ellipsis};
  return kSingletons[kind].bits;
}

KrConstant make_int_constant(Host& self, int64_t number) {
  return keep(self, make_int(self.thread, number));
}

Ref parse_int(Host& self, KrText digits, int base, KrSpan span) {
  Thread& thread = self.thread;
  const Ref text = KR_TRY(make_str(thread, view_of(digits)));
  Ref number = call(thread, builtin_type(KR_KIND_INT), {text, Value::from_small_int(base)});
  if (!is_raising(thread, ValueError)) {
    return number;
  }
  const Ref message = KR_TRY(format(
      thread,
      "{} - Consider hexadecimal for huge integer literals to avoid decimal conversion limits.",
      take_exception(thread)));
  raise_diagnostic(self, KR_SYNTAX_ERROR, KR_TRY(str_text(thread, message)),
                   {span.line, -1, span.end_line, -1});
  return Error{};
}

KrConstant make_big_int(Host& self, KrText digits, int base, KrSpan span) {
  return keep(self, parse_int(self, digits, base, span));
}

KrConstant make_float_constant(Host& self, double number) {
  return keep(self, make_float(self.thread, number));
}

KrConstant make_imaginary(Host& self, double number) {
  const Ref part = make_float(self.thread, number);
  const Value zero = Value::from_small_int(0);
  return part ? keep(self, call(self.thread, builtin_type(KR_KIND_COMPLEX), {zero, part})) : 0;
}

KrConstant make_str_constant(Host& self, KrText text) {
  return self.constants.keep_str(self.thread, text.size != 0 ? view_of(text) : "").bits;
}

KrConstant make_bytes_constant(Host& self, KrText bytes) {
  return keep(self, make_bytes(self.thread, bytes.size != 0 ? view_of(bytes) : ""));
}

Ref collection_of(Thread& thread, KrConstantKind kind, Items items) {
  if (kind == KR_CONSTANT_SLICE) {
    return make_slice(thread, items[0], items[1], items[2]);
  }
  Ref tuple = KR_TRY(make_tuple(thread, items));
  return kind == KR_CONSTANT_TUPLE ? tuple : call(thread, builtin_type(KR_KIND_FROZENSET), {tuple});
}

KrConstant make_collection(Host& self, KrConstantKind kind, const KrConstant* items, size_t count) {
  return keep(self, collection_of(self.thread, kind, items_from(items, count)));
}

Ref intern_all(Thread& thread, const KrText* names, size_t count) {
  RefTo<Tuple> tuple = KR_TRY(allocate_tuple(thread, count));
  for (size_t i = 0; i < count; ++i) {
    tuple->slots()[i] = KR_TRY(intern(thread, view_of(names[i]))).leak();
  }
  return tuple;
}

// A location table with only the lines. Each entry starts with a byte that has the top bit, a form
// and a length. The two longest forms go on with the step to their line, and others imply it.
std::string without_columns(std::string_view table) {
  constexpr int kOneLine = 10;
  constexpr int kNoColumns = 13;
  constexpr int kNoLocation = 15;
  std::string result;
  for (size_t i = 0; i < table.size(); ++i) {
    const int form = table[i] >> 3 & 15;
    if ((table[i] & 0x80) == 0) {
      continue;
    }
    result +=
        static_cast<char>(0x80 | (form == kNoLocation ? form : kNoColumns) << 3 | (table[i] & 7));
    if (form < kNoColumns) {
      result += static_cast<char>(2 * std::max(form - kOneLine, 0));
    } else if (form != kNoLocation) {
      do {
        result += table[++i];
      } while ((table[i] & 0x40) != 0);
    }
  }
  return result;
}

// Code objects that have equal parts share them, and so do those that are read back from a `.pyc`.
Ref code_from(Host& self, const KrCodeDescription& given) {
  Thread& thread = self.thread;
  const auto share = [&](Ref part) { return self.constants.keep(thread, std::move(part)); };
  const auto bytes = [&](const void* data, size_t size) {
    return share(make_bytes(thread, {size != 0 ? static_cast<const char*>(data) : "", size}));
  };
  static const bool omits_columns = option_level("debug_ranges") == 0;
  CodeParts parts;
  parts.name = KR_TRY(intern(thread, view_of(given.name)));
  parts.qualified_name = KR_TRY(intern(thread, view_of(given.qualified_name)));
  parts.filename = self.source.filename;
  parts.constants =
      KR_TRY(share(make_tuple(thread, items_from(given.constants, given.constant_count))));
  parts.names = KR_TRY(share(intern_all(thread, given.names, given.name_count)));
  parts.variable_names =
      KR_TRY(share(intern_all(thread, given.variable_names, given.variable_count)));
  parts.variable_kinds = KR_TRY(bytes(given.variable_kinds, given.variable_count));
  parts.bytecode = KR_TRY(bytes(given.bytecode.data, given.bytecode.size));
  parts.location_table = KR_TRY(
      omits_columns ? share(make_bytes(thread, without_columns(view_of(given.location_table))))
                    : bytes(given.location_table.data, given.location_table.size));
  parts.exception_table = KR_TRY(bytes(given.exception_table.data, given.exception_table.size));
  parts.first_line = given.first_line;
  const KrCode counts{.flags = given.flags,
                      .argument_count = given.argument_count,
                      .positional_only_count = given.positional_only_count,
                      .keyword_only_count = given.keyword_only_count,
                      .stack_size = given.stack_size};
  Ref code = KR_TRY(make_code(thread, counts, parts));
  code.as<Code>().is_verified = true;
  return code;
}

KrConstant make_code_constant(Host& self, const KrCodeDescription* description) {
  return keep(self, code_from(self, *description));
}

KrConstant fold_two(Host& self, int operation, KrConstant left, KrConstant right) {
  return keep(self, fold_binary(self.thread, operation, value_of(left), value_of(right)));
}

KrConstant fold_one(Host& self, KrUnaryOperator operation, KrConstant operand) {
  return keep(self, fold_unary(self.thread, operation, value_of(operand)));
}

// ---- Reading constants ----

KrConstantKind kind_of(Host& /*self*/, KrConstant constant) {
  switch (constant) {
    case KR_NONE_BITS:
      return KR_CONSTANT_NONE;
    case KR_TRUE_BITS:
      return KR_CONSTANT_TRUE;
    case KR_FALSE_BITS:
      return KR_CONSTANT_FALSE;
    case KR_ELLIPSIS_BITS:
      return KR_CONSTANT_ELLIPSIS;
    default:
      break;
  }
  switch (class_of(value_of(constant)).instance_kind) {
    case KR_KIND_INT:
      return KR_CONSTANT_INT;
    case KR_KIND_FLOAT:
      return KR_CONSTANT_FLOAT;
    case KR_KIND_COMPLEX:
      return KR_CONSTANT_COMPLEX;
    case KR_KIND_STR:
      return KR_CONSTANT_STR;
    case KR_KIND_BYTES:
      return KR_CONSTANT_BYTES;
    case KR_KIND_TUPLE:
      return KR_CONSTANT_TUPLE;
    case KR_KIND_FROZENSET:
      return KR_CONSTANT_FROZENSET;
    case KR_KIND_SLICE:
      return KR_CONSTANT_SLICE;
    default:
      return KR_CONSTANT_CODE;
  }
}

bool truth_of(Host& self, KrConstant constant) {
  return is_true(self.thread, value_of(constant)).value();
}

bool int_value(Host& self, KrConstant constant, int64_t* number) {
  if (!value_of(constant).is_exact_int()) {
    return false;
  }
  *number = to_int64(self.thread, value_of(constant)).value();
  return !catch_exception(self.thread, OverflowError);
}

KrText text_of(Host& self, KrConstant constant) {
  Value bytes = value_of(constant);
  if (bytes.is<Str>() && bytes.as<Str>().is_ascii) {
    return {static_cast<const char*>(bytes.as<Str>().data()), bytes.as<Str>().length};
  }
  if (!bytes.is_bytes()) {
    bytes = self.constants.hold(encode_str(self.thread, bytes, "utf-8", "surrogatepass"));
  }
  return bytes ? text_from(bytes_data(bytes)) : KrText{};
}

const KrConstant* items_of(Host& /*self*/, KrConstant constant, size_t* count) {
  const Items items = tuple_items(value_of(constant));
  *count = items.size();
  return reinterpret_cast<const KrConstant*>(items.data());
}

KrText repr(Host& self, KrConstant constant) {
  return self.keep_text(repr_of(self.thread, value_of(constant)));
}

// The pool hands out nothing but canonical constants.
KrConstant canonical(Host& /*self*/, KrConstant constant) {
  return constant;
}

bool equal(Host& self, KrConstant left, KrConstant right) {
  return equals(self.thread, value_of(left), value_of(right)).value();
}

// The stages only quote the name. One that is not UTF-8 must not leave an exception behind.
KrText name_for_messages(Thread& thread, Value filename) {
  Result<std::string_view> text = str_text(thread, filename);
  take_exception(thread);
  return text_from(text.ok() ? text.value() : "<unknown>");
}

KrCompileHost make_table(const Thread& thread) {
  return {.size = sizeof(KrCompileHost),
          .allocate = entry<allocate>,
          .stack_limit = thread.stack_limit,
          .fail = entry<fail>,
          .warn = entry<warn_of_syntax>,
          .decode = entry<decode>,
          .is_identifier_character = entry<is_identifier_character>,
          .is_printable = entry<is_printable>,
          .normalize_nfkc = entry<normalize_nfkc>,
          .character_named = entry<character_named>,
          .make_singleton = entry<make_singleton>,
          .make_int = entry<make_int_constant>,
          .make_big_int = entry<make_big_int>,
          .make_float = entry<make_float_constant>,
          .make_imaginary = entry<make_imaginary>,
          .make_str = entry<make_str_constant>,
          .make_bytes = entry<make_bytes_constant>,
          .make_collection = entry<make_collection>,
          .make_code = entry<make_code_constant>,
          .fold_binary = entry<fold_two>,
          .fold_unary = entry<fold_one>,
          .kind_of = entry<kind_of>,
          .is_true = entry<truth_of>,
          .int_value = entry<int_value>,
          .text_of = entry<text_of>,
          .items_of = entry<items_of>,
          .repr = entry<repr>,
          .canonical = entry<canonical>,
          .equal = entry<equal>};
}

KrCompileOptions options_for(Thread& thread, const Source& source, const CompileRequest& request) {
  static const auto usual_level = static_cast<int32_t>(option_level("optimize"));
  return {sizeof(KrCompileOptions),
          request.mode,
          request.flags,
          request.optimize < 0 ? usual_level : request.optimize,
          name_for_messages(thread, source.filename),
          request.feature_version};
}

}  // namespace

Host::Host(Thread& thread, const Source& source, const CompileRequest& request)
    : Compilation(make_table(thread), thread, source, options_for(thread, source, request)) {}

KrText Host::keep_text(Ref str) {
  const Value kept = constants.hold(std::move(str));
  return kept ? text_from(str_text(thread, kept).value()) : KrText{};
}

}  // namespace krait
