/* The file through which the runner moves a node's wall clock. Both sides map it. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define DIAL_VARIABLE "LAKEQUAKE_CLOCK" /* holds its path */

enum { NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

struct dial {
    _Atomic int64_t shift_ms; /* by a fault */
    _Atomic int64_t readings; /* of the clock while it had such a shift */
    _Atomic int64_t ahead_ms; /* the time that has passed for all nodes */
};
