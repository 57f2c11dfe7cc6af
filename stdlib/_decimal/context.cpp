// A Context's settings, and the contexts that the module supplies.
#include <string>

#include "objects.h"

namespace krait::decimal {
namespace {

constexpr uint32_t kDefaultTraps = MPD_IEEE_Invalid_operation | MPD_Division_by_zero | MPD_Overflow;

// Interned, in libmpdec's order. Its last mode is not one of Python's.
Value rounding_names[MPD_ROUND_TRUNC];

Context* basic_context = nullptr;
Context* extended_context = nullptr;

Result<int> to_rounding(Thread& thread, Value name) {
  const Value* found = std::ranges::find(rounding_names, name);
  if (found == std::end(rounding_names) && name.is_str()) {
    if (Result<std::string_view> text = str_text(thread, name); text.ok()) {
      const Ref interned = KR_TRY(intern(thread, text.value()));
      found = std::ranges::find(rounding_names, Value(interned));
    } else {
      KR_TRY(Status(catch_exception(thread, UnicodeEncodeError)));
    }
  }
  if (found == std::end(rounding_names)) {
    return raise(thread, TypeError,
                 "valid values for rounding are:\n"
                 "  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
                 "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n"
                 "   ROUND_05UP]");
  }
  return static_cast<int>(found - rounding_names);
}

Result<bool> to_switch(Thread& thread, Value value, const char* name) {
  const int64_t number = KR_TRY(to_size(thread, value));
  if (number != 0 && number != 1) {
    return raise(thread, ValueError, "valid values for {} are 0 or 1", name);
  }
  return number == 1;
}

Status set_precision(Thread& thread, Context& self, Value value) {
  return mpd_qsetprec(&self.settings, KR_TRY(to_size(thread, value))) != 0
             ? Ok
             : raise(thread, ValueError, "valid range for prec is [1, MAX_PREC]");
}

Status set_least_exponent(Thread& thread, Context& self, Value value) {
  return mpd_qsetemin(&self.settings, KR_TRY(to_size(thread, value))) != 0
             ? Ok
             : raise(thread, ValueError, "valid range for Emin is [MIN_EMIN, 0]");
}

Status set_greatest_exponent(Thread& thread, Context& self, Value value) {
  return mpd_qsetemax(&self.settings, KR_TRY(to_size(thread, value))) != 0
             ? Ok
             : raise(thread, ValueError, "valid range for Emax is [0, MAX_EMAX]");
}

Status set_rounding(Thread& thread, Context& self, Value value) {
  self.settings.round = KR_TRY(to_rounding(thread, value));
  return Ok;
}

Status set_capitals(Thread& thread, Context& self, Value value) {
  self.capitals = KR_TRY(to_switch(thread, value, "capitals"));
  return Ok;
}

Status set_clamp(Thread& thread, Context& self, Value value) {
  self.settings.clamp = KR_TRY(to_switch(thread, value, "clamp"));
  return Ok;
}

template <uint32_t mpd_context_t::*kField>
Status set_signals(Thread& thread, Context& self, Value mapping) {
  self.settings.*kField = KR_TRY(bits_of_mapping(thread, mapping));
  return Ok;
}

// An argument may also be a list, which an attribute may not.
template <uint32_t mpd_context_t::*kField>
Status choose_signals(Thread& thread, Context& self, Value signals) {
  if (!signals.is_list()) {
    return set_signals<kField>(thread, self, signals);
  }
  self.settings.*kField = KR_TRY(bits_of_list(thread, signals));
  return Ok;
}

Status initialize(Thread& thread, Context& self, Value precision, Value rounding,
                  Value least_exponent, Value greatest_exponent, Value capitals, Value clamp,
                  Value flags, Value traps) {
  const std::pair<Value, Status (*)(Thread&, Context&, Value)> steps[] = {
      {precision, set_precision},
      {rounding, set_rounding},
      {least_exponent, set_least_exponent},
      {greatest_exponent, set_greatest_exponent},
      {capitals, set_capitals},
      {clamp, set_clamp},
      {traps, choose_signals<&mpd_context_t::traps>},
      {flags, choose_signals<&mpd_context_t::status>}};
  for (const auto& [value, set] : steps) {
    if (!value.is_absent_or_none()) {
      KR_TRY(set(thread, self, value));
    }
  }
  return Ok;
}

Status refuse_deletion(Thread& thread) {
  return raise(thread, AttributeError, "context attributes cannot be deleted");
}

template <auto Setter>
void define_setting(const TypeBuilder& type, const char* name, const char* doc, auto getter) {
  type.property(name, doc, getter, [](Thread& thread, Context& self, Value value) {
    return value.is_absent() ? refuse_deletion(thread) : Setter(thread, self, value);
  });
}

void define_settings(const TypeBuilder& type) {
  define_setting<set_precision>(type, "prec", "The most digits that a result has.",
                                [](Context& self) { return self.settings.prec; });
  define_setting<set_least_exponent>(type, "Emin", "The least exponent of a normal number.",
                                     [](Context& self) { return self.settings.emin; });
  define_setting<set_greatest_exponent>(type, "Emax", "The greatest exponent of a number.",
                                        [](Context& self) { return self.settings.emax; });
  define_setting<set_rounding>(type, "rounding", "One of the ROUND_ constants.",
                               [](Context& self) { return rounding_names[self.settings.round]; });
  define_setting<set_capitals>(type, "capitals", "1 to write an exponent with E, 0 with e.",
                               [](Context& self) { return int{self.capitals}; });
  define_setting<set_clamp>(type, "clamp", "1 to keep exponents at or below Etop().",
                            [](Context& self) { return self.settings.clamp; });
  define_setting<set_signals<&mpd_context_t::status>>(
      type, "flags", "Whether each signal has occurred.",
      [](Thread& thread, Context& self) { return self.flags.get(thread, self.settings.status); });
  define_setting<set_signals<&mpd_context_t::traps>>(
      type, "traps", "Whether each signal raises.",
      [](Thread& thread, Context& self) { return self.traps.get(thread, self.settings.traps); });
  type.special("__delattr__(self, name, /)", named<refuse_deletion>);
}

RefTo<Context> make_context(Thread& thread, const mpd_context_t& settings,
                            Value cls = native_type<Context>) {
  RefTo<Context> context = KR_TRY(create<Context>(thread, cls));
  context->settings = settings;
  return context;
}

Ref make_ieee_context(Thread& thread, Value width) {
  const int64_t bits = KR_TRY(to_size(thread, width));
  mpd_context_t settings;
  if (bits <= 0 || bits > MPD_IEEE_CONTEXT_MAX_BITS ||
      mpd_ieee_context(&settings, static_cast<int>(bits)) < 0) {
    return raise(thread, ValueError, "argument must be a multiple of 32, with a maximum of {}",
                 MPD_IEEE_CONTEXT_MAX_BITS);
  }
  return make_context(thread, settings);
}

Ref describe(Thread& thread, Context& self) {
  const mpd_context_t& settings = self.settings;
  return format(thread,
                "Context(prec={}, rounding={}, Emin={}, Emax={}, capitals={}, clamp={}, "
                "flags=[{}], traps=[{}])",
                settings.prec, rounding_names[settings.round], settings.emin, settings.emax,
                self.capitals, settings.clamp, name_signals(settings.status),
                name_signals(settings.traps));
}

Ref reduce(Thread& thread, Context& self) {
  const mpd_context_t& settings = self.settings;
  const Ref flags = KR_TRY(list_signals(thread, settings.status));
  const Ref traps = KR_TRY(list_signals(thread, settings.traps));
  const auto small = Value::from_small_int;
  const Ref arguments = KR_TRY(make_tuple(
      thread, {small(settings.prec), rounding_names[settings.round], small(settings.emin),
               small(settings.emax), small(self.capitals), small(settings.clamp), flags, traps}));
  return make_tuple(thread, {type_of(self), arguments});
}

void define_methods(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)", [](Thread& thread, Value cls) {
    return make_context(thread, default_context->settings, cls);
  });
  type.special(
      "__init__(self, /, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, "
      "clamp=None, flags=None, traps=None)",
      named<initialize>);
  type.special("__repr__(self, /)", named<describe>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__copy__(self, /)", named<copy_context>);
  type.method("copy(self, /)", "Return a Context with the same settings and flags.",
              named<copy_context>);
  type.method("clear_flags(self, /)", "Forget which signals have occurred.",
              [](Context& self) { self.settings.status = 0; });
  type.method("clear_traps(self, /)", "Let no signal raise.",
              [](Context& self) { self.settings.traps = 0; });
  type.method("Etiny(self, /)", "Return Emin - prec + 1, the least exponent of a last digit.",
              [](Context& self) { return mpd_etiny(&self.settings); });
  type.method("Etop(self, /)", "Return Emax - prec + 1, the greatest one under clamping.",
              [](Context& self) { return mpd_etop(&self.settings); });
}

Context* define_template(const ModuleBuilder& module, const char* name, mpd_ssize_t precision,
                         int rounding, uint32_t traps) {
  constexpr mpd_ssize_t kGreatestExponent = 999'999;
  if (is_raising(module.thread())) {
    return nullptr;
  }
  Ref context = make_context(module.thread(), {.prec = precision,
                                               .emax = kGreatestExponent,
                                               .emin = -kGreatestExponent,
                                               .traps = traps,
                                               .round = rounding,
                                               .allcr = 1});
  module.attribute(name, context);
  return context ? &context.leak().as<Context>() : nullptr;
}

}  // namespace

Result<int64_t> to_size(Thread& thread, Value value) {
  if (!value.is_int()) {
    return raise(thread, TypeError, "an integer is required");
  }
  return to_int64(thread, value);
}

RefTo<Context> copy_context(Thread& thread, const Context& original) {
  RefTo<Context> copy = KR_TRY(make_context(thread, original.settings));
  copy->capitals = original.capitals;
  return copy;
}

Result<mpd_context_t> with_rounding(Thread& thread, const Context& context, Value rounding) {
  mpd_context_t settings = context.settings;
  if (!rounding.is_absent_or_none()) {
    settings.round = KR_TRY(to_rounding(thread, rounding));
  }
  return settings;
}

bool is_template(const Context& context) {
  return &context == default_context || &context == basic_context || &context == extended_context;
}

void define_context(const ModuleBuilder& module, const TypeBuilder& type) {
  for (int mode = 0; mode < MPD_ROUND_TRUNC && !is_raising(module.thread()); ++mode) {
    rounding_names[mode] = intern(module.thread(), mpd_round_string[mode]).leak();
    module.attribute(mpd_round_string[mode], rounding_names[mode]);
  }
  define_settings(type);
  define_methods(type);
  module.function("IEEEContext(bits, /)", "Return the context of an IEEE 754 interchange format.",
                  named<make_ieee_context>);
  default_context =
      define_template(module, "DefaultContext", 28, MPD_ROUND_HALF_EVEN, kDefaultTraps);
  basic_context = define_template(module, "BasicContext", 9, MPD_ROUND_HALF_UP,
                                  kDefaultTraps | MPD_Underflow | MPD_Clamped);
  extended_context = define_template(module, "ExtendedContext", 9, MPD_ROUND_HALF_EVEN, 0);
}

}  // namespace krait::decimal
