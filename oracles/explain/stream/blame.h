/* Which operation a wrong row of a stateful job is put down to. Through it, a finding names a
 * fault.
 */
#pragma once

#include "oracles/expected/inquiry.h"

/* The batch that the job was committing, or the maintenance, when it made that version. */
const struct operation *blame_version(const struct inquiry *inquiry, int position);

/* That of the version from which on the table has had that row. */
const struct operation *blame_row(const struct inquiry *inquiry, int64_t id);

/* No version shows a row that never came. It goes to the batch that was on its way at the first
 * fault. NULL if there was none. */
const struct operation *blame_absence(const struct inquiry *inquiry);
