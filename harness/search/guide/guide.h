/* Steers a hunt by what its earlier cases were, and by what they showed.
 *
 * - Each part of a case is the most novel of several candidates (novelty.h).
 * - What showed a new pattern (patterns.h) joins the corpus, and later cases are mutants of it: a
 *   fault comes back among other operations, and a statement case goes on in another way.
 * - What only shows a known cause again is drawn less often, and so is what was refused.
 *
 * A case is drawn from the cases up to a fixed distance before it, and only exact ones teach. So
 * the seed fixes the sequence, whichever case ends first. */
#pragma once

#include "search/guide/choice.h"
#include "search/guide/corpus.h"

struct guide {
    struct search *search;
    struct corpus corpus;
    GQueue pending;  /* the cases that have not taught yet, oldest first */
    uint32_t silent; /* a bit for each of the last cases: it showed no new pattern */
};

/* Close it after a failure too. */
bool guide_open(struct guide *guide, struct search *search, struct error *error);
void guide_close(struct guide *guide);

/* For the draw of the next case, which has that seed. It may wait for an earlier case. */
struct steering *guide_steer(struct guide *guide, uint64_t seed);

/* The case that it last steered has begun, with this index in the campaign. */
void guide_follow(struct guide *guide, int index);

/* Waits for the last cases, and stores the corpus. */
bool guide_finish(struct guide *guide, struct error *error);
