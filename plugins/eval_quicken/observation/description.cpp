#include "observation/description.h"

#include <semantics/rows.h>

#include <span>

#include "observation/probes.h"
#include "observation/statistics.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

using semantics::add_row;
using semantics::put;

class Description {
 public:
  Description(Thread& caller, Translation& translation)
      : caller_(caller), translation_(translation), code_(*translation.code) {}

  Status add(Value table, Operation& operation) {
    const Site& site = translation_.site_of(operation);
    const Ref row = KR_TRY(
        add_row(caller_, table, "offset"_name, 2 * operation.position, "instruction"_name,
                KR_TRY(intern(caller_, instruction_name(site))), "argument"_name, site.argument,
                "operation"_name, KR_TRY(intern(caller_, operation_name(site))), "operands"_name,
                KR_TRY(operands(operation, site)), "results"_name, KR_TRY(results(operation, site)),
                "target"_name, target(operation, site)));
    if (translation_.probes != nullptr) {
      KR_TRY(put(caller_, row, "runs"_name, probe_of(translation_, operation).runs));
    }
    return adapts(site) ? add_adaptation(row, operation, site) : Ok;
  }

 private:
  // A move that the translator has added stands for no instruction of its own.
  static bool is_move(const Site& site) {
    const Specialization* kind = site.specialization;
    return site.depth == site.floor && (kind == &kMove || kind == &kMoveTwo || kind == &kSwap);
  }

  static bool is_jump(const Site& site) {
    return site.specialization == &kJump || site.specialization == &kJumpBack;
  }

  static bool adapts(const Site& site) {
    return family_of(site.opcode).choose != nullptr && !is_move(site) && !is_jump(site);
  }

  static const char* instruction_name(const Site& site) {
    return opcode_name(site.opcode) != nullptr ? opcode_name(site.opcode) : "UNKNOWN";
  }

  static const char* operation_name(const Site& site) {
    const Specialization* kind = site.specialization;
    const bool is_generic = kind == nullptr || std::string_view(kind->name) == "GENERIC";
    return is_generic ? instruction_name(site) : kind->name;
  }

  // A register is its slot's number, and a constant is a tuple that holds it.
  static Value register_at(size_t slot) {
    return Value::from_small_int(static_cast<int64_t>(slot));
  }
  Ref constant(Value value) const { return make_tuple(caller_, Items(&value, value ? 1 : 0)); }

  Ref stack_entry(const Site& site, size_t depth) const {
    const size_t slot = code_.variable_count + depth;
    for (const Deferred& entry :
         std::span(translation_.deferred).subspan(site.first_deferred, site.deferred_count)) {
      if (entry.slot == slot) {
        return entry.is_constant ? constant(entry.constant) : Ref(register_at(entry.variable));
      }
    }
    return register_at(slot);
  }

  Ref operands(const Operation& operation, const Site& site) const {
    std::vector<Ref> all;
    const auto add_named = [&](Form bit, Slot slot) {
      all.push_back((operation.form & bit) != 0 ? constant(operation.constant())
                                                : Ref(register_at(slot)));
    };
    if (is_move(site)) {
      add_named(kConstantA, operation.a);
      if (site.specialization != &kMove) {
        add_named(kConstantB, operation.b);
      }
    } else if ((site.opcode == KR_FOR_ITER || site.opcode == KR_SEND) && !is_jump(site)) {
      add_named(kConstantA, operation.a);
    }
    for (size_t depth = site.floor; depth < site.depth; ++depth) {
      all.push_back(stack_entry(site, depth));
    }
    return is_raising(caller_) ? Error{} : krait::make_tuple(caller_, Items(all));
  }

  size_t result_count(const Operation& operation, const Site& site) const {
    if (is_jump(site) || site.specialization == &kSwap ||
        (operation.form & (kDiscard | kAnyJump)) != 0) {
      return 0;
    }
    if (site.has_result || site.specialization == &kMove) {
      return 1;
    }
    return site.specialization == &kMoveTwo ? 2 : pushed_by(site.opcode, site.argument);
  }

  Ref results(const Operation& operation, const Site& site) const {
    const bool assigns =
        adapts(site) && site.opcode == KR_UNPACK_SEQUENCE && (operation.form & kToLocal) != 0;
    std::vector<Value> all;
    for (size_t i = 0; i < result_count(operation, site); ++i) {
      all.push_back(register_at(assigns ? operation.variables()[i] : operation.result + i));
    }
    return krait::make_tuple(caller_, Items(all));
  }

  Value target(const Operation& operation, const Site& site) const {
    const bool is_loop = site.opcode == KR_FOR_ITER || site.opcode == KR_SEND;
    const bool jumps =
        is_jump(site) || (operation.form & kAnyJump) != 0 || (is_loop && adapts(site));
    return jumps ? Value::from_small_int(operation.target() - translation_.operations.data())
                 : None;
  }

  Ref names(const Probe::Operands& met) const {
    const Value both[] = {met.first, met.second};
    return make_tuple(caller_, Items(both, (met.first ? 1 : 0) + (met.second ? 1 : 0)));
  }

  Ref text_or_none(const char* text) const {
    return text != nullptr ? intern(caller_, text) : Ref(None);
  }

  // A site that has failed runs its general operation for a while, and only then counts down.
  Status add_adaptation(Value row, Operation& operation, const Site& site) {
    const bool rests = site.failure != 0 && family_of(site.opcode).general != nullptr;
    KR_TRY(put(caller_, row, "is_specialized"_name, site.specialization != nullptr, "attempts"_name,
               site.attempts, "countdown"_name,
               site.countdown + (rests ? operation.cache<GeneralCache>().patience : 0),
               "failure"_name, KR_TRY(text_or_none(reason_of(site)))));
    if (translation_.probes == nullptr) {
      return Ok;
    }
    const Probe& own = probe_of(translation_, operation);
    const uint64_t hits = own.specialized_runs - std::min(own.misses, own.specialized_runs);
    return put(caller_, row, "hits"_name, hits, "misses"_name, own.misses, "missed"_name,
               KR_TRY(text_or_none(own.missed != nullptr ? own.missed->name : nullptr)),
               "expected"_name, KR_TRY(names(own.expected)), "unexpected"_name,
               KR_TRY(names(own.unexpected)), "attribute_class"_name,
               own.attribute_class ? Value(own.attribute_class) : None);
  }

  Thread& caller_;
  Translation& translation_;
  const Code& code_;
};

}  // namespace

Ref describe(Thread& caller, KrCode* code) {
  Translation* translation = find_translation(*code);
  if (translation == nullptr || translation->operations.empty()) {
    return None;
  }
  Ref table = KR_TRY(make_list(caller, {}));
  Description description(caller, *translation);
  for (Operation& operation : translation->operations) {
    KR_TRY(description.add(table, operation));
  }
  return table;
}

}  // namespace krait::quicken
