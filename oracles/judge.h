/* Judges one record. The oracles read it and nothing else, so any machine gives the same verdict.
 */
#pragma once

#include "history/stream_record.h"
#include "oracles/anomaly/anomalies.h"

enum verdict {
    VERDICT_UNSUPPORTED,
    VERDICT_PASS,
    VERDICT_INCONCLUSIVE,
    VERDICT_ERROR,
    VERDICT_VIOLATION,
};

extern const char *const verdict_names[];

/* The one that wins over several cases. */
enum verdict verdict_worse(enum verdict a, enum verdict b);

struct judgement {
    enum verdict verdict;
    GPtrArray *reasons;      /* sentences: why it is inconclusive, an error or unsupported */
    GPtrArray *inconclusive; /* the same for all that it leaves unproved, also beside a violation */
    bool missed;             /* it has doubts, and each is only of a fault that missed */
    struct anomalies *anomalies;
    struct stream_record *stream_history; /* NULL for a table case */
    GPtrArray *further_sinks; /* the same of each further declared table, each on its own record */
    int64_t evidence[PROPERTY_COUNT];
    int64_t unverified[PROPERTY_COUNT];
};

/* The judgement points into `record`. NULL if the history cannot be read. */
struct judgement *judge(const struct record *record, struct error *error);
void judgement_free(struct judgement *judgement); /* accepts NULL */

/* The same for a caller that needs only the signatures, which a violation alone has. It frees them.
 */
GPtrArray *judge_list_findings(const struct record *record, struct error *error);

typedef struct judgement judgement_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(judgement_t, judgement_free)
