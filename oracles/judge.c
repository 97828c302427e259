#include "oracles/judge.h"

#include "base/each.h"
#include "base/names.h"
#include "oracles/anomaly/signature.h"
#include "oracles/checklist.h"
#include "oracles/expected/difference.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/stream/contents.h"
#include "oracles/expected/stream/reference.h"
#include "oracles/expected/windows.h"
#include "oracles/explain/witnesses.h"

#include <string.h>

const char *const verdict_names[] = {
    [VERDICT_UNSUPPORTED] = "unsupported",   [VERDICT_PASS] = "pass",
    [VERDICT_INCONCLUSIVE] = "inconclusive", [VERDICT_ERROR] = "error",
    [VERDICT_VIOLATION] = "violation",       NULL,
};

enum verdict verdict_worse(enum verdict a, enum verdict b)
{
    static const int ranks[] = {
        [VERDICT_UNSUPPORTED] = 0, [VERDICT_PASS] = 1,      [VERDICT_INCONCLUSIVE] = 2,
        [VERDICT_ERROR] = 3,       [VERDICT_VIOLATION] = 4,
    };
    return ranks[a] >= ranks[b] ? a : b;
}

/* Evidence from a case in which the harness failed convicts nobody. */
static enum verdict decide(const struct record *record, const struct inconclusive *inconclusive,
                           struct judgement *judgement)
{
    bool unsupported = json_is(record->facts, "ending", "unsupported");
    if (unsupported || json_is(record->facts, "ending", "error")) {
        names_push(judgement->reasons, json_text(record->facts, "message"));
        g_ptr_array_set_size(inconclusive->reasons, 0);
        return unsupported ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
    }
    judgement->missed = inconclusive->reasons->len > 0 && !inconclusive->is_strange;
    if (judgement->anomalies->listed->len > 0)
        return VERDICT_VIOLATION;
    POINTERS_EACH (char, reason, inconclusive->reasons)
        names_push(judgement->reasons, reason);
    return inconclusive->reasons->len > 0 ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
}

static void clear_inquiry(struct inquiry *inquiry)
{
    model_free(inquiry->model);
    g_free(inquiry->sights);
    g_free(inquiry->windows);
    g_clear_pointer(&inquiry->removers, g_hash_table_unref);
    g_clear_pointer(&inquiry->contents, contents_free);
    g_clear_pointer(&inquiry->reference, reference_free);
    g_clear_pointer(&inquiry->scans, g_array_unref);
    g_clear_pointer(&inquiry->unmatched, g_ptr_array_unref);
}

/* Most checks know of only one table, and do not name it. */
static void name_table(const struct inquiry *inquiry)
{
    const char *name = inquiry->record->sink_logs > 1 ? inquiry->stream_history->name : NULL;
    POINTERS_EACH (struct anomaly, anomaly, inquiry->anomalies->listed) {
        bool is_of_job = anomaly_types[anomaly->kind].breaks == PROPERTY_LIVENESS;
        if (name && !anomaly->witness && !is_of_job && !strstr(anomaly->explanation, name)) {
            g_autofree char *plain = anomaly->explanation;
            anomaly->explanation = g_strdup_printf("in %s, %s", name, plain);
        }
    }
}

/* Adds what one table shows. `stream_history` is NULL for a table case. */
static bool judge_table(const struct record *record, const struct stream_record *stream_history,
                        struct judgement *judgement, struct inconclusive *inconclusive,
                        struct error *error)
{
    g_autoptr(GArray) versions = g_array_new(FALSE, FALSE, sizeof(struct version));
    g_autoptr(GArray) knowledge = g_array_new(FALSE, FALSE, sizeof(struct knowledge));
    g_autofree int *committed = g_new0(int, record->operations->len);
    g_autoptr(GHashTable) anchors = difference_new_anchors();
    g_autoptr(GHashTable) excused = g_hash_table_new(NULL, NULL);
    struct inquiry inquiry = {
        .record = record,
        .stream_history = stream_history,
        .anomalies = judgement->anomalies,
        .model = model_new(record),
        .versions = versions,
        .committed = committed,
        .excused = excused,
        .anchors = anchors,
        .knowledge = knowledge,
        .sights = g_new0(struct span, record->reads->len),
        .last_audited = -1,
        .has_gap = record->commits->len == 0,
    };
    memcpy(inquiry.unverified, judgement->unverified, sizeof inquiry.unverified);
    memcpy(inquiry.evidence, judgement->evidence, sizeof inquiry.evidence);
    checklist_find_anomalies(&inquiry);
    name_table(&inquiry);
    witness_attach_all(&inquiry);
    checklist_find_doubts(&inquiry, inconclusive);
    memcpy(judgement->unverified, inquiry.unverified, sizeof inquiry.unverified);
    memcpy(judgement->evidence, inquiry.evidence, sizeof inquiry.evidence);
    clear_inquiry(&inquiry);
    return sql_check(record->sql, error);
}

static void close_sink(void *pointer)
{
    struct stream_record *sink = pointer;
    struct record *record = (struct record *)sink->record;
    stream_record_close(sink);
    record_close(record);
}

static const struct stream_record *add_sink(const struct record *first, int sink,
                                            struct judgement *judgement, struct error *error)
{
    struct record *record = record_open_sink(first->path, sink, error);
    struct stream_record *opened = record ? stream_record_open(record, error) : NULL;
    if (!opened) {
        record_close(record);
        return NULL;
    }
    json_set_copy(record->facts, "ending", json_get(first->facts, "ending"));
    g_ptr_array_add(judgement->further_sinks, opened);
    return opened;
}

struct judgement *judge(const struct record *record, struct error *error)
{
    g_autoptr(judgement_t) judgement = g_new0(struct judgement, 1);
    judgement->anomalies = anomalies_new(record);
    judgement->reasons = names_new();
    judgement->inconclusive = names_new();
    judgement->further_sinks = g_ptr_array_new_with_free_func(close_sink);
    struct inconclusive inconclusive = {judgement->inconclusive};
    if ((stream_record_stream(record) &&
         !(judgement->stream_history = stream_record_open(record, error))) ||
        !judge_table(record, judgement->stream_history, judgement, &inconclusive, error))
        return NULL;
    for (int index = 1; index < record->sink_logs; index++) {
        const struct stream_record *sink = add_sink(record, index, judgement, error);
        if (!sink || !judge_table(sink->record, sink, judgement, &inconclusive, error))
            return NULL;
    }
    judgement->verdict = decide(record, &inconclusive, judgement);
    return g_steal_pointer(&judgement);
}

void judgement_free(struct judgement *judgement)
{
    if (!judgement)
        return;
    anomalies_free(judgement->anomalies);
    stream_record_close(judgement->stream_history);
    g_ptr_array_unref(judgement->further_sinks);
    g_ptr_array_unref(judgement->reasons);
    g_ptr_array_unref(judgement->inconclusive);
    g_free(judgement);
}

GPtrArray *judge_list_findings(const struct record *record, struct error *error)
{
    g_autoptr(judgement_t) judgement = judge(record, error);
    if (!judgement)
        return NULL;
    GPtrArray *signatures = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *listed =
        judgement->verdict == VERDICT_VIOLATION ? judgement->anomalies->listed : NULL;
    POINTERS_EACH (struct anomaly, anomaly, listed)
        g_ptr_array_add(signatures, signature_alone(record, anomaly));
    return signatures;
}
