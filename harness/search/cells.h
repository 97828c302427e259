/* The cells of a sweep: every request of every operation, with every fault and every rival. */
#pragma once

#include "search/search.h"

/* It points into the request profiles. */
struct cell {
    const struct request_profile *subject;
    const struct position *position; /* NULL, like all that follows, for a clean run */
    const char *fault;
    const struct request_profile *rival; /* or NULL */
    const struct position *after;        /* the successor's request, for kill-then-deliver */
    int64_t kill_ms;                     /* of races.h, whose cells have no position; or 0 */
    const char *reply;                   /* the stack's, for a fault that takes one */

    /* Of step_cells.h. Each may be NULL. */
    const struct upset *mishap, *restart, *mode;
    const struct op_type *chore; /* the maintainer's, as the rival */
};

/* Whether a case can have these two operations at once. */
bool cells_may_meet(const struct request_profile *subject, const struct request_profile *rival);

/* All of them, likeliest first. */
GArray *cells_list(const struct search *search, const GArray *profiles);

/* The opening: those that the list begins with whatever else is learnt, since they need only the
 * first profile. A stream has none. */
GArray *cells_list_opening(const struct search *search, const GArray *profiles);
