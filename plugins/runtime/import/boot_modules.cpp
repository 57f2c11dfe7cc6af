#include "import/boot_modules.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

namespace krait {
namespace {

constexpr BootModule kBootModules[] = {
    {"_frozen_importlib", "importlib._bootstrap"},
    {"_frozen_importlib_external", "importlib._bootstrap_external"},
    {"_krait_startup"},
    {"_collections_abc"},
    {"_sitebuiltins"},
    {"abc"},
    {"codecs"},
    {"encodings", "encodings", true},
    {"encodings.aliases"},
    {"encodings.utf_8"},
    {"encodings.utf_8_sig"},
    {"genericpath"},
    {"importlib.machinery"},
    {"importlib.util"},
    {"io"},
    {"os"},
    {"posixpath"},
    {"runpy"},
    {"site"},
    {"stat"},
    {"zipimport"},
    // The library's examples of frozen modules.
    {"__hello__"},
    {"__phello__", "__phello__", true},
    {"__phello__.spam"}};

struct Search {
  uintptr_t address;
  std::string identity;
};

// A shared object's notes hold its build id, which is a digest of its contents.
int identify_owner(dl_phdr_info* object, size_t /*size*/, void* context) {
  auto& search = *static_cast<Search*>(context);
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  if (std::ranges::none_of(segments, [&](const ElfW(Phdr) & segment) {
        return search.address - (object->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
      })) {
    return 0;
  }
  for (const ElfW(Phdr) & segment : segments) {
    search.identity += std::to_string(segment.p_memsz);
    if (segment.p_type == PT_NOTE) {
      search.identity.append(reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr),
                             segment.p_filesz);
    }
  }
  return 1;
}

// A stage that wraps another depends on both, so every loaded one counts. Their host does too,
// since it folds constants.
void identify_if_stage(const KrPlugin* plugin, const char* /*file*/, void* context) {
  if (provides(*plugin, "parser") || provides(*plugin, "symtable") ||
      provides(*plugin, "codegen") || provides(*plugin, "compiler")) {
    static_cast<Search*>(context)->address = reinterpret_cast<uintptr_t>(plugin);
    dl_iterate_phdr(identify_owner, context);
  }
}

// The whole file, which stays mapped; or nothing. Only the parts that are read cost any memory.
std::string_view map_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return {};
  }
  struct stat status {};
  void* start = fstat(descriptor, &status) == 0
                    ? mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                    : MAP_FAILED;
  close(descriptor);
  return start != MAP_FAILED ? std::string_view(static_cast<char*>(start), status.st_size) : "";
}

// Zero if the bytes have run out.
uint32_t take_number(std::string_view& bytes) {
  uint32_t number = 0;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&number), sizeof number));
  return number;
}

std::string_view take_sized(std::string_view& bytes) {
  const uint32_t size = take_number(bytes);
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(taken.size());
  return taken;
}

// A module's marshalled code; or nothing. The file holds the compiler's token, and then the name
// and the code of each module. Each of those follows its size, and numbers take four bytes.
std::string_view find_compiled(std::string_view name) {
  static const std::string_view file =
      map_file(std::string(runtime.launch->prefix) + "/lib/krait/boot.bin");
  std::string_view rest = file;
  if (runtime.options.optimize != 0 || take_number(rest) != compiler_token()) {
    return {};
  }
  while (!rest.empty()) {
    const bool is_wanted = take_sized(rest) == name;
    const std::string_view code = take_sized(rest);
    if (is_wanted) {
      return code;
    }
  }
  return {};
}

Ref compile_from_library(Thread& thread, const BootModule& module) {
  std::string relative = module.source_name;
  std::ranges::replace(relative, '.', '/');
  const std::string path =
      runtime.library + "/" + relative + (module.is_package ? "/__init__.py" : ".py");
  const std::optional<std::string> text = read_file(path);
  if (!text) {
    const int reason = errno;
    raise_from_errno(thread, reason, KR_TRY(str_from_system(thread, path)));
    return Error{};
  }
  const Ref filename = KR_TRY(format(thread, "<frozen {}>", module.source_name));
  return compile_source(thread, {*text, true, filename}, {});
}

}  // namespace

std::span<const BootModule> boot_modules() {
  return kBootModules;
}

const BootModule* find_boot_module(std::string_view name) {
  const auto* found = std::ranges::find(kBootModules, name, &BootModule::name);
  return found != std::end(kBootModules) ? found : nullptr;
}

Ref code_of(Thread& thread, const BootModule& module) {
  const std::string_view compiled = find_compiled(module.name);
  Ref code = compiled.empty() ? Ref() : unmarshal(thread, compiled, /*is_trusted=*/true);
  take_exception(thread);
  return code.is<Code>() ? code : compile_from_library(thread, module);
}

uint32_t compiler_token() {
  static const uint32_t token = [] {
    Search search{};
    runtime.host->list_loaded(identify_if_stage, &search);
    return static_cast<uint32_t>(std::hash<std::string>()(search.identity));
  }();
  return token;
}

}  // namespace krait
