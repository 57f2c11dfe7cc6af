// `Pickler`, `dump` and `dumps`.
#include "saver.h"

namespace krait::pickle {
namespace {

// What `Pickler.memo` gives.
struct MemoProxy : Object {
  RefTo<Pickler> pickler;

  void traverse(Visitor& visit) { visit(pickler); }
};

// `file` is null for `dumps`.
Status initialize(Thread& thread, Pickler& self, Value file, Value protocol,
                  std::optional<bool> fixes_imports, Value buffer_callback) {
  const int64_t asked = protocol.is_absent_or_none() ? -1 : KR_TRY(to_int64(thread, protocol));
  if (asked > kHighestProtocol) {
    return raise(thread, ValueError, "pickle protocol must be <= {}", kHighestProtocol);
  }
  if (asked >= 0 && asked < 5 && !buffer_callback.is_absent_or_none()) {
    return raise(thread, ValueError, "buffer_callback needs protocol >= 5");
  }
  const Ref write = file ? KR_TRY(find_attribute(thread, file, "write"_name)) : Ref();
  if (write.is_absent()) {
    return raise(thread, TypeError, "file must have a 'write' attribute");
  }
  return Status(static_cast<bool>(run_alone(thread, self.is_running, "Pickler", [&]() -> Ref {
    self.protocol = asked < 0 ? kHighestProtocol : static_cast<int>(asked);
    self.fixes_imports = fixes_imports.value_or(true);
    self.skips_memo = false;
    self.write = write;
    self.buffer_callback = buffer_callback.or_else(None);
    self.memo.clear();
    return None;
  })));
}

// The pickler of `dump` and `dumps` is out of the program's reach, so it has no hooks.
template <bool kHasHooks>
Ref dump_with(Thread& thread, Pickler& self, Value object) {
  if (!self.buffer_callback) {
    return raise(thread, pickling_error, "Pickler.__init__() was not called by {!t}.__init__()",
                 Value(self));
  }
  return run_alone(thread, self.is_running, "Pickler", [&]() -> Ref {
    Saver saver(thread, self);
    KR_TRY(kHasHooks ? saver.find_hooks() : Ok);
    KR_TRY(saver.dump(object));
    return self.write ? Ref(None) : make_bytes(thread, saver.data());
  });
}

Ref dump(Thread& thread, Value object, Value file, Value protocol,
         std::optional<bool> fixes_imports, Value buffer_callback) {
  const RefTo<Pickler> self = KR_TRY(create<Pickler>(thread));
  KR_TRY(initialize(thread, *self, file, protocol, fixes_imports, buffer_callback));
  return dump_with<false>(thread, *self, object);
}

Ref show_memo(Thread& thread, Pickler& self) {
  RefTo<MemoProxy> proxy = KR_TRY(create<MemoProxy>(thread));
  proxy->pickler = self;
  return proxy;
}

Ref copy_shown_memo(Thread& thread, MemoProxy& self) {
  return self.pickler->memo.to_dict(thread);
}

Status set_memo(Thread& thread, Pickler& self, Value given) {
  const Ref dict = is_native<MemoProxy>(given)
                       ? KR_TRY(copy_shown_memo(thread, given.as<MemoProxy>()))
                       : Ref(given);
  const Memo former = std::exchange(self.memo, KR_TRY(Memo::from_dict(thread, dict)));
  return Ok;
}

void define_memo_proxy(Thread& thread) {
  const TypeBuilder type =
      define_native_type<MemoProxy>(thread, "_pickle.PicklerMemoProxy", "A pickler's memo.");
  type.method("clear(self, /)", "Forget the objects written so far.",
              [](MemoProxy& self) { self.pickler->memo.clear(); });
  type.method("copy(self, /)", "Return a dict of (number, object), by the object's id.",
              named<copy_shown_memo>);
  type.special("__reduce__(self, /)", [](Thread& thread, MemoProxy& self) -> Ref {
    const Ref arguments = KR_TRY(make_tuple(thread, {KR_TRY(copy_shown_memo(thread, self))}));
    return make_tuple(thread, {builtin_type(KR_KIND_DICT), arguments});
  });
}

}  // namespace

void define_pickler(const ModuleBuilder& module) {
  define_memo_proxy(module.thread());
  const TypeBuilder type = module.type<Pickler>(
      "_pickle.Pickler", "Writes pickles to a binary file.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Pickler>(thread, cls); });
  type.special("__init__(self, /, file, protocol=None, fix_imports=True, buffer_callback=None)",
               named<initialize>);
  type.method("dump(self, obj, /)", "Write one object's pickle.", named<dump_with<true>>);
  type.method("persistent_id(self, obj, /)", "Return what stands for obj, or None to pickle it.",
              [] {});
  type.method("clear_memo(self, /)", "Forget the objects written so far.",
              [](Pickler& self) { self.memo.clear(); });
  type.property("bin", "Whether the protocol is binary.",
                [](Pickler& self) { return self.protocol > 0 ? 1 : 0; });
  type.property(
      "fast", "Whether to do without the memo.",
      [](Pickler& self) { return self.skips_memo ? 1 : 0; },
      [](Pickler& self, std::optional<bool> is_on) { self.skips_memo = is_on.value_or(false); });
  type.property(
      "dispatch_table", "Reducers by type, in place of copyreg's.",
      [](Thread& thread, Pickler& self) -> Ref {
        return self.dispatch_table ? self.dispatch_table
                                   : raise(thread, AttributeError, "dispatch_table");
      },
      [](Pickler& self, Value table) { self.dispatch_table = table.or_else(Value()); });
  type.property("memo", "The objects written so far.", named<show_memo>, named<set_memo>);
  module.function("dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)",
                  "Write an object's pickle to a binary file.", named<dump>);
  module.function("dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)",
                  "Return an object's pickle as bytes.",
                  [](Thread& thread, Value object, Value protocol,
                     std::optional<bool> fixes_imports, Value buffer_callback) {
                    return dump(thread, object, {}, protocol, fixes_imports, buffer_callback);
                  });
}

}  // namespace krait::pickle
