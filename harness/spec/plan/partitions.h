/* The plan of a stream case. Partitions are numbered across all topics. One writer fills each, a
 * batch of records at a time, and a key stays in one partition. */
#pragma once

#include "spec/plan/plan.h"

/* The records of one operation. They follow from these fields and the seed. */
struct batch_plan {
    int64_t op;
    int partition;
    int64_t count;
    bool is_preload; /* it comes before the job starts: distinct keys, and no deletes */
    bool is_marker;  /* the drain waits for it */
    bool rolls_back; /* it is a transaction that never commits */
};

/* Fills plan->ops. */
void partitions_generate(struct plan *plan);

/* Whether a stored operation fits its plan. */
bool partitions_check_op(const struct plan *plan, const struct plan_op *op, struct error *error);

/* In lockstep, the operations that a seed makes are rounds of batches and a trigger. */
enum { BATCHES_PER_TRIGGER = 2, STEPS_PER_ROUND = BATCHES_PER_TRIGGER + 1 };

int partitions_count(const struct plan *plan);

/* Record `index` of the batch: + or -, then a row. A batch never ends with a delete, so it always
 * leaves a trace in the table. The caller frees it. */
char *partitions_record(const struct plan *plan, const struct batch_plan *batch, int64_t index);
