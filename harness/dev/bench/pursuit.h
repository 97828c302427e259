/* One search on a release that has public bugs. It is told nothing of them, and is only stopped
 * once it has met them all. */
#pragma once

#include "search/search.h"

struct pursuit {
    struct search
        search; /* with its folder, seed, budget and jobs; the stack is that of the bugs */
    const char *method;
    search_course *course;
    const GPtrArray *bugs; /* of one release */
};

/* Adds a row for each bug to `rows`: whether it was `found`, and after how many `cases` and `ms`.
 * A release that cannot be run gets an `error` there. */
bool pursuit_run(const struct pursuit *pursuit, cJSON *rows, struct error *error);
