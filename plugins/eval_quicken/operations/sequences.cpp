// Building tuples and lists, and unpacking them.
#include "operations/lists.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct BuildTuple {
  static constexpr const char* kName = "BUILD_TUPLE";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto self) {
    const Value tuple = allocate_raw_tuple(*thread, ip->index).leak();
    if (!tuple) {
      take_exception(*thread);
      return kDeclined;
    }
    Value* place = tuple.as<Tuple>().slots();
    for (const Value item : Items(slots_from(ip->a), ip->index)) {
      *place++ = item;
    }
    return self.finish(tuple);
  }
};

struct BuildList {
  static constexpr const char* kName = "BUILD_LIST";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto self) {
    const Items items(slots_from(ip->a), ip->index);
    Ref list = make_list(*thread, items);
    for (const Value item : items) {
      drop(item);
    }
    return self.finish_or_raise(std::move(list));
  }
};

// The item lies `index` places above the list, and only the item is consumed.
struct AppendToList {
  static constexpr const char* kName = "LIST_APPEND";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto self) {
    List& list = slot(ip->a).as<List>();
    if (list.size == list.capacity) {
      return kDeclined;
    }
    list.slots[list.size++] = slot(ip->a + ip->index);
    return self.proceed();
  }
};

// A finalizer could change a list while it is being read. So the old values that are about to die
// wait in the temporaries, which the items have no use for, until all variables are assigned.
KR_ALWAYS_INLINE size_t assign_variables(Items items) {
  Value* const dying = slots_from(ip->result);
  const Slot* variable = ip->variables;
  size_t dying_count = 0;
  for (const Value item : items) {
    const Value old = std::exchange(slot(*variable++), retained(item));
    if (!old.is_heap()) {
      continue;
    }
    if (old.object()->reference_count > 1) [[likely]] {
      --old.object()->reference_count;
    } else {
      dying[dying_count++] = old;
    }
  }
  return dying_count;
}

// With a `kCount` of zero, the operation says how many items there are.
template <class Sequence, size_t kCount = 0>
struct Unpack {
  static constexpr const char* kName = std::is_same_v<Sequence, List> ? "UNPACK_SEQUENCE_LIST"
                                       : kCount == 2                  ? "UNPACK_SEQUENCE_TWO_TUPLE"
                                                                      : "UNPACK_SEQUENCE_TUPLE";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto self) {
    const Value sequence = self.a();
    const size_t count = kCount != 0 ? kCount : ip->index;
    if (!is_exactly<Sequence>(sequence) || sequence.as<Sequence>().size != count) {
      return kDeclined;
    }
    const Items items = sequence.as<Sequence>().items().first(count);
    if constexpr (self.has(kToLocal)) {
      for (const Value old : Items(slots_from(ip->result), assign_variables(items))) {
        drop(old);
      }
    } else {
      Value* place = slots_from(ip->result) + count;
      for (const Value item : items) {
        *--place = retained(item);
      }
    }
    return self.proceed(sequence);
  }
};

struct UnpackEither {
  static constexpr const char* kName = "UNPACK_SEQUENCE_LIST_OR_TUPLE";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto self) {
    return is_exactly<List>(self.a()) ? Unpack<List>::run(self) : Unpack<Tuple>::run(self);
  }
};

}  // namespace

const Specialization kBuildTuple = kSpecialization<BuildTuple>;
const Specialization kBuildList = kSpecialization<BuildList>;
const Specialization kAppendToList = kSpecialization<AppendToList>;

Choice choose_unpacking(Site& site) {
  const bool is_list = operand_a().is_exact<List>();
  if (!is_list && !operand_a().is_exact<Tuple>()) {
    return give_up("neither a list nor a tuple");
  }
  if (site.specialization != nullptr) {
    return choose<UnpackEither>();
  }
  if (is_list) {
    return choose<Unpack<List>>();
  }
  return site.argument == 2 ? choose<Unpack<Tuple, 2>>() : choose<Unpack<Tuple>>();
}

}  // namespace krait::quicken
