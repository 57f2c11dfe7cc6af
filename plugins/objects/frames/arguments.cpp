// Matches the arguments of a call with the parameters of a Python function.
#include "calls/spelling.h"
#include "frames/frames.h"
#include "model.h"

namespace krait {
namespace {

// The variables start with the positional and the keyword-only parameters, `*args` and `**kwargs`.
class Binder {
 public:
  Binder(Thread& thread, KrFrame& frame, const Arguments& arguments)
      : thread_(thread),
        function_(Value(frame.function).as<Function>()),
        code_(*frame.code),
        slots_(frame.slots),
        arguments_(arguments),
        named_count_(code_.argument_count + code_.keyword_only_count) {}

  Status bind() {
    const size_t taken = std::min<size_t>(arguments_.size(), code_.argument_count);
    for (size_t i = 0; i < taken; ++i) {
      slots_[i] = Ref(arguments_[i]).leak();
    }
    size_t next = named_count_;
    if ((code_.flags & KR_CODE_VARARGS) != 0) {
      slots_[next++] = KR_TRY(make_tuple(thread_, arguments_.from(taken))).leak();
    }
    if ((code_.flags & KR_CODE_VARKEYWORDS) != 0) {
      extra_keywords_ = KR_TRY(make_dict(thread_)).leak();
      slots_[next] = extra_keywords_;
    }
    for (size_t i = 0; i < keyword_count(arguments_); ++i) {
      KR_TRY(bind_keyword(tuple_items(arguments_.keywords)[i], arguments_.end()[i]));
    }
    if (taken < arguments_.size() && (code_.flags & KR_CODE_VARARGS) == 0) {
      return raise_too_many();
    }
    KR_TRY(fill_defaults(taken));
    return code_.keyword_only_count == 0 ? Ok : fill_keyword_defaults();
  }

 private:
  Items defaults() const { return function_.defaults ? tuple_items(function_.defaults) : Items(); }

  // Names are nearly always interned, so the first pass compares addresses.
  size_t index_of(Value name, size_t first, size_t last) const {
    const Items names(code_.variable_names, last);
    const Value* found = std::find(names.begin() + first, names.end(), name);
    if (found == names.end() && !name.as<Str>().is_interned) {
      found = std::find_if(names.begin() + first, names.end(), [&](Value candidate) {
        return candidate.as<Str>().has_same_text(name.as<Str>());
      });
    }
    return found - names.begin();
  }

  Status bind_keyword(Value name, Value value) {
    const size_t index = index_of(name, code_.positional_only_count, named_count_);
    if (index == named_count_) {
      return extra_keywords_ ? dict_set(thread_, extra_keywords_, name, value)
                             : raise_unexpected(name);
    }
    if (Value(slots_[index])) {
      return raise(thread_, TypeError, "{}() got multiple values for argument '{}'",
                   function_.qualified_name, name);
    }
    slots_[index] = Ref(value).leak();
    return Ok;
  }

  Status fill_defaults(size_t taken) {
    const Items values = defaults();
    bool is_complete = true;
    for (size_t i = taken; i < code_.argument_count; ++i) {
      const size_t from_end = code_.argument_count - i;
      if (!Value(slots_[i]) && from_end <= values.size()) {
        slots_[i] = Ref(values[values.size() - from_end]).leak();
      }
      is_complete = is_complete && Value(slots_[i]);
    }
    return is_complete ? Ok : raise_missing("positional", 0, code_.argument_count);
  }

  Status fill_keyword_defaults() {
    bool is_complete = true;
    for (size_t i = code_.argument_count; i < named_count_; ++i) {
      if (!Value(slots_[i]) && function_.keyword_defaults) {
        slots_[i] = Ref(find_name(function_.keyword_defaults, code_.variable_names[i])).leak();
      }
      is_complete = is_complete && Value(slots_[i]);
    }
    return is_complete ? Ok : raise_missing("keyword-only", code_.argument_count, named_count_);
  }

  [[gnu::cold]] Error raise_missing(const char* kind, size_t first, size_t last) const {
    const size_t count = std::count(slots_ + first, slots_ + last, Value());
    std::string names;
    for (size_t i = first, listed = 0; i < last; ++i) {
      if (Value(slots_[i])) {
        continue;
      }
      names += listed == 0 || count == 2 ? "" : ",";
      names += listed == 0 ? "'" : (listed + 1 == count ? " and '" : " '");
      names += KR_TRY(str_text(thread_, code_.variable_names[i]));
      names += "'";
      ++listed;
    }
    return raise(thread_, TypeError, "{}() missing {} required {} argument{}: {}",
                 function_.qualified_name, count, kind, plural(count), names);
  }

  [[gnu::cold]] Error raise_unexpected(Value name) const {
    std::string misplaced;
    for (const Value keyword : tuple_items(arguments_.keywords)) {
      if (index_of(keyword, 0, code_.positional_only_count) != code_.positional_only_count) {
        misplaced += misplaced.empty() ? "" : ", ";
        misplaced += KR_TRY(str_text(thread_, keyword));
      }
    }
    if (!misplaced.empty()) {
      return raise(thread_, TypeError,
                   "{}() got some positional-only arguments passed as keyword arguments: '{}'",
                   function_.qualified_name, misplaced);
    }
    std::vector<std::string_view> parameters;
    for (size_t i = code_.positional_only_count; i < named_count_; ++i) {
      parameters.push_back(KR_TRY(str_text(thread_, code_.variable_names[i])));
    }
    Result<std::string_view> text = str_text(thread_, name);
    take_exception(thread_);  // a name with a lone surrogate gets no hint
    return raise(thread_, TypeError, "{}() got an unexpected keyword argument '{}'{}",
                 function_.qualified_name, name,
                 text.ok() ? spelling_hint(text.value(), parameters) : "");
  }

  [[gnu::cold]] Error raise_too_many() const {
    const size_t most = code_.argument_count;
    const size_t fewest = most - std::min(defaults().size(), most);
    const size_t given = arguments_.size();
    const size_t keywords =
        code_.keyword_only_count - std::count(slots_ + most, slots_ + named_count_, Value());
    const Ref takes = KR_TRY(
        fewest == most ? format(thread_, "{} positional argument{}", most, plural(most))
                       : format(thread_, "from {} to {} positional arguments", fewest, most));
    if (keywords == 0) {
      return raise(thread_, TypeError, "{}() takes {} but {} {} given", function_.qualified_name,
                   takes, given, given == 1 ? "was" : "were");
    }
    return raise(thread_, TypeError,
                 "{}() takes {} but {} positional argument{} (and {} keyword-only argument{}) were "
                 "given",
                 function_.qualified_name, takes, given, plural(given), keywords, plural(keywords));
  }

  static const char* plural(size_t count) { return count == 1 ? "" : "s"; }

  Thread& thread_;
  const Function& function_;
  const KrCode& code_;
  KrValue* slots_;
  const Arguments& arguments_;
  size_t named_count_;
  Value extra_keywords_;
};

}  // namespace

Status bind_arguments(Thread& thread, KrFrame& frame, const Arguments& arguments) {
  return Binder(thread, frame, arguments).bind();
}

}  // namespace krait
