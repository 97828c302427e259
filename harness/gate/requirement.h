/* --require: every case of a suite must be in the report, for each run of that suite. */
#pragma once

#include "base/json.h"

/* Fails if the suite or one of the `stacks` cannot be loaded. */
bool requirement_check_input(const char *suite, const GPtrArray *stacks, struct error *error);

/* Lists what the summary lacks under "missing", and makes its verdict at least inconclusive. The
 * suite must also have run on each of `stacks`, which are names or files. */
bool requirement_apply(cJSON *summary, const char *suite, const GPtrArray *stacks,
                       struct error *error);
