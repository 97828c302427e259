/* Sums up the rows of `bench recall` (pursuit.h): one for each bug, search and seed. */
#pragma once

#include "base/json.h"

/* The row of the median seed, or NULL if no seed could run. A seed that missed ranks after all that
 * did not. Sets how many `seeds` ran, and how many `found` the bug. */
const cJSON *recall_table_median(const cJSON *rows, const cJSON *bug, const char *method,
                                 int *seeds, int *found);

/* The median, over the bugs that are fresh or not, of the hunt's `figure` to the unguided hunt's.
 * A miss of the hunt counts as infinite, and one of the unguided hunt with what it had used up, so
 * neither flatters the guide. Bugs that both missed are left out, and `count` gets the number of
 * the others. */
double recall_table_gain(const cJSON *bugs, const cJSON *rows, bool is_fresh, const char *figure,
                         int *count);

/* `methods` are struct bench_method. */
void recall_table_print(const GPtrArray *methods, const cJSON *bugs, const cJSON *rows,
                        bool is_fresh);
