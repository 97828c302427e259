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

enum { NOVELTY_SLOTS = 1 << 20, FEATURE_FACT_LIMIT = 3 };

struct novelty {
    uint8_t counts[NOVELTY_SLOTS];   /* they stop at their greatest value */
    uint8_t refusals[NOVELTY_SLOTS]; /* of each that has never worked */
};

/* An empty list of features. */
GArray *features_new(void);

/* Adds the `topic` with each set of at most `most` of the `facts`, which are texts. */
void features_cross(GArray *features, const char *topic, const GPtrArray *facts, int most);

/* Higher for features that have been tried less often, and that have fewer facts. */
double novelty_of(const struct novelty *novelty, const GArray *features);

/* That the stack will run something with these features: 1, and less with each refusal of one. */
double novelty_odds(const struct novelty *novelty, const GArray *features);

bool novelty_has_untried(const struct novelty *novelty, const GArray *features);

/* The stack ran something with these features, or refused to. One that has worked is never blamed.
 */
void novelty_note_answer(struct novelty *novelty, const GArray *features, bool has_worked);

void novelty_use_up(struct novelty *novelty, const GArray *features, int times);

/* Something with these features has failed, so it tried none that has never worked. One that the
 * stack keeps refusing stays used up. */
void novelty_give_back(struct novelty *novelty, const GArray *features);
