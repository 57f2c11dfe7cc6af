// Passes each of libFuzzer's inputs to the function of targets.py that KRAIT_FUZZ_TARGET names.
#include <krait/embed.h>

#include <cstdio>
#include <cstdlib>

namespace {

// Never destroyed, since libFuzzer ends the process from inside its loop.
const krait::Any* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  krait::Interpreter::Options options;
  options.flags = "I";
  static const auto* const python = new krait::Interpreter(options);
  python->eval("__import__('sys').path.insert")(0, KRAIT_FUZZ_FOLDER);
  python->exec("__import__('sys').dont_write_bytecode = True");
  const char* name = std::getenv("KRAIT_FUZZ_TARGET");
  target = new krait::Any(krait::import("targets").attribute("prepare")(name));
  return 0;
}

// A target catches the exceptions that bad input may raise, so any other is a finding.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    (*target)(krait::ByteString{std::string(reinterpret_cast<const char*>(data), size)});
  } catch (const krait::PythonError& error) {
    std::fprintf(stderr, "The target raised %s\n", error.what());
    std::abort();
  }
  return 0;
}
