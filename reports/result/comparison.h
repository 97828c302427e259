/* What has changed since an earlier run. */
#pragma once

#include "reports/result/finding.h"
#include "reports/result/stored_result.h"

/* A page lists findings in this order. */
enum finding_state {
    FINDING_NEW,
    FINDING_FIXED,
    FINDING_NOT_RETESTED,
    FINDING_STILL_THERE,
    FINDING_STATES
};

extern const char *const finding_state_names[];

struct finding_change {
    const struct finding *finding;
    enum finding_state state;
    int64_t retests; /* that cleared a fixed one */
    bool is_exact;   /* one of those was */
};

struct version_change {
    const char *stack, *package;
    char *from, *to;
};

struct comparison {
    GArray *findings; /* struct finding_change */
    GArray *causes;   /* the same; NULL if the earlier report names none */
    GArray *versions; /* struct version_change */
    int64_t cases_repeated, cases_added, cases_dropped;
};

/* The members of a finished summary with these names. */
struct comparand {
    const GPtrArray *entries, *findings, *causes, *builds;
};

/* It points into both. */
struct comparison *comparison_new(const struct comparand *now, const struct stored_result *earlier);
void comparison_free(struct comparison *comparison);

/* What people are shown: those of the causes, if they are known. */
const GArray *comparison_changes(const struct comparison *comparison);
