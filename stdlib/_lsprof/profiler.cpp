// The module `_lsprof`, behind `cProfile`. It times calls as a tool of `sys.monitoring`.
#include <krait/module.h>

#include <chrono>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace krait {
namespace {

constexpr Value kToolNumber = Value::from_small_int(2);

Value entry_type;
Value call_entry_type;

struct Times {
  int64_t calls = 0;
  int64_t recursive_calls = 0;
  double total = 0;  // with what it called; a recursive call is not counted twice
  double own = 0;
  int64_t depth = 0;

  void finish_call(double elapsed, double in_callees) {
    ++calls;
    own += elapsed - in_callees;
    if (--depth == 0) {
      total += elapsed;
    } else {
      ++recursive_calls;
    }
  }
};

struct Function {
  explicit Function(Value label) : label(label) {}

  Ref label;  // a code object, or a str for a native function
  Times times;
  std::unordered_map<const Function*, Times> callees;
};

struct Call {
  Function* function;
  Times* from_caller;
  double start;
  double in_callees = 0;
};

struct NativeLabel {
  Ref native;  // so that no other object gets its address
  Ref label;
};

// The accounts that a call is charged to, which take up to three searches to find.
struct Edge {
  const Function* caller = nullptr;  // null if callees are not counted
  Value callee;                      // a key of `functions` or of `native_labels`
  Function* function = nullptr;
  Times* from_caller = nullptr;
};

struct Profiler : Object {
  static constexpr int kEdgeBits = 10;

  Ref timer;  // null for the system's clock
  double unit = 0;
  std::optional<int64_t> first_tick;
  bool counts_callees = true;
  bool counts_natives = true;
  bool is_enabled = false;
  bool is_in_timer = false;
  std::unordered_map<uint64_t, Function> functions;  // by their labels, which are unique objects
  std::unordered_map<uint64_t, NativeLabel> native_labels;
  std::vector<Edge> recent_edges = std::vector<Edge>(size_t{1} << kEdgeBits);
  std::vector<Call> calls;

  void traverse(Visitor& visit) { visit(timer); }

  Function* caller() const {
    return counts_callees && !calls.empty() ? calls.back().function : nullptr;
  }

  // The one place for a call from the current caller. It may hold another edge.
  Edge& recent_edge_to(Value callee) {
    constexpr uint64_t kScatter = 0x9e3779b97f4a7c15;
    const uint64_t key = callee.bits + 3 * reinterpret_cast<uintptr_t>(caller());
    return recent_edges[key * kScatter >> (64 - kEdgeBits)];
  }

  bool leads_to(const Edge& edge, Value callee) const {
    return edge.callee == callee && edge.caller == caller();
  }

  Edge find_edge(Value callee, Value label) {
    Function& function = functions.try_emplace(label.bits, label).first->second;
    Function* const from = caller();
    return {from, callee, &function, from != nullptr ? &from->callees[&function] : nullptr};
  }

  void start_call(const Edge& edge, double start) {
    ++edge.function->times.depth;
    if (edge.from_caller != nullptr) {
      ++edge.from_caller->depth;
    }
    calls.push_back({edge.function, edge.from_caller, start});
  }
};

// Ticks count from the first, since a large number of them would lose its last digits in a double.
Result<double> read_timer(Thread& thread, Profiler& self) {
  const Ref reading = KR_TRY(call(thread, Ref(self.timer), {}));
  const double unit = self.unit > 0 ? self.unit : 1;
  if (!reading.is_int()) {
    return KR_TRY(to_double(thread, reading)) * unit;
  }
  const int64_t tick = KR_TRY(to_int64(thread, reading));
  self.first_tick = self.first_tick.value_or(self.unit > 0 ? tick : 0);
  return static_cast<double>(__int128_t{tick} - *self.first_tick) * unit;
}

// A failing timer must not disturb the program.
double now(Thread& thread, Profiler& self) {
  if (!self.timer) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }
  self.is_in_timer = true;
  Result<double> time = read_timer(thread, self);
  self.is_in_timer = false;
  if (!time.ok()) {
    report_unraisable(thread, "Exception ignored while calling _lsprof timer"_name);
  }
  return time.value();
}

void enter_at(Profiler& self, Value label, double start) {
  Edge& edge = self.recent_edge_to(label);
  if (!self.leads_to(edge, label)) {
    edge = self.find_edge(label, label);
  }
  self.start_call(edge, start);
}

void enter(Thread& thread, Profiler& self, Value code) {
  enter_at(self, code, now(thread, self));
}

void leave(Thread& thread, Profiler& self) {
  const double end = now(thread, self);
  if (self.calls.empty()) {
    return;
  }
  const Call ended = self.calls.back();
  self.calls.pop_back();
  ended.function->times.finish_call(end - ended.start, ended.in_callees);
  if (ended.from_caller != nullptr) {
    ended.from_caller->finish_call(end - ended.start, ended.in_callees);
  }
  if (!self.calls.empty()) {
    self.calls.back().in_callees += end - ended.start;
  }
}

bool is_descriptor(Value callable) {
  return std::string_view(type_name(type_of(callable))) == "method_descriptor";
}

bool is_counted_native(const Profiler& self, Value callable) {
  if (!self.counts_natives || callable.has_exact_kind(KR_KIND_FUNCTION)) {
    return false;
  }
  const std::string_view type = type_name(type_of(callable));
  return type == "builtin_function_or_method" || type == "method_descriptor";
}

Ref remember_label(Thread& thread, Profiler& self, Value native, Value text) {
  Ref label = KR_TRY(intern(thread, KR_TRY(str_text(thread, text))));
  if (native) {
    self.native_labels.try_emplace(native.bits, NativeLabel{native, label});
  }
  return label;
}

// "<built-in method builtins.len>", or "<method 'append' of 'list' objects>". A bound method is
// remembered only by its descriptor, so that its object is not kept alive.
Ref label_of_native(Thread& thread, Profiler& self, Value callable) {
  if (const auto known = self.native_labels.find(callable.bits);
      known != self.native_labels.end()) {
    return known->second.label;
  }
  const Ref name = KR_TRY(get_attribute(thread, callable, "__name__"_name));
  const Ref module = KR_TRY(find_attribute(thread, callable, "__module__"_name));
  if (module.is_str()) {
    return remember_label(thread, self, callable,
                          KR_TRY(format(thread, "<built-in method {}.{}>", module, name)));
  }
  const Ref bound_to = KR_TRY(find_attribute(thread, callable, "__self__"_name));
  if (bound_to.is_absent()) {
    return remember_label(thread, self, callable, KR_TRY(repr_of(thread, callable)));
  }
  const Ref method = KR_TRY(find_attribute(thread, type_of(bound_to), name));
  if (method.is_absent() || bound_to.is_none()) {
    return remember_label(thread, self, Value(),
                          KR_TRY(format(thread, "<built-in method {}>", name)));
  }
  if (const auto known = self.native_labels.find(method.bits);
      known != self.native_labels.end() && is_descriptor(method)) {
    return known->second.label;
  }
  return remember_label(thread, self, is_descriptor(method) ? Value(method) : Value(),
                        KR_TRY(repr_of(thread, method)));
}

Status enter_if_native(Thread& thread, Profiler& self, Value /*code*/, Value /*offset*/,
                       Value callable) {
  if (!is_counted_native(self, callable)) {
    return Ok;
  }
  const double start = now(thread, self);
  if (const Edge& edge = self.recent_edge_to(callable); self.leads_to(edge, callable)) {
    self.start_call(edge, start);
    return Ok;
  }
  const Ref label = KR_TRY(label_of_native(thread, self, callable));
  if (self.native_labels.contains(callable.bits)) {
    self.start_call(self.recent_edge_to(callable) = self.find_edge(callable, label), start);
  } else {
    enter_at(self, label, start);
  }
  return Ok;
}

// With `is_on` false, the callbacks are taken away.
Status connect(Thread& thread, Profiler& self, bool is_on) {
  const Ref monitoring = KR_TRY(sys_attribute(thread, "monitoring"));
  if (!is_on) {
    return Status(
        static_cast<bool>(call_method(thread, "free_tool_id"_name, {monitoring, kToolNumber})));
  }
  if (!call_method(thread, "use_tool_id"_name, {monitoring, kToolNumber, "cProfile"_name})) {
    take_exception(thread);
    return raise(thread, ValueError, "Another profiling tool is already active");
  }
  const Ref events = KR_TRY(get_attribute(thread, monitoring, "events"_name));
  const std::pair<Value, Value> callbacks[] = {
      {"PY_START"_name, "_pystart_callback"_name},  {"PY_RESUME"_name, "_pystart_callback"_name},
      {"PY_THROW"_name, "_pystart_callback"_name},  {"PY_RETURN"_name, "_pyreturn_callback"_name},
      {"PY_YIELD"_name, "_pyreturn_callback"_name}, {"PY_UNWIND"_name, "_pyreturn_callback"_name},
      {"CALL"_name, "_ccall_callback"_name},        {"C_RETURN"_name, "_creturn_callback"_name},
      {"C_RAISE"_name, "_creturn_callback"_name}};
  int64_t all = 0;
  for (const auto& [name, method] : callbacks) {
    const Ref event = KR_TRY(get_attribute(thread, events, name));
    // Not through the instance: a subclass may use the same name for something else.
    const Ref own = KR_TRY(get_attribute(thread, native_type<Profiler>, method));
    const Ref callback = KR_TRY(call_method(thread, "__get__"_name, {own, Value(self)}));
    KR_TRY(
        call_method(thread, "register_callback"_name, {monitoring, kToolNumber, event, callback}));
    all |= KR_TRY(to_int64(thread, event));
  }
  KR_TRY(call_method(thread, "set_events"_name,
                     {monitoring, kToolNumber, Value::from_small_int(all)}));
  return Ok;
}

Status enable(Thread& thread, Profiler& self, std::optional<bool> callees,
              std::optional<bool> natives) {
  self.counts_callees = callees.value_or(self.counts_callees);
  self.counts_natives = natives.value_or(self.counts_natives);
  KR_TRY(connect(thread, self, true));
  self.is_enabled = true;
  return Ok;
}

Status disable(Thread& thread, Profiler& self) {
  if (self.is_in_timer) {
    return raise(thread, RuntimeError, "cannot disable profiler in external timer");
  }
  KR_TRY(std::exchange(self.is_enabled, false) ? connect(thread, self, false) : Ok);
  while (!self.calls.empty()) {
    leave(thread, self);
  }
  return Ok;
}

// `callees` is null for the entry of one callee.
Ref make_entry(Thread& thread, Value label, const Times& times, Value callees = {}) {
  const Ref values[] = {label,
                        Value::from_small_int(times.calls),
                        Value::from_small_int(times.recursive_calls),
                        KR_TRY(make_float(thread, times.total)),
                        KR_TRY(make_float(thread, times.own)),
                        callees};
  return make_struct_sequence(thread, callees ? entry_type : call_entry_type,
                              {values, callees ? 6U : 5U});
}

Ref statistics(Thread& thread, Profiler& self) {
  Ref entries = KR_TRY(make_list(thread, {}));
  for (const auto& [key, function] : self.functions) {
    const Ref callees = function.callees.empty() ? Ref(None) : KR_TRY(make_list(thread, {}));
    for (const auto& [callee, times] : function.callees) {
      KR_TRY(list_append(thread, callees, KR_TRY(make_entry(thread, callee->label, times))));
    }
    if (function.times.calls != 0) {
      KR_TRY(list_append(thread, entries,
                         KR_TRY(make_entry(thread, function.label, function.times, callees))));
    }
  }
  return entries;
}

void define_callbacks(const TypeBuilder& type) {
  type.method("_pystart_callback(self, code, offset, exception=None, /)", nullptr, named<enter>);
  type.method("_pyreturn_callback(self, code, offset, result, /)", nullptr, named<leave>);
  type.method("_ccall_callback(self, code, offset, callable, first, /)", nullptr,
              named<enter_if_native>);
  type.method("_creturn_callback(self, code, offset, callable, first, /)", nullptr,
              [](Thread& thread, Profiler& self, Value /*code*/, Value /*offset*/, Value callable) {
                if (is_counted_native(self, callable)) {
                  leave(thread, self);
                }
              });
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_lsprof, module) {
  using namespace krait;
  const Value fields[] = {"code"_name,      "callcount"_name,  "reccallcount"_name,
                          "totaltime"_name, "inlinetime"_name, "calls"_name};
  entry_type =
      make_struct_sequence_type(module.thread(), "_lsprof.profiler_entry", nullptr, {fields, 6}, 6);
  call_entry_type = make_struct_sequence_type(module.thread(), "_lsprof.profiler_subentry", nullptr,
                                              {fields, 5}, 5);
  module.attribute("profiler_entry", entry_type);
  module.attribute("profiler_subentry", call_entry_type);

  const TypeBuilder type =
      module.type<Profiler>("_lsprof.Profiler", "Times each call.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Profiler>(thread, cls); });
  type.special("__init__(self, /, timer=None, timeunit=0.0, subcalls=True, builtins=True)",
               [](Profiler& self, Value timer, std::optional<double> unit,
                  std::optional<bool> callees, std::optional<bool> natives) {
                 self.timer = timer.is_absent_or_none() ? Value() : timer;
                 self.unit = unit.value_or(0);
                 self.counts_callees = callees.value_or(true);
                 self.counts_natives = natives.value_or(true);
               });
  type.method("enable(self, /, subcalls=True, builtins=True)", "Start timing.", named<enable>);
  type.method("disable(self, /)", "Stop timing.", named<disable>);
  type.method("getstats(self, /)", "Return an entry for each function.", named<statistics>);
  type.method("clear(self, /)", "Forget all times.", [](Profiler& self) {
    self.calls.clear();
    self.recent_edges.assign(self.recent_edges.size(), {});
    // Both are empty before anything in them is released.
    const auto functions = std::exchange(self.functions, {});
    const auto labels = std::exchange(self.native_labels, {});
  });
  define_callbacks(type);
}
