#include "compiler.h"

#include <chrono>

#include "builder/walk.h"
#include "instructions/inlining.h"
#include "observation/profilers.h"
#include "observation/statistics.h"
#include "passes/passes.h"
#include "tiers/budget.h"
#include "x64/code_memory.h"

namespace krait::jit {
namespace {

// Each step of the builder costs in proportion to the frame, so both sizes are limited.
constexpr uint32_t kMostUnits = 20000;
constexpr uint32_t kMostSlots = 300;
// Beyond this, fetching the instructions costs more than an interpreter's dispatch does.
constexpr size_t kMostBytes = size_t{256} << 10;
constexpr size_t kMostVersions = 96;
constexpr int kMostAttempts = 12;
// From this generation on, code that has not been seen to run is compiled all the same.
constexpr uint32_t kThoroughGeneration = 4;

bool has_met_boxed_floats(const Code& code) {
  return std::ranges::any_of(code.feedback->sites, [](const auto& site) {
    const auto* record = std::get_if<OperatorFeedback>(&site.second);
    return record != nullptr &&
           ((record->left.forms | record->right.forms) & OperandFeedback::kBoxedFloat) != 0;
  });
}

// Calls `use(graph, attempt, machine_code)`, and passes on its answer.
bool translate(EntryPoint& entry, auto use) {
  const Code& code = entry.profile->code;
  if (code.unit_count > kMostUnits || code.variable_count + code.stack_size > kMostSlots) {
    return false;
  }
  Compilation compilation(entry);
  for (int count = 0; count < kMostAttempts; ++count) {
    Graph graph;
    Attempt attempt;
    Builder builder(compilation, attempt, graph);
    build_graph(builder);
    if (!attempt.has_guessed_wrong) {
      optimize(graph);
      std::optional<MachineCode> machine_code = lower(graph);
      return machine_code && machine_code->bytes.size() <= kMostBytes &&
             use(graph, attempt, *machine_code);
    }
  }
  return false;
}

bool install(EntryPoint& entry, Attempt& attempt, MachineCode& machine_code) {
  const std::span<uint8_t> memory = install_code(machine_code.bytes, machine_code.relocations);
  if (memory.empty()) {
    return false;
  }
  Profile& profile = *entry.profile;
  Version& version = *profile.versions.emplace_back(std::make_unique<Version>(entry, memory));
  version.tables = std::move(machine_code.tables);
  version.kept = std::move(attempt.kept);
  if (!std::ranges::all_of(attempt.dependencies,
                           [&](const Dependency& each) { return version.rely_on(each); })) {
    return false;
  }
  entry.address = memory.data();
  profile.publish(entry);
  return true;
}

}  // namespace

Compilation::Compilation(EntryPoint& entry)
    : entry(entry),
      profile(*entry.profile),
      flow(profile.code, entry.position),
      // Only hand-written bytecode can jump back to its start.
      is_at_start(entry.position == 0 && flow.stretches[0].loop == 0),
      has_boxed_floats(profile.has_boxed_floats || has_met_boxed_floats(profile.code)),
      leaves_out_unseen(profile.generation < kThoroughGeneration) {}

bool compile(EntryPoint& entry) {
  Profile& profile = *entry.profile;
  for (const auto& version : profile.versions) {
    if (const uint64_t key = std::exchange(version->broken_by, 0)) {
      profile.restless.push_back(key);
    }
  }
  const auto start = std::chrono::steady_clock::now();
  const auto use = [&](const Graph& /*graph*/, Attempt& attempt, MachineCode& machine_code) {
    return install(entry, attempt, machine_code);
  };
  if (profile.versions.size() >= kMostVersions || !translate(entry, use)) {
    return false;
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  spend(time);
  count_compilation(*profile.versions.back(), time);
  tell_perf(*profile.versions.back());
  return true;
}

bool rehearse(EntryPoint& entry,
              const std::function<void(const Graph&, const MachineCode&)>& show) {
  return translate(entry, [&](const Graph& graph, Attempt& /*attempt*/, MachineCode& machine_code) {
    show(graph, machine_code);
    return true;
  });
}

bool is_short(const Code& code) {
  return code.unit_count <= kMostInlinedUnits;
}

}  // namespace krait::jit
