/* What the operator does to a stream's jobs in lockstep. Each step goes through the jobs in turn:
 *
 *   settle   asks until the job runs, has taken in every record, and has nothing under way
 *   trigger  has it take one checkpoint, lets it settle, and in the end looks at the table */
#pragma once

#include "run/stream/feed.h"

/* The capability of a driver that can only let its job go, and stop it again. */
#define JOB_OWN_TIMER "own-timer"

struct job_steps;

/* Borrows all three. */
struct job_steps *job_steps_new(struct runner *runner, const struct feed *feed,
                                struct watch *watch);
void job_steps_free(struct job_steps *steps);

/* Each begins a step, while there is none. A trigger is recorded as the operation `op`. */
void job_steps_settle(struct job_steps *steps);
void job_steps_trigger(struct job_steps *steps, int64_t op);

bool job_steps_collect(struct job_steps *steps, struct error *error);
void job_steps_dispatch(struct job_steps *steps);

/* Ends the step as soon as its call has. From then on, a job settles without the records. */
void job_steps_give_up(struct job_steps *steps);

bool job_steps_are_busy(const struct job_steps *steps);
