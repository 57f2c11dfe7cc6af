/* What a plugin exports, and what the core offers it. Nothing here knows of Python.
 *
 * Tables and structs grow at the end, and carry their size. A break is a last resort: it takes a
 * new revision, which replaces the old one, and a plugin that needs the old one is refused by name.
 */
#ifndef KRAIT_ABI_PLUGIN_H
#define KRAIT_ABI_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KR_ABI_VERSION 1

/* The first member of every service table. */
typedef struct KrService {
  const char* id;
  uint32_t revision;
  uint32_t size; /* of the whole table, in bytes */
} KrService;

/* A service that a plugin cannot work without. */
typedef struct KrRequirement {
  KrService service;            /* `size` is the smallest table that will do */
  const char* default_provider; /* the plugin to load, unless the frontend chose another */
  const void** table;           /* the core stores the provider's table here before `connect` */
} KrRequirement;

typedef enum KrLogLevel {
  KR_LOG_TRACE,
  KR_LOG_DEBUG,
  KR_LOG_INFO,
  KR_LOG_WARNING,
  KR_LOG_ERROR,
  KR_LOG_OFF
} KrLogLevel;

typedef struct KrPlugin KrPlugin;

/* The core's side of the handshake. It lives as long as the process, and so do loaded plugins.
 * Only `log` may be called from two threads at once. */
typedef struct KrHost {
  uint32_t size;

  /* Writes a line to stderr, if the level is high enough. */
  void (*log)(KrLogLevel level, const char* plugin, const char* message);

  /* Loads and connects a plugin and all that it requires, once. A `name` with a slash is a file;
   * any other is NAME.so on the plugin path. Returns null on failure: see `last_error`. */
  const KrPlugin* (*load)(const char* name);

  /* The table that `provider` (as for `load`) offers for `wanted`, at least `wanted->size` bytes
   * long. Returns null on failure: see `last_error`. */
  const void* (*find_service)(const char* provider, const KrService* wanted);

  /* Why the last call failed, naming the file and the cause. Valid until the next call. */
  const char* (*last_error)(void);

  /* The provider that the frontend chose for a service; or else `fallback`. */
  const char* (*provider_of)(const char* service_id, const char* fallback);

  /* Visits, in order of name, the file that `load` would pick for each name on the plugin path. It
   * opens none of them. The strings last until `visit` returns. */
  void (*list_files)(void (*visit)(const char* name, const char* file, void* context),
                     void* context);

  /* Visits each plugin that has been loaded, oldest first. `visit` must not load another. */
  void (*list_loaded)(void (*visit)(const KrPlugin* plugin, const char* file, void* context),
                      void* context);
} KrHost;

/* The descriptor: a plugin's one exported symbol, `krait_plugin`. It reaches at least to the end of
 * `connect`. Any later member is optional, and is read only if `size` covers it. */
struct KrPlugin {
  uint32_t abi_version; /* KR_ABI_VERSION */
  uint32_t size;        /* of this struct */
  const char* name;
  const char* version;

  /* Zero for a plugin that uses the SDK alone. Plugins that share private layouts name them here,
   * and the core refuses to load two that disagree. */
  uint64_t layout_id;

  const KrService* const* provided;
  size_t provided_count;
  const KrRequirement* required;
  size_t required_count;

  /* Optional. Called once, when every requirement is filled in. Services may need each other, so
   * it must not call them yet. */
  void (*connect)(const KrHost* host);
};

#ifdef __cplusplus
#define KR_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define KR_EXPORT __attribute__((visibility("default")))
#endif

#endif
