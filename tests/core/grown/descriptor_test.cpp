// Here KrPlugin has one more member than it really has: see CMakeLists.txt.
#include "descriptor.h"

#include <gtest/gtest.h>

#include "load_error.h"

namespace krait::core {
namespace {

constexpr uint32_t kReleasedSize = 72;
static_assert(offsetof(KrPlugin, growth) == kReleasedSize);

void check_with_size(uint32_t size) {
  check_descriptor("sample.so", {KR_ABI_VERSION, size, "sample", "1"});
}

TEST(GrownCore, AcceptsAnOlderDescriptorAndANewerOne) {
  EXPECT_NO_THROW(check_with_size(kReleasedSize));
  EXPECT_NO_THROW(check_with_size(sizeof(KrPlugin)));
  EXPECT_NO_THROW(check_with_size(sizeof(KrPlugin) + 8));
}

TEST(GrownCore, RefusesOneThatNoReleaseHad) {
  EXPECT_THROW(check_with_size(kReleasedSize - 1), LoadError);
}

}  // namespace
}  // namespace krait::core
