// The module `_posixshmem`: named shared memory.
#include <krait/system.h>
#include <sys/mman.h>

KRAIT_MODULE(_posixshmem, module) {
  using namespace krait;
  module.function(
      "shm_open(path, flags, mode=0o777)", "Open shared memory, and return a descriptor.",
      [](Thread& thread, Value path, int flags, std::optional<int> mode) -> Result<int64_t> {
        const SystemText name = KR_TRY(SystemText::of(thread, path));
        return system_call(
            thread, [&] { return shm_open(name.text, flags, mode.value_or(0777)); }, path);
      });
  module.function("shm_unlink(path, /)", "Remove the name of shared memory.",
                  [](Thread& thread, Value path) -> Status {
                    const SystemText name = KR_TRY(SystemText::of(thread, path));
                    return perform(
                        thread, [&] { return shm_unlink(name.text); }, path);
                  });
}
