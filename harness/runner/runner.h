/* The runner: one event loop, no threads, and all the policy of a case.
 *
 * Nothing here waits on a child. A phase is plain sequential code that turns the loop until its
 * condition holds, and each turn lets nodes, faults and actors take the steps that became possible.
 */
#pragma once

#include "faults/faults.h"
#include "runner/actor.h"
#include "runner/schedule.h"

struct runner {
    struct site site;
    struct faults *faults;
    struct schedule *schedule;
    struct event *tick;
    GPtrArray *actors; /* in the plan's order */
    struct actor *auditor;
    GPtrArray *known_versions;
    enum phase phase;
    int64_t next_id; /* for the operations that the runner adds to the plan's */
    int64_t writes[OUTCOME_UNKNOWN + 1];
    int64_t reads_ok;
};

/* The caller has filled in the site's given members but `base`. Close it after a failure too. */
bool runner_open(struct runner *runner, const struct machine *machine, struct error *error);
void runner_close(struct runner *runner);

void runner_enter(struct runner *runner, enum phase phase);

/* Waits for one event, at most a few milliseconds, and takes every step that is possible. */
bool runner_turn(struct runner *runner, struct error *error);

/* Turns until every wanted node is ready. */
bool runner_await_nodes(struct runner *runner, struct error *error);

/* Runs one operation to its end. Its outcome is then in the actor. */
bool runner_perform(struct runner *runner, struct actor *actor, const struct plan_op *op,
                    struct error *error);

/* The same for one that is not in the plan: a read, a time travel to `version`, or an append of one
 * row. */
bool runner_perform_extra(struct runner *runner, struct actor *actor, enum op_kind kind,
                          const char *version, struct error *error);

/* One call about the table to a ready node, outside any operation. Takes `call`. NULL only if the
 * case cannot go on. */
struct reply *runner_call(struct runner *runner, struct node *node, cJSON *call, int64_t timeout_ms,
                          struct error *error);
