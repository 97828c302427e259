/* What a client did wrong after a fault, where the history shows that. */
#pragma once

#include "oracles/anomaly/anomaly.h"

/* The name of the worst that `op` did by the anomalies `listed`, or NULL. `op` may be NULL. */
const char *reaction_of(const struct record *record, const GPtrArray *listed,
                        const struct operation *op);

/* Whether it may show the reaction of an operation that no anomaly blames. */
bool reaction_is_anonymous(const struct anomaly *anomaly);
