/* The parts that the page of a case and the page of a release share. */
#pragma once

#include "reports/pages/page.h"
#include "reports/result/conclusion.h"

/* A page that opens with the verdict and a `headline`, then the `subject` that ran, which is NULL
 * if nothing did. */
struct page sections_begin(enum page_format format, const struct conclusion *conclusion,
                           const char *subject, const char *headline);

/* The reasons and the notes. */
void sections_remarks(struct page *page, const struct conclusion *conclusion);

/* The story of `first`, and the first of each further kind in its finding. */
void sections_story(struct page *page, const struct conclusion *conclusion,
                    const struct reported_anomaly *first);

/* Each key and its text, as one line. */
void sections_versions(struct page *page, const cJSON *versions);

/* These leave the cell empty for FIGURE_UNKNOWN. */
void sections_time_cell(struct page *page, int64_t time_ms);
void sections_number_cell(struct page *page, int64_t number);
