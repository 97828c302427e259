/* What the checks share while they judge one record. */
#pragma once

#include "history/stream_record.h"
#include "oracles/anomaly/anomalies.h"
#include "oracles/anomaly/scope.h"
#include "oracles/expected/model.h"

struct version {
    const struct commit *commit;
    const struct operation *op; /* NULL if the commit has no known author */
    const struct read *sampled; /* a whole read of it, off the fault path if there is one */
    struct digest digest;
    bool audited;        /* there is */
    bool guessed;        /* several operations fit it equally well */
    bool known;          /* the model knows what it should hold */
    bool is_blind;       /* it did not until the audit, if at all */
    bool follows_gap;    /* commits are missing from the log before it */
    int base;            /* the version that its operation acted on, where that mattered; else -1 */
    int64_t earliest_us; /* it cannot have existed before this */
};

struct inquiry {
    const struct record *record;
    const struct stream_record *stream_history; /* NULL for a table case */
    struct anomalies *anomalies;
    struct model *model;
    GArray *versions;       /* one for each commit */
    int *committed;         /* by index of the operation: 1 + the position of its first commit */
    GHashTable *excused;    /* an operation -> the first guessed commit that may be its own */
    GHashTable *anchors;    /* see difference.c */
    GArray *knowledge;      /* see knowledge.h */
    struct window *windows; /* see windows.h; by position */
    struct span *sights;    /* by index of the read: the versions that it can have shown */
    GHashTable *removers;   /* see removers.c */
    GArray *scans;          /* of a stream: the struct scan that stand for its table */
    GPtrArray *unmatched;   /* its queries of other shapes that no scan stands for */
    struct reference *reference; /* of a stateful job: see stream/reference.h */
    struct contents *contents;   /* see stream/contents.h */
    int last_audited; /* the newest position that has been compared with its audit, or -1 */
    int last_blind;   /* the newest such version so far, or 0 */
    bool has_gap;     /* some commits are missing from the log, or cannot be attributed */
    int64_t evidence[PROPERTY_COUNT];   /* how many checks each property was put to */
    int64_t unverified[PROPERTY_COUNT]; /* and how many more could not be decided */
};

static inline struct version *inquiry_version(const struct inquiry *inquiry, int position)
{
    return &g_array_index(inquiry->versions, struct version, position);
}

/* The position of the operation's first commit, or -1. */
static inline int inquiry_commit_of(const struct inquiry *inquiry, const struct operation *op)
{
    return op ? inquiry->committed[op->index] - 1 : -1;
}

/* Whether the log should have it, unless it found nothing to do. */
static inline bool inquiry_expects_commit(const struct operation *op)
{
    return op_changes_rows(op->kind) && op->outcome == OUTCOME_OK && op->phase != PHASE_PROBE;
}

/* The newest position that can have existed at `time_us`. */
int inquiry_newest_at(const struct inquiry *inquiry, int64_t time_us);
