/* The faults of a hunted case. Each is an element for a scenario's `faults`, which the caller
 * frees. The draw's scenario must have `workload.operations` and `is_lockstep` by now, and on a
 * table SWARM_WRITERS writers. */
#pragma once

#include "search/fault_draws.h"

enum { SWARM_FAULT_LIMIT = 3 }; /* in one case, beside one of the corpus */

/* Of any family that suits the case. */
cJSON *swarm_draw_fault(struct draw *draw);

/* NULL if the one that was drawn does not suit the case. */
cJSON *swarm_draw_request_fault(struct draw *draw);

/* A request fault of the corpus, aimed anew. NULL if it has none for this case. */
cJSON *swarm_draw_kept_fault(struct draw *draw);

/* A request fault that a guided hunt has not tried yet, or NULL. */
cJSON *swarm_draw_untried_fault(struct draw *draw);
