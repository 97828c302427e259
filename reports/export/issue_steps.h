/* The part of a bug report that says how to bring the bug about: the table, the calls, the faults.
 */
#pragma once

#include "history/record.h"
#include "reports/pages/page.h"

/* The calls end with the last of `witnesses`, a list of operation ids. */
void issue_add_steps(struct page *page, const struct record *record, const cJSON *witnesses);
