// A backend that counts instructions by line. It leaves the work itself to `eval_switch`.
#include <krait/extension.h>

#include <map>
#include <vector>

namespace {

extern const KrBackend backend;
const KrInterpreterService* interpreter = nullptr;

// By file and line. It is never destroyed, since daemon threads may run on as the process exits.
auto& counts = *new std::map<std::pair<std::string, int32_t>, uint64_t>;

// What this backend keeps with a code object: the counter for each of its code units.
struct Counters : KrCodeExtra {
  std::vector<uint64_t*> by_position;
};

Counters& counters_of(KrCode& code) {
  for (KrCodeExtra* extra = code.extras; extra != nullptr; extra = extra->next) {
    if (extra->owner == &backend) {
      return *static_cast<Counters*>(extra);
    }
  }
  const std::string file = krait::Any(krait::Value(code)).attribute("co_filename").repr();
  std::vector<int32_t> lines(code.unit_count);
  krait::read_lines(&code, lines.data());
  std::vector<uint64_t*> by_position;
  for (const int32_t line : lines) {
    by_position.push_back(&counts[{file, line}]);
  }
  const auto destroy = [](KrCodeExtra* self) { delete static_cast<Counters*>(self); };
  code.extras = new Counters{{code.extras, &backend, destroy}, std::move(by_position)};
  return *static_cast<Counters*>(code.extras);
}

bool count(KrThread* thread, KrFrame* frame) {
  try {
    ++*counters_of(*frame->code).by_position[frame->position];
    return true;
  } catch (...) {
    krait::raise_cpp_exception(*thread);
    return false;
  }
}

KrValue statistics(KrThread* thread) {
  using Row = std::map<std::string, krait::Any>;
  try {
    std::map<std::string, std::vector<Row>> tables;
    for (const auto& [place, total] : counts) {
      if (total != 0) {
        tables["lines"].push_back({{"file", krait::Any::from(place.first)},
                                   {"line", krait::Any::from(place.second)},
                                   {"instructions", krait::Any::from(total)}});
      }
    }
    return krait::Any::from(tables).leak();
  } catch (...) {
    krait::raise_cpp_exception(*thread);
    return {KR_NULL_BITS};
  }
}

bool start(KrThread* thread) {
  return krait::intern_static_names(*thread).ok() && interpreter->start(thread);
}

KrEvent run(KrThread* thread, KrEvent event) {
  return interpreter->run(thread, event, &backend, count);
}

void reconsider(KrThread* thread) {
  interpreter->reconsider(thread, &backend);
}

const KrBackend backend{KR_EVAL_SERVICE, "lines", start, run, reconsider, statistics, nullptr};

const KrService* const provided[] = {&backend.service};
const KrRequirement required[] = {
    krait::require_objects(),
    krait::require_execution(),
    krait::require_runtime(),
    {KR_INTERPRETER_SERVICE, "eval_switch", reinterpret_cast<const void**>(&interpreter)}};

}  // namespace

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "eval_lines",
                                      .version = "1.0",
                                      .layout_id = 0,
                                      .provided = provided,
                                      .provided_count = std::size(provided),
                                      .required = required,
                                      .required_count = std::size(required),
                                      .connect = nullptr};
