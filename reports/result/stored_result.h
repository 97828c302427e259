/* What is read back from a result.json, which may be of any release and damaged in any way. Its
 * verdicts are not: a case is always judged again. */
#pragma once

#include "base/json.h"

struct stored_case {
    const char *folder;
    const char *plan_digest; /* may be NULL */
    bool is_complete;
    bool had_folder; /* it began, so that its run made one */
};

struct stored_result {
    const char *lakequake, *history_digest; /* each may be NULL */
    bool is_report;                         /* `lakequake report` wrote it */
    bool is_sound;                          /* as a summary: nothing below had to be left out */
    GArray *cases;
    GPtrArray *findings; /* with their names, kinds and cases */
    GPtrArray *causes;   /* the same; NULL if it has no such list */
    GArray *anomalies;   /* struct anomaly_names, of those findings */
    GPtrArray *gaps;     /* with their names */
    GPtrArray *builds;   /* with their stacks and versions */
    GPtrArray *damaged;
    GPtrArray *texts;
};

struct stored_result *stored_result_from_json(const cJSON *json);
void stored_result_free(struct stored_result *stored);

typedef struct stored_result stored_result_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored_result_t, stored_result_free)
