// Binding the arguments of a Python function that takes keywords, `*args` or `**kwargs`.
#pragma once

#include <layouts/shortcuts.h>

#include <bit>

namespace krait {

// Puts the values in the slots of a frame that has not been pushed yet. They are only borrowed
// until the last step that can fail has passed.
class Binding {
 public:
  KR_ALWAYS_INLINE Binding(Thread& thread, const Function& function, KrValue* slots, Items values,
                           Items keywords)
      : thread_(thread),
        function_(function),
        code_(function.code.as<Code>()),
        slots_(static_cast<Value*>(slots)),
        named_count_(code_.argument_count + code_.keyword_only_count),
        positional_(values.first(values.size() - keywords.size())),
        keywords_(keywords) {}

  // False, with no exception and nothing consumed, for any call that is wrong or unusual.
  KR_ALWAYS_INLINE bool bind() {
    if (named_count_ > kMostBits || keywords_.size() > kMostBits || !place_positional() ||
        !place_keywords() || !place_defaults() || !collect_the_rest()) {
      return false;
    }
    for (Bits left = defaulted_; left != 0; left &= left - 1) {
      kr_retain(slots_[std::countr_zero(left)]);
    }
    for (Bits left = unmatched_; left != 0; left &= left - 1) {
      kr_release(keyword_value(std::countr_zero(left)));  // the dict has it now
    }
    return true;
  }

  size_t parameter_count() const {
    return named_count_ + takes(KR_CODE_VARARGS) + takes(KR_CODE_VARKEYWORDS);
  }

 private:
  using Bits = uint64_t;  // one for each parameter, or for each keyword
  static constexpr size_t kMostBits = 64;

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
      const Tuple* tuple = rest.empty() ? &Ref(world().empty_tuple).leak().as<Tuple>()
                                        : move_into_tuple(thread_, rest);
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
    Dict* const made = allocate_quickly<Dict>(thread_);
    Ref dict = Ref::adopt(made != nullptr ? Value(*made) : Value());
    for (Bits left = unmatched_; left != 0 && dict; left &= left - 1) {
      const size_t index = std::countr_zero(left);
      if (!dict_set(thread_, dict, keywords_[index], keyword_value(index)).ok()) {
        take_exception(thread_);
        dict.reset();
      }
    }
    return dict;
  }

  Thread& thread_;
  const Function& function_;
  const Code& code_;
  Value* slots_;
  size_t named_count_;
  Items positional_;
  Items keywords_;
  Bits defaulted_ = 0;
  Bits unmatched_ = 0;
};

}  // namespace krait
