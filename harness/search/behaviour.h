/* How a client takes a fault at one of its requests: what it sends next, and how its operation
 * ends. Faults with the same behaviour are alike to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct behaviour {
    const char *pattern; /* interned; equal for faults that are alike */
    bool succeeds;
    bool retries;     /* it sends the same request again */
    bool goes_on;     /* it sends any further request */
    bool is_rejected; /* a later write of it is */
};

/* Learns from the case in `folder`, where one fault met the operation `op`. False if none did. */
bool behaviour_learn(struct behaviour *behaviour, const char *folder, int64_t op);
