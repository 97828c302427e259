/* Finds where a stretch of versions with a bug begins and ends. It does no I/O. */
#pragma once

enum showing { SHOWING_UNTRIED, SHOWING_YES, SHOWING_NO, SHOWING_UNKNOWN };

/* The index of the next version to try, or -1 when both ends of the stretch are found, or no
 * version has the bug. `likely` is one that should have it, or -1. */
int bisection_next(const enum showing *versions, int count, int likely);

/* The versions around the stretch; each is -1 where there is none. */
struct stretch {
    int before, first, last, after;
};

struct stretch bisection_stretch(const enum showing *versions, int count);
