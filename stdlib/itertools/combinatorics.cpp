// Products, permutations and combinations. Each counts through a row of indices, like an odometer,
// and keeps the row of items that they select up to date.
#include <algorithm>
#include <numeric>

#include "common.h"

namespace krait::itertools {
namespace {

struct Odometer : Object {
  RefVector pools;  // tuples
  std::vector<size_t> indices;
  std::vector<Value> row;  // borrowed from the pools
  bool has_started = false;
  bool has_ended = false;

  void traverse(Visitor& visit) { visit_all(visit, pools); }
};

// `advance` moves to the next row, and returns false if there is none.
template <class T>
Ref next_selection(Thread& thread, T& self) {
  self.has_ended = self.has_ended || (std::exchange(self.has_started, true) && !self.advance());
  return self.has_ended ? Ref(Absent) : make_tuple(thread, self.row);
}

struct Product : Odometer {
  std::vector<Items> columns;

  bool advance() {
    for (size_t i = indices.size(); i-- > 0;) {
      indices[i] = indices[i] + 1 == columns[i].size() ? 0 : indices[i] + 1;
      row[i] = columns[i][indices[i]];
      if (indices[i] != 0) {
        return true;
      }
    }
    return false;
  }
};

Ref make_product(Thread& thread, Value cls, std::optional<int64_t> repeat, Arguments iterables) {
  const int64_t times = repeat.value_or(1);
  if (times < 0) {
    return raise(thread, ValueError, "repeat argument cannot be negative");
  }
  if (times > 0 && iterables.size() > INT64_MAX / sizeof(size_t) / times) {
    return raise(thread, OverflowError, "repeat argument too large");
  }
  RefTo<Product> self = KR_TRY(create<Product>(thread, cls));
  self->has_ended = true;  // until it is whole: the collector can show it to Python code
  for (const Value iterable : times > 0 ? Items(iterables) : Items()) {
    self->pools.push_back(KR_TRY(to_tuple(thread, iterable)));
  }
  self->indices.resize(iterables.size() * times);
  for (size_t i = 0; i < self->indices.size(); ++i) {
    const Items column = tuple_items(self->pools[i % iterables.size()]);
    if (column.empty()) {
      return self;
    }
    self->columns.push_back(column);
    self->row.push_back(column[0]);
  }
  self->has_ended = false;
  return self;
}

// Selects from one pool.
struct Selection : Odometer {
  Items pool;

  void select_from(size_t first) {
    for (size_t i = first; i < row.size(); ++i) {
      row[i] = pool[indices[i]];
    }
  }
};

// `indices` holds all of the pool's: those of the row, then the unused ones in rising order.
struct Permutations : Selection {
  bool start(size_t count) {
    indices.resize(pool.size());
    std::iota(indices.begin(), indices.end(), 0);
    return count <= pool.size();
  }

  bool advance() {
    for (size_t i = row.size(); i-- > 0;) {
      const auto here = indices.begin() + i;
      if (*here < indices.back()) {
        std::iter_swap(here, std::upper_bound(here + 1, indices.end(), *here));
        select_from(i);
        return true;
      }
      std::rotate(here, here + 1, indices.end());
    }
    return false;
  }
};

// Each index exceeds the one before it by at least `kGap`.
template <size_t kGap>
struct RisingSelection : Selection {
  bool start(size_t count) {
    if (count > 0 && (count - 1) * kGap >= pool.size()) {
      return false;
    }
    indices.resize(count);
    rise_after(0);
    return true;
  }

  bool advance() {
    for (size_t i = row.size(); i-- > 0;) {
      if (indices[i] + (row.size() - 1 - i) * kGap + 1 < pool.size()) {
        ++indices[i];
        rise_after(i);
        select_from(i);
        return true;
      }
    }
    return false;
  }

  void rise_after(size_t first) {
    for (size_t i = first + 1; i < indices.size(); ++i) {
      indices[i] = indices[i - 1] + kGap;
    }
  }
};

using Combinations = RisingSelection<1>;
using CombinationsWithReplacement = RisingSelection<0>;

template <class T>
Ref make_selection(Thread& thread, Value cls, Value iterable, int64_t count) {
  const Ref pool = KR_TRY(to_tuple(thread, iterable));
  if (count < 0) {
    return raise(thread, ValueError, "r must be non-negative");
  }
  RefTo<T> self = KR_TRY(create<T>(thread, cls));
  self->pools = {pool};
  self->pool = tuple_items(pool);
  self->has_ended = !self->start(count);
  self->row.resize(self->has_ended ? 0 : count);
  self->select_from(0);
  return self;
}

Ref make_permutations(Thread& thread, Value cls, Value iterable, Value given_count) {
  const Ref pool = KR_TRY(to_tuple(thread, iterable));
  if (given_count.is_absent_or_none()) {
    return make_selection<Permutations>(thread, cls, pool, tuple_items(pool).size());
  }
  if (!given_count.is_int()) {
    return raise(thread, TypeError, "Expected int as r");
  }
  return make_selection<Permutations>(thread, cls, pool, KR_TRY(to_int64(thread, given_count)));
}

template <class T, auto Construct>
void define_odometer(const ModuleBuilder& module, const char* name, const char* constructor,
                     const char* doc) {
  define_iterator<T, Construct, next_selection<T>>(module, name, constructor, doc)
      .special("__sizeof__(self, /)", [](T& self) {
        return sizeof self + self.indices.size() * sizeof(size_t) + self.row.size() * sizeof(Value);
      });
}

}  // namespace

void define_combinatorics(const ModuleBuilder& module) {
  define_odometer<Product, make_product>(
      module, "itertools.product", "__new__(cls, /, *iterables, repeat=1)",
      "product(*iterables, repeat=1): every tuple of one item from each iterable.\n\n"
      "The last item varies fastest. With repeat, the iterables are used so many times over.");
  define_odometer<Permutations, make_permutations>(
      module, "itertools.permutations", "__new__(cls, /, iterable, r=None)",
      "permutations(iterable, r=None): every ordering of r of the items; of all by default.");
  define_odometer<Combinations, make_selection<Combinations>>(
      module, "itertools.combinations", "__new__(cls, /, iterable, r)",
      "combinations(iterable, r): every choice of r of the items, in their given order.");
  define_odometer<CombinationsWithReplacement, make_selection<CombinationsWithReplacement>>(
      module, "itertools.combinations_with_replacement", "__new__(cls, /, iterable, r)",
      "combinations_with_replacement(iterable, r): like combinations, but items may recur.");
}

}  // namespace krait::itertools
