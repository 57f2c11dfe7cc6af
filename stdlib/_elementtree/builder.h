// TreeBuilder, which turns a parser's events into elements.
#pragma once

#include <array>
#include <string>

#include "element.h"

namespace krait::etree {

enum Event { kStart, kEnd, kComment, kInstruction, kStartNamespace, kEndNamespace, kEventCount };

// A parser whose target is exactly this type calls it directly. Text then arrives as UTF-8, and no
// object is made for it until the next tag.
struct TreeBuilder : Object {
  // All null where there is none.
  Ref element_factory;
  Ref comment_factory;
  Ref instruction_factory;
  bool inserts_comments = false;
  bool inserts_instructions = false;

  Ref root;
  RefVector open_elements;

  // Text that belongs to `last`: first the pieces, then the bytes.
  Ref last;
  bool is_after_last = false;  // and so the text is its tail
  RefVector text_pieces;
  std::string text_bytes;

  // For a pull parser: the `append` of its queue, and the name of each event that it wants.
  Ref enqueue;
  std::array<Ref, kEventCount> event_names;

  // `attributes` is a dict, or null for none.
  Ref start(Thread& thread, Value tag, Ref attributes);
  Ref end(Thread& thread);
  Status add_text(Thread& thread, Value piece);
  Ref comment(Thread& thread, Value text);
  Ref instruction(Thread& thread, Value target, Value text);
  Status report(Thread& thread, Event event, Value subject);

  void add_bytes(std::string_view bytes) {
    if (last) {
      text_bytes += bytes;
    }
  }

  Value result() const { return root ? Value(root) : None; }

  void traverse(Visitor& visit);

 private:
  Ref take_text(Thread& thread);
  Status flush_text(Thread& thread);
  Ref add_leaf(Thread& thread, Event event, Ref leaf, bool is_inserted);
};

inline Value parse_error;

void define_builder(const ModuleBuilder& module);

}  // namespace krait::etree
