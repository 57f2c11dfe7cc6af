#include "plugin_path.h"

#include <unistd.h>

#include <filesystem>

#include "load_error.h"

namespace krait::core {
namespace {

namespace fs = std::filesystem;

constexpr const char* kExtension = ".so";

}  // namespace

// Made absolute now, because the program may change directory before a plugin is needed.
void PluginPath::add(const std::string& folder) {
  std::error_code no_working_directory;
  const fs::path absolute = fs::absolute(folder, no_working_directory);
  folders_.push_back(no_working_directory ? folder : absolute.string());
}

std::string PluginPath::locate(const std::string& name) const {
  if (name.find('/') != std::string::npos) {
    return name.starts_with('/') ? name : fs::absolute(name).string();
  }
  const std::string file_name = name + kExtension;
  std::string searched;
  for (const std::string& folder : folders_) {
    std::string file = folder + (folder.ends_with('/') ? "" : "/") + file_name;
    if (access(file.c_str(), F_OK) == 0) {
      return file;
    }
    searched += (searched.empty() ? "" : ", ") + folder;
  }
  throw LoadError(file_name, searched.empty() ? "the plugin is missing: the plugin path is empty"
                                              : "the plugin is missing: it is not in " + searched);
}

std::map<std::string, std::string> PluginPath::list() const {
  std::map<std::string, std::string> files;
  for (const std::string& folder : folders_) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      if (entry.path().extension() == kExtension && entry.exists(unreadable)) {
        files.try_emplace(entry.path().stem(), entry.path());
      }
    }
  }
  return files;
}

}  // namespace krait::core
