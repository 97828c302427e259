/* Runs checked plans into a run folder, and reports on them. */
#pragma once

#include "cli/command.h"
#include "spec/plan/plan.h"

struct batch {
    GPtrArray *plans;   /* owned */
    GPtrArray *expects; /* for each plan, a list of names or NULL */
    char *name;         /* NULL for a single case, which is judged as it stands */
    bool is_replay;     /* the plans are all the same */
    uint64_t seed;
    int retries;
    const char *writer;    /* of the stack that a suite's cases were chosen for */
    GPtrArray *definition; /* of a suite, or NULL; owned */
    const cJSON *patch;    /* borrowed; from --set */
};

struct batch *batch_new(void);
void batch_free(struct batch *batch);

typedef struct batch batch_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(batch_t, batch_free)

/* Takes `plan`. `expect` lists the kinds of anomaly that a control must show, or is NULL. */
void batch_add(struct batch *batch, struct plan *plan, const cJSON *expect);

/* Obeys --pin, --out, --jobs, --shard, --accept, the labels and --stop-on-first. */
bool batch_run(struct batch *batch, const struct arguments *arguments, enum status *status,
               struct error *error);
