#include "backends/backends.h"

#include <filesystem>
#include <map>
#include <set>

#include "threads/threads.h"

namespace krait {
namespace {

uint64_t change_count = 0;

constexpr std::string_view kPluginPrefix = "eval_";
constexpr KrService kSmallestBackend = {"eval", 1, offsetof(KrBackend, reconsider)};
constexpr KrService kFallbackService = KR_FALLBACK_SERVICE;

std::vector<StartedBackend>& started = *new std::vector<StartedBackend>;

Error raise_unknown(Thread& thread, std::string_view name, const std::vector<std::string>& known) {
  std::string list;
  for (const std::string& each : known) {
    list.append(list.empty() ? "" : ", ").append(each);
  }
  return raise(thread, ValueError, "unknown backend '{}'; the backends are: {}", name, list);
}

// The file of each backend on the plugin path, by name.
using Files = std::map<std::string, std::string>;

Files find_backend_files() {
  Files files;
  const auto collect = [](const char* name, const char* file, void* context) {
    if (std::string_view(name).starts_with(kPluginPrefix)) {
      static_cast<Files*>(context)->emplace(name + kPluginPrefix.size(), file);
    }
  };
  runtime.host->list_files(collect, &files);
  return files;
}

// A copy of a backend, loaded by its file, must not hide the original.
std::string choose_name(const KrBackend& backend, const std::string& plugin) {
  const bool is_file = plugin.find('/') != std::string::npos;
  const Files files = is_file ? find_backend_files() : Files();
  const auto is_taken = [&](const std::string& name) {
    const auto file = files.find(name);
    std::error_code ignored;
    return std::ranges::count(started, name, &StartedBackend::name) != 0 ||
           (file != files.end() && !std::filesystem::equivalent(file->second, plugin, ignored));
  };
  std::string name = backend.name;
  for (int number = 2; is_taken(name); ++number) {
    name = backend.name + ("-" + std::to_string(number));
  }
  return name;
}

Status start_table(Thread& thread, const KrBackend* backend, const std::string& plugin) {
  if (backend == nullptr || backend->name == nullptr || backend->start == nullptr ||
      backend->run == nullptr) {
    return raise(thread, ImportError, "{}: a backend needs a `name`, a `start` and a `run`",
                 plugin);
  }
  if (std::ranges::count(started, backend, &StartedBackend::table) != 0) {
    return Ok;
  }
  // Recorded first, since its `start` may load another backend, which may ask for this one.
  started.push_back({backend, choose_name(*backend, plugin)});
  world().backend = world().backend != nullptr ? world().backend : backend;
  if (backend->start(&thread)) {
    return Ok;
  }
  std::erase_if(started, [&](const StartedBackend& each) { return each.table == backend; });
  if (!is_raising(thread)) {
    raise(thread, ImportError, "{}: the backend did not start, and gave no reason", plugin);
  }
  return Error{};
}

}  // namespace

const KrBackend* start_backend(Thread& thread, const std::string& plugin) {
  const auto* backend =
      static_cast<const KrBackend*>(runtime.host->find_service(plugin.c_str(), &kSmallestBackend));
  if (backend == nullptr) {
    raise(thread, ImportError, "{}", runtime.host->last_error());
    return nullptr;
  }
  return start_table(thread, backend, plugin).ok() ? backend : nullptr;
}

const KrBackend* fallback_backend(Thread& thread) {
  static const KrBackend* fallback = nullptr;
  static bool was_sought = false;
  if (std::exchange(was_sought, true)) {
    return fallback;
  }
  const char* plugin = runtime.host->provider_of(kFallbackService.id, "eval_switch");
  if (const void* service = runtime.host->find_service(plugin, &kFallbackService)) {
    Ref pending = take_exception(thread);
    fallback = static_cast<const KrFallbackService*>(service)->backend;
    if (!start_table(thread, fallback, plugin).ok()) {
      fallback = nullptr;
    }
    restore_exception(thread, std::move(pending));
  }
  return fallback;
}

const KrBackend* load_backend(Thread& thread, std::string_view name) {
  if (const auto found = std::ranges::find(started, name, &StartedBackend::name);
      found != started.end()) {
    return found->table;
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
  ++change_count;
  for (PythonThread* thread : threads.all) {
    have_backends_reconsider(*thread);
  }
}

uint64_t count_backend_changes() {
  return change_count;
}

const std::vector<StartedBackend>& started_backends() {
  return started;
}

std::string_view name_of(const KrBackend& backend) {
  const auto found = std::ranges::find(started, &backend, &StartedBackend::table);
  return found != started.end() ? std::string_view(found->name) : backend.name;
}

std::vector<std::string> backend_names() {
  std::set<std::string> names;
  for (const StartedBackend& backend : started) {
    names.insert(backend.name);
  }
  for (const auto& [name, file] : find_backend_files()) {
    names.insert(name);
  }
  return {names.begin(), names.end()};
}

void have_backends_reconsider(Thread& thread) {
  for (const StartedBackend& backend : started) {
    if (const auto reconsider = optional_entry(*backend.table, &KrBackend::reconsider)) {
      reconsider(&thread);
    }
  }
}

}  // namespace krait
