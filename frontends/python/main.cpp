// The `python3.14` command: `krait`, for tools that refuse any implementation but CPython. It is a
// file of its own, so that a virtual environment's link or copy answers as the original does.
#include "launcher.h"

int main(int argc, char** argv) {
  return krait::launcher::run_command({argv, static_cast<size_t>(argc)},
                                      krait::launcher::Role::kDropIn);
}
