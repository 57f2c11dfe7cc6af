// The layouts of exceptions and tracebacks.
#pragma once

#include <krait/bind.h>
#include <layouts/kinds.h>

namespace krait {

// Each member may be null. What a subclass adds, such as `errno`, lies in slots.
struct ExceptionObject : Object {
  static constexpr uint8_t kKind = KR_KIND_EXCEPTION;

  Ref arguments;
  Ref traceback;
  Ref context;
  Ref cause;
  Ref attributes;
  bool suppress_context = false;

  void traverse(Visitor& visit) { visit(arguments, traceback, context, cause, attributes); }
};

struct Traceback : Object {
  static constexpr uint8_t kKind = kTracebackKind;
  static constexpr int32_t kLineFromPosition = INT32_MIN;

  Ref next;            // towards where the exception was raised; null at the end
  Ref frame;           // a FrameObject
  int32_t offset = 0;  // `tb_lasti`, in bytes; a program may give an odd one
  int32_t line = kLineFromPosition;

  int32_t position() const { return offset >> 1; }
  void traverse(Visitor& visit) { visit(next, frame); }
};

}  // namespace krait
