#include "plugin_file.h"

#include <boost/dll/shared_library.hpp>
#include <list>
#include <span>
#include <utility>

#include "descriptor.h"
#include "elf_check.h"
#include "load_error.h"

namespace krait::core {
namespace {

constexpr const char* kDescriptorSymbol = "krait_plugin";

// Boost wraps the loader's reason in text of its own, beside an error code that means nothing.
std::string loader_reason(const std::string& message) {
  const size_t found = message.find("(dlerror");  // what follows depends on Boost's version
  if (found == std::string::npos) {
    return message;
  }
  const size_t start = message.find(": ", found) + 2;
  return message.substr(start, message.rfind(')') - start);
}

// Never unloads: a plugin's tables and code may be in use until the last moment.
const boost::dll::shared_library& open_library(const std::string& path) {
  static auto* const libraries = new std::list<boost::dll::shared_library>;
  try {
    return libraries->emplace_back(path, boost::dll::load_mode::rtld_now);
  } catch (const std::system_error& error) {
    throw LoadError(path, "cannot be loaded: " + loader_reason(error.what()));
  }
}

const KrPlugin* read_descriptor(const std::string& path) {
  check_whole_elf_file(path);

  const boost::dll::shared_library& library = open_library(path);
  if (!library.has(kDescriptorSymbol)) {
    throw LoadError(path, std::string("not a plugin: it does not export ") + kDescriptorSymbol);
  }
  const auto& plugin = library.get<const KrPlugin>(kDescriptorSymbol);
  check_descriptor(path, plugin);
  return &plugin;
}

}  // namespace

PluginFile::PluginFile(std::string path)
    : path_(std::move(path)), descriptor_(read_descriptor(path_)) {}

const KrService& PluginFile::service(const KrService& wanted) const {
  const std::string id = wanted.id;
  std::string other_revisions;
  for (const KrService* offered : std::span(descriptor_->provided, descriptor_->provided_count)) {
    if (offered->id != id) {
      continue;
    }
    if (offered->revision != wanted.revision) {
      other_revisions += (other_revisions.empty() ? "" : ", ") + std::to_string(offered->revision);
      continue;
    }
    if (offered->size < wanted.size) {
      throw LoadError(path_, "its table for the service '" + id +
                                 "' is too small, so it is older than its user: it has " +
                                 std::to_string(offered->size) + " bytes and needs " +
                                 std::to_string(wanted.size));
    }
    return *offered;
  }
  if (other_revisions.empty()) {
    throw LoadError(path_, "does not provide the service '" + id + "'");
  }
  throw LoadError(path_, "provides the service '" + id + "' in revision " + other_revisions +
                             ", not revision " + std::to_string(wanted.revision));
}

}  // namespace krait::core
