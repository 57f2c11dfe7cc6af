// Owns the constants of one compilation, and keeps one object for all that are interchangeable.
#pragma once

#include <unordered_map>

#include "runtime.h"

namespace krait {

class ConstantPool {
 public:
  // The constant that stands for `value`, whose items must be from this pool. Null stays null.
  Value keep(Thread& thread, Ref value);
  // Only keeps the value alive.
  Value hold(Ref value) { return held_.emplace_back(std::move(value)); }

 private:
  std::vector<Ref> held_;
  std::unordered_map<std::string, Ref> by_fingerprint_;
};

}  // namespace krait
