#include <krait/extension.h>

namespace {

long add(long a, long b) {
  return a + b;
}

}  // namespace

KRAIT_EXTENSION(adder, module) {
  module.def<"add(a, b, /)">(add);
}
