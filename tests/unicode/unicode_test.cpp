#include "krait/abi/unicode.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "krait/abi/core.h"
#include "krait/character_tables.h"

namespace krait::characters {
namespace {

std::u32string text(const Mapped& mapped) {
  return {mapped.begin(), mapped.end()};
}

TEST(CharacterTables, Properties) {
  EXPECT_TRUE(has(U'é', kAlpha));
  EXPECT_TRUE(has(U'ǅ', kTitle));
  EXPECT_FALSE(has(U'ǅ', kLower | kUpper));
  EXPECT_TRUE(has(U'\'', kCaseIgnorable));
  EXPECT_TRUE(has(0x1C, kLineBreak));
  EXPECT_TRUE(has(0xA0, kSpace));
  EXPECT_FALSE(has(0xA0, kPrintable | kLineBreak));
  EXPECT_TRUE(has(U'_', kXidContinue));
  EXPECT_FALSE(has(U'_', kXidStart));
  EXPECT_FALSE(has(0xD800, ~0U));
  EXPECT_FALSE(has(0x10FFFF, ~0U));
}

TEST(CharacterTables, Numbers) {
  EXPECT_EQ(decimal_value(0x0667), 7);
  EXPECT_EQ(decimal_value(0x10D43), 3);  // new in Unicode 16.0
  EXPECT_EQ(decimal_value(U'²'), -1);
  EXPECT_TRUE(has(U'²', kDigit));
  EXPECT_TRUE(has(U'万', kNumeric));
  EXPECT_FALSE(has(U'万', kDigit | kDecimal));
}

TEST(CharacterTables, CaseMappings) {
  EXPECT_EQ(text(to_lower(U'Q')), U"q");
  EXPECT_EQ(text(to_lower(U'İ')), U"i\u0307");
  EXPECT_EQ(text(to_upper(U'ß')), U"SS");
  EXPECT_EQ(text(to_upper(U'ﬃ')), U"FFI");
  EXPECT_EQ(text(to_title(U'ß')), U"Ss");
  EXPECT_EQ(text(to_folded(U'ẞ')), U"ss");
  EXPECT_EQ(text(to_upper(0)), std::u32string(1, 0));
}

class Unicode : public testing::Test {
 protected:
  void SetUp() override {
    const KrService wanted = KR_UNICODE_SERVICE;
    service = static_cast<const KrUnicodeService*>(
        kr_host()->find_service(KRAIT_PLUGIN_DIR "/unicode.so", &wanted));
    ASSERT_NE(service, nullptr) << kr_host()->last_error();
  }

  int32_t named(std::string_view name) const {
    return service->character_named(name.data(), name.size());
  }

  std::string name_of(uint32_t character) const {
    char buffer[KR_UNICODE_NAME_CAPACITY];
    return {buffer, service->name_of(character, buffer)};
  }

  std::u32string normalize(KrNormalForm form, std::u32string_view input) const {
    const std::vector<uint32_t> codes(input.begin(), input.end());
    std::vector<uint32_t> result(service->normalize(form, codes.data(), codes.size(), nullptr, 0));
    service->normalize(form, codes.data(), codes.size(), result.data(), result.size());
    return {result.begin(), result.end()};
  }

  const KrUnicodeService* service = nullptr;
};

TEST_F(Unicode, NamesGoBothWays) {
  const std::pair<int32_t, const char*> samples[] = {{0x20, "SPACE"},
                                                     {0x1F40D, "SNAKE"},
                                                     {0xC544, "HANGUL SYLLABLE A"},
                                                     {0xD4DB, "HANGUL SYLLABLE PWILH"},
                                                     {0x4E00, "CJK UNIFIED IDEOGRAPH-4E00"},
                                                     {0x2EBF0, "CJK UNIFIED IDEOGRAPH-2EBF0"}};
  for (const auto& [character, name] : samples) {
    EXPECT_EQ(name_of(character), name);
    EXPECT_EQ(named(name), character);
  }
}

TEST_F(Unicode, AliasesAreFoundButNotGiven) {
  EXPECT_EQ(named("line feed"), '\n');
  EXPECT_EQ(name_of('\n'), "");
}

TEST_F(Unicode, UnknownNames) {
  for (const char* name : {"", "SNAK", "SNAKE ", "HANGUL SYLLABLE ", "HANGUL SYLLABLE GAX",
                           "CJK UNIFIED IDEOGRAPH-0041", "CJK UNIFIED IDEOGRAPH-4E00X"}) {
    EXPECT_EQ(named(name), -1) << name;
  }
  EXPECT_EQ(named(std::string(1000, 'A')), -1);
  EXPECT_EQ(name_of(0x17000), "");  // Tangut
  EXPECT_EQ(named("tangut ideograph-17000"), 0x17000);
  EXPECT_EQ(name_of(0x110000), "");
}

TEST_F(Unicode, FourNormalForms) {
  EXPECT_EQ(normalize(KR_NFC, U"\u1E9B\u0323"), U"\u1E9B\u0323");
  EXPECT_EQ(normalize(KR_NFD, U"\u1E9B\u0323"), U"\u017F\u0323\u0307");
  EXPECT_EQ(normalize(KR_NFKC, U"\u1E9B\u0323"), U"\u1E69");
  EXPECT_EQ(normalize(KR_NFKD, U"\u1E9B\u0323"), U"s\u0323\u0307");
  EXPECT_EQ(normalize(KR_NFC, U""), U"");
}

TEST_F(Unicode, CompositionRules) {
  EXPECT_EQ(normalize(KR_NFC, U"\u1111\u1171\u11B6"), U"\uD4DB");
  EXPECT_EQ(normalize(KR_NFD, U"\uD4DB"), U"\u1111\u1171\u11B6");
  EXPECT_EQ(normalize(KR_NFC, U"\u0958"), U"\u0915\u093C");          // excluded
  EXPECT_EQ(normalize(KR_NFC, U"a\u0305\u0301"), U"a\u0305\u0301");  // blocked
}

}  // namespace
}  // namespace krait::characters
