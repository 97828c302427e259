/* The per-user package cache. Each set of packages has a folder named by a hash of its content,
 * so versions live side by side and a finished folder never changes. */
#pragma once

#include "base/json.h"

/* $LAKEQUAKE_CACHE, else lakequake/ in the user's cache folder. The caller frees it. */
char *cache_root(void);

/* Where the packages of `program` are or will be; "" if it has none. The caller frees it. */
char *cache_folder(const cJSON *program, struct error *error);

bool cache_has_stack(const cJSON *stack);

/* Installs what the stack lacks, and returns every installed version by set of packages. Safe
 * beside another install. After a failure or a kill, the next call starts that folder afresh. */
cJSON *cache_install_stack(const cJSON *stack, struct error *error);
