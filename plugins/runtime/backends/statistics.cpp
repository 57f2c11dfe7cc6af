// The backends' statistics, and their layout as text.
#include <cstdio>

#include "backends/backends.h"
#include "reports/reports.h"

namespace krait {
namespace {

struct Column {
  std::vector<std::string> cells;  // the heading comes first
  bool holds_numbers = false;
  size_t width = 0;

  void add(std::string cell) {
    width = std::max(width, cell.size());
    cells.push_back(std::move(cell));
  }
};

// The first row's keys are the headings.
Result<std::vector<Column>> read_columns(Thread& thread, Items rows) {
  std::vector<Column> columns;
  const Ref keys = KR_TRY(to_tuple(thread, rows[0]));
  for (const Value key : tuple_items(keys)) {
    Column& column = columns.emplace_back();
    column.add(text_or(thread, key, "?"));
    for (const Value row : rows) {
      const Ref cell = KR_TRY(get_item(thread, row, key));
      column.holds_numbers = cell.is_int() || cell.is_float();
      column.add(text_or(thread, cell, "?"));
    }
  }
  return columns;
}

std::string lay_out(const std::vector<Column>& columns, size_t line_count) {
  std::string text;
  for (size_t line = 0; line < line_count; ++line) {
    for (const Column& column : columns) {
      const std::string& cell = column.cells[line];
      const std::string padding(column.width - cell.size(), ' ');
      text += (column.holds_numbers ? padding + cell : cell + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

// A table whose name another backend has used is known as "BACKEND.NAME".
Status add_tables_of(Thread& thread, const StartedBackend& backend, Value tables) {
  const auto statistics = optional_entry(*backend.table, &KrBackend::statistics);
  if (statistics == nullptr) {
    return Ok;
  }
  const Ref own = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, own, KR_TRY(Ref::adopt(statistics(&thread)))));
  size_t cursor = 0;
  for (Value name, table; dict_next(own, &cursor, &name, &table);) {
    const bool is_taken = !KR_TRY(dict_get(thread, tables, name)).is_absent();
    const Ref key = is_taken ? KR_TRY(format(thread, "{}.{}", backend.name, name)) : Ref(name);
    KR_TRY(dict_set(thread, tables, key, table));
  }
  return Ok;
}

Status write_tables(Thread& thread) {
  const Ref tables = KR_TRY(gather_statistics(thread));
  size_t cursor = 0;
  for (Value name, table; dict_next(tables, &cursor, &name, &table);) {
    const Ref rows = KR_TRY(to_tuple(thread, table));
    if (const Items items = tuple_items(rows); !items.empty()) {
      const std::string text = lay_out(KR_TRY(read_columns(thread, items)), items.size() + 1);
      std::fprintf(stderr, "%s:\n%s\n", text_or(thread, name, "?").c_str(), text.c_str());
    }
  }
  return Ok;
}

}  // namespace

Ref gather_statistics(Thread& thread) {
  Ref tables = KR_TRY(make_dict(thread));
  for (const StartedBackend& backend : std::vector(started_backends())) {
    KR_TRY(add_tables_of(thread, backend, tables));
  }
  return tables;
}

void report_statistics(Thread& thread) {
  if (!write_tables(thread).ok()) {
    const std::string reason = text_or(thread, take_exception(thread), "no reason was given");
    std::fprintf(stderr, "krait: cannot report the statistics: %s\n", reason.c_str());
  }
}

}  // namespace krait
