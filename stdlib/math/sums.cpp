// Sums, products and distances that lose as little as possible to rounding.
#include <algorithm>
#include <vector>

#include "common.h"

namespace krait::math {
namespace {

// A rounded result, and exactly what the rounding took from it.
struct Rounded {
  double value;
  double error;
};

Rounded exact_sum(double left, double right) {
  const double sum = left + right;
  const double right_share = sum - left;
  return {sum, (left - (sum - right_share)) + (right - right_share)};
}

Rounded exact_product(double left, double right) {
  const double product = left * right;
  return {product, std::fma(left, right, -product)};
}

// An exact total, held as floats whose bits do not overlap, smallest first (Shewchuk's expansion).
class Expansion {
 public:
  // False if the total overflows.
  bool add(double term) {
    size_t kept = 0;
    for (const double part : parts_) {
      const bool is_larger = std::fabs(term) >= std::fabs(part);
      const double sum = term + part;
      const double error = is_larger ? part - (sum - term) : term - (sum - part);
      if (error != 0) {
        parts_[kept++] = error;
      }
      term = sum;
    }
    parts_.resize(kept);
    if (term != 0) {
      parts_.push_back(term);
    }
    return std::isfinite(term);
  }

  double rounded() const {
    Rounded total{0, 0};
    size_t left = parts_.size();
    while (left > 0 && total.error == 0) {
      total = exact_sum(total.value, parts_[--left]);
    }
    // What looked like a tie is none, if the parts below push the same way as the error.
    if (left > 0 && std::signbit(total.error) == std::signbit(parts_[left - 1])) {
      const double away = total.value + 2 * total.error;
      return away - total.value == 2 * total.error ? away : total.value;
    }
    return total.value;
  }

 private:
  std::vector<double> parts_;
};

// A total with three times the precision of a float.
class WideSum {
 public:
  void add_product(double left, double right) {
    const Rounded product = exact_product(left, right);
    const Rounded high = exact_sum(high_, product.value);
    const Rounded carried = exact_sum(middle_, product.error);
    const Rounded middle = exact_sum(carried.value, high.error);
    high_ = high.value;
    middle_ = middle.value;
    low_ += carried.error + middle.error;
  }

  double rounded() const {
    const Rounded upper = exact_sum(high_, middle_);
    return upper.value + (upper.error + low_);
  }

 private:
  double high_ = 0;
  double middle_ = 0;
  double low_ = 0;
};

Result<double> accurate_sum(Thread& thread, Value iterable) {
  Expansion total;
  double infinities = 0;
  double nans = 0;
  KR_TRY(for_each(thread, iterable, [&](Value item) -> Status {
    const double term = KR_TRY(to_real(thread, item));
    if (!std::isfinite(term)) {
      (std::isinf(term) ? infinities : nans) += term;
      total = {};
    } else if (!total.add(term)) {
      return raise(thread, OverflowError, "intermediate overflow in fsum");
    }
    return Ok;
  }));
  if (std::isnan(infinities)) {
    return raise(thread, ValueError, "-inf + inf in fsum");
  }
  return infinities != 0 || std::isnan(nans) ? infinities + nans : total.rounded();
}

// Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
double norm(const std::vector<double>& coordinates) {
  double largest = 0;
  bool has_nan = false;
  for (const double coordinate : coordinates) {
    largest = std::max(largest, std::fabs(coordinate));
    has_nan |= std::isnan(coordinate);
  }
  if (std::isinf(largest) || has_nan) {
    return std::isinf(largest) ? largest : std::nan("");
  }
  if (largest == 0) {
    return 0;
  }
  const int exponent = std::ilogb(largest);
  WideSum squares;
  for (const double coordinate : coordinates) {
    const double scaled = std::ldexp(coordinate, -exponent);
    squares.add_product(scaled, scaled);
  }
  // One step of Newton's method brings in the precision that the first root could not see.
  const double root = std::sqrt(squares.rounded());
  squares.add_product(root, -root);
  return std::ldexp(root + squares.rounded() / (2 * root), exponent);
}

Result<double> hypotenuse(Thread& thread, Arguments given) {
  std::vector<double> coordinates(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    coordinates[i] = KR_TRY(to_real(thread, given[i]));
  }
  return norm(coordinates);
}

Result<double> distance(Thread& thread, Value p, Value q) {
  const Ref from = KR_TRY(p.is_tuple() ? Ref(p) : to_tuple(thread, p));
  const Ref to = KR_TRY(q.is_tuple() ? Ref(q) : to_tuple(thread, q));
  std::vector<double> differences(tuple_items(from).size());
  if (tuple_items(to).size() != differences.size()) {
    return raise(thread, ValueError, "both points must have the same number of dimensions");
  }
  for (size_t i = 0; i < differences.size(); ++i) {
    differences[i] = KR_TRY(to_real(thread, tuple_items(from)[i]));
    differences[i] -= KR_TRY(to_real(thread, tuple_items(to)[i]));
  }
  return norm(differences);
}

Ref product(Thread& thread, Value iterable, Value start) {
  Ref total = start.or_else(Value::from_small_int(1));
  KR_TRY(for_each(thread, iterable, [&](Value item) -> Status {
    total = KR_TRY(binary_operation(thread, KR_MULTIPLY, total, item));
    return Ok;
  }));
  return total;
}

// A sum of products. As in CPython, the first run of float products is summed with extra precision,
// if only ints that fit a machine word came before it.
class DotProduct {
 public:
  explicit DotProduct(Thread& thread) : thread_(thread) {}

  Status add(Value left, Value right) {
    if (may_widen_ && add_wide(left, right)) {
      return Ok;
    }
    may_widen_ &= !has_wide_ && is_word(left) && is_word(right);
    const Ref before = KR_TRY(total());
    const Ref term = KR_TRY(binary_operation(thread_, KR_MULTIPLY, left, right));
    total_ = KR_TRY(binary_operation(thread_, KR_ADD, before, term));
    may_widen_ &= is_word(term) && is_word(total_);
    return Ok;
  }

  Ref total() {
    if (!std::exchange(has_wide_, false)) {
      return total_;
    }
    return binary_operation(thread_, KR_ADD, total_, KR_TRY(make_float(thread_, wide_.rounded())));
  }

 private:
  static bool is_word(Value value) { return value.is_exact_int() && bit_length(value) < 64; }

  static bool is_plain(Value value) {
    return value.is_exact_float() || value.is_bool() ||
           (value.is_exact_int() && bit_length(value) < 1024);
  }

  bool add_wide(Value left, Value right) {
    if (!is_plain(left) || !is_plain(right) || (!left.is_float() && !right.is_float())) {
      return false;
    }
    WideSum next = wide_;
    next.add_product(to_real(thread_, left).value(), to_real(thread_, right).value());
    if (!std::isfinite(next.rounded())) {
      return false;
    }
    wide_ = next;
    has_wide_ = true;
    return true;
  }

  Thread& thread_;
  Ref total_ = Value::from_small_int(0);
  WideSum wide_;
  bool has_wide_ = false;
  bool may_widen_ = true;
};

Ref sum_of_products(Thread& thread, Value p, Value q) {
  const Ref lefts = KR_TRY(get_iterator(thread, p));
  const Ref rights = KR_TRY(get_iterator(thread, q));
  DotProduct sum(thread);
  while (true) {
    const Ref left = KR_TRY(next_item(thread, lefts));
    const Ref right = KR_TRY(next_item(thread, rights));
    if (left.is_absent() != right.is_absent()) {
      return raise(thread, ValueError, "Inputs are not the same length");
    }
    if (left.is_absent()) {
      return sum.total();
    }
    KR_TRY(sum.add(left, right));
    KR_TRY(poll_interrupts(thread));
  }
}

}  // namespace

void define_sums(const ModuleBuilder& module) {
  module.function("fsum(seq, /)", "The exact sum of some floats, rounded only once.",
                  named<accurate_sum>);
  module.function("hypot(*coordinates)", "The Euclidean distance of a point from the origin.",
                  named<hypotenuse>);
  module.function("dist(p, q, /)", "The Euclidean distance between two points.", named<distance>);
  module.function("prod(iterable, /, *, start=1)", "The product of start and all the items.",
                  named<product>);
  module.function("sumprod(p, q, /)",
                  "The sum of the products of the items of two iterables of one length.",
                  named<sum_of_products>);
}

}  // namespace krait::math
