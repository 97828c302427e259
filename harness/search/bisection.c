#include "search/bisection.h"

#include <stdlib.h>

struct stretch bisection_stretch(const enum showing *versions, int count)
{
    struct stretch stretch = {-1, -1, -1, -1};
    for (int i = 0; i < count; i++) {
        if (versions[i] == SHOWING_YES && stretch.first < 0)
            stretch.first = i;
        if (versions[i] == SHOWING_YES) {
            stretch.last = i;
            stretch.after = -1;
        } else if (versions[i] == SHOWING_NO && stretch.first < 0) {
            stretch.before = i;
        } else if (versions[i] == SHOWING_NO && stretch.after < 0) {
            stretch.after = i;
        }
    }
    return stretch;
}

/* The untried version between the two that is nearest their middle, or -1. */
static int middle_of(const enum showing *versions, int low, int high)
{
    int best = -1;
    for (int i = low + 1; i < high; i++) {
        if (versions[i] == SHOWING_UNTRIED &&
            (best < 0 || abs(2 * i - low - high) < abs(2 * best - low - high)))
            best = i;
    }
    return best;
}

int bisection_next(const enum showing *versions, int count, int likely)
{
    struct stretch stretch = bisection_stretch(versions, count);
    if (stretch.first < 0)
        return likely >= 0 && versions[likely] == SHOWING_UNTRIED ? likely
                                                                  : middle_of(versions, -1, count);
    int next = middle_of(versions, stretch.last, stretch.after < 0 ? count : stretch.after);
    return next >= 0 ? next : middle_of(versions, stretch.before, stretch.first);
}
