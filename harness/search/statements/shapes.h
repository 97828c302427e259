/* The inventor's draws of a table's shape. The caller frees what these return. */
#pragma once

#include "search/statements/inventor.h"

/* A scenario's "table", with the keys that `given` lacks. NULL if the columns that it gives are
 * wrong.
 */
cJSON *shapes_draw_table(struct inventor *inventor, const cJSON *given, struct error *error);

char *shapes_draw_type(struct inventor *inventor);

/* A name that no column of the case has had; NULL if all are taken. Borrowed. */
const char *shapes_draw_name(struct inventor *inventor, const cJSON *taken);

/* Lists of texts, for the `columns` that are members of that object and have these `types`. */
cJSON *shapes_draw_partitioning(struct inventor *inventor, const cJSON *types,
                                const cJSON *columns);
cJSON *shapes_draw_order(struct inventor *inventor, const cJSON *types, const cJSON *columns);

/* Some of the stack's variations of calls, each with one "value". */
cJSON *shapes_draw_options(struct inventor *inventor);
