/* The cells of a sweep on a stream in lockstep. Each has three rounds of two batches and a trigger,
 * and one more batch. The third trigger is the subject:
 *
 *   a mishap        happens to the one or two checkpoints before it
 *   a restart       comes just before it, so a request fault meets the restore first
 *   a request fault hits one of its requests */
#pragma once

#include "search/cells.h"

/* All of them: first each mishap with each restart, and then the request faults. */
GArray *step_cells_list(const struct search *search, const GArray *profiles);

/* Adds the cell's mishap and restart to a scenario's faults. */
void step_cells_add_upsets(const struct cell *cell, cJSON *faults);
