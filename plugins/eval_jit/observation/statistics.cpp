#include "observation/statistics.h"

#include <semantics/rows.h>

#include "settings.h"
#include "x64/code_memory.h"

namespace krait::jit {
namespace {

using semantics::add_row;
using semantics::put;

// It keeps the code alive.
struct Line {
  Line(Code& code, uint32_t position) : code(code), number(span_at(code, position).line) {}

  auto key() const { return std::pair(code.bits, number); }
  bool operator<(const Line& other) const { return key() < other.key(); }

  Ref code;
  int32_t number;
};

struct Compiled {
  Line entry;
  double seconds;
  size_t bytes;
};

struct Details {
  std::vector<Compiled> compilations;
  std::map<std::pair<Line, uint64_t>, Ref> inlined;  // the callee's name, by its address
  std::map<std::pair<Line, Reason>, uint64_t> exits;
};

// Never destroyed, since daemon threads outlive the static objects.
Details& details() {
  static auto& kept = *new Details;
  return kept;
}

uint64_t compilation_count = 0;
uint64_t total_bytes = 0;
double total_seconds = 0;
uint64_t exit_counts[std::size(kReasons)];

template <class... Cells>
Status add_row_about(Thread& thread, Value table, const Line& line, int32_t number,
                     Cells&&... cells) {
  const CodeParts& parts = line.code.as<Code>().parts;
  KR_TRY(add_row(thread, table, "function"_name, Value(parts.qualified_name), "file"_name,
                 Value(parts.filename), "line"_name, number, std::forward<Cells>(cells)...));
  return Ok;
}

Ref table_of_totals(Thread& thread) {
  Ref table = KR_TRY(make_list(thread, {}));
  const auto milliseconds = static_cast<int64_t>(total_seconds * 1000);
  KR_TRY(add_row(thread, table, "compilations"_name, compilation_count, "milliseconds"_name,
                 milliseconds, "bytes"_name, total_bytes, "bytes_in_use"_name,
                 code_bytes_in_use()));
  return table;
}

Ref table_of_reasons(Thread& thread) {
  Ref table = KR_TRY(make_list(thread, {}));
  for (size_t i = 0; i < std::size(kReasons); ++i) {
    if (exit_counts[i] != 0) {
      KR_TRY(add_row(thread, table, "exits"_name, exit_counts[i], "reason"_name, kReasons[i].text));
    }
  }
  return table;
}

Status add_details(Thread& thread, Value tables) {
  const Ref compilations = KR_TRY(make_list(thread, {}));
  for (const auto& [entry, seconds, bytes] : details().compilations) {
    KR_TRY(add_row_about(thread, compilations, entry, entry.code.as<Code>().parts.first_line,
                         "entry"_name, entry.number, "seconds"_name, seconds, "bytes"_name, bytes));
  }
  const Ref inlined = KR_TRY(make_list(thread, {}));
  for (const auto& [call, callee] : details().inlined) {
    KR_TRY(add_row_about(thread, inlined, call.first, call.first.number, "callee"_name,
                         Value(callee)));
  }
  const Ref exits = KR_TRY(make_list(thread, {}));
  for (const auto& [exit, count] : details().exits) {
    KR_TRY(add_row_about(thread, exits, exit.first, exit.first.number, "reason"_name,
                         facts_of(exit.second).text, "count"_name, count));
  }
  return put(thread, tables, "compilations"_name, Value(compilations), "inlined"_name,
             Value(inlined), "exits"_name, Value(exits));
}

}  // namespace

void count_compilation(const Version& version, std::chrono::duration<double> time) {
  ++compilation_count;
  total_bytes += version.machine_code.size();
  total_seconds += time.count();
  if (!settings.records_sites) {
    return;
  }
  const Line entry(version.entry.profile->code, version.entry.position);
  details().compilations.push_back({entry, time.count(), version.machine_code.size()});
  const std::vector<Inlining>& inlinings = version.tables.inlinings;
  for (const Inlining& call : std::span(inlinings).subspan(1)) {
    const Value name = call.code->parts.qualified_name;
    details().inlined.try_emplace(
        {Line(*inlinings[call.caller].code, call.call_position), name.bits}, name);
  }
}

void count_exit(Reason reason, const FrameRecord& frame) {
  ++exit_counts[static_cast<size_t>(reason)];
  if (settings.records_sites) {
    ++details().exits[{Line(*frame.code, frame.position), reason}];
  }
}

Ref statistics(Thread& thread) {
  Ref tables = KR_TRY(make_dict(thread));
  KR_TRY(put(thread, tables, "compiler"_name, KR_TRY(table_of_totals(thread)), "exit_reasons"_name,
             KR_TRY(table_of_reasons(thread))));
  KR_TRY(add_details(thread, tables));
  return tables;
}

}  // namespace krait::jit
