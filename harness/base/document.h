/* Scenario, stack, service, format and package files: finding them by name or path, `extends`,
 * and the files that they name. Every file is checked alone first, so an error names that file. */
#pragma once

#include "base/shape.h"

enum { DOCUMENT_FORMAT = 1, DOCUMENT_LIMIT_BYTES = 1 << 20 };

struct document_kind {
    const char *noun;   /* "stack" */
    const char *folder; /* of the bundled ones: "fixtures/stacks" */
    const struct shape *shape;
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

/* The bundled names, sorted. */
GPtrArray *document_list(const struct document_kind *kind);

/* The file with all that it extends and names, complete with defaults. `patch`, if not NULL, is a
 * JSON merge patch that is applied last. */
cJSON *document_load(const struct document_kind *kind, const char *path, const cJSON *patch,
                     struct error *error);
