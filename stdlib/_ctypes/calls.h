// What calls into C and callbacks from C share.
#pragma once

#include "ctypes.h"

namespace krait::ctypes {

enum FunctionFlag : int64_t { kCdecl = 1, kKeepsGil = 4, kUsesErrno = 8, kUsesLastError = 16 };

// What `get_errno` gives. With kUsesErrno it changes places with `errno` on the way into C and
// back.
inline thread_local int saved_errno;

// Null, with a TypeError, if it cannot be passed. That of a structure or a union is an Aggregate.
ffi_type* passing_type(Thread& thread, TypeInfo& info);
// Likewise for a `restype`. Any other callable than a C type gets an int.
ffi_type* returning_type(Thread& thread, Value type);
// A Python value, or an instance, for a C value that has been passed or returned.
Ref copy_out(Thread& thread, Value cls, const char* memory);

// The arguments of a C function, as libffi is told of them. libffi knows nothing of unions, bit
// fields or packing, so it never sees an aggregate that goes in registers, only its words.
class Signature {
 public:
  // What one of libffi's arguments carries.
  struct Piece {
    size_t argument;
    size_t offset = 0;
    size_t size = 0;  // of a word of an aggregate; zero for a whole argument
  };

  static constexpr int kIntegerRegisters = 6;
  static constexpr int kFloatRegisters = 8;
  static constexpr int kMostWords = kIntegerRegisters + kFloatRegisters;

  // `fixed_count` of the arguments come before any `...`.
  Status prepare(Thread& thread, ffi_type* result, const std::vector<ffi_type*>& arguments,
                 size_t fixed_count);

  ffi_cif* interface() { return &interface_; }
  const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  void add(size_t argument, ffi_type* type);
  bool take_registers(int integers, int floats);

  ffi_cif interface_{};
  std::vector<ffi_type*> types_;
  std::vector<Piece> pieces_;
  int free_integers_ = kIntegerRegisters;
  int free_floats_ = kFloatRegisters;
};

// Points `self` at new code that calls `function`.
Status make_callback(Thread& thread, Data& self, Value function);

}  // namespace krait::ctypes
