#include "import/boot_modules.h"

#include <link.h>

#include "compilation/compile.h"
#include "files.h"
#include "marshal/format.h"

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

// A dict from each name to its marshalled code; or None.
Ref read_compiled(Thread& thread) {
  const std::optional<std::string> bytes =
      read_file(std::string(runtime.launch->prefix) + "/lib/krait/boot.bin");
  const Ref pair = bytes && runtime.options.optimize == 0 ? marshal::load(thread, *bytes) : Ref();
  take_exception(thread);
  const bool is_current = pair.is_tuple() && tuple_items(pair).size() == 2 &&
                          tuple_items(pair)[0] == Value::from_small_int(compiler_token()) &&
                          tuple_items(pair)[1].is_dict();
  return is_current ? tuple_items(pair)[1] : None;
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
  return compile_source(thread, {*text, true, filename});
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
  static const Value compiled = read_compiled(thread).leak();
  const Value bytes =
      compiled.is_none() ? Value() : find_name(compiled, KR_TRY(intern(thread, module.name)));
  Ref code = bytes.is_bytes() ? marshal::load(thread, bytes_data(bytes)) : Ref();
  take_exception(thread);
  return code.is<Code>() ? code : compile_from_library(thread, module);
}

uint32_t compiler_token() {
  static const uint32_t token = [] {
    Search search{};
    for (const void* table :
         std::initializer_list<const void*>{stages.parser, stages.symtable, stages.codegen}) {
      search.address = reinterpret_cast<uintptr_t>(table);
      dl_iterate_phdr(identify_owner, &search);
    }
    return static_cast<uint32_t>(std::hash<std::string>()(search.identity));
  }();
  return token;
}

}  // namespace krait
