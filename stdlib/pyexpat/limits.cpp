// Limits on how far a document may expand, through its entities and in Expat's memory.
#include "parser.h"

namespace krait::expat {
namespace {

using Threshold = unsigned long long;

constexpr auto kSetExpansionThreshold = XML_SetBillionLaughsAttackProtectionActivationThreshold;
constexpr auto kSetExpansionFactor = XML_SetBillionLaughsAttackProtectionMaximumAmplification;
const auto kSetMemoryThreshold = find_setter<Threshold>("XML_SetAllocTrackerActivationThreshold");
const auto kSetMemoryFactor = find_setter<float>("XML_SetAllocTrackerMaximumAmplification");

Status check_can_set(Thread& thread, const Parser& self, bool has_setter) {
  if (!has_setter) {
    return raise(thread, NotImplementedError, "this build of Expat does not track its memory");
  }
  return self.parent ? raise(thread, expat_error, "parser must be a root parser") : Ok;
}

Status set_threshold(Thread& thread, Parser& self, XML_Bool (*setter)(XML_Parser, Threshold),
                     Value threshold) {
  const Ref number = KR_TRY(to_index(thread, threshold));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  if (limbs.negative) {
    return raise(thread, ValueError, "Cannot convert negative int");
  }
  if (limbs.count > 1) {
    return raise(thread, OverflowError, "int too big to convert");
  }
  KR_TRY(check_can_set(thread, self, setter != nullptr));
  setter(self.handle, limbs.count == 0 ? 0 : limbs.data[0]);
  return Ok;
}

Status set_factor(Thread& thread, Parser& self, XML_Bool (*setter)(XML_Parser, float),
                  double factor) {
  KR_TRY(check_can_set(thread, self, setter != nullptr));
  if (setter(self.handle, static_cast<float>(factor)) == XML_FALSE) {
    return raise(thread, expat_error, "'max_factor' must be at least 1.0");
  }
  return Ok;
}

}  // namespace

void define_limits(const TypeBuilder& type) {
  type.method("SetBillionLaughsAttackProtectionActivationThreshold(self, threshold, /)",
              "Set how many bytes of output come before expansion is limited.",
              [](Thread& thread, Parser& self, Value threshold) {
                return set_threshold(thread, self, kSetExpansionThreshold, threshold);
              });
  type.method("SetBillionLaughsAttackProtectionMaximumAmplification(self, max_factor, /)",
              "Set how many times larger than the input the output may be.",
              [](Thread& thread, Parser& self, double factor) {
                return set_factor(thread, self, kSetExpansionFactor, factor);
              });
  type.method("SetAllocTrackerActivationThreshold(self, threshold, /)",
              "Set how many bytes Expat may allocate before its memory is limited.",
              [](Thread& thread, Parser& self, Value threshold) {
                return set_threshold(thread, self, kSetMemoryThreshold, threshold);
              });
  type.method("SetAllocTrackerMaximumAmplification(self, max_factor, /)",
              "Set how many times larger than the input that memory may be.",
              [](Thread& thread, Parser& self, double factor) {
                return set_factor(thread, self, kSetMemoryFactor, factor);
              });
}

}  // namespace krait::expat
