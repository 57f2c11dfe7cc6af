// The `krait-inspect` command. Its views are Python, in the package `krait.inspector`, and run on
// the same plugins as the program that they look at.
#include <vector>

#include "launcher.h"

int main(int argc, char** argv) {
  // With -P, a file in the current folder cannot stand in for a module that the views import.
  std::vector<const char*> words{argv[0], "-P", "-m", "krait.inspector"};
  words.insert(words.end(), argv + 1, argv + argc);
  return krait::launcher::run_command({words.data(), words.size()});
}
