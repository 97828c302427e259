/* The statement cases of a sweep. A *stage* is a scenario with no fault yet:
 *
 *   a past      appends, a delete, a checkpoint and a branch as far as the driver has them; then a
 *               month passes, and one more append. A creation has no past.
 *   the subject
 *   the rival   unless it is the clean run; drawn for the rows that the subject has seen
 *   a creation if there may be no table, an append by the subject's client, and a read
 *
 * All stages of one subject are the same up to it, so its clean run shows its requests in each. */
#pragma once

#include "search/search.h"

#define STAGE_WITHOUT_RIVAL ""

/* The user's own operations and every kind of statement, as struct request_profile that are not yet
 * learnt. Those that the search wants and its driver can do have their `stages`, with every rival
 * or with none. `append` has the capabilities. NULL if a table is wrong. */
GArray *stages_list(const struct search *search, const struct request_profile *append,
                    bool has_rivals, struct error *error);
