// A ctypes class describes a C type in a TypeInfo, which its metaclass makes. An instance, a Data,
// is a run of memory of that type: its own, a part of another instance's, or anybody's.
//
// Nothing here can tell a valid address from any other, so a wrong one crashes as it would in C.
#pragma once

#include <ffi.h>
#include <krait/locale_text.h>
#include <krait/system.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace krait::ctypes {

enum class Kind { kSimple, kArray, kPointer, kStructure, kUnion, kFunction };

// How a foreign function is called. Null members are not set.
struct Prototype {
  Ref argument_types;  // a tuple
  Ref result_type;
};

// How a structure or a union is passed by value. As an ffi_type, it goes through memory.
struct Aggregate : ffi_type {
  bool suits_registers = false;
  std::array<ffi_type*, 3> words{};  // what its first two words go as, then null. Null for padding
  ffi_type in_registers{};           // those words, as a result
  bool is_long_double = false;
};

struct TypeInfo {
  Kind kind;
  size_t size = 0;
  size_t alignment = 1;
  std::string format = "B";    // for buffers; an array has that of its innermost items
  std::vector<int64_t> shape;  // the length of an array, and of each one inside it

  char code = 0;  // of a simple type
  bool is_swapped = false;
  bool is_fundamental = false;  // see the function
  bool has_pointers = false;    // so it cannot be pickled
  Ref element;                  // of an array or a pointer
  size_t length = 0;
  RefVector fields;       // the base's included
  bool is_final = false;  // the layout has been used, so `_fields_` cannot be set
  Prototype prototype;
  int64_t flags = 0;

  Ref array_types;  // weak references by length
  std::optional<Aggregate> aggregate;

  bool is_aggregate() const { return kind == Kind::kStructure || kind == Kind::kUnion; }
};

// Null for anything but a ctypes class that can have instances.
TypeInfo* find_info(Value cls);
// The same, but null comes with a TypeError.
TypeInfo* require_info(Thread& thread, Value cls, const char* complaint);
// The code of a simple class; else zero.
char code_of(Value cls);

struct Data : Object {
  char* memory = nullptr;
  size_t size = 0;
  std::vector<std::unique_ptr<char[]>> blocks;  // its own memory, and what `resize` left behind
  Ref base;                                     // the instance that it is a part of
  Ref kept;  // in the outermost instance: what the pointers in its memory need, by their address

  Prototype prototype;  // this and the rest are for function pointers
  Ref error_check;
  Ref parameters;
  bool is_of_c_api = false;  // it is from a PyDLL, so it takes objects as CPython lays them out

  TypeInfo& info() const { return *find_info(type_of(*this)); }
  char*& pointer() const { return *reinterpret_cast<char**>(memory); }

  void traverse(Visitor& visit) {
    visit(base, kept, prototype.argument_types, prototype.result_type, error_check, parameters);
  }
  Status lend_view(Thread& thread, uint32_t request, KrView& view) const;
};

struct Field : Object {
  Ref name;
  Ref cls;
  size_t offset = 0;
  size_t size = 0;
  size_t bit_offset = 0;
  size_t bit_count = 0;  // zero unless it is a bit field
  bool is_anonymous = false;

  void traverse(Visitor& visit) { visit(name, cls); }
};

inline constexpr size_t kLargestSimple = 32;

// One argument that is ready for a call, as `byref` and `from_param` give.
struct Argument : Object {
  char code = 'P';
  alignas(8) char bytes[kLargestSimple]{};
  Ref source;

  void traverse(Visitor& visit) { visit(source); }
};

// ---- Simple values ----

// Null if the code is unknown.
ffi_type* simple_type(char code);
Ref load_simple(Thread& thread, char code, bool is_swapped, const char* memory);
// Returns what must stay alive for as long as the memory holds the value, or None.
Ref store_simple(Thread& thread, char code, bool is_swapped, char* memory, Value value);
// The low 64 bits of anything with `__index__`.
Result<uint64_t> to_bits(Thread& thread, Value value);
Ref narrow(Thread& thread, const char* memory, size_t length);

// ---- Instances ----

// With zeroed memory of its own.
RefTo<Data> make_data(Thread& thread, Value cls);
// `base` may be null.
RefTo<Data> make_view(Thread& thread, Value cls, char* memory, Value base);
Status keep(Thread& thread, Data& owner, const char* place, Value needed);
// Without the module of its class.
Ref represent_plainly(Thread& thread, Data& self);
Ref memory_view_of(Thread& thread, Value object);
// Whether the class is read as a Python value, as `c_int` is and its subclasses are not.
bool is_fundamental(Value cls);
// Reads or writes a C value that lies in or behind `owner`.
Ref load(Thread& thread, Data& owner, Value cls, char* memory);
Status store(Thread& thread, Data& owner, Value cls, char* memory, Value value);
// The text in an array of `c_char` or `c_wchar`, up to its first zero.
Ref load_text(Thread& thread, char code, const char* memory, size_t size);
Status store_text(Thread& thread, char code, char* memory, size_t size, Value text);

// ---- Calls ----

// A C value that is ready for libffi, and the object that its memory lies in.
struct Passed {
  ffi_type* type = nullptr;
  void* memory = nullptr;
  Ref owner;
};

Result<Passed> prepare_argument(Thread& thread, Value value, size_t position);
// Raises `failure` if the library, such as a CDLL, has no such symbol.
Result<void*> find_in_library(Thread& thread, Value library, Value name,
                              KrBuiltinException failure);
Ref make_address(Thread& thread, const void* address);
Ref make_reference(Thread& thread, Data& target, int64_t offset);
// The default `from_param`.
Ref convert_parameter(Thread& thread, Value cls, Value value);

// ---- Definitions ----

// The classes that programs derive from, by Kind.
Value& root_class(Kind kind);
Ref array_class(Thread& thread, Value element, int64_t length);
// Gives an array of characters the attribute `value`, and one of c_char also `raw`.
Status add_text_attributes(Thread& thread, Value cls, char code);
// Each completes the info of a new class from its attributes.
Status describe_aggregate(Thread& thread, Value cls, TypeInfo& info);
Status describe_function(Thread& thread, Value cls, TypeInfo& info);
Status set_fields(Thread& thread, Value cls, Value fields);

void define_data(const ModuleBuilder& module);
void define_classes(const ModuleBuilder& module);
// Adds `from_buffer` and the like to the base of the metaclasses.
void define_constructors(const TypeBuilder& metaclass);
void define_simple(const TypeBuilder& type);
void define_array(const TypeBuilder& type);
void define_pointer(const TypeBuilder& type);
void define_aggregates(const ModuleBuilder& module);
void define_arguments(const ModuleBuilder& module);
void define_callbacks(Thread& thread);
void define_functions(const ModuleBuilder& module);

}  // namespace krait::ctypes
