// The order of an OrderedDict's keys: a ring of nodes, and a hash table that finds a key's node.
//
// Nodes lie in one vector and name each other by index. Node 0 holds no key: it closes the ring,
// and ends each bucket's chain and the list of free nodes.
#pragma once

#include <krait/module.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace krait::collections {

using Position = uint32_t;
inline constexpr Position kNowhere = 0;

class KeyOrder {
 public:
  size_t size() const { return size_; }
  // Changes whenever the order does. A position is valid only as long as this stays the same.
  uint64_t version() const { return version_; }
  size_t memory_size() const {
    return sizeof *this + nodes_.capacity() * sizeof(Node) + buckets_.size() * sizeof(Position);
  }

  Position step(Position from, bool backward) const {
    return backward ? nodes_[from].previous : nodes_[from].next;
  }
  Position end(bool last) const { return size_ == 0 ? kNowhere : step(kNowhere, last); }
  Ref key(Position position) const { return nodes_[position].key; }

  // Starts again whenever a comparison has changed the order.
  Result<Position> find(Thread& thread, Value key, int64_t hash) {
    Position position = size_ == 0 ? kNowhere : bucket(hash);
    while (position != kNowhere && nodes_[position].key != key) {
      const uint64_t before = version_;
      const bool matches =
          nodes_[position].hash == hash && KR_TRY(equals(thread, Ref(nodes_[position].key), key));
      if (version_ != before) {
        position = size_ == 0 ? kNowhere : bucket(hash);
      } else if (matches) {
        break;
      } else {
        position = nodes_[position].chained;
      }
    }
    return position;
  }

  void append(Value key, int64_t hash) {
    if (free_ == kNowhere) {
      grow();
    }
    const Position position = std::exchange(free_, nodes_[free_].chained);
    nodes_[position].key = key;
    nodes_[position].hash = hash;
    chain(position);
    link_after(nodes_[kNowhere].previous, position);
    ++size_;
  }

  void move_to_end(Position position, bool last) {
    if (position != end(last)) {
      unlink(position);
      link_after(last ? nodes_[kNowhere].previous : kNowhere, position);
    }
  }

  // Returns the key, so that no finalizer runs in here.
  Ref remove(Position position) {
    Node& node = nodes_[position];
    Position* link = &bucket(node.hash);
    while (*link != position) {
      link = &nodes_[*link].chained;
    }
    *link = node.chained;
    node.chained = std::exchange(free_, position);
    unlink(position);
    --size_;
    return std::move(node.key);
  }

  // Leaves this empty, and returns what it held.
  KeyOrder take() {
    KeyOrder old = std::exchange(*this, {});
    version_ = old.version_ + 1;
    return old;
  }

  void traverse(Visitor& visit) {
    for (Node& node : nodes_) {
      visit(node.key);
    }
  }

 private:
  struct Node {
    Ref key;
    int64_t hash = 0;
    Position previous = kNowhere;
    Position next = kNowhere;
    Position chained = kNowhere;  // the next in its bucket, or the next free one
  };

  // An int is its own hash, so the multiplication spreads runs and strides over the table.
  Position& bucket(int64_t hash) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return buckets_[hash * kGoldenRatio >> (64 - std::countr_zero(buckets_.size()))];
  }

  void chain(Position position) {
    nodes_[position].chained = std::exchange(bucket(nodes_[position].hash), position);
  }

  void link_after(Position previous, Position position) {
    const Position next = std::exchange(nodes_[previous].next, position);
    nodes_[next].previous = position;
    nodes_[position].previous = previous;
    nodes_[position].next = next;
    ++version_;
  }

  void unlink(Position position) {
    const Node& node = nodes_[position];
    nodes_[node.previous].next = node.next;
    nodes_[node.next].previous = node.previous;
    ++version_;
  }

  // Every node is in use. Allocating comes first, since that may throw.
  void grow() {
    const size_t count = std::max<size_t>(2 * nodes_.size(), 4);
    std::vector<Position> buckets(2 * count, kNowhere);
    nodes_.resize(count);
    buckets_ = std::move(buckets);
    for (Position position = count - 1; position > size_; --position) {
      nodes_[position].chained = std::exchange(free_, position);
    }
    for (Position position = 1; position <= size_; ++position) {
      chain(position);
    }
  }

  std::vector<Node> nodes_;
  std::vector<Position> buckets_;
  Position free_ = kNowhere;
  size_t size_ = 0;
  uint64_t version_ = 0;
};

}  // namespace krait::collections
