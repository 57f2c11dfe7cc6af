#include "calls/spelling.h"

#include <algorithm>
#include <vector>

#include "model.h"

namespace krait {
namespace {

constexpr size_t kEditCost = 2;
constexpr size_t kCaseCost = 1;
// Past these limits, a guess would cost more than it is worth.
constexpr size_t kMostCandidates = 750;
constexpr size_t kLongestDifference = 40;

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

size_t replacement_cost(char from, char to) {
  if (from == to) {
    return 0;
  }
  return lower(from) == lower(to) ? kCaseCost : kEditCost;
}

// Levenshtein's distance, one row of the table at a time.
size_t edit_distance(std::string_view from, std::string_view to) {
  while (!from.empty() && !to.empty() && from.front() == to.front()) {
    from.remove_prefix(1);
    to.remove_prefix(1);
  }
  while (!from.empty() && !to.empty() && from.back() == to.back()) {
    from.remove_suffix(1);
    to.remove_suffix(1);
  }
  if (std::max(from.size(), to.size()) > kLongestDifference) {
    return SIZE_MAX;
  }
  std::vector<size_t> row(to.size() + 1);
  for (size_t j = 0; j < row.size(); ++j) {
    row[j] = j * kEditCost;
  }
  for (const char letter : from) {
    size_t diagonal = row[0];
    row[0] += kEditCost;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + replacement_cost(letter, to[j - 1]);
      diagonal = row[j];
      row[j] = std::min(replaced, std::min(row[j], row[j - 1]) + kEditCost);
    }
  }
  return row.back();
}

// Null if none is near enough.
const std::string_view* find_nearest(std::string_view given,
                                     std::span<const std::string_view> candidates) {
  const std::string_view* nearest = nullptr;
  size_t best = SIZE_MAX;
  for (size_t i = 0; i < candidates.size() && candidates.size() < kMostCandidates; ++i) {
    // About a third of the letters may change.
    const size_t limit = (given.size() + candidates[i].size() + 3) * kEditCost / 6;
    const size_t distance = edit_distance(given, candidates[i]);
    if (distance != 0 && distance <= limit && distance < best) {
      best = distance;
      nearest = &candidates[i];
    }
  }
  return nearest;
}

Ref suggest(Thread& thread, Value list, std::string_view given) {
  if (!list.has_exact_kind(KR_KIND_LIST)) {
    return raise(thread, TypeError, "candidates must be a list");
  }
  std::vector<std::string_view> candidates;
  for (const Value item : list_items(list)) {
    if (!item.is_str()) {
      return raise(thread, TypeError, "all elements in 'candidates' must be strings");
    }
    candidates.push_back(KR_TRY(str_text(thread, item)));
  }
  const std::string_view* nearest = find_nearest(given, candidates);
  return nearest != nullptr ? list_items(list)[nearest - candidates.data()] : None;
}

KR_BUILTIN_MODULE(_suggestions, module) {
  module.function("_generate_suggestions(candidates, item, /)",
                  "Return the candidate that item is most likely a misspelling of, or None.",
                  named<suggest>);
}

}  // namespace

std::string spelling_hint(std::string_view given, std::span<const std::string_view> candidates) {
  const std::string_view* nearest = find_nearest(given, candidates);
  return nearest != nullptr ? ". Did you mean '" + std::string(*nearest) + "'?" : "";
}

}  // namespace krait
