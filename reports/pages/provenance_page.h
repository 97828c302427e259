#pragma once

#include "reports/pages/page.h"
#include "reports/result/provenance.h"

/* One line for the top of a page: the date and the labels. */
void provenance_page_add_line(struct page *page, const struct provenance *provenance);

/* The user's files and the tables. */
void provenance_page_add(struct page *page, const struct provenance *provenance);
