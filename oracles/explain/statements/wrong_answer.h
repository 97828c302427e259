/* Names the anomaly of a wrong answer in a statement case, and the operation to blame. */
#pragma once

#include "oracles/expected/statements/queries.h"

/* The table does not hold what `world` says. `read` showed that, or else the log did, and is NULL.
 */
void wrong_answer_of_table(struct worlds *worlds, struct world *world, const struct read *read,
                           const struct answer_difference *difference);

/* The read does not give what version `shown` holds. It is charged to `world`. */
void wrong_answer_of_read(struct worlds *worlds, struct world *world, const struct world *shown,
                          const struct read *read, const struct answer_difference *difference);

/* Who made the commit at that position, or NULL. An untagged one that should have changed nothing
 * is that of the operation which reported it, or else of maintenance that ran at its time. */
const struct operation *wrong_answer_committer(const struct inquiry *inquiry, int position);
