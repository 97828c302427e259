/* A report is published without its run folders, so it takes along the page and the plan of each
 * finding's first case. That is enough to read the finding and to replay it. */
#pragma once

#include "reports/result/summary.h"

/* Writes them under findings/ in the report's `folder`, and gives each cause and finding its
 * `copy`. */
bool exhibits_add(struct summary *summary, const char *folder, struct error *error);
