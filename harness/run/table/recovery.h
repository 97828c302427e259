/* What a client off the fault path does to show that the table works again. */
#pragma once

#include "run/table/table_load.h"

/* The auditor makes each call for the first time, which is slow in a JVM. So it may take this many
 * times as long as another client did, whatever the bound. */
enum { RECOVERY_SLOWER_BY = 3 };

/* Repeats one operation until it succeeds or `recovery_ms` have passed, and tries at least once. */
bool recovery_insist(struct table_load *table_load, struct plan_op op, struct error *error);

/* The same, but for `least_ms` if that is longer. */
bool recovery_insist_for(struct table_load *table_load, struct plan_op op, int64_t least_ms,
                         struct error *error);

/* The `recover` of a table case: insists on an append, and then on a read. */
bool recovery_write_and_read(void *context, bool *is_wedged, struct error *error);
