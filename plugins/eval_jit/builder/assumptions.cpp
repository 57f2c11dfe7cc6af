// Constants, and the watchers that keep them true.
#include "builder/builder.h"

namespace krait::jit {
namespace {

bool is_plain_data(Value value) {
  const uint8_t kind = value.object()->kind;
  return kind >= KR_KIND_INT && kind <= KR_KIND_BYTES;
}

bool is_immortal(Value value) {
  return value.is_type() && !value.as<Type>().has(kHeapType);
}

// It holds nothing, and no program could tell that it outlives its name.
bool is_bare_native(Value value) {
  if (value.is_exact<NativeMethod>()) {
    return !value.as<NativeMethod>().native->keeper;
  }
  return value.is_exact<NativeFunction>() && !value.as<NativeFunction>().self &&
         !value.as<NativeFunction>().native->keeper;
}

Entry keep(Builder& b, Value value) {
  if (std::ranges::count(b.attempt.kept, value) == 0) {
    b.attempt.kept.emplace_back(value);
  }
  return {b.constant(value), Hold::kFree};
}

}  // namespace

bool Builder::rely_on(const Dependency& dependency) {
  // A class gets a new version whenever its instances gain a name, which soon stops happening.
  const ptrdiff_t chances = dependency.kind == Dependency::kClass ? 2 : 1;
  if (std::ranges::count(compilation.profile.restless, dependency.key()) >= chances) {
    return false;
  }
  attempt.dependencies.insert(dependency);
  return true;
}

Type* Builder::known_class(const Entry& entry) {
  if (entry.is_constant() && entry.node->value()) {
    Type& type = class_of(entry.node->value());
    return rely_on(type) ? &type : nullptr;
  }
  return fact(entry).type;
}

Entry Builder::watched(Value value) {
  if (!value.is_heap() || is_immortal(value)) {
    return {constant(value), Hold::kFree};
  }
  return is_bare_native(value) ? keep(*this, value) : Entry(constant(value), Hold::kWatched);
}

// Inlined code may die before the version does.
Entry Builder::constant_of_code(Value value) {
  if (scope().caller == nullptr) {
    return {constant(value), Hold::kFree};
  }
  return value.is_heap() && is_plain_data(value) ? keep(*this, value) : watched(value);
}

}  // namespace krait::jit
