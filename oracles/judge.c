#include "oracles/judge.h"

#include "base/each.h"
#include "base/names.h"
#include "oracles/anomaly/signature.h"
#include "oracles/checklist.h"
#include "oracles/expected/difference.h"
#include "oracles/expected/knowledge.h"
#include "oracles/expected/stream/contents.h"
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
static enum verdict decide(const struct inquiry *inquiry, struct judgement *judgement)
{
    const cJSON *facts = inquiry->record->facts;
    bool unsupported = json_is(facts, "ending", "unsupported");
    if (unsupported || json_is(facts, "ending", "error")) {
        names_push(judgement->reasons, json_text(facts, "message"));
        return unsupported ? VERDICT_UNSUPPORTED : VERDICT_ERROR;
    }
    struct inconclusive inconclusive = {judgement->inconclusive};
    checklist_find_doubts(inquiry, &inconclusive);
    judgement->missed = inconclusive.reasons->len > 0 && !inconclusive.is_strange;
    if (inquiry->anomalies->listed->len > 0)
        return VERDICT_VIOLATION;
    POINTERS_EACH (char, reason, inconclusive.reasons)
        names_push(judgement->reasons, reason);
    return inconclusive.reasons->len > 0 ? VERDICT_INCONCLUSIVE : VERDICT_PASS;
}

static void clear_inquiry(struct inquiry *inquiry)
{
    model_free(inquiry->model);
    g_free(inquiry->sights);
    g_free(inquiry->windows);
    g_clear_pointer(&inquiry->removers, g_hash_table_unref);
    g_clear_pointer(&inquiry->contents, contents_free);
    g_clear_pointer(&inquiry->scans, g_array_unref);
    g_clear_pointer(&inquiry->unmatched, g_ptr_array_unref);
}

struct judgement *judge(const struct record *record, struct error *error)
{
    g_autoptr(judgement_t) judgement = g_new0(struct judgement, 1);
    g_autoptr(GArray) versions = g_array_new(FALSE, FALSE, sizeof(struct version));
    g_autoptr(GArray) knowledge = g_array_new(FALSE, FALSE, sizeof(struct knowledge));
    g_autofree int *committed = g_new0(int, record->operations->len);
    g_autoptr(GHashTable) anchors = difference_new_anchors();
    g_autoptr(GHashTable) excused = g_hash_table_new(NULL, NULL);
    judgement->anomalies = anomalies_new(record);
    judgement->reasons = names_new();
    judgement->inconclusive = names_new();
    if (stream_record_stream(record) &&
        !(judgement->stream_history = stream_record_open(record, error)))
        return NULL;
    struct inquiry inquiry = {
        .record = record,
        .stream_history = judgement->stream_history,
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
    checklist_find_anomalies(&inquiry);
    witness_attach_all(&inquiry);
    judgement->verdict = decide(&inquiry, judgement);
    memcpy(judgement->unverified, inquiry.unverified, sizeof inquiry.unverified);
    memcpy(judgement->evidence, inquiry.evidence, sizeof inquiry.evidence);
    clear_inquiry(&inquiry);
    return sql_check(record->sql, error) ? g_steal_pointer(&judgement) : NULL;
}

void judgement_free(struct judgement *judgement)
{
    if (!judgement)
        return;
    anomalies_free(judgement->anomalies);
    stream_record_close(judgement->stream_history);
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
