// What the rest of the memory system and the module `gc` use of the cycle collector.
#pragma once

#include <layouts/internals.h>

#include <array>
#include <vector>

namespace krait {

inline constexpr int kGenerationCount = 3;

struct CollectorSettings {
  bool enabled = true;
  // Allocations until the youngest generation is collected; then collections of each generation
  // until the next is.
  int64_t thresholds[kGenerationCount] = {2000, 10, 10};
  int64_t debug_flags = 0;
  // These are the lists of the module `gc`, once it has been imported.
  Value callbacks;
  Value saved_garbage;
};

inline constexpr int64_t kSaveAll = 32;  // a debug flag: garbage is kept, not freed

struct GenerationStatistics {
  int64_t collections = 0;
  int64_t collected = 0;
};

inline GenerationStatistics generation_statistics[kGenerationCount];

extern CollectorSettings collector_settings;

void start_collector();
// Collects `generation` and those younger. Returns how many objects were unreachable.
size_t collect_generation(Thread& thread, int generation);
// How far each generation is towards its threshold.
int64_t generation_count(int generation);
// Of one generation, or of all.
RefVector tracked_objects(std::optional<int> generation = std::nullopt);
// Frozen objects are in no generation, so they are never collected.
void freeze_objects();
void unfreeze_objects();
size_t count_frozen_objects();
// Between them they have every tracked object, oldest first. The first holds those of start-up.
inline constexpr size_t kListCount = kGenerationCount + 2;
std::array<GcLink*, kListCount> lists_of_objects();
// Calls each of `gc.callbacks`. `phase` is "start" or "stop".
void announce_collection(Thread& thread, Value phase, int generation, size_t collected);
// Empties the collector's lists, so that a leak checker does not find leaked objects through them.
void forget_tracked_objects();

// Calls `__del__`, if the object has one that has not run.
void run_finalizer(KrObject& object);

}  // namespace krait
