// What the module `array` shares with `cpython_abi`. Cython resizes an array's memory by itself, so
// these are laid out as in CPython, and an array that C has seen keeps its storage in its twin.
#pragma once

#include <krait/module.h>

namespace krait {

struct ArrayItemFacts {
  char code;
  char unused[3];  // zeros, since Cython may read the code as an int or as a string
  int32_t size;
};

struct ArrayStorage {
  size_t length = 0;
  char* data = nullptr;  // from `malloc`
  size_t capacity = 0;
  const ArrayItemFacts* item_type = nullptr;
};

// How an instance of `array.array` starts.
struct ArrayHead : Object {
  ArrayHead() = default;
  ArrayHead(const ArrayHead&) = delete;

  ArrayStorage* storage = &at_home;
  ArrayStorage at_home;  // empty once the storage has moved
};

}  // namespace krait
