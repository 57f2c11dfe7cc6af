#include "instructions/attributes.h"

namespace krait::jit {
namespace {

bool are_alike(const Place& one, const Place& other) {
  return one.kind == other.kind && one.index == other.index && one.word == other.word &&
         one.value == other.value;
}

}  // namespace

void by_place(Builder& b, Guess guess, const std::function<Place(Type&)>& find,
              const std::function<void(const Place&, Edges*)>& build,
              const std::function<void()>& otherwise) {
  std::vector<Place> places;
  guess.keep_only([&](Type& type) { return find(type).kind != Place::kElsewhere; });
  for (Type* const type : guess.classes) {
    places.push_back(find(*type));
  }
  const bool has_missed = b.misses() != 0;
  Edges others;
  Edges paths = split_by_class(b, b.peek(), guess, others);
  Join join(b);
  for (size_t i = 0; i < paths.size(); ++i) {
    Edges alike;
    for (size_t j = i; j < paths.size(); ++j) {
      if (are_alike(places[i], places[j])) {
        alike.push_back(std::exchange(paths[j], {}));
      }
    }
    merge(b, std::move(alike));
    join.add(b.park(), [&] { build(places[i], has_missed ? &others : nullptr); });
  }
  merge(b, std::move(others));
  join.add(b.park(), otherwise);
  join.end();
}

void check_wrapped(Builder& b, Value wrapper, Field field, Value function) {
  Node* const present = b.load(b.graph.address(wrapper.object()), field);
  b.guard({Condition::kEqual, present, b.graph.address(function.object())}, Reason::kCallee);
}

void check_has_room(Builder& b, Node* instance, const Place& place, Edges* others) {
  check(b,
        {Condition::kAboveEqual, b.load(instance, field::kInlineCapacity), b.word(place.index + 1)},
        others, Reason::kAttribute);
}

}  // namespace krait::jit
