#include "backends/backends.h"

#include <set>

#include "threads/threads.h"

namespace krait {
namespace {

constexpr std::string_view kPluginPrefix = "eval_";
constexpr KrService kSmallestBackend = {"eval", 1, offsetof(KrBackend, reconsider)};

std::vector<const KrBackend*>& started = *new std::vector<const KrBackend*>;

Error raise_unknown(Thread& thread, std::string_view name, const std::vector<std::string>& known) {
  std::string list;
  for (const std::string& each : known) {
    list.append(list.empty() ? "" : ", ").append(each);
  }
  return raise(thread, ValueError, "unknown backend '{}'; the backends are: {}", name, list);
}

}  // namespace

const KrBackend* start_backend(Thread& thread, const std::string& plugin) {
  const auto* backend =
      static_cast<const KrBackend*>(runtime.host->find_service(plugin.c_str(), &kSmallestBackend));
  if (backend == nullptr) {
    raise(thread, ImportError, "{}", runtime.host->last_error());
    return nullptr;
  }
  if (backend->name == nullptr || backend->start == nullptr || backend->run == nullptr) {
    raise(thread, ImportError, "{}: a backend needs a `name`, a `start` and a `run`", plugin);
    return nullptr;
  }
  if (std::ranges::count(started, backend) != 0) {
    return backend;
  }
  // Recorded first, since its `start` may load another backend, which may ask for this one.
  started.push_back(backend);
  world().backend = world().backend != nullptr ? world().backend : backend;
  if (backend->start(&thread)) {
    return backend;
  }
  std::erase(started, backend);
  if (!is_raising(thread)) {
    raise(thread, ImportError, "{}: the backend did not start, and gave no reason", plugin);
  }
  return nullptr;
}

const KrBackend* load_backend(Thread& thread, std::string_view name) {
  if (const auto found = std::ranges::find(started, name, &KrBackend::name);
      found != started.end()) {
    return *found;
  }
  const bool has_folder = name.find('/') != std::string_view::npos;
  if ((has_folder || name.ends_with(".so")) && name.find('\0') == std::string_view::npos) {
    return start_backend(thread, (has_folder ? "" : "./") + std::string(name));
  }
  if (const std::vector<std::string> known = backend_names();
      std::ranges::count(known, name) == 0) {
    raise_unknown(thread, name, known);
    return nullptr;
  }
  return start_backend(thread, std::string(kPluginPrefix).append(name));
}

void use_backend(const KrBackend* backend, KrCode* code) {
  if (code != nullptr) {
    static_cast<Code*>(code)->pinned_backend = backend;
  } else if (backend != nullptr) {
    world().backend = backend;
  }
  for (PythonThread* thread : threads.all) {
    have_backends_reconsider(*thread);
  }
}

const std::vector<const KrBackend*>& started_backends() {
  return started;
}

std::vector<std::string> backend_names() {
  std::set<std::string> names;
  for (const KrBackend* backend : started) {
    names.emplace(backend->name);
  }
  const auto collect = [](const char* name, const char* /*file*/, void* context) {
    if (std::string_view(name).starts_with(kPluginPrefix)) {
      static_cast<std::set<std::string>*>(context)->emplace(name + kPluginPrefix.size());
    }
  };
  runtime.host->list_files(collect, &names);
  return {names.begin(), names.end()};
}

void have_backends_reconsider(Thread& thread) {
  for (const KrBackend* backend : started) {
    if (const auto reconsider = optional_entry(*backend, &KrBackend::reconsider)) {
      reconsider(&thread);
    }
  }
}

}  // namespace krait
