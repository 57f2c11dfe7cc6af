#pragma once

#include <map>
#include <string>

#include "krait/abi/plugin.h"

namespace krait::launcher {

// The table that `provider` offers. Throws std::runtime_error with the core's reason.
const void* require_service(const std::string& provider, const KrService& wanted);

// Tells the core which plugin is to provide each service. Throws if one does not.
void choose_providers(const std::map<std::string, std::string>& providers);

// Loads the backend that the user chose, and no other. Returns its name as the core knows it.
std::string load_backend(const std::string& choice);

// Prints each plugin on the path, and on stderr why any is unusable. Returns whether all are sound.
bool list_plugins();

}  // namespace krait::launcher
