// Runs Python inside a C++ program, which links to libkrait. docs/embedding.md is the tutorial.
#pragma once

#include <krait/abi/core.h>
#include <krait/abi/launch.h>
#include <krait/extension.h>

#include <filesystem>
#include <vector>

namespace krait {

// The runtime, of which a process has one in its life. The thread that makes it has the GIL, and
// must be the one to destroy it. A Python value that outlives it may only be destroyed.
class Interpreter {
 public:
  struct Options {
    std::vector<std::string> arguments{""};  // sys.argv
    std::string flags;                       // the letters of the launcher's options, such as "I"
    std::vector<std::string> x_options;
    std::string backend;  // a plugin, or a backend as `--eval` takes it; by default, the launcher's
    std::string prefix;   // where Krait is; by default, where libkrait is
  };

  Interpreter() : Interpreter(Options()) {}

  // Throws std::runtime_error if the runtime does not start.
  explicit Interpreter(Options options) : options_(std::move(options)) {
    if (options_.prefix.empty()) {
      options_.prefix = std::filesystem::canonical(kr_library_file()).parent_path().parent_path();
    }
    kr_add_plugin_folder((options_.prefix + "/lib/krait/plugins").c_str());
    for (const KrRequirement& need :
         {KrRequirement{KR_LAUNCH_SERVICE, "runtime", reinterpret_cast<const void**>(&service_)},
          require_objects(), require_runtime()}) {
      const char* provider = kr_host()->provider_of(need.service.id, need.default_provider);
      *need.table = kr_host()->find_service(provider, &need.service);
      if (*need.table == nullptr) {
        throw std::runtime_error(kr_host()->last_error());
      }
    }
    if (options_.backend.empty()) {
      options_.backend = kr_host()->load("eval_jit") != nullptr ? "eval_jit" : "eval_quicken";
    }
    describe_launch();
    thread_ = service_->start(&launch_);
    if (thread_ == nullptr) {
      throw std::runtime_error("Krait did not start, and has given the reason on stderr");
    }
    or_throw(*thread_, intern_static_names(*thread_));
  }

  Interpreter(const Interpreter&) = delete;

  // Waits for Python's threads, runs `atexit` and flushes the streams.
  ~Interpreter() { service_->finish(thread_); }

  Any main() const { return import("__main__"); }

  // These run statements, or an expression, in `__main__`.
  void exec(std::string_view source) const { run("exec", source); }
  Any eval(std::string_view source) const { return run("eval", source); }

  // A new, empty module, which Python code can import.
  Extension add_module(std::string_view name) const {
    const Any module = Any(builtin_type(KR_KIND_MODULE))(name);
    import("sys").attribute("modules").attribute("__setitem__")(name, module);
    return Extension(module);
  }

 private:
  Any run(const char* function, std::string_view source) const {
    return import("builtins").attribute(function)(source, main().attribute("__dict__"));
  }

  KrStringList keep(const std::vector<std::string>& strings) {
    std::vector<const char*>& pointers = lists_.emplace_back();
    for (const std::string& each : strings) {
      pointers.push_back(each.c_str());
    }
    return {pointers.data(), pointers.size()};
  }

  void describe_launch() {
    executable_ = options_.prefix + "/bin/krait";
    module_folders_ = {options_.prefix + "/lib/krait/modules"};
    launch_.size = sizeof launch_;
    launch_.program = "";
    launch_.arguments = keep(options_.arguments);
    launch_.original_arguments = launch_.arguments;
    launch_.executable = executable_.c_str();
    launch_.backend = options_.backend.c_str();
    launch_.module_folders = keep(module_folders_);
    launch_.x_options = keep(options_.x_options);
    launch_.prefix = options_.prefix.c_str();
    launch_.flags = options_.flags.c_str();
  }

  Options options_;
  std::string executable_;
  std::vector<std::string> module_folders_;
  std::vector<std::vector<const char*>> lists_;
  KrLaunch launch_{};
  const KrLaunchService* service_ = nullptr;
  Thread* thread_ = nullptr;
};

}  // namespace krait
