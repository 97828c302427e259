/* What had been shown about the table by each moment: the newest commit that was acknowledged, or
 * seen by anyone. Where the stack claims freshness, nothing that begins later may be older. */
#pragma once

#include "oracles/inquiry.h"

/* From `since_us` on, `informant` has shown that the table is at least at `position`. */
struct knowledge {
    int64_t since_us;
    int position;
    const struct operation *informant;
};

/* Fills inquiry->knowledge afresh from the commits that are attributed so far. */
void knowledge_gather(struct inquiry *inquiry);

const struct knowledge *knowledge_before(const struct inquiry *inquiry,
                                         int64_t time_us); /* or NULL */

/* The oldest version that a write can have acted on: its handle's, if the engine told it. */
int knowledge_oldest_base(const struct inquiry *inquiry, const struct operation *op);
