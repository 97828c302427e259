/* The cells of a sweep on a stack that makes no requests. Nothing can be held there, so time takes
 * the place of a request: the rival begins at the same moment as the subject, or the subject's
 * client is killed some milliseconds into it. */
#pragma once

#include "search/cells.h"
#include "search/search.h"

/* All of them, as struct cell. */
GArray *races_list(const GArray *profiles);

cJSON *races_scenario(const struct search *search, const struct cell *cell);

/* "delete, killed after 4 ms" or "delete, against merge". The caller frees it. */
char *races_name(const struct search *search, const struct cell *cell);
