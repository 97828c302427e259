/* What follows the load, in this order, by processes that are off the fault path. */
#pragma once

#include "runner/crew.h"

/* The auditor writes and then reads, each until it succeeds or the scenario's bound is up. */
bool audit_recovery(struct crew *crew, struct error *error);

/* Records the table's log and a read of each retained version. Coming last, the log holds every
 * version that anyone has seen. */
bool audit_table(struct crew *crew, struct error *error);
