#include "calls.h"

#include <link.h>

#include <array>
#include <deque>
#include <string>

namespace krait::checker {
namespace {

struct CheckedFunction {
  KrNativeBody body;
  std::string title;  // "module.function", or "module.Class.method"
  Words statics;
};

std::deque<CheckedFunction>& functions = *new std::deque<CheckedFunction>;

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

[[gnu::noinline]] KrValue call_checked(KrThread* thread, const KrValue* values, size_t count,
                                       KrValue keywords, size_t number) {
  const CheckedFunction& function = functions[number];
  Ledger ledger(*thread, function.statics);
  const size_t named = Value(keywords) ? tuple_items(keywords).size() : 0;
  for (const Value argument : Items(values, count + named)) {
    ledger.lend(argument);
  }
  Ledger* const outer = std::exchange(running_ledger, &ledger);
  ledger.start_stretch();
  const Value result = function.body(thread, values, count, keywords);
  ledger.end_stretch();
  running_ledger = nullptr;
  const Verdict verdict = ledger.close(result);
  const Value judged = judge(*thread, function.title, Ref::adopt(result), verdict).leak();
  running_ledger = outer;
  return judged;
}

// A body is told nothing of itself, so each function needs a stub of its own.
constexpr size_t kMostFunctions = 2048;

template <size_t kNumber>
KrValue stub(KrThread* thread, const KrValue* values, size_t count, KrValue keywords) {
  return call_checked(thread, values, count, keywords, kNumber);
}

template <size_t... kNumbers>
constexpr std::array<KrNativeBody, kMostFunctions> list_stubs(std::index_sequence<kNumbers...>) {
  return {stub<kNumbers>...};
}

constexpr auto kStubs = list_stubs(std::make_index_sequence<kMostFunctions>());

// The last writable segment of the shared object that holds the code, less what only the loader
// writes: its .data and .bss.
Words find_statics(KrNativeBody body) {
  struct Search {
    uintptr_t address;
    Words found;
  } search{reinterpret_cast<uintptr_t>(body)};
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

Status define(Thread& thread, Value owner, KrFunctionSpec spec) {
  const Ref prefix = KR_TRY(owner.is_type() ? make_str(thread, type_name(owner))
                                            : get_attribute(thread, owner, "__name__"_name));
  const std::string_view signature = spec.signature;
  const Ref title =
      KR_TRY(format(thread, "{}.{}", prefix, signature.substr(0, signature.find('('))));
  if (functions.size() == kMostFunctions) {
    return raise(thread, SystemError, "-X checked has room for {} functions, and {} is one more",
                 kMostFunctions, title);
  }
  functions.push_back(
      {spec.body, std::string(KR_TRY(str_text(thread, title))), find_statics(spec.body)});
  spec.body = kStubs[functions.size() - 1];
  return define_function(thread, owner, &spec);
}

}  // namespace

bool define_checked_function(KrThread* thread, KrValue owner, const KrFunctionSpec* spec) {
  return intern_static_names(*thread).ok() && define(*thread, owner, *spec).ok();
}

}  // namespace krait::checker
