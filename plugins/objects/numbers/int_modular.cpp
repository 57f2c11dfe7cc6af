// `pow` with three arguments.
#include <gmp.h>

#include "numbers/int.h"
#include "numbers/long_work.h"

namespace krait {
namespace {

// In limbs of the exponent times the square of those of the modulus. Up to the first, GMP's own
// power takes a tenth of a second. Past the second it takes too long to be left to run for nothing.
constexpr double kQuickPower = 0x1p21;
constexpr double kLongestPower = 0x1p27;

// Calls `operation(result, left, right, modulus)` on the magnitudes, as GMP's `mpz_t`. The result
// is below the modulus; or Absent, if the operation returns false.
template <class Operation>
Ref compute_residue(Thread& thread, size_t effort, Value left, Value right, Value modulus,
                    Operation operation) {
  const IntView first(left);
  const IntView second(right);
  const IntView ring(modulus);
  RefTo<Int> residue = KR_TRY(allocate_int(thread, ring.count));
  const auto work = [operation](const Operand* at) {
    mpz_t inputs[3];
    const auto input = [&](int i) {
      return mpz_roinit_n(inputs[i], at[i].limbs(), at[i].limb_count());
    };
    mpz_t result;
    mpz_init(result);
    const bool exists = operation(result, input(0), input(1), input(2));
    const size_t count = exists ? mpz_size(result) : SIZE_MAX;
    std::copy_n(mpz_limbs_read(result), exists ? count : 0, at[3].limbs());
    mpz_clear(result);
    return count;
  };
  const size_t count = KR_TRY(call_gmp(
      thread, effort,
      {Operand::input(first.limbs, first.count), Operand::input(second.limbs, second.count),
       Operand::input(ring.limbs, ring.count), Operand::output(residue->limbs(), ring.count)},
      work));
  return count == SIZE_MAX ? Ref(Absent) : finish_int(std::move(residue), count, false);
}

Ref invert(Thread& thread, Value number, Value modulus) {
  constexpr size_t kProductsInInverse = 32;
  Ref inverse = KR_TRY(compute_residue(
      thread, IntView(modulus).count * kProductsInInverse, number, Value::from_small_int(1),
      modulus, [](mpz_ptr result, mpz_srcptr value, mpz_srcptr /*unused*/, mpz_srcptr ring) {
        return mpz_invert(result, value, ring) != 0;
      }));
  return inverse.is_absent()
             ? raise(thread, ValueError, "base is not invertible for the given modulus")
             : std::move(inverse);
}

// Slower than GMP's own, but nothing runs on after Ctrl-C.
Ref power_by_bits(Thread& thread, Value base, const IntView& power, Value modulus) {
  Ref result = Value::from_small_int(1);
  const auto multiply_by = [&](Value factor) -> Status {
    result = KR_TRY(int_remainder(thread, KR_TRY(int_multiply(thread, result, factor)), modulus));
    return poll_interrupts(thread);
  };
  for (size_t bit = power.bit_length(); bit-- > 0;) {
    KR_TRY(multiply_by(result));
    KR_TRY((power.limbs[bit / 64] >> bit % 64 & 1) != 0 ? multiply_by(base) : Ok);
  }
  return result;
}

}  // namespace

Ref int_modular_power(Thread& thread, Value base, Value exponent, Value modulus) {
  const IntView divisor(modulus);
  const IntView power(exponent);
  if (divisor.count == 0) {
    return raise(thread, ValueError, "pow() 3rd argument cannot be 0");
  }
  if (divisor.bit_length() == 1) {
    return Value::from_small_int(0);
  }
  // GMP keeps a table of up to 512 powers.
  KR_TRY(check_scratch(thread, divisor.count * 64));
  const Ref ring = KR_TRY(int_absolute(thread, modulus));
  Ref factor = KR_TRY(int_remainder(thread, base, ring));
  if (power.negative) {
    factor = KR_TRY(invert(thread, factor, ring));
  }
  const auto size = static_cast<double>(divisor.count);
  const double cost = static_cast<double>(power.count) * size * size;
  if (cost > kLongestPower) {
    return int_remainder(thread, KR_TRY(power_by_bits(thread, factor, power, ring)), modulus);
  }
  const size_t effort = cost > kQuickPower ? kLongWork : divisor.count * power.count;
  const Ref residue = KR_TRY(
      compute_residue(thread, effort, factor, exponent, ring,
                      [](mpz_ptr result, mpz_srcptr value, mpz_srcptr times, mpz_srcptr ring) {
                        mpz_powm(result, value, times, ring);
                        return true;
                      }));
  return int_remainder(thread, residue, modulus);
}

}  // namespace krait
