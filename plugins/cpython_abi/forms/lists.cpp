#include "forms/lists.h"

#include "api/api.h"
#include "forms/form.h"

namespace krait {

struct Absence {
  static void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return cpython::allocate_object(size);
  }
  static void operator delete(void* memory) { PyObject_Free(memory); }

  PyListObject* twin = nullptr;
  std::weak_ptr<cpython::Visit> visit;  // of the outermost C call that has seen it
  size_t uses = 0;                      // by Python code, in items
  // What `away_items` lends. It is borrowed from the C items, so it holds only during one turn.
  std::vector<Value> copy;
  uint64_t turn_of_copy = 0;
};

}  // namespace krait

namespace krait::cpython {
namespace {

// A use of an item that is away costs about as much as moving this many.
constexpr size_t kItemsMovedForEachUse = 2;

std::span<PyObject*> c_items(const PyListObject& list) {
  return {list.ob_item, static_cast<size_t>(list.ob_base.ob_size)};
}

void release_all(std::span<PyObject*> items) {
  for (size_t i = items.size(); i-- > 0;) {
    Py_XDECREF(items[i]);
  }
}

// The list is empty before the first release, since a destructor may use it.
int clear_list(PyObject* object) {
  auto& list = as<PyListObject>(object);
  const std::span<PyObject*> items = c_items(list);
  list.ob_item = nullptr;
  list.ob_base.ob_size = 0;
  list.allocated = 0;
  ++c_turn;
  release_all(items);
  PyMem_Free(items.data());
  return 0;
}

int traverse_list(PyObject* object, visitproc visit, void* arg) {
  for (PyObject* const item : c_items(as<PyListObject>(object))) {
    Py_VISIT(item);
  }
  return 0;
}

void swap_slots(List& first, List& second) {
  std::swap(first.slots, second.slots);
  std::swap(first.size, second.size);
  std::swap(first.capacity, second.capacity);
}

Status send_away(Thread& thread, Value value, PyObject* object) {
  List& list = value.as<List>();
  if (list.is_away()) {
    note_visit(list);
    return Ok;
  }
  auto& twin = as<PyListObject>(object);
  clear_list(object);
  const RefTo<List> former = KR_TRY(allocate_list(thread, 0));
  if (!resize_list(twin, list.size)) {
    return no_memory(thread);
  }
  std::ranges::fill(c_items(twin), nullptr);
  KR_TRY(start_absence(thread, list, object));  // first, since it may hold itself
  list.absence->uses = 0;
  swap_slots(list, *former);
  for (size_t i = 0; i < former->size; ++i) {
    if ((twin.ob_item[i] = to_c(thread, former->slots[i])) == nullptr) {
      swap_slots(list, *former);
      end_absence(list);
      clear_list(object);
      return Error{};
    }
  }
  return Ok;
}

Ref build_list(Thread& thread, PyObject* /*object*/, Type& type) {
  return &type == world().types[KR_KIND_LIST] ? make_list(thread, {})
                                              : construct_natively(thread, type, {});
}

Ref move_list(Thread& thread, PyObject* object) {
  const std::span<PyObject*> items = c_items(as<PyListObject>(object));
  RefTo<List> list = KR_TRY(allocate_list(thread, items.size()));
  for (PyObject*& item : items) {
    const Value value =
        item != nullptr ? KR_TRY(adopt(thread, std::exchange(item, nullptr))).leak() : None;
    list->slots[list->size++] = value;
  }
  return list;
}

// Those who read a list cannot fail. An item that C has yet to write reads as None.
Value read_item(PyObject* item) {
  Thread& thread = running_thread();
  const ExceptionAside aside(thread);
  const Value value = item != nullptr ? value_of(thread, item) : None;
  if (!value) {
    Py_FatalError("out of memory while reading a list that an extension has");
  }
  return value;
}

bool is_free_to_come_home(const Absence& absence) {
  PyObject* const twin = as_object(absence.twin);
  return twin->ob_refcnt == 1 && !find_record(twin)->has(kOwnsTwin) && absence.visit.expired() &&
         !is_foreign(twin);
}

// Counts a use of so many items. True if the list has come home.
bool use(List& list, size_t count) {
  Absence& absence = *list.absence;
  const std::span<PyObject*> items = c_items(*absence.twin);
  absence.uses += count;
  if (absence.uses < items.size() / kItemsMovedForEachUse || !is_free_to_come_home(absence)) {
    return false;
  }
  Thread& thread = running_thread();
  const ExceptionAside aside(thread);
  const RefTo<List> fresh = allocate_list(thread, items.size());
  if (!fresh) {
    return false;
  }
  for (PyObject* const item : items) {
    const Value value = Ref(read_item(item)).leak();
    fresh->slots[fresh->size++] = value;
  }
  PyObject* const twin = as_object(absence.twin);
  swap_slots(list, *fresh);
  end_absence(list);
  clear_list(twin);
  return true;
}

}  // namespace

Status start_absence(Thread& thread, List& list, PyObject* twin) {
  list.absence = new (std::nothrow) Absence{&as<PyListObject>(twin)};
  if (list.absence == nullptr) {
    return no_memory(thread);
  }
  list.absence->uses = PY_SSIZE_T_MAX;  // making it has paid for one move
  list.kind |= KR_KIND_SUBCLASS;
  note_visit(list);
  return Ok;
}

void end_absence(List& list) {
  delete std::exchange(list.absence, nullptr);
  list.kind = heap_type_of(list).instance_kind;
}

void note_visit(List& list) {
  if (list.is_away() && list.absence->visit.expired()) {
    list.absence->visit = present_visit(c_thread());
  }
}

PyObject* visit_away_list(List& list) {
  note_visit(list);
  return as_object(list.absence->twin);
}

PyListObject* list_in_c(PyObject* list) {
  const Value value = known_value_of(list);
  if (value && !value.as<List>().is_away()) [[unlikely]] {
    Thread& thread = running_thread();
    if (borrow_twin(thread, value) == nullptr) {
      pass_error_to_c(thread);
      return nullptr;
    }
  }
  return &as<PyListObject>(list);
}

// Cython appends in place only while the list is more than half full.
bool resize_list(PyListObject& list, size_t size) {
  const auto capacity = static_cast<size_t>(list.allocated);
  if (size > capacity || size < capacity / 4) {
    constexpr size_t kLeastGrowth = 4;
    const bool is_creeping = size <= static_cast<size_t>(list.ob_base.ob_size) + kLeastGrowth;
    const size_t room = is_creeping ? size + size / 2 + kLeastGrowth : size + size / 8;
    void* const items = size <= PY_SSIZE_T_MAX / (2 * sizeof(PyObject*))
                            ? PyObject_Realloc(list.ob_item, room * sizeof(PyObject*))
                            : nullptr;
    if (items == nullptr && size > capacity) {
      return false;
    }
    if (items != nullptr) {
      list.ob_item = static_cast<PyObject**>(items);
      list.allocated = static_cast<Py_ssize_t>(room);
    }
  }
  list.ob_base.ob_size = static_cast<Py_ssize_t>(size);
  return true;
}

bool splice_list(PyListObject& list, size_t start, size_t count,
                 std::span<PyObject* const> items) try {
  const size_t size = c_items(list).size();
  const size_t new_size = size - count + items.size();
  std::vector<PyObject*> displaced(list.ob_item + start, list.ob_item + start + count);
  if (new_size > size && !resize_list(list, new_size)) {
    return false;
  }
  PyObject** const run = list.ob_item + start;
  if (new_size != size) {
    std::memmove(run + items.size(), run + count, (size - start - count) * sizeof(PyObject*));
  }
  std::ranges::transform(items, run, [](PyObject* item) { return Py_XNewRef(item); });
  resize_list(list, new_size);
  ++c_turn;
  release_all(displaced);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

size_t away_length(const List& list) {
  return c_items(*list.absence->twin).size();
}

Value away_item(List& list, size_t index) {
  return use(list, 1) ? list.slots[index] : read_item(list.absence->twin->ob_item[index]);
}

Items away_items(List& list) {
  if (use(list, away_length(list))) {
    return list.items();
  }
  Absence& absence = *list.absence;
  if (absence.turn_of_copy != c_turn) {
    const std::span<PyObject*> items = c_items(*absence.twin);
    absence.copy.resize(items.size());
    std::ranges::transform(items, absence.copy.begin(), read_item);
    absence.turn_of_copy = c_turn;
  }
  return absence.copy;
}

Status splice_away(Thread& thread, List& list, size_t start, size_t count, Items items) {
  if (use(list, 1 + items.size())) {
    const auto first = static_cast<int64_t>(start);
    return assign_run(thread, list, first, first + static_cast<int64_t>(count), items);
  }
  const Excursion excursion(thread);
  std::vector<Owned> owned;
  std::vector<PyObject*> objects;
  // Sending an item away may end the loan of `items`.
  for (const Ref& item : std::vector<Ref>(items.begin(), items.end())) {
    owned.emplace_back(KR_TRY(to_c(thread, item)));
    objects.push_back(owned.back());
  }
  return splice_list(*list.absence->twin, start, count, objects) ? Ok : no_memory(thread);
}

const Form kListForm{.type = &PyList_Type,
                     .size = sizeof(PyListObject),
                     .flags = Py_TPFLAGS_LIST_SUBCLASS,
                     .nests = true,
                     .fill = send_away,
                     .build = build_list,
                     .move = move_list,
                     .release = [](PyObject* object) { clear_list(object); },
                     .traverse = traverse_list,
                     .clear = clear_list};

}  // namespace krait::cpython
