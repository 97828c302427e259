/* How often a hunt has tried each *feature*: a fact about a case, or a few facts that hold
 * together, such as "a delete", "tests with <>" and "the column has nulls". A guided hunt draws
 * several candidates for each part of a case, and takes the one whose features are the rarest so
 * far.
 *
 * Features are hashed into a table of a fixed size, so two may share a count. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { NOVELTY_SLOTS = 1 << 20 };

struct novelty {
    uint8_t counts[NOVELTY_SLOTS]; /* they stop at their greatest value */
};

/* An empty list of features. */
GArray *features_new(void);

/* Adds the `topic` with each set of at most `most` of the `facts`, which are texts. */
void features_cross(GArray *features, const char *topic, const GPtrArray *facts, int most);

/* Higher for features that have been tried less often. */
int64_t novelty_of(const struct novelty *novelty, const GArray *features);

void novelty_use_up(struct novelty *novelty, const GArray *features, int times);
