/* The result of several cases. */
#pragma once

#include "reports/result.h"

/* `suite` is suite.json. */
cJSON *summary_new(const cJSON *suite);

/* Adds a case. `listed` is its entry in suite.json: folder, name, stack and perhaps expect.
 * `result` is NULL if it has none, and `trouble` then says why: NULL if it never ran.
 * Returns the case's entry in the summary, whose `outcome` is what counts towards the verdict. */
const cJSON *summary_add(cJSON *summary, const cJSON *listed, const cJSON *result,
                         const char *trouble);

/* Call it after the last case. */
void summary_finish(cJSON *summary);

int64_t summary_count(const cJSON *summary, const char *outcome); /* of cases */
