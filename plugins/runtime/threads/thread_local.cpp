// `_thread._local`: an object with a `__dict__` for each thread. Before each access, the calling
// thread's dict is put in place, and `object` does the rest.
#include "threads/threads.h"

namespace krait {
namespace {

struct Local : ObjectWithDict {
  Ref dicts;      // by the identity of their thread
  Ref arguments;  // for `__init__`, which runs once in each thread; with the keywords' values
  Ref keywords;

  void traverse(Visitor& visit) { visit(dicts, arguments, keywords); }
};

Value key_of(Thread& thread) {
  return Value::from_small_int(static_cast<int64_t>(python_thread(thread).identity));
}

void use_dict(Local& self, Value dict) {
  self.flags |= kHasDict;
  replace(field_at(self, class_of(self).dict_offset), dict);
}

Status add_dict(Thread& thread, Local& self) {
  Ref& used = python_thread(thread).locals;
  used = used ? used : KR_TRY(make_list(thread, {}));
  // Dead references are swept whenever the list has filled its room.
  if (List& list = used.as<List>(); list.size == list.capacity) {
    Ref living = KR_TRY(make_list(thread, {}));
    for (const Value reference : list.items()) {
      KR_TRY(KR_TRY(call(thread, reference, {})).is_none()
                 ? Ok
                 : list_append(thread, living, reference));
    }
    used = std::move(living);
  }
  const Ref reference = KR_TRY(call(thread, *world().types[kWeakReferenceKind], {Value(self)}));
  KR_TRY(list_append(thread, used, reference));
  const Ref dict = KR_TRY(make_dict(thread));
  use_dict(self, dict);
  return dict_set(thread, self.dicts, key_of(thread), dict);
}

Status initialize_again(Thread& thread, Local& self) {
  const Items values = tuple_items(self.arguments);
  const size_t named = self.keywords ? tuple_items(self.keywords).size() : 0;
  const Ref initializer = KR_TRY(find_special_method(thread, self, "__init__"_name));
  if (call(thread, initializer, {values.data(), values.size() - named, self.keywords})) {
    return Ok;
  }
  Ref exception = take_exception(thread);
  KR_TRY(dict_pop(thread, self.dicts, key_of(thread)));
  return restore_exception(thread, std::move(exception));
}

Status select_dict(Thread& thread, Local& self) {
  if (!self.dicts) {
    return raise(thread, RuntimeError, "this thread-local object has been cleared");
  }
  Ref dict = KR_TRY(dict_get(thread, self.dicts, key_of(thread)));
  if (dict.is_absent()) {
    KR_TRY(add_dict(thread, self));
    KR_TRY(initialize_again(thread, self));
    dict = KR_TRY(dict_get(thread, self.dicts, key_of(thread)));
  }
  use_dict(self, dict);
  return Ok;
}

// The dict is put away afterwards, so that it dies with its thread.
Ref as_object(Thread& thread, Special which, Items arguments) {
  Local& self = arguments[0].as<Local>();
  KR_TRY(select_dict(thread, self));
  if (which != Special::GetAttribute && arguments[1] == "__dict__"_name) {
    return raise(thread, AttributeError, "'{!t}' object attribute '__dict__' is read-only",
                 Value(self));
  }
  const KrNativeBody body = builtin_type(KR_KIND_OTHER).as<Type>().special(which);
  Ref result = Ref::adopt(body(&thread, arguments.data(), arguments.size(), Value()));
  use_dict(self, {});
  return result;
}

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  const size_t count = arguments.size() + keyword_count(arguments);
  if (count != 0 && cls.as<Type>().has(kPlainInit)) {
    return raise(thread, TypeError, "Initialization arguments are not supported");
  }
  RefTo<Local> self = KR_TRY(create<Local>(thread, cls));
  self->dicts = KR_TRY(make_dict(thread));
  self->arguments = KR_TRY(make_tuple(thread, {arguments.data(), count}));
  self->keywords = arguments.keywords;
  KR_TRY(add_dict(thread, *self));
  return self;
}

}  // namespace

void release_thread_locals(PythonThread& thread) {
  // A finalizer may use a local again.
  while (const Ref used = std::move(thread.locals)) {
    for (const Value reference : list_items(used)) {
      const Ref local = call(thread, reference, {});
      if (local.is_heap() && local.as<Local>().dicts) {
        use_dict(local.as<Local>(), {});
        dict_pop(thread, local.as<Local>().dicts, key_of(thread));
      }
      take_exception(thread);
    }
  }
}

void define_thread_local(const ModuleBuilder& module) {
  const TypeBuilder type =
      module.type<Local>("_thread._local", "An object whose attributes differ by thread.",
                         KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__getattribute__(self, name, /)", [](Thread& thread, Value self, Value name) {
    return as_object(thread, Special::GetAttribute, {self, name});
  });
  type.special("__setattr__(self, name, value, /)",
               [](Thread& thread, Value self, Value name, Value value) {
                 return as_object(thread, Special::SetAttr, {self, name, value});
               });
  type.special("__delattr__(self, name, /)", [](Thread& thread, Value self, Value name) {
    return as_object(thread, Special::DelAttr, {self, name});
  });
}

}  // namespace krait
