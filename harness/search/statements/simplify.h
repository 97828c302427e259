/* The smaller forms of a statement case that keep all of its operations, or lose only those of one
 * column. */
#pragma once

#include "base/json.h"

/* The `nth` of them, counting from 0, for the caller to free; NULL if there are not so many. Those
 * that remove the most come first. One may be no valid scenario. */
cJSON *simplify_nth(const cJSON *scenario, int nth);
