/* The streaming jobs of a case, run through the operator's driver. While they are up, their status
 * is polled, and each change is recorded. Orders take effect over the next turns of the loop. */
#pragma once

#include "system/cluster/cluster.h"
#include "system/cluster/mishaps.h"

struct jobs *jobs_new(struct cluster *cluster);
void jobs_free(struct jobs *jobs); /* accepts NULL */

/* False if an order failed, or if the driver's reply lacks what was asked for. If the driver
 * refuses a job at its first start, the others are stopped, and the error is ERROR_UNSUPPORTED. */
bool jobs_step(struct jobs *jobs, struct error *error);

void jobs_start(struct jobs *jobs);
void jobs_stop(struct jobs *jobs); /* after one more status; a failure is only noted */

/* Stops each job with the call "savepoint", "abandon" or "drain". The next start goes on from
 * there. */
void jobs_suspend(struct jobs *jobs, const char *call);

/* Stops each job with one of those calls or with "stop", and starts it again, with `parallelism`
 * unless that is 0. */
void jobs_restart(struct jobs *jobs, const char *call, int64_t parallelism);

int jobs_count(const struct jobs *jobs);
bool jobs_are_busy(const struct jobs *jobs); /* with an order */
bool jobs_are_running(const struct jobs *jobs);
bool jobs_have_stopped(const struct jobs *jobs);
bool jobs_one_has_failed(const struct jobs *jobs); /* for good */
bool jobs_keep_failing(const struct jobs *jobs);   /* over, in lockstep, with no fault active */

/* The last exception that an engine reported, or else why it could not be asked. Borrowed. */
const char *jobs_trouble(const struct jobs *jobs);

/* Of a tracked job that runs: the offset up to which it has committed each log. Else NULL. */
const cJSON *jobs_committed(const struct jobs *jobs);

/* The rest is for lockstep, whose steps make calls of their own while the operator is free. */

/* Has a task of each job in lockstep fail. */
void jobs_fail_over(struct jobs *jobs);

cJSON *jobs_new_call(const struct jobs *jobs, int index, const char *name);

/* Takes in a reply that has the status of that job, or else an error. */
bool jobs_note_status(struct jobs *jobs, int index, const struct reply *reply, struct error *error);

struct mishaps *jobs_mishaps(struct jobs *jobs);
