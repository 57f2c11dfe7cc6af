// Building containers and strs, and unpacking sequences.
#include "operations/containers.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

struct BuildTuple {
  static constexpr const char* kName = "BUILD_TUPLE";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    Tuple* const tuple =
        move_into_tuple(*self.thread, {self.slots_from(self.ip->a), self.ip->argument});
    return tuple != nullptr ? self.finish(*tuple) : kDeclined;
  }
};

struct BuildList {
  static constexpr const char* kName = "BUILD_LIST";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    const size_t count = self.ip->argument;
    const Value list = allocate_list(*self.thread, count).leak();
    if (!list) {
      take_exception(*self.thread);
      return kDeclined;
    }
    list.as<List>().size = count;
    move_values({self.slots_from(self.ip->a), count}, list.as<List>().slots);
    return self.finish(list);
  }
};

struct BuildEmptyDict {
  static constexpr const char* kName = "BUILD_MAP";
  static constexpr Form kForms = kToLocal;
  KR_OPERATION run(auto& self) {
    Dict* const dict = allocate_quickly<Dict>(*self.thread);
    return dict != nullptr ? self.finish(*dict) : kDeclined;
  }
};

struct BuildSlice {
  static constexpr const char* kName = "BUILD_SLICE";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    Slice* const slice = allocate_quickly<Slice>(*self.thread);
    if (slice == nullptr) {
      return kDeclined;
    }
    const Value* const bounds = self.slots_from(self.ip->a);
    slice->start.bits = bounds[0].bits;
    slice->stop.bits = bounds[1].bits;
    slice->step.bits = (self.ip->argument == 3 ? bounds[2] : None).bits;
    return self.finish(*slice);
  }
};

struct Format {
  static constexpr const char* kName = "FORMAT_SIMPLE";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto& self) {
    const Value value = self.a();
    return is_exactly<Str>(value)
               ? self.finish(self.take_a())
               : self.finish_or_raise(format_value(self.calling_out(), value, {}), value);
  }
};

// The item lies `index` places above the list, and only the item is consumed.
struct AppendToList {
  static constexpr const char* kName = "LIST_APPEND";
  static constexpr Form kForms = 0;
  KR_OPERATION run(auto& self) {
    const Value list = self.slot(self.ip->a);
    return append_owned(self, list.as<List>(), self.slot(self.ip->a + self.ip->argument))
               ? self.proceed()
               : fail_above_list(self);
  }

  // All but the item are still on the stack.
  KR_OPERATION fail_above_list(auto& self) {
    self.calling_out();
    self.aside(follow, Error{}, self.slots_from(self.ip->b - 1));
    return kDone;
  }
};

// A finalizer could change a list while it is being read. So the old values that are about to die
// wait in the temporaries, which the items have no use for, until all variables are assigned.
KR_ALWAYS_INLINE size_t assign_variables(Machine& machine, Items items) {
  Value* const dying = machine.slots_from(machine.ip->result);
  const Slot* variable = machine.ip->variables();
  size_t dying_count = 0;
  for (const Value item : items) {
    const Value old = std::exchange(machine.slot(*variable++), retained(item));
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
  KR_OPERATION run(auto& self) { return is_exactly<Sequence>(self.a()) ? unpack(self) : kDeclined; }

  KR_OPERATION unpack(auto& self) {
    const Value sequence = self.a();
    const size_t count = kCount != 0 ? kCount : self.ip->argument;
    if (sequence.as<Sequence>().size != count) {
      return kDeclined;
    }
    const Items items = sequence.as<Sequence>().items().first(count);
    if (self.has(kToLocal)) {
      for (const Value old :
           Items(self.slots_from(self.ip->result), assign_variables(self, items))) {
        self.drop(old);
      }
    } else {
      Value* place = self.slots_from(self.ip->result) + count;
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
  KR_OPERATION run(auto& self) {
    return is_exactly<List>(self.a()) ? Unpack<List>::run(self) : Unpack<Tuple>::run(self);
  }
};

// A named tuple, say.
struct UnpackTupleSubclass {
  static constexpr const char* kName = "UNPACK_SEQUENCE_TUPLE_SUBCLASS";
  static constexpr Form kForms = kOwnedA | kToLocal;
  KR_OPERATION run(auto& self) {
    return is_exactly<Tuple>(self.a()) || accepts(self.a()) ? Unpack<Tuple>::unpack(self)
                                                            : kDeclined;
  }

  KR_ALWAYS_INLINE static bool accepts(Value value) {
    return value.has_exact_kind(KR_KIND_TUPLE | KR_KIND_SUBCLASS) &&
           class_of(value).special(Special::Iter) ==
               world().types[KR_KIND_TUPLE]->special(Special::Iter);
  }
};

}  // namespace

const Specialization kBuildTuple = kSpecialization<BuildTuple>;
const Specialization kBuildList = kSpecialization<BuildList>;
const Specialization kBuildEmptyDict = kSpecialization<BuildEmptyDict>;
const Specialization kBuildSlice = kSpecialization<BuildSlice>;
const Specialization kFormat = kSpecialization<Format>;
const Specialization kAppendToList = kSpecialization<AppendToList>;

Choice choose_unpacking(Machine& machine, Site& site) {
  const bool is_list = machine.operand_a().is_exact<List>();
  if (UnpackTupleSubclass::accepts(machine.operand_a())) {
    return choose<UnpackTupleSubclass>();
  }
  if (!is_list && !machine.operand_a().is_exact<Tuple>()) {
    return give_up("only tuples and exact lists are unpacked without an iterator");
  }
  if (site.was_specialized) {
    return choose<UnpackEither>();
  }
  if (is_list) {
    return choose<Unpack<List>>();
  }
  return site.argument == 2 ? choose<Unpack<Tuple, 2>>() : choose<Unpack<Tuple>>();
}

}  // namespace krait::quicken
