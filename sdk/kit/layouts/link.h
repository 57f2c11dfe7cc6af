// A node of a list that needs no memory of its own, and that a node can leave without its head.
#pragma once

#include <utility>

namespace krait {

template <class Node>
struct Link {
  Node* next = nullptr;
  Node** place = nullptr;  // what points to this node; null if it is on no list

  void join(Node*& first) {
    next = std::exchange(first, static_cast<Node*>(this));
    place = &first;
    if (next != nullptr) {
      next->place = &next;
    }
  }

  void leave() {
    if (place != nullptr) {
      *place = next;
      if (next != nullptr) {
        next->place = place;
      }
      place = nullptr;
    }
  }
};

}  // namespace krait
