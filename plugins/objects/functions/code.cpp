// Code objects.
#include <krait/instructions.h>

#include "functions/locations.h"
#include "model.h"

namespace krait {
namespace {

const uint8_t* raw_bytes(Value bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.as<Bytes>().data());
}

template <uint8_t kKind>
Ref variables_of_kind(Thread& thread, Code& self) {
  std::vector<Value> names;
  for (size_t i = 0; i < self.variable_count; ++i) {
    if ((self.variable_kinds[i] & kKind) != 0) {
      names.emplace_back(self.variable_names[i]);
    }
  }
  return make_tuple(thread, names);
}

size_t count_variables(const Code& code, uint8_t kind) {
  return std::count_if(code.variable_kinds, code.variable_kinds + code.variable_count,
                       [&](uint8_t each) { return (each & kind) != 0; });
}

Ref positions(Thread& thread, Code& self) {
  const Ref list = KR_TRY(make_list(thread, {}));
  for (LocationReader reader(self); reader.advance();) {
    const KrSpan& span = reader.span;
    const Ref entry =
        KR_TRY(make_tuple(thread, {position_value(span.line), position_value(span.end_line),
                                   position_value(span.column), position_value(span.end_column)}));
    for (uint32_t unit = reader.start; unit < reader.end; ++unit) {
      KR_TRY(list_append(thread, list, entry));
    }
  }
  return get_iterator(thread, list);
}

Ref lines(Thread& thread, Code& self) {
  const Ref list = KR_TRY(make_list(thread, {}));
  LocationReader reader(self);
  for (bool has_more = reader.advance(); has_more;) {
    const int64_t start = reader.start;
    const int32_t line = reader.span.line;
    int64_t end = reader.end;
    while ((has_more = reader.advance()) && reader.span.line == line) {
      end = reader.end;
    }
    const Ref entry =
        KR_TRY(make_tuple(thread, {Value::from_small_int(2 * start), Value::from_small_int(2 * end),
                                   position_value(line)}));
    KR_TRY(list_append(thread, list, entry));
  }
  return get_iterator(thread, list);
}

// The table of Python 3.9: pairs of bytes, which step the offset and the line.
Ref old_line_table(Thread& thread, Code& self) {
  KR_TRY(warn(thread, builtin_exception(DeprecationWarning),
              "co_lnotab is deprecated, use co_lines instead."_name));
  std::string table;
  int64_t offset = 0;
  int64_t line = self.parts.first_line;
  for (LocationReader reader(self); reader.advance();) {
    while (reader.span.line >= 0 && reader.span.line != line) {
      const int64_t distance = 2 * int64_t{reader.start} - offset;
      const int64_t offset_step = std::min<int64_t>(distance, UINT8_MAX);
      const int64_t line_step =
          distance > UINT8_MAX ? 0
                               : std::clamp<int64_t>(reader.span.line - line, INT8_MIN, INT8_MAX);
      table += {static_cast<char>(offset_step), static_cast<char>(line_step)};
      offset += offset_step;
      line += line_step;
    }
  }
  return make_bytes(thread, table);
}

// The destinations lie past the instructions that only mark a branch, or clean up after a loop.
Ref branches(Thread& thread, Code& self) {
  const Ref list = KR_TRY(make_list(thread, {}));
  const auto add = [&](int64_t source, int64_t left, int64_t right) -> Status {
    const auto offset = [](int64_t position) { return Value::from_small_int(2 * position); };
    return list_append(thread, list,
                       KR_TRY(make_tuple(thread, {offset(source), offset(left), offset(right)})));
  };
  for (uint32_t position = 0; position < self.unit_count;) {
    const Instruction instruction = decode_instruction(self.bytecode, position);
    position = instruction.next();
    switch (instruction.opcode) {
      case KR_FOR_ITER:
        KR_TRY(add(instruction.position, position, instruction.target() + 2));
        break;
      case KR_POP_JUMP_IF_TRUE:
      case KR_POP_JUMP_IF_FALSE:
      case KR_POP_JUMP_IF_NONE:
      case KR_POP_JUMP_IF_NOT_NONE:
        KR_TRY(add(instruction.position, position + 1, instruction.target()));
        break;
      case KR_END_ASYNC_FOR: {
        const int64_t end_send = int64_t{position} - instruction.argument;
        KR_TRY(add(end_send, end_send + 2, position));
        break;
      }
      default:
        break;
    }
  }
  return get_iterator(thread, list);
}

// All that makes two code objects the same, as a tuple.
Ref identity_of(Thread& thread, const Code& code) {
  const CodeParts& parts = code.parts;
  const auto number = Value::from_small_int;
  return make_tuple(
      thread, {parts.name, parts.constants, parts.names, parts.variable_names, parts.bytecode,
               parts.location_table, parts.exception_table, number(parts.first_line),
               number(code.flags), number(code.argument_count), number(code.positional_only_count),
               number(code.keyword_only_count)});
}

Ref equal(Thread& thread, Code& self, Value other) {
  if (!other.is<Code>()) {
    return NotImplemented;
  }
  const Code& that = other.as<Code>();
  if (!KR_TRY(
          equals(thread, KR_TRY(identity_of(thread, self)), KR_TRY(identity_of(thread, that))))) {
    return False;
  }
  const Items left = tuple_items(self.parts.constants);
  return Value::from_bool(std::equal(left.begin(), left.end(), that.constants,
                                     [](Value a, Value b) { return type_of(a) == type_of(b); }));
}

template <Ref CodeParts::*kPart>
void define_part(const TypeBuilder& type, const char* name) {
  type.property(name, nullptr, [](Code& self) { return self.parts.*kPart; });
}

template <uint32_t KrCode::*kCount>
void define_count(const TypeBuilder& type, const char* name) {
  type.property(name, nullptr, [](Code& self) { return self.*kCount; });
}

}  // namespace

Code::~Code() {
  while (KrCodeExtra* extra = extras) {
    extras = extra->next;
    extra->destroy(extra);
  }
  if (monitors != nullptr) {
    monitors->destroy(monitors);
  }
}

Ref make_code(Thread& thread, const KrCode& counts, const CodeParts& parts) {
  // Even unverified code can be decoded without reading past its end.
  const std::string_view units = parts.bytecode.as<Bytes>().view();
  if (units.size() % 2 != 0 || (!units.empty() && units.end()[-2] == KR_EXTENDED_ARG)) {
    return raise(thread, ValueError, "code: co_code is malformed");
  }
  RefTo<Code> code = KR_TRY(allocate<Code>(thread));
  code->parts = parts;
  code->flags = counts.flags;
  code->argument_count = counts.argument_count;
  code->positional_only_count = counts.positional_only_count;
  code->keyword_only_count = counts.keyword_only_count;
  code->stack_size = counts.stack_size;
  code->bytecode = raw_bytes(parts.bytecode);
  code->unit_count = parts.bytecode.as<Bytes>().size / 2;
  code->exception_table = raw_bytes(parts.exception_table);
  code->exception_table_size = parts.exception_table.as<Bytes>().size;
  code->constants = tuple_items(parts.constants).data();
  code->names = tuple_items(parts.names).data();
  code->variable_names = tuple_items(parts.variable_names).data();
  code->variable_kinds = raw_bytes(parts.variable_kinds);
  code->variable_count = tuple_items(parts.variable_names).size();
  code->free_count = count_variables(*code, KR_VARIABLE_FREE);
  code->frame_words = sizeof(KrFrame) / sizeof(Value) + code->variable_count + code->stack_size;
  if ((code->flags & (KR_CODE_VARARGS | KR_CODE_VARKEYWORDS)) == 0 &&
      code->keyword_only_count == 0) {
    code->plain_argument_count = code->argument_count;
  }
  return code;
}

KrSpan span_at(const Code& code, uint32_t position) {
  for (LocationReader reader(code); reader.advance();) {
    if (position < reader.end) {
      return reader.span;
    }
  }
  return {-1, -1, -1, -1};
}

void read_lines(const KrCode* code, int32_t* lines) {
  std::fill_n(lines, code->unit_count, -1);
  for (LocationReader reader(static_cast<const Code&>(*code)); reader.advance();) {
    for (uint32_t unit = reader.start; unit < std::min(reader.end, code->unit_count); ++unit) {
      lines[unit] = reader.span.line;
    }
  }
}

KR_AT_BOOT(thread) {
  const TypeBuilder type = define_type<Code>(
      thread, "code",
      "code(argcount, posonlyargcount, kwonlyargcount, nlocals, stacksize, flags, codestring, "
      "constants, names, varnames, filename, name, qualname, firstlineno, linetable, "
      "exceptiontable, freevars=(), cellvars=(), /): compiled Python code.",
      KR_TYPE_WEAKLY_REFERABLE);
  define_part<&CodeParts::name>(type, "co_name");
  define_part<&CodeParts::qualified_name>(type, "co_qualname");
  define_part<&CodeParts::filename>(type, "co_filename");
  define_part<&CodeParts::constants>(type, "co_consts");
  define_part<&CodeParts::names>(type, "co_names");
  define_part<&CodeParts::bytecode>(type, "co_code");
  // For `dis`. What a backend has made of the instructions is its own.
  define_part<&CodeParts::bytecode>(type, "_co_code_adaptive");
  define_part<&CodeParts::location_table>(type, "co_linetable");
  define_part<&CodeParts::exception_table>(type, "co_exceptiontable");
  define_count<&KrCode::flags>(type, "co_flags");
  define_count<&KrCode::argument_count>(type, "co_argcount");
  define_count<&KrCode::positional_only_count>(type, "co_posonlyargcount");
  define_count<&KrCode::keyword_only_count>(type, "co_kwonlyargcount");
  define_count<&KrCode::stack_size>(type, "co_stacksize");
  type.property("co_firstlineno", nullptr, [](Code& self) { return self.parts.first_line; });
  type.property("co_lnotab", nullptr, named<old_line_table>);
  type.property("co_varnames", nullptr, named<variables_of_kind<KR_VARIABLE_LOCAL>>);
  type.property("co_cellvars", nullptr, named<variables_of_kind<KR_VARIABLE_CELL>>);
  type.property("co_freevars", nullptr, named<variables_of_kind<KR_VARIABLE_FREE>>);
  type.property("co_nlocals", nullptr,
                [](Code& self) { return count_variables(self, KR_VARIABLE_LOCAL); });

  type.method("co_positions(self, /)", "Iterate over the source span of each code unit.",
              named<positions>);
  type.method("co_lines(self, /)", "Iterate over (start, end, line) for each run of bytecode.",
              named<lines>);
  type.method("co_branches(self, /)", "Iterate over the offsets (source, left, right) of branches.",
              named<branches>);
  type.method("_varname_from_oparg(self, /, oparg)", "Return the name of the variable in a slot.",
              [](Thread& thread, Code& self, Value index) {
                return get_item(thread, self.parts.variable_names, index);
              });
  type.special("__eq__(self, value, /)", named<equal>);
  type.special("__hash__(self, /)", [](Thread& thread, Code& self) -> Result<int64_t> {
    return hash_of(thread, KR_TRY(identity_of(thread, self)));
  });
  type.special("__repr__(self, /)", [](Thread& thread, Code& self) {
    return format(thread, "<code object {} at {}, file \"{}\", line {}>", self.parts.name,
                  address_of(self), self.parts.filename, self.parts.first_line);
  });
}

}  // namespace krait
