/* The per-user package cache. Each folder is named by a hash of what goes into it, so versions live
 * side by side and a finished folder changes only to be mended. system/installer fills them. */
#pragma once

#include "base/json.h"
#include "spec/cache/root.h"

/* The versions that a folder holds. A folder that has this file is finished. */
#define CACHE_MARKER "installed.json"

/* In a folder of modules: their classes once more. A JVM archives only classes from jars. */
#define CACHE_MODULES_JAR "classes.jar"

enum cache_content {
    CACHE_JDK,
    CACHE_PACKAGES,
    CACHE_MODULES, /* their classes, compiled against the packages */
};

struct cache_entry {
    enum cache_content content;
    char *folder;
    cJSON *request; /* for fixtures/packages/install.py */
};

/* The array of struct cache_entry that `program` needs, each after those that it is made from. */
GArray *cache_entries(const cJSON *program, struct error *error);

/* The folder that a request would go to now. The caller frees it. */
char *cache_folder_of_request(const cJSON *request, struct error *error);

/* Sets ${packages}, ${classpath} and ${java}, and the versions and variables of its packages. */
bool cache_set_variables(const cJSON *program, cJSON *variables, struct error *error);

bool cache_is_finished(const char *folder);

/* For a finished folder with an inventory. On failure, `damage` says what it has lost. */
bool cache_is_whole(const char *folder, struct error *damage);

bool cache_has_stack(const cJSON *stack);
