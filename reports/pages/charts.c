/* reports/web/history.js reads this data, and describes it. A million spans would take cJSON half a
 * gigabyte, so their numbers are printed as they come. */
#include "reports/pages/charts.h"

#include "base/each.h"
#include "base/names.h"
#include "history/sink_logs.h"
#include "model/operation.h"
#include "model/row.h"

#include <inttypes.h>

enum { ERROR_LIMIT = 2000, ERROR_CHARACTERS = 200, HIT_LIMIT = 5000, TICK_US = 100 };

/* Each gives a partition's name, a span's begin, end and id, what it was, and how it ended. */
static const char operations_query[] =
    "SELECT actor, begin_us, end_us, id, kind, coalesce(outcome, 'unknown') FROM operations"
    " ORDER BY actor = 'auditor', actor DESC, begin_us";

/* Where a server commits, no operation shows it. */
static const char commits_query[] =
    "SELECT client, begin_us, end_us, id, 'commit request', CASE WHEN ending <> 'delivered'"
    "   THEN 'unknown' WHEN status >= 300 THEN 'fail' ELSE 'ok' END FROM requests"
    " WHERE step = 'commit' AND client NOT IN (SELECT DISTINCT actor FROM operations)"
    " ORDER BY client, begin_us";

static const char jobs_query[] =
    "SELECT 'job-' || (job + 1), at_us, lead(at_us) OVER (PARTITION BY job ORDER BY at_us), -1,"
    "   state, CASE state WHEN 'running' THEN 'ok' WHEN 'failed' THEN 'fail' ELSE 'unknown' END"
    " FROM job_states ORDER BY job, at_us";

struct drawing {
    struct sql *sql;
    cJSON *data;
    int64_t end_us;
    GPtrArray *tags; /* "kind outcome", in the order of the data's */
};

static int tag_of(struct drawing *drawing, const char *kind, const char *outcome)
{
    char key[128];
    g_snprintf(key, sizeof key, "%s %s", kind, outcome);
    int index = names_find(names_of(drawing->tags), key);
    if (index >= 0)
        return index;
    int op_kind = op_find(kind);
    cJSON *tag = json_push_object(json_get(drawing->data, "tags"));
    json_set_text(tag, "kind", kind);
    json_set_text(tag, "outcome", outcome);
    json_set_text(tag, "role", op_kind < 0 ? "other" : op_only_reads(op_kind) ? "read" : "write");
    names_add(drawing->tags, key);
    return (int)drawing->tags->len - 1;
}

/* Takes `numbers`, each of which ends in a comma. */
static void set_numbers(cJSON *object, const char *key, GString *numbers)
{
    g_string_truncate(numbers, numbers->len ? numbers->len - 1 : 0);
    g_string_append_c(g_string_prepend_c(numbers, '['), ']');
    json_set(object, key, cJSON_CreateRaw(numbers->str));
    g_string_free(numbers, TRUE);
}

static void add_partitions(struct drawing *drawing, const char *query)
{
    sqlite3_stmt *row = sql_query(drawing->sql, query, "");
    for (bool has_row = sql_next(drawing->sql, row); has_row;) {
        cJSON *partition = json_push_object(json_get(drawing->data, "lanes"));
        GString *spans = g_string_new(NULL);
        int64_t last = 0;
        int64_t last_id = 0;
        json_set_text(partition, "name", sql_text(row, 0));
        for (const char *name = json_text(partition, "name");
             has_row && g_strcmp0(name, sql_text(row, 0)) == 0;
             has_row = sql_next(drawing->sql, row)) {
            int64_t begin = sql_int(row, 1) / TICK_US;
            int64_t end =
                (sql_int(row, 2) == ROW_NULL ? drawing->end_us : sql_int(row, 2)) / TICK_US;
            g_string_append_printf(spans, "%" PRId64 ",%" PRId64 ",%" PRId64 ",%d,", begin - last,
                                   MAX(end - begin, 0), sql_int(row, 3) - last_id,
                                   tag_of(drawing, sql_text(row, 4), sql_text(row, 5)));
            last = begin;
            last_id = sql_int(row, 3);
        }
        set_numbers(partition, "spans", spans);
    }
}

/* Each row's numbers, one after another, divided as times are. */
static void add_numbers(struct drawing *drawing, const char *key, sqlite3_stmt *rows)
{
    GString *numbers = g_string_new(NULL);
    while (sql_next(drawing->sql, rows)) {
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            g_string_append_printf(numbers, "%" PRId64 ",", sql_int(rows, column) / TICK_US);
    }
    set_numbers(drawing->data, key, numbers);
}

static void add_faults(struct drawing *drawing, const struct result *result)
{
    sqlite3_stmt *rows = sql_query(drawing->sql,
                                   "SELECT id, begin_us, coalesce(end_us, ?) FROM faults WHERE "
                                   "begin_us NOT NULL ORDER BY begin_us",
                                   "i", drawing->end_us);
    while (sql_next(drawing->sql, rows)) {
        if ((uint64_t)sql_int(rows, 0) >= result->faults->len)
            continue;
        struct fault_name planned =
            g_array_index(result->faults, struct fault_figures, sql_int(rows, 0)).fault;
        cJSON *fault = json_push_object(json_get(drawing->data, "faults"));
        json_set_text(fault, "name", planned.name);
        json_set_text(fault, "family", planned.family);
        json_set_int(fault, "begin", sql_int(rows, 1) / TICK_US);
        json_set_int(fault, "end", sql_int(rows, 2) / TICK_US);
    }
    add_numbers(
        drawing, "hits",
        sql_query(drawing->sql, "SELECT at_us FROM fault_hits LIMIT ?", "i", (int64_t)HIT_LIMIT));
}

static void add_errors(struct drawing *drawing)
{
    sqlite3_stmt *rows = sql_query(
        drawing->sql, "SELECT id, substr(error, 1, ?) FROM operations WHERE error NOT NULL LIMIT ?",
        "ii", (int64_t)ERROR_CHARACTERS, (int64_t)ERROR_LIMIT);
    while (sql_next(drawing->sql, rows))
        cJSON_AddStringToObject(json_get(drawing->data, "errors"), sql_text(rows, 0),
                                sql_text(rows, 1));
}

static void add_story(cJSON *data, const struct result *result)
{
    if (result->conclusion.anomalies->len == 0)
        return;
    const struct witness *first =
        g_array_index(result->conclusion.anomalies, struct reported_anomaly, 0).witness;
    ARRAY_EACH (struct story_line, line, first->story)
        json_push_int(json_get(data, "story"),
                      line->at_us == NEVER_US ? -1 : line->at_us / TICK_US);
}

static int64_t find_end_us(struct sql *sql, const struct result *result)
{
    sqlite3_stmt *row = sql_query(sql, "SELECT max(at_us) FROM events", "");
    int64_t end_us = sql_next(sql, row) ? sql_int(row, 0) : 0;
    return MAX(end_us, (result->duration_ms + 1) * 1000);
}

static char *print_data(struct sql *sql, const struct result *result, const cJSON *witnesses)
{
    g_autoptr(cJSON) data =
        json_literal("{'ticksPerSecond': %d, 'lanes': [], 'tags': [], "
                     "'faults': [], 'errors': {}, 'story': [], 'lags': [], 'sizes': []}",
                     1000000 / TICK_US);
    g_autoptr(GPtrArray) tags = names_new();
    struct drawing drawing = {sql, data, find_end_us(sql, result), tags};
    json_set_int(data, "end", drawing.end_us / TICK_US);
    json_set_copy(data, "witnesses", witnesses);
    add_partitions(&drawing, operations_query);
    add_partitions(&drawing, commits_query);
    if (result->stream) {
        add_partitions(&drawing, jobs_query);
        add_numbers(&drawing, "lags",
                    sql_query(sql,
                              "SELECT end_us, max(at_us - end_us, 0) FROM sightings JOIN "
                              "operations ON id = operation"
                              " WHERE outcome = 'ok' AND phase = 'load' ORDER BY end_us",
                              ""));
    }
    if (result->table.is_known)
        add_numbers(
            &drawing, "sizes",
            sql_query(sql,
                      "SELECT at_us, files * ?1, versions * ?1 FROM commit_notes"
                      " WHERE at_us + files + versions NOT NULL AND position < ?2 ORDER BY at_us",
                      "ii", (int64_t)TICK_US, sink_logs_position(1, 0)));
    add_faults(&drawing, result);
    add_errors(&drawing);
    add_story(data, result);
    g_autofree char *printed = cJSON_PrintUnformatted(data);
    return json_first(json_get(data, "lanes")) ? g_utf8_make_valid(printed, -1) : NULL;
}

void charts_add(struct page *page, struct sql *sql, const struct result *result,
                const cJSON *witnesses)
{
    g_autofree char *data = print_data(sql, result, witnesses);
    if (!data)
        return;
    g_autoptr(GString) inert = g_string_new(data);
    g_string_replace(inert, "<", "\\u003c", 0); /* so that no text can end the element */
    page_heading(page, 2, NULL, "Timeline");
    page_asset(page, "charts.html");
    g_string_append_printf(
        page->out, "<script type=\"application/json\" id=\"history\">%s</script>\n<style>\n",
        inert->str);
    page_asset(page, "vendor/uPlot.min.css");
    g_string_append(page->out, "</style>\n<script>\n/* uPlot\n\n");
    page_asset(page, "vendor/LICENSE");
    g_string_append(page->out, "*/\n");
    for (const char *const *name =
             NAMES("vendor/uPlot.iife.min.js", "history.js", "timeline.js", "charts.js");
         *name; name++)
        page_asset(page, *name);
    g_string_append(page->out, "</script>\n");
}
