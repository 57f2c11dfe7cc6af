// The order of finalizers, which decides whether data is lost.
//
// Ordinary finalizers run first, oldest first, and may still write to any file. Then come the
// resources. Each is closed before those that it holds, since it may have data for them:
//
//   TextIOWrapper -> GzipFile -> BufferedWriter -> FileIO
//
// Age does not give that order, for a wrapper may be handed its file or open it itself.
#include "memory/finalizers.h"

#include <unordered_map>

#include "memory/collector.h"
#include "memory/traversal.h"

namespace krait {
namespace {

bool is_resumable(const KrObject& object) {
  return object.kind >= KR_KIND_GENERATOR && object.kind <= KR_KIND_ASYNC_GENERATOR;
}

// How one resource holds another. If two hold each other, the one with the firmer grip is the
// wrapper, and the other merely refers back to it.
enum class Grip : uint8_t {
  kThroughObject,  // by way of any objects that are its alone
  kAsAttribute,    // directly, or in a container that is its alone
  kNative          // in a native field
};

bool is_container(Value value) {
  return value.is_dict() || value.is_list() || value.is_tuple();
}

// Calls `meet` on each object that `holder` holds at least so firmly. An object with one reference
// is passed through on behalf of one holder at most, so the work for all holders is linear.
template <class Meet>
void for_each_held(KrObject& holder, Grip grip, Meet meet) {
  std::vector<KrObject*> owned;
  CallingVisitor visitor([&](KrObject& held) {
    if (is_resource(held)) {
      meet(held);
    } else if (held.reference_count == 1 && (held.flags & kHasLink) != 0 &&
               (grip == Grip::kThroughObject || is_container(held))) {
      owned.push_back(&held);
    }
  });
  // A native class's `close` has no use for attributes that a program has put on the instance.
  const Type& type = heap_type_of(holder);
  if (grip != Grip::kNative && type.has(kHeapType)) {
    owned.push_back(&holder);
  } else {
    for (const NativeLayer& layer : type.layers) {
      if (layer.traverse != nullptr) {
        layer.traverse(&holder, &visitor);
      }
    }
  }
  while (!owned.empty()) {
    KrObject& next = *owned.back();
    owned.pop_back();
    traverse_object(next, visitor);
  }
}

// Moves each resource's holders in front of it, and otherwise keeps the order.
void put_holders_first(GcLink& resources, Grip grip) {
  struct Node {
    KrObject* object;
    std::vector<Node*> holders;
    bool is_reached = false;
  };
  std::vector<Node> nodes;
  std::unordered_map<const KrObject*, Node*> node_of;
  for_each_object(resources, [&](KrObject& object) { nodes.push_back({&object}); });
  for (Node& node : nodes) {
    node_of[node.object] = &node;
  }
  for (Node& node : nodes) {
    for_each_held(*node.object, grip, [&](KrObject& held) {
      if (const auto found = node_of.find(&held); found != node_of.end()) {
        found->second->holders.push_back(&node);
      }
    });
  }

  // Depth first, and each goes to the end of the list once its holders have.
  std::vector<Node*> path;
  path.reserve(nodes.size());
  const auto reach = [&](Node& node) {
    if (!std::exchange(node.is_reached, true)) {
      path.push_back(&node);
    }
  };
  for (Node& start : nodes) {
    for (reach(start); !path.empty();) {
      Node& node = *path.back();
      if (node.holders.empty()) {
        move_to(resources, *node.object);
        path.pop_back();
      } else {
        Node& holder = *node.holders.back();
        node.holders.pop_back();
        reach(holder);
      }
    }
  }
}

void put_wrappers_first(GcLink& resources) {
  if (resources.next == resources.previous) {
    return;
  }
  try {
    for (const Grip grip : {Grip::kThroughObject, Grip::kAsAttribute, Grip::kNative}) {
      put_holders_first(resources, grip);
    }
  } catch (const std::bad_alloc&) {
    return;  // the order so far is right for plain files
  }
}

}  // namespace

bool has_last_words(KrObject& object) {
  return has_special(object, Special::Del) && (object.flags & kFinalized) == 0 &&
         (!is_resumable(object) || static_cast<Resumable&>(object).needs_finalizing());
}

bool is_resource(Value object) {
  return object.is_heap() && has_special(object, Special::Del) && !is_resumable(*object.object()) &&
         find_in_type(class_of(object), "close"_name);
}

bool run_finalizers(GcLink& objects, GcLink& done) {
  // Where neither holds the other, a resource written in Python may still reach a file through a
  // global, so it goes first. A native wrapper is newer than what it wraps.
  ObjectList ordinary;
  ObjectList resources;
  ObjectList native_resources;
  for_each_object(objects, [&](KrObject& object) {
    if (!has_last_words(object)) {
      move_to(done, object);
    } else if (!is_resource(object)) {
      move_to(ordinary, object);
    } else if (heap_type_of(object).has(kHeapType)) {
      move_to(resources, object);
    } else {
      move_to(*native_resources.next, object);
    }
  });
  move_all(native_resources, resources);
  const bool has_any = !is_empty(ordinary) || !is_empty(resources);
  work_through(ordinary, done, run_finalizer);
  put_wrappers_first(resources);
  work_through(resources, done, run_finalizer);
  return has_any;
}

}  // namespace krait
