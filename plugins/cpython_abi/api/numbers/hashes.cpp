// The hashes that an extension's types share with Python's own.
#include <cmath>

#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

Py_hash_t never_failure(Py_hash_t hash) {
  return hash == -1 ? -2 : hash;
}

}  // namespace

Py_hash_t Py_HashBuffer(const void* data, Py_ssize_t size) {
  return hash_bytes({static_cast<const char*>(data), static_cast<size_t>(size)});
}

// The lowest bits of an address say little.
Py_hash_t Py_HashPointer(const void* pointer) {
  return never_failure(static_cast<Py_hash_t>(std::rotr(reinterpret_cast<uintptr_t>(pointer), 4)));
}

// The number modulo 2**61 - 1, where doubling is a rotation of 61 bits.
Py_hash_t _Py_HashDouble(PyObject* owner, double number) {
  if (std::isnan(number)) {
    return Py_HashPointer(owner);
  }
  Py_hash_t residue = PyHASH_INF;
  if (std::isfinite(number)) {
    int exponent = 0;
    const auto whole = static_cast<uint64_t>(std::frexp(std::fabs(number), &exponent) * 0x1p53);
    const int turn = ((exponent - 53) % PyHASH_BITS + PyHASH_BITS) % PyHASH_BITS;
    residue =
        static_cast<Py_hash_t>((whole << turn & PyHASH_MODULUS) | whole >> (PyHASH_BITS - turn));
  }
  return never_failure(number < 0 ? -residue : residue);
}

PyHash_FuncDef* PyHash_GetFuncDef() {
  static PyHash_FuncDef definition = {
      .hash = Py_HashBuffer, .name = "siphash13", .hash_bits = 64, .seed_bits = 128};
  return &definition;
}
