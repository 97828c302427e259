/* The part of a bug report that quotes the table's own files. It knows no format: it looks in every
 * text file for the versions and the files that the stories are about. */
#pragma once

#include "history/record.h"
#include "reports/pages/page.h"

/* `witnesses` lists the ids of the stories' operations. */
void issue_add_files(struct page *page, const char *folder, const struct record *record,
                     const cJSON *witnesses);
