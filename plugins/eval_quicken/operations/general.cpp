// The operations that take any operands. They spare a site that has no specialization the way
// through portable form.
#include "operations/meaning.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct AnyBinaryOperation {
  static constexpr const char* kName = "BINARY_OP";
  static constexpr Form kForms = kConstantA | kConstantB | kOwnedA | kOwnedB | kToLocal;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (!cache.has_patience()) {
      return kDeclined;
    }
    const Value left = self.a();
    const Value right = self.b();
    if (is_long_str(left)) [[unlikely]] {
      self.aside(run_generically);
      return kDone;
    }
    const auto operation = static_cast<int>(cache.argument);
    return self.finish_or_raise(binary_operation(self.calling_out(), operation, left, right), left,
                                right);
  }
};

struct AnyComparison {
  static constexpr const char* kName = "COMPARE_OP";
  static constexpr Form kForms = kConstantB | kOwnedA | kOwnedB | kAnyJump;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (!cache.has_patience()) {
      return kDeclined;
    }
    const Value left = self.a();
    const Value right = self.b();
    const KrComparison comparison = comparison_in(cache.argument);
    if (!self.has(kAnyJump) && !wants_bool(cache.argument)) {
      return self.finish_or_raise(compare(self.calling_out(), comparison, left, right), left,
                                  right);
    }
    Result<bool> truth = compare_as_bool(self.calling_out(), comparison, left, right);
    return truth.ok() ? self.decide(truth.value(), left, right) : self.fail(left, right);
  }
};

struct AnyStoreSubscript {
  static constexpr const char* kName = "STORE_SUBSCR";
  static constexpr Form kForms = kOwnedA | kOwnedB | kOwnedC | kConstantA | kConstantC;
  using Cache = GeneralCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (!cache.has_patience()) {
      return kDeclined;
    }
    const Value value = self.a();
    const Value container = self.b();
    const Value key = self.c();
    return set_item(self.calling_out(), container, key, value).ok()
               ? self.proceed(value, container, key)
               : self.fail(value, container, key);
  }
};

}  // namespace

const Specialization kAnyBinaryOperation = kSpecialization<AnyBinaryOperation>;
const Specialization kAnyComparison = kSpecialization<AnyComparison>;
const Specialization kAnyStoreSubscript = kSpecialization<AnyStoreSubscript>;
const Specialization kMeaningWithResult = kSpecialization<CallMeaning<true>>;
const Specialization kMeaning = kSpecialization<CallMeaning<false>>;

}  // namespace krait::quicken
