/* What the drivers of a scripted case (scripted.h) serve: a table that only grows, a source, and a
 * job that copies the one into the other at each checkpoint. */
#pragma once

#include "system/driver/driver.h"

enum job_temper {
    JOB_SOUND,
    JOB_NEVER_STARTS,
    JOB_IDLES,             /* it says that it runs, and commits nothing */
    JOB_STUMBLES,          /* it fails over after each trigger, for no reason */
    JOB_CHOKES,            /* it fails over at its first record, for ever */
    JOB_NEVER_RECOVERS,    /* once its worker has died */
    JOB_FAILS_WITH_WORKER, /* for good, and says so */
};

struct lake;

struct lake *lake_new(enum job_temper temper);
void lake_free(struct lake *lake);

/* Does what any driver's call but "hello" asks. The reply has no id yet. */
struct reply *lake_serve(struct lake *lake, const cJSON *call, const GPtrArray *lines);

/* Lets the job go on, as far as its worker does. */
void lake_step(struct lake *lake, bool worker_runs);
