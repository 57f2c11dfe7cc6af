// The backends that have been loaded, and the choice among them.
#pragma once

#include "runtime.h"

namespace krait {

// `load_backend`, for a plugin as `KrHost.load` takes it. The first one becomes the chosen one.
const KrBackend* start_backend(Thread& thread, const std::string& plugin);

struct StartedBackend {
  const KrBackend* table;
  // Its own; but "NAME-2", and so on, if that already stands for another backend.
  std::string name;
};

// Oldest first.
const std::vector<StartedBackend>& started_backends();
std::string_view name_of(const KrBackend& backend);
// The names of those, and of all on the plugin path. Sorted.
std::vector<std::string> backend_names();

void have_backends_reconsider(Thread& thread);
// How often `use_backend` has been called.
uint64_t count_backend_changes();

// The tables of all backends, as one dict.
Ref gather_statistics(Thread& thread);
// Writes them to stderr, for `--stats`.
void report_statistics(Thread& thread);

}  // namespace krait
