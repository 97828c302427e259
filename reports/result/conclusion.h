/* What the result of one case and the summary of several both have: a verdict, and its grounds. */
#pragma once

#include "oracles/cause/proof.h"
#include "reports/result/accepted.h"

/* Everything is borrowed. */
struct reported_anomaly {
    enum anomaly_kind kind;
    enum property property;
    const char *finding; /* its signature */
    struct cause cause;
    const GPtrArray *lineage; /* see struct result */
    const char *explanation;
    const struct witness *witness;
    const char *folder;   /* of its case, from that of the report */
    const char *accepted; /* the reason, or NULL */
};

enum acceptance_state {
    ACCEPTANCE_OCCURRED,
    ACCEPTANCE_ABSENT,
    ACCEPTANCE_UNTESTED,
    ACCEPTANCE_EXPIRED
};

extern const char *const acceptance_state_names[];

struct applied_acceptance {
    const struct acceptance *entry; /* borrowed */
    enum acceptance_state state;
};

struct conclusion {
    enum verdict verdict;
    GPtrArray *reasons, *notes; /* sentences */
    GArray *anomalies;          /* struct reported_anomaly */
    GArray *acceptances;        /* struct applied_acceptance */
};

struct conclusion conclusion_new(enum verdict verdict);
void conclusion_clear(struct conclusion *conclusion);

/* Makes the verdict at least this bad, for a reason. */
void conclusion_object(struct conclusion *conclusion, enum verdict verdict, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

struct anomaly_names conclusion_names(const struct reported_anomaly *anomaly);

/* The names of the kinds of its anomalies, each once. The caller frees the list. */
GPtrArray *conclusion_kinds(const struct conclusion *conclusion);

/* The first anomaly of each finding of the case in `folder`; and of each kind in the finding and
 * the case of `first`. The caller frees the lists. */
GPtrArray *conclusion_findings(const struct conclusion *conclusion, const char *folder);
GPtrArray *conclusion_kinds_of(const struct conclusion *conclusion,
                               const struct reported_anomaly *first);
/* Likewise, the first of each cause. */
GPtrArray *conclusion_causes_of(const struct conclusion *conclusion,
                                const struct reported_anomaly *first);
bool conclusion_share_finding(const struct reported_anomaly *a, const struct reported_anomaly *b);

/* What the cases behind a conclusion have put to the test. Each list is of names, or NULL. */
struct tested {
    const GPtrArray *stacks;
    const GPtrArray *gaps;      /* that occurred */
    const GPtrArray *scenarios; /* that ran to their end, each named as its gap would be */
};

/* Gives each accepted anomaly its reason, and notes each entry that did not occur although it was
 * looked for. Leaves the verdict alone. */
void conclusion_accept(struct conclusion *conclusion, const GPtrArray *accepted,
                       const struct tested *tested);
