// Reads the calling thread's Python stack. A signal handler may do it, with or without the GIL.
#pragma once

#include <layouts/frames.h>
#include <layouts/machine_code.h>
#include <ucontext.h>

#include <array>
#include <span>
#include <vector>

namespace krait::sampler {

// One call in progress.
struct Call {
  KrCode* code;
  const KrBackend* backend;  // only to be compared: that of a half-made frame may be anything
  uint32_t position;

  bool operator==(const Call& other) const = default;
};

// A backend that can say where an interrupted thread is.
struct Locator {
  const MachineCodeService* service;
  const KrBackend* backend;
  // It wants the address of its current operation, and not that of the processor's instruction.
  bool is_interpreter;
};

// It is filled before sampling starts.
inline auto& locators = *new std::vector<Locator>;

class Stack {
 public:
  // `interrupted` is null unless a signal has come in the middle of the thread's work.
  void read(const Thread& thread, const ucontext_t* interrupted);

  // Innermost first. Of a very deep stack, the middle is left out.
  std::span<const Call> calls() const { return {calls_.data(), std::min(depth_, calls_.size())}; }
  size_t depth() const { return depth_; }

 private:
  static constexpr size_t kCallsAtEachEnd = 200;

  void add(const Call& call);
  bool add_located(const KrFrame& frame, const Locator& locator, uintptr_t address);
  void add_interrupted(const KrFrame& frame, const ucontext_t& interrupted);

  std::array<Call, 2 * kCallsAtEachEnd> calls_;
  size_t depth_ = 0;
};

}  // namespace krait::sampler
