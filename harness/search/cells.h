/* The cells of a sweep: every request of every operation, with every fault and every rival. */
#pragma once

#include "search/lesson.h"

/* It points into the lessons. */
struct cell {
    const struct lesson *subject;
    const struct position *position; /* NULL, like all that follows, for a clean run */
    const char *fault;
    const struct lesson *rival;   /* or NULL */
    const struct position *after; /* the successor's request, for kill-then-deliver */
};

/* All of them, likeliest first. `lessons` begin with the append, and `faults` are names. */
GArray *cells_list(const GArray *lessons, const GPtrArray *faults);
