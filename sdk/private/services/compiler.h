// The service "compiler": source in, a code object out. Only plugins with one layout id meet here,
// so C++ types may cross.
#pragma once

#include <krait/abi/symtable.h>
#include <krait/conveniences.h>

#include <memory>
#include <optional>
#include <string>

namespace krait {

struct SyntaxService;

inline KrText text_from(std::string_view text) {
  return {text.data(), text.size()};
}

inline std::string_view view_of(KrText text) {
  return {text.data, text.size};
}

struct Source {
  std::string_view text;
  bool is_bytes;  // as in a file, so it may declare its encoding
  Value filename;
  bool is_script = false;  // the file that the command line names
};

// What `compile` can be told.
struct CompileRequest {
  KrCompileMode mode = KR_MODE_EXEC;
  uint32_t flags = 0;
  int32_t optimize = -1;  // as the command line says
  int32_t feature_version = 0;
};

// What the compiler needs of the runtime in order to complain.
struct CompilerReports {
  // Issues a warning about a line that is not running.
  Status (*show_warning)(Thread& thread, Value category, Value message, Value filename,
                         int32_t line);
  // Reads the file again. Empty if that fails.
  std::string (*line_of_file)(Thread& thread, Value filename, int64_t number);
};

// One compilation, and the table through which its stages reach Python.
struct Compilation : KrCompileHost {
  Compilation(const KrCompileHost& table, Thread& thread, const Source& source,
              const KrCompileOptions& options)
      : KrCompileHost(table), thread(thread), source(source), options(options) {}
  virtual ~Compilation() = default;

  // The first two stages. Null on failure.
  virtual KrAstMod* parse() = 0;
  virtual const KrScopeTable* analyze(KrAstMod& tree) = 0;

  // The text of a str that stays alive until the end; or none, if `str` is null.
  virtual KrText keep_text(Ref str) = 0;
  // The constant that stands for `value`, whose items must be such constants already.
  virtual Value keep_constant(Ref value) = 0;

  Thread& thread;
  Source source;  // once decoded, the decoded text
  KrCompileOptions options;
};

struct CompilerService {
  KrService service;
#define KR_FUNCTION(result, name, parameters, arguments) result(*name) parameters;
#include <services/compiler.def>
#undef KR_FUNCTION
};

#define KR_COMPILER_SERVICE \
  { "compiler", 1, sizeof(krait::CompilerService) }

#ifdef KRAIT_PROVIDES_COMPILER

#define KR_FUNCTION(result, name, parameters, arguments) result name parameters;

#else

inline const CompilerService* compiler_service = nullptr;
inline KrRequirement require_compiler() {
  return {KR_COMPILER_SERVICE, "compiler", reinterpret_cast<const void**>(&compiler_service)};
}
#define KR_FUNCTION(result, name, parameters, arguments) \
  inline result name parameters {                        \
    return compiler_service->name arguments;             \
  }

#endif

#include <services/compiler.def>
#undef KR_FUNCTION

}  // namespace krait
