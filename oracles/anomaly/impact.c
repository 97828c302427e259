#include "oracles/anomaly/impact.h"

#include "base/each.h"
#include "model/row.h"

int64_t impact_end_us(const struct record *record, const struct recorded_fault *fault)
{
    int64_t end_us = NEVER_US;
    ARRAY_EACH (struct recorded_fault, other, record->faults) {
        if (other->begin_us > fault->end_us)
            end_us = MIN(end_us, other->begin_us);
    }
    return end_us;
}

const struct recorded_fault *impact_suspect(const struct record *record, const struct operation *op)
{
    const struct recorded_fault *first = NULL;
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        if (fault->hits > 0 && impact_end_us(record, fault) > op->begin_us &&
            (!first || fault->begin_us < first->begin_us))
            first = fault;
    }
    return first;
}

static int64_t ask(const struct record *record, sqlite3_stmt *query)
{
    return sql_next(record->sql, query) ? sql_int(query, 0) : ROW_NULL;
}

struct recovery impact_recovery(const struct stream_record *stream_history,
                                const struct recorded_fault *fault)
{
    const struct record *record = stream_history->record;
    int64_t since_us = fault->end_us;
    if (json_is(fault->planned, "family", "request"))
        since_us = ask(
            record, sql_query(record->sql, "SELECT max(at_us) FROM fault_hits WHERE fault = ?", "i",
                              (int64_t)(fault - (struct recorded_fault *)record->faults->data)));
    const struct sent_batch *first = NULL;
    POINTERS_EACH (struct sent_batch, batch, stream_history->batches) {
        if (since_us >= 0 && batch->op->begin_us >= since_us &&
            batch->sighted_us < (first ? first->sighted_us : NEVER_US))
            first = batch;
    }
    return (struct recovery){since_us, first,
                             first ? (MAX(first->sighted_us, since_us) - since_us) / 1000 : -1};
}

int64_t impact_lag_ms(const struct sent_batch *batch)
{
    const struct operation *op = batch->op;
    if (op->phase != PHASE_LOAD || op->outcome != OUTCOME_OK || !batch->sighted_in)
        return -1;
    return MAX(batch->sighted_us / 1000 - op->end_us / 1000, 0);
}

struct impact impact_of(const struct stream_record *stream_history,
                        const struct recorded_fault *fault)
{
    const struct record *record = stream_history->record;
    int64_t end_us = impact_end_us(record, fault);
    return (struct impact){
        ask(record, sql_query(record->sql,
                              "SELECT count(*) FROM (SELECT at_us, attempt <> lag(attempt)"
                              "   OVER (PARTITION BY job ORDER BY rowid) AS is_new"
                              "  FROM job_states WHERE attempt IS NOT NULL)"
                              " WHERE is_new AND at_us BETWEEN ? AND ?",
                              "ii", fault->begin_us, end_us)),
        ask(record,
            sql_query(record->sql,
                      "SELECT coalesce(sum(more), 0) FROM (SELECT at_us, aborted - lag(aborted)"
                      "   OVER (PARTITION BY job ORDER BY rowid) AS more FROM job_states)"
                      " WHERE more > 0 AND at_us BETWEEN ? AND ?",
                      "ii", fault->begin_us, end_us)),
        impact_recovery(stream_history, fault).time_ms,
    };
}
