#include "tokens/token.h"

#include <algorithm>
#include <array>

namespace krait::parser {
namespace {

struct Spelling {
  std::string_view text;
  TokenKind kind = TokenKind::Unknown;
};

constexpr Spelling kKeywords[] = {
#define KEYWORD(name, spelling) {spelling, TokenKind::name},
#define OPERATOR(name, spelling)
#include "tokens/tokens.def"
};

constexpr Spelling kOperators[] = {
#define KEYWORD(name, spelling)
#define OPERATOR(name, spelling) {spelling, TokenKind::name},
#include "tokens/tokens.def"
};

// For each first byte, the indexes of the spellings that start with it, longest first. -1 ends
// them.
using Candidates = std::array<std::array<int8_t, 8>, 256>;

constexpr Candidates index_by_first_byte(std::span<const Spelling> spellings) {
  Candidates table{};
  for (auto& row : table) {
    row.fill(-1);
  }
  for (size_t size = std::string_view("continue").size(); size > 0; --size) {
    for (size_t index = 0; index < spellings.size(); ++index) {
      if (spellings[index].text.size() == size) {
        auto& row = table[spellings[index].text[0]];
        *std::find(row.begin(), row.end(), -1) = index;
      }
    }
  }
  return table;
}

constexpr Candidates kKeywordCandidates = index_by_first_byte(kKeywords);
constexpr Candidates kOperatorCandidates = index_by_first_byte(kOperators);

// Stops at the first difference, so it never reads past the null byte that ends the source.
bool continues_as(const char* cursor, std::string_view spelling) {
  for (size_t i = 1; i < spelling.size(); ++i) {
    if (cursor[i] != spelling[i]) {
      return false;
    }
  }
  return true;
}

}  // namespace

TokenKind classify_word(std::string_view word) {
  for (int index : kKeywordCandidates[static_cast<unsigned char>(word[0])]) {
    if (index < 0) {
      break;
    }
    const Spelling& keyword = kKeywords[index];
    if (keyword.text.size() == word.size() && continues_as(word.data(), keyword.text)) {
      return keyword.kind;
    }
  }
  return TokenKind::Name;
}

TokenKind take_operator(const char*& cursor) {
  for (int index : kOperatorCandidates[static_cast<unsigned char>(*cursor)]) {
    if (index < 0) {
      break;
    }
    if (continues_as(cursor, kOperators[index].text)) {
      cursor += kOperators[index].text.size();
      return kOperators[index].kind;
    }
  }
  return TokenKind::Unknown;
}

}  // namespace krait::parser
