// Finds the pieces of a text that normalizing may change. Most text has few, or none.
//
// A character is stable in a form if it is a starter and passes the quick check of Unicode Standard
// Annex 15. Nothing before it then bears on it or on what follows. So a piece is a run of the other
// characters, with the stable one that they may attach to.
#pragma once

#include <krait/abi/unicode.h>
#include <krait/module.h>

#include <algorithm>
#include <vector>

#include "tables.h"

namespace krait::unicodedata {

using Text = std::vector<uint32_t>;

class Pieces {
 public:
  static Result<Pieces> of(Thread& thread, const char* function, std::string_view form_name,
                           Value text) {
    constexpr std::string_view kForms[] = {"NFC", "NFD", "NFKC", "NFKD"};
    if (!text.is_str()) {
      return raise(thread, TypeError, "{}() argument 2 must be str, not {!t}", function, text);
    }
    Pieces pieces;
    pieces.text_ = str_characters(text);
    const size_t index = std::ranges::find(kForms, form_name) - kForms;
    if (index == std::size(kForms) && pieces.text_.length != 0) {
      return raise(thread, ValueError, "invalid normalization form");
    }
    pieces.form_ = static_cast<KrNormalForm>(index % std::size(kForms));
    return pieces;
  }

  // Moves to the next piece; false at the end.
  bool advance() {
    const size_t first = skip(stop_, true);
    if (first == text_.length) {
      return false;
    }
    start_ = first == 0 ? 0 : first - 1;
    stop_ = skip(first, false);
    current_.clear();
    append_characters(current_, start_, stop_);
    return true;
  }

  KrNormalForm form() const { return form_; }
  size_t start() const { return start_; }
  size_t stop() const { return stop_; }
  const Text& current() const { return current_; }

  void append_characters(Text& out, size_t from, size_t to) const {
    visit([&](const auto* codes) { out.insert(out.end(), codes + from, codes + to); });
  }

 private:
  void visit(auto function) const {
    if (text_.width == 1) {
      function(static_cast<const uint8_t*>(text_.data));
    } else if (text_.width == 2) {
      function(static_cast<const uint16_t*>(text_.data));
    } else {
      function(static_cast<const uint32_t*>(text_.data));
    }
  }

  bool is_stable(uint32_t code) const {
    return code < 0x80 || code / 64 >= kUnstable.size() ||
           (kUnstable[code / 64].forms[form_] >> code % 64 & 1) == 0;
  }

  size_t skip(size_t position, bool stable) const {
    visit([&](const auto* codes) {
      while (position < text_.length && is_stable(codes[position]) == stable) {
        ++position;
      }
    });
    return position;
  }

  KrCharacters text_{};
  KrNormalForm form_ = KR_NFC;
  size_t start_ = 0;
  size_t stop_ = 0;
  Text current_;
};

}  // namespace krait::unicodedata
