// The module `_io`, and `open`, which stacks the layers that a mode asks for.
#include <krait/exception_class.h>
#include <unistd.h>

#include "text_wrapper.h"

namespace krait::io {
namespace {

struct Mode {
  std::string raw;  // for FileIO
  bool is_binary = false;

  static Result<Mode> parse(Thread& thread, std::string_view text) {
    constexpr std::string_view kLetters = "xrwa+tb";
    const auto has = [&](char letter) { return text.find(letter) != std::string_view::npos; };
    if (static_cast<size_t>(std::count_if(kLetters.begin(), kLetters.end(), has)) != text.size()) {
      return has('\0') ? raise(thread, ValueError, "embedded null character")
                       : raise(thread, ValueError, "invalid mode: '{}'", text);
    }
    if (has('t') && has('b')) {
      return raise(thread, ValueError, "can't have text and binary mode at once");
    }
    Mode mode{"", has('b')};
    std::copy_if(kLetters.begin(), kLetters.begin() + 4, std::back_inserter(mode.raw), has);
    if (mode.raw.size() > 1) {
      return raise(thread, ValueError, "must have exactly one of create/read/write/append mode");
    }
    mode.raw += has('+') ? "+" : "";
    return mode;
  }

  Value buffered_type() const {
    return raw.ends_with('+') ? native_type<RandomAccess>
           : raw == "r"       ? native_type<Reader>
                              : native_type<Writer>;
  }
};

struct TextOptions {
  Value encoding;
  Value errors;
  Value newline;

  Status check(Thread& thread, const Mode& mode) const {
    const std::pair<const char*, Value> options[] = {
        {"encoding", encoding}, {"errors", errors}, {"newline", newline}};
    for (const auto& [name, value] : options) {
      if (!value.is_none() && !value.is_str()) {
        return raise(thread, TypeError, "open() argument '{}' must be str or None, not {!t}", name,
                     value);
      }
      if (!value.is_none() && mode.is_binary) {
        return raise(thread, ValueError, "binary mode doesn't take {} {} argument",
                     name[0] == 'e' ? "an" : "a", name);
      }
    }
    return Ok;
  }
};

// `stream` starts as a File, and is always the outermost layer so far.
Status add_layers(Thread& thread, Ref& stream, const Mode& mode, Value mode_text, int64_t buffering,
                  const TextOptions& options) {
  constexpr int64_t kLargestBuffer = int64_t{8} << 20;
  const File& file = stream.as<File>();
  const bool is_line_buffered =
      buffering == 1 || (buffering < 0 && file.may_be_terminal && isatty(file.descriptor) != 0);
  if (buffering < 0 || buffering == 1) {
    buffering = std::clamp(file.block_size, kDefaultBufferSize, kLargestBuffer);
  }
  if (buffering == 0) {
    return mode.is_binary ? Ok : raise(thread, ValueError, "can't have unbuffered text I/O");
  }
  stream = KR_TRY(call(thread, mode.buffered_type(), {stream, Value::from_small_int(buffering)}));
  if (mode.is_binary) {
    return Ok;
  }
  stream = KR_TRY(call(thread, native_type<TextWrapper>,
                       {stream, options.encoding, options.errors, options.newline,
                        Value::from_bool(is_line_buffered)}));
  return set_attribute(thread, stream, "mode"_name, mode_text);
}

Ref open_stream(Thread& thread, Value file, std::optional<std::string_view> given_mode,
                std::optional<int> buffering, Value encoding, Value errors, Value newline,
                std::optional<bool> owns_descriptor, Value opener) {
  const Ref name = KR_TRY(has_index(thread, file)) || file.is_float()
                       ? Ref(file)
                       : KR_TRY(to_path(thread, file));
  const Ref mode_text = KR_TRY(make_str(thread, given_mode.value_or("r")));
  const Mode mode = KR_TRY(Mode::parse(thread, given_mode.value_or("r")));
  const TextOptions options{encoding.or_else(None), errors.or_else(None), newline.or_else(None)};
  KR_TRY(options.check(thread, mode));
  if (mode.is_binary && buffering == 1) {
    KR_TRY(warn(thread, builtin_exception(RuntimeWarning),
                KR_TRY(make_str(thread,
                                "line buffering (buffering=1) isn't supported in binary mode, the "
                                "default buffer size will be used"))));
  }
  Ref stream =
      KR_TRY(call(thread, native_type<File>,
                  {name, KR_TRY(make_str(thread, mode.raw)),
                   Value::from_bool(owns_descriptor.value_or(true)), opener.or_else(None)}));
  if (!add_layers(thread, stream, mode, mode_text, buffering.value_or(-1), options).ok()) {
    Ref failure = take_exception(thread);
    call_method(thread, "close"_name, {stream});
    KR_TRY(finish_cleanup(thread, std::move(failure)));
  }
  return stream;
}

Ref open_code(Thread& thread, Value path) {
  if (!path.is_str()) {
    return raise(thread, TypeError, "open_code() argument 'path' must be str, not {!t}", path);
  }
  return open_stream(thread, path, "rb", {}, None, None, None, true, None);
}

Ref text_encoding(Thread& thread, Value encoding, std::optional<int> stack_level) {
  if (!encoding.is_none()) {
    return encoding;
  }
  if (option_level("warn_default_encoding") == 1) {
    KR_TRY(call_method(
        thread, "warn"_name,
        {KR_TRY(import_module(thread, "warnings")), "'encoding' argument not specified"_name,
         builtin_exception(EncodingWarning), Value::from_small_int(stack_level.value_or(2))}));
  }
  return option_level("utf8_mode") == 1 ? "utf-8"_name : "locale"_name;
}

void define_functions(const ModuleBuilder& module) {
  module.function(
      "open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, "
      "opener=None)",
      "Open a file, given by its path or descriptor, and return a stream.\n\n"
      "mode       r to read, w to write afresh, x to create or a to append; with + to both\n"
      "           read and write, and b for bytes in place of text.\n"
      "buffering  0 for none (bytes only), 1 to flush each line (text only), or a size.\n"
      "encoding   of text; the locale's by default.\n"
      "errors     the handler for what the encoding cannot express; 'strict' by default.\n"
      "newline    None reads any line ending as \\n, and '' leaves each as it is. \\n, \\r or\n"
      "           \\r\\n is the only ending, and is written for each \\n.\n"
      "closefd    false leaves a descriptor open when the stream is closed.\n"
      "opener     opener(file, flags) returns the descriptor for a path.",
      named<open_stream>);
  module.function("open_code(path)", "Open a file of code to be run, for reading bytes.",
                  named<open_code>);
  module.function("text_encoding(encoding, stacklevel=2, /)",
                  "The encoding or, for None, the default one. That may issue an EncodingWarning.",
                  named<text_encoding>);
}

}  // namespace
}  // namespace krait::io

KRAIT_MODULE(_io, module) {
  using namespace krait;
  using namespace krait::io;
  module.attribute("__doc__", "Streams of bytes and of text. Programs use them through `io`.");
  module.attribute("DEFAULT_BUFFER_SIZE", kDefaultBufferSize);
  module.attribute("BlockingIOError", builtin_exception(BlockingIOError));
  define_exception_class(module, unsupported_operation, "io.UnsupportedOperation",
                         "The stream cannot do that.",
                         {builtin_exception(OSError), builtin_exception(ValueError)});
  define_base_classes(module);
  define_file(module);
  define_bytes_stream(module);
  define_buffered(module);
  define_newline_decoder(module);
  define_string_stream(module);
  define_text_wrapper(module);
  define_functions(module);
}
