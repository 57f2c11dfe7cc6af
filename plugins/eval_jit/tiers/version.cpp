#include "tiers/version.h"

#include "settings.h"
#include "x64/code_memory.h"

namespace krait::jit {
namespace {

// Never destroyed, since code objects may be freed as the process exits.
std::map<const void*, Version*>& by_address() {
  static auto& versions = *new std::map<const void*, Version*>;
  return versions;
}

}  // namespace

Version::Version(EntryPoint& entry, std::span<uint8_t> machine_code)
    : entry(entry), machine_code(machine_code) {
  by_address().emplace(machine_code.data(), this);
}

Version::~Version() {
  by_address().erase(machine_code.data());
  free_code(machine_code);
}

bool Version::rely_on(const Dependency& dependency) {
  Sentry& sentry = *sentries_.emplace_back(std::make_unique<Sentry>(*this, dependency.key()));
  switch (dependency.kind) {
    case Dependency::kClass:
      watch_class(*static_cast<Type*>(dependency.subject), sentry);
      return true;
    case Dependency::kName:
      return watch_name(*static_cast<Dict*>(dependency.subject), Value::from_bits(dependency.name),
                        sentry);
    case Dependency::kFunction:
      watch_function(*static_cast<Function*>(dependency.subject), sentry);
      return true;
    case Dependency::kCode:
      sentry.join(static_cast<Profile*>(dependency.subject)->dependents);
      return true;
  }
  return false;
}

// Each discard doubles the wait for the next compilation.
void Version::discard() {
  constexpr uint32_t kMostDoublings = 6;
  if (std::exchange(is_discarded, true)) {
    return;
  }
  Profile& profile = *entry.profile;
  discard_flag(machine_code.data()) = 1;
  ++discard_count;
  entry.address = nullptr;
  entry.countdown = (settings.patience() / 4 + 1) << std::min(profile.generation++, kMostDoublings);
  profile.publish(entry);
  sentries_.clear();
}

// This destroys the sentry.
void Version::Sentry::notice_change() noexcept {
  version.broken_by = key;
  version.discard();
}

Version* find_version(const void* address) {
  if (!is_in_code_memory(address)) {
    return nullptr;
  }
  auto after = by_address().upper_bound(address);
  if (after == by_address().begin()) {
    return nullptr;
  }
  Version* const version = (--after)->second;
  return address < version->machine_code.data() + version->machine_code.size() ? version : nullptr;
}

}  // namespace krait::jit
