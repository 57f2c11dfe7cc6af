// The layouts of code, functions and the descriptors that wrap them.
#pragma once

#include <layouts/feedback.h>
#include <layouts/type.h>

#include <memory>

namespace krait {

// The objects that a code object's raw pointers lead into.
struct CodeParts {
  Ref name;
  Ref qualified_name;
  Ref filename;
  Ref constants;       // tuple
  Ref names;           // tuple of interned str
  Ref variable_names;  // tuple of interned str
  Ref variable_kinds;  // bytes, like the rest
  Ref bytecode;
  Ref location_table;
  Ref exception_table;
  int32_t first_line = 0;
};

// A word within a call's reach, which any backend can claim: for where its form of the code starts,
// say. A claim replaces the one before, so a backend checks `owner` at each use. The chosen
// backend's claim also invites the others to call its `run` for a new frame, without the driver.
struct Entrance {
  const KrBackend* owner = nullptr;
  void* word = nullptr;
};

struct Code : KrCode {
  static constexpr uint8_t kKind = KR_KIND_CODE;
  static constexpr uint32_t kNotPlain = UINT32_MAX;

  Code() : KrCode{} {}
  Code(const Code&) = delete;
  ~Code();

  CodeParts parts;
  uint32_t free_count = 0;
  // How many arguments fill the parameters, if all are positional.
  uint32_t plain_argument_count = kNotPlain;
  uint32_t frame_words = 0;

  // How many calls, and turns of its loops, backends have counted. Any may add to it.
  uint32_t heat = 0;
  // Set by the chosen backend, for a *standing* loan: while `heat` is less than this, a backend
  // that has been lent a frame of this code may run further calls of it unasked, and counts them.
  uint32_t lent_until = 0;
  Entrance entrance;
  std::unique_ptr<Feedback> feedback;  // null until it is first wanted

  const KrBackend* pinned_backend = nullptr;
  bool is_verified = false;  // or made by the compiler; otherwise its first call verifies it
  std::unique_ptr<int32_t[]> depths;  // see `stack_depths`
  KrCodeExtra* monitors = nullptr;    // what `sys.monitoring` keeps with this code

  void add_heat() { heat += heat != UINT32_MAX ? 1 : 0; }
  bool wants_feedback() const { return feedback != nullptr && feedback->is_wanted; }
};

struct Cell : KrCell {
  static constexpr uint8_t kKind = KR_KIND_CELL;

  Cell() : KrCell{} {}
  Cell(const Cell&) = delete;
  ~Cell() { kr_release(value); }

  void traverse(Visitor& visit) { visit(value); }
};

struct Function : Object {
  static constexpr uint8_t kKind = KR_KIND_FUNCTION;

  Function() = default;
  Function(const Function&) = delete;
  ~Function() { notify_watchers(watchers); }

  Ref code;
  Ref former_code;  // a list of what `__code__` was, since running frames only borrow theirs
  Ref globals;
  Ref builtins;
  Ref defaults;  // this and those below may be null
  Ref keyword_defaults;
  Ref closure;
  Ref name;
  Ref qualified_name;
  Ref module_name;
  Ref doc;
  Ref annotate;
  Ref annotations;
  Ref type_parameters;
  Ref attributes;
  Watcher* watchers = nullptr;

  void traverse(auto& visit) {
    visit(globals, builtins, defaults, keyword_defaults, closure, name, qualified_name, module_name,
          doc, annotate, annotations, type_parameters, attributes);
  }
};

// A function bound to an object.
struct Method : KrMethod {
  static constexpr uint8_t kKind = KR_KIND_METHOD;

  Method() : KrMethod{} {}
  Method(const Method&) = delete;
  ~Method() {
    kr_release(function);
    kr_release(self);
  }

  void traverse(Visitor& visit) { visit(function, self); }
};

// Calls a KrClosureBody, or a KrNativeBody, which never looks at the register of a fifth argument.
// So no caller need ask which it has.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
KR_ALWAYS_INLINE Value
call_either_body(KrNativeBody body, Thread& thread, const KrValue* values, size_t count,
                 Value keywords, const KrClosure& closure) {
  const auto full = reinterpret_cast<KrClosureBody>(reinterpret_cast<void (*)()>(body));
  return full(&thread, values, count, keywords, &closure);
}

// A native function's definition. Its memory is never freed. That of a dead closure is reused, but
// only for another with the same role, `takes_directly` and `may_return_absent`. So a cache that
// finds the same address in a live function may rely on those, and must read the rest anew.
struct Native : KrClosure, KrFunctionSpec {
  // With no keywords and a count in this range, `call` needs no matching.
  uint32_t fewest_direct;
  uint32_t most_direct;
  bool forwards_keywords;  // keywords need no matching either
  bool may_return_absent;  // the caller must turn Absent into an exception
  Value name;
  Value owner;                      // the type, or the module's name
  const struct Parameters* parsed;  // made by the first call that needs it
  // Null unless this is a closure. It owns all of the above, and each wrapper has a count on it.
  Value keeper;

  bool takes_directly(size_t count) const { return count >= fewest_direct && count <= most_direct; }

  // The result is owned. Only the `body` of a definition with no `keeper` can be called bare.
  KR_ALWAYS_INLINE Value call(Thread& thread, const KrValue* values, size_t count,
                              Value keywords = {}) const {
    return call_either_body(body, thread, values, count, keywords, *this);
  }
};

// A wrapper's pointer to its definition, which keeps a closure alive. The collector leaves it
// whole.
class NativePointer {
 public:
  NativePointer() = default;
  NativePointer(const NativePointer&) = delete;
  KR_ALWAYS_INLINE ~NativePointer() { release(native_); }

  KR_ALWAYS_INLINE void reset(Native& native) {
    kr_retain(native.keeper);
    release(std::exchange(native_, &native));
  }
  KR_ALWAYS_INLINE operator Native*() const { return native_; }
  KR_ALWAYS_INLINE Native* operator->() const { return native_; }

  void traverse(Visitor& visit) const {
    Value keeper = native_ != nullptr ? native_->keeper : Value();
    visit(keeper);
  }

 private:
  KR_ALWAYS_INLINE static void release(const Native* native) {
    if (native != nullptr && native->keeper) [[unlikely]] {
      kr_release(native->keeper);
    }
  }

  Native* native_ = nullptr;
};

// `len`, or `[].append`.
struct NativeFunction : Object {
  static constexpr uint8_t kKind = kNativeFunctionKind;

  NativePointer native;
  Ref self;  // null unless bound

  void traverse(Visitor& visit) {
    native.traverse(visit);
    visit(self);
  }
  void clear_references() { self.reset(); }
};

// `list.append`.
struct NativeMethod : Object {
  static constexpr uint8_t kKind = kNativeMethodKind;

  NativePointer native;

  void traverse(Visitor& visit) const { native.traverse(visit); }
  void clear_references() {}
};

struct NativeProperty : Object {
  static constexpr uint8_t kKind = kNativePropertyKind;

  NativePointer getter;
  NativePointer setter;  // may be null
};

// One of `__slots__`, or a field of a built-in type.
struct SlotDescriptor : Object {
  static constexpr uint8_t kKind = kSlotDescriptorKind;

  Ref name;
  Ref owner;
  uint32_t offset = 0;
  bool defaults_to_none = false;
  bool is_read_only = false;  // only ever in a built-in type

  void traverse(Visitor& visit) { visit(owner); }
};

struct Property : Object {
  static constexpr uint8_t kKind = kPropertyKind;

  Ref getter;  // each may be null
  Ref setter;
  Ref deleter;
  Ref doc;
  Ref name;
  bool doc_is_getters = false;

  void traverse(Visitor& visit) { visit(getter, setter, deleter, doc, name); }
};

struct FunctionWrapper : Object {
  Ref function;  // null until `__init__`
  Ref attributes;

  void traverse(Visitor& visit) { visit(function, attributes); }
};

struct ClassMethod : FunctionWrapper {
  static constexpr uint8_t kKind = kClassMethodKind;
};

struct StaticMethod : FunctionWrapper {
  static constexpr uint8_t kKind = kStaticMethodKind;
};

struct Module : Object {
  static constexpr uint8_t kKind = KR_KIND_MODULE;

  Ref attributes;  // never null

  void traverse(Visitor& visit) { visit(attributes); }
};

}  // namespace krait
