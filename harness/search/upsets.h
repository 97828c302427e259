/* What can upset a job in lockstep around one trigger, besides a fault at one of its requests. */
#pragma once

#include "base/json.h"
#include "model/faults.h"
#include "model/role.h"

struct upset {
    const char *words; /* for the name of a cell; NULL ends a list */
    enum fault_family family;
    const char *name;
    enum role target;    /* or ROLE_NONE */
    int checkpoints;     /* of a mishap: to how many in a row it happens */
    int64_t parallelism; /* of a new job, or 0 */
    int weight;          /* how often a hunt draws it */
};

/* A mishap leaves work of a checkpoint pending. A restart then makes the sink restore that. */
extern const struct upset upset_mishaps[], upset_restarts[];

/* Whether a job driver with these capabilities can do it. */
bool upset_is_possible(const struct upset *upset, const cJSON *capabilities);

/* It has the job commit what is pending, so the next trigger may have nothing to send. */
bool upset_commits(const struct upset *upset);

/* An element of a scenario's "faults", with that window. The caller frees it. */
cJSON *upset_fault(const struct upset *upset, int64_t from, int64_t to);
