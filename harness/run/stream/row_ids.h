/* Gives ids to the rows that are read from a stateful job's sinks, so that answers can be stored
 * and compared like those of any stream. Rows that are spelled alike have the same id, but a second
 * copy within one answer has another. */
#pragma once

#include "system/cluster/cluster.h"

struct row_ids *row_ids_new(void);
void row_ids_free(struct row_ids *ids); /* accepts NULL */

/* The id of a driver's line, or ROW_NULL if none is left. The history gets each new one. `copies`
 * is a table of pointers that was empty when the answer began. */
int64_t row_ids_take(struct row_ids *ids, const struct cluster *cluster, int sink, const char *line,
                     GHashTable *copies);

bool row_ids_are_used_up(const struct row_ids *ids); /* accepts NULL */
