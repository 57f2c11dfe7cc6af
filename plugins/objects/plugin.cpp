// The plugin `objects`: its services, and how the object model starts and ends.
#include <layouts/id.h>
#include <layouts/provide.h>

#include "frames/frames.h"
#include "memory/collector.h"
#include "memory/pools.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {

World the_world;

namespace {

// What the compiler may refer to, whatever a program has since bound to these names.
Value common_constants[5];

// Defining any type makes objects of these, so they must be usable before they are described.
template <class... Layouts>
void lay_out_types() {
  (lay_out_type<Layouts>(), ...);
}

}  // namespace

Status boot_objects(ThreadState& thread) {
  world().thread = &thread;
  world().arenas = {pools::regions};
  set_memory_tracer(nullptr);  // which opens the caches
  start_collector();
  lay_out_types<Object, Type, Str, Bytes, Int, Float, Tuple, List, Dict, Module, NativeFunction,
                NativeMethod, SlotDescriptor>();
  world().immediate_types[KR_FALSE_BITS >> 3] = &builtin<Bool>();
  world().immediate_types[KR_TRUE_BITS >> 3] = &builtin<Bool>();
  // So that native code may ask whether a missing value has some type.
  world().immediate_types[KR_ABSENT_BITS >> 3] = &builtin<Object>();
  world().empty_tuple = KR_TRY(allocate<Tuple>(thread)).leak();
  world().empty_tuple.object()->reference_count = kImmortalCount;
  KR_TRY(intern_static_names(thread));
  KR_TRY(name_specials(thread));
  awaken(thread, builtin<Object>());
  world().builtins = KR_TRY(make_module(thread, "builtins"_name)).leak();

  for (const BootStep* step = BootStep::first; step != nullptr; step = step->next) {
    step->run(thread);
    KR_TRY(Status(!is_raising(thread)));
  }
  Value* constant = common_constants;
  for (const Value name :
       {"AssertionError"_name, "NotImplementedError"_name, "tuple"_name, "all"_name, "any"_name}) {
    *constant++ = Ref(find_name(world().builtins.as<Module>().attributes, name)).leak();
  }
  return finish_builtin_types(thread);
}

Value common_constant(uint32_t which) {
  return common_constants[which];
}

void shut_down_objects(ThreadState& thread) {
  if (world().foreign != nullptr) {
    world().foreign->shut_down();
  }
  free_frame_stack(thread);
#ifdef KRAIT_SANITIZE
  clear_lookup_cache();
  forget_tracked_objects();
#endif
}

const BuiltinModule* object_model_modules() {
  return BuiltinModule::first;
}

namespace {

#define KR_FUNCTION KR_TABLE_ENTRY
const KrObjectsService objects_table{
    KR_OBJECTS_SERVICE,
#include <krait/abi/objects.def>
};
const KrExecutionService execution_table{
    KR_EXECUTION_SERVICE,
#include <krait/abi/execution.def>
};
#undef KR_FUNCTION

#define KR_FUNCTION(result, name, parameters, arguments) name,
const InternalsService internals_table{
    KR_INTERNALS_SERVICE,
    &the_world,
#include <layouts/internals.def>
};
#undef KR_FUNCTION

const KrService* const provided[] = {&objects_table.service, &execution_table.service,
                                     &internals_table.service};
const KrRequirement required[] = {require_runtime()};

}  // namespace
}  // namespace krait

KR_EXPORT const KrPlugin krait_plugin{KR_ABI_VERSION,
                                      sizeof(KrPlugin),
                                      "objects",
                                      KRAIT_VERSION,
                                      KRAIT_LAYOUT_ID,
                                      krait::provided,
                                      std::size(krait::provided),
                                      krait::required,
                                      std::size(krait::required),
                                      nullptr};
