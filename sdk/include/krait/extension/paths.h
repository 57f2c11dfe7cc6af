// std::filesystem::path: from what `os.fspath` takes, and to a `pathlib.Path`.
#pragma once

#include <krait/extension/any.h>

#include <filesystem>

namespace krait::detail {

template <>
struct DefaultCast<std::filesystem::path> {
  static std::string name() { return "str, bytes or os.PathLike"; }

  static std::string annotation(Flow flow) {
    return flow == Flow::kToPython ? "pathlib.Path"
                                   : "str | bytes | os.PathLike[str] | os.PathLike[bytes]";
  }

  static std::optional<std::filesystem::path> from_python(Thread& thread, Value value) {
    if (!value.is_str() && !value.is_bytes() && !has_special(thread, value, "__fspath__"_name)) {
      return std::nullopt;
    }
    const std::string bytes = import("os").attribute("fsencode")(value).to<ByteString>();
    if (bytes.find('\0') != std::string::npos) {
      throw CastError(ValueError, "must not hold a null character");
    }
    return bytes;
  }

  static Ref to_python(Thread& /*thread*/, const std::filesystem::path& path) {
    const Any text = import("os").attribute("fsdecode")(ByteString{path.native()});
    return import("pathlib").attribute("Path")(text);
  }
};

}  // namespace krait::detail
