// The plugin is two files. CPython's symbols must be global, and `krait_plugin` must not be, or it
// would hide that of every later plugin. So the plugin has the descriptor, and a library the rest.
#pragma once

#include <krait/abi/plugin.h>

KR_EXPORT KrPlugin krait_describe_cpython_abi();
