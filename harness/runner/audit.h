/* What follows the load, in this order, by processes that are off the fault path. */
#pragma once

#include "runner/runner.h"

/* A fresh client writes and then reads, each until it succeeds or the scenario's bound is up. */
bool audit_recovery(struct runner *runner, struct error *error);

/* Records the table's log and a read of each retained version. Coming last, the log holds every
 * version that anyone has seen. */
bool audit_table(struct runner *runner, struct error *error);

/* Has the inspector copy the table's files into `folder`, if it can. */
void audit_save_table(struct runner *runner, const char *folder);
