// The twins of dicts and sets.
#include "forms/dicts.h"

#include <boost/container/small_vector.hpp>
#include <unordered_map>

#include "forms/form.h"

namespace krait::cpython {
namespace {

// The objects that a dict's twin keeps alive for C, oldest first.
class Pins {
 public:
  Pins() = default;
  Pins(const Pins&) = delete;
  ~Pins() {
    for (const Pin& pin : pins_) {
      Py_DECREF(pin.object);
    }
  }

  static void* operator new(size_t size) {
    void* const memory = allocate_object(size);
    return memory != nullptr ? memory : throw std::bad_alloc();
  }
  static void operator delete(void* memory) { PyObject_Free(memory); }

  // Null if none has this value.
  PyObject* find(Value value) {
    if (pins_.size() <= kMostSearched) {
      const auto found = std::ranges::find(pins_, value, &Pin::value);
      return found != pins_.end() ? found->object : nullptr;
    }
    return find_in_index(value);
  }

  [[gnu::noinline]] PyObject* find_in_index(Value value) {
    if (index_ == nullptr) {
      index_ = std::make_unique<Index>();
    }
    for (; indexed_ < pins_.size(); ++indexed_) {
      index_->emplace(pins_[indexed_].value.bits, pins_[indexed_].object);
    }
    const auto found = index_->find(value.bits);
    return found != index_->end() ? found->second : nullptr;
  }

  void add(const Dict& dict, Value value, PyObject* object) {
    if (pins_.size() >= next_sweep_) {
      sweep(dict);
    }
    pins_.push_back({value, object});
    Py_INCREF(object);
  }

 private:
  static constexpr size_t kMostSearched = 16;
  using Index = std::unordered_map<uint64_t, PyObject*>;

  struct Pin {
    Value value;
    PyObject* object;
  };

  // A value keeps its oldest pin, which is the one that is lent, and as many of its newest as the
  // dict has places for it.
  [[gnu::noinline]] void sweep(const Dict& dict) {
    next_sweep_ = size_t{4} * dict.size + 2 * kMostSearched;
    if (pins_.size() < next_sweep_) {
      return;
    }
    struct Count {
      size_t places = 0;
      size_t pins = 0;
      bool is_lent = false;
    };
    std::unordered_map<uint64_t, Count> counts;
    for (const DictEntry& entry : std::span(dict.entries, dict.used)) {
      ++counts[entry.key.bits].places;
      ++counts[entry.value.bits].places;
    }
    for (const Pin& pin : pins_) {
      ++counts[pin.value.bits].pins;
    }
    const auto release_if_spare = [&](const Pin& pin) {
      Count& count = counts[pin.value.bits];
      const bool is_new = count.pins-- <= count.places;
      if (count.places != 0 && (!std::exchange(count.is_lent, true) || is_new)) {
        return false;
      }
      Py_DECREF(pin.object);
      return true;
    };
    pins_.erase(std::remove_if(pins_.begin(), pins_.end(), release_if_spare), pins_.end());
    next_sweep_ += pins_.size();
    index_.reset();
    indexed_ = 0;
  }

  boost::container::small_vector<Pin, 4> pins_;
  size_t next_sweep_ = 2 * kMostSearched;
  std::unique_ptr<Index> index_;
  size_t indexed_ = 0;
};

// Extensions read only the size, so the other fields are free.
struct CDict {
  PyObject header;
  Py_ssize_t size;
  uint64_t unused;
  Pins* pins;
  Type* owner;
};

static_assert(sizeof(CDict) == sizeof(PyDictObject) &&
              offsetof(CDict, size) == offsetof(PyDictObject, ma_used));

Pins& pins_of(PyObject* dict) {
  Pins*& pins = as<CDict>(dict).pins;
  if (pins == nullptr) {
    pins = new Pins;
  }
  return *pins;
}

void refresh_dict(Value value, PyObject* object) {
  as<CDict>(object).size = value.as<Dict>().size;
}

void refresh_set(Value value, PyObject* object) {
  const Type& builtin = *world().types[value.object()->kind & ~KR_KIND_SUBCLASS];
  const Value size = builtin.special(Special::Len)(&running_thread(), &value, 1, Value());
  as<PySetObject>(object).used = size.small_int();
}

template <void (*kRefresh)(Value, PyObject*)>
Status fill_by(Thread& /*thread*/, Value value, PyObject* object) {
  kRefresh(value, object);
  return Ok;
}

// mypyc makes views of this shape by hand. In the twin of one of Krait's, `dict` is null.
struct CDictView {
  PyObject head;
  PyObject* dict;
};
constexpr size_t kViewReferences[] = {offsetof(CDictView, dict)};

Ref build_view(Thread& thread, PyObject* object, Type& type) {
  PyObject* const dict = as<CDictView>(object).dict;
  if (dict == nullptr) {
    return build_plainly(thread, object, type);
  }
  Value name = Py_IS_TYPE(object, &PyDictKeys_Type) ? "keys"_name : "values"_name;
  if (Py_IS_TYPE(object, &PyDictItems_Type)) {
    name = "items"_name;
  }
  return call_method(thread, name, {*world().types[KR_KIND_DICT], KR_TRY(value_of(thread, dict))});
}

}  // namespace

PyObject* pair_dict(Thread& thread, Dict& dict) {
  Owned twin(allocate_instance_of(PyDict_Type, sizeof(CDict)));
  if (twin == nullptr) [[unlikely]] {
    raise_no_memory(thread);
    return nullptr;
  }
  as<CDict>(twin) = {.header = *twin, .size = dict.size};
  Record& record = record_of(twin);
  join_builtin(dict, twin, record, Holder::kKrait);
  record.flags |= kIsTracked;
  return twin.leak();
}

PyObject* lend_box(Thread& thread, PyObject* dict, Value item) {
  Pins* const known = as<CDict>(dict).pins;
  if (PyObject* const pinned = known != nullptr ? known->find(item) : nullptr) {
    return pinned;
  }
  const Owned box(box_immediate(thread, item));
  if (box != nullptr && !is_immortal(box)) {
    pins_of(dict).add(known_value_of(dict).as<Dict>(), item, box);
  }
  return box;
}

void note_stored(PyObject* dict, PyObject* item) {
  if (!is_immortal(item) && !let_krait_hold(item)) {
    pins_of(dict).add(known_value_of(dict).as<Dict>(), value_of(running_thread(), item), item);
  }
}

Result<bool> store_in_dict(Thread& thread, PyObject* dict, Value key, Value value) {
  if (Type* const owner = as<CDict>(dict).owner; owner != nullptr && key.is_exact<Str>()) {
    return store_in_type(thread, *owner, KR_TRY(intern_str(thread, key)), value);
  }
  const Value target = KR_TRY(value_of(thread, dict));
  if (value.is_absent()) {
    return !KR_TRY(dict_pop(thread, target, key)).is_absent();
  }
  KR_TRY(dict_set(thread, target, key, value));
  return true;
}

void set_class_of_dict(PyObject* dict, Type* type) {
  as<CDict>(dict).owner = type;
}

const Form kDictForm{.type = &PyDict_Type,
                     .size = sizeof(CDict),
                     .flags = Py_TPFLAGS_DICT_SUBCLASS,
                     .fill = fill_by<refresh_dict>,
                     .refresh = refresh_dict,
                     .release = [](PyObject* object) { delete as<CDict>(object).pins; }};

const Form kDictViewForm{
    .size = sizeof(CDictView), .references = kViewReferences, .build = build_view};

const Form kSetForm{
    .size = sizeof(PySetObject), .fill = fill_by<refresh_set>, .refresh = refresh_set};

}  // namespace krait::cpython
