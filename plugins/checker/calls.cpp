#include "calls.h"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>

namespace krait::checker {
namespace {

// The data of the closure that stands in for a module's function.
struct CheckedFunction {
  ~CheckedFunction() {
    if (spec.destroy != nullptr) {
      spec.destroy(spec.data);
    }
  }

  KrClosureSpec spec;       // the module's own
  KrNativeBody plain_body;  // in place of its body, if the function is no closure
  std::string title;        // "module.function", or "module.Class.method"
  Words statics;
  History history;
};

// Takes the place of the pending exception, if there is one, which becomes its cause.
Error complain(Thread& thread, const char* pattern, const auto&... fields) {
  const Ref cause = take_exception(thread);
  raise(thread, SystemError, pattern, fields...);
  Ref error = take_exception(thread);
  KR_TRY(cause ? set_attribute(thread, error, "__cause__"_name, cause) : Ok);
  return restore_exception(thread, std::move(error));
}

// Most leaks are on the way out from an error, so an exception may be pending.
Status warn_of_leak(Thread& thread, const std::string& title, Value type) {
  Ref pending = take_exception(thread);
  const Ref message =
      KR_TRY(format(thread, "{}() leaked a reference to a '{}' object", title, type_name(type)));
  KR_TRY(warn(thread, builtin_exception(RuntimeWarning), message));
  restore_exception(thread, std::move(pending));
  return Ok;
}

Ref judge(Thread& thread, const std::string& title, Ref result, const Verdict& verdict) {
  if (verdict.service_without_gil != nullptr) {
    return complain(thread, "{}() called {} without the GIL", title, verdict.service_without_gil);
  }
  if (verdict.counted_without_gil) {
    return complain(thread, "{}() retained or released a '{}' object without the GIL", title,
                    type_name(verdict.counted_without_gil));
  }
  if (!result && !is_raising(thread)) {
    return complain(thread, "{}() returned null, but raised no exception", title);
  }
  if (result && is_raising(thread)) {
    return complain(thread, "{}() returned a result, but left an exception pending", title);
  }
  if (verdict.overspent) {
    return complain(thread,
                    "{}() released a reference to a '{}' object twice, or gave away one that it "
                    "had only borrowed",
                    title, type_name(verdict.overspent));
  }
  KR_TRY(verdict.leaked ? warn_of_leak(thread, title, verdict.leaked) : Ok);
  return result;
}

KrValue call_checked(KrThread* thread, const KrValue* values, size_t count, KrValue keywords,
                     const KrClosure* closure) {
  auto& function = *static_cast<CheckedFunction*>(closure->data);
  const KrClosure own{function.spec.data};
  Ledger ledger(*thread, function.statics, function.spec, function.history);
  const size_t named = Value(keywords) ? tuple_items(keywords).size() : 0;
  for (const Value argument : Items(values, count + named)) {
    ledger.lend(argument);
  }
  Ledger* const outer = std::exchange(running_ledger, &ledger);
  ledger.start_stretch();
  const Value result = function.plain_body != nullptr
                           ? function.plain_body(thread, values, count, keywords)
                           : function.spec.body(thread, values, count, keywords, &own);
  ledger.end_stretch();
  running_ledger = nullptr;
  const Verdict verdict = ledger.close(result);
  const Value judged = judge(*thread, function.title, Ref::adopt(result), verdict).leak();
  running_ledger = outer;
  return judged;
}

// The last writable segment of the shared object that holds the code, less what only the loader
// writes: its .data and .bss.
Words find_statics(uintptr_t code) {
  struct Search {
    uintptr_t address;
    Words found;
  } search{code};
  const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* context) {
    auto& [address, found] = *static_cast<Search*>(context);
    bool holds_address = false;
    for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      holds_address = holds_address || address - start < segment.p_memsz;
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
        found = {reinterpret_cast<const uintptr_t*>(start), segment.p_memsz / sizeof(uintptr_t)};
      } else if (segment.p_type == PT_GNU_RELRO && found.data() == reinterpret_cast<void*>(start)) {
        found = found.subspan(std::min(found.size(), segment.p_memsz / sizeof(uintptr_t)));
      }
    }
    return holds_address ? 1 : 0;
  };
  return dl_iterate_phdr(visit, &search) != 0 ? search.found : Words();
}

Result<std::string> title_of(Thread& thread, Value owner, std::string_view signature) {
  KR_TRY(intern_static_names(thread));
  const std::string name(signature.substr(0, signature.find('(')));
  if (owner.is_none()) {
    return name;
  }
  const Ref prefix = KR_TRY(owner.is_type() ? make_str(thread, type_name(owner))
                                            : get_attribute(thread, owner, "__name__"_name));
  const Ref title = KR_TRY(format(thread, "{}.{}", prefix, name));
  return std::string(KR_TRY(str_text(thread, title)));
}

void traverse_checked(void* data, KrVisitor* visitor) {
  const KrClosureSpec& spec = static_cast<CheckedFunction*>(data)->spec;
  if (spec.traverse != nullptr) {
    spec.traverse(spec.data, visitor);
  }
}

KrValue list_checked_overloads(KrThread* thread, void* data) {
  const KrClosureSpec& spec = static_cast<CheckedFunction*>(data)->spec;
  return spec.list_overloads != nullptr ? Value(spec.list_overloads(thread, spec.data)) : None;
}

}  // namespace

KrClosureSpec at_full_size(const KrClosureSpec* given) {
  KrClosureSpec spec{};
  std::memcpy(&spec, given, std::min<size_t>(given->size & -sizeof(void*), sizeof spec));
  spec.size = sizeof spec;
  return spec;
}

Result<KrClosureSpec> stand_in_for(Thread& thread, Value owner, const KrClosureSpec& spec,
                                   KrNativeBody plain_body) {
  std::unique_ptr<CheckedFunction> function(new CheckedFunction{spec, plain_body});
  if (spec.signature == nullptr || (spec.body == nullptr && plain_body == nullptr)) {
    return raise(thread, SystemError, "a KrClosureSpec needs its size, a signature and a body");
  }
  function->title = KR_TRY(title_of(thread, owner, spec.signature));
  function->statics = find_statics(plain_body != nullptr ? reinterpret_cast<uintptr_t>(plain_body)
                                                         : reinterpret_cast<uintptr_t>(spec.body));
  return KrClosureSpec{.size = sizeof(KrClosureSpec),
                       .role = spec.role,
                       .signature = spec.signature,
                       .doc = spec.doc,
                       .body = call_checked,
                       .data = function.release(),
                       .traverse = traverse_checked,
                       .destroy = [](void* data) { delete static_cast<CheckedFunction*>(data); },
                       .list_overloads = list_checked_overloads};
}

const KrClosureSpec* spec_behind(const KrClosureSpec* spec) {
  if (spec == nullptr || spec->body != call_checked) {
    return spec;
  }
  auto& function = *static_cast<CheckedFunction*>(spec->data);
  function.spec.signature = spec->signature;  // the module's own strings may be gone
  function.spec.doc = spec->doc;
  return function.plain_body == nullptr ? &function.spec : nullptr;
}

}  // namespace krait::checker
