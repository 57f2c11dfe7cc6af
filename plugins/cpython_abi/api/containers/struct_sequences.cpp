// Struct sequences: C subclasses of tuple, with a member for each field that has a name.
//
//   [ the head of a tuple ][ items ][ hidden fields ]
//
// `tp_basicsize` counts the hidden fields, so `tp_alloc` leaves room for them.
#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

const char* const PyStructSequence_UnnamedField = "unnamed field";

namespace {

constexpr Py_ssize_t kHeadSize = offsetof(PyTupleObject, ob_item);
constexpr Py_ssize_t kFieldSize = sizeof(PyObject*);

Py_ssize_t hidden_count(const PyTypeObject* type) {
  return (type->tp_basicsize - kHeadSize) / kFieldSize;
}

std::span<PyObject*> fields_of(PyObject* self) {
  return {as<PyTupleObject>(self).ob_item,
          static_cast<size_t>(Py_SIZE(self) + hidden_count(Py_TYPE(self)))};
}

std::span<const PyMemberDef> members_of(PyObject* self) {
  const PyMemberDef* const first = Py_TYPE(self)->tp_members;
  size_t count = 0;
  while (first != nullptr && first[count].name != nullptr) {
    ++count;
  }
  return {first, count};
}

Py_ssize_t index_of(const PyMemberDef& member) {
  return (member.offset - kHeadSize) / kFieldSize;
}

PyObject* field_or_none(PyObject* self, const PyMemberDef& member) {
  PyObject* const field = fields_of(self)[index_of(member)];
  return field != nullptr ? field : Py_None;
}

void deallocate(PyObject* self) {
  PyTypeObject* const type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  for (PyObject* const field : fields_of(self)) {
    Py_XDECREF(field);
  }
  type->tp_free(self);
  if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) != 0) {
    Py_DECREF(type);
  }
}

int traverse(PyObject* self, visitproc visit, void* arg) {
  if (PyType_HasFeature(Py_TYPE(self), Py_TPFLAGS_HEAPTYPE) != 0) {
    Py_VISIT(Py_TYPE(self));
  }
  for (PyObject* const field : fields_of(self)) {
    Py_VISIT(field);
  }
  return 0;
}

// Sets the fields from `first` on that the dict names. Returns how many those are, or -1.
Py_ssize_t set_by_name(PyObject* self, PyObject* dict, Py_ssize_t first) {
  Py_ssize_t count = 0;
  for (const PyMemberDef& member : members_of(self)) {
    PyObject* value = nullptr;
    if (index_of(member) >= first && PyDict_GetItemStringRef(dict, member.name, &value) < 0) {
      return -1;
    }
    if (value != nullptr) {
      Py_XDECREF(std::exchange(fields_of(self)[index_of(member)], value));
      ++count;
    }
  }
  return count;
}

Failure refuse_length(PyObject* self, Py_ssize_t given) {
  const Py_ssize_t fewest = Py_SIZE(self);
  const Py_ssize_t most = std::ssize(fields_of(self));
  const char* const bound = given < fewest ? "an at least" : "an at most";
  return fail(TypeError, "{}() takes {} {}-sequence ({}-sequence given)", type_name_of(self),
              fewest == most ? "a" : bound, given < fewest ? fewest : most, given);
}

PyObject* construct(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  static const char* const kNames[] = {"sequence", "dict", nullptr};
  PyObject* sequence = nullptr;
  PyObject* dict = nullptr;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "O|O:structseq", kNames, &sequence, &dict) ==
      0) {
    return nullptr;
  }
  const Owned given(PySequence_Fast(sequence, "constructor requires a sequence"));
  Owned self(given != nullptr ? PyStructSequence_New(type) : nullptr);
  if (self == nullptr) {
    return nullptr;
  }
  if (dict != nullptr && !PyDict_Check(dict)) {
    return fail(TypeError, "{}() takes a dict as second arg, if any", type->tp_name);
  }
  const Objects items = array_of(given);
  if (std::ssize(items) < Py_SIZE(self.get()) || items.size() > fields_of(self).size()) {
    return refuse_length(self, std::ssize(items));
  }
  std::ranges::fill(fields_of(self), Py_None);
  std::ranges::transform(items, fields_of(self).begin(), _Py_NewRef);
  const Py_ssize_t used = dict != nullptr ? set_by_name(self, dict, std::ssize(items)) : 0;
  if (used >= 0 && dict != nullptr && used < PyDict_Size(dict)) {
    return fail(TypeError, "{}() got duplicate or unexpected field name(s)", type->tp_name);
  }
  return used >= 0 ? self.leak() : nullptr;
}

PyObject* represent(PyObject* self) {
  Owned text(PyUnicode_FromFormat("%s(", type_name_of(self)));
  const char* separator = "";
  for (const PyMemberDef& member : members_of(self)) {
    if (text != nullptr && index_of(member) < Py_SIZE(self)) {
      text = Owned(PyUnicode_FromFormat("%U%s%s=%R", text.get(), std::exchange(separator, ", "),
                                        member.name, field_or_none(self, member)));
    }
  }
  return text != nullptr ? PyUnicode_FromFormat("%U)", text.get()) : nullptr;
}

PyObject* reduce(PyObject* self, PyObject* /*unused*/) {
  const Owned hidden(PyDict_New());
  if (hidden == nullptr) {
    return nullptr;
  }
  for (const PyMemberDef& member : members_of(self)) {
    if (index_of(member) >= Py_SIZE(self) &&
        PyDict_SetItemString(hidden, member.name, field_or_none(self, member)) < 0) {
      return nullptr;
    }
  }
  return Py_BuildValue("O(NO)", Py_TYPE(self), tuple_from(array_of(self)), hidden.get());
}

PyObject* replace_fields(PyObject* self, PyObject* arguments, PyObject* changes) {
  if (Py_SIZE(arguments) != 0) {
    return fail(TypeError, "__replace__() takes no positional arguments");
  }
  if (members_of(self).size() != fields_of(self).size()) {
    return fail(TypeError, "__replace__() is not supported for {} because it has unnamed field(s)",
                type_name_of(self));
  }
  Owned copy(PyStructSequence_New(Py_TYPE(self)));
  if (copy == nullptr) {
    return nullptr;
  }
  std::ranges::transform(fields_of(self), fields_of(copy).begin(), _Py_XNewRef);
  const Py_ssize_t used = changes != nullptr ? set_by_name(copy, changes, 0) : 0;
  if (used >= 0 && changes != nullptr && used < PyDict_Size(changes)) {
    return fail(TypeError, "got unexpected field name(s)");
  }
  return used >= 0 ? copy.leak() : nullptr;
}

PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, nullptr},
                         {"__replace__", _PyCFunction_CAST(replace_fields),
                          METH_VARARGS | METH_KEYWORDS, "Return a copy with some fields changed."},
                         {}};

struct Description {
  explicit Description(const PyStructSequence_Desc& given) : item_count(given.n_in_sequence) {
    for (; given.fields[field_count].name != nullptr; ++field_count) {
      const auto [name, doc] = given.fields[field_count];
      if (name != PyStructSequence_UnnamedField) {
        members.push_back(
            {name, _Py_T_OBJECT, kHeadSize + field_count * kFieldSize, Py_READONLY, doc});
      }
    }
    members.push_back({});
  }

  Py_ssize_t basic_size() const { return kHeadSize + (field_count - item_count) * kFieldSize; }

  // Adds the attributes that say how the type is laid out.
  int publish(PyTypeObject* type) const {
    const Owned names(PyList_New(0));
    for (const PyMemberDef& member : members) {
      if (names != nullptr && member.name != nullptr && index_of(member) < item_count &&
          PyList_Append(names, Owned(PyUnicode_FromString(member.name))) < 0) {
        return -1;
      }
    }
    const Owned attributes(Py_BuildValue(
        "{snsnsnsN}", "n_sequence_fields", item_count, "n_fields", field_count, "n_unnamed_fields",
        field_count + 1 - std::ssize(members), "__match_args__", PySequence_Tuple(names)));
    return attributes != nullptr ? PyDict_Update(type->tp_dict, attributes) : -1;
  }

  Py_ssize_t item_count;
  Py_ssize_t field_count = 0;
  std::vector<PyMemberDef> members;  // the last is empty
};

}  // namespace

int PyStructSequence_InitType2(PyTypeObject* type, PyStructSequence_Desc* given) try {
  if (Py_REFCNT(type) != 0) {
    return fail_bad_call();
  }
  Description& description = *new Description(*given);  // a static type keeps its members for good
  make_immortal(as_object(type));
  type->tp_name = given->name;
  type->tp_doc = given->doc;
  type->tp_base = &PyTuple_Type;
  type->tp_basicsize = description.basic_size();
  type->tp_itemsize = kFieldSize;
  type->tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC;
  type->tp_new = construct;
  type->tp_dealloc = deallocate;
  type->tp_traverse = traverse;
  type->tp_free = PyObject_GC_Del;
  type->tp_repr = represent;
  type->tp_methods = methods;
  type->tp_members = description.members.data();
  return PyType_Ready(type) == 0 ? description.publish(type) : -1;
} catch (const std::bad_alloc&) {
  return fail_no_memory();
}

void PyStructSequence_InitType(PyTypeObject* type, PyStructSequence_Desc* description) {
  PyStructSequence_InitType2(type, description);
}

PyTypeObject* PyStructSequence_NewType(PyStructSequence_Desc* given) try {
  Description description(*given);
  PyType_Slot slots[] = {{Py_tp_doc, const_cast<char*>(given->doc)},
                         {Py_tp_base, &PyTuple_Type},
                         {Py_tp_new, reinterpret_cast<void*>(construct)},
                         {Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
                         {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                         {Py_tp_repr, reinterpret_cast<void*>(represent)},
                         {Py_tp_methods, methods},
                         {Py_tp_members, description.members.data()},
                         {}};
  PyType_Spec spec = {given->name, static_cast<int>(description.basic_size()), kFieldSize,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, slots};
  Owned type(PyType_FromSpec(&spec));
  if (type == nullptr || description.publish(&as<PyTypeObject>(type)) < 0) {
    return nullptr;
  }
  return &as<PyTypeObject>(type.leak());
} catch (const std::bad_alloc&) {
  return fail_no_memory();
}

PyObject* PyStructSequence_New(PyTypeObject* type) {
  if (type->tp_dealloc != deallocate) {
    return fail(TypeError, "'{}' is not a struct sequence type of an extension", type->tp_name);
  }
  const Owned count(PyObject_GetAttr(as_object(type), c_name("n_sequence_fields"_name)));
  const Py_ssize_t size = count != nullptr ? PyLong_AsSsize_t(count) : -1;
  if (size < 0) {
    return PyErr_Occurred() != nullptr ? Failure{} : fail_bad_call();
  }
  for (const PyMemberDef* member = type->tp_members; member != nullptr && member->name != nullptr;
       ++member) {
    if (index_of(*member) >= size + hidden_count(type)) {  // Python code has lowered the count
      return fail_bad_call();
    }
  }
  PyObject* const self = PyType_GenericAlloc(type, size);
  if (self != nullptr) {
    as<PyTupleObject>(self).ob_hash = -1;
  }
  return self;
}

void PyStructSequence_SetItem(PyObject* self, Py_ssize_t index, PyObject* item) {
  fields_of(self).data()[index] = item;
}

PyObject* PyStructSequence_GetItem(PyObject* self, Py_ssize_t index) {
  return fields_of(self).data()[index];
}
