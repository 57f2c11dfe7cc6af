#include <layouts/driver.h>

#include "runtime.h"

namespace krait {

KrEvent run_frame(Thread& thread, KrEvent event) {
  return drive(thread, event);
}

}  // namespace krait
