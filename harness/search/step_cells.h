/* The cells of a sweep on a stream in lockstep. Each has three rounds of two batches and a trigger,
 * and two more steps. The third trigger is the subject:
 *
 *   a request fault hits one of its requests, and the maintainer may be the rival
 *   a mishap        happens to its checkpoint and maybe the one before; with a request fault, to
 *                   those before it
 *   a restart       comes before the last step; with both of those, just before the subject, so
 *                   that the request fault meets the restore first
 *   a mode          is how the job is set up */
#pragma once

#include "search/cells.h"

/* All of them, likeliest first. */
GArray *step_cells_list(const struct search *search, const GArray *profiles);

/* Each adds what the cell has besides its subject and its request fault. */
void step_cells_add_upsets(const struct cell *cell, cJSON *scenario);
void step_cells_add_words(const struct cell *cell, GString *name);
