// XMLParser: an Expat parser, and the target that its events go to.
#pragma once

#include <unordered_map>

#include "../support/expat.h"
#include "builder.h"

namespace krait::etree {

// Lets a table with keys of std::string be searched without making one.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

struct Parser : Object {
  ~Parser() { XML_ParserFree(handle); }

  XML_Parser handle = nullptr;       // null until `__init__`
  Thread* parsing_thread = nullptr;  // null while Expat is not running
  expat::EntityNesting nesting;
  Ref target = None;
  Ref entities = None;

  // The target's methods: Absent where it has none, and unused for an exact TreeBuilder.
  std::array<Ref, kEventCount> handlers;
  Ref data_handler;
  Ref doctype_handler;
  Ref close_handler;

  // From Expat's "uri}name" to the str "{uri}name", which all its uses share.
  std::unordered_map<std::string, Ref, TextHash, std::equal_to<>> names;

  // Null unless the target can be called directly.
  TreeBuilder* plain_builder() const {
    return is_exactly<TreeBuilder>(target) ? &target.as<TreeBuilder>() : nullptr;
  }

  void traverse(Visitor& visit) {
    visit(target, entities, data_handler, doctype_handler, close_handler);
    for (Ref& handler : handlers) {
      visit(handler);
    }
  }
};

// Raises ParseError, for the place that Expat has reached.
Error raise_parse_error(Thread& thread, Parser& parser, XML_Error code, std::string_view reason);

// Routes the events of `parser.handle` to the target.
void connect_handlers(Parser& parser);

}  // namespace krait::etree
