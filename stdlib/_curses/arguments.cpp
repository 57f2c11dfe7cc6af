// Between Python's values and those of curses.
#include <krait/signature.h>
#include <langinfo.h>

#include "common.h"

namespace krait::curses {
namespace {

constexpr size_t kMostNumbers = 4;
constexpr int kFarthestPlace = SHRT_MAX + 1;

Result<int> to_number(Thread& thread, std::string_view parameter, Value given) {
  if (given.is_absent()) {
    return 1;
  }
  if (parameter == "flag") {
    return KR_TRY(is_true(thread, given)) ? 1 : 0;
  }
  if (parameter == "attr") {
    return static_cast<int>(KR_TRY(to_attributes(thread, given)));
  }
  const bool is_place =
      parameter != "delay" && parameter != "ms" && parameter != "interval" && parameter != "fd";
  return is_place ? to_place(thread, given) : to_c_int(thread, given);
}

Ref make_plain_call(Thread& thread, const PlainCall& row, Items given) {
  WINDOW* self = nullptr;
  int numbers[kMostNumbers] = {};
  size_t count = 0;
  for (SignatureReader parameter(row.signature); parameter.advance() && parameter.name != "/";) {
    if (parameter.name == "self") {
      self = given[0].as<Window>().handle;
      given = given.from(1);
    } else {
      const Value value = count < given.size() ? given[count] : Absent;
      numbers[count++] = KR_TRY(to_number(thread, parameter.name, value));
    }
  }
  KR_TRY(check_screen(thread));
  const int outcome = row.function(self, numbers);
  if (row.gives == Gives::kStatus || row.gives == Gives::kNumberOrError) {
    KR_TRY(check_call(thread, outcome, {row.signature, std::strchr(row.signature, '(')}));
  }
  switch (row.gives) {
    case Gives::kTruth:
      return Value::from_bool(outcome != 0);
    case Gives::kNumber:
    case Gives::kNumberOrError:
      return Value::from_small_int(outcome);
    case Gives::kByte:
      return make_bytes(thread, std::string(1, static_cast<char>(outcome)));
    default:
      return None;
  }
}

KrValue enter_plain_call(KrThread* thread, const KrValue* values, size_t count,
                         KrValue /*keywords*/, const KrClosure* closure) {
  return make_plain_call(*thread, *static_cast<PlainCall*>(closure->data), {values, count}).leak();
}

const char* locale_encoding() {
  const char* name = nl_langinfo(CODESET);
  return *name != '\0' ? name : "utf-8";
}

}  // namespace

void define_plain_calls(const Builder& owner, std::span<const PlainCall> calls) {
  const KrFunctionRole role = owner.owner().is_type() ? KR_ROLE_METHOD : KR_ROLE_FUNCTION;
  for (const PlainCall& row : calls) {
    const KrClosureSpec spec{
        sizeof spec, role, row.signature, row.doc, enter_plain_call, const_cast<PlainCall*>(&row)};
    if (!is_raising(owner.thread())) {
      (void)define_closure(owner.thread(), owner.owner(), &spec);
    }
  }
}

Result<int> to_place(Thread& thread, Value given) {
  return std::clamp(KR_TRY(to_c_int(thread, given)), -kFarthestPlace, kFarthestPlace);
}

Result<attr_t> to_attributes(Thread& thread, Value given) {
  return given.is_absent() ? A_NORMAL : static_cast<attr_t>(KR_TRY(to_int64(thread, given)));
}

Result<chtype> to_cell(Thread& thread, const Window* window, Value given) {
  if (given.is_int()) {
    const int64_t number = KR_TRY(to_int64(thread, given));
    return std::in_range<chtype>(number)
               ? Result<chtype>(static_cast<chtype>(number))
               : raise(thread, OverflowError, "byte doesn't fit in chtype");
  }
  const bool is_character = given.is_str() && str_characters(given).length == 1;
  if (!is_character && !(given.is_bytes() && bytes_data(given).size() == 1)) {
    return raise(thread, TypeError, "expect int or bytes or str of length 1, got {!t}", given);
  }
  Ref bytes = given;
  if (is_character) {
    const Ref encoding = KR_TRY(make_str(thread, window ? window->encoding : locale_encoding()));
    bytes =
        KR_TRY(call_method(thread, "encode"_name, {builtin_type(KR_KIND_STR), given, encoding}));
  }
  if (bytes_data(bytes).size() != 1) {
    return raise(thread, OverflowError, "byte doesn't fit in chtype");
  }
  return static_cast<uint8_t>(bytes_data(bytes)[0]);
}

Result<Placed> Placed::of(Thread& thread, const char* method, Items given, size_t fewest,
                          bool has_option) {
  const size_t most = fewest + (has_option ? 1 : 0);
  Placed placed;
  if (given.size() >= fewest + 2 && given.size() <= most + 2) {
    const auto [y, x] = KR_TRY(to_numbers<2>(thread, given));
    placed.place = {y, x};
    given = given.from(2);
  } else if (given.size() < fewest || given.size() > most) {
    return raise(thread, TypeError, "_curses.window.{} requires {} to {} arguments", method, fewest,
                 most + 2);
  }
  std::ranges::copy(given, placed.rest.begin());
  return placed;
}

Result<int> to_text_limit(Thread& thread, Value given) {
  const int64_t limit = given.is_absent() ? kLongestText : KR_TRY(to_int64(thread, given));
  if (limit < 0) {
    return raise(thread, ValueError, "'n' must be nonnegative");
  }
  return static_cast<int>(std::min<int64_t>(limit, kLongestText));
}

Ref make_numbers(Thread& thread, std::initializer_list<int64_t> numbers) {
  std::vector<Value> values;
  for (const int64_t number : numbers) {
    values.push_back(Value::from_small_int(number));
  }
  return make_tuple(thread, Items(values));
}

Ref make_window(Thread& thread, WINDOW* handle, const Window* parent) {
  if (handle == nullptr) {
    return raise(thread, error, "curses function returned NULL");
  }
  Window owner;  // until there is an object
  owner.handle = handle;
  RefTo<Window> window = KR_TRY(create<Window>(thread));
  std::swap(window->handle, owner.handle);
  window->parent = parent != nullptr ? Ref(*parent) : Ref();
  window->encoding = parent != nullptr ? parent->encoding : locale_encoding();
  return window;
}

Status publish(Thread& thread, std::string_view name, int64_t number) {
  const Ref module = KR_TRY(import_module(thread, "_curses"));
  return set_attribute(thread, module, KR_TRY(intern(thread, name)), Value::from_small_int(number));
}

}  // namespace krait::curses
