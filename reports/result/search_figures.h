/* What a sweep, a hunt, a bisection or a repeated replay tells of itself. */
#pragma once

#include "reports/result/figure.h"

enum search_kind { SEARCH_EXPLORES, SEARCH_BISECTS, SEARCH_REPLAYS };

/* Each number may be FIGURE_UNKNOWN, and each pointer NULL. */
struct search_figures {
    char *command;
    enum search_kind kind;
    bool may_miss; /* it aims its faults blind */
    int64_t jobs, cells, covered, first_finding_ms, elapsed_ms, cases_per_minute;
    int64_t classes, classes_covered; /* of cells */
    int64_t classes_ms;               /* when the last class had had its cell */
    int64_t beyond, causes_beyond; /* the cells after that, and the causes that only they showed */

    char *package; /* of a bisection */
    char *absent_in, *first_in, *last_in, *fixed_in;
    cJSON *versions; /* each to what it showed */
};

struct search_figures *search_figures_new(const char *command);
void search_figures_free(struct search_figures *search);

struct search_figures *search_figures_from_json(const cJSON *json);
cJSON *search_figures_to_json(const struct search_figures *search);

/* Adds those of another shard of the same search. */
void search_figures_merge(struct search_figures *search, const struct search_figures *other);
