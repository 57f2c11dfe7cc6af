#pragma once

#include <string>

#include "krait/compiler/host.h"

namespace krait::parser {

using namespace compiler;

// A fault in the source that the host has not heard of yet, since a better one may replace it.
struct SourceError {
  KrDiagnostic kind = KR_SYNTAX_ERROR;
  std::string message;
  KrSpan span = kNoSpan;
};

constexpr KrSpan cover(KrSpan first, KrSpan last) {
  return {first.line, first.column, last.end_line, last.end_column};
}

}  // namespace krait::parser
