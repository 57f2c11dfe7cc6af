#include "operations/binding.h"

#include "operations/containers.h"

namespace krait::quicken {
namespace {

using Bits = uint64_t;  // one for each parameter, or for each keyword
constexpr size_t kMostBits = 64;

// Puts the values in the slots of a frame that has not been pushed yet. They are only borrowed
// until the last step that can fail has passed.
class Binding {
 public:
  KR_ALWAYS_INLINE Binding(Machine& machine, const Function& function, KrValue* slots, Items values,
                           Items keywords)
      : machine_(machine),
        function_(function),
        code_(function.code.as<Code>()),
        slots_(static_cast<Value*>(slots)),
        named_count_(code_.argument_count + code_.keyword_only_count),
        positional_(values.first(values.size() - keywords.size())),
        keywords_(keywords) {}

  KR_ALWAYS_INLINE bool bind() {
    if (named_count_ > kMostBits || keywords_.size() > kMostBits || !place_positional() ||
        !place_keywords() || !place_defaults() || !collect_the_rest()) {
      return false;
    }
    for (Bits left = defaulted_; left != 0; left &= left - 1) {
      retained(slots_[std::countr_zero(left)]);
    }
    for (Bits left = unmatched_; left != 0; left &= left - 1) {
      machine_.drop(keyword_value(std::countr_zero(left)));  // the dict has it now
    }
    return true;
  }

  size_t parameter_count() const {
    return named_count_ + takes(KR_CODE_VARARGS) + takes(KR_CODE_VARKEYWORDS);
  }

 private:
  bool takes(KrCodeFlag flag) const { return (code_.flags & flag) != 0; }
  Value keyword_value(size_t index) const { return positional_.end()[index]; }
  size_t taken_count() const { return std::min<size_t>(positional_.size(), code_.argument_count); }

  KR_ALWAYS_INLINE bool place_positional() {
    const size_t taken = taken_count();
    for (size_t i = 0; i < named_count_; ++i) {
      slots_[i] = i < taken ? positional_[i] : Value();
    }
    return taken == positional_.size() || takes(KR_CODE_VARARGS);
  }

  KR_ALWAYS_INLINE bool place_keywords() {
    for (size_t i = 0; i < keywords_.size(); ++i) {
      size_t index = code_.positional_only_count;
      while (index < named_count_ && keywords_[i] != code_.variable_names[index]) {
        ++index;
      }
      if (index < named_count_) {
        if (std::exchange(slots_[index], keyword_value(i))) {
          return false;
        }
      } else if (takes(KR_CODE_VARKEYWORDS) && keywords_[i].as<Str>().is_interned) {
        unmatched_ |= Bits{1} << i;
      } else {
        return false;
      }
    }
    return true;
  }

  KR_ALWAYS_INLINE bool place_defaults() {
    for (size_t i = taken_count(); i < named_count_; ++i) {
      if (!slots_[i]) {
        slots_[i] = default_of(i);
        defaulted_ |= Bits{1} << i;
      }
      if (!slots_[i]) {
        return false;
      }
    }
    return true;
  }

  // Null if there is none.
  KR_ALWAYS_INLINE Value default_of(size_t index) const {
    if (index >= code_.argument_count) {
      const Value dict = function_.keyword_defaults;
      return dict ? find_name(dict, code_.variable_names[index]) : Value();
    }
    const Items defaults = function_.defaults ? function_.defaults.as<Tuple>().items() : Items();
    const size_t from_end = code_.argument_count - index;
    return from_end <= defaults.size() ? defaults[defaults.size() - from_end] : Value();
  }

  // The tuple comes last, since it consumes its items.
  KR_ALWAYS_INLINE bool collect_the_rest() {
    Ref dict;
    if (takes(KR_CODE_VARKEYWORDS) && !(dict = collect_keywords())) {
      return false;
    }
    if (takes(KR_CODE_VARARGS)) {
      const Items rest = positional_.from(taken_count());
      const Tuple* tuple = rest.empty() ? &retained(world().empty_tuple).as<Tuple>()
                                        : move_into_tuple(*machine_.thread, rest);
      if (tuple == nullptr) {
        return false;
      }
      slots_[named_count_] = *tuple;
    }
    if (dict) {
      slots_[parameter_count() - 1] = dict.leak();
    }
    return true;
  }

  // Null, with no exception, if memory runs out.
  KR_ALWAYS_INLINE Ref collect_keywords() const {
    Dict* const made = allocate_quickly<Dict>(*machine_.thread);
    Ref dict = Ref::adopt(made != nullptr ? Value(*made) : Value());
    for (Bits left = unmatched_; left != 0 && dict; left &= left - 1) {
      const size_t index = std::countr_zero(left);
      if (!dict_set(*machine_.thread, dict, keywords_[index], keyword_value(index)).ok()) {
        take_exception(*machine_.thread);
        dict.reset();
      }
    }
    return dict;
  }

  Machine& machine_;
  const Function& function_;
  const Code& code_;
  Value* slots_;
  size_t named_count_;
  Items positional_;
  Items keywords_;
  Bits defaulted_ = 0;
  Bits unmatched_ = 0;
};

}  // namespace

Outcome bind_and_enter(Machine& machine, Value function, Items values, Items keywords,
                       Waiting reason) {
  Callee callee(machine);
  if (!callee.prepare_for_any_call(function)) {
    return kDeclined;
  }
  Binding binding(machine, function.as<Function>(), callee.parameters(), values, keywords);
  return binding.bind() ? callee.enter(binding.parameter_count(), reason) : kDeclined;
}

}  // namespace krait::quicken
