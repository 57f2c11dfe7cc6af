/* Unicode 16.0's character names and normalization forms. The tables are large and few programs
 * need them, so ask the host for this service at the first need. Any thread may call it. */
#ifndef KRAIT_ABI_UNICODE_H
#define KRAIT_ABI_UNICODE_H

#include <krait/abi/plugin.h>

/* Enough bytes for any name and its terminator. */
#define KR_UNICODE_NAME_CAPACITY 128

typedef enum KrNormalForm { KR_NFC, KR_NFD, KR_NFKC, KR_NFKD } KrNormalForm;

typedef struct KrUnicodeService {
  KrService service;

  /* The character that has this name or alias, in upper or lower case, or -1 if there is none. */
  int32_t (*character_named)(const char* name, size_t length);

  /* Writes the character's name, in ASCII and terminated, and returns its length: zero if it has
   * no name. `buffer` holds KR_UNICODE_NAME_CAPACITY bytes. */
  size_t (*name_of)(uint32_t character, char* buffer);

  /* Returns the length of the normalized text, or SIZE_MAX if memory runs out. The text is written
   * to `result` only if it fits in `capacity` characters; if not, call again with more room. */
  size_t (*normalize)(KrNormalForm form, const uint32_t* text, size_t length, uint32_t* result,
                      size_t capacity);
} KrUnicodeService;

#define KR_UNICODE_SERVICE \
  { "unicode", 1, sizeof(KrUnicodeService) }

#endif
