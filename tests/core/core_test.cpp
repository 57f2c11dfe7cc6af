#include "krait/abi/core.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "fixtures/fixture.h"

namespace {

namespace fs = std::filesystem;

std::string fixture_file(const std::string& name) {
  return KRAIT_FIXTURE_DIR "/" + name + ".so";
}

// The core keeps plugins for the life of the process, so no test undoes what another has loaded.
class Core : public testing::Test {
 protected:
  static void SetUpTestSuite() { kr_add_plugin_folder(KRAIT_FIXTURE_DIR); }

  void SetUp() override {
    std::string pattern = testing::TempDir() + "krait-core-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    scratch = pattern;
  }

  void TearDown() override { fs::remove_all(scratch); }

  const FixtureService* find(const char* provider, const KrService& wanted) {
    return static_cast<const FixtureService*>(host->find_service(provider, &wanted));
  }

  const FixtureService* find(const char* name) {
    return find(name, {name, 1, sizeof(FixtureService)});
  }

  void expect_error(const void* result, const std::string& file, const std::string& cause) {
    ASSERT_EQ(result, nullptr);
    const std::string message = host->last_error();
    EXPECT_TRUE(message.starts_with(file + ": ")) << message;
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  }

  const KrHost* host = kr_host();
  fs::path scratch;
};

TEST_F(Core, ConnectsOnceUnderAnyName) {
  const KrPlugin* plugin = host->load("plain");
  ASSERT_NE(plugin, nullptr) << host->last_error();
  EXPECT_STREQ(plugin->version, "1.2.3");
  EXPECT_EQ(host->load(fixture_file("plain").c_str()), plugin);
  EXPECT_EQ(find("plain")->state->times_connected, 1);
}

TEST_F(Core, ConnectsPluginsThatNeedEachOther) {
  const FixtureService* hen = find("hen");
  ASSERT_NE(hen, nullptr) << host->last_error();
  const auto* egg = static_cast<const FixtureService*>(hen->state->required_table);
  EXPECT_EQ(egg->state->required_table, hen);
  for (const FixtureService* member : {hen, egg}) {
    EXPECT_EQ(member->state->times_connected, 1);
    EXPECT_TRUE(member->state->had_table_at_connect);
  }
}

TEST_F(Core, ChosenProviderReplacesTheDefault) {
  kr_choose_provider("plain", "substitute");
  EXPECT_EQ(find("chooser")->state->required_table, find("substitute", {"plain", 1, 0}));
}

TEST_F(Core, ChosenProviderMayWrapTheDefault) {
  kr_choose_provider("plain", "wrapper");
  EXPECT_EQ(find("wrapper", {"plain", 1, 0})->state->required_table, find("plain"));
  EXPECT_STREQ(host->provider_of("plain", "fallback"), "wrapper");
  EXPECT_STREQ(host->provider_of("other", "fallback"), "fallback");
}

TEST_F(Core, NewerTableServesAnOlderUser) {
  EXPECT_NE(find("plain", {"plain", 1, sizeof(KrService)}), nullptr);
}

TEST_F(Core, ReportsMissingPlugin) {
  expect_error(host->load("absent"), "absent.so", "missing: it is not in " KRAIT_FIXTURE_DIR);
  expect_error(host->load(fixture_file("absent").c_str()), fixture_file("absent"), "missing");
}

TEST_F(Core, FailedLoadConnectsNothing) {
  expect_error(host->load("needy"), "absent.so", "needy requires 'absent'");
  expect_error(host->load("needy"), "absent.so", "needy requires 'absent'");
  const KrPlugin* needy = kr_inspect_plugin("needy");
  ASSERT_NE(needy, nullptr);
  EXPECT_EQ(reinterpret_cast<const FixtureService*>(needy->provided[0])->state->times_connected, 0);
}

TEST_F(Core, ReportsTruncationAtAnyLength) {
  const fs::path file = scratch / "cut.so";
  const uintmax_t whole = fs::file_size(fixture_file("plain"));
  for (const uintmax_t size : {whole - 1, whole / 2, 4096UL, 100UL, 10UL, 2UL, 0UL}) {
    fs::copy_file(fixture_file("plain"), file, fs::copy_options::overwrite_existing);
    fs::resize_file(file, size);
    expect_error(host->load(file.c_str()), file, "truncated");
  }
}

TEST_F(Core, ReportsWhatIsNotAPlugin) {
  const fs::path text = scratch / "text.so";
  std::ofstream(text) << "print('hello')\n";
  expect_error(host->load(text.c_str()), text, "not a shared library");
  expect_error(host->load(scratch.c_str()), scratch, "not a regular file");
  expect_error(host->load("no_descriptor"), fixture_file("no_descriptor"), "export krait_plugin");
  expect_error(host->load("short_descriptor"), fixture_file("short_descriptor"), "incomplete");
}

TEST_F(Core, ReportsAnotherAbi) {
  expect_error(host->load("other_abi"), fixture_file("other_abi"), "ABI: it has version 99");
}

TEST_F(Core, ReportsHowAServiceFallsShort) {
  const std::string file = fixture_file("plain");
  expect_error(find("plain", {"other", 1, 0}), file, "does not provide the service 'other'");
  expect_error(find("plain", {"plain", 2, 0}), file, "in revision 1, not revision 2");
  expect_error(find("plain", {"plain", 1, 4000}), file, "too small");
  expect_error(host->load("misled"), fixture_file("substitute"), "misled requires 'substitute'");
}

TEST_F(Core, RefusesASecondLayout) {
  EXPECT_NE(host->load("layout_one"), nullptr);
  expect_error(host->load("layout_two"), fixture_file("layout_two"), fixture_file("layout_one"));
  EXPECT_NE(host->load("layout_one_too"), nullptr);
}

TEST_F(Core, ListsTheFirstFileOfEachName) {
  std::ofstream(scratch / "plain.so") << "shadowed";
  std::ofstream(scratch / "extra.so") << "never opened";
  std::ofstream(scratch / "notes.txt") << "no plugin";
  kr_add_plugin_folder(scratch.c_str());

  using Files = std::map<std::string, std::string>;
  Files files;
  const auto collect = [](const char* name, const char* file, void* context) {
    static_cast<Files*>(context)->insert_or_assign(name, file);
  };
  host->list_files(collect, &files);
  EXPECT_EQ(files["plain"], fixture_file("plain"));
  EXPECT_EQ(files["extra"], scratch / "extra.so");
  EXPECT_FALSE(files.contains("notes"));
}

TEST_F(Core, LogsToStderrFromTheChosenLevelUp) {
  testing::internal::CaptureStderr();
  host->log(KR_LOG_INFO, "sample", "hidden");
  kr_set_log_level(KR_LOG_INFO);
  host->log(KR_LOG_INFO, "sample", "shown {}");
  kr_set_log_level(KR_LOG_WARNING);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "krait [info] sample: shown {}\n");
}

}  // namespace
