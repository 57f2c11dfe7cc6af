// `sys.monitoring`. A tool names the events that it wants, everywhere or in one code object, and
// may switch each off where it occurs. While any tool wants any event, every thread is traced.
#include <bit>
#include <unordered_set>

#include "tracing/tracing.h"

namespace krait {
namespace {

using Events = uint32_t;  // a bit for each KrTraceEvent

constexpr const char* kEventNames[] = {"PY_START",
                                       "PY_RESUME",
                                       "PY_RETURN",
                                       "PY_YIELD",
                                       "CALL",
                                       "LINE",
                                       "INSTRUCTION",
                                       "JUMP",
                                       "BRANCH_LEFT",
                                       "BRANCH_RIGHT",
                                       "STOP_ITERATION",
                                       "RAISE",
                                       "EXCEPTION_HANDLED",
                                       "PY_UNWIND",
                                       "PY_THROW",
                                       "RERAISE",
                                       "C_RETURN",
                                       "C_RAISE",
                                       "BRANCH"};
constexpr size_t kEventCount = std::size(kEventNames);
constexpr int64_t kToolCount = 6;

constexpr Events bit(size_t event) {
  return Events{1} << event;
}

constexpr Events kLocalEvents = bit(KR_TRACE_STOP_ITERATION + 1) - 1;
constexpr Events kAfterCall = bit(KR_TRACE_NATIVE_RETURN) | bit(KR_TRACE_NATIVE_RAISE);
constexpr Events kBranches = bit(KR_TRACE_BRANCH_LEFT) | bit(KR_TRACE_BRANCH_RIGHT);
constexpr Events kEitherBranch = bit(kEventCount - 1);

struct Tool {
  KrValue name;  // owned, like the callbacks; null if the tool is free
  KrValue callbacks[kEventCount];
  Events events;
  size_t watched_codes;  // how many have local events
  uint64_t epoch;        // what code objects keep from an earlier one has lapsed
};

Tool tools[kToolCount];
uint32_t listening_tools = 0;  // a bit for each that wants any event
uint64_t restarts = 0;
Value disable;
Value missing;

void find_listening_tools() {
  listening_tools = 0;
  for (size_t tool = 0; tool < kToolCount; ++tool) {
    listening_tools |= tools[tool].events != 0 || tools[tool].watched_codes != 0 ? bit(tool) : 0;
  }
}

// What is kept with a code object.
struct Watch : KrCodeExtra {
  Events events[kToolCount]{};
  uint64_t epochs[kToolCount]{};
  std::unordered_set<uint64_t> disabled;
  uint64_t restart = 0;

  Events events_of(size_t tool) const {
    return epochs[tool] == tools[tool].epoch ? events[tool] : 0;
  }

  void set_events(size_t tool, Events wanted) {
    tools[tool].watched_codes += (wanted != 0 ? 1 : 0) - (events_of(tool) != 0 ? 1 : 0);
    events[tool] = wanted;
    epochs[tool] = tools[tool].epoch;
  }
};

void destroy_watch(KrCodeExtra* extra) {
  const std::unique_ptr<Watch> watch(static_cast<Watch*>(extra));
  for (size_t tool = 0; tool < kToolCount; ++tool) {
    watch->set_events(tool, 0);
  }
  find_listening_tools();
}

KR_ALWAYS_INLINE Watch& watch_of(KrCode& code) {
  KrCodeExtra*& monitors = static_cast<Code&>(code).monitors;
  if (monitors == nullptr) {
    monitors = new Watch{{.destroy = destroy_watch}};
  }
  Watch& watch = *static_cast<Watch*>(monitors);
  if (std::exchange(watch.restart, restarts) != restarts) {
    watch.disabled.clear();
  }
  return watch;
}

void note_change_of_events() {
  find_listening_tools();
  update_all_tracing();
}

// False if the tool does not want the event here, or no longer does.
Result<bool> call_tool(PythonThread& thread, size_t tool, KrTraceEvent event, Items values,
                       Watch& watch) {
  // What follows a call is switched on and off with it.
  const size_t governing = (bit(event) & kAfterCall) != 0 ? KR_TRACE_CALL : event;
  const KrFrame& frame = *thread.frame;
  const Value callback = tools[tool].callbacks[event];
  // A callback for BRANCH switches off both ways at once.
  const bool hears_both_ways =
      (bit(event) & kBranches) != 0 && callback == tools[tool].callbacks[kEventCount - 1];
  const uint64_t place = uint64_t{frame.position} << 32 | (tools[tool].epoch & 0xffffff) << 8 |
                         tool << 5 | (hears_both_ways ? kEventCount - 1 : governing);
  if (((tools[tool].events | watch.events_of(tool)) & bit(governing)) == 0 ||
      watch.disabled.contains(place)) {
    return false;
  }
  if (!callback) {
    return event == KR_TRACE_CALL;  // the tool may still want to hear how the call ends
  }
  Value arguments[4] = {*frame.code, Value::from_small_int(2 * int64_t{frame.position})};
  const size_t first = event == KR_TRACE_LINE ? 1 : 2;
  std::ranges::transform(values, arguments + first,
                         [](Value each) { return each.or_else(missing); });
  if (KR_TRY(call_watcher(thread, callback, event, {arguments, first + values.size()})) !=
      disable) {
    return true;
  }
  if ((bit(event) & kLocalEvents) == 0) {
    replace(tools[tool].callbacks[event], {});
    return raise(thread, ValueError, "Cannot disable {} events. Callback removed.",
                 kEventNames[event]);
  }
  watch.disabled.insert(place);
  return false;
}

// ---- The module's functions ----

Tool* find_tool(Thread& thread, int64_t number, bool must_be_in_use = false) {
  if (number < 0 || number >= kToolCount) {
    raise(thread, ValueError, "invalid tool {} (must be between 0 and 5)", number);
    return nullptr;
  }
  if (must_be_in_use && !Value(tools[number].name)) {
    raise(thread, ValueError, "tool {} is not in use", number);
    return nullptr;
  }
  return &tools[number];
}

Status use_tool(Thread& thread, int64_t number, Value name) {
  Tool& tool = *KR_TRY(find_tool(thread, number));
  if (!name.is_str()) {
    return raise(thread, ValueError, "tool name must be a str");
  }
  if (Value(tool.name)) {
    return raise(thread, ValueError, "tool {} is already in use", number);
  }
  replace(tool.name, name);
  return Ok;
}

void clear(Tool& tool) {
  tool.events = 0;
  tool.watched_codes = 0;
  ++tool.epoch;
  note_change_of_events();
  for (KrValue& callback : tool.callbacks) {
    replace(callback, {});
  }
}

template <bool kFrees>
Status clear_tool(Thread& thread, int64_t number) {
  Tool& tool = *KR_TRY(find_tool(thread, number));
  clear(tool);
  if (kFrees) {
    replace(tool.name, {});
  }
  return Ok;
}

Ref register_callback(Thread& thread, int64_t number, int64_t event, Value function) {
  Tool& tool = *KR_TRY(find_tool(thread, number));
  if (std::popcount(static_cast<uint64_t>(event)) != 1) {
    return raise(thread, ValueError, "The callback can only be set for one event at a time");
  }
  const size_t index = std::countr_zero<uint64_t>(event);
  if (index >= kEventCount) {
    return raise(thread, ValueError, "invalid event {}", event);
  }
  KR_TRY(audit(thread, {"sys.monitoring.register_callback"_name, function}));
  const Value callback = function.is_none() ? Value() : function;
  const Ref previous = tool.callbacks[index];
  start_trace_epoch();
  const Events affected = event | (event == kEitherBranch ? kBranches : 0);
  for (size_t each = 0; each < kEventCount; ++each) {
    if ((affected & bit(each)) != 0) {
      replace(tool.callbacks[each], callback);
    }
  }
  return previous ? Value(previous) : None;
}

Result<Events> events_from(Thread& thread, int64_t given, Events allowed, const char* kind) {
  if ((given & kAfterCall) != 0 &&
      (given & (kAfterCall | bit(KR_TRACE_CALL))) != (kAfterCall | bit(KR_TRACE_CALL))) {
    return raise(thread, ValueError, "cannot set C_RETURN or C_RAISE events independently");
  }
  const int64_t events = (given & ~int64_t{kAfterCall | kEitherBranch}) |
                         ((given & kEitherBranch) != 0 ? kBranches : 0);
  if ((events & ~int64_t{allowed}) != 0) {
    return raise(thread, ValueError, "invalid {}event set {}", kind, given);
  }
  return static_cast<Events>(events);
}

Status set_events(Thread& thread, int64_t number, int64_t given) {
  const Events events = KR_TRY(events_from(thread, given, bit(kEventCount) - 1, ""));
  KR_TRY(find_tool(thread, number, true))->events = events;
  note_change_of_events();
  return Ok;
}

Status set_local_events(Thread& thread, int64_t number, Code& code, int64_t given) {
  const Events events = KR_TRY(events_from(thread, given, kLocalEvents, "local "));
  KR_TRY(find_tool(thread, number, true));
  watch_of(code).set_events(number, events);
  note_change_of_events();
  return Ok;
}

Ref tools_by_event(Thread& thread) {
  Ref dict = KR_TRY(make_dict(thread));
  for (size_t event = 0; event < kEventCount; ++event) {
    int64_t users = 0;
    for (size_t tool = 0; tool < kToolCount; ++tool) {
      users |= (tools[tool].events >> event & 1) << tool;
    }
    if (users != 0) {
      KR_TRY(dict_set(thread, dict, KR_TRY(intern(thread, kEventNames[event])),
                      Value::from_small_int(users)));
    }
  }
  return dict;
}

Status define_names(const Builder& module) {
  Thread& thread = module.thread();
  const Ref events = KR_TRY(make_namespace(thread));
  KR_TRY(set_attribute(thread, events, "NO_EVENTS"_name, Value::from_small_int(0)));
  for (size_t event = 0; event < kEventCount; ++event) {
    KR_TRY(set_attribute(thread, events, KR_TRY(intern(thread, kEventNames[event])),
                         Value::from_small_int(bit(event))));
  }
  disable = KR_TRY(call(thread, builtin_type(KR_KIND_OTHER), {})).leak();
  missing = KR_TRY(call(thread, builtin_type(KR_KIND_OTHER), {})).leak();
  module.attribute("events", events);
  module.attribute("DISABLE", disable);
  module.attribute("MISSING", missing);
  module.attribute("DEBUGGER_ID", 0);
  module.attribute("COVERAGE_ID", 1);
  module.attribute("PROFILER_ID", 2);
  module.attribute("OPTIMIZER_ID", 5);
  return Ok;
}

}  // namespace

bool is_monitoring() {
  return listening_tools != 0;
}

uint32_t events_for_tools(const KrCode& code) {
  const auto* watch = static_cast<const Watch*>(static_cast<const Code&>(code).monitors);
  Events events = 0;
  for (size_t tool = 0; tool < kToolCount; ++tool) {
    events |= tools[tool].events | (watch != nullptr ? watch->events_of(tool) : 0);
  }
  return events | ((events & bit(KR_TRACE_CALL)) != 0 ? kAfterCall : 0);
}

void stop_monitoring() {
  for (Tool& tool : tools) {
    clear(tool);
  }
}

Result<bool> tell_tools(PythonThread& thread, KrTraceEvent event, Items values) {
  Watch& watch = watch_of(*thread.frame->code);
  bool is_wanted = false;
  // From the highest down. A callback may change which of the others listen.
  for (size_t tool = kToolCount; (listening_tools & (bit(tool) - 1)) != 0;) {
    tool = std::bit_width(listening_tools & (bit(tool) - 1)) - 1;
    is_wanted |= KR_TRY(call_tool(thread, tool, event, values, watch));
  }
  return is_wanted;
}

Ref make_monitoring(Thread& thread) {
  Ref result = KR_TRY(make_module(thread, "sys.monitoring"_name));
  const Builder module(thread, result);
  KR_TRY(define_names(module));
  module.function("use_tool_id(tool_id, name, /)", "Claim a tool's number.", named<use_tool>);
  module.function("clear_tool_id(tool_id, /)", "Drop a tool's events and callbacks.",
                  named<clear_tool<false>>);
  module.function("free_tool_id(tool_id, /)", "Clear a tool, and give up its number.",
                  named<clear_tool<true>>);
  module.function("get_tool(tool_id, /)", "Return a tool's name, or None.",
                  [](Thread& thread, int64_t number) -> Ref {
                    const Value name = KR_TRY(find_tool(thread, number))->name;
                    return name ? name : None;
                  });
  module.function("register_callback(tool_id, event, func, /)",
                  "Set a tool's function for one event, and return the last.",
                  named<register_callback>);
  module.function("set_events(tool_id, event_set, /)",
                  "Set the events that a tool wants everywhere.", named<set_events>);
  module.function("get_events(tool_id, /)", "Return those events.",
                  [](Thread& thread, int64_t number) -> Result<Events> {
                    return KR_TRY(find_tool(thread, number))->events;
                  });
  module.function("set_local_events(tool_id, code, event_set, /)",
                  "Set the events that a tool wants in one code object.", named<set_local_events>);
  module.function("get_local_events(tool_id, code, /)", "Return those events.",
                  [](Thread& thread, int64_t number, Code& code) -> Result<Events> {
                    KR_TRY(find_tool(thread, number));
                    return watch_of(code).events_of(number);
                  });
  module.function("restart_events()", "Switch on all that callbacks have switched off.", [] {
    ++restarts;
    start_trace_epoch();
  });
  module.function("_all_events()", nullptr, named<tools_by_event>);
  return result;
}

}  // namespace krait
