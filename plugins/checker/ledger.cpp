#include "ledger.h"

#include <algorithm>

namespace krait::checker {
namespace {

// Every stretch looks at every account, so a call that meets more objects goes unjudged.
constexpr size_t kMostAccounts = 1024;
// Or else each call on a long chain would walk it.
constexpr size_t kMostDepth = 16;
// Suspects are slow to read, so a function that has never returned one is trusted after these.
constexpr uint64_t kCallsUnderSuspicion = 100;
// Added to each count meanwhile, so that a release too many frees nothing.
constexpr uint32_t kGuard = 1 << 12;

// An entry for each reference that has been reported as leaked. The latest are watched in every
// call, since freeing one of them would release whatever it holds.
std::vector<Ref>& unaccounted = *new std::vector<Ref>;
constexpr size_t kMostUnaccountedWatched = 64;

bool take_unaccounted(Value value) {
  const auto found = std::find(unaccounted.rbegin(), unaccounted.rend(), value);
  if (found == unaccounted.rend()) {
    return false;
  }
  unaccounted.erase(std::next(found).base());
  return true;
}

Words data_of(KrObject* object, const NativeType& layer) {
  return {static_cast<const uintptr_t*>(instance_data(*object, layer.type)),
          layer.data_size / sizeof(uintptr_t)};
}

template <class Holder, class Action>
void visit_with(void (*traverse)(Holder*, KrVisitor*), Holder* holder, Action action) {
  struct Adapter : KrVisitor {
    Action* action;
  };
  Adapter adapter{{[](KrVisitor* self, KrValue* reference) {
                    (*static_cast<Adapter*>(self)->action)(Value(*reference));
                  }},
                  &action};
  if (traverse != nullptr) {
    // It may call a service, as `instance_data`, which must not end a stretch.
    Ledger* const running = std::exchange(running_ledger, nullptr);
    is_ledger_looking = true;
    traverse(holder, &adapter);
    is_ledger_looking = false;
    running_ledger = running;
  }
}

// A new instance is all zeros, which is not yet what a C++ container expects.
template <class Action>
void for_each_holding(KrObject* object, const NativeType& layer, Action action) {
  if (std::ranges::any_of(data_of(object, layer), [](uintptr_t word) { return word != 0; })) {
    visit_with(layer.traverse, object, action);
  }
}

}  // namespace

Ledger::Ledger(Thread& thread, Words statics, const KrClosureSpec& closure, History& history)
    : thread_(thread), statics_(statics), closure_(closure), history_(history) {
  if (++history.calls > kCallsUnderSuspicion && !history.has_returned_suspect) {
    suspects_.stop_reading();
  }
  if (history.calls_to_skip != 0) {
    --history.calls_to_skip;
    stop_counting();
  }
  const size_t count = std::min(unaccounted.size(), kMostUnaccountedWatched);
  for (const Value value : std::span(unaccounted).last(count)) {
    lend(value);
  }
}

Ledger::Account* Ledger::open_account(Value value) {
  if (!value.is_heap()) {
    return nullptr;
  }
  if (const auto known = accounts_.find(value.bits); known != accounts_.end()) {
    return &known->second;
  }
  if (watched_.size() == kMostAccounts) {
    stop_counting();
    return nullptr;
  }
  value.object()->reference_count += kGuard;
  watched_.push_back(value.object());
  for (const NativeType& layer : native_types) {
    if (has_type(value, layer.type)) {
      instances_.push_back({value.object(), layer});
      suspects_.add(layer.traverse == nullptr ? data_of(value.object(), layer) : Words());
    }
  }
  return &accounts_[value.bits];
}

void Ledger::lend(Value value) {
  open_account(value);
}

void Ledger::give(Value value) {
  if (Account* account = open_account(value)) {
    ++account->surplus;
  }
}

void Ledger::take_holdings(const KrClosureSpec& closure) {
  visit_with(closure.traverse, closure.data, [&](Value held) { tally_holding(held, 1); });
}

void Ledger::lend_holdings(Instance instance) {
  const size_t known = instances_.size();
  size_t count = 0;
  for_each_holding(instance.object, instance.layer, [&](Value held) {
    if (++count <= kMostAccounts) {
      lend(held);
    }
  });
  for (Instance& found : std::span(instances_).subspan(known)) {
    found.depth = instance.depth + 1;
  }
  if (count > kMostAccounts || instance.depth > kMostDepth) {
    history_.calls_to_skip = count / kMostAccounts;
    stop_counting();
  }
}

// The module can reach, and so release, whatever its instances hold. The list grows on the way.
void Ledger::start_stretch() {
  lend(thread_.exception);
  visit_with(closure_.traverse, closure_.data, [&](Value held) { lend(held); });
  for (size_t i = 0; i < instances_.size() && !is_full_; ++i) {
    if (instances_[i].layer.traverse != nullptr) {
      lend_holdings(instances_[i]);
    }
  }
  if (!is_full_) {
    suspects_.add(statics_);
    tally(-1);
  }
}

void Ledger::step_aside() {
  end_stretch();
  counts_when_aside_.clear();
  for (const KrObject* object : watched_) {
    counts_when_aside_.push_back(object->reference_count);
  }
}

void Ledger::step_back(bool was_alone) {
  for (size_t i = 0; was_alone && i < counts_when_aside_.size(); ++i) {
    const Value object = *watched_[i];
    if (const int64_t change = int64_t{watched_[i]->reference_count} - counts_when_aside_[i]) {
      accounts_[object.bits].surplus += change;
      verdict_.counted_without_gil = type_of(object);
    }
  }
  start_stretch();
}

void Ledger::tally(int sign) {
  if (is_full_) {
    return;
  }
  for (auto& [address, account] : accounts_) {
    account.surplus += sign * int64_t{reinterpret_cast<KrObject*>(address)->reference_count};
  }
  suspects_.tally(sign);
  tally_holding(thread_.exception, sign);
  tally_statics(sign);
  visit_with(closure_.traverse, closure_.data, [&](Value held) { tally_holding(held, sign); });
  for (const auto& [object, layer, depth] : instances_) {
    if (layer.traverse != nullptr) {
      for_each_holding(object, layer, [&](Value held) { tally_holding(held, sign); });
    } else {
      for (const uintptr_t& word : data_of(object, layer)) {
        tally_word(word, &word, sign);
      }
    }
  }
}

void Ledger::tally_holding(Value value, int sign) {
  if (const auto known = accounts_.find(value.bits); known != accounts_.end()) {
    known->second.surplus -= sign;
  } else if (value.is_heap()) {
    unknown_changes_ += sign * value.bits;
  }
}

// There are many, so only those that have changed are looked up. A sanitizer puts traps between a
// module's variables, which rules out `memcpy`.
[[gnu::no_sanitize_address]] void Ledger::tally_statics(int sign) {
  statics_at_start_.resize(statics_.size());
  uintptr_t* old = statics_at_start_.data();
  for (const uintptr_t* next = statics_.data(); next != statics_.data() + statics_.size();
       ++next, ++old) {
    if (*next == *old) {
      continue;
    }
    if (sign > 0) {
      tally_word(*old, next, -1);
      tally_word(*next, next, 1);
    }
    *old = *next;
  }
}

void Ledger::tally_word(uintptr_t word, const uintptr_t* place, int sign) {
  data_changes_ += sign * word * reinterpret_cast<uintptr_t>(place);
  if (!looks_like_pointer(word)) {
    return;
  }
  if (const auto known = accounts_.find(word); known != accounts_.end()) {
    known->second.mentions += sign;
  } else {
    unknown_changes_ += sign * word;
  }
}

void Ledger::settle(KrObject& object) {
  auto [surplus, mentions] = accounts_[Value(object).bits];
  for (; surplus < std::min<int64_t>(mentions, 0); ++surplus) {
    if (!take_unaccounted(object)) {
      ++object.reference_count;
      verdict_.overspent = type_of(object);
    }
  }
  for (; surplus > std::max<int64_t>(mentions, 0); --surplus) {
    unaccounted.emplace_back(object);
    verdict_.leaked = type_of(object);
  }
}

// Data that has changed in any way may have handed its own reference over, as a stack does.
bool Ledger::is_borrowed_from_data(Value result) const {
  return !is_full_ && unknown_changes_ == 0 && data_changes_ == 0 && result.is_heap() &&
         !accounts_.contains(result.bits) && suspects_.has_same_count(result.bits);
}

Verdict Ledger::close(Value result) {
  if (!accounts_.contains(result.bits) && suspects_.contains(result.bits)) {
    history_.has_returned_suspect = true;
  }
  if (is_borrowed_from_data(result)) {
    kr_retain(result);
    verdict_.overspent = type_of(result);
  }
  tally_holding(result, 1);
  if (!is_full_ && unknown_changes_ == 0) {
    for (KrObject* object : watched_) {
      settle(*object);
    }
  }
  for (KrObject* object : watched_) {
    object->reference_count -= kGuard - 1;
    kr_release(Value(*object));
  }
  return std::move(verdict_);
}

}  // namespace krait::checker
