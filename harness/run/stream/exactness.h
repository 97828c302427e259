/* What in a stream's plan goes by the clock, even in lockstep. */
#pragma once

#include "run/faults/faults.h"

/* Why the case may not replay exactly, or NULL. */
const char *exactness_obstacle(const struct faults *faults);
