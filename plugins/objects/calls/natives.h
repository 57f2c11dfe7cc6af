// Calling native functions.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Works out from the signature which calls need no matching.
Status study_signature(Thread& thread, Native& native);
// Frees what matching calls has made of it.
void forget_signature(Native& native);
// Matches the arguments with the signature, and calls the body. The result may be Absent.
Ref match_and_call(Thread& thread, Native& native, Arguments arguments);
// Checks the first argument of a method, a class method or `__new__`.
Status check_receiver(Thread& thread, const Native& native, Items arguments);
// The object that stands for the definition in its owner's dict. It is no setter.
Ref wrap_native(Thread& thread, Native& native);
// Whether it is a closure in a class that may drop it, so that no table may borrow it.
bool may_leave_its_owner(const Native& native);
// `setter` may be null.
Ref make_native_property(Thread& thread, Value owner, Native* getter, Native* setter);
// `__text_signature__`.
Ref text_signature_of(Thread& thread, const Native& native);
// "list.append", or "len".
std::string qualified_name_of(const Native& native);

// A plugin's spec at this Krait's size. The members that lie past its own `size` are null.
template <class Spec>
Spec read_sized(const Spec* given) {
  Spec spec{};
  std::memcpy(&spec, given, std::min<size_t>(given->size & -sizeof(void*), sizeof spec));
  spec.size = sizeof spec;
  return spec;
}

// Room for the values of a call. Few calls have so many that it must be allocated.
class CallValues {
 public:
  KR_ALWAYS_INLINE explicit CallValues(size_t count)
      : values_(count <= std::size(nearby_) ? nearby_ : new KrValue[count]) {}
  CallValues(const CallValues&) = delete;
  KR_ALWAYS_INLINE ~CallValues() {
    if (values_ != nearby_) [[unlikely]] {
      delete[] values_;
    }
  }

  KrValue* data() { return values_; }
  Value& operator[](size_t index) { return static_cast<Value&>(values_[index]); }

 private:
  KrValue nearby_[12];
  KrValue* values_;
};

// Calls `callee` with `first` and then the arguments, copied into one array.
template <class Callee>
KR_ALWAYS_INLINE Ref with_first(Value first, const Arguments& arguments, Callee callee) {
  const size_t total = arguments.size() + keyword_count(arguments);
  CallValues values(total + 1);
  values[0] = first;
  for (size_t i = 0; i < total; ++i) {
    values[i + 1] = arguments[i];
  }
  return callee(Arguments(values.data(), arguments.size() + 1, arguments.keywords));
}

}  // namespace krait
