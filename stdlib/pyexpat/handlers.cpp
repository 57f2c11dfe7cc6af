// Turns Expat's callbacks into calls of Python handlers. An exception stops the parser, and waits
// on the thread until `Parse` returns.
#include <vector>

#include "parser.h"

namespace krait::expat {
namespace {

// Text that is likely to recur.
struct Name {
  const char* text;
};

// Names and values in turn, ended by null.
struct Attributes {
  const char** texts;
};

Ref convert(Thread& thread, Parser& /*parser*/, std::string_view text) {
  return make_str(thread, text);
}

Ref convert(Thread& thread, Parser& /*parser*/, const char* text) {
  return text != nullptr ? make_str(thread, text) : Ref(None);
}

Ref convert(Thread& thread, Parser& /*parser*/, int number) {
  return make_int(thread, number);
}

Ref convert(Thread& thread, Parser& parser, std::optional<std::string_view> text) {
  return text ? convert(thread, parser, *text) : Ref(None);
}

Ref convert(Thread& thread, Parser& parser, Name name) {
  Ref text = KR_TRY(convert(thread, parser, name.text));
  if (text.is_none() || parser.names.is_none()) {
    return text;
  }
  Ref known = KR_TRY(dict_get(thread, parser.names, text));
  if (!known.is_absent()) {
    return known;
  }
  KR_TRY(dict_set(thread, parser.names, text, text));
  return text;
}

Ref convert(Thread& thread, Parser& parser, Attributes attributes) {
  const int most =
      parser.omits_default_attributes ? XML_GetSpecifiedAttributeCount(parser.handle) : INT_MAX;
  RefVector texts;
  for (int index = 0; index < most && attributes.texts[index] != nullptr; index += 2) {
    texts.push_back(KR_TRY(convert(thread, parser, Name{attributes.texts[index]})));
    texts.push_back(KR_TRY(make_str(thread, attributes.texts[index + 1])));
  }
  if (parser.orders_attributes) {
    return make_list(thread, texts);
  }
  Ref dict = KR_TRY(make_dict(thread));
  for (size_t index = 0; index < texts.size(); index += 2) {
    KR_TRY(dict_set(thread, dict, texts[index], texts[index + 1]));
  }
  return dict;
}

Ref convert(Thread& thread, Parser& parser, const XML_Content* model) {
  KR_TRY(check_stack(thread, " in a content model"));
  RefVector children;
  for (unsigned index = 0; index < model->numchildren; ++index) {
    children.push_back(KR_TRY(convert(thread, parser, &model->children[index])));
  }
  const Ref name = KR_TRY(convert(thread, parser, model->name));
  return make_tuple(thread,
                    {Value::from_small_int(model->type), Value::from_small_int(model->quant), name,
                     KR_TRY(make_tuple(thread, Items(children)))});
}

template <class... Fields>
Ref call_handler(Thread& thread, Parser& parser, Event event, Fields... fields) {
  const Ref handler = parser.handlers[event];
  if (!handler) {
    return None;
  }
  RefVector arguments;
  if (!(... && arguments.emplace_back(convert(thread, parser, fields)))) {
    return Error{};
  }
  return call(thread, handler, Items(arguments));
}

// Runs `body(thread, parser)`, unless an earlier handler has failed.
template <class Body>
bool guard(void* data, Body body) {
  Parser& parser = *static_cast<Parser*>(data);
  Thread& thread = *parser.parsing_thread;
  try {
    if (!is_raising(thread) && body(thread, parser).ok()) {
      return true;
    }
  } catch (const std::bad_alloc&) {  // it must not unwind through Expat
    raise_no_memory(thread);
  }
  XML_StopParser(parser.handle, XML_FALSE);
  return false;
}

template <class... Fields>
void notify(void* data, Event event, Fields... fields) {
  guard(data, [&](Thread& thread, Parser& parser) -> Status {
    if (parser.handlers[event]) {
      KR_TRY(flush_text(thread, parser));
      KR_TRY(call_handler(thread, parser, event, fields...));
    }
    return Ok;
  });
}

// For a handler whose result is zero to refuse the document.
template <class... Fields>
int ask(void* data, Event event, Fields... fields) {
  int answer = 0;
  guard(data, [&](Thread& thread, Parser& parser) -> Status {
    KR_TRY(flush_text(thread, parser));
    answer = KR_TRY(to_c_int(thread, KR_TRY(call_handler(thread, parser, event, fields...))));
    return Ok;
  });
  return answer;
}

// ---- The callbacks ----

using Text = const char*;

template <Event kEvent, class... Fields>
void on_plain(void* data, Fields... fields) {
  notify(data, kEvent, fields...);
}

template <Event kEvent, class... Texts>
void on_names(void* data, Texts... texts) {
  notify(data, kEvent, Name{texts}...);
}

void count_entity(void* data) {
  if (recurses_into_entities()) {
    guard(data, [](Thread& thread, Parser& parser) { return parser.nesting->add_entity(thread); });
  }
}

template <Event kEvent>
void on_default(void* data, Text text, int size) {
  if (std::string_view(text, size) == "<!ENTITY") {
    count_entity(data);
  }
  notify(data, kEvent, std::string_view(text, size));
}

void on_start_element(void* data, Text name, Text* attributes) {
  notify(data, kStartElement, Name{name}, Attributes{attributes});
}

void on_text(void* data, Text start, int size) {
  const std::string_view text(start, size);
  guard(data, [&](Thread& thread, Parser& parser) -> Status {
    if (parser.pending_text.size() + text.size() > static_cast<size_t>(parser.buffer_size)) {
      KR_TRY(flush_text(thread, parser));
    }
    if (!parser.buffers_text || size > parser.buffer_size) {
      KR_TRY(call_handler(thread, parser, kCharacterData, text));
    } else if (parser.handlers[kCharacterData]) {
      parser.pending_text += text;
    }
    return Ok;
  });
}

int on_not_standalone(void* data) {
  return ask(data, kNotStandalone);
}

int on_external_entity(XML_Parser handle, Text context, Text base, Text system_id, Text public_id) {
  return ask(XML_GetUserData(handle), kExternalEntity, context, Name{base}, Name{system_id},
             Name{public_id});
}

void on_entity_declaration(void* data, Text name, int is_parameter, Text value, int size, Text base,
                           Text system_id, Text public_id, Text notation) {
  const auto text = value != nullptr ? std::optional(std::string_view(value, size)) : std::nullopt;
  if (text && EntityNesting::may_refer(*text)) {
    count_entity(data);
  }
  notify(data, kEntityDeclaration, Name{name}, is_parameter, text, Name{base}, Name{system_id},
         Name{public_id}, Name{notation});
}

void on_element_declaration(void* data, Text name, XML_Content* model) {
  notify(data, kElementDeclaration, Name{name}, model);
  XML_FreeContentModel(static_cast<Parser*>(data)->handle, model);
}

// ---- The properties ----

// Expat has the callback only while there is a handler, since it acts differently without one.
template <Event kEvent, auto Install, auto Callback>
void define(const TypeBuilder& type, const char* name) {
  type.property(
      name, nullptr,
      [](Parser& self) { return self.handlers[kEvent] ? Value(self.handlers[kEvent]) : None; },
      [](Thread& thread, Parser& self, Value handler) -> Status {
        if (handler.is_absent()) {
          return raise(thread, RuntimeError, "Cannot delete attribute");
        }
        if (kEvent == kCharacterData) {
          KR_TRY(flush_text(thread, self));
        }
        // Expat does not look again between the pieces of one run of text.
        const bool is_in_text =
            self.parsing_thread != nullptr &&
            (kEvent == kCharacterData || kEvent == kDefault || kEvent == kDefaultExpand);
        const bool has_callback = !handler.is_none() || is_in_text;
        Install(self.handle, has_callback ? Callback : nullptr);
        if (kEvent == kDefault || kEvent == kDefaultExpand) {
          self.has_default_callback = has_callback;
        }
        // The former handler goes last, since its finalizer may parse.
        const Ref former =
            std::exchange(self.handlers[kEvent], handler.is_none() ? Value() : handler);
        watch_entities(self);
        return Ok;
      });
}

}  // namespace

// A callback for declarations would keep them from a default handler, which then counts them
// itself.
void watch_entities(Parser& parser) {
  const bool is_needed = parser.handlers[kEntityDeclaration] ||
                         (!parser.has_default_callback && recurses_into_entities());
  XML_SetEntityDeclHandler(parser.handle, is_needed ? on_entity_declaration : nullptr);
}

Status flush_text(Thread& thread, Parser& parser) {
  const std::string text = std::exchange(parser.pending_text, {});
  return Status(text.empty() ||
                call_handler(thread, parser, kCharacterData, std::string_view(text)));
}

// Expat can use any of Python's encodings that has one byte for each character.
int XMLCALL describe_encoding(void* parser, const char* name, XML_Encoding* encoding) {
  const bool is_known = guard(parser, [&](Thread& thread, Parser& /*parser*/) -> Status {
    return map_encoding(thread, name, *encoding);
  });
  return is_known ? XML_STATUS_OK : XML_STATUS_ERROR;
}

void define_handlers(const TypeBuilder& type) {
  define<kStartElement, XML_SetStartElementHandler, &on_start_element>(type, "StartElementHandler");
  define<kEndElement, XML_SetEndElementHandler, &on_names<kEndElement, Text>>(type,
                                                                              "EndElementHandler");
  define<kProcessingInstruction, XML_SetProcessingInstructionHandler,
         &on_plain<kProcessingInstruction, Text, Text>>(type, "ProcessingInstructionHandler");
  define<kCharacterData, XML_SetCharacterDataHandler, &on_text>(type, "CharacterDataHandler");
  define<kUnparsedEntityDeclaration, XML_SetUnparsedEntityDeclHandler,
         &on_names<kUnparsedEntityDeclaration, Text, Text, Text, Text, Text>>(
      type, "UnparsedEntityDeclHandler");
  define<kNotationDeclaration, XML_SetNotationDeclHandler,
         &on_names<kNotationDeclaration, Text, Text, Text, Text>>(type, "NotationDeclHandler");
  define<kStartNamespace, XML_SetStartNamespaceDeclHandler, &on_names<kStartNamespace, Text, Text>>(
      type, "StartNamespaceDeclHandler");
  define<kEndNamespace, XML_SetEndNamespaceDeclHandler, &on_names<kEndNamespace, Text>>(
      type, "EndNamespaceDeclHandler");
  define<kComment, XML_SetCommentHandler, &on_plain<kComment, Text>>(type, "CommentHandler");
  define<kStartCdata, XML_SetStartCdataSectionHandler, &on_plain<kStartCdata>>(
      type, "StartCdataSectionHandler");
  define<kEndCdata, XML_SetEndCdataSectionHandler, &on_plain<kEndCdata>>(type,
                                                                         "EndCdataSectionHandler");
  define<kDefault, XML_SetDefaultHandler, &on_default<kDefault>>(type, "DefaultHandler");
  define<kDefaultExpand, XML_SetDefaultHandlerExpand, &on_default<kDefaultExpand>>(
      type, "DefaultHandlerExpand");
  define<kNotStandalone, XML_SetNotStandaloneHandler, &on_not_standalone>(type,
                                                                          "NotStandaloneHandler");
  define<kExternalEntity, XML_SetExternalEntityRefHandler, &on_external_entity>(
      type, "ExternalEntityRefHandler");
  define<kStartDoctype, XML_SetStartDoctypeDeclHandler,
         &on_plain<kStartDoctype, Text, Text, Text, int>>(type, "StartDoctypeDeclHandler");
  define<kEndDoctype, XML_SetEndDoctypeDeclHandler, &on_plain<kEndDoctype>>(
      type, "EndDoctypeDeclHandler");
  define<kEntityDeclaration, XML_SetEntityDeclHandler, &on_entity_declaration>(type,
                                                                               "EntityDeclHandler");
  define<kXmlDeclaration, XML_SetXmlDeclHandler, &on_plain<kXmlDeclaration, Text, Text, int>>(
      type, "XmlDeclHandler");
  define<kElementDeclaration, XML_SetElementDeclHandler, &on_element_declaration>(
      type, "ElementDeclHandler");
  define<kAttributeDeclaration, XML_SetAttlistDeclHandler,
         &on_plain<kAttributeDeclaration, Text, Text, Text, Text, int>>(type, "AttlistDeclHandler");
  define<kSkippedEntity, XML_SetSkippedEntityHandler, &on_plain<kSkippedEntity, Text, int>>(
      type, "SkippedEntityHandler");
}

}  // namespace krait::expat
