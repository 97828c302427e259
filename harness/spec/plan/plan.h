/* A plan: a scenario resolved with a seed and a stack, down to each operation and fault window.
 * Its JSON is plan.json, which is all that a replay needs. */
#pragma once

#include "spec/plan/actors.h"
#include "spec/plan/operations.h"
#include "spec/plan/plan_fault.h"
#include "spec/plan/scenario.h"

enum { PLAN_FORMAT = 2 };

/* One of the jobs that write a stream into the table. */
struct plan_job {
    const char *sink; /* NULL if the stack names none */
};

struct plan {
    cJSON *json;   /* owns all that the other members point to, but the tables */
    int64_t bytes; /* that it takes in memory, roughly */
    uint64_t seed;
    const char *name;
    const char *stack_name;
    struct stack *stack;
    cJSON *stored_stack; /* owned; as it was before its migration, or NULL if it needed none */
    struct scenario scenario;
    const struct scenario_stream *stream; /* the scenario's; NULL unless a job ingests the writes */
    const char *table_type;               /* of the stack's, or NULL */
    cJSON *tables; /* that the user declares, resolved (model/schema/schema.h); or NULL */
    cJSON *table;  /* of a statement case, resolved (model/statement/table.h); or NULL */
    bool upserts;  /* that job replaces and deletes rows by key */
    bool mirrors;  /* the source is a database that is in use before the job starts */
    bool evolves;  /* the table has the columns of model/evolving_columns.h, and some change */
    bool is_lockstep;
    bool is_stateful;        /* its declared tables are: see model/schema/schema.h */
    const char *unsupported; /* why the stack cannot run it, or NULL */
    GArray *actors;          /* struct plan_actor */
    GArray *jobs;            /* struct plan_job */
    GArray *ops;             /* struct plan_op, by rising id */
    GArray *faults;          /* struct plan_fault */
};

/* Everything is borrowed. `stack` is a complete document; `scenario` may lack defaults. */
struct plan_request {
    const char *name;
    const cJSON *scenario;
    const char *stack_name;
    const cJSON *stack;
    uint64_t seed;
    bool adapts; /* see adaptation.h */
};

/* The same request always gives the same JSON. */
struct plan *plan_make(const struct plan_request *request, struct error *error);

/* Reads and checks a stored plan. */
struct plan *plan_read(const char *path, struct error *error);

struct plan *plan_copy(const struct plan *plan, struct error *error);

/* A scenario that spells out the plan's operations and faults. The caller frees it. */
cJSON *plan_to_scenario(const struct plan *plan);

void plan_free(struct plan *plan); /* accepts NULL */

typedef struct plan plan_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan_t, plan_free)

int64_t plan_schedule_seed(const struct plan *plan);
