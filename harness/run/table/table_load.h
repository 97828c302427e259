/* The load of a table case: actors that write and read through the table's own library. */
#pragma once

#include "run/actor.h"
#include "run/runner.h"
#include "run/schedule.h"
#include "run/table/recorder.h"

struct table_load {
    struct runner *runner;
    struct schedule *schedule;
    GPtrArray *actors; /* in the plan's order */
    struct actor *auditor;
    GPtrArray *known_versions;
    struct lockstep *lockstep; /* NULL if the actors run freely */
    struct recorder recorder;
    bool has_recovered; /* a write and a read succeeded after the faults */
};

/* These are members of struct case_kind (run/course.h). Their context is a struct table_load. */
void *table_load_open(struct runner *runner);
void table_load_close(void *context);
bool table_load_collect(void *context, struct frontier *frontier, struct error *error);
bool table_load_dispatch(void *context, struct error *error);
void table_load_begin(void *context);
bool table_load_has_ended(const void *context);
void table_load_end(void *context);

/* Runs one operation to its end. Its outcome is then in the actor. */
bool table_load_perform(struct table_load *table_load, struct actor *actor,
                        const struct plan_op *op, struct error *error);

/* The same for one that is not in the plan. It gets its id and its actor here. */
bool table_load_perform_extra(struct table_load *table_load, struct actor *actor, struct plan_op op,
                              struct error *error);

/* Whether a fault can have left something broken behind: one on a service or on a client that
 * writes. A missed deadline is then an outcome, and no error of the driver. */
bool table_load_may_be_wedged(const struct table_load *table_load);
