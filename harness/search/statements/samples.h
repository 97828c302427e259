/* The inventor's draws of values, rows and predicates. The caller frees what these return.
 *
 * A column takes only a few values in a case, its *palette*. So files often have one value and
 * nulls, partitions get several files, and a predicate's value lies at the very edge of a file's
 * statistics.
 */
#pragma once

#include "search/statements/inventor.h"

/* One of the column's palette, which is drawn at its first use. */
cJSON *samples_draw_value(struct inventor *inventor, const char *column);

/* Whether adding to the column cannot overflow. */
bool samples_are_small(struct inventor *inventor, const char *column);

/* New rows, with no `key` or `write_id`. */
cJSON *samples_draw_rows(struct inventor *inventor, int count);

/* On the table's columns. With a `side`, it is a merge's condition on "source" or "target". */
cJSON *samples_draw_predicate(struct inventor *inventor, const char *side);

/* One that selects whole partitions of plain columns; NULL if the table has none. */
cJSON *samples_draw_partition_filter(struct inventor *inventor);
