#pragma once

#include <map>
#include <string>
#include <vector>

namespace krait::core {

// The folders in which a plugin's name is looked up, in order.
class PluginPath {
 public:
  void add(const std::string& folder);

  // The absolute path for `name`, which is a file already if it has a slash. Throws LoadError.
  std::string locate(const std::string& name) const;

  // Each name on the path, with the file that `locate` gives for it.
  std::map<std::string, std::string> list() const;

 private:
  std::vector<std::string> folders_;
};

}  // namespace krait::core
