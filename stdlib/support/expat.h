// What `pyexpat` and `_elementtree` share in their use of the Expat library.
#pragma once

// Expat declares its limits on entities only for a program that says it expects DTD support.
#define XML_DTD

#include <dlfcn.h>
#include <expat.h>
#include <krait/system.h>

#include <array>
#include <string>

namespace krait::expat {

// Debian adds features under one version number, and the library may have been replaced since the
// build. So what is newer than Expat 2.5 is looked up by its name, and is null if it is missing.
template <class Setting>
auto find_setter(const char* name) {
  return reinterpret_cast<XML_Bool (*)(XML_Parser, Setting)>(dlsym(RTLD_DEFAULT, name));
}

// With deferral, a token that arrives in pieces is not parsed anew for each.
inline const auto kSetReparseDeferral = find_setter<XML_Bool>("XML_SetReparseDeferralEnabled");

inline void defer_reparsing(XML_Parser handle, bool is_on) {
  if (kSetReparseDeferral != nullptr) {
    kSetReparseDeferral(handle, is_on ? XML_TRUE : XML_FALSE);
  }
}

// An older Expat recurses for each entity within an entity. No symbol or version tells that, but
// the depth of the stack does, at the same text one entity further in.
inline bool recurses_into_entities() {
  static const bool kRecurses = [] {
    constexpr std::string_view kDocument =
        "<!DOCTYPE a [<!ENTITY b 'x'><!ENTITY c '&b;'>]><a>&b;&c;</a>";
    std::array<void*, 2> frames{};
    XML_Parser handle = XML_ParserCreate(nullptr);
    if (handle == nullptr) {
      return true;
    }
    XML_SetUserData(handle, &frames);
    XML_SetCharacterDataHandler(handle, [](void* data, const char* /*text*/, int /*size*/) {
      auto& seen = *static_cast<decltype(frames)*>(data);
      seen = {seen[1], __builtin_frame_address(0)};
    });
    XML_Parse(handle, kDocument.data(), kDocument.size(), 1);
    XML_ParserFree(handle);
    return frames[0] != frames[1];
  }();
  return kRecurses;
}

// Keeps such an Expat from overrunning the stack. It tells nobody as it goes deeper, but no entity
// can be inside itself, so the count of those that refer to others bounds the depth.
class EntityNesting {
 public:
  static bool may_refer(std::string_view value) {
    return value.find_first_of("&%") != std::string_view::npos;
  }

  Status add_entity(Thread& thread) {
    ++count_;
    return check_room(thread);
  }

  // A later piece of the document may be parsed with less stack, so call this before each.
  Status check_room(Thread& thread) const {
    constexpr size_t kBytesPerLevel = 768;  // about twice what a level takes
    KR_TRY(check_stack(thread));
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (here < thread.stack_limit + count_ * kBytesPerLevel) {
      return raise(thread, RecursionError,
                   "the document's {} entities may nest too deeply for this build of Expat, which "
                   "recurses into them: upgrade libexpat1",
                   count_);
    }
    return Ok;
  }

 private:
  size_t count_ = 0;
};

// False for an error in the document. Expat copies what it is given, so that comes in pieces.
inline bool parse_in_pieces(XML_Parser handle, std::string_view data, bool is_final) {
  constexpr size_t kLargestPiece = 1 << 20;
  bool is_sound = true;
  do {
    const std::string_view piece = data.substr(0, kLargestPiece);
    data.remove_prefix(piece.size());
    is_sound = XML_Parse(handle, piece.data(), static_cast<int>(piece.size()),
                         is_final && data.empty() ? 1 : 0) != XML_STATUS_ERROR;
  } while (is_sound && !data.empty());
  return is_sound;
}

// Null for None.
inline Result<const char*> optional_text(Thread& thread, Value value, const char* parameter) {
  if (value.is_absent_or_none()) {
    return nullptr;
  }
  if (!value.is_str()) {
    return raise(thread, TypeError, "{} must be str or None, not {!t}", parameter, value);
  }
  const std::string_view text = KR_TRY(str_text(thread, value));
  if (text.find('\0') != std::string_view::npos) {
    return raise(thread, ValueError, "embedded null character");
  }
  return text.data();
}

// Teaches Expat an encoding of one byte a character, from Python's codec of that name.
inline Status map_encoding(Thread& thread, const char* name, XML_Encoding& encoding) {
  std::string all_bytes;
  for (int byte = 0; byte <= UINT8_MAX; ++byte) {
    all_bytes += static_cast<char>(byte);
  }
  const Ref bytes = KR_TRY(make_bytes(thread, all_bytes));
  const Ref codec = KR_TRY(make_str(thread, name));
  const Ref text = KR_TRY(call_method(thread, "decode"_name, {bytes, codec, "replace"_name}));
  const KrCharacters characters = str_characters(text);
  if (characters.length != all_bytes.size() || characters.width > 2) {
    return raise(thread, ValueError, "multi-byte encodings are not supported");
  }
  for (size_t byte = 0; byte < characters.length; ++byte) {
    const int code = characters.width == 1 ? static_cast<const uint8_t*>(characters.data)[byte]
                                           : static_cast<const uint16_t*>(characters.data)[byte];
    encoding.map[byte] = code == 0xfffd ? -1 : code;
  }
  return Ok;
}

}  // namespace krait::expat
