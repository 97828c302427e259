/* Runs checked plans one after another into a run folder, and reports on them. */
#pragma once

#include "cli/command.h"
#include "plan/plan.h"

struct batch {
    GPtrArray *plans; /* owned */
    cJSON *suite;     /* suite.json; NULL for a single case, which is judged as it stands */
};

struct batch *batch_new(void);
void batch_free(struct batch *batch);

typedef struct batch batch_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(batch_t, batch_free)

/* Makes it a batch of several cases. Call it before adding them. */
void batch_name(struct batch *batch, const char *name, uint64_t seed);

/* Takes `plan`. `expect` lists the kinds of anomaly that a control must show, or is NULL. */
void batch_add(struct batch *batch, struct plan *plan, const cJSON *expect);

/* Obeys --pin, --out and --stop-on-first. */
bool batch_run(struct batch *batch, const struct arguments *arguments, enum status *status,
               struct error *error);
