// Counts the references that one call of a native function takes and gives up.
//
// Retaining and releasing are inline, so they cannot be intercepted. But the module runs in
// stretches between its calls of services, and in a stretch nothing else changes a count. So the
// ledger compares the counts at the start and the end of each, for every object that the call has
// been given. A reference is accounted for if the module returns it, or stores it where `traverse`
// shows it. One in static or untraversed data may be owned or borrowed, so either passes. One that
// is kept anywhere else looks like a leak, but the module may still release it later.
#pragma once

#include <krait/conveniences.h>

#include <span>
#include <unordered_map>
#include <vector>

#include "suspects.h"

namespace krait::checker {

// A type that a checked module has made.
struct NativeType {
  Value type;
  size_t data_size;
  void (*traverse)(KrObject* self, KrVisitor* visitor);
};

inline std::vector<NativeType>& native_types = *new std::vector<NativeType>;

// Whether it is a ledger that runs a module's `traverse`, and not the collector.
inline bool is_ledger_looking = false;

// Each is null where nothing was wrong.
struct Verdict {
  Ref leaked;  // this and the next two are the classes of what was mishandled
  Ref overspent;
  Ref counted_without_gil;
  const char* service_without_gil = nullptr;
};

// What the ledgers of one function pass on, to keep the cost of its calls down.
struct History {
  uint64_t calls = 0;
  bool has_returned_suspect = false;
  size_t calls_to_skip = 0;  // which pay for a look at an instance that holds very much
};

class Ledger {
 public:
  // `statics` is the module's writable data, and `closure` describes the function's own.
  Ledger(Thread& thread, Words statics, const KrClosureSpec& closure, History& history);

  // The module is given a borrowed reference, or an owned one. Call these between stretches.
  void lend(Value value);
  void give(Value value);
  // The module gives up the references in a new closure's data.
  void take_holdings(const KrClosureSpec& closure);

  void start_stretch();
  void end_stretch() { tally(1); }

  // The module gives up the GIL, or has it back. If `was_alone`, no other thread has had it since,
  // so any change to a count is the module's.
  void step_aside();
  void step_back(bool was_alone);
  void note_service_without_gil(const char* name) { verdict_.service_without_gil = name; }

  // A service has moved references in a way that the ledger cannot follow.
  void stop_counting() { is_full_ = true; }

  // Ends the call, whose result is owned. References that were released too often are made good.
  Verdict close(Value result);

 private:
  struct Account {
    int64_t surplus = 0;   // references taken, less those stored where `traverse` shows them
    int64_t mentions = 0;  // words of other data that have come to point at the object
  };
  struct Instance {
    KrObject* object;
    NativeType layer;
    size_t depth = 0;  // how many holdings lie between it and what the call was given
  };

  Account* open_account(Value value);
  void lend_holdings(Instance instance);
  void settle(KrObject& object);
  bool is_borrowed_from_data(Value result) const;
  void tally(int sign);
  void tally_holding(Value value, int sign);
  void tally_statics(int sign);
  void tally_word(uintptr_t word, const uintptr_t* place, int sign);

  Thread& thread_;
  const Words statics_;
  std::vector<uintptr_t> statics_at_start_;  // of the stretch
  const KrClosureSpec& closure_;
  History& history_;
  std::unordered_map<uintptr_t, Account> accounts_;
  std::vector<KrObject*> watched_;   // in the order in which they came
  std::vector<Instance> instances_;  // those of them that are of native types
  // Not zero if pointers to anything else have changed. Then the module may have references where
  // the ledger cannot look, or may have freed something that held some.
  uint64_t unknown_changes_ = 0;
  uint64_t data_changes_ = 0;  // likewise, if any word of the statics or untraversed data has
  Suspects suspects_;
  std::vector<uint32_t> counts_when_aside_;  // of `watched_`
  Verdict verdict_;
  bool is_full_ = false;
};

// The ledger of the call whose own code this thread is running; or null.
inline thread_local Ledger* running_ledger = nullptr;

}  // namespace krait::checker
