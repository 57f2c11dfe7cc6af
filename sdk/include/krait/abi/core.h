/* What libkrait offers a frontend. Plugins do not link to it: they receive the `KrHost`.
 *
 * Call these from one thread at a time. Strings passed in are copied. */
#ifndef KRAIT_ABI_CORE_H
#define KRAIT_ABI_CORE_H

#include <krait/abi/plugin.h>

/* The process's one host. Never null. */
KR_EXPORT const KrHost* kr_host(void);

/* The file of libkrait itself, which is in PREFIX/lib. It lasts as long as the process. */
KR_EXPORT const char* kr_library_file(void);

/* Appends a folder to the plugin path, which starts empty. The first match on the path wins. */
KR_EXPORT void kr_add_plugin_folder(const char* folder);

/* Messages below `level` are dropped, and the rest go to stderr. It starts at KR_LOG_WARNING. */
KR_EXPORT void kr_set_log_level(KrLogLevel level);

/* Plugins loaded from now on get this service from `provider` (a name or a file, as for
 * `KrHost.load`), whatever their default is. The provider itself still gets its default, so it can
 * wrap that. A provider that is unusable makes the later load fail. */
KR_EXPORT void kr_choose_provider(const char* service_id, const char* provider);

/* Opens and checks a plugin (a name or a file), without connecting it or loading what it requires,
 * so its services must not be called. Returns null on failure: see `KrHost.last_error`. */
KR_EXPORT const KrPlugin* kr_inspect_plugin(const char* name);

#endif
