// The services behind StrBuilder.
#include <krait/utf8.h>

#include "text/str.h"

namespace krait {
namespace {

TextView content_of(const KrStrBuilder& builder) {
  return builder.length != 0 ? TextView(builder.data, builder.length, builder.width) : TextView();
}

[[gnu::noinline]] void append_converting(KrStrBuilder* builder, TextView text) {
  const uint32_t width =
      text.width <= builder->width ? builder->width : width_for(text.combined_bits());
  if (grow_str_builder(builder, text.length, width)) {
    text.copy_to(builder->data + builder->length * builder->width, builder->width);
    builder->length += text.length;
  }
}

}  // namespace

bool grow_str_builder(KrStrBuilder* builder, size_t count, uint32_t width) {
  width = std::max(width, builder->width);
  size_t capacity = builder->capacity;
  if (count > capacity - builder->length) {
    capacity = std::max(builder->length + count, capacity * 2);
  } else if (width == builder->width) {
    return true;
  }
  const bool is_hopeless = builder->has_failed || count > kLongestText;
  void* data = is_hopeless ? nullptr : allocate_plain_memory(capacity * width);
  if (data == nullptr) {
    builder->has_failed = true;
    return false;
  }
  content_of(*builder).copy_to(data, width);
  free_str_builder(builder);
  *builder = {static_cast<char*>(data), builder->length, capacity, width, /*has_grown=*/true};
  return true;
}

void str_builder_append_text(KrStrBuilder* builder, std::string_view text) {
  while (!text.empty()) {
    const size_t plain = ascii_prefix_length(text);
    str_builder_append_characters(builder, {text.data(), plain, 1});
    text.remove_prefix(plain);
    if (!text.empty()) {
      const Utf8Sequence sequence = read_utf8(text);
      const bool is_valid = sequence.problem == nullptr;
      const uint32_t character =
          is_valid ? sequence.character : 0xDC00 + static_cast<uint8_t>(text[0]);
      if (grow_str_builder(builder, 1, width_for(character))) {
        store_character(builder->data, builder->width, builder->length++, character);
      }
      text.remove_prefix(is_valid ? sequence.size : 1);
    }
  }
}

void str_builder_append_characters(KrStrBuilder* builder, KrCharacters characters) {
  if (characters.width != builder->width || characters.length > builder->capacity - builder->length)
      [[unlikely]] {
    return append_converting(builder, characters);
  }
  char* const end = builder->data + builder->length * builder->width;
  builder->length += characters.length;
  std::memcpy(end, characters.data, characters.length * characters.width);
}

Ref finish_str_builder(Thread& thread, const KrStrBuilder* builder) {
  return builder->has_failed ? no_memory(thread) : str_from_view(thread, content_of(*builder));
}

void free_str_builder(KrStrBuilder* builder) {
  if (builder->has_grown) {
    free_memory(builder->data);
  }
}

}  // namespace krait
