/* The cases of a suite with "adapts" give up what the stack lacks, and so are no gaps there. */
#pragma once

#include "spec/plan/plan.h"

/* Rewrites the generated operations and the faults of a plan that is being made, and lists what it
 * has given up under "left_out". */
void adaptation_apply(struct plan *draft);
