// The kinds and header flags that the public ABI does not name.
#pragma once

#include <krait/value.h>

namespace krait {

enum PrivateKind : uint8_t {
  kNativeFunctionKind = KR_FIRST_PRIVATE_KIND,
  kNativeMethodKind,
  kNativePropertyKind,
  kSlotDescriptorKind,
  kPropertyKind,
  kClassMethodKind,
  kStaticMethodKind,
  kSuperKind,
  kListIteratorKind,
  kTupleIteratorKind,
  kRangeIteratorKind,
  kFrameKind,
  kTracebackKind,
  kWeakReferenceKind,
  kKindCount
};

enum ObjectFlag : uint8_t {
  kHasLink = 1 << 0,           // a GcLink precedes the header
  kFinalized = 1 << 1,         // `__del__` has run
  kWeaklyReferenced = 1 << 2,  // the table of weak references has an entry for it
  kHasDict = 1 << 3,           // its attributes have moved from the inline slots to a dict
  kBeingCollected = 1 << 4,    // the collection in progress has not yet found it reachable
  kUntracked = 1 << 5,         // it can be part of no cycle, so its link is on no list
  kInherited = 1 << 6,         // see `mark_inherited_objects`
  kPaired = 1 << 7             // it has a twin: see foreign.h
};

}  // namespace krait
