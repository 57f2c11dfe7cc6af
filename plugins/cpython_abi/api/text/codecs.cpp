// The registry of codecs and error handlers, and the codecs that go by a character map.
#include "api/text/text.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Takes over a result that says nothing.
int status_of(PyObject* result) {
  return Owned(result) != nullptr ? 0 : -1;
}

PyObject* look_up(const char* encoding) {
  if (encoding == nullptr) {
    PyErr_BadArgument();
    return nullptr;
  }
  return call_codecs("lookup", "(s)", encoding);
}

// The items of a codec, which need not be a CodecInfo.
enum Part : Py_ssize_t { kEncoder, kDecoder, kStreamReader, kStreamWriter };

PyObject* find_part(const char* encoding, Part part) {
  const Owned codec(look_up(encoding));
  return codec != nullptr ? PySequence_GetItem(codec, part) : nullptr;
}

PyObject* convert(const char* function, PyObject* object, const char* encoding,
                  const char* errors) {
  if (encoding == nullptr) {
    PyErr_BadArgument();
    return nullptr;
  }
  return call_codecs(function, errors != nullptr ? "(Oss)" : "(Os)", object, encoding, errors);
}

PyObject* make_incremental(const char* factory, const char* encoding, const char* errors) {
  const Owned codec(look_up(encoding));
  return codec != nullptr
             ? PyObject_CallMethod(codec, factory, errors != nullptr ? "(s)" : "()", errors)
             : nullptr;
}

PyObject* wrap_stream(Part part, const char* encoding, PyObject* stream, const char* errors) {
  const Owned factory(find_part(encoding, part));
  return factory != nullptr
             ? PyObject_CallFunction(factory, errors != nullptr ? "(Os)" : "(O)", stream, errors)
             : nullptr;
}

PyObject* handle_error(const char* errors, PyObject* exception) {
  const Owned handler(PyCodec_LookupError(errors));
  return handler != nullptr ? PyObject_CallOneArg(handler, exception) : nullptr;
}

// ---- Translation. Unlike `str.translate`, it takes a character that maps to None as an error ----

// The end of the run of characters from `start` that all map to None, or that all do not.
Result<int64_t> end_of_run(Thread& thread, const Str& str, Value table, size_t start,
                           bool is_undefined) {
  for (; start < str.length; ++start) {
    const Ref mapped = get_item(thread, table, Value::from_small_int(str.at(start)));
    KR_TRY(Status(mapped || catch_exception(thread, LookupError)));
    if (mapped.is_none() != is_undefined) {
      break;
    }
  }
  return static_cast<int64_t>(start);
}

// Appends what the handler offers, and returns where to go on.
Result<int64_t> handle_undefined(Thread& thread, Value str, int64_t start, int64_t end,
                                 const char* errors, StrBuilder& out) {
  const Ref find_handler = KR_TRY(import_attribute(thread, "_codecs", "lookup_error"_name));
  const Ref handler = KR_TRY(call(thread, find_handler, {KR_TRY(make_str(thread, errors))}));
  const Ref error = KR_TRY(call(thread, builtin_exception(UnicodeTranslateError),
                                {str, Value::from_small_int(start), Value::from_small_int(end),
                                 "character maps to <undefined>"_name}));
  const Ref answer = KR_TRY(call(thread, handler, {error}));
  if (!answer.is_tuple() || tuple_items(answer).size() != 2 || !tuple_items(answer)[0].is_str()) {
    return raise(thread, TypeError, "translating error handler must return (str, int) tuple");
  }
  out.append(tuple_items(answer)[0]);
  const auto length = static_cast<int64_t>(str.as<Str>().length);
  const int64_t given = KR_TRY(to_int64(thread, tuple_items(answer)[1]));
  const int64_t position = given < 0 ? given + length : given;
  if (position < 0 || position > length) {
    return raise(thread, IndexError, "position {} from error handler out of bounds", position);
  }
  return position;
}

Ref translate(Thread& thread, Value str, Value table, const char* errors) {
  const Str& text = str.as<Str>();
  StrBuilder out;
  for (int64_t start = 0; std::cmp_less(start, text.length);) {
    int64_t end = KR_TRY(end_of_run(thread, text, table, start, false));
    if (end != start) {
      const Ref run =
          KR_TRY(str_from_characters(thread, part_of(str_characters(str), start, end - start)));
      out.append(KR_TRY(call_builtin(thread, KR_KIND_STR, "translate"_name, {run, table})));
    } else {
      end = KR_TRY(end_of_run(thread, text, table, start + 1, true));
      end = KR_TRY(handle_undefined(thread, str, start, end, errors, out));
    }
    start = end;
  }
  return out.finish(thread);
}

}  // namespace

// ---- Codecs ----

int PyCodec_Register(PyObject* search_function) {
  return status_of(call_codecs("register", "(O)", search_function));
}

int PyCodec_Unregister(PyObject* search_function) {
  return status_of(call_codecs("unregister", "(O)", search_function));
}

int PyCodec_KnownEncoding(const char* encoding) {
  if (status_of(look_up(encoding)) < 0) {
    PyErr_Clear();
    return 0;
  }
  return 1;
}

PyObject* PyCodec_Encode(PyObject* object, const char* encoding, const char* errors) {
  return convert("encode", object, encoding, errors);
}

PyObject* PyCodec_Decode(PyObject* object, const char* encoding, const char* errors) {
  return convert("decode", object, encoding, errors);
}

PyObject* PyCodec_Encoder(const char* encoding) {
  return find_part(encoding, kEncoder);
}

PyObject* PyCodec_Decoder(const char* encoding) {
  return find_part(encoding, kDecoder);
}

PyObject* PyCodec_IncrementalEncoder(const char* encoding, const char* errors) {
  return make_incremental("incrementalencoder", encoding, errors);
}

PyObject* PyCodec_IncrementalDecoder(const char* encoding, const char* errors) {
  return make_incremental("incrementaldecoder", encoding, errors);
}

PyObject* PyCodec_StreamReader(const char* encoding, PyObject* stream, const char* errors) {
  return wrap_stream(kStreamReader, encoding, stream, errors);
}

PyObject* PyCodec_StreamWriter(const char* encoding, PyObject* stream, const char* errors) {
  return wrap_stream(kStreamWriter, encoding, stream, errors);
}

// ---- Error handlers ----

int PyCodec_RegisterError(const char* name, PyObject* handler) {
  return status_of(call_codecs("register_error", "(sO)", name, handler));
}

PyObject* PyCodec_LookupError(const char* name) {
  return call_codecs("lookup_error", "(s)", name != nullptr ? name : "strict");
}

PyObject* PyCodec_StrictErrors(PyObject* exception) {
  return handle_error("strict", exception);
}

PyObject* PyCodec_IgnoreErrors(PyObject* exception) {
  return handle_error("ignore", exception);
}

PyObject* PyCodec_ReplaceErrors(PyObject* exception) {
  return handle_error("replace", exception);
}

PyObject* PyCodec_XMLCharRefReplaceErrors(PyObject* exception) {
  return handle_error("xmlcharrefreplace", exception);
}

PyObject* PyCodec_BackslashReplaceErrors(PyObject* exception) {
  return handle_error("backslashreplace", exception);
}

PyObject* PyCodec_NameReplaceErrors(PyObject* exception) {
  return handle_error("namereplace", exception);
}

// ---- Character maps ----

PyObject* PyUnicode_BuildEncodingMap(PyObject* table) {
  return require_str(table) ? call_codecs("charmap_build", "(O)", table) : nullptr;
}

PyObject* PyUnicode_DecodeCharmap(const char* data, Py_ssize_t size, PyObject* mapping,
                                  const char* errors) {
  return output_of(call_codecs("charmap_decode", "y#zO", sized_text(data, size).data(), size,
                               errors, mapping != nullptr ? mapping : Py_None));
}

PyObject* PyUnicode_AsCharmapString(PyObject* str, PyObject* mapping) {
  if (!PyUnicode_Check(str) || mapping == nullptr) {
    PyErr_BadArgument();
    return nullptr;
  }
  return output_of(call_codecs("charmap_encode", "OOO", str, Py_None, mapping));
}

PyObject* PyUnicode_Translate(PyObject* str, PyObject* table, const char* errors) {
  if (!require_str_operand(str)) {
    return nullptr;
  }
  if (table == nullptr) {
    PyErr_BadArgument();
    return nullptr;
  }
  return api(
      [&](Thread& thread, Value text, Value mapping) {
        return translate(thread, text, mapping, errors != nullptr ? errors : "strict");
      },
      str, table);
}
