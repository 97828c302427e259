/* What a client did wrong after a fault, where the history shows that. */
#pragma once

#include "oracles/anomaly/anomaly.h"

typedef bool reaction_test(const struct record *record, const struct operation *op,
                           const struct anomaly *anomaly);

struct reaction {
    const char *name;
    reaction_test *is_shown_by;
    unsigned entails;             /* a bit for each kind; see reaction_entails */
    reaction_test *rules_out;     /* an anomaly, even in the operation's own rows; may be NULL */
    reaction_test *reaches_other; /* an anomaly that is in none of the operation's own rows */
};

/* The worst that `op` did by the anomalies `listed`, or NULL. `op` may be NULL. */
const struct reaction *reaction_of(const struct record *record, const GPtrArray *listed,
                                   const struct operation *op);

/* Whether it may show the reaction of an operation that no anomaly blames. */
bool reaction_is_anonymous(const struct anomaly *anomaly);

/* The one that ends the name of `cause`, or NULL. */
const struct reaction *reaction_in(const char *cause);

/* Whether it can do that harm all by itself. Which of these kinds a case shows depends only on the
 * operations around it. `reaction` may be NULL. */
bool reaction_entails(const struct reaction *reaction, enum anomaly_kind kind);

/* Whether the wrong row is that operation's, or took the place of one that is. */
bool reaction_wrote_row(const struct record *record, const struct operation *op,
                        const struct anomaly *anomaly);

/* Whether the anomaly can be the work of that `reaction` of `op`. */
bool reaction_reaches(const struct record *record, const struct operation *op,
                      const struct reaction *reaction, const struct anomaly *anomaly);
