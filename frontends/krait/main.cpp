// The `krait` command.
#include "launcher.h"

int main(int argc, char** argv) {
  return krait::launcher::run_command({argv, static_cast<size_t>(argc)});
}
