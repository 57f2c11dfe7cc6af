// What this backend keeps with a code object, from when it is warm enough to record feedback.
#pragma once

#include <krait/instructions.h>
#include <layouts/internals.h>

#include <map>
#include <memory>

namespace krait::jit {

extern const KrBackend backend;

struct Profile;
struct Version;

// A position at which portable frames come: the start, a loop's header, a handler, or after a
// yield.
struct EntryPoint {
  Profile* profile;
  uint32_t position;
  uint32_t countdown;             // arrivals until it is compiled
  uint32_t depth = 0;             // of the stack, once a frame has come
  uint32_t send_position = 0;     // of the SEND that it leads straight back to, if any
  const void* address = nullptr;  // of its machine code, while it has any
};

// What exits have taught about one instruction.
struct Trouble {
  uint8_t misses = 0;            // see ir/reasons.def
  uint8_t number_misses = 0;     // feedback learns each new form, so these are forgiven at first
  bool runs_other_code = false;  // when it releases something
};

// A dict that is not kept alive.
class WeakDict : Watcher {
 public:
  // It stays null unless the mapping is a plain namespace.
  void point_to(Value mapping);
  Dict* get() const { return is_watching() ? dict_ : nullptr; }

 private:
  void notice_change() noexcept override {}

  Dict* dict_ = nullptr;
};

struct Profile : KrCodeExtra, Link<Profile> {
  explicit Profile(Code& code);
  ~Profile();

  EntryPoint& entry_at(uint32_t position);
  // For an instruction that suspends the frame.
  EntryPoint& entry_after(const Instruction& suspension);
  Trouble trouble_at(uint32_t position) const;
  bool has_feedback() const { return code.heat > observed_from || generation != 0; }

  // Discards all machine code that has this code in it. Running frames leave when they next can.
  void evict();
  // Has calls and arrivals find the entry's present address.
  void publish(const EntryPoint& entry);

  Code& code;
  uint32_t observed_from = 0;  // these two are values of the code's `heat`
  uint32_t ripe_at = 0;
  uint32_t generation = 0;  // how many versions have been discarded
  bool is_active = false;   // it records feedback and has claimed the code's entrance
  bool has_waited_for_callees = false;

  // What was seen, and what exits have taught.
  WeakDict globals;
  WeakDict builtins;
  bool has_several_globals = false;
  bool has_boxed_floats = false;
  bool is_never_inlined = false;
  std::map<uint32_t, Trouble> troubles;  // by position
  std::vector<uint64_t> restless;        // see Dependency::key

  // Where compiled callers go: the code for position zero, or a routine that says there is none.
  const void* call_target = nullptr;
  std::map<uint32_t, EntryPoint> entries;
  // Discarded ones stay, since they may be on the native stack of any thread or greenlet.
  std::vector<std::unique_ptr<Version>> versions;
  Watcher* dependents = nullptr;  // the versions that inline or call this code
};

inline Profile* first_profile = nullptr;

inline Profile* find_profile(const KrCode& code) {
  KrCodeExtra* extra = code.extras;
  while (extra != nullptr && extra->owner != &backend) {
    extra = extra->next;
  }
  return static_cast<Profile*>(extra);
}

Profile& ensure_profile(Code& code);

}  // namespace krait::jit
