/* Single draws of a fault, among which swarm_faults.h chooses. The caller frees them. */
#pragma once

#include "search/draw.h"

enum { SWARM_WRITERS = 3 };

/* With `given_step` NULL, the step is drawn too. NULL if the fault that was drawn needs a rival or
 * a kind of request that the stack lacks. */
cJSON *fault_draws_request(struct draw *draw, const char *given_step);

/* Draws only when and whom it hits. NULL if it does not fit such a request, or lacks its reply. */
cJSON *fault_draws_aim(struct draw *draw, const char *name, const char *step, const char *reply);

/* Of another family. */
cJSON *fault_draws_timed(struct draw *draw);
