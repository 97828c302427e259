/* The runner: one event loop, no threads, and all the policy of a case.
 *
 * Nothing here waits on a child. A phase is plain sequential code that turns the loop until its
 * condition holds, and each turn lets nodes, faults and the load take the steps that became
 * possible. course.h has the phases. */
#pragma once

#include "history/record.h"
#include "run/faults/faults.h"
#include "system/cluster/jobs.h"

struct load {
    void *context;
    /* Takes in replies, and says how far the operations have come. */
    bool (*collect)(void *context, struct frontier *frontier, struct error *error);
    /* Begins the operations that may begin, once the faults have moved. */
    bool (*dispatch)(void *context, struct error *error);
};

struct runner {
    struct cluster cluster;
    struct event *tick;
    /* Given by the caller, since the oracles are a layer above: the signatures of their findings
     * in the history so far. */
    GPtrArray *(*judge)(const struct record *record, struct error *error);
    /* Given too, or NULL. Engines that wait need not read a table for these findings, and add those
     * that they read one for. */
    GPtrArray *read_findings;
    cJSON *references; /* what earlier cases' reference runs gave: see stream/reference.c */

    /* Of the current case. */
    struct jobs *jobs; /* NULL unless it is a stream */
    struct faults *faults;
    struct load load;
    enum phase phase;
    int64_t phase_us;  /* when it began */
    int64_t set_up_ms; /* what the drivers' first calls took, once they had started */
    bool is_abandoned; /* the load got stuck */
    int64_t next_id;   /* for the operations that the runner adds to the plan's */
    int64_t writes[OUTCOME_UNKNOWN + 1];
    int64_t reads_ok;
};

/* The caller has filled in the given members but the cluster's `base`. Close it after a failure
 * too. */
bool runner_open(struct runner *runner, struct error *error);
void runner_close(struct runner *runner);

/* Call it once the cluster has turned to the case, and end that before its plan is freed. */
void runner_begin_case(struct runner *runner, const struct machine *machine);
void runner_end_case(struct runner *runner);

void runner_enter(struct runner *runner, enum phase phase);

/* Heals every fault at once, and starts no other. The load must begin nothing more. */
void runner_abandon_load(struct runner *runner, const char *reason);

/* Waits for one event, at most a few milliseconds, and takes every step that is possible. */
bool runner_turn(struct runner *runner, struct error *error);

/* Turns for that long. */
bool runner_rest(struct runner *runner, int64_t duration_ms, struct error *error);

/* Turns until every wanted node is ready. */
bool runner_await_nodes(struct runner *runner, struct error *error);

/* The same, and first wants each node that the case involves. */
bool runner_start_nodes(struct runner *runner, struct error *error);

/* Judges the history as if the case had ended here, since some checks wait for that. The caller
 * frees the signatures. */
GPtrArray *runner_list_findings(struct runner *runner, struct error *error);

/* Turns until the node's call has its reply. NULL only if the case cannot go on. */
struct reply *runner_await_reply(struct runner *runner, struct node *node, struct error *error);

/* One call outside any operation, as soon as the node is free. Takes `call`. NULL as above. */
struct reply *runner_call(struct runner *runner, struct node *node, cJSON *call, int64_t timeout_ms,
                          struct error *error);

/* The same for a call that must succeed. `action` completes "it could not ...". */
bool runner_demand(struct runner *runner, struct node *node, cJSON *call, const char *action,
                   struct error *error);

/* A call with `lines` to a free node, outside a case. Takes `call`. An error reply is an input
 * error. */
struct reply *runner_ask(struct runner *runner, struct node *node, cJSON *call,
                         const GPtrArray *lines, struct error *error);
