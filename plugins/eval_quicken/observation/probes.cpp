#include "observation/probes.h"

#include <semantics/stress.h>

#include <random>

#include "operations/namespaces.h"
#include "settings.h"

namespace krait::quicken {
namespace {

auto& recorded = *new std::vector<Ref>;

Value class_name(Value value) {
  return class_of(value).name;
}

// Of an attribute. A class is known by its own name, and not by its metaclass's.
Probe::Operands describe_owner(Value owner) {
  return owner.is_type() ? Probe::Operands{owner.as<Type>().name, "class"_name}
                         : Probe::Operands{class_name(owner)};
}

Value name_of_callable(Value callable) {
  if (callable.is_exact<Method>()) {
    callable = callable.as<Method>().function;
  }
  if (callable.is_exact<Function>()) {
    return callable.as<Function>().qualified_name;
  }
  if (callable.is<NativeFunction>()) {
    return callable.as<NativeFunction>().native->name;
  }
  if (callable.is<NativeMethod>()) {
    return callable.as<NativeMethod>().native->name;
  }
  return callable.is_type() ? Value(callable.as<Type>().name) : class_name(callable);
}

Value place_of_name(Machine& machine, Value name) {
  if (find_name(globals(machine), name)) {
    return "global"_name;
  }
  return builtins(machine).is_dict() && find_name(builtins(machine), name) ? "builtin"_name
                                                                           : "unbound"_name;
}

// For the instructions that adapt. Their operands have not been touched yet.
Probe::Operands look_at_operands(Machine& machine) {
  const Site& site = machine.site();
  switch (site.opcode) {
    case KR_BINARY_OP:
    case KR_COMPARE_OP:
      return {class_name(machine.operand_a()), class_name(machine.operand_b())};
    case KR_STORE_SUBSCR:
      return {class_name(machine.operand_b()), class_name(machine.operand_c())};
    case KR_LOAD_ATTR:
      return describe_owner(machine.operand_a());
    case KR_STORE_ATTR:
      return describe_owner(machine.operand_b());
    case KR_LOAD_SUPER_ATTR:
      return describe_owner(machine.slot(machine.ip->a + 2));
    case KR_CALL:
      return {name_of_callable(machine.slot(machine.ip->a))};
    case KR_LOAD_GLOBAL:
      return {place_of_name(machine, machine.frame->code->names[site.argument >> 1])};
    case KR_LOAD_NAME:
    case KR_STORE_NAME:
    case KR_STORE_GLOBAL:
      return {place_of_name(machine, machine.frame->code->names[site.argument])};
    default:
      return {class_name(machine.operand_a())};
  }
}

// Null unless the instruction is about an attribute that the owner's class has.
Value class_of_attribute(Machine& machine) {
  const Site& site = machine.site();
  if (site.opcode != KR_LOAD_ATTR && site.opcode != KR_STORE_ATTR) {
    return {};
  }
  const bool is_load = site.opcode == KR_LOAD_ATTR;
  const Value owner = is_load ? machine.operand_a() : machine.operand_b();
  const Value name = machine.frame->code->names[is_load ? site.argument >> 1 : site.argument];
  const Value attribute = find_in_type(owner.is_type() ? owner.as<Type>() : class_of(owner), name);
  return attribute ? class_name(attribute) : Value();
}

// A site that could not be specialized is slow anyway, and its count is what the user looks for.
[[gnu::noinline]] void step_aside(Machine& machine, Probe& own) {
  constexpr uint64_t kRunsToStay = 1'000'000;  // in all, so that a short program's counts are whole
  static uint64_t all_steady_runs = 0;
  all_steady_runs += std::exchange(own.steady_runs, 0);
  if (settings.steady_runs != 0 && all_steady_runs > kRunsToStay && machine.site().failure == 0 &&
      !machine.translation().is_trapped) {
    own.has_stepped_aside = true;
    machine.ip->handler = own.handler;
  }
}

[[gnu::noinline]] Handler apply_stress(Machine& machine, const Probe& own) {
  constexpr uint32_t kOneFailureIn = 4;
  static std::minstd_rand random;
  if (settings.swaps_backends) {
    semantics::swap_now_and_then(machine.calling_out(), &backend);
  }
  const bool fails = settings.fails_guards && own.is_specialized && random() % kOneFailureIn == 0;
  return fails ? adapt : own.handler;
}

}  // namespace

void Probe::note_attempt(Machine& machine) {
  note_retry(machine);
  steady_runs = 0;
  is_specialized = machine.site().specialization != nullptr;
  present = look_at_operands(machine);
  if (!is_specialized) {
    unexpected = present;
    attribute_class = class_of_attribute(machine);
  }
}

void Probe::note_miss(Machine& machine) {
  if (is_specialized) {
    if (std::exchange(has_stepped_aside, false)) {
      ++runs;
      ++specialized_runs;
      refresh_handler(machine.translation(), *machine.ip);
    }
    steady_runs = 0;
    ++misses;
    missed = machine.site().specialization;
    expected = present;
    unexpected = look_at_operands(machine);
  }
}

// The count can be zero for an operation that came here past its probe, from a trap.
void Probe::note_retry(Machine& /*machine*/) {
  if (has_stepped_aside) {
    return;
  }
  runs -= runs != 0 ? 1 : 0;
  specialized_runs -= is_specialized && specialized_runs != 0 ? 1 : 0;
}

Handler probe(Machine& machine) {
  Probe& own = probe_of(machine.translation(), *machine.ip);
  ++own.runs;
  own.specialized_runs += own.is_specialized ? 1 : 0;
  own.has_stepped_aside = false;  // whoever refreshes the handlers brings it back
  if (++own.steady_runs == settings.steady_runs) [[unlikely]] {
    step_aside(machine, own);
  }
  if (settings.fails_guards || settings.swaps_backends) [[unlikely]] {
    return apply_stress(machine, own);
  }
  return own.handler;
}

void attach_probes(Translation& translation) {
  translation.probes = std::make_shared<Probe[]>(translation.operations.size() + 1);
  refresh_handlers(translation);
  if (settings.records_sites && !translation.is_traced()) {
    recorded.emplace_back(*translation.code);
  }
}

const std::vector<Ref>& recorded_code() {
  return recorded;
}

}  // namespace krait::quicken
