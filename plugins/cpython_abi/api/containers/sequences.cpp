// The sequence protocol, by the slots; or, for exact tuples and lists, by their arrays.
#include "api/containers/containers.h"

#undef PySequence_Length
#undef PySequence_In

using namespace krait;
using namespace krait::cpython;

namespace {

using Sequence = PySequenceMethods;
using Mapping = PyMappingMethods;

// For an object that lacks a slot. It has its own message if it has the mapping's slot instead.
template <class Slot>
Failure refuse(PyObject* object, Slot Mapping::*counterpart, const char* pattern) {
  const bool is_mapping = slot_of(object, counterpart) != nullptr;
  return fail(TypeError, is_mapping ? "{} is not a sequence" : pattern, type_name_of(object));
}

// Counts a negative index from the end. False on failure.
bool wrap_index(PyObject* sequence, Py_ssize_t& index) {
  const lenfunc measure = index < 0 ? slot_of(sequence, &Sequence::sq_length) : nullptr;
  const Py_ssize_t length = measure != nullptr ? measure(sequence) : 0;
  index += std::max<Py_ssize_t>(length, 0);
  return length >= 0;
}

// A null `item` deletes.
int assign_item(PyObject* sequence, Py_ssize_t index, PyObject* item, const char* refusal) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  const ssizeobjargproc assign = slot_of(sequence, &Sequence::sq_ass_item);
  if (assign == nullptr) {
    return refuse(sequence, &Mapping::mp_ass_subscript, refusal);
  }
  if (item != nullptr && PyList_CheckExact(sequence) && index >= 0) {
    return PyList_SetItem(sequence, index, Py_NewRef(item));
  }
  return wrap_index(sequence, index) ? assign(sequence, index, item) : -1;
}

// Null `items` delete.
int assign_slice(PyObject* sequence, Py_ssize_t start, Py_ssize_t stop, PyObject* items,
                 const char* action) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  const objobjargproc assign = slot_of(sequence, &Mapping::mp_ass_subscript);
  if (assign == nullptr) {
    return fail(TypeError, "'{}' object doesn't support slice {}", type_name_of(sequence), action);
  }
  const Owned slice(_PySlice_FromIndices(start, stop));
  return slice != nullptr ? assign(sequence, slice, items) : -1;
}

// A class from Python code has only the number slots for `+` and `*`.
PyObject* try_as_number(PyObject* left, PyObject* right, binaryfunc PyNumberMethods::*plain,
                        binaryfunc PyNumberMethods::*in_place, const char* action) {
  const binaryfunc own = slot_of(left, plain);
  const binaryfunc reflected = slot_of(right, plain);
  for (const binaryfunc slot : {in_place != nullptr ? slot_of(left, in_place) : nullptr, own,
                                reflected != own ? reflected : nullptr}) {
    PyObject* const result =
        slot != nullptr && PySequence_Check(left) != 0 ? slot(left, right) : Py_NotImplemented;
    if (result != Py_NotImplemented) {
      return result;
    }
  }
  return fail(TypeError, "'{}' object can't be {}", type_name_of(left), action);
}

PyObject* concatenate(PyObject* left, PyObject* right, bool is_in_place) {
  if (left == nullptr || right == nullptr) {
    return fail_null_argument();
  }
  binaryfunc slot = is_in_place ? slot_of(left, &Sequence::sq_inplace_concat) : nullptr;
  if (slot != nullptr || (slot = slot_of(left, &Sequence::sq_concat)) != nullptr) {
    return slot(left, right);
  }
  if (PySequence_Check(right) == 0) {
    return fail(TypeError, "'{}' object can't be concatenated", type_name_of(left));
  }
  return try_as_number(left, right, &PyNumberMethods::nb_add,
                       is_in_place ? &PyNumberMethods::nb_inplace_add : nullptr, "concatenated");
}

PyObject* repeat(PyObject* sequence, Py_ssize_t count, bool is_in_place) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  ssizeargfunc slot = is_in_place ? slot_of(sequence, &Sequence::sq_inplace_repeat) : nullptr;
  if (slot != nullptr || (slot = slot_of(sequence, &Sequence::sq_repeat)) != nullptr) {
    return slot(sequence, count);
  }
  const Owned times(PyLong_FromSsize_t(count));
  if (times == nullptr) {
    return nullptr;
  }
  return try_as_number(sequence, times, &PyNumberMethods::nb_multiply,
                       is_in_place ? &PyNumberMethods::nb_inplace_multiply : nullptr, "repeated");
}

// Yields the items of any iterable, and needs no iterator for an exact tuple or list.
class Walk {
 public:
  explicit Walk(PyObject* iterable) : iterable_(iterable) {}

  // 1, with an item; 0 at the end; or -1.
  int next(Owned& item) {
    if (is_plain_sequence(iterable_)) {
      if (!open_array(iterable_)) {
        return -1;
      }
      const bool has_more = is_within(index_, iterable_);
      item = Owned::retain(has_more ? array_of(iterable_)[index_++] : nullptr);
      return has_more;
    }
    if (iterator_ == nullptr && (iterator_ = Owned(PyObject_GetIter(iterable_))) == nullptr) {
      return -1;
    }
    PyObject* found = nullptr;
    const int outcome = PyIter_NextItem(iterator_, &found);
    item = Owned(found);
    return outcome;
  }

  bool has_started() const { return iterator_ != nullptr || is_plain_sequence(iterable_); }

 private:
  PyObject* iterable_;
  Owned iterator_;
  Py_ssize_t index_ = 0;
};

struct Matches {
  Py_ssize_t count = 0;  // -1 on failure
  Py_ssize_t last_index = -1;
};

// Stops at the match number `most`. `kind` is what the error says that the object is not.
Matches find_matches(PyObject* iterable, PyObject* wanted, Py_ssize_t most, const char* kind) {
  if (iterable == nullptr || wanted == nullptr) {
    return {fail_null_argument()};
  }
  Matches matches;
  Walk walk(iterable);
  Owned item;
  for (Py_ssize_t index = 0; matches.count < most; ++index) {
    const int outcome = walk.next(item);
    if (outcome == 0) {
      break;
    }
    if (!walk.has_started() && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
      return {fail(TypeError, "argument of type '{}' is not {}", type_name_of(iterable), kind)};
    }
    const int is_equal = outcome > 0 ? PyObject_RichCompareBool(item, wanted, Py_EQ) : -1;
    if (is_equal < 0) {
      return {-1};
    }
    if (is_equal != 0) {
      matches = {matches.count + 1, index};
    }
  }
  return matches;
}

}  // namespace

int PySequence_Check(PyObject* object) {
  return !PyDict_Check(object) && slot_of(object, &Sequence::sq_item) != nullptr;
}

Py_ssize_t PySequence_Size(PyObject* sequence) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(sequence)) {
    return open_array(sequence) ? Py_SIZE(sequence) : -1;
  }
  if (const lenfunc measure = slot_of(sequence, &Sequence::sq_length)) {
    return measure(sequence);
  }
  return refuse(sequence, &Mapping::mp_length, "object of type '{}' has no len()");
}

Py_ssize_t PySequence_Length(PyObject* sequence) {
  return PySequence_Size(sequence);
}

PyObject* PySequence_GetItem(PyObject* sequence, Py_ssize_t index) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(sequence)) {
    if (!open_array(sequence)) {
      return nullptr;
    }
    index += index < 0 ? Py_SIZE(sequence) : 0;
    if (!is_within(index, sequence)) {
      return fail(IndexError, "{} index out of range", type_name_of(sequence));
    }
    return Py_NewRef(array_of(sequence)[index]);
  }
  if (const ssizeargfunc get = slot_of(sequence, &Sequence::sq_item)) {
    return wrap_index(sequence, index) ? get(sequence, index) : nullptr;
  }
  return refuse(sequence, &Mapping::mp_subscript, "'{}' object does not support indexing");
}

int PySequence_SetItem(PyObject* sequence, Py_ssize_t index, PyObject* item) {
  return assign_item(sequence, index, item, "'{}' object does not support item assignment");
}

int PySequence_DelItem(PyObject* sequence, Py_ssize_t index) {
  return assign_item(sequence, index, nullptr, "'{}' object doesn't support item deletion");
}

PyObject* PySequence_GetSlice(PyObject* sequence, Py_ssize_t start, Py_ssize_t stop) {
  if (sequence == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(sequence) && start >= 0 && stop >= 0) {
    return (PyTuple_Check(sequence) ? PyTuple_GetSlice : PyList_GetSlice)(sequence, start, stop);
  }
  const binaryfunc get = slot_of(sequence, &Mapping::mp_subscript);
  if (get == nullptr) {
    return fail(TypeError, "'{}' object is unsliceable", type_name_of(sequence));
  }
  const Owned slice(_PySlice_FromIndices(start, stop));
  return slice != nullptr ? get(sequence, slice) : nullptr;
}

int PySequence_SetSlice(PyObject* sequence, Py_ssize_t start, Py_ssize_t stop, PyObject* items) {
  return assign_slice(sequence, start, stop, items, "assignment");
}

int PySequence_DelSlice(PyObject* sequence, Py_ssize_t start, Py_ssize_t stop) {
  return assign_slice(sequence, start, stop, nullptr, "deletion");
}

PyObject* PySequence_Concat(PyObject* left, PyObject* right) {
  return concatenate(left, right, false);
}

PyObject* PySequence_InPlaceConcat(PyObject* left, PyObject* right) {
  return concatenate(left, right, true);
}

PyObject* PySequence_Repeat(PyObject* sequence, Py_ssize_t count) {
  return repeat(sequence, count, false);
}

PyObject* PySequence_InPlaceRepeat(PyObject* sequence, Py_ssize_t count) {
  return repeat(sequence, count, true);
}

PyObject* PySequence_List(PyObject* iterable) {
  if (iterable == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(iterable)) {
    return open_array(iterable) ? list_from(array_of(iterable)) : nullptr;
  }
  Owned list(PyList_New(0));
  return list != nullptr && PyList_Extend(list, iterable) == 0 ? list.leak() : nullptr;
}

PyObject* PySequence_Tuple(PyObject* iterable) {
  if (iterable != nullptr && is_plain_sequence(iterable)) {
    return PyTuple_Check(iterable) ? Py_NewRef(iterable) : PyList_AsTuple(iterable);
  }
  const Owned list(PySequence_List(iterable));
  return list != nullptr ? tuple_from(array_of(list)) : nullptr;
}

PyObject* PySequence_Fast(PyObject* iterable, const char* message) {
  if (iterable == nullptr) {
    return fail_null_argument();
  }
  if (is_plain_sequence(iterable)) {
    return open_array(iterable) ? Py_NewRef(iterable) : nullptr;
  }
  const Owned iterator(PyObject_GetIter(iterable));
  if (iterator == nullptr && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
    PyErr_SetString(PyExc_TypeError, message);
  }
  return iterator != nullptr ? PySequence_List(iterator) : nullptr;
}

int PySequence_Contains(PyObject* container, PyObject* item) {
  const bool has_slots = container != nullptr && item != nullptr && !is_plain_sequence(container);
  if (const objobjproc ask = has_slots ? slot_of(container, &Sequence::sq_contains) : nullptr) {
    return ask(container, item);
  }
  return static_cast<int>(find_matches(container, item, 1, "a container or iterable").count);
}

int PySequence_In(PyObject* container, PyObject* item) {
  return PySequence_Contains(container, item);
}

Py_ssize_t PySequence_Count(PyObject* iterable, PyObject* item) {
  return find_matches(iterable, item, PY_SSIZE_T_MAX, "iterable").count;
}

Py_ssize_t PySequence_Index(PyObject* iterable, PyObject* item) {
  const Matches matches = find_matches(iterable, item, 1, "iterable");
  if (matches.count == 0) {
    return fail(ValueError, "sequence.index(x): x not in sequence");
  }
  return matches.last_index;
}
