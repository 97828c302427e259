/* The steps and faults of a hunted stream in lockstep. A round is some batches and their trigger.
 * Each round may have a restart, and either a mishap or a fault at a request. */
#pragma once

#include "search/draw.h"

/* The whole scenario, from a draw that has all else. The caller frees it. */
cJSON *swarm_steps_scenario(struct draw *draw, uint64_t seed, struct error *error);
