/* Accepted findings: a file in the user's repository that lists the signatures which stay in a
 * report and do not fail it. docs/ci.md describes it. */
#pragma once

#include "base/json.h"

#define ACCEPTED_DEFAULT_PATH "lakequake-accepted.json"

cJSON *accepted_new(void);
cJSON *accepted_read(const char *path, struct error *error);

/* Adds a finding of a summary. False if it was there already, and then nothing changes. */
bool accepted_add(cJSON *file, const cJSON *finding, const char *reason);

/* The `entries` below are the file's "accepted", or NULL. */

/* What a violation with no other findings than these counts as: "accepted", or "inconclusive" with
 * a further one of `reasons` if it could not have passed either. NULL for any other result. */
const char *accepted_outcome(const cJSON *entries, const cJSON *result, cJSON *reasons);

/* Gives the findings and anomalies of `result`, of one case or of several, their reasons, and notes
 * each entry that did not occur although its stack ran. The verdict of one case follows its
 * outcome. */
void accepted_apply(const cJSON *entries, cJSON *result);
