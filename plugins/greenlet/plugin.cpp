// The module `greenlet._greenlet`. The package's own swaps CPython's frames, so Krait has this one.
#include <krait/exception_class.h>
#include <layouts/id.h>

#include <ctime>

#include "greenlet.h"

namespace krait::greenlet {
namespace {

Ref get_current(Thread& thread) {
  return KR_TRY(own_family(thread))->current;
}

Ref get_tracer(Thread& thread) {
  const Ref& tracer = KR_TRY(own_family(thread))->tracer;
  return tracer ? tracer : Ref(None);
}

Ref set_tracer(Thread& thread, Value tracer) {
  Family& family = *KR_TRY(own_family(thread));
  const Ref former = std::exchange(family.tracer, tracer.is_none() ? Value() : tracer);
  return former ? former : Ref(None);
}

// The package has these both in the module and in the class.
void define_shared_names(const Builder& owner) {
  owner.function("getcurrent()", "Return the greenlet that is running.", named<get_current>);
  owner.function("gettrace()", "Return this thread's trace function, or None.", named<get_tracer>);
  owner.function("settrace(callback, /)",
                 "Have callback(event, (origin, target)) called after each switch in this thread. "
                 "Return the former one.",
                 named<set_tracer>);
  owner.attribute("error", error_class);
  owner.attribute("GreenletExit", exit_class);
}

// None if this Krait loads none of CPython's extensions, which are all that could use it.
Ref make_capsule(Thread& thread, Value module) {
  KR_TRY(Status(!is_raising(thread)));
  const Ref prefix = KR_TRY(sys_attribute(thread, "base_prefix"));
  const Ref spec = KR_TRY(make_namespace(thread));
  KR_TRY(set_attribute(thread, spec, "name"_name, "greenlet_c_api"_name));
  KR_TRY(set_attribute(thread, spec, "origin"_name,
                       KR_TRY(format(thread, "{}/lib/krait/greenlet_c_api.so", prefix))));
  const Ref maker =
      call_method(thread, "create_dynamic"_name, {KR_TRY(import_module(thread, "_imp")), spec});
  if (!maker) {
    return catch_exception(thread, ImportError) ? Ref(None) : Ref();
  }
  return call_method(thread, "make_capsule"_name,
                     {maker, native_type<Greenlet>, error_class, exit_class,
                      KR_TRY(get_attribute(thread, module, "getcurrent"_name))});
}

void define_module(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  define_exception_class(module, error_class, "greenlet.error", "A switch that cannot be made.",
                         {builtin_exception(Exception)});
  define_exception_class(module, exit_class, "greenlet.GreenletExit",
                         "Ends a greenlet, whose parent gets it as a value.",
                         {builtin_exception(BaseException)});
  define_native_type<Family>(thread, "greenlet.Family", nullptr);
  define_greenlet_type(module);
  define_shared_names(module);
  define_shared_names(Builder(thread, native_type<Greenlet>));

  for (const char* name : {"GREENLET_USE_CONTEXT_VARS", "GREENLET_USE_GC", "GREENLET_USE_TRACING",
                           "GREENLET_USE_STANDARD_THREADING"}) {
    module.attribute(name, true);
  }
  // The package's module searches the heap when a thread ends. This one has no such step.
  module.attribute("CLOCKS_PER_SEC", int64_t{CLOCKS_PER_SEC});
  module.function("enable_optional_cleanup(enabled, /)", "Do nothing: there is no such cleanup.",
                  [](Value /*enabled*/) {});
  module.function("get_clocks_used_doing_optional_cleanup()", "Return None: it is disabled.",
                  []() -> Value { return None; });
  module.attribute("_C_API", make_capsule(thread, module.owner()));
}

const KrModuleService service{KR_MODULE_SERVICE, detail::ModulePlugin<define_module>::initialize};
const KrService* const provided[] = {&service.service};
const KrRequirement required[] = {
    require_objects(),
    require_internals(),
    require_runtime(),
    {KR_ACTIVITIES_SERVICE, "runtime", reinterpret_cast<const void**>(&activities)}};

}  // namespace
}  // namespace krait::greenlet

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "greenlet._greenlet",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::greenlet::provided,
                                      .provided_count = std::size(krait::greenlet::provided),
                                      .required = krait::greenlet::required,
                                      .required_count = std::size(krait::greenlet::required)};
