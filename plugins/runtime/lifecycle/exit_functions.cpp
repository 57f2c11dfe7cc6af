// The module `atexit`.
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"

namespace krait {
namespace {

struct ExitFunction {
  Ref function;
  Ref arguments;  // with the keywords' values
  Ref keywords;
};

using ExitFunctions = std::vector<ExitFunction, ReferenceAllocator<ExitFunction>>;

// Never destroyed, since the objects in it must not be released once the runtime has ended.
ExitFunctions& exit_functions = *new ExitFunctions;

Ref add(Thread& thread, Value function, Arguments arguments) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "the first argument must be callable");
  }
  const Items all(arguments.data(), arguments.size() + keyword_count(arguments));
  exit_functions.push_back({function, KR_TRY(make_tuple(thread, all)), arguments.keywords});
  return function;
}

// A comparison may register or remove functions.
Status remove(Thread& thread, Value function) {
  for (const ExitFunction& each : std::vector(exit_functions)) {
    if (KR_TRY(equals(thread, each.function, function))) {
      std::erase_if(exit_functions,
                    [&](const ExitFunction& other) { return other.function == each.function; });
    }
  }
  return Ok;
}

void clear() {
  std::exchange(exit_functions, {});
}

// A forked worker of `multiprocessing` starts with `_clear`, and ends with `_run_exitfuncs` and
// `os._exit`, which would lose whatever it had written to files that are still open.
bool is_called_by_forked_worker(const Thread& thread) {
  const Value name =
      thread.frame != nullptr ? find_name(thread.frame->globals, "__name__"_name) : Value();
  const auto is = [&](Value wanted) { return name.as<Str>().has_same_text(wanted.as<Str>()); };
  return name.is_str() &&
         (is("multiprocessing.popen_fork"_name) || is("multiprocessing.forkserver"_name));
}

void clear_on_request(Thread& thread) {
  clear();
  if (is_called_by_forked_worker(thread)) {
    mark_inherited_objects();
  }
}

void run_on_request(Thread& thread) {
  run_exit_functions(thread);
  if (is_called_by_forked_worker(thread)) {
    end_forked_worker(thread);
  }
}

}  // namespace

void run_exit_functions(Thread& thread) {
  for (ExitFunctions left = exit_functions; !left.empty(); left.pop_back()) {
    const auto& [function, arguments, keywords] = left.back();
    const Items all = tuple_items(arguments);
    const size_t named = keywords ? tuple_items(keywords).size() : 0;
    if (!call(thread, function, {all.data(), all.size() - named, keywords})) {
      report_failure_of(thread, "Exception ignored in atexit callback {!r}", function);
    }
  }
  clear();
}

KR_BUILTIN_MODULE(atexit, module) {
  module.function("register(func, /, *args, **kwargs)",
                  "Have func called with these arguments at exit, and return it.", named<add>);
  module.function("unregister(func, /)", "Forget every registration of func.", named<remove>);
  module.function("_run_exitfuncs()", "Call the functions now, last first, and forget them.",
                  named<run_on_request>);
  module.function("_clear()", "Forget all functions.", named<clear_on_request>);
  module.function("_ncallbacks()", "Return how many functions are registered.",
                  [] { return exit_functions.size(); });
}

}  // namespace krait
