// The module `_uuid`: identifiers from the clock, which libuuid keeps apart between processes.
#include <krait/system.h>
#include <uuid.h>

namespace krait {
namespace {

constexpr size_t kNodeOffset = 10;

// The call may wait for a daemon, or for the lock of a file.
Ref generate(Thread& thread) {
  uuid_t made;
  const int outcome = without_gil(thread, [&] { return uuid_generate_time_safe(made); });
  const Ref bytes = KR_TRY(make_bytes(thread, {reinterpret_cast<char*>(made), sizeof made}));
  return make_tuple(thread, {bytes, Value::from_small_int(outcome)});
}

// Without a hardware address, libuuid makes a node up, and marks it as a multicast address.
bool has_hardware_node() {
  uuid_t made;
  uuid_generate_time(made);
  return (made[kNodeOffset] & 1) == 0;
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_uuid, module) {
  using namespace krait;
  module.function("generate_time_safe()",
                  "Return the bytes of a new UUID, and 0 if no other process can make the same.",
                  named<generate>);
  module.attribute("has_uuid_generate_time_safe", 1);
  module.attribute("has_stable_extractable_node", has_hardware_node() ? 1 : 0);
}
