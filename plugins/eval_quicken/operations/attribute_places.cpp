#include "operations/attribute_places.h"

#include <unordered_map>

namespace krait::quicken {
namespace {

// Each name has a run of marks: one for each inline value that it may be, and then one for a slot.
class MarksByName {
 public:
  // Zero if there is none to be had.
  uint32_t first_for(Value name) {
    if (const auto found = entries_.find(name.bits); found != entries_.end()) {
      return found->second.first_mark;
    }
    if (entries_.size() >= sweep_at_) {
      std::erase_if(entries_, [](const auto& each) { return each.second.is_unused(); });
      sweep_at_ = std::max(sweep_at_, 2 * entries_.size());
    }
    try {
      return entries_.emplace(name.bits, Entry{name, new_marks(Shape::kMostNames + 1)})
          .first->second.first_mark;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

 private:
  struct Entry {
    Ref name;  // so that no other name can come to have its address
    uint32_t first_mark;

    bool is_unused() const { return name.object()->reference_count == 1; }
  };

  std::unordered_map<uint64_t, Entry> entries_;
  size_t sweep_at_ = 1024;
};

// Zero if the place has none.
uint32_t mark_for(Value name, const Place& place) {
  static auto& marks = *new MarksByName;  // never destroyed, since daemon threads outlive it
  const bool is_field = place.kind == Place::kInline || place.kind == Place::kSlot;
  const uint32_t first = is_field ? marks.first_for(name) : 0;
  return first != 0 ? first + (place.kind == Place::kSlot ? Shape::kMostNames : place.index) : 0;
}

}  // namespace

template <Access kAccess>
auto FieldCache<kAccess>::prove(Type& type, Value name, const Place& place)
    -> std::optional<FieldCache> {
  const FieldCache cache{mark_for(name, place), place.word, place.index};
  if (cache.mark == 0 || place.word >= kWords) {
    return std::nullopt;
  }
  cache.mark_in(type) = cache.mark;
  return cache;
}

template <Access kAccess>
bool FieldCache<kAccess>::widen(Type& type, Value name) const {
  if (mark_in(type) == mark) {
    return false;
  }
  const Place place = find_place(type, name, kAccess);
  if (place.word != word || mark_for(name, place) != mark) {
    return false;
  }
  mark_in(type) = mark;
  return true;
}

template struct FieldCache<Access::kLoad>;
template struct FieldCache<Access::kStore>;

}  // namespace krait::quicken
