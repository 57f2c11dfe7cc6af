// The state of an `Unpickler`, which its class and its stack machine share.
#pragma once

#include "format.h"

namespace krait::pickle {

struct Unpickler : ObjectWithDict {
  Ref read;  // these two are the file's methods; null for `loads`
  Ref read_line;
  Ref memo;     // a dict: number -> object
  Ref buffers;  // an iterator, or None
  Ref encoding;
  Ref errors;
  int protocol = 0;
  bool fixes_imports = true;
  bool is_running = false;

  void traverse(Visitor& visit) { visit(read, read_line, memo, buffers, encoding, errors); }
};

// Runs one pickle, which starts in `data` and goes on in the file, if there is one.
Ref run_pickle(Thread& thread, Unpickler& self, std::string_view data);

}  // namespace krait::pickle
