/* What a client off the fault path does to show that the table works again. */
#pragma once

#include "run/table/table_load.h"

/* Repeats one operation until it succeeds or `recovery_ms` have passed, and tries at least once. */
bool recovery_insist(struct table_load *table_load, struct plan_op op, struct error *error);

/* The same, but for `least_ms` if that is longer. */
bool recovery_insist_for(struct table_load *table_load, struct plan_op op, int64_t least_ms,
                         struct error *error);

/* The `recover` of a table case: insists on an append, and then on a read. */
bool recovery_write_and_read(void *context, bool *is_wedged, struct error *error);
