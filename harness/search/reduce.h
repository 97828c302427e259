/* Makes a scenario smaller, step by step, for as long as it keeps some property. It does no I/O. */
#pragma once

#include "base/json.h"

struct reducer {
    cJSON *best; /* spells out its operations and faults; owned by the caller */
    /* Whether the candidate has the property. It need not be a valid scenario. */
    bool (*holds)(void *context, const cJSON *candidate);
    void *context;
};

/* Takes `candidate`, which becomes the best if it has the property. */
bool reduce_try(struct reducer *reducer, cJSON *candidate);

/* Until no fault, operation, key, row or actor can go. */
void reduce_fully(struct reducer *reducer);
