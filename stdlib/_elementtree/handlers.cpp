// Passes Expat's events on to a parser's target. An exception waits on the thread until Expat
// returns, and the events in between are dropped.
#include "parser.h"

namespace krait::etree {
namespace {

// The callback for `Handle(thread, parser, fields...)`.
template <auto Handle, class... Fields>
void XMLCALL relay(void* data, Fields... fields) noexcept {
  Parser& parser = *static_cast<Parser*>(data);
  Thread& thread = *parser.parsing_thread;
  if (is_raising(thread)) {
    return;
  }
  try {
    (void)Handle(thread, parser, fields...);
  } catch (const std::bad_alloc&) {  // it must not unwind through Expat
    raise_no_memory(thread);
  }
}

Status notify(Thread& thread, Value handler, Arguments arguments) {
  if (!handler.is_absent()) {
    KR_TRY(call(thread, handler, arguments));
  }
  return Ok;
}

Ref text_or(Thread& thread, const char* text, Value fallback) {
  return text != nullptr ? make_str(thread, text) : Ref(fallback);
}

Ref name_for(Thread& thread, Parser& parser, std::string_view raw) {
  if (const auto known = parser.names.find(raw); known != parser.names.end()) {
    return known->second;
  }
  const bool has_namespace = raw.find('}') != std::string_view::npos;
  Ref name = KR_TRY(make_str(thread, std::string(has_namespace ? "{" : "").append(raw)));
  parser.names.emplace(raw, name);
  return name;
}

// `pairs` holds names and values in turn, and ends with null.
Status on_start(Thread& thread, Parser& parser, const char* name, const char** pairs) {
  TreeBuilder* builder = parser.plain_builder();
  const Ref tag = KR_TRY(name_for(thread, parser, name));
  Ref attributes = builder != nullptr && *pairs == nullptr ? Ref() : KR_TRY(make_dict(thread));
  for (; *pairs != nullptr; pairs += 2) {
    const Ref key = KR_TRY(name_for(thread, parser, pairs[0]));
    KR_TRY(dict_set(thread, attributes, key, KR_TRY(make_str(thread, pairs[1]))));
  }
  if (builder == nullptr) {
    return notify(thread, parser.handlers[kStart], {tag, attributes});
  }
  KR_TRY(builder->start(thread, tag, std::move(attributes)));
  return Ok;
}

Status on_end(Thread& thread, Parser& parser, const char* name) {
  if (TreeBuilder* builder = parser.plain_builder()) {
    KR_TRY(builder->end(thread));
    return Ok;
  }
  return notify(thread, parser.handlers[kEnd], {KR_TRY(name_for(thread, parser, name))});
}

Status on_text(Thread& thread, Parser& parser, const char* text, int size) {
  const std::string_view bytes(text, size);
  if (TreeBuilder* builder = parser.plain_builder()) {
    builder->add_bytes(bytes);
    return Ok;
  }
  return notify(thread, parser.data_handler, {KR_TRY(make_str(thread, bytes))});
}

// Of all that Expat has no other callback for, only a reference to an unknown entity matters.
Status on_other(Thread& thread, Parser& parser, const char* text, int size) {
  constexpr size_t kLongestShown = 100;
  const std::string_view reference(text, size);
  if (reference.size() < 2 || reference[0] != '&') {
    return Ok;
  }
  const Ref name = KR_TRY(make_str(thread, reference.substr(1, reference.size() - 2)));
  const Ref value = KR_TRY(dict_get(thread, parser.entities, name));
  if (value.is_absent()) {
    return raise_parse_error(
        thread, parser, XML_ERROR_UNDEFINED_ENTITY,
        std::string("undefined entity ").append(reference.substr(0, kLongestShown)));
  }
  TreeBuilder* builder = parser.plain_builder();
  return builder != nullptr ? builder->add_text(thread, value)
                            : notify(thread, parser.data_handler, {value});
}

Status on_comment(Thread& thread, Parser& parser, const char* content) {
  const Ref text = KR_TRY(make_str(thread, content));
  if (TreeBuilder* builder = parser.plain_builder()) {
    KR_TRY(builder->comment(thread, text));
    return Ok;
  }
  return notify(thread, parser.handlers[kComment], {text});
}

Status on_instruction(Thread& thread, Parser& parser, const char* name, const char* content) {
  const Ref target = KR_TRY(make_str(thread, name));
  const Ref text = KR_TRY(make_str(thread, content));
  if (TreeBuilder* builder = parser.plain_builder()) {
    KR_TRY(builder->instruction(thread, target, text));
    return Ok;
  }
  return notify(thread, parser.handlers[kInstruction], {target, text});
}

// A TreeBuilder has no methods for namespaces, but a pull parser may want to hear of them.
Status report(Thread& thread, Parser& parser, Event event, Value subject) {
  return is_native<TreeBuilder>(parser.target)
             ? parser.target.as<TreeBuilder>().report(thread, event, subject)
             : Ok;
}

Status on_start_namespace(Thread& thread, Parser& parser, const char* name, const char* address) {
  const Ref prefix = KR_TRY(text_or(thread, name, ""_name));
  const Ref uri = KR_TRY(text_or(thread, address, ""_name));
  KR_TRY(notify(thread, parser.handlers[kStartNamespace], {prefix, uri}));
  return report(thread, parser, kStartNamespace, KR_TRY(make_tuple(thread, {prefix, uri})));
}

Status on_end_namespace(Thread& thread, Parser& parser, const char* name) {
  KR_TRY(notify(thread, parser.handlers[kEndNamespace], {KR_TRY(text_or(thread, name, ""_name))}));
  return report(thread, parser, kEndNamespace, None);
}

Status on_doctype(Thread& thread, Parser& parser, const char* name, const char* system_id,
                  const char* public_id, int /*has_subset*/) {
  if (parser.doctype_handler.is_absent()) {
    if (KR_TRY(find_attribute(thread, parser, "doctype"_name)).is_absent()) {
      return Ok;
    }
    const Ref message = KR_TRY(make_str(thread,
                                        "The doctype() method of XMLParser is ignored.  Define "
                                        "doctype() method on the TreeBuilder target."));
    return warn(thread, builtin_exception(RuntimeWarning), message);
  }
  const Ref root = KR_TRY(make_str(thread, name));
  const Ref public_text = KR_TRY(text_or(thread, public_id, None));
  const Ref system_text = KR_TRY(text_or(thread, system_id, None));
  return notify(thread, parser.doctype_handler, {root, public_text, system_text});
}

Status on_encoding(Thread& thread, Parser& /*parser*/, const char* name, XML_Encoding* encoding) {
  return expat::map_encoding(thread, name, *encoding);
}

int XMLCALL describe_encoding(void* data, const char* name, XML_Encoding* encoding) {
  relay<on_encoding>(data, name, encoding);
  return is_raising(*static_cast<Parser*>(data)->parsing_thread) ? XML_STATUS_ERROR : XML_STATUS_OK;
}

Status count_entity(Thread& thread, Parser& parser) {
  return parser.nesting.add_entity(thread);
}

// After an exception Expat runs on unheard, and would expand entities that nobody has counted.
void XMLCALL on_entity(void* data, const char* /*name*/, int /*is_parameter*/, const char* value,
                       int size, const char* /*base*/, const char* /*system_id*/,
                       const char* /*public_id*/, const char* /*notation*/) {
  if (value != nullptr && expat::EntityNesting::may_refer({value, value + size})) {
    relay<count_entity>(data);
    if (Parser& parser = *static_cast<Parser*>(data); is_raising(*parser.parsing_thread)) {
      XML_StopParser(parser.handle, XML_FALSE);
    }
  }
}

}  // namespace

void connect_handlers(Parser& parser) {
  using Text = const char*;
  XML_Parser handle = parser.handle;
  XML_SetUserData(handle, &parser);
  XML_SetElementHandler(handle, relay<on_start, Text, Text*>, relay<on_end, Text>);
  XML_SetCharacterDataHandler(handle, relay<on_text, Text, int>);
  XML_SetDefaultHandlerExpand(handle, relay<on_other, Text, int>);
  XML_SetCommentHandler(handle, relay<on_comment, Text>);
  XML_SetProcessingInstructionHandler(handle, relay<on_instruction, Text, Text>);
  XML_SetNamespaceDeclHandler(handle, relay<on_start_namespace, Text, Text>,
                              relay<on_end_namespace, Text>);
  XML_SetStartDoctypeDeclHandler(handle, relay<on_doctype, Text, Text, Text, int>);
  XML_SetUnknownEncodingHandler(handle, describe_encoding, &parser);
  if (expat::recurses_into_entities()) {
    XML_SetEntityDeclHandler(handle, on_entity);
  }
}

}  // namespace krait::etree
