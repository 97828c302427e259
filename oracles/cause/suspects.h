/* The causes that an anomaly may have, from its own history alone. A cause is what a maintainer
 * would call one bug:
 *
 *   stack/step/effect/reaction        a fault misled a client, whose reaction is known
 *   stack/step/effect/subject/kind    a fault came first, and that is all that is known
 *   stack/subject/no-fault/kind
 *
 * The subject is the operation to blame, as in a signature. Every name is interned. */
#pragma once

#include "oracles/anomaly/anomaly.h"

enum suspicion {
    SUSPICION_REMOTE,  /* the fault struck nearby; only a replay can tie it to the anomaly */
    SUSPICION_LIKELY,  /* it struck the operation to blame, or the writer of the wrong row */
    SUSPICION_EVIDENT, /* the operation to blame reacted to it, and that did the harm */
};

struct suspect {
    int fault; /* its index in the plan */
    enum suspicion suspicion;
    const char *cause;
};

/* Whether a fault did more than choose an order of turns, or let requests race. */
bool suspects_include(const struct record *record, const struct recorded_fault *fault);

/* The best comes first. A fault far from the anomaly is none, though the anomaly may not show
 * without it: a killed writer leaves other rows behind, for some other bug to meet. `listed` are
 * all anomalies of the record. The caller frees the array. It is a *second bug* if it is beyond the
 * reaction of the operation that it blames. */
GArray *suspects_list(const struct record *record, const GPtrArray *listed,
                      const struct anomaly *anomaly, bool *is_second_bug);

const char *suspects_name_none(const struct record *record, const struct anomaly *anomaly);
