// zlib's two streams, with ownership and Python's errors.
#pragma once

#include <zlib.h>

#include "../support/compression.h"

namespace krait::compression {

inline Value zlib_error;

inline Error stream_error(Thread& thread, const z_stream& stream, int code, const char* activity) {
  if (code == Z_MEM_ERROR) {
    return no_memory(thread);
  }
  const char* reason = stream.msg               ? stream.msg
                       : code == Z_BUF_ERROR    ? "incomplete or truncated stream"
                       : code == Z_STREAM_ERROR ? "inconsistent stream state"
                                                : zError(code);
  return raise(thread, zlib_error, "Error {} while {}: {}", code, activity, reason);
}

inline const Bytef* zlib_data(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.empty() ? "" : bytes.data());
}

inline Status check_dictionary_size(Thread& thread, const Buffer& dictionary) {
  return dictionary.size <= UINT_MAX
             ? Ok
             : raise(thread, OverflowError, "zdict length does not fit in an unsigned int");
}

// zlib's state points back at its stream, so neither of these may move.
struct Deflater {
  z_stream stream{};

  ~Deflater() { deflateEnd(&stream); }

  Ref run(Thread& thread, std::string_view input, int mode) {
    const auto step = [&](bool is_last) -> Result<Progress> {
      const int code =
          without_gil(thread, [&] { return deflate(&stream, is_last ? mode : Z_NO_FLUSH); });
      if (code == Z_STREAM_ERROR) {
        return stream_error(thread, stream, code, "compressing data");
      }
      return code == Z_STREAM_END ? Progress::kEnded : Progress::kGoesOn;
    };
    const Output output = KR_TRY(pump(stream, input, kUnlimited, step));
    if (output.has_ended) {
      deflateEnd(&stream);
    }
    return make_bytes(thread, output.bytes);
  }
};

struct Inflater {
  z_stream stream{};
  std::optional<std::string> dictionary;

  ~Inflater() { inflateEnd(&stream); }

  Status start(Thread& thread, std::optional<int> window_bits,
               const std::optional<Buffer>& preset) {
    const int code = inflateInit2(&stream, window_bits.value_or(MAX_WBITS));
    if (code != Z_OK) {
      return code == Z_MEM_ERROR ? no_memory(thread)
                                 : raise(thread, ValueError, "Invalid initialization option");
    }
    if (preset) {
      KR_TRY(check_dictionary_size(thread, *preset));
      dictionary = preset->bytes();
    }
    // A raw stream has no header in which to ask for its dictionary.
    return preset && window_bits.value_or(0) < 0 ? set_dictionary(thread) : Ok;
  }

  Status set_dictionary(Thread& thread) {
    const int code = inflateSetDictionary(&stream, zlib_data(*dictionary), dictionary->size());
    return code == Z_OK ? Ok : stream_error(thread, stream, code, "setting zdict");
  }

  Result<Output> run(Thread& thread, std::string_view& input, size_t limit) {
    return pump(stream, input, limit, [&](bool /*is_last*/) -> Result<Progress> {
      const int code = without_gil(thread, [&] { return inflate(&stream, Z_SYNC_FLUSH); });
      if (code == Z_NEED_DICT && dictionary) {
        KR_TRY(set_dictionary(thread));
        return Progress::kHasMore;
      }
      if (code != Z_OK && code != Z_BUF_ERROR && code != Z_STREAM_END) {
        return stream_error(thread, stream, code, "decompressing data");
      }
      return code == Z_STREAM_END ? Progress::kEnded : Progress::kGoesOn;
    });
  }
};

}  // namespace krait::compression
