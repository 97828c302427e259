/* What the table's log shows by itself: one line of versions, which has every version that was
 * seen, and adds no file twice. */
#include "oracles/checks/stream/checks.h"

#include "base/each.h"
#include "history/retention.h"

#include <string.h>

/* Unless maintenance made it, a commit is put down to the earliest batch that first showed in it or
 * after it. */
static void list_versions(struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    ARRAY_EACH (struct commit, commit, record->commits) {
        struct version version = {commit, .guessed = true, .known = true};
        g_array_append_val(inquiry->versions, version);
        inquiry->has_gap |= stream_has_gap_before(inquiry, (int)commit_at);
    }
    POINTERS_EACH (struct sent_batch, batch, inquiry->stream_history->batches) {
        for (int position = record_position(record, batch->sighted_in);
             position > 0 && !inquiry_version(inquiry, position)->op; position--)
            inquiry_version(inquiry, position)->op = batch->op;
    }
    ARRAY_EACH (struct version, version, inquiry->versions) {
        if (version->commit->rewrites)
            version->op = record_operation(record, version->commit->op);
    }
}

static void check_listed(struct inquiry *inquiry, const struct operation *op, const char *version,
                         const char *verb)
{
    const struct record *record = inquiry->record;
    if (!version || record_position(record, version) >= 0)
        return;
    if (record_part_position(record, version) >= 0) {
        if (op->kind == OP_READ)
            anomalies_add(inquiry->anomalies, (struct anomaly){TORN_READ, op},
                          "%s saw %s as the head, which is half of a commit", LABEL(op), version);
    } else if (inquiry->has_gap) {
        inquiry->unverified[PROPERTY_SNAPSHOT_ISOLATION]++;
    } else {
        anomalies_add(inquiry->anomalies, (struct anomaly){FORKED_HISTORY, op},
                      "%s %s version %s, which is not in the table's log", LABEL(op), verb,
                      version);
    }
}

/* Nobody rolls a stream's table back. */
static void check_no_return(struct inquiry *inquiry, int position)
{
    const struct version *version = inquiry_version(inquiry, position);
    const struct commit *commit = version->commit;
    if (commit->restores || record_position(inquiry->record, commit->version) != position)
        anomalies_add(inquiry->anomalies, (struct anomaly){FORKED_HISTORY, version->op},
                      "the head went back to version %s, and nobody had asked for that",
                      commit->restores ? commit->restores : commit->version);
}

static void check_one_line(struct inquiry *inquiry)
{
    for (int position = 0; position < (int)inquiry->versions->len; position++) {
        timeline_follows_on(inquiry, position);
        check_no_return(inquiry, position);
    }
    POINTERS_EACH (struct sent_batch, batch, inquiry->stream_history->batches)
        check_listed(inquiry, batch->op, batch->sighted_in, "was seen in");
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        if (op->outcome == OUTCOME_OK)
            check_listed(inquiry, op, op->version,
                         op_only_reads(op->kind) ? "saw" : "was acknowledged as");
    }
}

/* This shows a checkpoint that was committed twice even where an upsert hides its rows. */
static void check_files(struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    sqlite3_stmt *rows = sql_query(
        sql,
        "SELECT min(path), once, again FROM"
        " (SELECT path, position AS again, change, lag(position) OVER w AS once,"
        "    lag(change) OVER w AS before FROM commit_files JOIN commits USING (position)"
        "  WINDOW w AS (PARTITION BY path ORDER BY position, change DESC))"
        " WHERE change = 'added' AND before = 'added' GROUP BY once, again ORDER BY again",
        "");
    while (sql_next(sql, rows)) {
        const struct version *once = inquiry_version(inquiry, (int)sql_int(rows, 1));
        g_autofree char *first = stream_name_commit(inquiry, (int)sql_int(rows, 1));
        g_autofree char *again = stream_name_commit(inquiry, (int)sql_int(rows, 2));
        anomalies_add(inquiry->anomalies, (struct anomaly){DUPLICATE_COMMIT, once->op},
                      "the file %s was committed twice, in versions %s and %s", sql_text(rows, 0),
                      first, again);
    }
}

/* A plan of format 1 could not say that its table type expires versions by itself. */
static bool may_expire_unannounced(const struct record *record)
{
    return record->format == 1 && json_text(record->plan, "table_type");
}

/* Where the audit tried such a version, its outcome decides: see oracles/checks/integrity.c. */
static void check_expiries(struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    g_autofree bool *is_missed = retention_required(record);
    const struct version *first = NULL;
    ARRAY_EACH (struct version, version, inquiry->versions) {
        is_missed[version_at] &= !version->commit->retained;
        first = !first && is_missed[version_at] ? version : first;
    }
    ARRAY_EACH (struct operation, op, record->operations) {
        int position = record_position(record, op->version);
        if (op->phase == PHASE_AUDIT && position >= 0 && is_missed[position])
            return;
    }
    if (first && json_is(record->facts, "ending", "complete") && !may_expire_unannounced(record))
        anomalies_add(inquiry->anomalies,
                      (struct anomaly){DANGLING_FILE, first->op, .subject = "expiry"},
                      "the log calls version %s expired, although nothing may have expired it",
                      first->commit->version);
}

void log_check(struct inquiry *inquiry)
{
    list_versions(inquiry);
    check_one_line(inquiry);
    check_expiries(inquiry);
    if (!inquiry->anomalies->converges)
        check_files(inquiry);
}

/* A commit's own time is by the stack's clock, which may be wrong. The proxy's clock is right, but
 * it knows only how many commits had been sent. So each must say that the version came later. */
int64_t *log_earliest_times(const struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    int count = (int)record->commits->len;
    int unseen = 1; /* the creation and the preloads do not pass the proxy */
    POINTERS_EACH (struct sent_batch, batch, inquiry->stream_history->batches)
        unseen += batch->op->kind == OP_APPEND;
    int64_t *earliest_us = g_new0(int64_t, count);
    int position = unseen;
    sqlite3_stmt *rows = sql_query(
        record->sql,
        "SELECT min(begin_us, coalesce(at_us, 0)) FROM (SELECT begin_us, row_number()"
        "   OVER (ORDER BY begin_us) + ? - 1 AS position FROM requests WHERE step = 'commit')"
        " JOIN commit_notes USING (position) ORDER BY position",
        "i", (int64_t)unseen);
    while (position < count && sql_next(record->sql, rows))
        earliest_us[position++] = sql_int(rows, 0);
    if (position < count) /* some commits went past the proxy */
        memset(earliest_us, 0, (size_t)count * sizeof *earliest_us);
    return earliest_us;
}
