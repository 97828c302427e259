/* One history holds the logs of all declared tables, and a record is about one of them. So every
 * check works on each table as on a case's only one.
 *
 * A further table's commits lie at positions far beyond the first's. Reads and maintenance are
 * noted with their table. A record sees only its own, through temporary tables that hide the stored
 * ones.
 */
#pragma once

#include "history/record.h"

/* Where the history keeps that position of that table's log. */
int64_t sink_logs_position(int sink, int64_t position);

/* For record_open, once it has the plan. Sets `sink_logs`. Returns true. */
bool sink_logs_narrow(struct record *record);
