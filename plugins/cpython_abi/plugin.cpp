// The service "extensions", and the heap of C objects as the object model sees it.
#include <dlfcn.h>
#include <layouts/id.h>
#include <services/extensions.h>

#include "api/api.h"
#include "api/services/services.h"
#include "api/threads.h"
#include "descriptor.h"
#include "forms/lists.h"
#include "forms/modules.h"
#include "python_module.h"
#include "types/slots.h"
#include "types/types.h"

namespace krait::cpython {
namespace {

// An instance holds its heap type, on both sides.
void follow_class(KrObject& value, PyObject* object) {
  Thread& thread = running_thread();
  PyTypeObject* const after = c_type_of(thread, heap_type_of(value));
  if (after == nullptr) {
    Py_FatalError("out of memory while changing the class of an extension's object");
  }
  Py_INCREF(after);
  Py_DECREF(std::exchange(object->ob_type, after));
  if (Value(value).is_list() && Value(value).as<List>().is_away()) {
    value.kind |= KR_KIND_SUBCLASS;
  }
}

[[gnu::noinline]] void refresh_twin(KrObject& value) {
  PyObject* const object = twin_of(value);
  if (heap_type_of(value).twin != Py_TYPE(object)) [[unlikely]] {
    follow_class(value, object);
  }
  if (const auto refresh = form_of(Py_TYPE(object)).refresh) {
    refresh(value, object);
  }
}

class CHeap final : public ForeignHeap {
 public:
  bool takes_over(KrObject& object) override { return take_over(object); }
  void part(KrObject& object) override { part_from(object); }
  bool try_to_part(KrObject& object) override { return try_to_part_from(object); }

  void note_change(KrObject& value) override {
    PyObject* const dict = value.kind == KR_KIND_DICT ? twin_table.find_if_recent(value) : nullptr;
    if (dict != nullptr) [[likely]] {
      as<PyDictObject>(dict).ma_used = static_cast<Dict&>(value).size;
    } else {
      refresh_twin(value);
    }
  }
  void note_special(Type& type, Value name) override { update_bounces(type, name); }

  void prepare_collection() override { give_stand_ins(); }
  size_t further_references(KrObject& object) override {
    return size_t{twin_of(object)->ob_refcnt} - 1;
  }
  void traverse(KrObject& object, Visitor& visit) override { traverse_twin(object, visit); }
  void clear(KrObject& object) override { clear_twin(object); }

  size_t length_of(const List& list) override { return away_length(list); }
  Value item_of(List& list, size_t index) override { return away_item(list, index); }
  Items items_of(List& list) override { return away_items(list); }
  Status splice(Thread& thread, List& list, size_t start, size_t count, Items items) override {
    return splice_away(thread, list, start, count, items);
  }

  Status run_pending_calls(Thread& thread) override { return cpython::run_pending_calls(thread); }
  void end_thread(ThreadState& thread) override { end_c_thread(thread); }
  void shut_down() override {
    has_shut_down = true;
    run_exit_functions();
  }
};

// No extension links this library. They find its symbols once it has been opened globally.
Status export_symbols(Thread& thread) {
  Dl_info library{};
  if (dladdr(&PyType_Type, &library) == 0 ||
      dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL) == nullptr) {
    return raise(thread, ImportError, "CPython's C API cannot be made available");
  }
  return Ok;
}

Status start_once(Thread& thread) {
  world().foreign = new CHeap;
  KR_TRY(intern_static_names(thread));
  KR_TRY(remember_builtins(thread));
  KR_TRY(define_stand_ins(thread));
  KR_TRY(start_builtin_types(thread));
  KR_TRY(share_small_constants(thread));
  KR_TRY(extend_introspection(thread));
  KR_TRY(start_instance_methods(thread));
  KR_TRY(start_capsules(thread));
  KR_TRY(start_settings(thread));
  return export_symbols(thread);
}

Status start(Thread& thread) {
  static bool has_begun = false;
  static bool has_started = false;
  // This may let another thread run, so it comes before there is anything to be half done.
  KR_TRY(import_module(thread, "types"));
  if (!std::exchange(has_begun, true)) {
    KR_TRY(start_once(thread));
    has_started = true;
  }
  return has_started ? Ok : raise(thread, ImportError, "CPython's C API has failed to start");
}

const ExtensionsService service{KR_EXTENSIONS_SERVICE, start, create_module, execute_module,
                                make_python_module};

}  // namespace
}  // namespace krait::cpython

KrPlugin krait_describe_cpython_abi() {
  using namespace krait;
  static const KrService* const provided[] = {&cpython::service.service};
  static const KrRequirement required[] = {
      require_objects(),
      require_execution(),
      require_internals(),
      require_runtime(),
      {KR_THREADS_SERVICE, "runtime", reinterpret_cast<const void**>(&cpython::all_threads)}};
  return {.abi_version = KR_ABI_VERSION,
          .size = sizeof(KrPlugin),
          .name = "cpython_abi",
          .version = KRAIT_VERSION,
          .layout_id = KRAIT_LAYOUT_ID,
          .provided = provided,
          .provided_count = std::size(provided),
          .required = required,
          .required_count = std::size(required)};
}
