/* What the inspector does for a case, off the fault path. */
#pragma once

#include "run/runner.h"

/* Records the table's log, and adds the versions that can be read to `retained`, oldest first.
 * Where faults have left the stack `wedged`, a failure is the stack's, and leaves no log. */
bool inspection_read_log(struct runner *runner, int sink, bool wedged, GPtrArray *retained,
                         struct error *error);

/* Has the inspector copy the files of the case's tables into its folder, if it can. */
void inspection_save_tables(struct runner *runner, const char *case_folder);

/* Records the extra columns that the auditor finds in the end, if the schema changes at all. */
bool inspection_read_columns(struct runner *runner, struct error *error);
