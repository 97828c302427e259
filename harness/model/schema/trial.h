/* Declared tables are tried on sample records, so that a wrong "expect" starts nothing. */
#pragma once

#include "base/json.h"

/* Completes a declaration that fits schema_members: it gets the user's own records, and
 * "stateful" if its rows cannot be traced. An input error names the place that is wrong. */
bool trial_complete(cJSON *declared, struct error *error);

/* Whether resolved tables can be used at all. A stored plan needs no more than this. */
bool trial_check(const cJSON *tables, struct error *error);
