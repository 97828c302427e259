/* What is peculiar about a wrong row of a statement case. It goes into the signature, so that a bug
 * with NaN and one with null are two findings even if both are in a delete. */
#pragma once

#include "oracles/expected/statements/queries.h"

/* The type of a column whose value is wrong, with "partition-" before it if the table is
 * partitioned by that column; else "nan" or "null", if a wrong row has that where `statement` tests
 * it; else a rare type that it tests, or NULL. `statement` may be NULL. The text is never freed. */
const char *trait_of(struct worlds *worlds, const struct world *world, const cJSON *statement,
                     const struct answer_difference *difference);
