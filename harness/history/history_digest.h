/* What two runs of an exact case have in common: operations, outcomes, what reads saw and the order
 * of commits. It has no times, files or version ids. */
#pragma once

#include "history/stream_record.h"

/* Hex digits, which the caller frees. `stream` is NULL for a table case. */
char *history_digest(const struct record *record, const struct stream_record *stream,
                     const GPtrArray *further);
