// `code(...)` and `code.replace`. The parts are checked against each other here, and the bytecode
// by the verifier, at its first call.
#include "containers/common.h"

namespace krait {
namespace {

// In the order of the constructor's parameters.
enum Part {
  kArgumentCount,
  kPositionalOnlyCount,
  kKeywordOnlyCount,
  kLocalCount,
  kStackSize,
  kFlags,
  kBytecode,
  kConstants,
  kNames,
  kLocals,
  kFilename,
  kName,
  kQualifiedName,
  kFirstLine,
  kLocationTable,
  kExceptionTable,
  kFreeVariables,
  kCells,
  kPartCount
};

constexpr struct {
  const char* attribute;
  KrKind kind;
} kParts[kPartCount] = {
    {"co_argcount", KR_KIND_INT},       {"co_posonlyargcount", KR_KIND_INT},
    {"co_kwonlyargcount", KR_KIND_INT}, {"co_nlocals", KR_KIND_INT},
    {"co_stacksize", KR_KIND_INT},      {"co_flags", KR_KIND_INT},
    {"co_code", KR_KIND_BYTES},         {"co_consts", KR_KIND_TUPLE},
    {"co_names", KR_KIND_TUPLE},        {"co_varnames", KR_KIND_TUPLE},
    {"co_filename", KR_KIND_STR},       {"co_name", KR_KIND_STR},
    {"co_qualname", KR_KIND_STR},       {"co_firstlineno", KR_KIND_INT},
    {"co_linetable", KR_KIND_BYTES},    {"co_exceptiontable", KR_KIND_BYTES},
    {"co_freevars", KR_KIND_TUPLE},     {"co_cellvars", KR_KIND_TUPLE},
};

class Blueprint {
 public:
  explicit Blueprint(Thread& thread) : thread_(thread) {}

  // `label` names the argument in an error.
  Status set(size_t part, Value value, const std::string& label) {
    const KrKind kind = kParts[part].kind;
    if (kind != KR_KIND_INT) {
      if (!value.has_kind(kind)) {
        return raise(thread_, TypeError, "{} must be {}, not {!t}", label,
                     type_name(builtin_type(kind)), value);
      }
      parts_[part] = value;
      return Ok;
    }
    const int64_t number = KR_TRY(to_int64(thread_, value));
    if (number < 0) {
      return raise(thread_, ValueError, "{} must be a positive integer", kParts[part].attribute);
    }
    if (number > INT32_MAX) {
      return raise(thread_, OverflowError, "Python int too large to convert to C int");
    }
    parts_[part] = Value::from_small_int(number);
    return Ok;
  }

  // `original` lends the marks of its hidden variables; it may be null.
  Ref build(const Code* original) {
    KR_TRY(check());
    KR_TRY(audit(thread_,
                 {"code.__new__"_name, parts_[kBytecode], parts_[kFilename], parts_[kName],
                  parts_[kArgumentCount], parts_[kPositionalOnlyCount], parts_[kKeywordOnlyCount],
                  parts_[kLocalCount], parts_[kStackSize], parts_[kFlags]}));
    KR_TRY(lay_out_variables(original));
    CodeParts parts{.name = parts_[kName],
                    .qualified_name = parts_[kQualifiedName],
                    .filename = parts_[kFilename],
                    .constants = parts_[kConstants],
                    .bytecode = parts_[kBytecode],
                    .location_table = parts_[kLocationTable],
                    .exception_table = parts_[kExceptionTable],
                    .first_line = static_cast<int32_t>(number(kFirstLine))};
    const RefVector names = KR_TRY(interned(kNames));
    parts.names = KR_TRY(make_tuple(thread_, names));
    parts.variable_names = KR_TRY(make_tuple(thread_, variables_));
    parts.variable_kinds = KR_TRY(make_bytes(thread_, kinds_));
    const KrCode counts{.flags = number(kFlags),
                        .argument_count = number(kArgumentCount),
                        .positional_only_count = number(kPositionalOnlyCount),
                        .keyword_only_count = number(kKeywordOnlyCount),
                        .stack_size = std::max(number(kStackSize), 1U)};
    return make_code(thread_, counts, parts);
  }

 private:
  uint32_t number(Part part) const { return static_cast<uint32_t>(parts_[part].small_int()); }
  bool has_flag(uint32_t flag) const { return (number(kFlags) & flag) != 0; }

  size_t parameter_count() const {
    return size_t{number(kArgumentCount)} + number(kKeywordOnlyCount) + has_flag(KR_CODE_VARARGS) +
           has_flag(KR_CODE_VARKEYWORDS);
  }

  Status check() const {
    if (number(kLocalCount) != tuple_items(parts_[kLocals]).size()) {
      return raise(thread_, ValueError, "code: co_nlocals != len(co_varnames)");
    }
    if (number(kPositionalOnlyCount) > number(kArgumentCount)) {
      return raise(thread_, SystemError, "code: co_posonlyargcount exceeds co_argcount");
    }
    if (parameter_count() > number(kLocalCount)) {
      return raise(thread_, ValueError, "code: co_varnames is too small");
    }
    return Ok;
  }

  Result<RefVector> interned(Part part) const {
    RefVector names;
    for (const Value name : tuple_items(parts_[part])) {
      if (!name.is_str()) {
        return raise(thread_, TypeError, "name tuples must contain only strings, not '{!t}'", name);
      }
      names.push_back(KR_TRY(intern_str(thread_, name)));
    }
    return names;
  }

  // The locals come first, then the cells that are no locals, then the free variables.
  Status lay_out_variables(const Code* original) {
    variables_ = KR_TRY(interned(kLocals));
    kinds_.assign(variables_.size(), KR_VARIABLE_LOCAL);
    for (size_t i = 0; original != nullptr && i < original->variable_count; ++i) {
      if (i < variables_.size() && variables_[i] == original->variable_names[i]) {
        kinds_[i] |= original->variable_kinds[i] & KR_VARIABLE_HIDDEN;
      }
    }
    const RefVector cells = KR_TRY(interned(kCells));
    for (const Ref& name : cells) {
      const size_t index =
          std::find(variables_.begin(), variables_.end(), name) - variables_.begin();
      if (index == variables_.size()) {
        variables_.push_back(name);
        kinds_.push_back(0);
      }
      kinds_[index] |= KR_VARIABLE_CELL;
    }
    const RefVector free_variables = KR_TRY(interned(kFreeVariables));
    variables_.insert(variables_.end(), free_variables.begin(), free_variables.end());
    kinds_.append(free_variables.size(), static_cast<char>(KR_VARIABLE_FREE));
    return Ok;
  }

  Thread& thread_;
  Ref parts_[kPartCount];
  RefVector variables_;
  std::string kinds_;
};

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Code>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "code", arguments.size(), kFreeVariables, kPartCount));
  Blueprint blueprint(thread);
  for (size_t part = 0; part < kPartCount; ++part) {
    const Value value = part < arguments.size() ? arguments[part] : world().empty_tuple;
    KR_TRY(blueprint.set(part, value, "code() argument " + std::to_string(part + 1)));
  }
  return blueprint.build(nullptr);
}

Ref replace_parts(Thread& thread, Code& self, Arguments arguments) {
  if (!arguments.empty()) {
    return raise(thread, TypeError, "replace() takes no positional arguments");
  }
  const Ref changes = KR_TRY(make_dict(thread));
  KR_TRY(for_each_keyword(
      arguments, [&](Value name, Value value) { return dict_set(thread, changes, name, value); }));
  Blueprint blueprint(thread);
  for (size_t part = 0; part < kPartCount; ++part) {
    const std::string attribute = kParts[part].attribute;
    const Ref name = KR_TRY(intern(thread, attribute));
    const Ref changed = KR_TRY(dict_pop(thread, changes, name));
    const Ref value = changed.is_absent() ? KR_TRY(get_attribute(thread, self, name)) : changed;
    KR_TRY(blueprint.set(part, value, "replace() argument '" + attribute + "'"));
  }
  size_t cursor = 0;
  if (Value name, value; dict_next(changes, &cursor, &name, &value)) {
    return raise(thread, TypeError, "replace() got an unexpected keyword argument '{}'", name);
  }
  return blueprint.build(&self);
}

}  // namespace

KR_AT_BOOT(thread) {
  const TypeBuilder type = extend_type<Code>(thread);
  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  for (const char* signature :
       {"replace(self, /, *args, **changes)", "__replace__(self, /, *args, **changes)"}) {
    type.method(signature, "Return a copy with new values for the co_ attributes that are named.",
                named<replace_parts>);
  }
}

}  // namespace krait
