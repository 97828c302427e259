#include "oracles/explain/story.h"

#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "oracles/anomaly/impact.h"
#include "oracles/explain/stream/origin.h"
#include "oracles/explain/stream/trail.h"

#include <inttypes.h>
#include <string.h>

enum { LINES_OF_A_KIND = 6, EXCEPTION_CHARACTERS = 160 };

/* The commits from the fault's first hit on, whoever sent them. */
static void tell_commits(struct teller *teller, const struct recorded_fault *fault, int64_t end_us)
{
    const struct record *record = teller->inquiry->record;
    story_tell_requests(
        teller,
        sql_query(
            record->sql,
            "SELECT step, method, target, status, ending, end_us, fault, client FROM requests"
            " LEFT JOIN (SELECT request, max(fault) AS fault FROM fault_hits GROUP BY request)"
            "   ON request = id"
            " WHERE step = 'commit' AND end_us <= ?3 AND end_us >="
            "   coalesce((SELECT min(at_us) FROM fault_hits WHERE fault = ?1), ?2)"
            " ORDER BY end_us LIMIT 3",
            "iii", (int64_t)(fault - (struct recorded_fault *)record->faults->data),
            fault->begin_us, end_us),
        end_us);
}

static void tell_job(struct teller *teller, int64_t begin_us, int64_t end_us)
{
    struct sql *sql = teller->inquiry->record->sql;
    sqlite3_stmt *rows =
        sql_query(sql,
                  "SELECT at_us, job + 1, state, coalesce(exception, '') FROM (SELECT *,"
                  "   state || coalesce(attempt, '') IS NOT lag(state || coalesce(attempt, ''))"
                  "   OVER (PARTITION BY job ORDER BY rowid) AS is_new FROM job_states)"
                  " WHERE is_new AND at_us BETWEEN ? AND ? ORDER BY at_us LIMIT ?",
                  "iii", begin_us, end_us, (int64_t)LINES_OF_A_KIND);
    while (sql_next(sql, rows)) {
        g_autofree char *actor = g_strdup_printf("job-%s", sql_text(rows, 1));
        const char *exception = g_strcmp0(sql_text(rows, 2), "running") ? sql_text(rows, 3) : "";
        story_tell(teller, sql_int(rows, 0), actor, "is %s%s%.*s", sql_text(rows, 2),
                   *exception ? ": " : "", (int)MIN(strcspn(exception, "\n"), EXCEPTION_CHARACTERS),
                   exception);
    }
}

static void add_strays(struct teller *teller, const struct operation *op)
{
    struct sql *sql = teller->inquiry->record->sql;
    sqlite3_stmt *rows =
        sql_query(sql, "SELECT written, seen FROM query_strays WHERE operation = ? LIMIT ?", "ii",
                  op->id, (int64_t)LINES_OF_A_KIND);
    teller->witness->written = names_new();
    teller->witness->seen = names_new();
    while (sql_next(sql, rows)) {
        names_push(teller->witness->written, sql_text(rows, 0));
        names_push(teller->witness->seen, sql_text(rows, 1));
    }
}

/* A history of format 1 has the log of only one table. */
static void tell_record(struct teller *teller, const struct anomaly *anomaly, int64_t write_id,
                        bool is_missed)
{
    const struct stream_record *audited = teller->inquiry->stream_history;
    const struct stream_record *sink = anomaly->sink ? anomaly->sink : audited;
    if (!stream_record_batch(sink, write_id))
        return;
    origin_tell(teller, sink, write_id);
    if (sink == audited)
        trail_tell(teller, write_id, is_missed);
}

/* What is wrong with a whole batch is told of its first record. */
static void tell_records(struct teller *teller, const struct anomaly *anomaly,
                         const struct sent_batch *batch)
{
    if (anomaly->row)
        tell_record(teller, anomaly, anomaly->row->write_id, anomaly->actual == 0);
    else if (batch && !teller->inquiry->stream_history->rows)
        tell_record(teller, anomaly, batch->op->id * ROW_IDS_PER_OPERATION,
                    anomaly->kind == LOST_WRITE);
    if (anomaly->twin)
        tell_record(teller, anomaly, anomaly->twin->write_id, true);
}

static void tell_aftermath(struct teller *teller, const struct recorded_fault *fault)
{
    int64_t end_us = impact_end_us(teller->inquiry->record, fault);
    story_tell_fault(teller, fault);
    tell_commits(teller, fault, end_us);
    tell_job(teller, fault->begin_us, end_us);
}

/* No batch leads to a file that is gone, so its story is that of the last fault that hit. */
static void tell_last_fault(struct teller *teller)
{
    const struct recorded_fault *last = NULL;
    ARRAY_EACH (struct recorded_fault, fault, teller->inquiry->record->faults) {
        if (fault->hits > 0 && (!last || fault->begin_us > last->begin_us))
            last = fault;
    }
    if (last)
        tell_aftermath(teller, last);
}

void story_tell_stream(struct teller *teller, const struct anomaly *anomaly)
{
    const struct operation *op = anomaly->op;
    const struct sent_batch *batch =
        op ? g_hash_table_lookup(teller->inquiry->stream_history->by_id, &op->id) : NULL;
    tell_records(teller, anomaly, batch);
    if (!batch) {
        if (op)
            add_strays(teller, op);
        else if (anomaly->kind == DANGLING_FILE)
            tell_last_fault(teller);
        return;
    }
    if (batch->sighted_in)
        story_tell(teller, batch->sighted_us, "auditor",
                   "sees lane %d reach %s %" PRId64 " in version %s", batch->partition,
                   op_name(op->kind), op->id, batch->sighted_in);
    const struct recorded_fault *fault = impact_suspect(teller->inquiry->record, op);
    if (fault)
        tell_aftermath(teller, fault);
}
