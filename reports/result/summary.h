/* The result of several cases, from one run or from many. */
#pragma once

#include "reports/result/comparison.h"
#include "reports/result/matrix.h"

struct summary_run {
    struct listing *listing;
    int64_t outcomes[CASE_OUTCOMES]; /* cases with each */
    int64_t cases_hit;               /* by a fault, and judged */
    GPtrArray *builds;               /* their digests, with those that agree joined */
};

/* A case of a required suite that a report lacks. */
struct missing_case {
    const char *suite, *name, *stack;
    uint64_t seed;
    bool is_changed; /* it ran, but not as the suite defines it */
};

struct summary {
    struct conclusion conclusion;
    GPtrArray *names, *stacks, *seeds; /* each once */
    int64_t duration_ms;
    GArray *runs;
    GPtrArray *entries;           /* struct case_entry */
    GPtrArray *findings, *causes; /* struct finding: the same anomalies, grouped in two ways */
    GPtrArray *gaps, *builds;
    GArray *untested;             /* see untested.h; NULL until it is finished */
    struct provenance provenance; /* of the cases that began */
    GHashTable *told;             /* each reason of a case to its place among the conclusion's */

    /* Only a release report has these, so each may be NULL. */
    GPtrArray *damaged;
    GArray *missing;
    struct comparison *comparison;
    GPtrArray *texts; /* that missing cases point to */
};

struct summary *summary_new(void);
void summary_free(struct summary *summary);

typedef struct summary summary_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary_t, summary_free)

/* The cases that follow belong to this run. Shares `listing`. */
void summary_begin_run(struct summary *summary, const struct listing *listing);

const struct case_entry *summary_add(struct summary *summary, const struct summand *summand);

/* Call it after the last case. Borrows `accepted`, which may be NULL. */
void summary_finish(struct summary *summary, const GPtrArray *accepted);

int64_t summary_count(const struct summary *summary, enum case_outcome outcome); /* of cases */
int64_t summary_count_violations(const struct summary *summary); /* accepted or not */
int64_t summary_count_digests(const struct summary *summary);    /* of histories */

/* The folders of the stream cases whose tables an engine read. The caller frees the array. */
GPtrArray *summary_list_read_by_engines(const struct summary *summary);

/* "ci on delta-rs, seed 1", with `separator` between several of one kind. The caller frees it. */
char *summary_subject(const struct summary *summary, const char *separator);

/* NULL unless it is of one run, and that is a search. */
const struct search_figures *summary_search(const struct summary *summary);
