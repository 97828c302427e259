/* The bounds that the user states on a job's lag and on its recovery time. From a fault's start
 * until the job has recovered only the second holds, so a long outage breaks neither. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "oracles/anomaly/impact.h"

#include <inttypes.h>

/* 0 for none. In lockstep the job commits when it is told to, so its times mean nothing. */
static int64_t bound_ms(const struct record *record, const char *key)
{
    const cJSON *of_stack = json_get(json_get(record->plan, "stack"), "bounds");
    const cJSON *of_scenario = json_get(stream_record_stream(record), "bounds");
    return record_is_lockstep(record) ? 0 : json_int_or(of_scenario, key, json_int(of_stack, key));
}

/* Whether, on its way, a fault was active or not yet recovered from. */
static bool met_fault(const struct record *record, const GArray *recoveries,
                      const struct sent_batch *batch)
{
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        const struct sent_batch *first = g_array_index(recoveries, struct recovery, fault_at).batch;
        if (fault->hits > 0 && fault->begin_us <= batch->sighted_us &&
            (!first || first->sighted_us >= batch->op->begin_us))
            return true;
    }
    return false;
}

/* Whether another fault was active within the time that the job had to recover from `own`. */
static bool met_other_fault(const struct record *record, const struct recorded_fault *own,
                            int64_t since_us, int64_t limit_ms)
{
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        if (fault != own && fault->hits > 0 && fault->begin_us <= since_us + limit_ms * 1000 &&
            fault->end_us >= since_us)
            return true;
    }
    return false;
}

/* A job's first commit also waits for its start. */
static void check_lag(struct inquiry *inquiry, const GArray *recoveries, int64_t limit_ms)
{
    const struct stream_record *stream_history = inquiry->stream_history;
    const struct sent_batch *worst = NULL;
    int64_t warm_us = NEVER_US;
    int64_t worst_ms = 0;
    POINTERS_EACH (struct sent_batch, batch, stream_history->batches)
        warm_us = MIN(warm_us, batch->sighted_us);
    POINTERS_EACH (struct sent_batch, batch, stream_history->batches) {
        int64_t lag_ms = impact_lag_ms(batch);
        if (lag_ms < 0 || batch->op->begin_us < warm_us ||
            met_fault(inquiry->record, recoveries, batch))
            continue;
        inquiry->evidence[PROPERTY_LIVENESS]++;
        worst = !worst || lag_ms > worst_ms ? batch : worst;
        worst_ms = MAX(worst_ms, lag_ms);
    }
    inquiry->unverified[PROPERTY_LIVENESS] += !worst;
    if (worst && worst_ms > limit_ms)
        anomalies_add(inquiry->anomalies, (struct anomaly){HIGH_LAG, .subject = "job"},
                      "with no fault active, the table showed %s only after %" PRId64
                      " ms; the bound on the lag is %" PRId64 " ms",
                      LABEL(worst->op), worst_ms, limit_ms);
}

static void check_recoveries(struct inquiry *inquiry, const GArray *recoveries, int64_t limit_ms)
{
    ARRAY_EACH (struct recorded_fault, fault, inquiry->record->faults) {
        const struct recovery *recovery = &g_array_index(recoveries, struct recovery, fault_at);
        if (fault->hits == 0)
            continue;
        bool is_late = recovery->time_ms > limit_ms;
        if (!recovery->batch ||
            (is_late && met_other_fault(inquiry->record, fault, recovery->since_us, limit_ms))) {
            inquiry->unverified[PROPERTY_LIVENESS]++;
            continue;
        }
        inquiry->evidence[PROPERTY_LIVENESS]++;
        if (is_late)
            anomalies_add(inquiry->anomalies, (struct anomaly){SLOW_RECOVERY, recovery->batch->op},
                          "after the fault %s, the table showed a new batch only after %" PRId64
                          " ms; the bound on the recovery is %" PRId64 " ms",
                          json_text(fault->planned, "name"), recovery->time_ms, limit_ms);
    }
}

void bounds_check(struct inquiry *inquiry)
{
    int64_t lag_ms = bound_ms(inquiry->record, "lag_ms");
    int64_t recovery_ms = bound_ms(inquiry->record, "recovery_ms");
    if (!lag_ms && !recovery_ms)
        return;
    g_autoptr(GArray) recoveries = g_array_new(FALSE, FALSE, sizeof(struct recovery));
    ARRAY_EACH (struct recorded_fault, fault, inquiry->record->faults) {
        struct recovery recovery = impact_recovery(inquiry->stream_history, fault);
        g_array_append_val(recoveries, recovery);
    }
    if (lag_ms)
        check_lag(inquiry, recoveries, lag_ms);
    if (recovery_ms)
        check_recoveries(inquiry, recoveries, recovery_ms);
}
