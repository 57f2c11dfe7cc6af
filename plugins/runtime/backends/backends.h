// The backends that have been loaded, and the choice among them.
#pragma once

#include "runtime.h"

namespace krait {

// `load_backend`, for a plugin as `KrHost.load` takes it. The first one becomes the chosen one.
const KrBackend* start_backend(Thread& thread, const std::string& plugin);

// Oldest first.
const std::vector<const KrBackend*>& started_backends();
// The names of those, and of all on the plugin path. Sorted.
std::vector<std::string> backend_names();

void have_backends_reconsider(Thread& thread);

// One of the optional entries, or null. A backend that is older than Krait has a shorter table.
template <class Function>
Function optional_entry(const KrBackend& backend, Function KrBackend::*entry) {
  const auto* end = reinterpret_cast<const char*>(&(backend.*entry) + 1);
  return end <= reinterpret_cast<const char*>(&backend) + backend.service.size ? backend.*entry
                                                                               : nullptr;
}

// The tables of all backends, as one dict.
Ref gather_statistics(Thread& thread);
// Writes them to stderr, for `--stats`.
void report_statistics(Thread& thread);

}  // namespace krait
