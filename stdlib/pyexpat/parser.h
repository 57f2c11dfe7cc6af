// An Expat parser, and the Python handlers that its events go to.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "../support/expat.h"

namespace krait::expat {

inline Value expat_error;

enum Event {
  kStartElement,
  kEndElement,
  kProcessingInstruction,
  kCharacterData,
  kUnparsedEntityDeclaration,
  kNotationDeclaration,
  kStartNamespace,
  kEndNamespace,
  kComment,
  kStartCdata,
  kEndCdata,
  kDefault,
  kDefaultExpand,
  kNotStandalone,
  kExternalEntity,
  kStartDoctype,
  kEndDoctype,
  kEntityDeclaration,
  kXmlDeclaration,
  kElementDeclaration,
  kAttributeDeclaration,
  kSkippedEntity,
  kEventCount
};

struct Options {
  bool buffers_text = false;
  bool reports_prefixes = false;
  bool orders_attributes = false;
  bool omits_default_attributes = false;
  bool defers_reparsing = true;
  int buffer_size = 8192;
};

struct Parser : Object, Options {
  ~Parser() { XML_ParserFree(handle); }

  XML_Parser handle = nullptr;
  Ref parent;                             // an external entity's parser uses its parent's memory
  Ref names;                              // a dict through which equal names share one str; or None
  std::array<Ref, kEventCount> handlers;  // null where there is none
  std::string pending_text;
  Thread* parsing_thread = nullptr;  // null outside `Parse`
  bool has_default_callback = false;
  // Shared with the parsers of external entities, which add to one DTD.
  std::shared_ptr<EntityNesting> nesting = std::make_shared<EntityNesting>();

  // Not `parent`: the collector might then free the two in the wrong order.
  void traverse(Visitor& visit) {
    visit(names);
    for (Ref& handler : handlers) {
      visit(handler);
    }
  }
};

// Hands the buffered text to its handler.
Status flush_text(Thread& thread, Parser& parser);

// Call this whenever the callbacks may have changed: see EntityNesting.
void watch_entities(Parser& parser);

int XMLCALL describe_encoding(void* parser, const char* name, XML_Encoding* encoding);

// Defines the properties `StartElementHandler` and so on.
void define_handlers(const TypeBuilder& type);
void define_limits(const TypeBuilder& type);

}  // namespace krait::expat
