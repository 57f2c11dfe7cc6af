// The class `Unpickler`, and the functions `load` and `loads`.
#include "unpickler.h"

namespace krait::pickle {
namespace {

Ref find_class(Thread& thread, Unpickler& self, Value module_name, Value global_name) {
  if (!module_name.is_str() || !global_name.is_str()) {
    return raise(thread, TypeError, "a global's module and name must be strings");
  }
  KR_TRY(audit(thread, {"pickle.find_class"_name, module_name, global_name}));
  Ref module = module_name;
  Ref name = global_name;
  if (self.protocol < 3 && self.fixes_imports) {
    KR_TRY(translate_name(thread, "NAME_MAPPING"_name, "IMPORT_MAPPING"_name, module, name));
  }
  const Ref start = KR_TRY(import_by_name(thread, module));
  const Ref path =
      KR_TRY(self.protocol >= 4 ? split_name(thread, name) : make_tuple(thread, {name}));
  Ref found = follow_path(thread, start, path);
  if (tuple_items(path).size() > 1 && is_raising(thread, AttributeError)) {
    return raise_instead(thread, builtin_exception(AttributeError),
                         "Can't resolve path {!r} on module {!r}", name, module);
  }
  return found;
}

Ref construct(Thread& thread, Value cls) {
  RefTo<Unpickler> self = KR_TRY(create<Unpickler>(thread, cls));
  self->memo = KR_TRY(make_dict(thread));
  return self;
}

using Text = std::optional<std::string_view>;

// `file` is null for `loads`.
Ref initialize(Thread& thread, Unpickler& self, Value file, std::optional<bool> fixes_imports,
               Text encoding, Text errors, Value buffers) {
  return run_alone(thread, self.is_running, "Unpickler", [&]() -> Ref {
    const Ref read = file ? KR_TRY(find_attribute(thread, file, "read"_name)) : Ref();
    const Ref read_line = file ? KR_TRY(find_attribute(thread, file, "readline"_name)) : Ref();
    if (read.is_absent() || read_line.is_absent()) {
      return raise(thread, TypeError, "file must have 'read' and 'readline' attributes");
    }
    self.read = read;
    self.read_line = read_line;
    self.fixes_imports = fixes_imports.value_or(true);
    self.encoding = KR_TRY(make_str(thread, encoding.value_or("ASCII")));
    self.errors = KR_TRY(make_str(thread, errors.value_or("strict")));
    self.memo = KR_TRY(make_dict(thread));
    self.buffers = buffers.is_absent_or_none() ? Ref(None) : KR_TRY(get_iterator(thread, buffers));
    return None;
  });
}

Ref load_with(Thread& thread, Unpickler& self, std::string_view data) {
  if (!self.buffers) {
    return raise(thread, unpickling_error, "Unpickler.__init__() was not called by {!t}.__init__()",
                 Value(self));
  }
  KR_TRY(check_stack(thread));
  return run_alone(thread, self.is_running, "Unpickler",
                   [&] { return run_pickle(thread, self, data); });
}

template <bool kIsFile>
Ref load(Thread& thread, Value source, std::optional<bool> fixes_imports, Text encoding,
         Text errors, Value buffers) {
  const Buffer data = kIsFile ? Buffer() : KR_TRY(Buffer::of(thread, source));
  const RefTo<Unpickler> self(KR_TRY(construct(thread, native_type<Unpickler>)));
  KR_TRY(initialize(thread, *self, kIsFile ? source : Value(), fixes_imports, encoding, errors,
                    buffers));
  return load_with(thread, *self, data.bytes());
}

Status set_memo(Thread& thread, Unpickler& self, Value given) {
  Ref memo = KR_TRY(copy_memo(thread, given));
  KR_TRY(for_each(thread, memo, [&](Value number) -> Status {
    return KR_TRY(to_int64(thread, number)) >= 0
               ? Ok
               : raise(thread, ValueError, "memo key must be positive integers.");
  }));
  self.memo = std::move(memo);
  return Ok;
}

}  // namespace

void define_unpickler(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Unpickler>(
      "_pickle.Unpickler", "Reads pickles from a binary file.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special(
      "__init__(self, /, file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())",
      named<initialize>);
  type.method("load(self, /)", "Read one pickle, and return its object.",
              [](Thread& thread, Unpickler& self) { return load_with(thread, self, {}); });
  type.method("find_class(self, module_name, global_name, /)", "Import and return a global.",
              named<find_class>);
  type.method("persistent_load(self, pid, /)", "Return the object that an ID stands for.",
              [](Thread& thread) -> Status {
                return raise(thread, unpickling_error,
                             "A load persistent id instruction was encountered, but no "
                             "persistent_load function was specified.");
              });
  type.property(
      "memo", "The objects read so far.", [](Unpickler& self) { return self.memo; },
      named<set_memo>);
  module.function("load(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())",
                  "Return the object that is pickled in a binary file.", named<load<true>>);
  module.function(
      "loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())",
      "Return the object that is pickled in bytes.", named<load<false>>);
}

}  // namespace krait::pickle
