#pragma once

#include <string>

#include "krait/abi/plugin.h"

namespace krait::core {

// A shared library with a sound descriptor. The library stays mapped until the process ends.
class PluginFile {
 public:
  // Throws LoadError if `path`, which must be absolute, is no plugin for this core.
  explicit PluginFile(std::string path);

  const std::string& path() const { return path_; }
  const KrPlugin& descriptor() const { return *descriptor_; }

  // The table that meets `wanted`. Throws LoadError, saying how the plugin falls short.
  const KrService& service(const KrService& wanted) const;

 private:
  std::string path_;
  const KrPlugin* descriptor_;
};

}  // namespace krait::core
