#include <iterator>

#include "krait/abi/unicode.h"
#include "names.h"
#include "normalization.h"

namespace {

constexpr KrUnicodeService kService = {
    .service = KR_UNICODE_SERVICE,
    .character_named = krait::unicode::character_named,
    .name_of = krait::unicode::name_of,
    .normalize = krait::unicode::normalize,
};

constexpr const KrService* kProvided[] = {&kService.service};

}  // namespace

KR_EXPORT const KrPlugin krait_plugin = {
    .abi_version = KR_ABI_VERSION,
    .size = sizeof(KrPlugin),
    .name = "unicode",
    .version = KRAIT_VERSION,
    .provided = kProvided,
    .provided_count = std::size(kProvided),
};
