/* What active faults have happen to a job in lockstep. The steps pass it on to the job's driver. */
#pragma once

#include "model/faults.h"

#include <glib.h>
#include <stdint.h>

struct mishap_order {
    enum job_fault kind;
    int64_t hits;
};

/* Starts as zero. */
struct mishaps {
    GSList *orders; /* borrowed */
};

void mishaps_add(struct mishaps *mishaps, struct mishap_order *order);
void mishaps_remove(struct mishaps *mishaps, struct mishap_order *order);
void mishaps_clear(struct mishaps *mishaps);

/* The name of what happens to the next checkpoint, or NULL. One that is aborted has no
 * notification to lose. */
const char *mishaps_of_checkpoint(const struct mishaps *mishaps);

/* Whether the source is to stop inside a transaction. */
bool mishaps_split(const struct mishaps *mishaps);

/* Counts the hit, if that is how the mishap should have left the checkpoint. */
void mishaps_note_checkpoint(struct mishaps *mishaps, bool is_completed);

/* A checkpoint was triggered while the source had stopped. */
void mishaps_note_split(struct mishaps *mishaps);
