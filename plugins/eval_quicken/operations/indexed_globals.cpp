// `-X globals=indexed`, after Jeremy Hylton's "Accessing globals without dict lookup".
//
// A dict's entries keep their index as keys come and go. So each site remembers where it found its
// name, among the globals or among the builtins, and a load checks no version. It does compare the
// entry's key, which tells it of a deleted name, and of the rare rebuild in which a dict closes its
// holes.
//
// A name that the module's source never binds is taken to be a built-in. Its load does not look at
// the globals: a watcher says if the name is put there after all.
#include "operations/namespaces.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct IndexCache {
  // Null if the name is not where it was last found.
  KR_ALWAYS_INLINE Value load_from(const Dict& dict) const {
    const bool is_there = index < dict.used && dict.entries[index].key == name;
    return is_there ? dict.entries[index].value : Value();
  }

  // The ordinary lookup.
  Value look_up_in(const Dict& dict) {
    const int64_t found = dict_index_of(dict, name);
    index = static_cast<uint32_t>(found);
    return found >= 0 ? dict.entries[found].value : Value();
  }

  Value name;
  uint32_t index = UINT32_MAX;
};

KR_ALWAYS_INLINE bool has_plain_namespaces(Machine& machine) {
  return is_plain_namespace(machine.frame->globals) && is_plain_namespace(builtins(machine));
}

struct LookUpGlobal {
  using Cache = IndexCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (!has_plain_namespaces(self)) {
      return kDeclined;
    }
    const Value global = cache.look_up_in(globals(self));
    const Value value = global ? global : find_name(builtins(self), cache.name);
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

struct LoadIndexed {
  static constexpr const char* kName = "LOAD_GLOBAL_INDEXED";
  static constexpr Form kForms = kToLocal | kForCall;
  using Otherwise = LookUpGlobal;
  using Cache = IndexCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value value =
        globals(self).kind == KR_KIND_DICT ? cache.load_from(globals(self)) : Value();
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

struct ShadowWatcher : Watcher {
  void notice_change() noexcept override { clean_globals = nullptr; }

  const Dict* clean_globals = nullptr;  // known to lack the name
};

struct BuiltinCache : IndexCache {
  ShadowWatcher* watcher;
};

// A name that is a global after all counts as a miss, so that the site is specialized anew.
struct LookUpBuiltin {
  using Cache = BuiltinCache;
  KR_OPERATION run(auto& self, Cache& cache) {
    if (!has_plain_namespaces(self) || find_name(globals(self), cache.name) ||
        !watch_name(globals(self), cache.name, *cache.watcher)) {
      return kDeclined;
    }
    cache.watcher->clean_globals = &globals(self);
    const Value dict = builtins(self);
    const Value value = cache.look_up_in(dict.as<Dict>());
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

struct LoadBuiltin {
  static constexpr const char* kName = "LOAD_BUILTIN";
  static constexpr Form kForms = kToLocal | kForCall;
  using Otherwise = LookUpBuiltin;
  using Cache = BuiltinCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value dict = builtins(self);
    if (cache.watcher->clean_globals != &globals(self) || !is_exactly<Dict>(dict)) {
      return kDeclined;
    }
    const Value value = cache.load_from(dict.as<Dict>());
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

bool has_bound_names(const Code& code) {
  const Translation* translation = find_translation(code);
  return translation != nullptr && translation->bound_names != nullptr;
}

}  // namespace

void note_bound_names(Code& module) {
  if ((module.flags & KR_CODE_OPTIMIZED) != 0 || has_bound_names(module)) {
    return;
  }
  const auto names = std::make_shared<BoundNames>();
  for (std::vector<Code*> pending{&module}; !pending.empty();) {
    Code& code = *pending.back();
    pending.pop_back();
    for (uint32_t position = 0; position < code.unit_count;) {
      const Instruction instruction = decode_instruction(code.bytecode, position);
      const bool binds = instruction.opcode == KR_STORE_GLOBAL ||
                         (instruction.opcode == KR_STORE_NAME && &code == &module);
      // The inner code has not been verified yet.
      if (binds && instruction.argument < code.parts.names.as<Tuple>().size) {
        names->insert(code.names[instruction.argument].bits);
      }
      position = instruction.next();
    }
    ensure_translation(code).bound_names = names;
    for (const Value constant : code.parts.constants.as<Tuple>().items()) {
      if (constant.is<Code>() && !has_bound_names(constant.as<Code>())) {
        pending.push_back(&constant.as<Code>());
      }
    }
  }
}

Choice choose_indexed_global(Machine& machine, Value name) {
  const BoundNames* bound = machine.translation().bound_names.get();
  if ((bound != nullptr && bound->contains(name.bits)) || find_name(globals(machine), name)) {
    return choose<LoadIndexed>({name});
  }
  ShadowWatcher* const watcher = machine.translation().attach<ShadowWatcher>();
  return watcher != nullptr ? choose<LoadBuiltin>({{name}, watcher}) : give_up("memory ran out");
}

}  // namespace krait::quicken
