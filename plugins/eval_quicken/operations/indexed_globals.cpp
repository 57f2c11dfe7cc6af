// `-X globals=indexed`: Jeremy Hylton's "Accessing globals without dict lookup".
//
// A dict's entries keep their index as keys come and go. So each function has an array that says,
// for each of its code's names, where it found that among the globals, and another for the
// builtins. A load checks no version. It does compare the entry's key, which tells it of a deleted
// name, and of the rare rebuild in which a dict closes its holes.
//
// A name that the module's source never binds is taken to be a built-in. Its load looks at one flag
// of the globals, which is raised if such a name is put there after all.
#include <unordered_set>

#include "operations/namespaces.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// Which names a module's source binds. All of its code objects share one set. It is only advice, so
// the names are not kept alive.
struct BoundNames : KrCodeExtra {
  std::shared_ptr<std::unordered_set<uint64_t>> names;
};

const KrBackend kBoundNamesOwner{};

const BoundNames* find_bound_names(const KrCode& code) {
  const KrCodeExtra* extra = code.extras;
  while (extra != nullptr && extra->owner != &kBoundNamesOwner) {
    extra = extra->next;
  }
  return static_cast<const BoundNames*>(extra);
}

enum Table { kGlobals, kBuiltins };

// The function's two arrays are the even and the odd words of one bytes object. Each starts as -1.
KR_ALWAYS_INLINE uint32_t* index_of_name(Table table) {
  const Value indexes = current_function().global_indexes;
  const size_t word = 2 * size_t{ip->general.argument} + table;
  if (!indexes || word >= indexes.as<Bytes>().size / sizeof(uint32_t)) [[unlikely]] {
    return nullptr;
  }
  return reinterpret_cast<uint32_t*>(indexes.as<Bytes>().data()) + word;
}

// Null if the name is not where the function last found it.
KR_ALWAYS_INLINE Value load_by_index(Table table, const Dict& dict) {
  const uint32_t* index = index_of_name(table);
  const bool is_there =
      index != nullptr && *index < dict.used && dict.entries[*index].key == Value(ip->constant);
  return is_there ? dict.entries[*index].value : Value();
}

Value look_up_and_remember(Table table, const Dict& dict) {
  const int64_t index = dict_index_of(dict, ip->constant);
  if (index < 0) {
    return {};
  }
  if (index_of_name(table) == nullptr) {
    const size_t count = current_code().parts.names.as<Tuple>().size;
    const std::string unknown(2 * count * sizeof(uint32_t), '\xff');
    current_function().global_indexes = make_bytes(*thread, unknown);
    take_exception(*thread);
  }
  if (uint32_t* place = index_of_name(table)) {
    *place = index;
  }
  return dict.entries[index].value;
}

// The ordinary lookup, which also fills in the arrays. Null if the general path is needed.
[[gnu::noinline]] Value look_up() {
  if (!is_plain_namespace(frame->globals) || !is_plain_namespace(builtins())) {
    return {};
  }
  if (const Value global = look_up_and_remember(kGlobals, globals())) {
    return global;
  }
  Value(ip->constant).as<Str>().is_loaded_as_builtin = true;
  if (globals().shadowing == Dict::kUnwatched) {
    globals().shadowing = Dict::kClean;
  }
  return look_up_and_remember(kBuiltins, builtins().as<Dict>());
}

struct LookUp {
  KR_OPERATION run(auto self) {
    const Value value = look_up();
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

struct LoadIndexed {
  static constexpr const char* kName = "LOAD_GLOBAL_INDEXED";
  static constexpr Form kForms = kToLocal | kForCall;
  using Otherwise = LookUp;
  KR_OPERATION run(auto self) {
    const Value value = load_by_index(kGlobals, globals());
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

// A name that is a global after all counts as a miss, so that the site is specialized anew.
struct LookUpBuiltin {
  KR_OPERATION run(auto self) {
    return find_name(globals(), ip->constant) ? kDeclined : LookUp::run(self);
  }
};

// A function has an index among the builtins only if the globals lacked the name at that time.
struct LoadBuiltin {
  static constexpr const char* kName = "LOAD_BUILTIN";
  static constexpr Form kForms = kToLocal | kForCall;
  using Otherwise = LookUpBuiltin;
  KR_OPERATION run(auto self) {
    if (globals().shadowing != Dict::kClean || !is_exactly<Dict>(builtins())) {
      return kDeclined;
    }
    const Value value = load_by_index(kBuiltins, builtins().as<Dict>());
    return value ? self.finish(retained(value)) : kDeclined;
  }
};

}  // namespace

void note_bound_names() {
  if ((frame->code->flags & KR_CODE_OPTIMIZED) != 0 || find_bound_names(*frame->code) != nullptr) {
    return;
  }
  const auto names = std::make_shared<std::unordered_set<uint64_t>>();
  for (std::vector<Code*> pending{&current_code()}; !pending.empty();) {
    Code& code = *pending.back();
    pending.pop_back();
    for (uint32_t position = 0; position < code.unit_count;) {
      const Instruction instruction = decode_instruction(code.bytecode, position);
      const bool binds = instruction.opcode == KR_STORE_GLOBAL ||
                         (instruction.opcode == KR_STORE_NAME && &code == frame->code);
      // The inner code has not been verified yet.
      if (binds && instruction.argument < code.parts.names.as<Tuple>().size) {
        names->insert(code.names[instruction.argument].bits);
      }
      position = instruction.next();
    }
    const auto destroy = [](KrCodeExtra* self) { delete static_cast<BoundNames*>(self); };
    code.extras = new BoundNames{{code.extras, &kBoundNamesOwner, destroy}, names};
    for (const Value constant : code.parts.constants.as<Tuple>().items()) {
      if (constant.is<Code>() && find_bound_names(constant.as<Code>()) == nullptr) {
        pending.push_back(&constant.as<Code>());
      }
    }
  }
}

Choice choose_indexed_global(Site& site, Value name) {
  ip->constant = name;
  ip->general.argument = site.argument >> 1;
  const BoundNames* bound = find_bound_names(*frame->code);
  const bool is_global =
      (bound != nullptr && bound->names->contains(name.bits)) || find_name(globals(), name);
  return is_global ? choose<LoadIndexed>() : choose<LoadBuiltin>();
}

}  // namespace krait::quicken
