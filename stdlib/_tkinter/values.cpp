// Between Python's values and Tcl's.
#include <krait/utf8.h>

#include <span>

#include "common.h"

namespace krait::tcl {
namespace {

// Tcl's UTF-8 has these two bytes for the character zero, and may have UTF-16's pairs.
constexpr std::string_view kZero = "\xc0\x80";
constexpr int kDeepestNesting = 1000;

std::string_view kind_of(const Tcl_Obj* value) {
  return value->typePtr != nullptr ? value->typePtr->name : "string";
}

// Zero unless `bytes` starts with a surrogate of that half.
uint32_t surrogate_at(std::string_view bytes, uint32_t half) {
  const uint32_t code = bytes.starts_with('\xed') ? read_utf8(bytes, true).character : 0;
  return (code & 0xfc00) == half ? code : 0;
}

std::string to_plain_utf8(std::string_view bytes) {
  std::string plain;
  while (!bytes.empty()) {
    const uint32_t high = surrogate_at(bytes, 0xd800);
    if (const uint32_t low = high != 0 ? surrogate_at(bytes.substr(3), 0xdc00) : 0) {
      append_utf8(plain, 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
      bytes.remove_prefix(6);
    } else {
      const bool is_zero = bytes.starts_with(kZero);
      plain += is_zero ? '\0' : bytes[0];
      bytes.remove_prefix(is_zero ? kZero.size() : 1);
    }
  }
  return plain;
}

// Tcl ends the process if a value outgrows an int.
Result<int> checked_size(Thread& thread, size_t size, size_t item_size = 1) {
  return size <= INT_MAX / 2 / item_size ? Result<int>(static_cast<int>(size))
                                         : raise(thread, OverflowError, "too long for Tcl");
}

Result<Owned> make_text(Thread& thread, Value text) {
  const Ref bytes = KR_TRY(encode_system_text(thread, text));
  std::string_view rest = bytes_data(bytes);
  std::string modified;
  for (size_t zero = 0; (zero = rest.find('\0')) != std::string_view::npos;) {
    modified.append(rest.substr(0, zero)).append(kZero);
    rest.remove_prefix(zero + 1);
  }
  modified += rest;
  return Owned(Tcl_NewStringObj(modified.data(), KR_TRY(checked_size(thread, modified.size()))));
}

// A large one goes by way of its digits, which Tcl then writes in its own way.
Result<Owned> make_integer(Thread& thread, Value given) {
  if (Result<int64_t> number = to_int64(thread, given); number.ok()) {
    return Owned(Tcl_NewWideIntObj(number.value()));
  }
  KR_TRY(Status(catch_exception(thread, OverflowError)));
  const Ref exact = KR_TRY(to_index(thread, given));
  Owned value = KR_TRY(make_text(thread, KR_TRY(format_value(thread, exact, "#x"_name))));
  if (double unused = 0; Tcl_GetDoubleFromObj(nullptr, value.get(), &unused) == TCL_OK) {
    Tcl_InvalidateStringRep(value.get());
  }
  return value;
}

Result<Owned> make_tcl_list(Thread& thread, Value given) {
  KR_TRY(check_stack(thread));
  const Ref items = KR_TRY(to_tuple(thread, given));
  KR_TRY(checked_size(thread, tuple_items(items).size(), sizeof(Tcl_Obj*)));
  Owned list(Tcl_NewListObj(0, nullptr));
  for (const Value item : tuple_items(items)) {
    Tcl_ListObjAppendElement(nullptr, list.get(), KR_TRY(to_tcl(thread, item)).get());
  }
  return list;
}

// The value is an integer.
Ref read_integer(Thread& thread, Tcl_Obj* value) {
  if (kind_of(value) != "bignum") {
    Tcl_WideInt number = 0;
    Tcl_GetWideIntFromObj(nullptr, value, &number);
    return make_int(thread, number);
  }
  const Owned decimal(Tcl_DuplicateObj(value));
  Tcl_InvalidateStringRep(decimal.get());
  return call(thread, builtin_type(KR_KIND_INT), {KR_TRY(text_of(thread, decimal.get()))});
}

// The value is a list. A finalizer could turn it into another kind, so a copy holds its items.
Ref read_list(Thread& thread, Tcl_Obj* value, Ref (*convert)(Thread&, Tcl_Obj*)) {
  KR_TRY(check_stack(thread));
  const Owned copy(Tcl_DuplicateObj(value));
  int count = 0;
  Tcl_Obj** items = nullptr;
  Tcl_ListObjGetElements(nullptr, copy.get(), &count, &items);
  RefVector converted;
  for (Tcl_Obj* item : std::span(items, count)) {
    converted.push_back(KR_TRY(convert(thread, item)));
  }
  return make_tuple(thread, Items(converted));
}

// ---- Parsing, which any thread may do ----

// `parse(interpreter, value)` gives Tcl's code. Only its own thread may leave a message with it.
template <class Parse>
Result<Owned> parse_as(Thread& thread, Application& self, Value given, const char* kind,
                       Parse parse) {
  if (given.is_bytes() && std::string_view(kind) != "list") {
    return raise(thread, TypeError, "{} must be given as str, not bytes", kind);
  }
  Owned value = KR_TRY(to_tcl_text(thread, given, kind));
  if (self.home.is_here()) {
    KR_TRY(self.check(thread, parse(self.interpreter, value.get())));
  } else if (parse(nullptr, value.get()) != TCL_OK) {
    return raise(thread, error, "expected {} but got \"{}\"", kind, given);
  }
  return value;
}

Ref get_integer(Thread& thread, Application& self, Value given) {
  if (given.is_int()) {
    return given;
  }
  const auto parse = [](Tcl_Interp* interpreter, Tcl_Obj* value) {
    Tcl_WideInt unused = 0;
    Tcl_GetWideIntFromObj(nullptr, value, &unused);
    return kind_of(value) == "bignum" ? TCL_OK : Tcl_GetWideIntFromObj(interpreter, value, &unused);
  };
  return read_integer(thread, KR_TRY(parse_as(thread, self, given, "integer", parse)).get());
}

Result<double> get_double(Thread& thread, Application& self, Value given) {
  if (!given.is_str() && !given.is_bytes() && !is_native<Opaque>(given)) {
    return to_double(thread, given);
  }
  double number = 0;
  KR_TRY(parse_as(thread, self, given, "number", [&](Tcl_Interp* interpreter, Tcl_Obj* value) {
    return Tcl_GetDoubleFromObj(interpreter, value, &number);
  }));
  return number;
}

Result<bool> get_boolean(Thread& thread, Application& self, Value given) {
  if (given.is_int()) {
    return is_true(thread, given);
  }
  int truth = 0;
  KR_TRY(parse_as(thread, self, given, "boolean", [&](Tcl_Interp* interpreter, Tcl_Obj* value) {
    return given.is_str() ? Tcl_GetBoolean(interpreter, Tcl_GetString(value), &truth)
                          : Tcl_GetBooleanFromObj(interpreter, value, &truth);
  }));
  return truth != 0;
}

Ref split_list(Thread& thread, Application& self, Value given) {
  if (given.is_tuple() || given.is_list()) {
    return given.is_tuple() ? Ref(given) : to_tuple(thread, given);
  }
  const auto parse = [](Tcl_Interp* interpreter, Tcl_Obj* value) {
    int length = 0;
    return Tcl_ListObjLength(interpreter, value, &length);
  };
  const Owned list = KR_TRY(parse_as(thread, self, given, "list", parse));
  return read_list(thread, list.get(), is_native<Opaque>(given) ? from_tcl : text_of);
}

Status gather(Thread& thread, RefVector& flat, Value sequence, int depth) {
  if (depth > kDeepestNesting) {
    return raise(thread, ValueError, "nesting too deep in _flatten");
  }
  KR_TRY(check_stack(thread));
  for (const Value item : sequence.is_list() ? list_items(sequence) : tuple_items(sequence)) {
    if (item.is_tuple() || item.is_list()) {
      KR_TRY(gather(thread, flat, item, depth + 1));
    } else if (!item.is_none()) {
      flat.emplace_back(item);
    }
  }
  return Ok;
}

Ref flatten(Thread& thread, Value given) {
  RefVector flat;
  if (given.is_tuple() || given.is_list()) {
    KR_TRY(gather(thread, flat, given, 0));
  } else if (!given.is_str() || str_characters(given).length != 0) {
    return raise(thread, TypeError, "argument must be sequence");
  }
  return make_tuple(thread, Items(flat));
}

Ref compare_opaque(Thread& thread, KrComparison comparison, Value left, Value right) {
  return is_native<Opaque>(right)
             ? compare(thread, comparison, left.as<Opaque>().text, right.as<Opaque>().text)
             : Ref(NotImplemented);
}

}  // namespace

Opaque::~Opaque() {
  if (value != nullptr) {
    home.now_or_later([owned = value] { Tcl_DecrRefCount(owned); });
  }
}

Ref text_of(Thread& thread, Tcl_Obj* value) {
  int size = 0;
  const char* data = Tcl_GetStringFromObj(value, &size);
  const std::string_view bytes(data, size);
  return ascii_prefix_length(bytes) == bytes.size()
             ? make_str(thread, bytes)
             : decode_system_text(thread, to_plain_utf8(bytes));
}

Ref from_tcl(Thread& thread, Tcl_Obj* value) {
  const std::string_view kind = kind_of(value);
  if (kind == "string" || kind == "utf32string") {
    return text_of(thread, value);
  }
  if (kind == "int" || kind == "wideInt" || kind == "bignum") {
    return read_integer(thread, value);
  }
  if (kind == "double") {
    return make_float(thread, value->internalRep.doubleValue);
  }
  if (kind == "list") {
    return read_list(thread, value, from_tcl);
  }
  if (int truth = 0; kind == "boolean" || kind == "booleanString") {
    Tcl_GetBooleanFromObj(nullptr, value, &truth);
    return Value::from_bool(truth != 0);
  }
  if (int size = 0; kind == "bytearray") {
    const auto* data = reinterpret_cast<const char*>(Tcl_GetByteArrayFromObj(value, &size));
    return make_bytes(thread, std::string_view(data, size));
  }
  RefTo<Opaque> opaque = KR_TRY(create<Opaque>(thread));
  opaque->kind = kind.data();
  // From a copy, since a dict that has been given a text is split by that.
  opaque->text = KR_TRY(text_of(thread, Owned(Tcl_DuplicateObj(value)).get()));
  opaque->value = value;
  Tcl_IncrRefCount(value);
  return opaque;
}

Result<Owned> to_tcl(Thread& thread, Value given) {
  if (given.is_str()) {
    return make_text(thread, given);
  }
  if (given.is_bytes()) {
    const std::string_view data = bytes_data(given);
    return Owned(Tcl_NewByteArrayObj(reinterpret_cast<const unsigned char*>(data.data()),
                                     KR_TRY(checked_size(thread, data.size()))));
  }
  if (given.is_bool()) {
    return Owned(Tcl_NewBooleanObj(given == True));
  }
  if (given.is_int()) {
    return make_integer(thread, given);
  }
  if (given.is_float()) {
    return Owned(Tcl_NewDoubleObj(KR_TRY(to_double(thread, given))));
  }
  if (given.is_tuple() || given.is_list()) {
    return make_tcl_list(thread, given);
  }
  if (is_native<Opaque>(given) && given.as<Opaque>().home.is_here()) {
    return Owned(given.as<Opaque>().value);
  }
  return make_text(thread, KR_TRY(str_of(thread, given)));
}

Result<Owned> to_tcl_text(Thread& thread, Value given, const char* what) {
  if (is_native<Opaque>(given)) {
    return to_tcl(thread, given);
  }
  if (!given.is_str() && !given.is_bytes()) {
    return raise(thread, TypeError, "{} must be str, bytes or Tcl_Obj, not {!t}", what, given);
  }
  const std::string_view text =
      given.is_str() ? KR_TRY(str_text(thread, given)) : bytes_data(given);
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return make_text(thread, given);
}

void define_values(const ModuleBuilder& module, const TypeBuilder& application) {
  const TypeBuilder type = module.type<Opaque>("_tkinter.Tcl_Obj", "A value of Tcl's own kind.");
  type.property("typename", "The name of that kind.", [](Opaque& self) { return self.kind; });
  type.property("string", "The value as text.", [](Opaque& self) { return self.text; });
  type.special("__str__(self, /)", [](Opaque& self) { return self.text; });
  type.special("__repr__(self, /)", [](Thread& thread, Opaque& self) {
    return format(thread, "<{} object: {!r}>", self.kind, self.text);
  });
  type.comparisons<compare_opaque>();
  type.attribute("__hash__", None);
  application.method("getint(self, arg, /)", "Read an int as Tcl does.", named<get_integer>);
  application.method("getdouble(self, arg, /)", "Read a float as Tcl does.", named<get_double>);
  application.method("getboolean(self, arg, /)", "Read a bool as Tcl does.", named<get_boolean>);
  application.method("splitlist(self, arg, /)", "Return a list's items.", named<split_list>);
  module.function("_flatten(item, /)", "Return all that nested sequences hold, but None.",
                  named<flatten>);
}

}  // namespace krait::tcl
