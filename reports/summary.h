/* The result of several cases. */
#pragma once

#include "reports/result.h"

cJSON *summary_new(const char *name, const char *seed);

/* Adds a case. `listed` is its entry in suite.json: folder, name, stack and perhaps expect.
 * `result` is NULL if it has none, and `trouble` then says why: NULL if it never ran.
 * Returns the case's entry in the summary, whose `outcome` is what counts towards the verdict. */
const cJSON *summary_add(cJSON *summary, const cJSON *listed, const cJSON *result,
                         const char *trouble);
