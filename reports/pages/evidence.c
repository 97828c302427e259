#include "reports/pages/evidence.h"

#include "base/each.h"
#include "base/names.h"
#include "history/origins.h"
#include "history/sink_logs.h"
#include "reports/pages/sections.h"

#include <inttypes.h>

enum { REQUESTS_AROUND = 8, REQUEST_LIMIT = 80, VERSIONS_AROUND = 6, VERSION_LIMIT = 120 };

cJSON *evidence_operations(const struct conclusion *conclusion, const GPtrArray *firsts)
{
    cJSON *ids = cJSON_CreateArray();
    POINTERS_EACH (struct reported_anomaly, first, firsts) {
        g_autoptr(GPtrArray) told = conclusion_kinds_of(conclusion, first);
        POINTERS_EACH (struct reported_anomaly, anomaly, told) {
            ARRAY_EACH (int64_t, id, anomaly->witness->operations)
                json_push_int(ids, *id);
        }
    }
    return ids;
}

static guint count_lines(const GPtrArray *lines)
{
    return lines ? lines->len : 0;
}

/* A stream's rows are not stored, so they go by their ids. */
static void add_side(struct page *page, const struct reported_anomaly *anomaly, const char *side,
                     int64_t copies, const GPtrArray *lines)
{
    const struct witness *witness = anomaly->witness;
    g_autofree char *id = witness->write_id == ROW_NULL
                              ? NULL
                              : g_strdup_printf("write id %" PRId64, witness->write_id);
    for (guint i = 0; i < MAX(count_lines(lines), 1); i++) {
        page_text_cell(page, "name", anomaly_name(anomaly->kind));
        page_text_cell(page, "name", side);
        sections_number_cell(page, witness->has_copies ? copies : FIGURE_UNKNOWN);
        page_text_cell(page, witness->has_copies && copies == 0 ? "row absent" : "row",
                       i < count_lines(lines) ? lines->pdata[i] : id);
    }
}

void evidence_add_rows(struct page *page, const struct conclusion *conclusion,
                       const struct reported_anomaly *first)
{
    bool has_table = false;
    g_autoptr(GPtrArray) kinds = conclusion_kinds_of(conclusion, first);
    POINTERS_EACH (struct reported_anomaly, anomaly, kinds) {
        const struct witness *witness = anomaly->witness;
        if (!witness->has_copies && count_lines(witness->seen) == 0)
            continue;
        if (!has_table) {
            page_heading(page, 2, NULL, "Expected and actual rows");
            page_text(page, "faint",
                      "Of %s. A row is its key, its write id, the write id that it replaced, and "
                      "its values.",
                      first->finding);
            page_table(page, NULL, NAMES("Anomaly", "", "Copies", "Row"));
        }
        has_table = true;
        add_side(page, anomaly, "expected", witness->expected_copies, witness->written);
        add_side(page, anomaly, "actual", witness->actual_copies, witness->seen);
    }
    if (has_table)
        page_end_table(page);
}

struct span {
    int64_t first_us, last_us;
};

static void widen(struct span *span, int64_t at_us)
{
    if (at_us != NEVER_US)
        *span = (struct span){MIN(span->first_us, at_us), MAX(span->last_us, at_us)};
}

/* Of the witness's own requests; without any, of the moments of its story. */
static struct span find_span(const struct witness *witness)
{
    struct span span = {INT64_MAX, 0};
    ARRAY_EACH (struct witness_request, request, witness->requests)
        widen(&span, request->end_us);
    if (witness->requests->len > 0)
        return span;
    ARRAY_EACH (struct story_line, line, witness->story)
        widen(&span, line->at_us);
    return span;
}

static bool is_told(const struct witness *witness, sqlite3_stmt *request)
{
    ARRAY_EACH (struct witness_request, told, witness->requests) {
        if (told->end_us == sql_int(request, 0) &&
            g_strcmp0(told->client, sql_text(request, 1)) == 0)
            return true;
    }
    return false;
}

/* Where there are too many, commits and hits come first. A broker's traffic is left out. */
static const char requests_query[] =
    "WITH relevant AS (SELECT *, id IN (SELECT request FROM fault_hits WHERE request) AS is_hit"
    "    FROM requests WHERE is_hit OR step NOT IN ('other', 'fetch', 'produce', 'job-state'))"
    " SELECT end_us, client, step, iif(method = 'TCP', service, method || ' ' || target), status,"
    "    ending, is_hit FROM ("
    "  SELECT * FROM (SELECT * FROM relevant WHERE end_us < ?1 ORDER BY end_us DESC LIMIT ?3)"
    "  UNION ALL SELECT * FROM (SELECT * FROM relevant WHERE end_us BETWEEN ?1 AND ?2"
    "    ORDER BY is_hit OR step = 'commit' DESC, step LIKE '%-read', end_us LIMIT ?4)"
    "  UNION ALL SELECT * FROM (SELECT * FROM relevant WHERE end_us > ?2 ORDER BY end_us LIMIT ?3))"
    " ORDER BY end_us";

void evidence_add_requests(struct page *page, struct sql *sql, const struct reported_anomaly *first)
{
    struct span span = find_span(first->witness);
    if (span.first_us > span.last_us)
        return;
    page_heading(page, 2, NULL, "Requests around the anomaly");
    page_text(page, "faint", "Of %s. A * marks those of the story.", first->finding);
    page_table(page, "small",
               NAMES("Ended", "Client", "Step", "Request", "Server", "For the client"));
    sqlite3_stmt *rows = sql_query(sql, requests_query, "iiii", span.first_us, span.last_us,
                                   (int64_t)REQUESTS_AROUND, (int64_t)REQUEST_LIMIT);
    while (sql_next(sql, rows)) {
        bool is_marked = is_told(first->witness, rows);
        page_cell(page, is_marked ? "number witness" : "number", "%s%.3f s", is_marked ? "* " : "",
                  (double)sql_int(rows, 0) / 1e6);
        page_text_cell(page, "name", sql_text(rows, 1));
        page_text_cell(page, "name", sql_text(rows, 2));
        page_text_cell(page, "row", sql_text(rows, 3));
        page_text_cell(page, "number", sql_int(rows, 4) > 0 ? sql_text(rows, 4) : NULL);
        page_cell(page, sql_int(rows, 6) ? "fault" : NULL, "%s%s", sql_text(rows, 5),
                  sql_int(rows, 6) ? " (fault)" : "");
    }
    page_end_table(page);
}

/* A long log is shown at its ends, and around the commits that are marked or look wrong. */
static const char versions_query[] =
    "WITH files AS (SELECT position, sum(change = 'added') AS added,"
    "      sum(change <> 'added') AS removed, sum(change = 'added' AND nth > 1) AS again"
    "    FROM (SELECT *, row_number() OVER (PARTITION BY path, change ORDER BY position) AS nth"
    "      FROM commit_files) GROUP BY position),"
    "  told AS (SELECT value AS id FROM json_each(?1)),"
    "  chain AS (SELECT c.*, o.kind || ' ' || o.id || ' by ' || o.actor AS made, o.outcome, added,"
    "      removed, again, (SELECT count(*) FROM damaged_files d WHERE d.position = c.position) AS "
    "damaged,"
    "      c.operation IN told OR c.version IN (SELECT value FROM json_each(?2)) AS is_told"
    "    FROM commits c LEFT JOIN operations o ON o.id = c.operation LEFT JOIN files USING "
    "(position) WHERE position >= ?5 AND position < ?6)"
    " SELECT position, version, parent, made, outcome, added, removed, again, damaged, retained, "
    "is_told"
    " FROM (SELECT *, count(*) OVER () AS total, max(is_told OR again OR damaged) OVER (ORDER BY"
    "      position ROWS BETWEEN ?3 PRECEDING AND ?3 FOLLOWING) AS is_near FROM chain)"
    " WHERE is_near OR total < 8 * ?3 OR position - ?5 < ?3 OR position - ?5 >= total - ?3"
    " ORDER BY position LIMIT ?4";

/* A stream's commits carry no operation. So those are marked in which its batches first showed, and
 * those that its stories name. */
static char *find_told_versions(struct sql *sql, const struct conclusion *conclusion,
                                const char *ids)
{
    g_autoptr(cJSON) versions = cJSON_CreateArray();
    sqlite3_stmt *rows = sql_query(
        sql, "SELECT version FROM sightings WHERE operation IN (SELECT value FROM json_each(?))",
        "t", ids);
    while (sql_next(sql, rows))
        json_push_once(versions, sql_text(rows, 0));
    g_autoptr(GPtrArray) firsts = conclusion_findings(conclusion, ".");
    POINTERS_EACH (struct reported_anomaly, first, firsts) {
        g_autoptr(GPtrArray) told = conclusion_kinds_of(conclusion, first);
        POINTERS_EACH (struct reported_anomaly, anomaly, told) {
            POINTERS_EACH (char, version, anomaly->witness->versions)
                json_push_once(versions, version);
        }
    }
    return cJSON_PrintUnformatted(versions);
}

static void add_version(struct page *page, struct sql *sql, sqlite3_stmt *row)
{
    g_autoptr(cJSON) remarks = cJSON_CreateArray();
    if (sql_int(row, 7) > 0)
        json_push_format(remarks, "adds %s that an earlier version added",
                         sql_int(row, 7) > 1 ? "files" : "a file");
    json_push_once(remarks, sql_int(row, 8) > 0 ? "names a missing or damaged file" : NULL);
    json_push_once(remarks, sql_int(row, 9) == 0 ? "expired" : NULL);
    g_autofree char *text = json_join(remarks);
    page_text_cell(page, sql_int(row, 10) > 0 ? "name witness" : "name", sql_text(row, 1));
    page_text_cell(page, "name", sql_text(row, 2));
    if (sql_text(row, 3))
        page_text_cell(page, "name", sql_text(row, 3));
    else
        page_text_cell(page, NULL, origins_checkpoint(sql, sql_int(row, 0)));
    for (int column = 4; column <= 6; column++)
        page_text_cell(page, "name", sql_text(row, column));
    page_text_cell(page, NULL, text);
}

/* `ids` and `versions` are the JSON lists of what is marked. */
static void add_chain(struct page *page, struct sql *sql, int sink, const char *ids,
                      const char *versions)
{
    int64_t first = sink_logs_position(sink, 0), limit = sink_logs_position(sink + 1, 0);
    sqlite3_stmt *count =
        sql_query(sql, "SELECT count(*) FROM commits WHERE position >= ? AND position < ?", "ii",
                  first, limit);
    int64_t end = first + (sql_next(sql, count) ? sql_int(count, 0) : 0);
    page_table(page, "small",
               NAMES("Version", "Parent", "Made by", "Reported as", "Files added", "Removed", ""));
    sqlite3_stmt *rows = sql_query(sql, versions_query, "ttiiii", ids, versions,
                                   (int64_t)VERSIONS_AROUND, (int64_t)VERSION_LIMIT, first, limit);
    for (int64_t next = first; next < end; next++) {
        int64_t position = sql_next(sql, rows) ? sql_int(rows, 0) : end;
        if (position > next) {
            page_cell(page, "faint name", "(%" PRId64 " more)", position - next);
            page_end_row(page);
        }
        if (position < end)
            add_version(page, sql, rows);
        next = MAX(position, next);
    }
    page_end_table(page);
}

/* The names of the declared tables that have a log in the history, in its order. */
static GPtrArray *list_logs(struct sql *sql)
{
    GPtrArray *names = names_new();
    sqlite3_stmt *rows =
        sql_query(sql,
                  "SELECT coalesce(sink.value ->> 'name', '') FROM facts, json_each(facts.value, "
                  "'$.tables.sinks') sink"
                  " WHERE name = 'plan' AND sink.key * ? <= (SELECT max(position) FROM commits)",
                  "i", sink_logs_position(1, 0));
    while (sql_next(sql, rows))
        g_ptr_array_add(names, g_strdup(sql_text(rows, 0)));
    return names;
}

void evidence_add_versions(struct page *page, struct sql *sql, const struct result *result,
                           const cJSON *witnesses)
{
    if (result->counts.versions == 0)
        return;
    g_autofree char *ids = cJSON_PrintUnformatted(witnesses);
    g_autofree char *versions =
        result->stream ? find_told_versions(sql, &result->conclusion, ids) : g_strdup("[]");
    g_autoptr(GPtrArray) logs = list_logs(sql);
    page_heading(page, 2, NULL, "Chain of versions");
    for (guint sink = 0; sink < MAX(logs->len, 1); sink++) {
        if (logs->len > 1)
            page_heading(page, 3, NULL, "%s", (char *)logs->pdata[sink]);
        add_chain(page, sql, (int)sink, ids, versions);
    }
}
