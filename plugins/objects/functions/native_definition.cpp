// Making the definitions of native functions, and the closures that own those with a lifetime.
#include <deque>
#include <map>
#include <tuple>

#include "calls/natives.h"
#include "model.h"

namespace krait {
namespace {

Native& new_record(const Native& contents) {
  static auto* const records = new std::deque<Native>;
  return records->emplace_back(contents);
}

// The first dead record that is called as `native` is: see Native. Each one's data is the next.
void*& dead_records_like(const Native& native) {
  static auto* const lists = new std::map<std::tuple<int, uint32_t, uint32_t, bool>, void*>;
  return (
      *lists)[{native.role, native.fewest_direct, native.most_direct, native.may_return_absent}];
}

Native& reuse_record(const Native& contents) {
  void*& first = dead_records_like(contents);
  if (first == nullptr) {
    return new_record(contents);
  }
  Native& record = *static_cast<Native*>(first);
  first = record.data;
  return record = contents;
}

struct Closure : Object {
  Closure() = default;
  Closure(const Closure&) = delete;
  ~Closure() {
    if (native != nullptr) {
      forget_signature(*native);
      native->data = std::exchange(dead_records_like(*native), native);
    }
    if (spec.destroy != nullptr) {
      spec.destroy(spec.data);
    }
  }

  void traverse(Visitor& visit) {
    visit(owner);
    traverse_data(visit);
  }
  // `owner` stays, since a cycle through it also passes through its dict.
  void clear_references() {
    Visitor drop{{drop_reference}};
    traverse_data(drop);
  }
  void traverse_data(Visitor& visit) const {
    if (spec.traverse != nullptr) {
      spec.traverse(spec.data, &visit);
    }
  }

  KrClosureSpec spec{};  // its strings are the two below
  std::string signature;
  std::string doc;
  Ref name;
  Ref owner;
  Native* native = nullptr;
};

// The two kinds of body are kept in one place: see `call_either_body`.
template <class To, class From>
To cast_body(From body) {
  return reinterpret_cast<To>(reinterpret_cast<void (*)()>(body));
}

// Callers only borrow what they find in a class, and the body may take it out of there.
KrValue call_retaining(KrThread* thread, const KrValue* values, size_t count, KrValue keywords,
                       const KrClosure* head) {
  const Ref keeper = static_cast<const Native*>(head)->keeper;
  const auto body = cast_body<KrNativeBody>(keeper.as<Closure>().spec.body);
  return call_either_body(body, *thread, values, count, keywords, *head);
}

Value attributes_of(Value owner) {
  return owner.is<Module>() ? owner.as<Module>().attributes : owner.as<Type>().attributes;
}

bool is_heap_type(Value owner) {
  return owner.is_type() && owner.as<Type>().has(kHeapType);
}

// Completes a definition, which then only borrows its owner. Returns the name.
Ref describe(Thread& thread, Native& native, Value owner) {
  const std::string_view signature = native.signature;
  Ref name = KR_TRY(intern(thread, signature.substr(0, signature.find('('))));
  native.name = name;
  native.may_return_absent = name == "__next__"_name || name == "__getattribute__"_name;
  native.owner =
      owner.is<Module>() ? or_none(find_name(attributes_of(owner), "__name__"_name)) : owner;
  if (native.role != KR_ROLE_GETTER && native.role != KR_ROLE_SETTER) {
    KR_TRY(study_signature(thread, native));
  }
  return name;
}

Status add_to_owner(Thread& thread, Value owner, Native& native) {
  if (native.role == KR_ROLE_SETTER) {
    const Value property = find_name(attributes_of(owner), native.name);
    if (!property.is<NativeProperty>()) {
      return raise(thread, SystemError, "the setter of '{}' has no getter", native.name);
    }
    property.as<NativeProperty>().setter.reset(native);
    return Ok;
  }
  const Ref wrapper = KR_TRY(wrap_native(thread, native));
  if (owner.is<Module>()) {
    return dict_set(thread, attributes_of(owner), native.name, wrapper);
  }
  KR_TRY(store_in_type(thread, owner.as<Type>(), native.name, wrapper));
  return Ok;
}

Status fill_in(Thread& thread, Closure& closure, Value owner, bool stays_in_owner) {
  KrClosureSpec& spec = closure.spec;
  if (spec.signature == nullptr || spec.body == nullptr) {
    return raise(thread, SystemError, "a KrClosureSpec needs its size, a signature and a body");
  }
  if (!owner.is_type() && spec.role != KR_ROLE_FUNCTION) {
    return raise(thread, SystemError, "only a type can own the method {}", spec.signature);
  }
  spec.signature = closure.signature.assign(spec.signature).c_str();
  spec.doc = spec.doc != nullptr ? closure.doc.assign(spec.doc).c_str() : nullptr;
  const KrClosureBody body = owner.is_type() && !stays_in_owner ? call_retaining : spec.body;
  Native native{{spec.data}, {spec.signature, spec.doc, cast_body<KrNativeBody>(body), spec.role}};
  closure.name = KR_TRY(describe(thread, native, owner));
  closure.owner = native.owner;
  native.keeper = closure;
  closure.native = &reuse_record(native);
  return Ok;
}

RefTo<Closure> make_keeper(Thread& thread, Value owner, const KrClosureSpec* given,
                           bool stays_in_owner) {
  const KrClosureSpec spec = read_sized(given);
  RefTo<Closure> closure = allocate<Closure>(thread);
  if (!closure) {
    if (spec.destroy != nullptr) {
      spec.destroy(spec.data);
    }
    return Error{};
  }
  closure->spec = spec;
  try {
    KR_TRY(fill_in(thread, *closure, owner, stays_in_owner));
  } catch (const std::bad_alloc&) {
    return no_memory(thread);
  }
  return closure;
}

}  // namespace

bool may_leave_its_owner(const Native& native) {
  return native.body == cast_body<KrNativeBody>(call_retaining);
}

Status define_function(Thread& thread, Value owner, const KrFunctionSpec* spec) {
  if (is_heap_type(owner)) {
    const KrClosureSpec mortal{sizeof mortal, spec->role, spec->signature, spec->doc,
                               cast_body<KrClosureBody>(spec->body)};
    return define_closure(thread, owner, &mortal);
  }
  Native& native = new_record({{}, *spec});
  KR_TRY(describe(thread, native, owner)).leak();
  kr_retain(native.owner);
  return add_to_owner(thread, owner, native);
}

Status define_closure(Thread& thread, Value owner, const KrClosureSpec* spec) {
  const RefTo<Closure> closure = KR_TRY(make_keeper(thread, owner, spec, !is_heap_type(owner)));
  return add_to_owner(thread, owner, *closure->native);
}

Ref make_closure(Thread& thread, Value owner, const KrClosureSpec* spec) {
  const RefTo<Closure> closure = KR_TRY(make_keeper(thread, owner, spec, false));
  if (closure->spec.role == KR_ROLE_SETTER) {
    return raise(thread, SystemError, "the setter of '{}' cannot stand alone", closure->name);
  }
  return wrap_native(thread, *closure->native);
}

const KrClosureSpec* closure_spec(Value value) {
  if (value.is_exact<StaticMethod>()) {
    value = value.as<StaticMethod>().function;
  }
  const Native* native = nullptr;
  if (value.is<NativeFunction>()) {
    native = value.as<NativeFunction>().native;
  } else if (value.is<NativeMethod>()) {
    native = value.as<NativeMethod>().native;
  } else if (value.is<NativeProperty>()) {
    native = value.as<NativeProperty>().getter;
  }
  return native != nullptr && native->keeper ? &native->keeper.as<Closure>().spec : nullptr;
}

KR_AT_BOOT(thread) {
  define_type<Closure>(thread, "native_closure", "The data of a native function.");
}

}  // namespace krait
