// A module that setuptools builds, with no CMake: `krait -m pip install .`
#include <krait/extension.h>

KRAIT_EXTENSION(greeting, module) {
  module.def<"greet(name)">([](const std::string& name) { return "Hello, " + name; });
}
