// The module `_tracemalloc`. While it is on, threads count as traced, and so run on the reference
// backend: any other keeps a frame's position true only where Python code may run.
#include "tracing/allocations.h"

#include <set>
#include <unordered_map>

#include "tracing/tracing.h"

namespace krait {
namespace {

struct Line {
  Ref file;
  int32_t number;

  auto key() const { return std::pair(file.bits, number); }
  bool operator<(const Line& other) const { return key() < other.key(); }
};

// A traceback, the innermost frame first.
struct Origin {
  std::vector<Line> lines;
  size_t depth = 0;  // before it was cut short

  bool operator<(const Origin& other) const {
    return depth != other.depth
               ? depth < other.depth
               : std::lexicographical_compare(lines.begin(), lines.end(), other.lines.begin(),
                                              other.lines.end());
  }
};

struct Address {
  uint32_t domain;
  uintptr_t number;

  bool operator==(const Address&) const = default;
};

struct AddressHash {
  size_t operator()(Address address) const noexcept { return address.number ^ address.domain; }
};

struct Block {
  size_t size;
  const Origin* origin;
};

struct Traces {
  std::unordered_map<Address, Block, AddressHash> blocks;
  std::set<Origin> origins;  // they outlive their blocks, so that a free releases no object
  size_t size = 0;
  size_t peak = 0;
};

// What a call needs before its first line is charged to the caller.
bool has_begun(const KrFrame& frame) {
  const uint8_t opcode = frame.code->bytecode[2 * size_t{frame.position}];
  return opcode != KR_MAKE_CELL && opcode != KR_COPY_FREE_VARS && opcode != KR_RETURN_GENERATOR;
}

Origin present_origin(size_t frame_limit) {
  Origin origin;
  for (const KrFrame* frame = world().thread->frame; frame != nullptr; frame = frame->caller) {
    if (has_begun(*frame) && origin.depth++ < frame_limit) {
      const auto& code = static_cast<const Code&>(*frame->code);
      origin.lines.push_back(
          {code.parts.filename, std::max(span_at(code, frame->position).line, 0)});
    }
  }
  if (origin.depth == 0) {
    return {{{"<unknown>"_name, 0}}, 1};
  }
  return origin;
}

struct Tracer final : MemoryTracer {
  bool note_taken(uint32_t domain, uintptr_t address, size_t size) override try {
    if (is_reporting) {
      return true;
    }
    const Origin& origin = *traces.origins.insert(present_origin(frame_limit)).first;
    Block& block = traces.blocks[{domain, address}];
    traces.size += size - std::exchange(block, {size, &origin}).size;
    traces.peak = std::max(traces.peak, traces.size);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  void note_freed(uint32_t domain, uintptr_t address) override {
    if (const auto removed = traces.blocks.extract({domain, address})) {
      traces.size -= removed.mapped().size;
    }
  }

  Traces traces;
  size_t frame_limit = 1;
  bool is_reporting = false;  // a snapshot leaves its own memory out of the next
};

// Never destroyed, since objects may die as the process exits.
Tracer& tracer() {
  static auto* const only = new Tracer;
  return *only;
}

bool is_tracing() {
  return world().memory_tracer != nullptr;
}

// Releasing a file's name comes back to the tracer, which must be whole by then.
void clear_traces() {
  const Traces former = std::exchange(tracer().traces, {});
}

Status start(Thread& thread, std::optional<int64_t> given) {
  const int64_t frame_limit = given.value_or(1);
  if (frame_limit < 1 || frame_limit > kMostTracedFrames) {
    return raise(thread, ValueError, "the number of frames must be in range [1; {}]",
                 kMostTracedFrames);
  }
  start_tracing_memory(frame_limit);
  return Ok;
}

Ref describe_origin(Thread& thread, const Origin& origin) {
  RefVector lines;
  for (const Line& line : origin.lines) {
    lines.push_back(KR_TRY(make_tuple(thread, {line.file, Value::from_small_int(line.number)})));
  }
  return make_tuple(thread, lines);
}

// No traced block is freed meanwhile, since all that this releases is its own.
Ref describe_blocks(Thread& thread) try {
  Ref list = KR_TRY(make_list(thread, {}));
  std::unordered_map<const Origin*, Ref> described;
  for (const auto& [address, block] : tracer().traces.blocks) {
    Ref& lines = described[block.origin];
    if (!lines) {
      lines = KR_TRY(describe_origin(thread, *block.origin));
    }
    const Ref size = KR_TRY(make_unsigned(thread, block.size));
    const Value depth = Value::from_small_int(static_cast<int64_t>(block.origin->depth));
    const Value domain = Value::from_small_int(address.domain);
    KR_TRY(list_append(thread, list, KR_TRY(make_tuple(thread, {domain, size, lines, depth}))));
  }
  return list;
} catch (const std::bad_alloc&) {
  return no_memory(thread);
}

Ref list_traces(Thread& thread) {
  tracer().is_reporting = true;
  Ref list = describe_blocks(thread);
  tracer().is_reporting = false;
  return list;
}

Ref origin_of(Thread& thread, Value object) {
  if (!object.is_heap()) {
    return None;
  }
  const size_t prefix = (object.object()->flags & kHasLink) != 0 ? sizeof(GcLink) : 0;
  const auto& blocks = tracer().traces.blocks;
  const auto found = blocks.find({0, object.bits - prefix});
  return found != blocks.end() ? describe_origin(thread, *found->second.origin) : Ref(None);
}

Ref traced_memory(Thread& thread) {
  const size_t peak = tracer().traces.peak;
  const Ref size = KR_TRY(make_unsigned(thread, tracer().traces.size));
  return make_tuple(thread, {size, KR_TRY(make_unsigned(thread, peak))});
}

// It leaves out what the containers and the C library add to each node.
size_t own_memory() {
  const Traces& traces = tracer().traces;
  size_t size = sizeof traces + traces.blocks.bucket_count() * sizeof(void*) +
                traces.blocks.size() * (sizeof(Address) + sizeof(Block));
  for (const Origin& origin : traces.origins) {
    size += sizeof origin + origin.lines.capacity() * sizeof(Line);
  }
  return size;
}

KR_BUILTIN_MODULE(_tracemalloc, module) {
  module.function("start(nframe=1, /)",
                  "Start to trace memory, keeping so many frames for each block.", named<start>);
  module.function("stop()", "Stop tracing, and clear the traces.", named<stop_tracing_memory>);
  module.function("is_tracing()", "Return whether memory is being traced.", named<is_tracing>);
  module.function("clear_traces()", "Forget the blocks traced so far.", named<clear_traces>);
  module.function("get_traceback_limit()", "Return how many frames each block keeps.",
                  [] { return tracer().frame_limit; });
  module.function("get_traced_memory()", "Return the traced blocks' size in bytes, and its peak.",
                  named<traced_memory>);
  module.function("reset_peak()", "Make the present size the peak.",
                  [] { tracer().traces.peak = tracer().traces.size; });
  module.function("get_tracemalloc_memory()", "Return about how many bytes the traces take.",
                  named<own_memory>);
  module.function("_get_traces()", "Return (domain, size, frames, depth) for each traced block.",
                  named<list_traces>);
  module.function("_get_object_traceback(obj, /)",
                  "Return the frames that allocated the object, or None.", named<origin_of>);
}

}  // namespace

void start_tracing_memory(size_t frame_limit) {
  if (!is_tracing()) {
    tracer().frame_limit = frame_limit;
    set_memory_tracer(&tracer());
    update_all_tracing();
  }
}

void stop_tracing_memory() {
  if (is_tracing()) {
    set_memory_tracer(nullptr);
    update_all_tracing();
    clear_traces();
  }
}

}  // namespace krait
