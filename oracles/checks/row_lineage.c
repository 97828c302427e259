/* The rules of Iceberg's format version 3: a data file has at most one deletion vector, no two rows
 * of a version have one row id, and a row keeps its id. */
#include "base/each.h"
#include "oracles/checks/checks.h"

#include <inttypes.h>

static const char vectors_query[] =
    "SELECT path, max(copies), min(position) AS first FROM"
    " (SELECT path, position, count(*) AS copies FROM deletion_vectors GROUP BY position, path)"
    " WHERE copies > 1 GROUP BY path ORDER BY first, path";

static const char shared_ids_query[] =
    "SELECT row_id, min(position) AS first FROM"
    " (SELECT row_id, position, sum(change) OVER (PARTITION BY row_id ORDER BY position) AS rows"
    "  FROM row_ids) WHERE rows > 1 GROUP BY row_id ORDER BY first, row_id";

/* Pairs each row that came with the one that went, where a commit has one of each with that key.
 * The listing before it must be its parent's, or the pair may span several commits. */
static const char changed_ids_query[] =
    "SELECT position, key, max(iif(change < 0, row_id, NULL)), max(iif(change > 0, row_id, NULL)),"
    "  count(DISTINCT write_id) = 1, count(DISTINCT path) = 1"
    " FROM row_ids WHERE key IS NOT NULL AND position - 1 IN row_id_listings"
    " GROUP BY position, key HAVING count(*) = 2 AND sum(change) = 0 AND count(DISTINCT row_id) = 2"
    " ORDER BY position, key";

static const struct version *version_at(const struct inquiry *inquiry, sqlite3_stmt *row,
                                        int column)
{
    return inquiry_version(inquiry, (int)sql_int(row, column));
}

/* A commit with no mark that changes no row has no known author. The one write or maintenance that
 * ran at its time is only blamed, and decides nothing. */
static const struct operation *blame(const struct inquiry *inquiry, sqlite3_stmt *row, int column)
{
    const struct operation *author = version_at(inquiry, row, column)->op;
    if (author)
        return author;
    struct sql *sql = inquiry->record->sql;
    int suspects = 0;
    sqlite3_stmt *running =
        sql_query(sql,
                  "SELECT id FROM operations, commit_notes"
                  " WHERE position = ? AND at_us BETWEEN begin_us AND end_us AND outcome <> 'fail'",
                  "i", sql_int(row, column));
    while (sql_next(sql, running)) {
        const struct operation *op = record_operation(inquiry->record, sql_int(running, 0));
        if (!op_only_reads(op->kind) && suspects++ == 0)
            author = op;
    }
    return suspects == 1 ? author : NULL;
}

static void check_vectors(struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    for (sqlite3_stmt *row = sql_query(sql, vectors_query, ""); sql_next(sql, row);) {
        const struct version *version = version_at(inquiry, row, 2);
        anomalies_add(inquiry->anomalies,
                      (struct anomaly){DUPLICATE_VECTOR, blame(inquiry, row, 2)},
                      "version %s has %" PRId64 " deletion vectors for the file %s",
                      version->commit->version, sql_int(row, 1), sql_text(row, 0));
    }
}

static void check_unique(struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    for (sqlite3_stmt *row = sql_query(sql, shared_ids_query, ""); sql_next(sql, row);) {
        const struct version *version = version_at(inquiry, row, 1);
        anomalies_add(inquiry->anomalies,
                      (struct anomaly){DUPLICATE_ROW_ID, blame(inquiry, row, 1)},
                      "version %s has several rows with the row id %" PRId64,
                      version->commit->version, sql_int(row, 0));
    }
}

/* Whether the two rows are one that the commit has copied or updated. An overwrite may delete a row
 * and insert its like, and a statement's merge may do so under the same key. */
static bool carries_row(const struct inquiry *inquiry, const struct version *version,
                        bool has_one_writer)
{
    if (!version->op || version->guessed)
        return has_one_writer && version->commit->rewrites;
    enum op_kind kind = version->op->kind;
    if (kind == OP_UPDATE || (kind == OP_MERGE && !inquiry->record->statements))
        return true;
    return has_one_writer && (kind == OP_DELETE || kind == OP_MERGE || op_maintains(kind));
}

/* A row that stays in its file inherits its id from the metadata, which every writer must keep. To
 * carry it into another file is only a "should" of the spec, and so a claim. */
static void check_kept(struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    bool is_claimed = record_claims(inquiry->record, CLAIM_ROW_LINEAGE);
    for (sqlite3_stmt *row = sql_query(sql, changed_ids_query, ""); sql_next(sql, row);) {
        const struct version *version = version_at(inquiry, row, 0);
        bool has_stayed = sql_int(row, 4) && sql_int(row, 5);
        /* A file that is added anew gets new ids, and a rollback may go back past that. */
        if (version->op && (version->op->kind == OP_READD_FILES || op_rewinds(version->op->kind)))
            continue;
        if (has_stayed || (is_claimed && carries_row(inquiry, version, sql_int(row, 4))))
            anomalies_add(inquiry->anomalies,
                          (struct anomaly){CHANGED_ROW_ID, blame(inquiry, row, 0)},
                          "in version %s the row with key %" PRId64 " has the row id %" PRId64
                          " instead of %" PRId64 "%s",
                          version->commit->version, sql_int(row, 1), sql_int(row, 3),
                          sql_int(row, 2), has_stayed ? ", in the same file" : "");
    }
}

void row_lineage_check(struct inquiry *inquiry)
{
    if (!sql_has_table(inquiry->record->sql, "row_ids"))
        return;
    check_vectors(inquiry);
    check_unique(inquiry);
    check_kept(inquiry);
}
