// The operators of the number protocol. Krait works on its own objects. When an operand is an
// extension's, the slots are asked from here, so that a call from C to C stays in C.
#include "api/numbers/numbers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

using Methods = PyNumberMethods;

// `modulus` is there only for the slots of `pow`. NotImplemented is immortal, so one that is
// dropped needs no release.
template <class Slot, class... Modulus>
PyObject* ask_operands(Slot Methods::*slot, PyObject* left, PyObject* right, Modulus... modulus) {
  // The modulus is nearly always None, which has no such slot.
  Slot candidates[] = {number_slot(left, slot), number_slot(right, slot),
                       number_slot(modulus, slot)...};
  if (candidates[0] != candidates[1] && candidates[0] != nullptr && candidates[1] != nullptr &&
      PyType_IsSubtype(Py_TYPE(right), Py_TYPE(left)) != 0) {
    std::swap(candidates[0], candidates[1]);
  }
  for (Slot* next = candidates; next != std::end(candidates); ++next) {
    if (*next != nullptr && std::find(candidates, next, *next) == next) {
      if (PyObject* const result = (*next)(left, right, modulus...); result != Py_NotImplemented) {
        return result;
      }
    }
  }
  return Py_NotImplemented;
}

// `in_place` is null for a plain operation.
template <class Slot, class... Modulus>
PyObject* ask_numbers(Slot Methods::*in_place, Slot Methods::*slot, PyObject* left, PyObject* right,
                      Modulus... modulus) {
  const Slot own = in_place != nullptr ? number_slot(left, in_place) : nullptr;
  PyObject* const result = own != nullptr ? own(left, right, modulus...) : Py_NotImplemented;
  return result != Py_NotImplemented ? result : ask_operands(slot, left, right, modulus...);
}

// Null if the type has neither.
template <class Slot>
Slot sequence_slot(PyObject* object, Slot PySequenceMethods::*slot,
                   Slot PySequenceMethods::*preferred = nullptr) {
  const PySequenceMethods* const methods = Py_TYPE(object)->tp_as_sequence;
  if (methods == nullptr) {
    return nullptr;
  }
  return preferred != nullptr && methods->*preferred != nullptr ? methods->*preferred
                                                                : methods->*slot;
}

PyObject* repeat(ssizeargfunc slot, PyObject* sequence, PyObject* times) {
  if (PyIndex_Check(times) == 0) {
    return fail(TypeError, "can't multiply sequence by non-int of type '{}'", type_name_of(times));
  }
  const Py_ssize_t count = PyNumber_AsSsize_t(times, PyExc_OverflowError);
  return count == -1 && PyErr_Occurred() != nullptr ? nullptr : slot(sequence, count);
}

PyObject* ask_sequences(int operation, bool is_in_place, PyObject* left, PyObject* right) {
  using Slots = PySequenceMethods;
  if (operation == KR_ADD) {
    const binaryfunc concatenate =
        sequence_slot(left, &Slots::sq_concat, is_in_place ? &Slots::sq_inplace_concat : nullptr);
    return concatenate != nullptr ? concatenate(left, right) : Py_NotImplemented;
  }
  if (operation != KR_MULTIPLY) {
    return Py_NotImplemented;
  }
  if (const ssizeargfunc slot = sequence_slot(left, &Slots::sq_repeat,
                                              is_in_place ? &Slots::sq_inplace_repeat : nullptr)) {
    return repeat(slot, left, right);
  }
  const ssizeargfunc slot = sequence_slot(right, &Slots::sq_repeat);
  return slot != nullptr ? repeat(slot, right, left) : Py_NotImplemented;
}

PyObject* or_refusal(PyObject* result, const char* symbol, PyObject* left, PyObject* right) {
  if (result != Py_NotImplemented) {
    return result;
  }
  return fail(TypeError, "unsupported operand type(s) for {}: '{}' and '{}'", symbol,
              type_name_of(left), type_name_of(right));
}

// A null operand is left for `api` to refuse.
bool are_kraits(PyObject* left, PyObject* right) {
  return left == nullptr || right == nullptr || (!is_foreign(left) && !is_foreign(right));
}

PyObject* operate_in_krait(int operation, bool is_in_place, PyObject* left, PyObject* right) {
  return api(
      [&](Thread& thread, Value first, Value second) {
        return binary_operation(thread, operation + (is_in_place ? KR_IN_PLACE : 0), first, second);
      },
      left, right);
}

PyObject* operate(PyObject* left, PyObject* right, int operation, const char* symbol,
                  binaryfunc Methods::*slot, binaryfunc Methods::*in_place) {
  if (are_kraits(left, right)) {
    const bool joins_strs = operation == KR_ADD && left != nullptr && right != nullptr &&
                            PyUnicode_CheckExact(left) && PyUnicode_CheckExact(right);
    return joins_strs ? PyUnicode_Concat(left, right)
                      : operate_in_krait(operation, in_place != nullptr, left, right);
  }
  PyObject* result = ask_numbers(in_place, slot, left, right);
  if (result == Py_NotImplemented) {
    result = ask_sequences(operation, in_place != nullptr, left, right);
  }
  return or_refusal(result, symbol, left, right);
}

PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus, const char* symbol,
                ternaryfunc Methods::*in_place) {
  if (base == nullptr || exponent == nullptr || modulus == nullptr) {
    return fail_null_argument();
  }
  if (modulus == Py_None && are_kraits(base, exponent)) {
    return operate_in_krait(KR_POWER, in_place != nullptr, base, exponent);
  }
  PyObject* const result = ask_numbers(in_place, &Methods::nb_power, base, exponent, modulus);
  if (result == Py_NotImplemented && modulus != Py_None) {
    return fail(TypeError, "unsupported operand type(s) for {}: '{}', '{}', '{}'", symbol,
                type_name_of(base), type_name_of(exponent), type_name_of(modulus));
  }
  return or_refusal(result, symbol, base, exponent);
}

Ref divide_with_remainder(Thread& thread, Value dividend, Value divisor) {
  return call(thread, KR_TRY(builtin_function(thread, "divmod"_name)), {dividend, divisor});
}

PyObject* apply(PyObject* operand, unaryfunc Methods::*slot, const char* name) {
  if (operand == nullptr) {
    return fail_null_argument();
  }
  if (const unaryfunc function = number_slot(operand, slot)) {
    return function(operand);
  }
  return fail(TypeError, "bad operand type for {}: '{}'", name, type_name_of(operand));
}

}  // namespace

#define KR_OPERATOR(name, operation, symbol, slot)                                \
  PyObject* PyNumber_##name(PyObject* left, PyObject* right) {                    \
    return operate(left, right, operation, symbol, &Methods::nb_##slot, nullptr); \
  }                                                                               \
  PyObject* PyNumber_InPlace##name(PyObject* left, PyObject* right) {             \
    return operate(left, right, operation, symbol "=", &Methods::nb_##slot,       \
                   &Methods::nb_inplace_##slot);                                  \
  }
KR_OPERATOR(Add, KR_ADD, "+", add)
KR_OPERATOR(Subtract, KR_SUBTRACT, "-", subtract)
KR_OPERATOR(Multiply, KR_MULTIPLY, "*", multiply)
KR_OPERATOR(MatrixMultiply, KR_MATRIX_MULTIPLY, "@", matrix_multiply)
KR_OPERATOR(TrueDivide, KR_TRUE_DIVIDE, "/", true_divide)
KR_OPERATOR(FloorDivide, KR_FLOOR_DIVIDE, "//", floor_divide)
KR_OPERATOR(Remainder, KR_REMAINDER, "%", remainder)
KR_OPERATOR(Lshift, KR_LEFT_SHIFT, "<<", lshift)
KR_OPERATOR(Rshift, KR_RIGHT_SHIFT, ">>", rshift)
KR_OPERATOR(And, KR_AND, "&", and)
KR_OPERATOR(Or, KR_OR, "|", or)
KR_OPERATOR(Xor, KR_XOR, "^", xor)
#undef KR_OPERATOR

PyObject* PyNumber_Power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  return power(base, exponent, modulus, "** or pow()", nullptr);
}

PyObject* PyNumber_InPlacePower(PyObject* base, PyObject* exponent, PyObject* modulus) {
  return power(base, exponent, modulus, "**=", &Methods::nb_inplace_power);
}

PyObject* PyNumber_Divmod(PyObject* left, PyObject* right) {
  if (are_kraits(left, right)) {
    return api(divide_with_remainder, left, right);
  }
  return or_refusal(ask_operands(&Methods::nb_divmod, left, right), "divmod()", left, right);
}

PyObject* PyNumber_Negative(PyObject* operand) {
  return apply(operand, &Methods::nb_negative, "unary -");
}

PyObject* PyNumber_Positive(PyObject* operand) {
  return apply(operand, &Methods::nb_positive, "unary +");
}

PyObject* PyNumber_Invert(PyObject* operand) {
  return apply(operand, &Methods::nb_invert, "unary ~");
}

PyObject* PyNumber_Absolute(PyObject* operand) {
  return apply(operand, &Methods::nb_absolute, "abs()");
}
