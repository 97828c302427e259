/* Runs the "expect" queries of declared sinks in SQLite. */
#pragma once

#include "base/json.h"

struct transform;

/* Borrows resolved tables (schema.h). A query that cannot be run is an input error. */
struct transform *transform_open(const cJSON *tables, struct error *error);
void transform_close(struct transform *transform); /* accepts NULL */

typedef struct transform transform_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(transform_t, transform_close)

void transform_clear(struct transform *transform); /* empties every source */

/* Adds a row, which is a line of JSON, to the source with that index. If the source has changes,
 * the row replaces the one with its key, or only `removes` that. */
void transform_apply(struct transform *transform, int source, const char *row, bool removes);

/* What the "expect" of the sink with that index then gives, spelled as in spelling.h, for the
 * caller to free. */
GPtrArray *transform_run(struct transform *transform, int sink, struct error *error);
