// Bases, the method resolution order, and which layouts may be combined.
#include "types/hierarchy.h"

#include "buffers/buffers.h"
#include "memory/instances.h"
#include "model.h"

namespace krait {
namespace {

Items bases_of(const Type& type) {
  return type.bases ? type.bases.as<Tuple>().items() : Items();
}

// A `__dict__` or a twin does not count, since its place is read from the instance's own type.
bool adds_layout(const Type& type) {
  if (type.base == nullptr || !has_subclass_layout(type) || type.has(kForeignFields)) {
    return true;
  }
  const size_t dict_size = type.dict_offset != type.base->dict_offset ? sizeof(Value) : 0;
  const size_t twin_size = type.twin_offset != type.base->twin_offset ? sizeof(void*) : 0;
  return type.instance_size != type.base->instance_size + dict_size + twin_size;
}

Type& layout_owner(Type& type) {
  Type* owner = &type;
  while (!adds_layout(*owner)) {
    owner = owner->base;
  }
  return *owner;
}

// The nearest that has fields in the foreign heap; or null.
const Type* foreign_base(const Type& type) {
  const Type* base = &type;
  while (base != nullptr && !base->has(kForeignFields)) {
    base = base->base;
  }
  return base;
}

bool extends(const Type& type, const Type& base) {
  const Type* ancestor = &type;
  while (ancestor != nullptr && ancestor != &base) {
    ancestor = ancestor->base;
  }
  return ancestor != nullptr;
}

bool is_in_a_tail(const std::vector<Items>& orders, Value candidate) {
  return std::any_of(orders.begin(), orders.end(), [&](Items order) {
    return std::find(order.begin() + 1, order.end(), candidate) != order.end();
  });
}

Error raise_inconsistent(Thread& thread, const std::vector<Items>& orders) {
  std::vector<Value> heads;
  std::string names;
  for (const Items order : orders) {
    if (std::find(heads.begin(), heads.end(), order[0]) == heads.end()) {
      names += heads.empty() ? "" : ", ";
      names += KR_TRY(str_text(thread, order[0].as<Type>().name));
      heads.push_back(order[0]);
    }
  }
  return raise(thread, TypeError,
               "Cannot create a consistent method resolution order (MRO) for bases {}", names);
}

// The MRO as a tuple. A metaclass may supply it, but may not bring in a foreign layout.
Ref resolve_order(Thread& thread, Type& type) {
  const bool is_custom = &class_of(type) != &builtin<Type>();
  const Ref method =
      is_custom ? KR_TRY(find_special_method(thread, type, "mro"_name)) : Ref(Absent);
  const Ref order = KR_TRY(method.is_absent() ? linearize(thread, type) : call(thread, method, {}));
  Ref mro = KR_TRY(to_tuple(thread, order));
  if (mro.as<Tuple>().size == 0) {
    return raise(thread, TypeError, "type MRO must not be empty");
  }
  for (const Value entry : is_custom ? mro.as<Tuple>().items() : Items()) {
    if (!entry.is_type()) {
      return raise(thread, TypeError, "mro() returned a non-class ('{!t}')", entry);
    }
    if (!extends(type, layout_owner(entry.as<Type>()))) {
      return raise(thread, TypeError, "mro() returned base with unsuitable layout ('{}')",
                   type_name(entry));
    }
    const auto brings_it = [&](Value base) { return is_subtype(base, entry); };
    if (entry != type && std::ranges::none_of(bases_of(type), brings_it)) {
      std::erase(classes_with_foreign_ancestors(), &type);
      classes_with_foreign_ancestors().push_back(&type);
    }
  }
  return mro;
}

void leave_bases(Type& type) {
  for (BaseLinks& links : type.base_links) {
    links.among_all.leave();
    links.among_watched.leave();
  }
  type.base_links.clear();
}

void join_bases(Type& type) {
  leave_bases(type);  // a metaclass's `mro` may have assigned them before the class was ready
  const Items bases = bases_of(type);
  type.base_links.assign(bases.size(), {{{}, &type}, {{}, &type}});
  for (size_t i = 0; i < bases.size(); ++i) {
    type.base_links[i].among_all.join(bases[i].as<Type>().subclasses);
  }
  invalidate(type);  // or it might count as watched, with bases that do not know
}

struct Reordering {
  Ref type;
  Ref before;
  Ref after;
};

using FormerOrders = std::vector<Reordering>;

Status reorder(Thread& thread, Type& type, FormerOrders& former) {
  KR_TRY(check_stack(thread));
  const Ref before = type.mro;
  const Ref mro = KR_TRY(resolve_order(thread, type));
  if (type.mro != before) {
    return Ok;  // the metaclass's `mro` changed the bases again, and that stands
  }
  former.push_back({type, std::exchange(type.mro, mro), mro});
  invalidate(type);
  std::vector<Ref> subclasses;
  for (Type* subclass : subclasses_of(type)) {
    subclasses.emplace_back(*subclass);
  }
  for (const Ref& subclass : subclasses) {
    KR_TRY(reorder(thread, subclass.as<Type>(), former));
  }
  return Ok;
}

Status check_new_bases(Thread& thread, Type& type, Value bases) {
  if (!bases.is_tuple()) {
    return raise(thread, TypeError, "can only assign tuple to {}.__bases__, not {!t}",
                 type.display_name, bases);
  }
  if (bases.as<Tuple>().size == 0) {
    return raise(thread, TypeError, "can only assign non-empty tuple to {}.__bases__, not ()",
                 type.display_name);
  }
  for (const Value base : bases.as<Tuple>().items()) {
    if (!base.is_type()) {
      return raise(thread, TypeError, "{}.__bases__ must be tuple of classes, not '{!t}'",
                   type.display_name, base);
    }
    if (is_subtype(base, type) || extends(base.as<Type>(), type)) {
      return raise(thread, TypeError, "a __bases__ item causes an inheritance cycle");
    }
  }
  return Ok;
}

void swap_bases(Type& type, Ref& bases, Type*& base) {
  std::swap(type.bases, bases);
  std::swap(type.base, base);
  join_bases(type);
}

// The first ancestor that is a sequence or a mapping decides which patterns a class matches.
void inherit_pattern_flags(Type& type) {
  constexpr uint32_t kFlags = KR_TYPE_SEQUENCE | KR_TYPE_MAPPING;
  for (const Value ancestor : type.has(kHeapType) ? tuple_items(type.mro) : Items()) {
    if (ancestor != type && ancestor.as<Type>().has(kFlags)) {
      type.flags = (type.flags & ~kFlags) | (ancestor.as<Type>().flags & kFlags);
      return;
    }
  }
}

// A base that adds no layout may still lend memory, as a bound class does.
void inherit_lending(Type& type) {
  for (const Value ancestor : tuple_items(type.mro)) {
    const Layout& theirs = ancestor.as<Type>().layout;
    if (!lends_natively(type)) {
      type.layout.lend_buffer = theirs.lend_buffer;
      type.layout.return_buffer = theirs.return_buffer;
      type.layout.lend_view = theirs.lend_view;
      type.layout.return_view = theirs.return_view;
    }
  }
}

// By offset.
std::vector<Value> slot_names(const Type& type) {
  std::vector<Value> names(type.instance_size / sizeof(Value));
  for (const Type* owner = &type; owner->has(kHeapType) && owner->attributes; owner = owner->base) {
    size_t cursor = 0;
    for (Value name, member; dict_next(owner->attributes, &cursor, &name, &member);) {
      if (member.is<SlotDescriptor>() && member.as<SlotDescriptor>().owner == Value(*owner)) {
        names[member.as<SlotDescriptor>().offset / sizeof(Value)] =
            member.as<SlotDescriptor>().name;
      }
    }
  }
  return names;
}

Type* fail_with_null(Error /*unused*/) {
  return nullptr;
}

}  // namespace

std::vector<Type*>& classes_with_foreign_ancestors() {
  static auto* const classes = new std::vector<Type*>;
  return *classes;
}

std::vector<Type*> subclasses_of(const Type& type) {
  std::vector<Type*> found;
  for (const SubclassLink* link = type.subclasses; link != nullptr; link = link->next) {
    found.push_back(link->subclass);
  }
  std::ranges::reverse(found);
  return found;
}

Type::~Type() {
  notify_watchers(watchers);
  std::erase(classes_with_foreign_ancestors(), this);
  leave_bases(*this);
}

// `bases` stays, since instances that are garbage too still need the layout. Every cycle through
// it also passes through some class's dict.
void Type::clear_references() {
  invalidate(*this);
  mro.reset();
}

Type& native_base(Type& type) {
  Type* base = &type;
  while (base->has(kForeign) ? base->has(kInheritsNew)
                             : base->is_written_in_python() || !adds_layout(*base)) {
    base = base->base;
  }
  return *base;
}

void inherit_layout(Type& type, Type& base) {
  constexpr uint32_t kInherited = KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_SEQUENCE | KR_TYPE_MAPPING |
                                  KR_TYPE_MATCHES_SELF |
                                  uint32_t{kTrackedInstances | kUnionableInstances};
  type.base = &base;
  type.destroy = destroy_subclass_instance;
  type.flags |= base.flags & kInherited;
  type.layout = base.layout;
  type.instance_size = round_up_to_word(base.instance_size);
  type.data_offset = type.instance_size;
  type.dict_offset = base.dict_offset;
  type.twin_offset = base.twin_offset;
  type.instance_kind = base.instance_kind | KR_KIND_SUBCLASS;
  type.has_shape = base.has_shape;
  type.slot_offsets = base.slot_offsets;
  type.layers = base.layers;
}

bool have_same_layout(const Type& left, const Type& right) {
  const auto native = [](const Type& type) { return &native_base(const_cast<Type&>(type)); };
  return native(left) == native(right) && foreign_base(left) == foreign_base(right) &&
         left.instance_size == right.instance_size && left.dict_offset == right.dict_offset &&
         left.slot_offsets == right.slot_offsets && slot_names(left) == slot_names(right);
}

Type* best_base(Thread& thread, Items bases) {
  Type* best = nullptr;
  for (const Value candidate : bases) {
    if (!candidate.is_type()) {
      return fail_with_null(raise(thread, TypeError, "bases must be types"));
    }
    Type& base = candidate.as<Type>();
    if (!base.has(KR_TYPE_SUBCLASSABLE)) {
      return fail_with_null(
          raise(thread, TypeError, "type '{}' is not an acceptable base type", base.display_name));
    }
    if (best != nullptr && extends(*best, layout_owner(base))) {
      continue;
    }
    if (best != nullptr && !extends(base, layout_owner(*best))) {
      return fail_with_null(
          raise(thread, TypeError, "multiple bases have instance lay-out conflict"));
    }
    best = &base;
  }
  return best;
}

Value winning_metaclass(Thread& thread, Value metaclass, Items bases) {
  for (const Value base : bases) {
    const Value candidate = class_of(base);
    if (is_subtype(candidate, metaclass)) {
      metaclass = candidate;
    } else if (!is_subtype(metaclass, candidate)) {
      raise(thread, TypeError,
            "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
            "of the metaclasses of all its bases");
      return {};
    }
  }
  return metaclass;
}

Ref linearize(Thread& thread, Type& type) {
  const Items bases = bases_of(type);
  std::vector<Items> orders;
  for (const Value base : bases) {
    if (!base.as<Type>().mro) {
      return raise(thread, TypeError, "Cannot extend an incomplete type '{}'", type_name(base));
    }
    if (std::count(bases.begin(), bases.end(), base) > 1) {
      return raise(thread, TypeError, "duplicate base class {}", base.as<Type>().name);
    }
    orders.push_back(base.as<Type>().mro.as<Tuple>().items());
  }
  std::vector<Value> merged{type};
  if (orders.size() == 1) {
    merged.insert(merged.end(), orders[0].begin(), orders[0].end());
    return make_list(thread, merged);
  }
  // Take the first head that is in no order's tail, until nothing is left.
  orders.push_back(bases);
  while (true) {
    std::erase_if(orders, [](Items order) { return order.empty(); });
    if (orders.empty()) {
      return make_list(thread, merged);
    }
    const auto free = std::find_if(orders.begin(), orders.end(),
                                   [&](Items order) { return !is_in_a_tail(orders, order[0]); });
    if (free == orders.end()) {
      return raise_inconsistent(thread, orders);
    }
    merged.push_back((*free)[0]);
    for (Items& order : orders) {
      order = order.from(order[0] == merged.back() ? 1 : 0);
    }
  }
}

Status ready_type(Thread& thread, Type& type) {
  invalidate(type);
  type.mro = KR_TRY(resolve_order(thread, type));
  join_bases(type);
  Dict& attributes = type.attributes.as<Dict>();
  attributes.is_of_class = true;
  attributes.version = 0;  // `mro` may have used it as globals, and left caches that write to it
  refresh_specials(type);
  inherit_pattern_flags(type);
  inherit_lending(type);
  return Ok;
}

Status assign_bases(Thread& thread, Type& type, Value new_bases) {
  KR_TRY(check_new_bases(thread, type, new_bases));
  Type* base = KR_TRY(best_base(thread, new_bases.as<Tuple>().items()));
  if (!have_same_layout(*base, *type.base)) {
    return raise(thread, TypeError, "__bases__ assignment: '{}' object layout differs from '{}'",
                 base->display_name, type.base->display_name);
  }
  Ref bases = new_bases;
  swap_bases(type, bases, base);
  FormerOrders former;
  const Status status = reorder(thread, type, former);
  if (!status.ok()) {
    for (size_t i = former.size(); i-- > 0;) {
      if (Ref& mro = former[i].type.as<Type>().mro; mro == former[i].after) {
        mro = former[i].before;
      }
    }
    if (type.bases == new_bases) {
      swap_bases(type, bases, base);
    }
  }
  invalidate(type);
  refresh_specials(type);
  if (world().foreign != nullptr) {
    world().foreign->note_special(type, {});
  }
  return status;
}

}  // namespace krait
