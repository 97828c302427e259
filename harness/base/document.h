/* Scenario, stack, service, format and package files: finding them by name or path, `extends`,
 * and the files that they name. Every file is checked alone first, so an error names that file. */
#pragma once

#include "base/shape.h"

enum { DOCUMENT_FORMAT = 1, DOCUMENT_LIMIT_BYTES = 1 << 20 };

struct document_kind {
    const char *noun;   /* "stack" */
    const char *folder; /* of the bundled ones: "fixtures/stacks"; NULL if they are no files */
    const struct shape *shape;
    const char *key;      /* under which a library has the bundled ones then */
    const char *base_key; /* a file with this key is a patch to a library's base */
};

/* Bundled documents that are not files. */
struct document_library {
    const cJSON *named; /* by their kind's key, and then by name */
    const cJSON *base;  /* what the file extends in the end, or NULL */
};

/* The members that every document has. */
/* clang-format off */
#define DOCUMENT_MEMBERS \
    {.name = "format", .type = SHAPE_INT, .fallback = "1", .min = 1, .max = DOCUMENT_FORMAT}, \
    {.name = "extends", .type = SHAPE_TEXT}, \
    {.name = "about", .type = SHAPE_TEXT}
/* clang-format on */

/* The path of `reference`: a file, relative to `folder` (NULL for the working directory), or a
 * bundled name. The caller frees it. */
char *document_find(const struct document_kind *kind, const char *reference, const char *folder,
                    struct error *error);

/* What a run calls the document at `path`: its bundled name, or its file name without ".json". */
char *document_name(const struct document_kind *kind, const char *path);

/* The names of the documents that the one at `path` extends, the nearest first. It has loaded. */
GPtrArray *document_ancestors(const struct document_kind *kind, const char *path);

/* The bundled names, sorted. */
GPtrArray *document_list(const struct document_kind *kind);

/* The file with all that it extends and names, complete with defaults. `patch`, if not NULL, is a
 * JSON merge patch that is applied last. */
cJSON *document_load(const struct document_kind *kind, const char *path, const cJSON *patch,
                     struct error *error);

/* The same, with the names and the base of a library. */
cJSON *document_load_from(const struct document_library *library, const struct document_kind *kind,
                          const char *path, struct error *error);

/* One of the library's own, complete likewise. */
cJSON *document_load_named(const struct document_library *library, const struct document_kind *kind,
                           const char *name, struct error *error);

/* The library's base with nothing laid over it, complete likewise. */
cJSON *document_load_base(const struct document_library *library, const struct document_kind *kind,
                          struct error *error);

/* The one file, checked alone. What it extends and names is not read. */
cJSON *document_read(const struct document_kind *kind, const char *path, struct error *error);

/* The file with all that it extends, but the names in it are still names. `base_folder` gets that
 * of the file whose `base_key` counts, or NULL, for the caller to free. */
cJSON *document_preview(const struct document_kind *kind, const char *path, char **base_folder,
                        struct error *error);
