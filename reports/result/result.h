/* The result of one case. Every report is made from it, and it needs its history no more.
 * docs/formats.md describes the fields, as result.json has them. */
#pragma once

#include "reports/result/conclusion.h"
#include "reports/result/outcome.h"
#include "reports/result/provenance.h"
#include "reports/result/stream.h"

enum { RESULT_FORMAT = 1 };

struct successes {
    int64_t writes, reads;
};

/* The operations of the load, and the versions of the table. */
struct counts {
    int64_t writes_ok, writes_failed, writes_unknown, reads_ok, reads_failed, versions;
};

struct outcome_counts {
    int64_t ok, failed, unknown;
};

struct fault_figures {
    struct fault_name fault;
    const char *step;            /* this one and the next three may be NULL */
    GPtrArray *targets, *rivals; /* nodes */
    const char *skipped;         /* why it could not be injected */
    bool is_unfair;
    int64_t hits;
    struct successes successes;
    int64_t recovery_ms, failovers, aborted_checkpoints; /* each may be FIGURE_UNKNOWN */
};

enum property_status { PROPERTY_HELD, PROPERTY_VIOLATED, PROPERTY_UNTESTED, PROPERTY_UNCLAIMED };

extern const char *const property_status_names[];

struct property_figures {
    bool applies;
    enum property_status status;
    int64_t checks, unverified, anomalies;
};

struct table_figures {
    bool is_known;
    int64_t most_files, most_versions, rewrites, files, versions;
};

struct audit_figures {
    int64_t versions_retained, versions_read, rows_read;
};

struct result {
    struct conclusion conclusion;
    GPtrArray *doubts; /* why it proves too little, also beside a violation */
    bool has_missed;   /* it has doubts, and each is only of a fault that missed */
    bool is_excused;   /* it was a violation until result_accept() */

    const char *name, *stack, *seed;
    const char *history_digest, *plan_digest, *build;
    const char *lakequake, *sandbox, *namespace; /* each may be NULL */
    GPtrArray *lineage; /* the stack's name, and those of the stacks that it extends */
    cJSON *versions;    /* package to version */
    struct provenance provenance;

    bool is_complete, is_lockstep, is_exact;
    const char *inexact; /* why lockstep was not exact, or NULL */
    int64_t duration_ms;
    bool wants_trial; /* these two are as in struct proof */
    fault_set armed_in_trial;

    struct counts counts;
    struct outcome_counts operations[OP_KINDS];
    struct successes during_faults, between_faults;
    struct table_figures table;
    GArray *faults;                /* struct fault_figures, in the plan's order */
    GPtrArray *not_injected;       /* families */
    GPtrArray *faults_left_out;    /* sentences, or NULL */
    struct stream_figures *stream; /* NULL for a table case */
    struct audit_figures audit;    /* of a table case */
    struct property_figures properties[PROPERTY_COUNT];

    GPtrArray *texts, *witnesses; /* that the members above point to */
};

/* An empty one. Results are shared, and freed with their last reference. */
struct result *result_new(enum verdict verdict);
struct result *result_ref(const struct result *result); /* these two accept NULL */
void result_unref(struct result *result);

typedef struct result result_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(result_t, result_unref)

/* These accept NULL, the result of a case that has none. */
bool result_is(const struct result *result, enum verdict verdict);
bool result_is_miss(const struct result *result); /* all that is wrong is a fault that missed */

/* What a violation counts as if all its anomalies are accepted: CASE_ACCEPTED, or inconclusive if
 * it has doubts, which are then added to `reasons`. Otherwise, what its verdict says. */
enum case_outcome result_weigh(const struct result *result, const GPtrArray *accepted,
                               GPtrArray *reasons);

/* For a case that is reported alone, whose verdict then follows its outcome. Borrows `accepted`. */
void result_accept(struct result *result, const GPtrArray *accepted);
enum case_outcome result_outcome(const struct result *result);
