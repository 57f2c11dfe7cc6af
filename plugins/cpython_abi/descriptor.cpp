#include "descriptor.h"

KR_EXPORT const KrPlugin krait_plugin = krait_describe_cpython_abi();
