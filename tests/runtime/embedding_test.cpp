// The runtime as an embedding program sees it. Each test is a child, which has a runtime of its
// own.
#include <gtest/gtest.h>
#include <krait/embed.h>

#include <thread>

namespace krait {
namespace {

// A failed expectation ends the child with its own message.
void expect_in_child(Interpreter::Options options, void (*body)(const Interpreter&)) {
  const auto run = [&] {
    kr_add_plugin_folder(KRAIT_PLUGIN_DIR);
    options.prefix = KRAIT_PLUGIN_DIR;  // which holds no library
    options.backend = "switch";
    GTEST_FLAG_SET(throw_on_failure, true);
    body(Interpreter(options));
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "^$");
}

TEST(Embedding, WithGilNestsAndKeepsTheThreadsState) {
  expect_in_child({}, [](const Interpreter& python) {
    python.exec("import _thread; local = _thread._local(); local.mark = 1");
    Thread* const own = current_thread();
    raise(*own, KeyError, "pending");
    {
      const WithGil again;
      EXPECT_EQ(python.eval("local.mark").to<int>(), 1);
    }
    EXPECT_TRUE(catch_exception(*own, KeyError));

    const WithoutGil idle;
    EXPECT_EQ(gil_turn(), 0U);
    std::thread([&] {
      const WithGil outer;
      python.exec("local.mark = 2");
      { const WithGil inner; }
      EXPECT_EQ(python.eval("local.mark").to<int>(), 2);
    }).join();
    const WithGil back;
    EXPECT_EQ(current_thread(), own);
    EXPECT_EQ(python.eval("local.mark").to<int>(), 1);
  });
}

TEST(Embedding, OptionsAreAsGivenWhateverBecomesOfSys) {
  const Interpreter::Options options{.flags = "EOO",
                                     .x_options = {"size=1", "dev", "size=a=b", "sizes=3"}};
  expect_in_child(options, [](const Interpreter& python) {
    python.exec("import sys; del sys._xoptions, sys.flags");
    EXPECT_STREQ(find_x_option("size"), "a=b");
    EXPECT_STREQ(find_x_option("dev"), "");
    EXPECT_EQ(find_x_option("siz"), nullptr);
    EXPECT_EQ(option_level("optimize"), 2);
    EXPECT_EQ(option_level("dev_mode"), 1);
    EXPECT_EQ(option_level("verbose"), 0);
    EXPECT_EQ(option_level("unheard_of"), -1);
  });
}

}  // namespace
}  // namespace krait
