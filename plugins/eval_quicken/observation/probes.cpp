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

Value place_of_name(Value name) {
  if (find_name(globals(), name)) {
    return "global"_name;
  }
  return builtins().is_dict() && find_name(builtins(), name) ? "builtin"_name : "unbound"_name;
}

// For the instructions that adapt. Their operands have not been touched yet.
Probe::Operands look_at_operands(const Site& site) {
  switch (site.opcode) {
    case KR_BINARY_OP:
    case KR_COMPARE_OP:
      return {class_name(operand_a()), class_name(operand_b())};
    case KR_STORE_SUBSCR:
      return {class_name(operand_b()), class_name(operand_c())};
    case KR_LOAD_ATTR:
      return describe_owner(operand_a());
    case KR_STORE_ATTR:
      return describe_owner(operand_b());
    case KR_LOAD_SUPER_ATTR:
      return describe_owner(slot(ip->a + 2));
    case KR_CALL:
      return {name_of_callable(slot(ip->a))};
    case KR_LOAD_GLOBAL:
      return {place_of_name(frame->code->names[site.argument >> 1])};
    case KR_LOAD_NAME:
    case KR_STORE_NAME:
    case KR_STORE_GLOBAL:
      return {place_of_name(frame->code->names[site.argument])};
    default:
      return {class_name(operand_a())};
  }
}

[[gnu::noinline]] Handler apply_stress(const Probe& own) {
  constexpr uint32_t kOneFailureIn = 4;
  static std::minstd_rand random;
  if (settings.swaps_backends) {
    semantics::swap_now_and_then(calling_out());
  }
  const bool fails = settings.fails_guards && own.is_specialized && random() % kOneFailureIn == 0;
  return fails ? adapt : own.handler;
}

}  // namespace

void Probe::note_attempt(const Site& site) {
  note_retry(site);
  is_specialized = site.specialization != nullptr;
  present = look_at_operands(site);
  if (!is_specialized) {
    unexpected = present;
  }
}

void Probe::note_miss(const Site& site) {
  if (is_specialized) {
    ++misses;
    missed = site.specialization;
    expected = present;
    unexpected = look_at_operands(site);
  }
}

// The count can be zero for an operation that came here past its probe, from a trap.
void Probe::note_retry(const Site& /*site*/) {
  runs -= runs != 0 ? 1 : 0;
  specialized_runs -= is_specialized && specialized_runs != 0 ? 1 : 0;
}

void probe() {
  Probe& own = probe_of(*find_translation(*frame->code), *ip);
  ++own.runs;
  own.specialized_runs += own.is_specialized ? 1 : 0;
  if (settings.fails_guards || settings.swaps_backends) [[unlikely]] {
    return apply_stress(own)();
  }
  return own.handler();
}

void attach_probes(Translation& translation) {
  translation.probes = std::make_shared<Probe[]>(translation.operations.size() + 1);
  for (Operation& operation : translation.operations) {
    refresh_handler(translation, operation);
  }
  if (settings.records_sites) {
    recorded.emplace_back(*translation.code);
  }
}

const std::vector<Ref>& recorded_code() {
  return recorded;
}

}  // namespace krait::quicken
