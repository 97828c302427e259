/* The worlds that can follow one world, by what the statements mean and by when they ran. */
#pragma once

#include "oracles/expected/statements/world.h"

/* Adds to `next` those in which the log's commit at `position` comes after `world`. With
 * `suspects`, a write that failed, or has been committed already, may be its author too, at a cost.
 */
void succession_commit(struct worlds *worlds, const struct world *world, int position,
                       bool suspects, GPtrArray *next);

/* Whether the log has a commit with no author that `op` can have made. */
bool succession_can_suspect(const struct worlds *worlds, const struct operation *op);

/* Adds to `list` the worlds in which further commits, which the log lacks, come before that one. */
void succession_fill_gap(struct worlds *worlds, int position, GPtrArray *list);

/* From here on, an acknowledged operation can make no commit. If it has made none, it must have had
 * nothing to do. */
void succession_settle(struct worlds *worlds, struct world *world, const struct operation *op);

enum { SUCCESSION_WORLD_LIMIT = 4096 }; /* at one position */
