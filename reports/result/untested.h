/* What the cases of a report did not test, and why. */
#pragma once

#include "reports/result/matrix.h"

struct untested {
    const struct build *build; /* NULL for cases that never began */
    char *what, *why;
};

/* `entries` are struct case_entry, and `builds` their finished matrix. Gaps are not listed. The
 * caller frees the array, which borrows the builds. */
GArray *untested_list(const GPtrArray *entries, const GPtrArray *builds);
