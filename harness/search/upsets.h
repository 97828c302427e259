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
    bool meets_batches;  /* of a mishap: it must begin before the batches of its checkpoint */
    const char *keys;    /* of a mode: those that it sets under "stream", as json_literal takes */
};

/* A mishap leaves work of a checkpoint pending. A restart then makes the sink restore that. The
 * first restart is the failover. A mode is no fault: its name is a capability of the driver. */
extern const struct upset upset_mishaps[], upset_restarts[], upset_modes[];

/* Whether a job driver with these capabilities can do it. */
bool upset_is_possible(const struct upset *upset, const cJSON *capabilities);

/* It has the job commit what is pending, so the next trigger may have nothing to send. */
bool upset_commits(const struct upset *upset);

/* A new job goes on from the last checkpoint, and finds its commits pending. */
bool upset_resumes(const struct upset *upset);

void upset_set_mode(const struct upset *mode, cJSON *scenario);

/* An element of a scenario's "faults", with that window. The caller frees it. */
cJSON *upset_fault(const struct upset *upset, int64_t from, int64_t to);
