// The machine code for one entry point, with what it relies on and how it is left.
#pragma once

#include "ir/graph.h"
#include "tiers/profile.h"

namespace krait::jit {

// Something that the code takes for granted, and has no guard for.
struct Dependency {
  enum Kind : uint8_t { kClass, kName, kFunction, kCode };

  Kind kind;
  void* subject;      // a Type, a Dict, a Function or a Profile
  uint64_t name = 0;  // its bits

  auto operator<=>(const Dependency& other) const = default;
  // What is remembered of one that has been broken, so as not to rely on it again.
  uint64_t key() const { return reinterpret_cast<uintptr_t>(subject) + name * 31; }
};

// A Step, once registers have been allocated.
struct PlacedStep {
  enum Source : uint8_t { kRegister, kSpillSlot, kConstant, kUnmade };

  Source source : 2;
  bool is_float : 1;
  bool needs_retaining : 1;
  Destination destination : 4;
  uint8_t frame;
  uint16_t slot;
  uint16_t index;  // of the register, the slot or the constant; or how many parts there are
  Unmade unmade;

  bool operator==(const PlacedStep& other) const = default;
};

struct Exit {
  uint32_t first_frame;
  uint32_t first_step;
  uint16_t step_count;
  uint8_t frame_count;
  Reason reason;
  bool was_taken = false;

  bool operator==(const Exit& other) const = default;
};

// The origin of the machine code from `offset` on.
struct OriginMark {
  uint32_t offset;
  Origin origin;
};

// What the lowering makes, apart from the code.
struct Tables {
  std::span<const FrameRecord> frames_of(const Exit& exit) const {
    return std::span(frames).subspan(exit.first_frame, exit.frame_count);
  }
  std::span<const PlacedStep> steps_of(const Exit& exit) const {
    return std::span(steps).subspan(exit.first_step, exit.step_count);
  }

  std::vector<Exit> exits;
  std::vector<FrameRecord> frames;
  std::vector<PlacedStep> steps;
  std::vector<uint64_t> constants;
  std::vector<OriginMark> origins;
  std::vector<Inlining> inlinings;
};

struct Version {
  Version(EntryPoint& entry, std::span<uint8_t> machine_code);
  Version(const Version&) = delete;
  ~Version();

  // False if that cannot be watched.
  bool rely_on(const Dependency& dependency);
  // Nothing enters it from now on, and its frames leave it as soon as other code returns to them.
  // It touches only this backend's data, as a watcher must.
  void discard();

  EntryPoint& entry;
  std::span<uint8_t> machine_code;
  Tables tables;
  std::vector<Ref> kept;  // constants whose death nobody could see
  uint32_t faults = 0;    // exits that another compilation would avoid
  bool is_discarded = false;
  uint64_t broken_by = 0;  // a Dependency::key

 private:
  struct Sentry final : Watcher {
    Sentry(Version& version, uint64_t key) : version(version), key(key) {}
    void notice_change() noexcept override;

    Version& version;
    uint64_t key;
  };

  std::vector<std::unique_ptr<Sentry>> sentries_;
};

// How many versions have ever been discarded.
inline uint64_t discard_count = 0;

// The one that has this address in its machine code; or null.
Version* find_version(const void* address);

}  // namespace krait::jit
