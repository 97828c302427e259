/* Integrity: every file that a retained version names is there, whole, and a version that must
 * be retained can be read. */
#include "base/each.h"
#include "history/retention.h"
#include "oracles/anomaly/sent.h"
#include "oracles/anomaly/signature.h"
#include "oracles/checks/checks.h"

#include <inttypes.h>

/* Each damaged file, with the commit that brought it in and the newest version that needs it. The
 * parameter has a digit for each version, which is 1 if that must be retained. */
static const char damage_query[] =
    "SELECT path, expected_bytes, actual_bytes, max(d.position),"
    "  coalesce((SELECT min(position) FROM commit_files f"
    "            WHERE f.path = d.path AND change = 'added' AND position IN"
    "              (SELECT position FROM commits)),"
    "           min(d.position)) AS origin"
    " FROM damaged_files d JOIN commits USING (position) "
    " WHERE retained OR substr(CAST(? AS BLOB), position + 1, 1) = x'31'"
    " GROUP BY path ORDER BY origin, path";

/* Maintenance that ran while the writer worked is the usual cause. */
static const struct operation *suspect(const struct record *record, const struct operation *writer)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        if (writer && op != writer && op_maintains(op->kind) && op->end_us > writer->begin_us &&
            op->begin_us < writer->end_us)
            return op;
    }
    return NULL;
}

/* Only its requests tell what a call of the user's own does. */
static bool is_clean_up(const struct record *record, const struct operation *op)
{
    return op->kind == OP_CALL ? sent_count_accepted(record, op, "delete") > 0
                               : op_cleans_up(op->kind);
}

/* In a statement case, the last clean-up that can have taken a missing file of `writer`, which may
 * be NULL. A writer that a fault has hit, and that deleted files, may have deleted its own. A
 * clean-up of the log takes no data file, so it is the last suspect. */
static const struct operation *find_cleaner(const struct record *record,
                                            const struct operation *writer)
{
    const struct operation *last = NULL;
    const char *step = NULL;
    if (!record->statements || (writer && signature_first_hit(record, writer, &step) &&
                                sent_count_accepted(record, writer, "delete") > 0))
        return NULL;
    ARRAY_EACH (struct operation, op, record->operations) {
        if (is_clean_up(record, op) && op->outcome != OUTCOME_FAIL &&
            (!writer || op->end_us > writer->begin_us) && (!last || op->kind != OP_CLEAN_LOG))
            last = op;
    }
    return last;
}

/* An untagged commit that cannot be read has no known author. The likeliest is a write that a fault
 * hit, and which is not in the log otherwise: the one that deleted the damaged file, or else the
 * last whose commit was hit. */
static const struct operation *guess_writer(const struct inquiry *inquiry, const char *path)
{
    const struct operation *last = NULL;
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        const char *step = NULL;
        if (inquiry->stream_history || op_only_reads(op->kind) ||
            inquiry_commit_of(inquiry, op) >= 0 || !signature_first_hit(inquiry->record, op, &step))
            continue;
        if (sent_delete_of(inquiry->record, op, path))
            return op;
        if (g_str_equal(step, "commit") && (!last || op->begin_us > last->begin_us))
            last = op;
    }
    return last;
}

static char *describe_damage(int64_t expected_bytes, int64_t actual_bytes)
{
    if (actual_bytes == ROW_NULL)
        return g_strdup("is missing");
    if (expected_bytes == ROW_NULL)
        return g_strdup_printf("has %" PRId64
                               " bytes that cannot be parsed, or that contradict the log",
                               actual_bytes);
    return g_strdup_printf("has %" PRId64 " bytes instead of %" PRId64, actual_bytes,
                           expected_bytes);
}

void tags_check(struct inquiry *inquiry)
{
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        int position = record_position(inquiry->record, op->version);
        if (op->kind == OP_TAG && op->outcome == OUTCOME_OK && position >= 0 &&
            !inquiry_version(inquiry, position)->commit->retained)
            anomalies_add(inquiry->anomalies,
                          (struct anomaly){DANGLING_FILE, op, suspect(inquiry->record, op)},
                          "%s was acknowledged for version %s, which has been expired all the same",
                          LABEL(op), op->version);
    }
}

/* An engine's refusal is no sign of damage, and a case that was stopped may not have tried twice.
 */
static bool is_failed_audit(const struct record *record, const struct operation *op)
{
    return op->phase == PHASE_AUDIT && op->kind == OP_TIME_TRAVEL && op->outcome != OUTCOME_OK &&
           op->role == ROLE_AUDITOR && json_is(record->facts, "ending", "complete") &&
           !record_refusal(record, op);
}

static void check_readable(struct inquiry *inquiry, const bool *required)
{
    const struct record *record = inquiry->record;
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    ARRAY_EACH (struct operation, op, record->operations) {
        if (op->phase == PHASE_AUDIT && op->kind == OP_TIME_TRAVEL && op->outcome == OUTCOME_OK)
            g_hash_table_add(read, (char *)op->version);
    }
    ARRAY_EACH (struct operation, op, record->operations) {
        int position = is_failed_audit(record, op) ? record_position(record, op->version) : -1;
        if (position < 0 || !required[position] || g_hash_table_contains(read, op->version))
            continue;
        const struct version *version = inquiry_version(inquiry, position);
        anomalies_add(inquiry->anomalies,
                      (struct anomaly){DANGLING_FILE, op, version->op, .subject = "time-travel"},
                      "version %s must be retained%s, and cannot be read: %.300s", op->version,
                      version->commit->retained ? "" : ", though the log calls it expired",
                      record_error(record, op));
    }
}

void integrity_check(struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    g_autofree bool *required = retention_required(inquiry->record);
    g_autofree char *flags = g_strnfill(inquiry->versions->len, '0');
    check_readable(inquiry, required);
    ARRAY_EACH (struct version, version, inquiry->versions) {
        inquiry->evidence[PROPERTY_INTEGRITY] += version->commit->retained;
        flags[version_at] = required[version_at] ? '1' : '0';
    }
    for (sqlite3_stmt *query = sql_query(sql, damage_query, "t", flags); sql_next(sql, query);) {
        int newest = (int)sql_int(query, 3);
        const struct operation *writer = inquiry_version(inquiry, (int)sql_int(query, 4))->op;
        g_autofree char *state = describe_damage(sql_int(query, 1), sql_int(query, 2));
        const struct operation *cleaner =
            sql_int(query, 2) == ROW_NULL ? find_cleaner(inquiry->record, writer) : NULL;
        struct anomaly damage = {DANGLING_FILE, cleaner, writer};
        if (!cleaner)
            damage = (struct anomaly){DANGLING_FILE,
                                      writer ? writer : guess_writer(inquiry, sql_text(query, 0)),
                                      suspect(inquiry->record, writer)};
        anomalies_add(inquiry->anomalies, damage, "version %s%s names the file %s%s%s, which %s",
                      inquiry_version(inquiry, newest)->commit->version,
                      newest + 1 == (int)inquiry->versions->len ? ", the head," : "",
                      sql_text(query, 0), writer ? " of " : "", writer ? LABEL(writer) : "", state);
    }
}
