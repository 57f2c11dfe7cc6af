#include "streams.h"

namespace krait::io {

Ref call_uninterrupted(Thread& thread, Value name, Arguments arguments) {
  while (true) {
    Ref result = call_method(thread, name, arguments);
    if (result || !catch_exception(thread, InterruptedError)) {
      return result;
    }
    KR_TRY(poll_interrupts(thread));
  }
}

Status finish_cleanup(Thread& thread, Ref earlier) {
  Ref later = take_exception(thread);
  if (later && earlier && later != earlier) {
    KR_TRY(set_attribute(thread, later, "__context__"_name, earlier));
  }
  return later || earlier ? restore_exception(thread, later ? later : earlier) : Ok;
}

Ref make_memory_view(Thread& thread, Value object) {
  // Kept, since streams are still flushed when nothing can be imported any more.
  static Value type;
  if (!type) {
    const Ref builtins = KR_TRY(import_module(thread, "builtins"));
    type = KR_TRY(get_attribute(thread, builtins, "memoryview"_name)).leak();
  }
  return call(thread, type, {object});
}

Ref make_scratch(Thread& thread, size_t size) {
  return call(thread, builtin_type(KR_KIND_BYTEARRAY), {KR_TRY(make_unsigned(thread, size))});
}

Ref refuse_pickling(Thread& thread, Value stream) {
  const Ref name = KR_TRY(get_attribute(thread, type_of(stream), "__name__"_name));
  return raise(thread, TypeError, "cannot pickle '{}' instances", name);
}

// The oldest protocols would call the class on the stream, and the wrapper so made would close it.
Ref reduce_wrapper(Thread& thread, Value stream, int64_t protocol) {
  const Ref root = KR_TRY(get_attribute(thread, native_type<Stream>, "__reduce_ex__"_name));
  return call(thread, root, {stream, KR_TRY(make_int(thread, std::max<int64_t>(protocol, 2)))});
}

Ref represent_name(Thread& thread, Value stream) {
  const Ref name = find_attribute(thread, stream, "name"_name);
  if (name.is_absent() || (!name && catch_exception(thread, ValueError))) {
    return Absent;
  }
  KR_TRY(name);
  if (KR_TRY(enter_repr(thread, stream))) {
    return raise(thread, RuntimeError, "reentrant call inside {!t}.__repr__", stream);
  }
  Ref text = repr_of(thread, name);
  leave_repr(thread, stream);
  return text;
}

void pass_on_leak_warning(Thread& thread, Value below, Value source) {
  const Ref method = below ? find_attribute(thread, below, "_dealloc_warn"_name) : Ref(Absent);
  if (method && !method.is_absent()) {
    call(thread, method, {source});
  }
  take_exception(thread);  // the stream must still be closed
}

Ref save_attributes(Thread& thread, const Stream& stream) {
  const Ref attributes = stream.dict;
  if (!attributes || dict_size(attributes) == 0) {
    return None;
  }
  Ref copy = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, copy, attributes));
  return copy;
}

Status restore_attributes(Thread& thread, Value stream, Value saved, const char* position) {
  if (saved.is_none()) {
    return Ok;
  }
  if (!saved.is_dict()) {
    return raise(thread, TypeError, "{} item of state should be a dict, got a {!t}", position,
                 saved);
  }
  const Ref attributes = KR_TRY(get_attribute(thread, stream, "__dict__"_name));
  KR_TRY(call_method(thread, "update"_name, {attributes, saved}));
  return Ok;
}

}  // namespace krait::io
