/* A stored violation that shrink and bisect try to bring back. */
#pragma once

#include "plan/plan.h"

struct quarry {
    const char *folder; /* borrowed */
    struct plan *plan;
    cJSON *result;
    cJSON *kinds; /* of anomaly */
};

/* `kinds` are those to look for; with none, all that the case has. Close it after a failure too. */
bool quarry_open(struct quarry *quarry, const char *folder, const GPtrArray *kinds,
                 struct error *error);
void quarry_close(struct quarry *quarry);

typedef struct quarry quarry_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(quarry_t, quarry_close)

/* How many of the kinds `result` has. It may be NULL. */
int quarry_count_shown(const struct quarry *quarry, const cJSON *result);
