/* What a client did wrong after a fault, where the history shows that. */
#pragma once

#include "oracles/anomaly/anomaly.h"

/* The name of the worst that `op` did by the anomalies `listed`, or NULL. `op` may be NULL. */
const char *reaction_of(const struct record *record, const GPtrArray *listed,
                        const struct operation *op);

/* Whether it may show the reaction of an operation that no anomaly blames. */
bool reaction_is_anonymous(const struct anomaly *anomaly);

/* Whether the reaction that ends the name of `cause` can do that harm all by itself. Which of these
 * kinds a case shows depends only on the operations around it. */
bool reaction_entails(const char *cause, enum anomaly_kind kind);

/* Whether the wrong row is that operation's, or took the place of one that is. */
bool reaction_wrote_row(const struct record *record, const struct operation *op,
                        const struct anomaly *anomaly);

/* Whether the anomaly can be the work of that `reaction` of `op`. */
bool reaction_reaches(const struct record *record, const struct operation *op, const char *reaction,
                      const struct anomaly *anomaly);
