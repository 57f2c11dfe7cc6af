// The exceptions of `decimal`, and the mappings from them that are a context's flags and traps.
#include <krait/exception_class.h>

#include <string>

#include "objects.h"

namespace krait::decimal {
namespace {

struct Signal {
  uint32_t bits;
  Value type;
};

Signal invalid_operation{MPD_IEEE_Invalid_operation};
Signal float_operation{kFloatOperation};
Signal division_by_zero{MPD_Division_by_zero};
Signal overflow{MPD_Overflow};
Signal underflow{MPD_Underflow};
Signal subnormal{MPD_Subnormal};
Signal inexact{MPD_Inexact};
Signal rounded{MPD_Rounded};
Signal clamped{MPD_Clamped};

// Of several that are trapped at once, the first is raised.
const Signal* const kSignals[] = {&invalid_operation, &float_operation, &division_by_zero,
                                  &overflow,          &underflow,       &subnormal,
                                  &inexact,           &rounded,         &clamped};

// The causes of an InvalidOperation that have a class. They appear only in its argument.
Signal conversion_syntax{MPD_Conversion_syntax};
Signal division_impossible{MPD_Division_impossible};
Signal division_undefined{MPD_Division_undefined};
Signal invalid_context{MPD_Invalid_context};
const Signal* const kCauses[] = {&conversion_syntax, &division_impossible, &division_undefined,
                                 &invalid_context};

Value signal_dict_class;

const Signal& first_signal(uint32_t bits) {
  return **std::ranges::find_if(kSignals, [&](const Signal* each) { return each->bits & bits; });
}

Status append_signals(Thread& thread, Value list, const auto& signals, uint32_t bits) {
  for (const Signal* signal : signals) {
    if ((signal->bits & bits) != 0) {
      KR_TRY(list_append(thread, list, signal->type));
    }
  }
  return Ok;
}

Error raise_no_signal(Thread& thread) {
  return raise(thread, KeyError,
               "valid values for signals are:\n"
               "  [InvalidOperation, FloatOperation, DivisionByZero,\n"
               "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n"
               "   Clamped]");
}

Result<uint32_t> bits_of_signal(Thread& thread, Value type) {
  for (const Signal* signal : kSignals) {
    if (signal->type == type) {
      return signal->bits;
    }
  }
  return raise_no_signal(thread);
}

// ---- SignalDict ----

uint32_t* bits_of(Thread& thread, SignalDict& self) {
  if (self.bits == nullptr) {
    raise(thread, ValueError, "invalid signal dict");
  }
  return self.bits;
}

Result<bool> get_signal(Thread& thread, SignalDict& self, Value key) {
  const uint32_t bits = *KR_TRY(bits_of(thread, self));
  return (bits & KR_TRY(bits_of_signal(thread, key))) != 0;
}

Status set_signal(Thread& thread, SignalDict& self, Value key, Value value) {
  KR_TRY(bits_of(thread, self));
  const uint32_t signal = KR_TRY(bits_of_signal(thread, key));
  const bool is_set = KR_TRY(is_true(thread, value));  // which may end the context
  *self.bits = is_set ? *self.bits | signal : *self.bits & ~signal;
  return Ok;
}

Ref to_dict(Thread& thread, SignalDict& self) {
  const uint32_t bits = *KR_TRY(bits_of(thread, self));
  Ref dict = KR_TRY(make_dict(thread));
  for (const Signal* signal : kSignals) {
    KR_TRY(dict_set(thread, dict, signal->type, Value::from_bool((bits & signal->bits) != 0)));
  }
  return dict;
}

Ref describe(Thread& thread, SignalDict& self) {
  const uint32_t bits = *KR_TRY(bits_of(thread, self));
  Ref entries = ""_name;
  for (const Signal* signal : kSignals) {
    entries = KR_TRY(format(thread, "{}{}{!r}:{}", entries, signal == kSignals[0] ? "" : ", ",
                            signal->type, Value::from_bool((bits & signal->bits) != 0)));
  }
  return format(thread, "{{{}}}", entries);
}

template <bool kEqual>
Ref compare_signals(Thread& thread, SignalDict& self, Value other) {
  KR_TRY(bits_of(thread, self));
  if (!other.is_dict() && !is_native<SignalDict>(other)) {
    return NotImplemented;
  }
  Result<uint32_t> bits = bits_of_mapping(thread, other);
  if (!bits.ok()) {
    return catch_exception(thread, KeyError) ? Ref(NotImplemented) : Error{};
  }
  return Value::from_bool((*self.bits == bits.value()) == kEqual);
}

// The library's MutableMapping supplies the other methods.
Ref make_signal_dict_class(Thread& thread) {
  const Ref classes = KR_TRY(import_module(thread, "collections.abc"));
  const Ref mapping = KR_TRY(get_attribute(thread, classes, "MutableMapping"_name));
  const Ref bases = KR_TRY(make_tuple(thread, {native_type<SignalDict>, mapping}));
  const Ref attributes = KR_TRY(make_dict(thread));
  KR_TRY(dict_set(thread, attributes, "__slots__"_name, KR_TRY(make_tuple(thread, {}))));
  return call(thread, type_of(mapping), {"SignalDict"_name, bases, attributes});
}

void define_signal_dict(Thread& thread) {
  const TypeBuilder type = define_native_type<SignalDict>(
      thread, "decimal.SignalDictMixin", "Whether each signal is set.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /)",
                   [](Thread& thread, Value cls) { return create<SignalDict>(thread, cls); });
  type.special("__len__(self, /)", [](Thread& thread, SignalDict& self) -> Result<size_t> {
    KR_TRY(bits_of(thread, self));
    return std::size(kSignals);
  });
  type.special("__iter__(self, /)", [](Thread& thread, SignalDict& self) -> Ref {
    KR_TRY(bits_of(thread, self));
    return get_iterator(thread, KR_TRY(list_signals(thread, MPD_Max_status)));
  });
  type.special("__getitem__(self, key, /)", named<get_signal>);
  type.special("__setitem__(self, key, value, /)", named<set_signal>);
  type.special("__delitem__(self, key, /)", [](Thread& thread) -> Status {
    return raise(thread, ValueError, "signal keys cannot be deleted");
  });
  type.special("__eq__(self, value, /)", named<compare_signals<true>>);
  type.special("__ne__(self, value, /)", named<compare_signals<false>>);
  type.special("__repr__(self, /)", named<describe>);
  type.attribute("__hash__", None);
  type.method("copy(self, /)", "Return a dict with the same items.", named<to_dict>);
  if (!is_raising(thread)) {
    signal_dict_class = make_signal_dict_class(thread).leak();
  }
}

void define_exceptions(const ModuleBuilder& module) {
  static Value base;
  define_exception_class(module, base, "decimal.DecimalException", "The base of all signals.",
                         {builtin_exception(ArithmeticError)});
  const auto define = [&](Signal& signal, const char* name, const char* doc, Items bases) {
    define_exception_class(module, signal.type, name, doc, bases);
  };
  const Value zero_division = builtin_exception(ZeroDivisionError);
  define(clamped, "decimal.Clamped", "An exponent was changed to fit the limits.", {base});
  define(rounded, "decimal.Rounded", "Digits were dropped, if only zeros.", {base});
  define(inexact, "decimal.Inexact", "Digits other than zeros were dropped.", {base});
  define(subnormal, "decimal.Subnormal", "A result's exponent was below Emin.", {base});
  define(underflow, "decimal.Underflow", "A subnormal result lost digits.",
         {inexact.type, rounded.type, subnormal.type});
  define(overflow, "decimal.Overflow", "A result's exponent was above Emax.",
         {inexact.type, rounded.type});
  define(division_by_zero, "decimal.DivisionByZero", "A finite number was divided by zero.",
         {base, zero_division});
  define(float_operation, "decimal.FloatOperation", "A float was mixed with decimals.",
         {base, builtin_exception(TypeError)});
  define(invalid_operation, "decimal.InvalidOperation", "An operation has no result.", {base});
  define(conversion_syntax, "decimal.ConversionSyntax", "A string does not spell a number.",
         {invalid_operation.type});
  define(division_impossible, "decimal.DivisionImpossible",
         "A whole quotient has more digits than the precision.", {invalid_operation.type});
  define(division_undefined, "decimal.DivisionUndefined", "Zero was divided by zero.",
         {invalid_operation.type, zero_division});
  define(invalid_context, "decimal.InvalidContext", "A context's settings cannot be used.",
         {invalid_operation.type});
}

}  // namespace

SignalView::~SignalView() {
  if (dict_) {
    dict_->last_bits = *dict_->bits;
    dict_->bits = &dict_->last_bits;
  }
}

Ref SignalView::get(Thread& thread, uint32_t& bits) {
  if (!dict_) {
    dict_ = KR_TRY(create<SignalDict>(thread, signal_dict_class));
    dict_->bits = &bits;
  }
  return dict_;
}

Error raise_signal(Thread& thread, uint32_t trapped) {
  KR_TRY(check_memory(thread, trapped));
  const Ref reasons = KR_TRY(list_signals(thread, trapped & MPD_Invalid_operation));
  KR_TRY(append_signals(thread, reasons, kCauses, trapped));
  KR_TRY(append_signals(thread, reasons, kSignals, trapped & ~invalid_operation.bits));
  raise_with_argument(thread, first_signal(trapped).type, reasons);
  return {};
}

Result<uint32_t> bits_of_list(Thread& thread, Value list) {
  uint32_t bits = 0;
  for (const Value item : list_items(list)) {
    bits |= KR_TRY(bits_of_signal(thread, item));
  }
  return bits;
}

Result<uint32_t> bits_of_mapping(Thread& thread, Value mapping) {
  if (is_native<SignalDict>(mapping)) {
    return *KR_TRY(bits_of(thread, mapping.as<SignalDict>()));
  }
  if (!mapping.is_dict()) {
    return raise(thread, TypeError, "argument must be a signal dict");
  }
  if (dict_size(mapping) != std::size(kSignals)) {
    return raise(thread, KeyError, "invalid signal dict");
  }
  uint32_t bits = 0;
  for (const Signal* signal : kSignals) {
    const Ref value = KR_TRY(dict_get(thread, mapping, signal->type));
    if (value.is_absent()) {
      return raise(thread, KeyError, "invalid signal dict");
    }
    bits |= KR_TRY(is_true(thread, value)) ? signal->bits : 0;
  }
  return bits;
}

Ref list_signals(Thread& thread, uint32_t bits) {
  Ref list = KR_TRY(make_list(thread, {}));
  KR_TRY(append_signals(thread, list, kSignals, bits));
  return list;
}

// In the order of their lowest bits that are set.
std::string name_signals(uint32_t bits) {
  std::string names;
  while (bits != 0) {
    const Signal& signal = first_signal(bits & -bits);
    names += names.empty() ? "" : ", ";
    names += type_name(signal.type);
    bits &= ~signal.bits;
  }
  return names;
}

void define_signals(const ModuleBuilder& module) {
  define_exceptions(module);
  define_signal_dict(module.thread());
}

}  // namespace krait::decimal
