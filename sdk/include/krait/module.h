// A native module that works on Python values directly, as Krait's own do. To bind ordinary C++
// functions and classes, see extension.h.
//
//   struct Counter : Object { int64_t count = 0; };
//
//   KRAIT_MODULE(example, module) {
//     module.function("twice(x, /)", "Return 2 * x.", [](double x) { return 2 * x; });
//     TypeBuilder counter = module.type<Counter>("example.Counter", "Counts.");
//     counter.constructor("__new__(cls, /)",
//                         [](Thread& thread, Value cls) { return create<Counter>(thread, cls); });
//   }
#pragma once

#include <krait/bind.h>

#include <cstring>

namespace krait {

// The base of a layout whose instances have a `__dict__`.
struct ObjectWithDict : Object {
  KrValue dict{};  // the object model's own
};

// A new T, as an instance of its native type or of a subclass.
template <std::derived_from<Object> T>
RefTo<T> create(Thread& thread, Value type = native_type<T>) {
  Ref instance = KR_TRY(allocate_instance(thread, type));
  const KrObject header = *instance.object();
  static_cast<KrObject&>(*new (instance.object()) T()) = header;
  return RefTo<T>(std::move(instance));
}

// Gives a KrTypeSpec, or the like, those of these members that T has:
//
//   void lend_buffer(KrBuffer&), with void return_buffer()
//   Status lend_view(Thread&, uint32_t request, KrView&)
//   void return_view(void* receipt)
template <class T, class Spec>
constexpr void describe_lending(Spec& spec) {
  if constexpr (requires(T lender) { lender.return_buffer(); }) {
    spec.lend_buffer = [](KrObject* self, KrBuffer* buffer) {
      static_cast<T*>(self)->lend_buffer(*buffer);
    };
    spec.return_buffer = [](KrObject* self) { static_cast<T*>(self)->return_buffer(); };
  }
  if constexpr (requires { &T::lend_view; }) {
    spec.lend_view = [](KrThread* thread, KrObject* self, uint32_t request, KrView* view) {
      try {
        return static_cast<T*>(self)->lend_view(*thread, request, *view).ok();
      } catch (...) {
        raise_cpp_exception(*thread);
        return false;
      }
    };
  }
  if constexpr (requires { &T::return_view; }) {
    spec.return_view = [](KrObject* self, void* receipt) {
      static_cast<T*>(self)->return_view(receipt);
    };
  }
}

// The native type whose instances are laid out as T. It uses T's `traverse(Visitor&)` and
// `clear_cycles()`, if it has them, and what `describe_lending` lists. `Base` is the layout of its
// base class, and owns nothing.
template <std::derived_from<Object> T, class Base = Object>
KrTypeSpec describe_native_type(const char* name, const char* doc, uint32_t traits) {
  static_assert(std::derived_from<T, Base> && std::is_trivially_destructible_v<Base>);
  KrTypeSpec spec{sizeof(KrTypeSpec), traits, name, doc, Value(), sizeof(T) - sizeof(Base)};
  if constexpr (!std::is_same_v<Base, Object>) {
    spec.base = native_type<Base>;
  } else if constexpr (std::derived_from<T, ObjectWithDict>) {
    spec.traits |= KR_TYPE_HAS_DICT;
  }
  spec.destroy = [](KrObject* self) {
    const KrObject header = *self;
    static_cast<T*>(self)->~T();
    new (self) KrObject(header);
  };
  if constexpr (Traversable<T>) {
    spec.traverse = [](KrObject* self, KrVisitor* visitor) {
      static_cast<T*>(self)->traverse(*static_cast<Visitor*>(visitor));
    };
  }
  if constexpr (requires { &T::clear_cycles; }) {
    spec.clear = [](KrObject* self) { static_cast<T*>(self)->clear_cycles(); };
  }
  describe_lending<T>(spec);
  return spec;
}

// Makes that type. A module that is imported anew keeps its types, whose instances may be alive.
template <std::derived_from<Object> T, class Base = Object>
TypeBuilder define_native_type(Thread& thread, const char* name, const char* doc,
                               uint32_t traits = 0) {
  if (!native_type<T> && !is_raising(thread)) {
    const KrTypeSpec spec = describe_native_type<T, Base>(name, doc, traits);
    native_type<T> = make_type(thread, &spec);
  }
  return {thread, native_type<T>};
}

class ModuleBuilder : public Builder {
 public:
  using Builder::Builder;

  // Defines a type, "module.Name", and binds Name in the module.
  template <class T, class Base = Object>
  TypeBuilder type(const char* name, const char* doc, uint32_t traits = 0) const {
    const TypeBuilder result = define_native_type<T, Base>(thread(), name, doc, traits);
    attribute(std::strrchr(name, '.') + 1, result.owner());
    return result;
  }
};

namespace detail {

template <void (*Define)(const ModuleBuilder&)>
struct ModulePlugin {
  static bool initialize(KrThread* thread, KrValue module) noexcept {
    try {
      if (intern_static_names(*thread).ok()) {
        Define(ModuleBuilder(*thread, module));
      }
    } catch (...) {
      raise_cpp_exception(*thread);
    }
    return !is_raising(*thread);
  }

  static KrPlugin describe(const char* name, const char* version) {
    static const KrModuleService service{KR_MODULE_SERVICE, initialize};
    static const KrService* const provided[] = {&service.service};
    static const KrRequirement required[] = {require_objects(), require_runtime()};
    return {KR_ABI_VERSION, sizeof(KrPlugin), name, version, 0, provided, 1, required, 2, nullptr};
  }
};

}  // namespace detail
}  // namespace krait

#ifndef KRAIT_VERSION
#define KRAIT_VERSION "unversioned"
#endif

#define KRAIT_MODULE(name, builder)                                                     \
  static void krait_define_module(const krait::ModuleBuilder&);                         \
  KR_EXPORT const KrPlugin krait_plugin =                                               \
      krait::detail::ModulePlugin<krait_define_module>::describe(#name, KRAIT_VERSION); \
  static void krait_define_module(const krait::ModuleBuilder& builder)
